/** The panel that gives the narrator and each speaker a voice. */
import { checkbox, dropdown, iconButton, option, valueIn } from "./dom.js";
import { chooseVoice, voiceOptions } from "./gallery.js";
import { h } from "./preact.js";
import { capitalised, counted, hueOfSpeaker } from "./wording.js";

/** @typedef {import("./reader.js").Reader} Reader */

const DIALOGUE = "dialogue";
const PACES = [0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.5];

/** @param {Reader} reader */
export function castPanel(reader) {
  const { view } = reader.session;
  const { characters = false, speed = 1, voice = "" } = view.options;

  /** @param {string} name @param {string} label @param {string} automatic @param {string} [detail] */
  const speaker = (name, label, automatic, detail) => {
    const key = Object.keys(view.cast).find((x) => x.toLowerCase() === name.toLowerCase()) ?? name;
    const change = (/** @type {string} */ voice) => ({ cast: { [key]: voice || null } });
    return part(reader, { name, label, automatic, detail, value: view.cast[key] ?? "", change });
  };
  const setPace = (/** @type {Event} */ event) =>
    reader.change({ options: { speed: +valueIn(event) } }, "Changed the pace", () => reader.word);
  const toggleCharacters = () =>
    reader.change(
      { options: { characters: !characters || null } },
      characters ? "Gave the characters back to the narrator" : "Gave each character a voice",
      () => nextLine(reader, reader.session.view.speakers[0]?.name),
    );
  const isScript = !characters && view.chapters.some(({ blocks }) => blocks.some((x) => x.speaker));
  return [
    h(
      "section",
      { class: "stack", "aria-label": "Narration" },
      part(reader, {
        label: "Narrator",
        value: voice,
        automatic: view.narrator,
        change: (voice) => ({ options: { voice: voice || null } }),
      }),
      dropdown(
        "Pace of the narration",
        { id: "pace", value: `${speed}`, onChange: setPace },
        [...new Set([...PACES, speed])].map((x) => option(`${x}`, x === 1 ? "Natural" : `${x}×`)),
      ),
      !isScript && speaker(DIALOGUE, "Quoted speech", view.narrator),
      !isScript &&
        checkbox("Give each character a voice", {
          checked: characters,
          onChange: toggleCharacters,
        }),
    ),
    view.speakers.length > 0 &&
      h(
        "section",
        { class: "stack", "aria-labelledby": "speakers-title" },
        h("h3", { id: "speakers-title" }, characters ? "Characters" : "Speakers"),
        view.speakers.map(({ name, voice, turns }) =>
          speaker(name, name, voice, counted(turns, "line")),
        ),
      ),
  ];
}

/**
 * @param {Reader} reader
 * @param {object} part
 * @param {string} [part.name] The speaker; none for the narrator.
 * @param {string} part.label
 * @param {string} part.value The voice that the user gave, if any.
 * @param {string} part.automatic
 * @param {string} [part.detail]
 * @param {(voice: string) => object} part.change
 */
function part(reader, { name, label, value, automatic, detail, change }) {
  const id = `voice-of-${encodeURIComponent(name ?? "")}`;
  const cast = (/** @type {string} */ voice) =>
    reader.change(change(voice), `Changed the voice of ${label}`, () => nextLine(reader, name));
  const browse = async () => {
    const voice = await chooseVoice(`A voice for ${label}`, value);
    if (voice) cast(voice);
  };
  return h(
    "div",
    { class: "part", key: id, style: { "--hue": hueOfSpeaker(reader.session.view, name ?? "") } },
    h("label", { for: id, class: detail && "speaker" }, label),
    h("span", { class: "quiet" }, detail),
    h(
      "select",
      { id, value, onChange: (/** @type {Event} */ event) => cast(valueIn(event)) },
      voiceOptions(
        value,
        value ? "Automatic" : `Automatic (${capitalised(automatic.split(",")[0])})`,
      ),
    ),
    iconButton("voices", `Browse voices for ${label}`, browse),
  );
}

/**
 * The start of a speaker's next line, or else of their first.
 * @param {Reader} reader
 * @param {string | undefined} name
 * @returns {Span | undefined}
 */
function nextLine({ session, word, article }, name) {
  const starts = session.view.chapters
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ span, speaker, quotations = [] }) => {
      const own = quotations.filter((each) => each[2] === name).map(([start]) => start);
      return speaker === name && quotations[0]?.[0] !== span[0] ? [span[0], ...own] : own;
    });
  const start = starts.find((at) => at >= (word?.[0] ?? 0)) ?? starts[0];
  return start === undefined ? undefined : article.wordFrom(start);
}
