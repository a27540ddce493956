/** An open document: its text, its player, and the panel beside them. */
import { Article } from "./article.js";
import { Bookmark } from "./bookmark.js";
import { byId } from "./dom.js";
import { Follower } from "./follower.js";
import { attempt, fail, say } from "./notices.js";
import { Player } from "./player.js";
import { hearPassage, hearWord, hush } from "./sounds.js";

/** @typedef {"contents" | "correct" | "cast" | "export"} Panel */

const SPEED = "declaim.speed";
export const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3];
export const listeningSpeed = () => SPEEDS.find((x) => `${x}` === localStorage.getItem(SPEED)) ?? 1;
export const rememberSpeed = (/** @type {number} */ speed) =>
  localStorage.setItem(SPEED, `${speed}`);

export class Reader {
  /** @type {Panel | null} */
  panel = null;
  /** @type {{word: Span, quote: string, sentence?: Sentence} | undefined} What is being corrected. */
  chosen;
  showsReadings = false;
  /** The number of changes that are on their way to the server. */
  saving = 0;
  /** @type {Span | undefined} The word that is, or will next be, spoken. */
  word;

  /** @param {import("./session.js").Session} session @param {(reader: Reader) => void} draw */
  constructor(session, draw) {
    this.session = session;
    this.draw = () => session.closed.aborted || draw(this);
    this.bookmark = new Bookmark(session);
    this.article = new Article(byId("document"), session, (part) => this.keep(part.kind, part));
    this.player = new Player(session, {
      onWord: (word) => this.#reach(word),
      onState: this.draw,
      onEnd: () => this.#finish(),
      onError: fail,
    });
    this.player.speed = listeningSpeed();
    const followed = () =>
      (!this.player.isPlaying && this.article.marked("chosen")) || this.article.marked("now");
    this.follower = new Follower(byId("scroller"), followed, this.draw, session.closed);
    byId("document").addEventListener("click", (click) => this.#click(click), {
      signal: session.closed,
    });
    session.addEventListener("view", () => this.#renew());
    session.addEventListener("status", () => this.#catchUp());
    session.addEventListener("findings", (event) => {
      this.article.annotate(/** @type {CustomEvent} */ (event).detail);
      this.draw();
    });
    session.closed.addEventListener("abort", hush);
  }

  /** @param {boolean} plays */
  begin(plays) {
    if (plays) this.player.play(this.bookmark.at); // It is spoken while the text is laid out.
    this.#show();
    this.follower.resume(false);
  }

  /** The offsets of its first and last characters. @returns {Span} */
  get extent() {
    const { chapters } = this.session.view;
    return [chapters[0].blocks[0].span[0], chapters.at(-1)?.blocks.at(-1)?.span[1] ?? 1];
  }

  get fraction() {
    const [start, end] = this.extent;
    return this.bookmark.isAtEnd ? 1 : ((this.word?.[0] ?? start) - start) / (end - start);
  }

  get chapter() {
    const at = this.word?.[0] ?? 0;
    return Math.max(
      0,
      this.session.view.chapters.findLastIndex(({ blocks }) => blocks[0].span[0] <= at),
    );
  }

  play() {
    this.player.resume(this.bookmark.isAtEnd ? 0 : this.bookmark.at);
    this.follower.resume();
  }

  toggle() {
    if (this.player.isPlaying) this.player.pause();
    else this.play();
  }

  /** @param {number} at @param {boolean} [plays] By default, it plays on if it was playing. */
  go(at, plays = this.player.isPlaying) {
    const word = this.article.wordFrom(at) ?? this.article.wordFrom(at, true);
    if (!word) return;
    if (plays) this.player.play(Math.min(word[0], Math.max(at, 0)));
    else this.player.stop();
    this.#reach(word);
    this.follower.resume();
  }

  /** @type {Promise<unknown>} */
  #skipping = Promise.resolve();

  /** Quick presses add up. @param {boolean} forward */
  skipSentence(forward) {
    this.#skipping = this.#skipping.then(() =>
      attempt(async () => {
        const { at } = await this.session.ask("neighbour", { at: this.word?.[0] ?? 0, forward });
        if (at !== null) this.go(at);
      }),
    );
  }

  /** @param {boolean} forward */
  skipWord(forward) {
    const from = (this.panel === "correct" && this.chosen?.word) || this.word;
    const word = from && this.article.wordFrom(from[Number(forward)], !forward);
    if (word && this.panel === "correct") this.choose(word);
    else if (word) this.go(word[0]);
  }

  /** @param {number} index @param {boolean} [plays] */
  goToChapter(index, plays) {
    const chapter = this.session.view.chapters[index];
    if (chapter) this.go(chapter.blocks[0].span[0], plays);
  }

  /** @param {number | undefined} speed */
  setSpeed(speed) {
    if (!speed) return;
    rememberSpeed(speed);
    this.player.speed = speed;
    this.#speakAgain();
  }

