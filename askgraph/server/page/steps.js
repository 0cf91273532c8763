// The steps of an answer, each of which opens to its source rows, a page at a time.

import * as api from "./api.js";
import { button, failure, fill, html } from "./dom.js";
import { isNumber } from "./exact.js";
import { table } from "./table.js";
import { capital, cellText, cited, counted, whole } from "./text.js";

const PAGE = 10; // rows

export function steps(reply, actions) {
  if (reply.steps.length === 0) return null;
  const count = html("small", {}, counted(reply.steps.length, "step"));
  return html(
    "details",
    { class: "steps" },
    html("summary", {}, "How this was worked out ", count),
    html(
      "ol",
      {},
      reply.steps.map((each) => html("li", {}, step(each, reply.snapshot, actions))),
    ),
  );
}

function step({ text, value, evidence }, snapshot, actions) {
  const line = html(
    "span",
    { class: "said" },
    capital(text),
    value !== null && [": ", html("b", {}, cellText(value))],
  );
  if (evidence.count === 0) return line;
  const count = html("small", {}, counted(evidence.count, evidence.plan ? "source row" : "source"));
  const body = html("div", {}, !evidence.plan && citations("From", evidence.rows, evidence));
  const details = html(
    "details",
    {},
    html("summary", {}, line, " ", count),
    body,
    citations("Also recorded in", evidence.merged, evidence),
  );
  if (evidence.plan) {
    const open = () => fill(body, pages(evidence, snapshot, actions));
    details.addEventListener("toggle", open, { once: true });
  }
  return details;
}

function citations(label, places, { rows, count }) {
  const part = rows.length < count ? ` (for the first ${rows.length} of ${whole(count)} rows)` : "";
  const text = `${label} ${places.map(cited).join("; ")}${part}.`;
  return places.length > 0 && html("p", { class: "aside" }, text);
}

function pages({ plan, count }, snapshot, actions) {
  const rows = html("div", {}, html("p", { class: "waiting" }, "Fetching the rows…"));
  const place = html("span", { role: "status" });
  let offset = 0;
  const exists = (start) => start >= 0 && start < count;
  const moved = (by) => (offset > 0 ? Math.max(offset + by, 0) : by);
  // Not `disabled`, which would drop the keyboard's focus on reaching the last page.
  const mover = (label, by) =>
    button({ click: () => exists(moved(by)) && open(moved(by)) }, label);
  const previous = mover("Previous", -PAGE);
  const next = mover("Next", PAGE);
  const jump = html("input", {
    type: "number",
    min: 1,
    max: count,
    placeholder: "Go to row",
    "aria-label": "Go to row",
    change: () => jump.checkValidity() && jump.value && open(jump.value - 1),
  });

  async function open(start) {
    offset = start;
    previous.setAttribute("aria-disabled", start === 0);
    next.setAttribute("aria-disabled", !exists(start + PAGE));
    try {
      const page = await api.evidence(plan, snapshot, start, PAGE);
      if (start !== offset) return;
      fill(rows, sourceRows(page));
      fill(place, `Rows ${whole(start + 1)}–${whole(start + page.rows.length)} of ${whole(count)}`);
    } catch (error) {
      if (start !== offset) return;
      fill(
        rows,
        failure(error, () => open(start), actions.again),
      );
      fill(place);
    }
  }

  open(0);
  return [rows, count > PAGE && html("div", { class: "pager" }, place, jump, previous, next)];
}

function sourceRows({ rows, columns: names }) {
  const heads = names.map((name) => ({
    text: name,
    numeric: rows.some(({ cells }) => isNumber(cells[name])),
  }));
  const cells = rows.map((row) => [cited(row.citation), ...names.map((name) => row.cells[name])]);
  return table("Source rows", [{ text: "Source" }, ...heads], cells, "source");
}
