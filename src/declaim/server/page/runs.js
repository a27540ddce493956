/** A paragraph's text as elements, with italics, speakers and whatever else applies to its parts. */
import { element } from "./dom.js";
import { hueOfSpeaker } from "./wording.js";

/**
 * @typedef {object} Style
 * @property {Span} span
 * @property {string} kind A class of style.css.
 * @property {string} [note] A speaker, a reading or a reason.
 * @property {string} [hue]
 * @property {string} [omission] The kind of text that is left out.
 */

const TYPED_ITALICS =
  /(?<![\p{L}\p{N}_*/\\])(_|\*{1,3})(?=\p{L})[^_*]{1,400}(?<=\S)\1(?![\p{L}\p{N}_*])/gu;

/** @type {(kind: string, spans?: Span[]) => Style[]} */
export const styled = (kind, spans = []) => spans.map((span) => ({ span, kind }));

/** @param {import("./session.js").Session} session @param {Block} block @returns {Style[]} */
export function stylesOf({ text, view }, block) {
  const styles = [...styled("markup", block.markup), ...styled("italic", block.italics)];
  for (const [start, end, note] of block.quotations ?? []) {
    styles.push({ span: [start, end], kind: "quotation", note, hue: hueOfSpeaker(view, note) });
  }
  for (const match of text.flat.slice(...block.span).matchAll(TYPED_ITALICS)) {
    const [start, signs] = [block.span[0] + match.index, match[1].length];
    const end = start + match[0].length;
    styles.push({ span: [start, end], kind: "italic" });
    styles.push({ span: [start, start + signs], kind: "markup" });
    styles.push({ span: [end - signs, end], kind: "markup" });
  }
  return styles;
}

/**
 * @param {import("./text.js").DocumentText} text
 * @param {Span} span
 * @param {Style[]} styles One with an empty span puts its note where text was taken out.
 * @returns {(Node | string)[]}
 */
export function runsOf(text, [start, end], styles) {
  const within = (/** @type {number} */ at) => Math.min(Math.max(at, start), end);
  const edges = [...new Set([start, end, ...styles.flatMap(({ span }) => span.map(within))])];
  const waiting = styles.toSorted((a, b) => b.span[0] - a.span[0]);
  /** @type {Style[]} */
  let active = [];
  return edges
    .sort((a, b) => a - b)
    .flatMap((from, index) => {
      while (waiting.length && waiting[waiting.length - 1].span[0] <= from) {
        active.push(/** @type {Style} */ (waiting.pop()));
      }
      const points = active.filter(({ span }) => span[0] === from && span[1] === from);
      const notes = points.map((each) => runOf(each.note ?? "", [from, from], [each]));
      active = active.filter(({ span }) => span[1] > from);
      const to = edges[index + 1] ?? from;
      return [...notes, to > from ? runOf(text.slice(from, to), [from, to], active) : ""];
    });
}

/** @param {string} content @param {Span} span @param {Style[]} styles */
function runOf(content, [from, to], styles) {
  if (!styles.length) return content;
  const kinds = new Set(styles.map(({ kind }) => kind));
  if (kinds.has("omitted")) {
    kinds.delete("markup");
    kinds.delete("word");
  } else if (kinds.has("markup")) return /\s/.test(content) ? " " : "";
  const tag = kinds.has("omitted") ? "del" : kinds.has("italic") ? "em" : "span";
  const run = element(tag, { className: [...kinds].join(" ") }, content);
  for (const { span, kind, note = "", hue = "", omission } of styles) {
    if (kind === "word") Object.assign(run.dataset, { at: span[0], end: span[1] });
    if (kind === "reading" && span[1] === to) run.dataset.said = note;
    if (kind === "problem") run.title = `Not spoken: ${note}`;
    if (omission)
      Object.assign(run, { title: "Left out; click to keep it" }).dataset.omission = omission;
    if (kind === "quotation") {
      run.style.setProperty("--hue", hue);
      if (span[0] === from) run.dataset.speaker = note;
    }
  }
  return run;
}
