// What a reader can do with any table or chart. None of it needs Python.

import { all, download, element, one, onEachPage } from "./dom.js";
import { say } from "./language.js";

/** @param {any} figure @param {string} view */
export function showView(figure, view) {
  figure.dataset.view = view;
  for (const button of all(figure, "[data-action=view]")) button.ariaPressed = String(button.value === view);
}

/** Mark a roll on each distribution that shows one of its fields. @param {Element} root @param {Record<string, string>} marks */
export function markRoll(root, marks) {
  for (const node of all(root, "[data-field] :is([data-value], [data-low])")) {
    const mark = marks[node.closest("[data-field]").dataset.field], { value, low, high } = node.dataset;
    const isRolled = value === undefined ? +low <= +mark && +mark <= +high : value === mark;
    node.ariaCurrent = isRolled ? "true" : null;
  }
}

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. @param {HTMLElement} cell */
function csvField(cell) {
  const text = cell.dataset.v ?? (cell.textContent ?? "").trim().replace(/^−(?=[\d.]+$)/, "-");
  const safe = /^\s*[=+\-@]/.test(text) && !/^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** A column that holds estimates is followed by one for their margins. @param {HTMLElement} table */
function csvLines(table) {
  const rows = all(table, "tr:not(.rb-over)").map((row) => all(row, ":scope > :not(.rb-bar)"));
  const isEstimated = rows[0].map((_, column) => rows.some((cells) => cells[column]?.dataset.margin));
  const lines = rows.map((cells, row) =>
    cells.flatMap((cell, column) => {
      const margin = row ? cell.dataset.margin ?? "" : `"${say("95% margin")}"`;
      return isEstimated[column] ? [csvField(cell), margin] : [csvField(cell)];
    }).join(",")
  );
  // A table that shows ranges may carry a line for every result.
  return table.dataset.csv ? [lines[0], ...JSON.parse(table.dataset.csv)] : lines;
}

/** @param {Element} figure */
function downloadCsv(figure) {
  const text = csvLines(one(figure, "table")).map((line) => `${line}\r\n`).join("");
  // The byte order mark tells Excel that this is UTF-8.
  download(one(figure, "figcaption").textContent, "csv", `\ufeff${text}`);
}

/** The next roller for a cell's rule, or else the last one before it. @param {any} cell */
function rollerFor(cell) {
  const rollers = all(document, "rollbook-roller").filter((roller) =>
    roller.dataset.rule === cell.dataset.rule
  );
  return rollers.find((r) => cell.compareDocumentPosition(r) & Node.DOCUMENT_POSITION_FOLLOWING) ??
    rollers.at(-1);
}

/** The roller takes the cell's inputs, and shows its figure. @param {any} cell */
function loadCell(cell) {
  rollerFor(cell).load(JSON.parse(cell.dataset.inputs), JSON.parse(cell.closest("table").dataset.measure));
}

/** Make buttons of the cells that a roller can take. Each table is one tab stop. @param {ParentNode} root */
export function offerCells(root) {
  const rules = new Set(all(document, "rollbook-roller").map((roller) => roller.dataset.rule));
  for (const table of all(root, "table.rb-table")) {
    const cells = all(table, "td[data-inputs]").filter((cell) =>
      rules.has(cell.dataset.rule) && !cell.firstElementChild
    );
    cells.forEach((cell, index) => {
      const button = element("button", "rb-cell", cell.textContent);
      button.dataset.action = "load";
      cell.replaceChildren(
        Object.assign(button, { tabIndex: index ? -1 : 0, title: say("Load into the roller") }),
      );
    });
  }
}

document.addEventListener("click", (event) => {
  const control = /** @type {any} */ (event.target).closest?.(".rb [data-action], .rb [data-step]");
  const { action, step } = control?.dataset ?? {};
  if (action === "view") showView(control.closest("figure"), control.value);
  if (action === "csv") downloadCsv(control.closest("figure"));
  if (action === "print-book") print();
  if (action === "load") loadCell(control.parentNode);
  if (step) {
    event.preventDefault(); // Its label would focus the box, and a phone would raise its keyboard.
    const box = one(control.parentNode, "input");
    box.stepUp(+step);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

document.addEventListener("keydown", (event) => {
  const button = /** @type {any} */ (event.target);
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!move || !button.matches?.(".rb-cell")) return;
  const row = button.closest("tr").closest("table").rows[button.closest("tr").rowIndex + move[0]];
  const next = row?.cells[button.parentNode.cellIndex + move[1]]?.querySelector(".rb-cell");
  event.preventDefault();
  if (!next) return;
  [button.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
});

onEachPage(() => offerCells(document));
