// What may leave the sandbox. A reply is built anew from known keys, and its markup from known tags and
// attributes, none of which can run, load, link or reach outside its own box. No HTML parser sees the original.

const MOST_LETTERS = 400_000;
const HEAVIEST = 15_000;
const CONTROL_WEIGHT = 20;
const DEEPEST = 20;
const MARKUP = ["form", "odds", "difference", "roll", "charts", "answer"];

const VOID = new Set(["input", "br"]);
const TAGS = new Set([
  ...VOID,
  ..."div span p b i em small ol ul li dl dt dd figure figcaption details summary".split(" "),
  ..."table thead tbody tr th td label fieldset legend select option button svg path circle".split(" "),
]);
const TEXT = /^.{0,5000}$/s;
const NUMBER = /^-?\d{1,3}(\.\d+)?$/;

/** @type {Map<string, RegExp>} */
const ATTRIBUTES = new Map([
  ...[
    "title name value min max step checked selected hidden scope viewBox preserveAspectRatio",
    "aria-label aria-hidden aria-pressed data-key data-choice data-earlier data-face data-state data-exploded",
    "data-field data-value data-low data-high data-view data-only data-v data-rule",
  ].join(" ").split(" ").map((name) => /** @type {[string, RegExp]} */ ([name, TEXT])),
  ...["cx", "cy", "r", "colspan", "data-step", "data-after"].map((
    name,
  ) => /** @type {[string, RegExp]} */ ([name, NUMBER])),
  ["data-margin", /^[\d.e-]{1,30}$/],
  ["class", /^rb-[\w-]+( rb-[\w-]+)*$/],
  ["style", /^((left|top|width|--(exactly|least|most|width|heat|shade)):-?\d{1,3}(\.\d+)?%?(;|$))+$/],
  ["d", /^[\w .,-]{0,5000}$/],
  ["type", /^(text|number|checkbox|button)$/],
  ["role", /^(img|group)$/],
  ["tabindex", /^0$/],
  ["data-action", /^(choose|view|csv)$/],
]);

/** The engine writes every tag in one way, and escapes each <, > and " that is not part of one. @param {string} markup */
export function cleaned(markup) {
  /** @type {string[]} */
  const open = [];
  const [first, ...pieces] = markup.split("<");
  const written = pieces.map((piece) => {
    const [, slash, name, attributes, text] = /^(\/?)([a-z]+)((?: [\w-]+="[^">]*")*)>([^>]*)$/.exec(piece) ??
      [];
    if (!name || (slash && open.pop() !== name)) throw new Error("Its markup is not well formed.");
    if (!slash && name === "table" && open.includes(name)) throw new Error("It has a table in a table.");
    if (!slash && !VOID.has(name) && open.push(name) > DEEPEST) throw new Error("Its markup is too deep.");
    const kept = [...attributes.matchAll(/ ([\w-]+)="([^"]*)"/g)]
      .filter(([, key, value]) => ATTRIBUTES.get(key)?.test(value)).map(([whole]) => whole);
    return TAGS.has(name) ? `<${slash}${name}${slash ? "" : kept.join("")}>${text}` : text;
  });
  if (open.length) throw new Error("Its markup is not well formed.");
  return first + written.join("");
}

/** The page's work in laying it out, counted in plain elements. @param {string} markup Already cleaned. */
function weight(markup) {
  let sum = 0;
  for (const [, name, attributes] of markup.matchAll(/<([a-z]+)([^>]*)/g)) {
    sum += /^(input|select|button|details)$/.test(name) ? CONTROL_WEIGHT : 1;
    for (const [, span] of attributes.matchAll(/ colspan="(\d+)/g)) sum += +span;
  }
  return sum;
}

/** @param {unknown} json @returns {Record<string, any>} */
export function checked(json) {
  if (typeof json !== "string") throw new Error("It gave no reply.");
  if (json.length > MOST_LETTERS) return { stopped: "big" };
  const reply = JSON.parse(json);
  /** @param {unknown} value @param {number} most */
  const text = (value, most) => typeof value === "string" ? value.slice(0, most) : "";
  const marks = Object.entries(reply.marks ?? {}).slice(0, 50);
  const parts = Object.fromEntries(
    MARKUP.filter((key) => key in reply).map((key) => [key, cleaned(reply[key])]),
  );
  if (weight(Object.values(parts).join("")) > HEAVIEST) return { stopped: "big" };
  return {
    ...parts,
    name: text(reply.name, 80),
    fault: text(reply.fault ?? reply.error, 2000),
    line: Number.isInteger(reply.line) ? reply.line : 0,
    done: reply.done === true,
    unfinished: reply.unfinished === true,
    doubt: text(reply.faults?.[0], 2000),
    marks: Object.fromEntries(marks.map(([key, value]) => [key, text(value, 200)])),
  };
}
