/** The lists under the correcting panel: what was guessed, left out and changed. */
import { button, checkbox } from "./dom.js";
import { h } from "./preact.js";
import { capitalised, counted, shortened, stemOf } from "./wording.js";

/** @typedef {import("./reader.js").Reader} Reader */

/** @param {Reader} reader */
export function reviewLists(reader) {
  const toggle = () => {
    reader.showsReadings = !reader.showsReadings;
    reader.draw();
  };
  return h(
    "section",
    { class: "lists", "aria-label": "Review", key: "review" },
    guessedWords(reader),
    leftOut(reader),
    corrections(reader),
    checkbox("Show how it will be read", { checked: reader.showsReadings, onChange: toggle }),
  );
}

/** @param {string} title @param {unknown[]} items @param {string} none */
const list = (title, items, none) =>
  h(
    "details",
    { open: title !== "Your corrections" || undefined },
    h("summary", null, title, " ", h("span", { class: "count" }, items.length)),
    items.length ? h("ul", null, /** @type {any} */ (items)) : h("p", { class: "quiet" }, none),
  );

/** The commonest first. @param {Reader} reader */
function guessedWords(reader) {
  const { findings, text, isReviewed } = reader.session;
  /** @type {Map<string, Span[]>} */
  const places = new Map();
  for (const span of findings.flatMap(({ guessed }) => guessed)) {
    const word = stemOf(text.slice(...span)).toLowerCase();
    places.set(word, places.get(word) ?? []);
    places.get(word)?.push(span);
  }
  const items = [...places]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([key, [first, ...more]]) =>
      h(
        "li",
        { key, class: "chip" },
        button(
          [
            stemOf(text.slice(...first)),
            more.length > 0 && h("span", { class: "quiet" }, ` ×${more.length + 1}`),
          ],
          () => reader.choose(first),
        ),
      ),
    );
  return list("Guessed words", items, isReviewed ? "Declaim knows every word." : "Still reading…");
}

/** @param {Reader} reader */
function leftOut(reader) {
  const { omitted, options } = reader.session.view;
  const kept = options.keep ?? [];
  const items = [...new Set([...omitted.map(({ kind }) => kind), ...kept])].sort().map((kind) => {
    const [name, isKept] = [kind.replace("-", " "), kept.includes(kind)];
    const parts = omitted.filter((each) => each.kind === kind);
    const example =
      parts[0] && `${counted(parts.length, "part")}: “${shortened(parts[0].text, 50)}”`;
    return h(
      "li",
      { key: kind },
      checkbox(`Keep ${name}`, {
        id: `keep-${kind}`,
        checked: isKept,
        onChange: () => reader.keep(kind, isKept ? undefined : parts[0]),
      }),
      example && h("span", { class: "quiet" }, example),
    );
  });
  return list("Left out", items, "Nothing is left out.");
}

/** @param {Reader} reader */
function corrections(reader) {
  const { lexicon, edits } = reader.session.view;
  /** @param {string} subject @param {string} detail @param {object} change */
  const item = (subject, detail, change) =>
    h(
      "li",
      { class: "row spread" },
      h("span", null, subject, h("br", null), h("span", { class: "quiet" }, detail)),
      button("Remove", () => reader.change(change, `Removed the correction of “${subject}”`), {
        "aria-label": `Remove the correction of “${subject}”`,
      }),
    );
  const items = [
    ...Object.entries(lexicon).map(([word, said]) =>
      item(word, said, { lexicon: { [word]: null } }),
    ),
    ...edits.map(({ edit, span }) =>
      item(shortened(edit.sentence, 50), span ? described(edit) : "No longer fits the text", {
        drop: [edit],
      }),
    ),
  ];
  return list("Your corrections", items, "There are none yet.");
}

/** @param {Edit} edit */
function described({ say, speaker, emphasis, pause, take }) {
  const parts = [
    say !== null && (say ? "reworded" : "left out"),
    speaker && `spoken by ${speaker}`,
    ...emphasis.map((words) => `“${words.split("*")[1] ?? words}” stressed`),
    pause !== null && `${pause} s pause`,
    take && `take ${take + 1}`,
  ];
  return capitalised(parts.filter(Boolean).join(", "));
}
