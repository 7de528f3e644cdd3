// Links that hold a widget's inputs. What they hold is only ever put into a form or sent as a request's data.

import { all, element } from "./dom.js";
import { GROUPS_WITH_POINT, say } from "./language.js";

const VERSION = "1";
const INPUT = "in.";
/** A number such as 1.125, alone or in a list. */
const TWO_WAYS = /(^|,)(\s*[-+−]?[1-9]\d{0,2})\.(\d{3})(?=\s*(,|$))/g;

/** @typedef {{inputs: Record<string, string>, rest: Record<string, string>}} Link */

/**
 * It all goes after the #, which no server sees.
 * @param {string} widget
 * @param {Link} link
 */
export function address(widget, { inputs, rest }) {
  const fields = new URLSearchParams({ rollbook: VERSION, widget, ...rest });
  for (const [name, value] of Object.entries(inputs)) fields.set(INPUT + name, value);
  const isUnclear = GROUPS_WITH_POINT && Object.values(inputs).some((text) => text.match(TWO_WAYS));
  if (isUnclear) fields.set("point", "unread");
  return `${location.href.split("#")[0]}#${fields}`;
}

/** What the page's address holds for this widget. @param {string} widget @returns {Link | undefined} */
export function linkFor(widget) {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.get("rollbook") !== VERSION || fields.get("widget") !== widget) return undefined;
  const inputs = [...fields].filter(([name]) => name.startsWith(INPUT));
  return {
    inputs: Object.fromEntries(inputs.map(([name, value]) => [name.slice(INPUT.length), value])),
    rest: Object.fromEntries(fields),
  };
}

/**
 * A link's inputs. One from before 1.125 was refused has that spelt out, as it was read then.
 * @param {Link} link
 * @param {ParentNode} form
 */
export function inputsOf({ inputs, rest }, form) {
  const found = { ...inputs };
  for (const box of GROUPS_WITH_POINT && !rest.point ? all(form, "input[name]") : []) {
    const point = box.type === "number" ? "thousands" : box.closest("label")?.dataset.point;
    if (!point || !(box.name in found)) continue;
    const small = found[box.name].replace(TWO_WAYS, (number) => `${number}0`);
    const isSmall = point === "decimal" || small === box.defaultValue;
    found[box.name] = isSmall ? small : found[box.name].replace(TWO_WAYS, "$1$2$3");
  }
  return found;
}

/**
 * A row for each link, with its address to copy.
 * @param {string} widget
 * @param {Record<string, Link>} links By their labels.
 */
export function sharePanel(widget, links) {
  const panel = element("div", "rb-share", "");
  for (const [title, link] of Object.entries(links)) {
    const box = Object.assign(document.createElement("input"), {
      readOnly: true,
      value: address(widget, link),
    });
    const label = element("label", "rb-field", "");
    const copy = Object.assign(element("button", "rb-button", say("Copy")), {
      type: "button",
      ariaLive: "polite",
    });
    box.onfocus = () => box.select();
    copy.onclick = async () => {
      try {
        await navigator.clipboard.writeText(box.value);
        copy.textContent = say("Copied");
      } catch {
        box.focus(); // There is no clipboard on plain HTTP. The address is selected, ready to copy by hand.
      }
    };
    label.append(element("span", "rb-label", title), box);
    panel.append(label, copy);
  }
  return panel;
}
