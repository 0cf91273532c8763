// The question box: completes words from the data, and marks which words are known.

import * as api from "./api.js";
import { fill, html } from "./dom.js";
import { toPoints, toUnits } from "./text.js";

const PAUSE = 70; // milliseconds without a key before the server is asked

export class Composer {
  #field;
  #mirror;
  #list;
  #hint;
  #following = false;
  #marks = []; // spans here are in UTF-16 units of #marked
  #marked = "";
  #completions = [];
  #active = -1;
  #timer;
  #request;

  constructor(form, onAsk) {
    this.#field = form.querySelector("#question");
    this.#mirror = form.querySelector("#marks");
    this.#list = form.querySelector("#completions");
    this.#hint = form.querySelector("#hint");

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const question = this.#field.value.trim();
      if (!question) return this.focus();
      this.#field.value = "";
      this.#changed(false);
      onAsk(question);
    });
    this.#field.addEventListener("input", () => this.#changed(true));
    this.#field.addEventListener("keydown", (event) => this.#pressed(event));
    this.#field.addEventListener("click", () => this.#offer([]));
    this.#field.addEventListener("blur", () => this.#offer([]));
    this.#field.addEventListener("scroll", () => (this.#mirror.scrollTop = this.#field.scrollTop));
    // Keeps the focus in the box while a completion is clicked.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** Whether the next question may lean on the last. */
  set following(following) {
    this.#following = following;
    this.#field.placeholder = following ? "Follow up, or ask anew" : "Ask a question";
    this.#paint();
  }

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  /** Puts a question in the box, with a span of code points selected. */
  edit(question, span) {
    this.#field.value = question;
    this.focus();
    if (span) this.#field.setSelectionRange(...span.map((at) => toUnits(question, at)));
    this.#changed(false);
  }

  #changed(typing) {
    clearTimeout(this.#timer);
    this.#request?.abort();
    this.#offer([]);
    this.#paint(typing);
    if (this.#field.value.trim()) this.#timer = setTimeout(() => this.#consult(typing), PAUSE);
  }

  async #consult(typing) {
    const { value: text, selectionEnd: cursor } = this.#field;
    const { signal } = (this.#request = new AbortController());
    // Help with typing is optional: if the server is in trouble, asking will say so.
    const found = await api.complete(text, toPoints(text, cursor), signal).catch(() => null);
    if (!found || signal.aborted) return;
    const inUnits = (each) => ({ ...each, span: each.span.map((at) => toUnits(text, at)) });
    this.#marks = found.marks.map(inUnits);
    this.#marked = text;
    this.#paint(typing);
    if (typing && document.activeElement === this.#field) {
      const adds = (each) => each.text.toLowerCase() !== text.slice(...each.span).toLowerCase();
      this.#offer(found.completions.map(inUnits).filter(adds));
    }
  }

  /** Draws the marks under the box. While new ones are awaited, those before the edit stay. */
  #paint(typing = false) {
    const { value: text, selectionEnd: cursor } = this.#field;
    const parts = [];
    const unknown = [];
    let at = 0;
    for (const {
      span: [start, end],
      known,
    } of this.#marks) {
      if (!text.startsWith(this.#marked.slice(0, end))) break;
      const halfTyped = typing && start < cursor && !/[\s?,.]/.test(text.slice(start, cursor));
      if (halfTyped && !known) continue;
      const word = text.slice(start, end);
      if (!known) unknown.push(`“${word}”`);
      parts.push(text.slice(at, start), html("span", { class: known ? "known" : "unknown" }, word));
      at = end;
    }
    // The mirror gives the box its height, and a last empty line has none without the space.
    fill(this.#mirror, parts, `${text.slice(at)} `);

    const advice = this.#following
      ? "Narrow, group or change the last question."
      : "Names from the data complete as you type.";
    this.#hint.textContent = unknown.length ? `Not understood: ${unknown.join(", ")}` : advice;
    this.#hint.classList.toggle("doubtful", unknown.length > 0);
  }

  #offer(completions) {
    this.#completions = completions;
    const option = (each, index) =>
      html(
        "li",
        { id: `completion-${index}`, role: "option", click: () => this.#accept(each) },
        html("span", {}, each.text),
        html("small", {}, each.detail),
      );
    fill(this.#list, completions.map(option));
    this.#list.hidden = completions.length === 0;
    this.#field.setAttribute("aria-expanded", completions.length > 0);
    this.#activate(-1);
  }

  #activate(index) {
    this.#active = index;
    const options = [...this.#list.children];
    options.forEach((option, at) => option.setAttribute("aria-selected", at === index));
    if (index < 0) return this.#field.removeAttribute("aria-activedescendant");
    this.#field.setAttribute("aria-activedescendant", options[index].id);
    options[index].scrollIntoView({ block: "nearest" });
  }

  #accept({ text, span: [start, end] }) {
    const ends = end === this.#field.value.length;
    this.#field.setRangeText(ends ? `${text} ` : text, start, end, "end");
    this.#changed(false);
  }

  #pressed(event) {
    if (event.isComposing) return;
    const count = this.#completions.length;
    const { key, shiftKey } = event;
    if (key === "Enter" && this.#active < 0) this.#field.form.requestSubmit();
    else if (count === 0) return;
    else if (key === "ArrowDown") this.#activate((this.#active + 1) % count);
    else if (key === "ArrowUp") this.#activate((this.#active > 0 ? this.#active : count) - 1);
    else if (key === "Escape") this.#offer([]);
    else if (key === "Enter" || (key === "Tab" && !shiftKey)) {
      this.#accept(this.#completions[Math.max(this.#active, 0)]);
    } else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) this.#offer([]);
      return;
    }
    event.preventDefault();
  }
}
