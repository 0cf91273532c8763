// A table of cells, each shown exactly as the server wrote it.

import { html } from "./dom.js";
import { cellText } from "./text.js";

const LONG = 24; // characters; a shorter cell is never wrapped

/** `heads` have a `text`, and may be `numeric`. The frame takes focus so that keys can scroll it. */
export function table(label, heads, rows, kind) {
  const align = (index) => heads[index].numeric && "number";
  const head = ({ text }, index) => html("th", { scope: "col", class: align(index) }, text);
  const fractions = heads.map(({ numeric }, index) =>
    numeric ? Math.max(0, ...rows.map((row) => fractionOf(row[index]))) : 0,
  );
  const cell = (value, index) => {
    if (value === null) return html("td", { class: align(index) }, html("i", {}, "blank"));
    const text = cellText(value);
    // Unseen digits after a number line its point up with those above and below.
    const pad = ".".padEnd(fractions[index], "0").slice(fractionOf(value), fractions[index]);
    const kind = align(index) || (text.length > LONG && "long");
    return html("td", { class: kind, "data-pad": pad || null }, text);
  };
  return html(
    "div",
    { class: `table ${kind}`, role: "group", "aria-label": label, tabindex: 0 },
    html(
      "table",
      { "aria-label": label },
      html("thead", {}, html("tr", {}, heads.map(head))),
      html(
        "tbody",
        {},
        rows.map((row) => html("tr", {}, row.map(cell))),
      ),
    ),
  );
}

/** The length of a number's point and the digits after it. */
const fractionOf = (value) => String(value).match(/\.\d+$/)?.[0].length ?? 0;
