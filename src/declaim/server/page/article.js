/**
 * The whole document as elements, so that the browser can search it and a screen reader read it.
 * A book has too many words to give each an element, so a paragraph is split only when it is needed.
 */
import { element } from "./dom.js";
import { runsOf, styled, stylesOf } from "./runs.js";
import { counted, hueOfSpeaker, shortened } from "./wording.js";

/**
 * @typedef {import("./runs.js").Style} Style
 * @typedef {object} Paragraph
 * @property {Block} block
 * @property {HTMLElement} element
 * @property {Style[]} styles
 * @property {Style[]} found What the review showed.
 * @property {boolean} isSplit
 * @property {string} painted
 */

const SPLIT_AT_ONCE = 30;

export class Article {
  /** @type {Paragraph[]} */
  #paragraphs = [];
  /** @type {WeakMap<Element, Paragraph>} */
  #byElement = new WeakMap();
  /** @type {Map<string, {span: Span, elements: HTMLElement[]}>} */
  #marks = new Map();
  #layout = "";
  #root;
  #session;
  #onKeep;

  /**
   * @param {HTMLElement} root
   * @param {import("./session.js").Session} session
   * @param {(part: Remark) => void} onKeep
   */
  constructor(root, session, onKeep) {
    this.#root = root;
    this.#session = session;
    this.#onKeep = onKeep;
    root.addEventListener("pointerover", ({ target }) => this.#split(this.#holding(target)), {
      signal: session.closed,
    });
  }

  /** Show the session's view, touching only the paragraphs that have changed. */
  show() {
    const { view } = this.#session;
    const blocks = view.chapters.flatMap((chapter) => chapter.blocks);
    const places = blocks.map(({ span, speaker }) => [span, speaker]);
    const layout = JSON.stringify([view.textRevision, places, view.omitted, view.problems]);
    if (layout !== this.#layout) this.#layOut();
    this.#layout = layout;
    this.#root.lang = view.language ?? "en";
    this.#paragraphs.forEach((each, index) => {
      each.block = blocks[index];
      each.styles = stylesOf(this.#session, each.block);
    });
    const edited = view.edits.flatMap(({ span }) => (span ? [span] : []));
    const omitted = view.omitted.flatMap(({ span, text, kind }) =>
      span ? [{ span, kind: "omitted", omission: kind, note: shortened(text, 60) }] : [],
    );
    for (const style of [...styled("edited", edited), ...omitted]) {
      this.#around(style.span)?.styles.push(style);
    }
    for (const each of this.#paragraphs) this.#paint(each);
  }

  /** @param {Findings} findings */
  annotate({ start, next, guessed, problems, readings }) {
    const reviewed = this.#paragraphs.filter(
      ({ block }) => start <= block.span[0] && block.span[0] < (next ?? Infinity),
    );
    for (const each of reviewed) each.found = [];
    const styles = [
      ...styled("guessed", guessed),
      ...readings.map(({ span, said }) => ({ span, kind: "reading", note: said })),
      ...problems.flatMap(({ span, reason }) =>
        span ? [{ span, kind: "problem", note: reason }] : [],
      ),
    ];
    for (const style of styles) this.#around(style.span)?.found.push(style);
    for (const each of reviewed) this.#paint(each);
  }

  /** @param {"now" | "chosen"} name @param {Span | undefined} span */
  mark(name, span) {
    for (const each of this.#marks.get(name)?.elements ?? []) {
      each.classList.remove(name);
      if (name === "now") each.removeAttribute("aria-current");
    }
    this.#marks.delete(name);
    const paragraph = span && this.#paragraphs[this.#indexAt(span[0])];
    if (!span || !paragraph) return;
    this.#split(paragraph);
    const elements = [...paragraph.element.querySelectorAll(".word")].filter(
      /** @returns {each is HTMLElement} */
      (each) => spanOf(each)[0] < span[1] && span[0] < spanOf(each)[1],
    );
    for (const each of elements) {
      each.classList.add(name);
      if (name === "now") each.setAttribute("aria-current", "true");
    }
    this.#marks.set(name, { span, elements });
  }

  /** @param {"now" | "chosen"} name @returns {Element | undefined} */
  marked(name) {
    return this.#marks.get(name)?.elements[0];
  }

  /** The word that a click means. A screen reader's has no place, and means the first. @param {MouseEvent} click */
  wordClicked(click) {
    const paragraph = this.#holding(click.target);
    this.#split(paragraph);
    const target = /** @type {Element} */ (click.target);
    const isHere = (/** @type {Element} */ each) => each.matches(".word");
    const word = [target, ...document.elementsFromPoint(click.clientX, click.clientY)].find(isHere);
    if (target.matches(".omitted")) return;
    if (word) return spanOf(word);
    return paragraph && !click.detail ? this.wordFrom(paragraph.block.span[0]) : undefined;
  }

  /** The first word that ends after an offset, or going back, the last that ends by it. @param {number} at */
  wordFrom(at, goesBack = false) {
    const step = goesBack ? -1 : 1;
    for (let index = this.#indexAt(at); this.#paragraphs[index]; index += step) {
      const words = this.#wordsOf(this.#paragraphs[index].block);
      const word = goesBack ? words.findLast((x) => x[1] <= at) : words.find((x) => x[1] > at);
      if (word) return word;
    }
  }

  /** Those that may be spoken. @param {Block} block */
  #wordsOf({ span, markup = [] }) {
    const isMarkup = (/** @type {Span} */ [at]) => markup.some((x) => x[0] <= at && at < x[1]);
    return this.#session.text.wordsIn(span).filter((word) => !isMarkup(word));
  }

  #layOut() {
    const { view } = this.#session;
    const isListed = (/** @type {Remark} */ { kind }) => kind !== "labels" && kind !== "edit";
    this.#marks.clear();
    this.#paragraphs = view.chapters.flatMap(({ blocks }) =>
      blocks.map((block, index) => {
        const made = element(block.heading ? (index ? "h3" : "h2") : "p");
        made.classList.toggle("ends-scene", Boolean(block.endsScene && !block.heading));
        return { block, element: made, styles: [], found: [], isSplit: false, painted: "" };
      }),
    );
    /** @type {Map<number, Remark[]>} What is left out before each paragraph. */
    const between = new Map();
    for (const remark of [...view.omitted, ...view.problems].filter(isListed)) {
      const span = remark.span ?? [0, 0];
      if (remark.kind && this.#around(span)) continue;
      const near = this.#indexAt(span[0]);
      const index = near + Number(span[0] > this.#paragraphs[near].block.span[0]);
      between.set(index, between.get(index) ?? []);
      between.get(index)?.push(remark);
    }
    const all = new DocumentFragment();
    this.#paragraphs.forEach((each, index) => {
      const { speaker } = each.block;
      each.isSplit = index < SPLIT_AT_ONCE;
      this.#byElement.set(each.element, each);
      all.append(...this.#notes(between.get(index)));
      if (speaker && speaker !== this.#paragraphs[index - 1]?.block.speaker) {
        const label = element("p", { className: "speaker" }, speaker);
        label.style.setProperty("--hue", hueOfSpeaker(view, speaker));
        all.append(label);
      }
      all.append(each.element);
    });
    all.append(...this.#notes(between.get(this.#paragraphs.length)));
    this.#root.replaceChildren(all);
  }

  /** One folded note for each reason. @param {Remark[]} remarks */
  #notes(remarks = []) {
    return [...new Set(remarks.map(({ reason }) => reason))].map((reason) => {
      const alike = remarks.filter((each) => each.reason === reason);
      const { kind, place } = alike[0];
      const where =
        alike.length > 1 ? counted(alike.length, "part") : place.startsWith("page") && place;
      const title = `${kind ? "Left out" : "Not spoken"}: ${reason}${where ? ` (${where})` : ""}`;
      const keep = element("button", { type: "button", onclick: () => this.#onKeep(alike[0]) });
      keep.append(`Keep all ${kind.replace("-", " ")}`);
      return element(
        "details",
        { className: "left-out", lang: "en" },
        element("summary", {}, title),
        element("p", {}, alike.map(({ text }) => text).join("\n")),
        kind && keep,
      );
    });
  }

  /** @param {Paragraph} paragraph */
  #paint(paragraph) {
    const { text } = this.#session;
    const { block, isSplit } = paragraph;
    const styles = [...paragraph.styles, ...paragraph.found];
    const painted = JSON.stringify([isSplit, styles]);
    if (painted === paragraph.painted) return;
    paragraph.painted = painted;
    const words = isSplit ? styled("word", this.#wordsOf(block)) : [];
    paragraph.element.replaceChildren(...runsOf(text, block.span, [...styles, ...words]));
    for (const [name, { span, elements }] of [...this.#marks]) {
      if (!elements[0]?.isConnected) this.mark(/** @type {"now" | "chosen"} */ (name), span);
    }
  }

  /** @param {Paragraph | undefined} paragraph */
  #split(paragraph) {
    if (!paragraph || paragraph.isSplit) return;
    paragraph.isSplit = true;
    this.#paint(paragraph);
  }

  /** @param {EventTarget | null} target */
  #holding(target) {
    const holder = target instanceof Element && target.closest("p, h2, h3");
    return holder ? this.#byElement.get(holder) : undefined;
  }

  /** The paragraph that holds a span. What stood at its very start stood before it. @param {Span} span */
  #around([start, end]) {
    const paragraph = this.#paragraphs[this.#indexAt(start)];
    const [first, last] = paragraph.block.span;
    return first <= start && first < end && end <= last ? paragraph : undefined;
  }

  /** The last paragraph that starts by an offset, or else the first. @param {number} at */
  #indexAt(at) {
    let [low, high] = [0, this.#paragraphs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#paragraphs[middle].block.span[0] <= at) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** @param {Element} word @returns {Span} */
const spanOf = (word) => [
  Number(word.getAttribute("data-at")),
  Number(word.getAttribute("data-end")),
];
