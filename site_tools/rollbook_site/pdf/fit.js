// Fits tables and charts to the page or its columns, just before it is printed.

const LONG_ROWS = 20;
const MOST_COLUMNS = 3;
const GAP_PX = 16;
const HEADINGS = "h1, h2, h3, h4, h5, h6";
const ALWAYS_ACROSS = ".rb-chart, .rb-cards, .rollbook-sheet";
const LEAST_ZOOM = 0.92; // A table that is only a little too wide for a column shrinks to fit it.
const LEAD_LETTERS = 300;
const CELL_LETTERS = 8; // A cell as short as "81-100" is never broken.
const CRAMPED = 2.1; // At half the width, text is twice as tall. What is worse off than this goes across.
const CRAMPED_CODE = 1.15;
const WHOLE = 0.4; // Of a page's height.
const SHEET = 0.82; // Of a page's height, which leaves room for a heading.
const SHEET_STEP = 0.02; // What it gives up for each step that its chapter is closed up.
const LEAST_SHEET_ZOOM = 0.7;
const PX_IN_MM = 96 / 25.4;
const TRIES = 4; // Borders do not shrink, so a first try can fall short.

/** Of its first piece, if it runs from one column to the next. @param {Element | null} node */
const width = (node) => node?.getClientRects()[0]?.width ?? 0;

/** @param {Element} node */
const height = (node) => node.getBoundingClientRect().height;

/** @param {string} selector @param {ParentNode} root @returns {any[]} */
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** The headings just before a block, and any line or two that introduce it. @param {Element} block */
function lead(block) {
  const found = [];
  let letters = 0;
  for (
    let node = block.previousElementSibling;
    node?.matches(`p, hr, ${HEADINGS}`);
    node = node.previousElementSibling
  ) {
    letters += node.matches("p") ? node.textContent?.length ?? 0 : 0;
    if (letters > LEAD_LETTERS || (node.matches("p") && found[0]?.matches(HEADINGS))) break;
    found.unshift(node);
  }
  return found;
}

/** All the text between a block and the last thing across, if it is too little for columns. @param {Element} block */
function stranded(block) {
  const found = [];
  let node = block.previousElementSibling;
  for (; node?.matches(`:is(p, hr, ${HEADINGS}):not(.rb-across)`); node = node.previousElementSibling) {
    found.unshift(node);
  }
  const isLittle = found.map((each) => each.textContent).join("").length < 2 * LEAD_LETTERS;
  return isLittle && node?.matches(".rb-across") ? found : null;
}

/** @param {Element[]} parts */
function wrap(parts) {
  const wrapper = document.createElement("div");
  parts[0].before(wrapper);
  wrapper.append(...parts);
  return wrapper;
}

/** Set across both columns whatever would be cut off or cramped in one. @param {any[]} blocks */
function spread(blocks) {
  const flows = all(".rb-columned");
  /** All are measured unbroken, at each width. @param {string} share */
  const measure = (share) => {
    for (const { style } of flows) style.cssText = `columns: auto; width: ${share}`;
    return blocks.map((block) => ({
      height: height(block),
      spills: all("table", block).concat(block).some((node) =>
        width(node) * LEAST_ZOOM > width(block.parentElement)
      ),
    }));
  };
  const [narrow, wide] = [measure("48%"), measure("100%")];
  for (const { style } of flows) style.cssText = "";
  blocks.forEach((block, index) => {
    const most = block.matches("pre, :has(pre)") ? CRAMPED_CODE : CRAMPED;
    const isCramped = narrow[index].spills || narrow[index].height > most * wide[index].height;
    if (!isCramped && !block.querySelector(ALWAYS_ACROSS)) return;
    wrap([...stranded(block) ?? lead(block), block]).className = "rb-across";
  });
}

/** A table that is too wide would lose its last columns. @param {HTMLTableElement[]} tables */
function shrink(tables) {
  for (let tried = 0; tried < TRIES; tried++) {
    const shares = tables.map((table) => width(table.parentElement) / width(table));
    tables.forEach(({ style }, index) => {
      if (shares[index] < 0.995) style.zoom = String(Number(style.zoom || 1) * shares[index] * 0.99);
    });
  }
}

/** A long, narrow table, such as a d100 of names, is set in columns. @param {HTMLTableElement[]} tables */
function fold(tables) {
  const long = tables.filter((table) =>
    table.matches(".rb-across .rb-chart ~ details *")
      ? table.rows.length > 6
      : table.rows.length > LONG_ROWS && !table.closest(".rb")
  );
  for (const { style } of long) style.width = "max-content";
  const counts = long.map((table) =>
    Math.floor((width(table.parentElement) + GAP_PX) / (width(table) + GAP_PX))
  );
  long.forEach((table, index) => {
    table.style.width = "100%";
    if (counts[index] < 2) return;
    const count = Math.min(counts[index], MOST_COLUMNS), isShort = length(table) / count < WHOLE;
    wrap([table]).style.cssText = `columns: ${count}; column-gap: ${GAP_PX}px`;
    if (isShort && table.tBodies.length === 1 && !table.querySelector("tbody [rowspan]")) cut(table, count);
  });
}

