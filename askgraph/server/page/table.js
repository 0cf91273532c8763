// A table of cells, each shown exactly as the server wrote it.

import { html } from "./dom.js";
import { cellText } from "./text.js";

/** `heads` have a `text`, and may be `numeric`. The frame takes focus so that keys can scroll it. */
export function table(label, heads, rows, kind) {
  const align = (index) => heads[index].numeric && "number";
  const head = ({ text }, index) => html("th", { scope: "col", class: align(index) }, text);
  const cell = (value, index) =>
    html("td", { class: align(index) }, value === null ? html("i", {}, "blank") : cellText(value));
  return html(
    "div",
    { class: `table ${kind}`, role: "group", "aria-label": label, tabindex: 0 },
    html(
      "table",
      { "aria-label": label },
      html("thead", {}, html("tr", {}, heads.map(head))),
      html("tbody", {}, rows.map((row) => html("tr", {}, row.map(cell)))),
    ),
  );
}
