/** A document's text. The server counts code points, where a string counts UTF-16 units. */

const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;
const LETTERS = String.raw`[\p{L}\p{N}\p{M}\u00ad]+`;
const WORD = new RegExp(
  String.raw`${LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d))${LETTERS})*|[\p{Sc}%&+=@#°]`,
  "gu",
);
const QUOTE_LENGTH = 60;

export class DocumentText {
  /** @param {string} text */
  constructor(text) {
    /** The text with one unit for each character, so that it can be searched. */
    this.flat = text.replace(ASTRAL, "\ufffd");
    this.characters = this.flat.length === text.length ? null : Array.from(text);
  }

  /** @param {number} start @param {number} end */
  slice(start, end) {
    return this.characters?.slice(start, end).join("") ?? this.flat.slice(start, end);
  }

  /** @param {Span} span @returns {Span[]} */
  wordsIn([start, end]) {
    return Array.from(this.flat.slice(start, end).matchAll(WORD), (word) => [
      start + word.index,
      start + word.index + word[0].length,
    ]);
  }

  /** @param {Span} span */
  countWords(span) {
    return this.flat.slice(...span).match(WORD)?.length ?? 0;
  }

  /** What finds an offset again after the text has changed. @param {number} at */
  quoteAt(at) {
    return this.flat.slice(at, at + QUOTE_LENGTH);
  }

  /** Where a quote now stands: the nearest to where it stood. @param {{at: number, quote: string}} position */
  locate({ at, quote }) {
    const found = [this.flat.lastIndexOf(quote, at), this.flat.indexOf(quote, at)];
    const nearest = found.filter((x) => x >= 0).sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
    return nearest[0] ?? Math.min(at, this.flat.length - 1);
  }
}
