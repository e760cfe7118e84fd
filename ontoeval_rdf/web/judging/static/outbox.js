// Requests that the service has not acknowledged yet. They outlive the page, in the browser's storage.

import { page } from "./server.js";

const PREFIX = `ontoeval-outbox ${JSON.stringify([page.evaluation, page.judge, page.base])} `;

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Each letter is {method, path, body} under a key of its own, so that two tabs cannot overwrite each other's. */
export class Outbox {
  #letters = [];
  /** False once the browser has refused to store a letter, which then lives only as long as the page. */
  durable = true;

  constructor() {
    this.#withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
      this.#letters = keys.map((key) => JSON.parse(storage.getItem(key))).sort((a, b) => a.order - b.order);
    });
  }

  get waiting() {
    return this.#letters.filter((letter) => !letter.refusal);
  }

  get refused() {
    return this.#letters.filter((letter) => letter.refusal);
  }

  /** The answers that are neither saved nor taken back. */
  get unsaved() {
    const undone = new Set(this.#letters.filter(({ method }) => method === "DELETE").map(({ path }) => path));
    return this.#letters.filter(({ body, path }) => body && !undone.has(path)).map(({ body }) => body);
  }

  add(request) {
    const order = Math.max(Date.now(), (this.#letters.at(-1)?.order ?? 0) + 1);
    const letter = { ...request, order, key: PREFIX + newId() };
    this.#letters.push(letter);
    this.mark(letter, null);
  }

  mark(letter, refusal) {
    letter.refusal = refusal;
    this.#withStorage((storage) => storage.setItem(letter.key, JSON.stringify(letter)));
  }

  remove(letter) {
    this.#letters = this.#letters.filter((other) => other !== letter);
    this.#withStorage((storage) => storage.removeItem(letter.key));
  }

  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      this.durable = false;
    }
  }
}
