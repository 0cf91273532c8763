// Joins the parts of the page, and keeps the conversation in step with the browser's history.

import * as api from "./api.js";
import { Composer } from "./composer.js";
import { failure, fill, html } from "./dom.js";
import { linked, linkTo } from "./link.js";
import { overview } from "./overview.js";
import { Turn } from "./turn.js";

const byId = (id) => document.getElementById(id);
const composer = new Composer(byId("composer"), followUp);

// The turns on show, and those of each entry that this load of the page put in the history.
let turns = [];
const visited = new Map();
let schema;

const actions = {
  /** Choices and suggestions are whole questions, so they lean on nothing. */
  ask: (question) => add({ question, context: [], today: turns.at(-1)?.request.today }),
  edit: (question, span) => composer.edit(question, span),
  schema: () => schema,
  settled(turn, summary) {
    if (turn !== turns.at(-1)) return;
    byId("status").textContent = summary;
    history.replaceState(history.state, "", turn.link);
    composer.following = turn.context.length > 0;
    requestAnimationFrame(() => turn.element.scrollIntoView());
  },
};

async function followUp(question) {
  const last = turns.at(-1);
  await last?.done;
  // A question typed before the last one was answered waits its turn.
  if (last !== turns.at(-1)) return followUp(question);
  add({ question, context: last?.context ?? [], today: last?.request.today });
}

function add(request) {
  history.pushState(null, "", linkTo(request));
  show([...turns, new Turn(request, actions)]);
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
  (shown ? byId("composer") : turns.at(-1).element).scrollIntoView();
});

history.scrollRestoration = "manual";
addEventListener("popstate", showAddress);
loadOverview();
showAddress();
