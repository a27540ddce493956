/**
 * An open document, kept in step with the server and so with other tabs.
 * It sends the events "view", "status" and "findings".
 */
import { ask, hasLibrary, Refusal } from "./api.js";
import { DocumentText } from "./text.js";

/** @typedef {{change: object, label: string}} Step */

const POLL_MILLISECONDS = 1000;
const UNDO_STEPS = 200;

export class Session extends EventTarget {
  /** @type {Findings[]} */
  findings = [];
  isReviewed = false;
  #closed = new AbortController();
  #reviewing = new AbortController();
  #reviewed = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {string} id */
  static async open(id) {
    const view = await ask(`projects/${id}`);
    return new Session(id, view, await ask(`projects/${id}/status`));
  }

  /** @param {string} id @param {View} view @param {Status} status */
  constructor(id, view, status) {
    super();
    this.id = id;
    this.view = view;
    this.status = status;
    this.text = new DocumentText(view.text);
    /** @type {{undo: Step[], redo: Step[]}} This tab's own changes, which outlast a reload. */
    this.history = JSON.parse(sessionStorage.getItem(id) ?? '{"undo": [], "redo": []}');
    const timer = setInterval(() => this.#poll(), POLL_MILLISECONDS);
    this.closed.addEventListener("abort", () => clearInterval(timer));
  }

  get closed() {
    return this.#closed.signal;
  }

  close() {
    this.#closed.abort();
    this.#reviewing.abort();
  }

  /** @type {typeof ask} */
  ask(path, query, options) {
    return ask(`projects/${this.id}/${path}`, query, options);
  }

  /** Everything that cannot be spoken, as far as the review has come. */
  get problems() {
    const own = this.view.problems.filter(({ kind }) => kind !== "edit");
    return [...own, ...this.findings.flatMap((each) => each.problems)];
  }

  /** @param {object} change A `Change` of the server. @param {string} label */
  change(change, label) {
    return this.#inTurn(async () => {
      await this.#apply({ change, label }, this.history.undo);
      this.history.redo = [];
    });
  }

  /**
   * Take the last step back, or forward again.
   * @param {"undo" | "redo"} way
   * @returns {Promise<string | undefined>} Its label, if there was one.
   */
  step(way) {
    return this.#inTurn(async () => {
      const step = this.history[way].pop();
      if (!step) return;
      await this.#apply(step, this.history[way === "undo" ? "redo" : "undo"]).catch((error) => {
        if (error.code === "unreachable") this.history[way].push(step);
        throw error;
      });
      return step.label;
    });
  }

  refresh() {
    return this.#inTurn(async () => {
      this.status = await this.ask("status");
      if (this.status.revision !== this.view.revision) await this.#reload();
      this.dispatchEvent(new Event("status"));
    });
  }

  /**
   * Read the whole document, a few paragraphs at a time, unless nothing has changed its reading.
   */
  async review() {
    const { textRevision, lexicon, options, cast } = this.view;
    const subject = JSON.stringify([textRevision, lexicon, options, cast]);
    if (subject === this.#reviewed) return;
    this.#reviewed = subject;
    this.#reviewing.abort();
    this.#reviewing = new AbortController();
    const { signal } = this.#reviewing;
    this.isReviewed = false;
    for (let start = 0, count = 0; !this.isReviewed; count++) {
      /** @type {Findings} */
      const found = { ...(await this.ask("review", { at: start }, { signal })), start };
      signal.throwIfAborted();
      this.findings[count] = found;
      this.isReviewed = found.next === null;
      if (this.isReviewed) this.findings.length = count + 1;
      this.dispatchEvent(new CustomEvent("findings", { detail: found }));
      start = found.next ?? start;
    }
  }

  #isPolling = false;

  async #poll() {
    // A guest's document stays on the server for as long as its page keeps asking.
    if (this.#isPolling || (document.hidden && hasLibrary())) return;
    this.#isPolling = true;
    await this.refresh().catch((error) => {
      if (error.code === "not_found")
        this.dispatchEvent(new CustomEvent("gone", { detail: error }));
    });
    this.#isPolling = false;
  }

  /** @param {Step} step @param {Step[]} undoings */
  async #apply({ change, label }, undoings) {
    try {
      const { undo } = await this.ask(
        "changes",
        {},
        { method: "POST", body: JSON.stringify(change) },
      );
      undoings.push({ change: undo, label });
      undoings.splice(0, undoings.length - UNDO_STEPS);
    } catch (error) {
      if (error instanceof Refusal && error.code === "conflict") await this.#reload();
      throw error;
    }
    await this.#reload();
  }

  async #reload() {
    /** @type {View} */
    const view = await ask(`projects/${this.id}`, {}, { signal: this.closed });
    if (view.textRevision !== this.view.textRevision) {
      this.text = new DocumentText(view.text);
      this.findings = [];
    }
    this.view = view;
    this.dispatchEvent(new Event("view"));
  }

  /** One request at a time, so that an old answer never replaces a new one. @template T @param {() => Promise<T>} task */
  #inTurn(task) {
    const done = this.#queue.then(task).finally(() => {
      if (hasLibrary()) sessionStorage.setItem(this.id, JSON.stringify(this.history));
    });
    this.#queue = done.catch(() => {});
    return done;
  }
}
