// One question in the conversation, and its reply once that arrives.

import { answer } from "./answer.js";
import * as api from "./api.js";
import { button, failure, fill, html } from "./dom.js";
import { linkTo } from "./link.js";
import { refusal } from "./refusal.js";
import { around } from "./text.js";

export class Turn {
  #actions;
  #heading;
  #body = html("div", { class: "card" });
  #reply = null;

  constructor(request, actions) {
    this.request = request;
    this.#actions = actions;
    this.#heading = html("h2", {}, request.question);
    this.element = html(
      "article",
      { class: "turn", tabindex: -1, "aria-label": request.question },
      this.#heading,
      this.#body,
    );
    this.done = this.#load();
  }

  /** What the next question leans on. A request that failed changes nothing. */
  get context() {
    return this.#reply?.context ?? this.request.context;
  }

  /** With the date where it mattered, so that "last month" means the same to whoever opens it. */
  get #pinned() {
    return { ...this.request, today: this.request.today ?? this.#reply?.today ?? undefined };
  }

  get link() {
    return linkTo(this.#pinned);
  }

  async #load() {
    this.element.setAttribute("aria-busy", true);
    fill(this.#body, html("p", { class: "waiting" }, "Working it out…"));
    try {
      this.#reply = await api.ask(this.request);
      this.#show(this.#reply);
    } catch (error) {
      fill(
        this.#body,
        failure(error, () => (this.done = this.#load())),
      );
    }
    this.element.removeAttribute("aria-busy");
    this.#actions.settled(this, this.#reply?.text ?? "");
  }

  #show(reply) {
    if (reply.refusal?.span) {
      const [before, fault, after] = around(reply.question, reply.refusal.span);
      fill(this.#heading, before, html("mark", {}, fault), after);
    }
    this.#body.classList.add(reply.status);
    const trouble = html("div", {});
    const edit = () => this.#actions.edit(reply.question, reply.refusal.span);
    fill(
      this.#body,
      (reply.refusal ? refusal : answer)(reply, this.#actions),
      trouble,
      html(
        "footer",
        {},
        reply.refusal
          ? button({ class: "quiet", click: edit }, "Edit the question")
          : this.#download(trouble),
        this.#share(),
      ),
    );
  }

  #download(trouble) {
    const save = async () => {
      if (control.hasAttribute("aria-busy")) return;
      control.setAttribute("aria-busy", true);
      fill(trouble);
      try {
        const href = URL.createObjectURL(await api.csv(this.#pinned, this.#reply.snapshot));
        const words = this.request.question.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["answer"];
        html("a", { href, download: `${words.join("-").slice(0, 60)}.csv` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } catch (error) {
        fill(trouble, failure(error));
      }
      control.removeAttribute("aria-busy");
    };
    const control = button({ class: "quiet", click: save }, "Download CSV");
    return control;
  }

  /** Browsers lend the clipboard only to HTTPS and localhost; elsewhere it is a plain link. */
  #share() {
    const link = html("a", { class: "quiet", href: this.link }, "Link");
    if (!navigator.clipboard) return link;
    const copied = html("span", { role: "status" });
    link.textContent = "Copy link";
    link.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      copied.textContent = await navigator.clipboard.writeText(link.href).then(
        () => "Copied",
        () => "Not copied: use the link's menu",
      );
      setTimeout(() => fill(copied), 3000);
    });
    return [link, copied];
  }
}
