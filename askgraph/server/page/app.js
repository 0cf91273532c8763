// Joins the parts of the page, and keeps the conversation in step with the browser's history.

import * as api from "./api.js";
import { Composer } from "./composer.js";
import { failure, fill, html } from "./dom.js";
import { linked, linkTo } from "./link.js";
import { overview } from "./overview.js";
import { onToken } from "./token.js";
import { Turn } from "./turn.js";

const byId = (id) => document.getElementById(id);
const composer = new Composer(byId("composer"), followUp);

// The turns on show, and those of each entry that this load of the page put in the history.
let turns = [];
const visited = new Map();
let schema;
let lessons;

// The second click of a double one lands on whatever the first has put under the pointer.
const once = (act) => (question, click) => click?.detail > 1 || act(question);

const actions = {
  /** Choices and suggestions are whole questions, so they lean on nothing. */
  ask: once((question) => add({ question, context: [], today: turns.at(-1)?.request.today })),
  followUp: once(followUp),
  edit: (question, span) => composer.edit(question, span),
  schema: () => schema,
  lessons: () => lessons,
  async saw(snapshot) {
    if ((await schema)?.snapshot !== snapshot) loadOverview();
  },
  settled(turn, summary) {
    if (turn !== turns.at(-1)) return;
    byId("status").textContent = summary;
    history.replaceState(history.state, "", turn.link);
    composer.following = turn.context.length > 0;
    requestAnimationFrame(() => turn.element.scrollIntoView());
  },
};

/** It is on show at once, though it waits for the reply that it leans on. */
function followUp(question) {
  const last = turns.at(-1);
  add({ question, context: [], today: last?.request.today }, last);
}

function add(request, after) {
  history.pushState(null, "", linkTo(request));
  show([...turns, new Turn(request, actions, after)]);
}

function show(shown) {
  turns = shown;
  const last = turns.at(-1);
  const entry = history.state ?? `${performance.timeOrigin} ${visited.size}`;
  history.replaceState(entry, "");
  visited.set(entry, turns);

  document.title = last ? `${last.request.question} – askgraph` : "askgraph";
  document.body.classList.toggle("talking", Boolean(last));
  showData(false);
  fill(
    byId("conversation"),
    turns.map((turn) => turn.element),
  );
  byId("status").textContent = "";
  composer.following = Boolean(last?.context.length);
  // On a phone, focus in the box would raise a keyboard over the answer.
  if (matchMedia("(pointer: fine)").matches) composer.focus();
  else last?.element.focus({ preventScroll: true });
  if (last) last.element.scrollIntoView();
  else scrollTo(0, 0);
}

function showAddress() {
  const request = linked(location.hash);
  show(visited.get(history.state) ?? (request ? [new Turn(request, actions)] : []));
}

function showData(shown) {
  document.body.classList.toggle("showing-data", shown);
  byId("show-data").setAttribute("aria-expanded", shown);
}

function loadOverview() {
  const holder = fill(byId("overview"), html("p", { class: "waiting" }, "Reading the data…"));
  lessons = api.lessons().catch(() => null);
  schema = api.schema().then(
    (described) => {
      fill(holder, overview(described, actions));
      return described;
    },
    (error) => {
      fill(holder, failure(error, loadOverview));
      return null;
    },
  );
}

byId("afresh").addEventListener("click", () => {
  history.pushState(null, "", location.pathname + location.search);
  show([]);
  composer.edit("");
});

byId("show-data").addEventListener("click", () => {
  const shown = !document.body.classList.contains("showing-data");
  showData(shown);
  (shown ? byId("overview") : turns.at(-1).element).scrollIntoView();
});

// What was turned away before the token was given is asked for again.
onToken(() => {
  schema.then((described) => described ?? loadOverview());
  for (const turn of turns) if (turn.owed) turn.again();
});

history.scrollRestoration = "manual";
addEventListener("popstate", showAddress);
loadOverview();
showAddress();