/** The browser repeats no headings over short columns, so each gets a table. @param {any} table @param {number} count */
function cut(table, count) {
  const rows = [...table.tBodies[0].rows], each = Math.ceil(rows.length / count), whole = table.parentNode;
  whole.style.cssText = `display: flex; align-items: start; gap: ${GAP_PX}px; break-inside: avoid`;
  table.tBodies[0].replaceChildren();
  table.remove();
  while (rows.length) {
    const part = whole.appendChild(document.createElement("div"));
    part.style.cssText = "flex: 1; min-width: 0";
    part.appendChild(table.cloneNode(true)).tBodies[0].append(...rows.splice(0, each));
  }
}

/** As a share of a page's height. In columns, a block may be in several pieces. @param {Element} block */
function length(block) {
  const leaf = parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--rb-leaf")) *
    PX_IN_MM;
  return [...block.getClientRects()].reduce((sum, piece) => sum + piece.height, 0) / leaf;
}

/** @param {Element} block */
function makeWhole(block) {
  const whole = wrap([...lead(block).filter((each) => !each.matches("h1")), block]);
  whole.className = "rb-unbroken";
  wrap([whole]); // Two in a row would be the lines of one paragraph, and would move on together.
}

/** @param {Element} node */
const blockOf = (node) => node.closest(":is(.rb-chapter, .rb-across) > *") ?? node;

/** A short table moves on whole, with its heading, so that all of a roll is in view. @param {any[]} tables */
function keepWhole(tables) {
  const isShort = (/** @type {Element} */ block) => length(block) > 0 && length(block) < WHOLE;
  const unfolded = tables.filter((table) => !table.parentElement.style.columns && isShort(table));
  [...new Set(tables.map(blockOf))].filter(isShort).forEach(makeWhole);
  for (const { style } of unfolded) style.breakInside = "avoid";
}

/** A character sheet shrinks to fit its page, for as long as that leaves room to write. */
function fitSheets() {
  for (const sheet of all(".rb-blank, .rb-pregenerated")) {
    const steps = Math.max(0, Number(getComputedStyle(sheet).getPropertyValue("--rb-tight")));
    const zoom = Math.min(1, SHEET / length(sheet)) - SHEET_STEP * steps;
    if (zoom < 1) sheet.style.zoom = String(Math.max(zoom, LEAST_SHEET_ZOOM));
  }
}

/** A grid that runs from one column to the next is printed over what follows it. */
function undoGrids() {
  const nodes = all(".rb-columned :is(div, ul, ol, dl, section):not(.rb *, .rb-across *, .rb-unbroken *)");
  const grids = nodes.filter((node) => getComputedStyle(node).display === "grid");
  for (const grid of grids) {
    grid.style.setProperty("display", "block", "important");
    for (const { style } of grid.children) style.breakInside = "avoid";
  }
}

/**
 * Lay the page out as for paper. By the time that the browser does so, it has counted the pages.
 * @param {any} sheet Or a rule that holds others.
 */
function asOnPaper(sheet) {
  if (sheet.href && new URL(sheet.href, location.href).origin !== location.origin) return; // Its rules cannot be read.
  if (sheet.media) {
    const swapped = (/** @type {string} */ word) => word === "print" ? "all" : "speech";
    sheet.media.mediaText = sheet.media.mediaText.replace(/\b(print|screen)\b/g, swapped);
  }
  for (const rule of sheet.cssRules ?? []) asOnPaper(rule);
}

addEventListener("beforeprint", () => {
  [...document.styleSheets].forEach(asOnPaper);
  for (const cell of all(".rb-columned table:not([class]) td")) {
    if (cell.textContent.length <= CELL_LETTERS) cell.style.whiteSpace = "nowrap";
  }
  const blocks = all(`.rb-chapter > :is(table, pre, :has(table, pre, ${ALWAYS_ACROSS}))`).filter(height);
  const lists = all(`.rb-chapter > :is(${HEADINGS}) + p + :is(ul, ol)`);
  for (const node of [...blocks, ...lists].flatMap(lead)) node.classList.add("rb-lead");
  for (const title of all(".rb-columned > :only-child > h1:first-child")) title.classList.add("rb-across");
  spread(blocks.filter((block) => block.closest(".rb-columned")));
  fold(all(".rb-run table"));
  const tables = all(".rb-run table");
  shrink(tables);
  fitSheets();
  keepWhole(tables.filter((table) => !table.closest(".rollbook-sheet")));
  undoGrids();
}, { once: true });
