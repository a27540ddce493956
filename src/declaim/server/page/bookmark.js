/** The listening position. The browser holds it until the server has it, so that none is lost. */
import { hasLibrary } from "./api.js";

const SAVE_MILLISECONDS = 1000;
const OWN_MILLISECONDS = 5000;

export class Bookmark {
  #session;
  #key;
  /** @type {Position & {time: number}} */
  #position;
  #isSending = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    this.#key = `declaim.position.${session.id}`;
    const start = { at: 0, quote: "", fraction: 0, time: 0 };
    this.#position = this.#unsent() ?? { ...start, ...session.status.position };
    const timer = setInterval(() => this.save(), SAVE_MILLISECONDS);
    addEventListener("pagehide", () => this.save(), { signal: session.closed });
    session.closed.addEventListener("abort", () => {
      clearInterval(timer);
      this.save();
    });
  }

  /** Its offset in the text as that now stands. */
  get at() {
    return this.#session.text.locate(this.#position);
  }

  get isAtEnd() {
    return this.#position.fraction === 1;
  }

  /** @param {number} at @param {number} fraction */
  move(at, fraction) {
    this.#position = { at, fraction, quote: this.#session.text.quoteAt(at), time: Date.now() };
    if (hasLibrary()) localStorage.setItem(this.#key, JSON.stringify(this.#position));
  }

  /** Take on a position that another tab or device has saved. Returns whether there was one. */
  catchUp() {
    const saved = this.#session.status.position;
    const isOwnNewer = this.#unsent() || Date.now() - this.#position.time < OWN_MILLISECONDS;
    if (!saved || isOwnNewer || saved.at === this.#position.at) return false;
    this.#position = { ...saved, time: 0 };
    return true;
  }

  async save() {
    const unsent = this.#unsent();
    if (!unsent || this.#isSending) return;
    const { time, ...position } = unsent;
    const query = { ...position, age: Math.max(0, Date.now() - time) / 1000 };
    this.#isSending = true;
    try {
      await this.#session.ask("position", query, { method: "PUT", keepalive: true });
      if (this.#unsent()?.time === time) localStorage.removeItem(this.#key);
    } catch {
      // It stays in the browser, and is sent again.
    }
    this.#isSending = false;
  }

  /** @returns {(Position & {time: number}) | null} */
  #unsent() {
    return JSON.parse(localStorage.getItem(this.#key) ?? "null");
  }
}