  /** Open a panel, or close it if it is open. @param {Panel | null} panel */
  togglePanel(panel) {
    const opener = document.querySelector("#tools [aria-expanded=true]");
    this.panel = panel === this.panel ? null : panel;
    this.chosen = undefined;
    this.article.mark("chosen", undefined);
    if (this.panel === "correct" && this.word) this.choose(this.word, false);
    this.draw();
    if (this.panel) byId("panel-title").focus();
    else if (opener instanceof HTMLElement) opener.focus();
  }

  /** Choose a word, and its sentence, to correct. @param {Span} word */
  async choose(word, hears = true) {
    this.player.pause();
    /** @type {NonNullable<Reader["chosen"]>} */
    const chosen = {
      word,
      quote: this.session.text.quoteAt(word[0]),
      sentence: this.chosen?.sentence,
    };
    const [start, end] = chosen.sentence?.span ?? [0, 0];
    if (word[0] < start || word[0] >= end) chosen.sentence = undefined;
    this.chosen = chosen;
    this.article.mark("chosen", word);
    this.follower.resume();
    this.draw();
    if (hears) attempt(() => hearWord(this.session, word));
    const query = { at: word[0], end: word[1] };
    // A word that is not spoken has no sentence.
    chosen.sentence = await this.session.ask("sentence", query).catch(() => undefined);
    this.draw();
  }

  /**
   * Save a change, and let it be heard: in the speech that is playing, or else in a passage.
   * @param {object} change
   * @param {string} label
   * @param {() => Span | undefined} [passage] It is asked for once the change is made.
   */
  async change(change, label, passage) {
    const slow = setTimeout(() => say("Reading the document again…", true), 400);
    this.saving++;
    const isSaved = await attempt(() =>
      this.session.change(change, label).finally(() => clearTimeout(slow)),
    );
    this.saving--;
    if (isSaved) this.#confirm(`${label}.`, passage);
    this.draw();
  }

  /** @param {"undo" | "redo"} way */
  async step(way) {
    await attempt(async () => {
      const label = await this.session.step(way);
      const passage = () => this.chosen?.sentence?.span;
      if (label) this.#confirm(`${way === "undo" ? "Undone" : "Done again"}: ${label}.`, passage);
    });
    this.draw();
  }

  /** @param {string} kind @param {Remark} [part] The one to hear. With none, the kind is left out again. */
  keep(kind, part) {
    const isKept = Boolean(part);
    const passage = () => {
      const quote = part?.text.split(" ", 3).join(" ") ?? "";
      return (
        part && this.article.wordFrom(this.session.text.locate({ at: part.span?.[0] ?? 0, quote }))
      );
    };
    const label = `${isKept ? "Kept" : "Left out"} all ${kind.replace("-", " ")}`;
    return this.change({ keep: { [kind]: isKept } }, label, passage);
  }

  /** @type {Promise<unknown>} */
  #choosing = Promise.resolve();

  /** @param {string} message @param {() => Span | undefined} [passage] */
  async #confirm(message, passage) {
    say(message);
    await this.#choosing;
    const span = passage?.();
    if (span && !this.player.isPlaying) attempt(() => hearPassage(this.session, span));
  }

  /** @param {MouseEvent} click */
  #click(click) {
    const word = getSelection()?.isCollapsed !== false && this.article.wordClicked(click);
    if (word && this.panel === "correct") this.choose(word);
    else if (word) this.go(word[0], true);
    const { omission } = /** @type {HTMLElement} */ (click.target).dataset;
    if (!omission) return;
    if (this.panel !== "correct") this.togglePanel("correct");
    byId(`keep-${omission}`).focus();
  }

  /** @param {Span} word */
  #reach(word) {
    const [start, end] = this.extent;
    this.word = word;
    this.bookmark.move(word[0], Math.max(0, (word[0] - start) / (end - start)));
    this.article.mark("now", word);
    this.follower.reveal();
    this.draw();
  }

  #finish() {
    this.bookmark.move(this.word?.[0] ?? 0, 1);
    this.draw();
  }

  #markBookmark() {
    this.word = this.article.wordFrom(this.bookmark.at) ?? this.article.wordFrom(Infinity, true);
    this.article.mark("now", this.word);
  }

  #show() {
    this.article.show();
    this.#markBookmark();
    this.draw();
    attempt(() => this.session.review());
  }

  /** The document has changed, here or in another tab. */
  #renew() {
    this.#speakAgain();
    this.#show();
    const { chosen, session } = this;
    const word =
      chosen && this.article.wordFrom(session.text.locate({ ...chosen, at: chosen.word[0] }));
    if (word && !this.player.isPlaying) this.#choosing = this.choose(word, false);
  }

  #speakAgain() {
    if (this.player.isPlaying) this.player.play(this.bookmark.at);
    else this.player.stop();
  }

  #catchUp() {
    if (!this.player.isPlaying && this.bookmark.catchUp()) {
      this.player.stop();
      this.#markBookmark();
      this.follower.reveal();
    }
    this.draw();
  }
}
