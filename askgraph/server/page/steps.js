// The steps of an answer, each of which opens to its source rows, a page at a time.

import * as api from "./api.js";
import { button, failure, fill, html } from "./dom.js";
import { isNumber } from "./exact.js";
import { table } from "./table.js";
import { capital, cellText, cited, counted, whole } from "./text.js";

const PAGE = 10; // rows

export function steps(reply) {
  if (reply.steps.length === 0) return null;
  const count = html("small", {}, counted(reply.steps.length, "step"));
  return html(
    "details",
    { class: "steps" },
    html("summary", {}, "How this was worked out ", count),
    html(
      "ol",
      {},
      reply.steps.map((each) => html("li", {}, step(each, reply.snapshot))),
    ),
  );
}

function step({ text, value, evidence }, snapshot) {
  const line = html(
    "span",
    { class: "said" },
    capital(text),
    value !== null && [": ", html("b", {}, cellText(value))],
  );
  if (evidence.count === 0) return line;
  const count = html("small", {}, counted(evidence.count, evidence.plan ? "source row" : "source"));
  const body = html("div", {}, !evidence.plan && citations("From", evidence.rows));
  const details = html(
    "details",
    {},
    html("summary", {}, line, " ", count),
    body,
    citations("Also recorded in", evidence.merged),
  );
  if (evidence.plan) {
    details.addEventListener("toggle", () => fill(body, pages(evidence, snapshot)), { once: true });
  }
  return details;
}

const citations = (label, rows) =>
  rows.length > 0 && html("p", { class: "aside" }, `${label} ${rows.map(cited).join("; ")}.`);

function pages({ plan, count }, snapshot) {
  const rows = html("div", {}, html("p", { class: "waiting" }, "Fetching the rows…"));
  const place = html("span", { role: "status" });
  let offset = 0;
  const exists = (start) => start >= 0 && start < count;
  // Not `disabled`, which would drop the keyboard's focus on reaching the last page.
  const mover = (label, by) =>
    button({ click: () => exists(offset + by) && open(offset + by) }, label);
  const previous = mover("Previous", -PAGE);
  const next = mover("Next", PAGE);

  async function open(start) {
    offset = start;
    previous.setAttribute("aria-disabled", !exists(start - PAGE));
    next.setAttribute("aria-disabled", !exists(start + PAGE));
    try {
      const page = await api.evidence(plan, snapshot, start, PAGE);
      if (start !== offset) return;
      fill(rows, sourceRows(page.rows));
      fill(place, `Rows ${whole(start + 1)}–${whole(start + page.rows.length)} of ${whole(count)}`);
    } catch (error) {
      if (start !== offset) return;
      fill(
        rows,
        failure(error, () => open(start)),
      );
      fill(place);
    }
  }

  open(0);
  return [rows, count > PAGE && html("div", { class: "pager" }, place, previous, next)];
}

function sourceRows(rows) {
  const names = Object.keys(rows[0]?.cells ?? {});
  const heads = names.map((name) => ({
    text: name,
    numeric: rows.some(({ cells }) => isNumber(cells[name])),
  }));
  const cells = rows.map((row) => [cited(row.citation), ...names.map((name) => row.cells[name])]);
  return table("Source rows", [{ text: "Source" }, ...heads], cells, "source");
}
