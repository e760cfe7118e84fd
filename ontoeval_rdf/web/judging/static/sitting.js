// One person's sitting: the items in hand, the answers on their way, and keeping both in step with the service.

import { Outbox } from "./outbox.js";
import { Failure, request } from "./server.js";

// The service takes a hand back after 150 seconds of silence, and a hidden tab's timers may fire once a minute.
const HEARTBEAT = 30_000;
const WHILE_EMPTY = 5_000;
const RETRIES = [500, 1_000, 2_000, 5_000];
const PAUSE_AFTER = 10 * 60_000;

const identity = (key) => key.join(" ");

export class Sitting {
  /** The first is on screen. One that is `pinned` stays even if the service has no more use for it. */
  items = [];
  outbox = new Outbox();
  /** The service's last answer about the hand, and the failure since, if any. */
  dealt = null;
  failure = null;
  paused = false;
  /** Sent with each request for a hand. */
  wishes = {};

  #changed;
  #timer;
  #busy = false;
  #again = false;
  #failures = 0;
  #lastActive = Date.now();

  constructor(changed) {
    this.#changed = changed;
    for (const type of ["keydown", "pointerdown", "wheel"]) {
      addEventListener(type, () => (this.#lastActive = Date.now()), { capture: true, passive: true });
    }
    addEventListener("online", () => this.sync());
    addEventListener("pageshow", (event) => event.persisted && this.sync());
    addEventListener("pagehide", () => this.#handBack());
    addEventListener("beforeunload", (event) => {
      if (this.outbox.waiting.length && (this.failure || !this.outbox.durable)) event.preventDefault();
    });
  }

  get busy() {
    return this.#busy;
  }

  /** Be done with the item on screen. */
  answer(letter) {
    this.outbox.add(letter);
    this.items.shift();
    this.sync();
  }

  /** Put an item on screen again, after sending `letter` if there is one. */
  revisit(item, letter) {
    if (letter) this.outbox.add(letter);
    this.items = [{ ...item, pinned: true }, ...this.items.filter(({ key }) => identity(key) !== identity(item.key))];
    this.resume();
  }

  resume() {
    this.paused = false;
    this.#lastActive = Date.now();
    this.sync();
  }

  /** Send what waits, in order, then fill the hand. Only one such round runs at a time. */
  async sync() {
    this.#again = true;
    if (this.#busy) return this.#changed();
    this.#busy = true;
    clearTimeout(this.#timer);
    this.#changed();
    try {
      while (this.#again) {
        this.#again = false;
        await this.#send();
        if (!this.paused) await this.#deal();
        this.failure = null;
        this.#changed();
      }
      this.#failures = 0;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.failure = error;
    } finally {
      this.#busy = false;
      this.#timer = setTimeout(() => this.#tick(), this.#delay());
      this.#changed();
    }
  }

  async #send() {
    for (let letter; (letter = this.outbox.waiting[0]);) {
      try {
        await request(letter.method, letter.path, { body: letter.body });
        this.outbox.remove(letter);
      } catch (error) {
        if (!error.refused) throw error;
        // Taking back an answer that the service never accepted leaves nothing to keep.
        const moot = letter.method === "DELETE" && error.status === 404;
        this.outbox.mark(letter, error.message);
        for (const other of this.outbox.refused) if (moot && other.path === letter.path) this.outbox.remove(other);
      }
    }
  }

  async #deal() {
    const holding = this.items.slice(0, 100).map(({ key }) => key);
    this.dealt = await request("POST", "/hand", { body: { holding, ...this.wishes } });
    // The judge may have answered or gone back meanwhile, so only what was asked about can be taken away.
    const hand = new Set(this.dealt.hand.map(identity));
    const lost = new Set(holding.map(identity).filter((key) => !hand.has(key)));
    this.items = this.items.filter((item) => item.pinned || !lost.has(identity(item.key)));
    const known = new Set([...this.items, ...this.outbox.unsaved].map(({ key }) => identity(key)));
    this.items.push(...this.dealt.items.filter(({ key }) => !known.has(identity(key))));
  }

  #delay() {
    if (this.failure) return RETRIES[Math.min(this.#failures++, RETRIES.length - 1)];
    return this.items.length ? HEARTBEAT : WHILE_EMPTY;
  }

  #tick() {
    if (!this.paused && Date.now() - this.#lastActive > PAUSE_AFTER) {
      this.paused = true;
      this.#handBack();
    }
    this.sync();
  }

  /** A courtesy to the other judges: if it fails, the hand lapses by itself. */
  #handBack() {
    if (!this.outbox.waiting.length) request("POST", "/hand", { body: { size: 0 }, keepalive: true }).catch(() => {});
  }
}
