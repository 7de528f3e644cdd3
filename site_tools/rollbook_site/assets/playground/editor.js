// The editor: prism-code-editor, which is a textarea over highlighted lines.

const LIBRARY = new URL("../editor/", import.meta.url);

/** @param {Element} parent Styles in the head would not outlast instant navigation. */
function styled(parent) {
  const link = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: `${LIBRARY}layout.css`,
  });
  parent.append(link);
  return new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
}

/**
 * @param {Element} placeholder Its text is the code.
 * @param {string} label
 * @param {(code: string) => void} onUpdate
 */
export async function editorFor(placeholder, label, onUpdate) {
  const files = ["index.js", "extensions/commands/index.js", "prism/languages/python.js"];
  const [, core, commands] = await Promise.all([
    styled(placeholder.parentElement ?? placeholder),
    ...files.map((file) => import(LIBRARY + file)),
  ]);
  /** @param {number[]} selection @param {string} code */
  const opensBlock = ([at], code) => /[:([{] *$/.test(code.slice(code.lastIndexOf("\n", at - 1) + 1, at));
  core.languageMap.python = { comments: { line: "#" }, autoIndent: [opensBlock] };
  const editor = core.editorFromPlaceholder(
    placeholder,
    { language: "python", tabSize: 4 },
    commands.editorCommands(commands.defaultKeymap),
    commands.editHistory(),
  );
  editor.textarea.ariaLabel = label;
  editor.textarea.setAttribute("autocorrect", "off");
  editor.on("update", onUpdate);
  return {
    /** @param {string} value */
    set: (value) => value === editor.value || editor.setOptions({ value }),
    /** @param {number} number From 1. With 0, no line is marked. */
    mark(number) {
      [...editor.lines].forEach((line, at) => line.classList.toggle("rb-faulty", at > 0 && at === number));
      editor.textarea.ariaInvalid = String(number > 0);
    },
  };
}
