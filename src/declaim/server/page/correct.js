/** The panel that corrects the chosen word and its sentence. */
import { button, dropdown, field, icon, option, submitting, valueIn } from "./dom.js";
import { askUser, attempt } from "./notices.js";
import { h } from "./preact.js";
import { reviewLists } from "./review.js";
import { hearPassage, hearWord } from "./sounds.js";
import { stemOf } from "./wording.js";

/** @typedef {import("./reader.js").Reader} Reader */

const NEW_SPEAKER = "\n";

/** @param {Reader} reader */
export function correctPanel(reader) {
  const { word, sentence } = reader.chosen ?? {};
  return [
    word ? wordPart(reader, word) : h("p", { class: "quiet" }, "Choose a word in the text."),
    word && sentence && sentencePart(reader, word, sentence),
    reviewLists(reader),
  ];
}

/** @param {Reader} reader @param {Span} word */
function wordPart(reader, word) {
  const { session } = reader;
  const written = stemOf(session.text.slice(...word));
  const entries = Object.entries(session.view.lexicon);
  const [key, said] = entries.find(([each]) => each.toLowerCase() === written.toLowerCase()) ?? [
    written,
    "",
  ];
  const respell = submitting(({ said }) => {
    const label = said.trim() ? `Respelled “${written}” everywhere` : `Reset “${written}”`;
    reader.change({ lexicon: { [key]: said.trim() || null } }, label, () => reader.chosen?.word);
  });
  return h(
    "section",
    { class: "stack", "aria-label": "Word" },
    h(
      "div",
      { class: "row spread" },
      h("h3", { class: "chosen-word", "aria-live": "polite" }, written),
      button([icon("sound"), "Hear word"], () => attempt(() => hearWord(session, word))),
    ),
    h(
      "form",
      { class: "row", onSubmit: respell },
      field(
        "Respelling",
        h("input", {
          key: `${written}=${said}`,
          id: "respelling",
          name: "said",
          defaultValue: said,
          maxLength: 300,
          autocomplete: "off",
          autocapitalize: "off",
          spellcheck: false,
          "aria-describedby": "respelling-hint",
        }),
      ),
      h("button", { class: "main" }, "Fix everywhere"),
    ),
    h(
      "p",
      { id: "respelling-hint", class: "quiet" },
      "Write it as it sounds, as in her-MY-oh-nee, or in other words or IPA.",
    ),
  );
}

/** @param {Reader} reader @param {Span} word @param {Sentence} sentence */
function sentencePart(reader, word, { span, edit, spoken, stressed }) {
  const { session } = reader;
  const { view } = session;
  const written = session.text.slice(...word);

  /** @param {object} change @param {string} label @param {number} [beyond] */
  const save = (change, label, beyond = 0) =>
    reader.change(
      { sentence: { word, text_revision: view.textRevision, ...change } },
      label,
      () => {
        const [start, end] = reader.chosen?.sentence?.span ?? span;
        return [start, beyond ? (reader.article.wordFrom(end)?.[1] ?? end) : end];
      },
    );

  /** @param {string} chosen */
  async function setSpeaker(chosen) {
    const question = { title: "Add a speaker", label: "Name", action: "Add" };
    const speaker = chosen === NEW_SPEAKER ? await askUser(question) : chosen;
    if (speaker === null) return reader.draw();
    const label = speaker ? `Gave the sentence to ${speaker}` : "Reset the speaker";
    return save({ fields: { speaker: speaker || null } }, label);
  }

  /** @param {Event} event */
  function setPause(event) {
    if (!(/** @type {HTMLInputElement} */ (event.target).reportValidity())) return;
    const pause = valueIn(event) === "" ? null : +valueIn(event);
    save(
      { fields: { pause } },
      pause === null ? "Reset the pause" : `Set the pause to ${pause} s`,
      1,
    );
  }

  const speakers = new Set([...view.speakers.map(({ name }) => name), edit.speaker ?? "narrator"]);
  speakers.delete("narrator");
  const take = (edit.take ?? 0) + 1;
  const reword = submitting(({ say }) =>
    save({ fields: { say: say === edit.sentence ? null : say } }, "Reworded the sentence"),
  );
  return h(
    "section",
    { class: "stack", "aria-labelledby": "sentence-title" },
    h(
      "div",
      { class: "row spread" },
      h("h3", { id: "sentence-title" }, "Sentence"),
      button([icon("sound"), "Hear sentence"], () => attempt(() => hearPassage(session, span))),
    ),
    h("p", { class: "spoken" }, h("span", { class: "quiet" }, "Read as: "), spoken),
    h(
      "div",
      { class: "row" },

      button(
        "Stress word",
        () => save({ toggle_stress: true }, `${stressed ? "Unstressed" : "Stressed"} “${written}”`),
        {
          "aria-pressed": stressed,
        },
      ),
      button("Take again", () => save({ fields: { take } }, `Made take ${take + 1}`)),
    ),
    h(
      "div",
      { class: "row" },
      dropdown(
        "Speaker",
        {
          id: "speaker",
          value: edit.speaker ?? "",
          onChange: (/** @type {Event} */ event) => setSpeaker(valueIn(event)),
        },
        [
          option("", "As written"),
          option("narrator", "Narrator"),
          ...[...speakers].map((name) => option(name, name)),
          option(NEW_SPEAKER, "Someone new…"),
        ],
      ),
      field(
        "Pause after, in seconds",
        h("input", {
          key: `${span[0]}`,
          id: "pause",
          type: "number",
          min: 0,
          max: 60,
          step: "any",
          placeholder: "Automatic",
          defaultValue: edit.pause ?? "",
          ref: (/** @type {HTMLInputElement | null} */ input) => {
            if (input && input !== document.activeElement) input.value = `${edit.pause ?? ""}`;
          },
          onChange: setPause,
        }),
      ),
    ),
    h(
      "details",
      null,
      h("summary", null, "Say it in other words"),
      h(
        "form",
        { class: "stack", onSubmit: reword },
        field(
          "Wording",
          h("textarea", {
            key: `${span[0]}=${edit.say}`,
            id: "wording",
            name: "say",
            rows: 3,
            defaultValue: edit.say ?? edit.sentence,
          }),
        ),
        h("button", null, "Reword"),
      ),
    ),
  );
}
