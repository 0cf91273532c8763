// One question in the conversation, and its reply once that arrives.

import { answer } from "./answer.js";
import * as api from "./api.js";
import { button, failure, fill, html } from "./dom.js";
import { linkTo } from "./link.js";
import { refusal } from "./refusal.js";
import { around } from "./text.js";

const LEFT_OUT = "Later questions leave this one out.";

export class Turn {
  #actions;
  #after;
  #heading;
  #body = html("div", { class: "card" });
  #reply = null;
  /** Whether it has no reply for a reason that may pass, so that later turns must wait for one. */
  owed = false;

  /** `after` is the turn that it follows. A turn from a link has its context in `request`. */
  constructor(request, actions, after) {
    this.request = request;
    this.#after = after;
    this.#actions = {
      ...actions,
      again: () => this.again(),
      rows: (limit) => api.ask({ ...this.#pinned, limit }),
      teach: (phrases) => this.again((signal) => api.teach({ ...this.request, phrases }, signal)),
    };
    this.#heading = html("h2", {}, request.question);
    this.element = html(
      "article",
      { class: "turn", tabindex: -1, "aria-label": request.question },
      request.context.length > 0 &&
        html("p", { class: "follows" }, "Follows: ", request.context.join(" › ")),
      this.#heading,
      this.#body,
    );
    this.again();
  }

  /** What the next question leans on. */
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

  again(send = (signal) => api.ask(this.request, signal)) {
    if (!this.element.hasAttribute("aria-busy")) this.done = this.#load(send);
    return this.done;
  }

  async #load(send) {
    const asking = new AbortController();
    const cancelled = new Promise((_, reject) => (asking.signal.onabort = reject));
    const cancel = button({ class: "quiet", click: () => asking.abort() }, "Cancel");
    this.element.setAttribute("aria-busy", true);
    this.#body.className = "card";
    this.#reply = null;
    fill(this.#heading, this.request.question);
    fill(this.#body, html("p", { class: "waiting" }, "Working it out… ", cancel));
    try {
      await Promise.race([this.#follow(), cancelled]);
      this.#reply = await Promise.race([send(asking.signal), cancelled]);
      this.owed = false;
      this.#show(this.#reply);
      this.#actions.saw(this.#reply.snapshot);
    } catch (error) {
      const cause = asking.signal.aborted ? "Cancelled." : error.message;
      this.owed = !asking.signal.aborted && !error.lasting;
      const message = this.owed ? cause : `${cause} ${LEFT_OUT}`;
      fill(this.#body, failure({ message }, this.#actions.again));
    }
    this.element.removeAttribute("aria-busy");
    this.#actions.settled(this, this.#reply?.text ?? "");
  }

  /** Takes the context of the turn before, which is asked again if it is still owed a reply. */
  async #follow() {
    const after = this.#after;
    if (!after) return;
    await after.done;
    if (after.owed) await after.again();
    if (after.owed) throw new Error("The question before this one has no reply yet.");
    this.request = { ...this.request, context: after.context };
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
        fill(trouble, failure(error, null, this.#actions.again));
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
