/** The gallery of voices: samples by language, blends, and a voice of one's own. */
import { hasLibrary, overview } from "./api.js";
import { button, byId, dropdown, field, icon, iconButton, option, valueIn } from "./dom.js";
import { attempt, clearNotices } from "./notices.js";
import { ownVoicePart, removeVoice, stopRecording, watchTraining } from "./own.js";
import { h, render } from "./preact.js";
import { hearVoice, hush } from "./sounds.js";
import { capitalised, hueOf, languageName } from "./wording.js";

const OWN = "Your voices";
const dialog = byId("gallery", HTMLDialogElement);
const state = { title: "", current: "", language: "", text: "", first: "", second: "", share: 5 };

/** @returns {[string, Voice[]][]} The voices under each heading. */
function groups() {
  const headingOf = (/** @type {Voice} */ voice) =>
    voice.own ? OWN : languageName(voice.language);
  const headings = [...new Set(overview.voices.map(headingOf))];
  return headings.map((name) => [name, overview.voices.filter((x) => headingOf(x) === name)]);
}

/** The options of a <select>. @param {string} current It may be a blend. @param {string} automatic */
export function voiceOptions(current, automatic) {
  const isListed = !current || overview.voices.some(({ id }) => id === current);
  return [
    option("", automatic),
    !isListed && option(current, current),
    groups().map(([label, voices]) =>
      h(
        "optgroup",
        { label },
        voices.map(({ id, name }) => option(id, capitalised(name))),
      ),
    ),
  ];
}

/**
 * @param {string} title
 * @param {string} current
 * @returns {Promise<string>} The voice that the user chose, or "".
 */
export function chooseVoice(title, current) {
  const [first, second] = overview.voices.filter(({ blends }) => blends);
  Object.assign(state, {
    title,
    current,
    first: state.first || first?.id,
    second: state.second || second?.id,
  });
  draw();
  dialog.returnValue = "";
  dialog.showModal();
  const watching = watchTraining(draw);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      hush();
      stopRecording();
      clearNotices();
      clearInterval(watching);
      resolve(dialog.returnValue);
    };
  });
}

/** @param {keyof typeof state} name */
const setting = (name) => (/** @type {Event} */ event) => {
  Object.assign(state, { [name]: valueIn(event) });
  draw();
};

/** @param {string} voice */
const hear = (voice) => attempt(() => hearVoice(voice, state.text));

function draw() {
  const shown = groups().filter(([name]) => !state.language || name === state.language);
  const languages = groups().map(([name]) => option(name, name));
  render(
    [
      h(
        "div",
        { class: "panel-head" },
        h("h2", { id: "gallery-title" }, state.title),
        iconButton("close", "Close", () => dialog.close()),
      ),
      h(
        "div",
        { class: "panel-body" },
        h(
          "div",
          { class: "row" },
          dropdown(
            "Language",
            { id: "language", value: state.language, onChange: setting("language") },
            option("", "All"),
            languages,
          ),
          field(
            "Words to try",
            h("input", {
              id: "trial",
              maxLength: 500,
              placeholder: "A short sample",
              onInput: setting("text"),
            }),
          ),
        ),
        shown.map(([name, voices]) =>
          h(
            "section",
            { key: name },
            h("h3", null, name),
            h("ul", { class: "voices" }, voices.map(card)),
          ),
        ),
        blender(),
        hasLibrary() && ownVoicePart(),
      ),
    ],
    byId("gallery-content"),
  );
}

/** @param {Voice} voice */
function card({ id, name, gender, description, architecture, own }) {
  const title = capitalised(name);
  const fallback = own ? "Trained from your recording" : `The ${architecture} model`;
  return h(
    "li",
    { key: id, class: id === state.current ? "current" : "", style: { "--hue": hueOf(name) } },
    iconButton("play", `Hear ${title}`, () => hear(id)),
    h(
      "div",
      null,
      h("h4", null, title, gender && h("span", { class: "quiet" }, ` ${gender}`)),
      h("p", { class: "quiet" }, description || fallback),
    ),
    own && iconButton("delete", `Delete ${title}`, () => removeVoice(name)),
    button("Use", () => dialog.close(id), { "aria-label": `Use ${title}` }),
  );
}

function blender() {
  const voices = overview.voices.filter(({ blends }) => blends);
  const blend = `${state.first}(${10 - state.share})+${state.second}(${state.share})`;
  const chooser = (/** @type {"first" | "second"} */ id) =>
    dropdown(
      `${capitalised(id)} voice`,
      { id, value: state[id], onChange: setting(id) },
      voices.map((x) => option(x.id, capitalised(x.name))),
    );
  const mix = `${100 - 10 * state.share}% ${capitalised(state.first)}, ${10 * state.share}% ${capitalised(state.second)}`;
  const slider = {
    id: "share",
    type: "range",
    min: 1,
    max: 9,
    value: state.share,
    "aria-valuetext": mix,
  };
  return h(
    "section",
    { class: "stack card", "aria-labelledby": "blend-title" },
    h("h3", { id: "blend-title" }, "Blend two voices"),
    h(
      "div",
      { class: "row" },
      chooser("first"),
      field("Mix", h("input", { ...slider, onInput: setting("share") })),
      chooser("second"),
    ),
    h(
      "div",
      { class: "row" },
      button([icon("sound"), "Hear the blend"], () => hear(blend)),
      button("Use the blend", () => dialog.close(blend)),
      h("span", { class: "quiet" }, mix),
    ),
  );
}
