// A refusal: what is wrong, and the ways on from it.

import { notes, reading } from "./answer.js";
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
  const { code, message, span, candidates, suggestions } = reply.refusal;
  const sides = candidates.filter((each) => each.citation);
  const choices = candidates.filter((each) => each.question && !each.citation);
  const others = suggestions.filter((text) => !choices.some((each) => each.question === text));
  const rest = candidates.filter((each) => !each.question && !each.citation);

  const asks = (question, ...label) => button({ click: () => actions.ask(question) }, label);
  const choice = ({ text, value, question }) => asks(question, text, valued(value));
  // A near word was not checked to give an answer, so it goes to the box and is not asked.
  const mended = ({ text }) => around(reply.question, span).with(1, text).join("");
  const near = span && code.startsWith("unknown_");
  const words = near ? rest.filter((each) => !suggestions.includes(mended(each))) : [];
  const word = (each) => button({ click: () => actions.edit(mended(each)) }, each.text);
  const fact = ({ text, value }) => html("li", {}, text, valued(value));

  return [
    html("p", { class: "verdict" }, TITLES[code] ?? "No answer"),
    html("p", { class: "sentence" }, message),
    reading(reply),
    notes(reply),
    sides.length > 0 && html("ul", { class: "sides", "aria-label": "Sides" }, sides.map(side)),
    !near && rest.length > 0 && html("ul", {}, rest.map(fact)),
    group("Choose one", "choices", choices.map(choice)),
    group(
      "Ask instead",
      "choices",
      others.map((text) => asks(text, text)),
    ),
    group("Or change the word to", "chips", words.map(word)),
  ];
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
