// What the page opens on: questions to try, and the types with their links and attributes.

import { button, fill, html, responsive } from "./dom.js";
import { schemaMap } from "./map.js";
import { capital, counted, whole } from "./text.js";

const MAX_DRAWN = 16; // types in one picture; past it, one type is drawn with its neighbours
const MAX_NEIGHBOURS = 8;

export function overview(schema, actions) {
  const starter = (question) =>
    button({ click: (click) => actions.ask(question, click) }, question);
  const sizes = [
    counted(schema.types.length, "type"),
    counted(
      schema.types.reduce((sum, type) => sum + type.rows, 0),
      "row",
    ),
    schema.documents.length > 0 && counted(schema.documents.length, "document"),
  ];
  const titled = (each) => (each.title ? `${each.title} (${each.source})` : each.source);
  return [
    schema.questions.length > 0 &&
      section("Try a question", "", html("div", { class: "chips" }, schema.questions.map(starter))),
    section(
      "The data",
      sizes.filter(Boolean).join(" · "),
      schema.types.length > 0 && explorer(schema, starter),
      folded("Documents", schema.documents.map(titled)),
      folded("Notes on reading the data", schema.notes),
    ),
  ];
}

const section = (title, aside, ...body) =>
  html(
    "section",
    { "aria-label": title },
    html("h2", {}, title, " ", html("small", {}, aside)),
    body,
  );

const folded = (title, texts) =>
  texts.length > 0 &&
  html(
    "details",
    {},
    html("summary", {}, title, " ", html("small", {}, whole(texts.length))),
    html(
      "ul",
      {},
      texts.map((text) => html("li", {}, text)),
    ),
  );

function explorer({ types, relations, questions }, starter) {
  const byName = new Map(types.map((type) => [type.name, type]));
  const neighbours = new Map(types.map((type) => [type, new Set()]));
  for (const { source, target } of relations.filter((each) => each.source !== each.target)) {
    neighbours.get(byName.get(source)).add(byName.get(target));
    neighbours.get(byName.get(target)).add(byName.get(source));
  }
  const busiest = (some) =>
    [...some].sort((a, b) => neighbours.get(b).size - neighbours.get(a).size);
  const large = types.length > MAX_DRAWN;
  const picture = html("div", { class: "picture" });
  const panel = html("div", {
    class: "about",
    role: "region",
    "aria-label": "Chosen type",
    tabindex: -1,
  });
  const root = html(
    "div",
    { class: "explorer card" },
    large && finder(types, choose),
    picture,
    panel,
  );
  let chosen;

  function draw(some, links, caption) {
    const drawing = responsive((width) => schemaMap(some, links, width, chosen, choose));
    fill(picture, drawing, html("p", { class: "aside" }, caption));
  }

  function choose(type) {
    const focused = document.activeElement;
    chosen = type;
    if (large) {
      const near = busiest(neighbours.get(type));
      const drawn = near.slice(0, MAX_NEIGHBOURS);
      const own = relations.filter((each) => [each.source, each.target].includes(type.name));
      const part = drawn.length < near.length ? `${drawn.length} of ` : "";
      draw(
        [type, ...drawn],
        own,
        `${capital(type.plural)}, with ${part}${counted(near.length, "linked type")}.`,
      );
    }
    const own = questions.filter((each) => each.includes(type.label) || each.includes(type.plural));
    const tries = [...new Set([`How many ${type.plural} are there?`, ...own])].map(starter);
    fill(panel, about(type, neighbours.get(type), choose, tries));
    for (const each of root.querySelectorAll("[data-type]")) {
      each.setAttribute("aria-pressed", each.dataset.type === type.name);
    }
    if (!focused.isConnected) panel.focus({ preventScroll: true });
  }

  if (!large) draw(types, relations, "Choose a type to see what can be asked about it.");
  choose(busiest(types)[0]);
  return root;
}

/** Every type, narrowed by a word of its name or of an attribute's. */
function finder(types, choose) {
  const entries = types.map((type) => ({
    words: [
      type.name,
      type.plural,
      type.label,
      ...type.words,
      ...type.attributes.map((each) => each.label),
    ]
      .join("\n")
      .toLowerCase(),
    control: button({ "data-type": type.name, click: () => choose(type) }, type.plural),
  }));
  const none = html("p", { class: "aside", role: "status" });
  const narrow = ({ target }) => {
    const sought = target.value.trim().toLowerCase();
    for (const { words, control } of entries) control.hidden = !words.includes(sought);
    fill(
      none,
      entries.every(({ control }) => control.hidden) && "No type or attribute has that name.",
    );
  };
  const label = "Find a type or attribute";
  return html(
    "div",
    { class: "finder" },
    html("input", { type: "search", placeholder: label, "aria-label": label, input: narrow }),
    html(
      "div",
      { class: "chips", role: "group", "aria-label": "Types" },
      entries.map((each) => each.control),
      none,
    ),
  );
}

function about(type, linked, choose, tries) {
  const term = (label, aside) =>
    html("span", { class: "term" }, label, aside && [" ", html("small", {}, aside)]);
  const attribute = (each) => term(each.label, each.unit ?? (each.kind !== "text" && each.kind));
  const sampled = type.attributes.filter((each) => each.samples.length > 0);
  const sample = (each) => term(`${each.label}:`, each.samples.join(", "));
  const definition = (each) => term(each.label, each.expression);
  const link = (other) => button({ click: () => choose(other) }, other.plural);
  const entry = (title, items) =>
    items.length > 0 && [html("dt", {}, title), html("dd", { class: "chips" }, items)];
  return [
    html("h3", {}, capital(type.plural), " ", html("small", {}, counted(type.rows, "row"))),
    html(
      "dl",
      {},
      entry("Attributes", type.attributes.map(attribute)),
      entry("Values", sampled.map(sample)),
      entry("Measures", type.measures.map(definition)),
      entry("Conditions", type.conditions.map(definition)),
      entry(
        "Also called",
        type.words.map((word) => term(word)),
      ),
      entry("Linked to", [...linked].map(link)),
      entry("Try", tries),
    ),
  ];
}
