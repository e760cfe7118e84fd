// What the judging, adjudication and recall pages share: the item or an interlude, progress, history and dialogs.

import { byId, element, setText } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { showSaving, watchSaving } from "./saving.js";
import { Sitting } from "./sitting.js";

// When an item is replaced unasked, a key that was meant for the old one must not answer the new.
const STARTLED = 700;
const PAUSED = {
  title: "Paused",
  text: "While you were away, your open items went back to the team.",
  button: "Carry on",
};

/**
 * `view` says what is particular to a page:
 *   show(item)           draw an item, with `item.draft` as the answer given before, if any
 *   summary(entry)       an {item, answer} of the history, as nodes
 *   withdrawal(entry)    the request that takes it back, if it can be
 *   progress(work)       {text, done, total}
 *   interlude(work)      {title, text, button, action} for when there is no item
 *   table(answers)       unsaved answers as the rows of a file
 */
export class Work {
  sitting = new Sitting(() => this.render());
  /** Newest first. */
  history = [];
  /** How many items this judge has answered. */
  count = 0;

  #view;
  #shown = null;
  #last = null;
  #expected = false;
  #deafUntil = 0;

  constructor(view) {
    this.#view = view;
    watchSaving(this.sitting, view.table);
    listenForKeys();
    byId("undo").onclick = () => this.#revisit(this.history[0]);
    byId("open-help").onclick = () => byId("help").showModal();
    byId("open-history").onclick = () => this.#openHistory();
    byId("more").onclick = () => this.#expand(byId("more").getAttribute("aria-expanded") !== "true");
    byId("extras").addEventListener("reveal", () => this.#expand(true));
    byId("comment").oninput = () => this.keep({ comment: byId("comment").value });
  }

  get item() {
    return this.sitting.paused ? undefined : this.sitting.items[0];
  }

  /** Remember part of an answer to the item on screen, and hold on to that item. */
  keep(part) {
    Object.assign(this.item, { pinned: true, draft: { ...this.item.draft, ...part } });
  }

  /** Answer the item on screen. `send` is the method and the path; `id` names the answer, if it has a name. */
  answer(given, send, id) {
    if (!this.item || Date.now() < this.#deafUntil) return;
    const answer = { ...given, comment: byId("comment").value.trim() };
    this.history.unshift({ id, answer, item: this.item });
    this.count += 1;
    this.#expected = true;
    this.sitting.answer({ ...send, body: { key: this.item.key, ...answer } });
  }

  render() {
    const { item } = this;
    if (item !== this.#shown) this.#show(item);
    this.#expected = false;
    byId("item").hidden = byId("answers").hidden = !item;
    byId("interlude").hidden = Boolean(item);
    if (!item) this.#showInterlude();
    if (this.sitting.dealt) {
      const { text, done = 0, total = 1 } = this.#view.progress(this);
      setText("progress-text", text);
      Object.assign(byId("progress"), { max: total || 1, value: done });
    }
    showSaving(this.sitting);
    this.#showLast();
  }

  #show(item) {
    const unasked = this.#shown && !this.#expected && !this.sitting.paused;
    this.#shown = item;
    if (unasked) {
      this.#deafUntil = Date.now() + STARTLED;
      setText("last", "That one is no longer needed from you.");
    }
    if (!item) return;
    byId("comment").value = item.draft?.comment ?? "";
    this.#expand(Boolean(item.draft?.comment));
    this.#view.show(item);
    scrollTo(0, 0);
  }

  #showInterlude() {
    const { sitting } = this;
    let shown = { title: sitting.failure ? "Waiting for the service" : "Loading…" };
    if (sitting.paused) shown = { ...PAUSED, action: () => sitting.resume() };
    else if (sitting.dealt?.hand.length === 0 && !sitting.failure) shown = this.#view.interlude(this);
    setText("interlude-title", shown.title);
    setText("interlude-text", shown.text ?? "");
    setText("go-on", shown.button ? `${shown.button} (Enter)` : "");
    Object.assign(byId("go-on"), { hidden: !shown.button, onclick: shown.action });
  }

  #showLast() {
    const [entry] = this.history;
    byId("undo").disabled = !entry;
    if (entry !== this.#last) byId("last").replaceChildren(...(entry ? this.#view.summary(entry) : []));
    this.#last = entry;
  }

  #revisit(entry) {
    this.history = this.history.filter((other) => other !== entry);
    this.count -= 1;
    this.#expected = true;
    this.sitting.revisit({ ...entry.item, draft: entry.answer }, this.#view.withdrawal?.(entry));
  }

  #openHistory() {
    const rows = this.history.slice(0, 50).map((entry) => {
      const change = element("button", { type: "button" }, "Change");
      change.onclick = () => {
        byId("history").close();
        document.activeElement.blur();
        this.#revisit(entry);
      };
      return element("li", {}, element("span", {}, this.#view.summary(entry)), change);
    });
    byId("history-list").replaceChildren(...(rows.length ? rows : [element("li", { class: "muted" }, "None yet.")]));
    byId("history").showModal();
  }

  #expand(open) {
    byId("more").setAttribute("aria-expanded", open);
    byId("extras").classList.toggle("open", open);
  }
}
