// A refusal: what is wrong, and the ways on from it.

import { layout, notes, reading } from "./answer.js";
import { button, html } from "./dom.js";
import { around, cellText, cited } from "./text.js";

const TITLES = {
  unknown_term: "Unknown word",
  unknown_entity: "Not in the data",
  ambiguous: "More than one meaning",
  unsupported: "Cannot be answered as asked",
  type_mismatch: "Does not suit the data",
  mixed_units: "Mixed units",
  conflict: "The sources disagree",
  no_data: "Nothing recorded",
  over_budget: "Past a limit",
};

export function refusal(reply, actions) {
  const { code, message, span, candidates, offers } = reply.refusal;
  const sides = candidates.filter((each) => each.citation);
  const rest = candidates.filter((each) => !each.question && !each.citation);

  // A near word was not checked to give an answer, so it goes to the box and is not asked.
  const mended = ({ text }) => around(reply.question, span).with(1, text).join("");
  const near = span && code.startsWith("unknown_");
  const words = near ? rest.filter((x) => !offers.some((y) => y.question === mended(x))) : [];
  const word = (each) => button({ click: () => actions.edit(mended(each)) }, each.text);
  const worth = ({ question }) => candidates.find((each) => each.question === question)?.value;
  const fact = ({ text, value }) => html("li", {}, text, valued(value));

  return [
    html("p", { class: "verdict" }, TITLES[code] ?? "No answer"),
    html("p", { class: "sentence" }, message),
    layout(reply),
    notes(reply),
    sides.length > 0 && html("ul", { class: "sides", "aria-label": "Sides" }, sides.map(side)),
    !near && rest.length > 0 && html("ul", {}, rest.map(fact)),
    group(
      code === "ambiguous" ? "Choose one" : "Ask instead",
      "choices",
      offers.map((each) => offer(each, worth(each) ?? null, actions)),
    ),
    group("Or change the word to", "chips", words.map(word)),
    reading(reply),
  ];
}

function offer({ question, change, leaves_out, phrases }, value, actions) {
  const how = html("small", { class: leaves_out.length > 0 && "partial" }, change, valued(value));
  const ask = button({ click: (click) => actions.ask(question, click) }, question, " ", how);
  const holder = html("div", {}, ask);
  const title = phrases.map(({ say, means }) => `“${say}” means “${means}”`).join("; ");
  const teach = button({ class: "quiet", title, click: () => actions.teach(phrases) }, "Remember");
  actions.lessons().then((known) => known?.teaching && phrases.length > 0 && holder.append(teach));
  return holder;
}

const valued = (value) => value !== null && [" ", html("b", {}, cellText(value))];

const side = ({ value, citation }) =>
  html("li", {}, html("b", {}, cellText(value)), " ", html("cite", {}, cited(citation)));

const group = (label, kind, buttons) =>
  buttons.length > 0 &&
  html(
    "div",
    { role: "group", "aria-label": label },
    html("h3", {}, label),
    html("div", { class: kind }, buttons),
  );
