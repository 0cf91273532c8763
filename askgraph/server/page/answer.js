// An answer: its sentence, reading and notes, its rows in the form that suits them, and its steps.

import { chart } from "./chart.js";
import { button, html } from "./dom.js";
import { neighbourhood } from "./neighbourhood.js";
import { quotation } from "./quotation.js";
import { steps } from "./steps.js";
import { table } from "./table.js";
import { capital, cellText, cited, counted, headed, whole } from "./text.js";

export function answer(reply, actions) {
  // The sentence for a lone passage is that passage over again.
  const quoted = reply.route.kind === "passage" && reply.row_count === 1;
  return [
    !quoted && html("p", { class: "sentence" }, reply.text),
    layout(reply),
    conditions(reply, actions),
    notes(reply),
    result(reply, actions),
    reply.truncated &&
      html(
        "p",
        { class: "aside" },
        `The first ${whole(reply.rows.length)} of ${counted(reply.row_count, "row")}. `,
        "The CSV has them all.",
      ),
    reading(reply),
    steps(reply, actions),
  ];
}

export function layout({ layout: slots }) {
  const slot = ({ name, text }) => html("div", {}, html("dt", {}, name), html("dd", {}, text));
  const plain = slots.filter(({ name }) => name !== "Question");
  return plain.length > 0 && html("dl", { class: "layout" }, plain.map(slot));
}

function conditions(reply, actions) {
  const chip = ({ text, remove }) =>
    button(
      { "aria-label": `Remove ${text}`, click: (click) => actions.followUp(remove, click) },
      `${text} ×`,
    );
  const group = { class: "chips conditions", role: "group", "aria-label": "Conditions in force" };
  return reply.conditions.length > 0 && html("div", group, reply.conditions.map(chip));
}

export function reading({ reading: text, origin, today }) {
  const label = origin === "follow_up" ? "Follow-up, read as" : "Read as";
  const date = today && ` Today is taken as ${today}.`;
  return text && html("p", { class: "reading" }, html("b", {}, label), " ", text, date);
}

export function notes(reply) {
  const items = reply.notes.map(({ message }) => html("li", {}, message));
  return items.length > 0 && html("ul", { class: "notes", "aria-label": "Notes" }, items);
}

function result(reply, actions) {
  const { route } = reply;
  const { rows, columns } = reply.details ?? reply;
  if (rows.length === 0) return null;
  if (reply.plan.node === "path") return path(reply);
  if (reply.plan.of?.operation === "stops" && reply.columns.length === 2) return stops(reply);
  if (route.kind === "passage") return passages(reply);
  const heads = columns.map((column) => ({
    text: capital(headed(column)),
    numeric: column.type === "number",
  }));
  const lone = rows.length === 1 && columns.length === 1;
  const holder = html("div", { class: "result" }, table("Result", heads, rows, lone ? "lone" : ""));
  actions.schema().then((schema) => {
    const figure = neighbourhood(reply) ?? (schema && chart(reply, schema, actions.rows));
    if (figure) holder.prepend(figure);
  });
  return holder;
}

/** Each row is a link of the chain: from, link, to. The last steps cite them, one for each. */
function path(reply) {
  const { rows } = reply;
  const links = reply.steps.slice(-reply.row_count);
  const sources = links.map((step) => step.evidence.rows.map(cited));
  const hop = (link, index) =>
    html("span", { class: "hop" }, link, " ", html("small", {}, sources[index]?.join("; ")));
  // A bare key does not say what it is the key of, but its step does.
  const gloss = (name, index) =>
    /^\d+$/.test(name) && links[index] && [" ", html("small", {}, links[index].text)];
  const stop = (name, index) => html("span", { class: "stop" }, cellText(name), gloss(name, index));
  return html(
    "ol",
    { class: "path", "aria-label": "The connection" },
    html("li", {}, stop(rows[0][0])),
    rows.map(([, link, to], index) => html("li", {}, hop(link, index), stop(to, index))),
  );
}

/** Each row is a stop, with the total so far. The last steps cite the legs, one for each. */
function stops({ rows, columns, steps: all, row_count: count }) {
  const legs = count > 1 ? all.slice(1 - count) : [];
  const leg = (total, index) =>
    html(
      "span",
      { class: "hop" },
      `${headed(columns[1])}: ${cellText(total)} `,
      html("small", {}, legs[index - 1]?.evidence.rows.map(cited).join("; ")),
    );
  const stop = ([name, total], index) =>
    html("li", {}, index > 0 && leg(total, index), html("span", { class: "stop" }, cellText(name)));
  return html("ol", { class: "path", "aria-label": "The route" }, rows.map(stop));
}

/** The last steps cite the passages, one for each row. */
function passages(reply) {
  const places = reply.steps.slice(-reply.rows.length);
  return reply.rows.map(([about, passage], index) => {
    const { text: headings, evidence } = places[index];
    const title = about !== null && !headings.startsWith(`${about} > `) && cellText(about);
    const where = [title, headings, ...evidence.rows.map(cited)];
    return html(
      "figure",
      { class: "passage" },
      quotation(passage),
      html("figcaption", {}, [...new Set(where)].filter(Boolean).join(" · ")),
    );
  });
}
