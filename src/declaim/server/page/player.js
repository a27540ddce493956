/**
 * Plays a document from any word, and has the next stretch spoken while one is heard.
 * Stretches meet in pauses, so one <audio> can play them all, and the device's media keys work.
 */
import { byId } from "./dom.js";
import { hush, load, wavOf } from "./sounds.js";

/** The length of each stretch. The first is one phrase, so that it is heard at once. */
const SECONDS = [0, 6, 12, 24];

/**
 * @typedef {object} Listener
 * @property {(word: Span) => void} onWord
 * @property {() => void} onState
 * @property {() => void} onEnd
 * @property {(error: unknown) => void} onError
 */

export class Player {
  isPlaying = false;
  speed = 1;

  #audio = byId("speech", HTMLAudioElement);
  #session;
  #listener;
  #turn = new AbortController();
  /** @type {Stretch["words"] | null} Those of the stretch that is loaded. */
  #words = null;
  /** @type {Span | undefined} */
  #word;

  /** @param {import("./session.js").Session} session @param {Listener} listener */
  constructor(session, listener) {
    this.#session = session;
    this.#listener = listener;
    const [audio, options] = [this.#audio, { signal: session.closed }];
    audio.addEventListener("timeupdate", () => this.#tellWord(), options);
    audio.addEventListener("playing", () => this.#follow(), options);
    // The device may pause it, as when headphones are taken out.
    audio.addEventListener(
      "pause",
      () => audio.paused && !audio.ended && this.#words && this.pause(),
      options,
    );
    session.closed.addEventListener("abort", () => this.stop());
  }

  /** Go on where it was paused, if that is still loaded, and else start at an offset. @param {number} at */
  resume(at) {
    if (!this.#words) return this.play(at);
    hush();
    this.#setPlaying(true);
    return this.#start();
  }

  /** @param {number} at */
  async play(at) {
    hush();
    this.#unload();
    this.#setPlaying(true);
    const { signal } = this.#turn;
    try {
      /** @type {Promise<Stretch> | null} */
      let coming = this.#fetch({ at, skip: 0 }, 0, signal);
      for (let count = 1; coming; count++) {
        /** @type {Stretch} */
        const stretch = await coming;
        signal.throwIfAborted();
        coming = stretch.next && this.#fetch(stretch.next, count, signal);
        if (stretch.audio) await this.#hear(stretch, count === 1 ? at : 0, signal);
      }
      this.stop();
      this.#listener.onEnd();
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.#listener.onError(error);
    }
  }

  pause() {
    this.#setPlaying(false);
    this.#audio.pause();
  }

  /** Pause, and forget the speech that was made, as when it no longer fits the document. */
  stop() {
    this.#unload();
    this.#setPlaying(false);
  }

  #unload() {
    this.#turn.abort();
    this.#turn = new AbortController();
    this.#words = null;
    this.#word = undefined;
    this.#audio.pause();
  }

  /** @param {Cursor} cursor @param {number} count @param {AbortSignal} signal */
  #fetch(cursor, count, signal) {
    const query = { ...cursor, speed: this.speed, seconds: SECONDS[count] ?? SECONDS.at(-1) };
    const stretch = this.#session.ask("speech", query, { signal });
    stretch.catch(() => {}); // A failure is told once the stretch is needed.
    return stretch;
  }

  /** Resolves at its end. @param {Stretch} stretch @param {number} from @param {AbortSignal} signal */
  async #hear({ audio, words }, from, signal) {
    const ended = new Promise((resolve, reject) => {
      this.#audio.onended = resolve;
      this.#audio.onerror = () => reject(new Error("the browser cannot play sound here"));
      signal.onabort = resolve;
    });
    load(this.#audio, wavOf(audio));
    const first = words.findIndex(({ span }) => span[1] > from);
    this.#words = words.slice(Math.max(first, 0));
    if (first > 0) this.#audio.currentTime = words[first].time;
    if (this.isPlaying) this.#start();
    await ended;
    signal.throwIfAborted();
    this.#words = null;
  }

  async #start() {
    try {
      await this.#audio.play();
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "NotAllowedError")) return;
      this.pause();
      this.#listener.onError(new Error("the browser wants a click before any sound; press Play"));
    }
  }

  #frame = 0;

  /** "timeupdate" comes too seldom for short words, but also in a hidden tab. */
  #follow() {
    cancelAnimationFrame(this.#frame);
    this.#tellWord();
    if (!this.#audio.paused) this.#frame = requestAnimationFrame(() => this.#follow());
  }

  #tellWord() {
    const now = this.#audio.currentTime;
    const word = (this.#words?.findLast(({ time }) => time <= now) ?? this.#words?.[0])?.span;
    if (!word || word === this.#word) return;
    this.#word = word;
    this.#listener.onWord(word);
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.#listener.onState();
  }
}
