/** A voice of one's own, trained from a script that is read aloud or from a recording. */
import { ask, loadOverview, overview } from "./api.js";
import { button, checkbox, dropdown, field, icon, option, progress, submitting } from "./dom.js";
import { askUser, attempt } from "./notices.js";
import { h } from "./preact.js";
import { record } from "./recorder.js";
import { hearVoice, hush } from "./sounds.js";
import { capitalised, languageName, sentenceOf } from "./wording.js";

const SCRIPT = `The morning was bright and cold when we left the village. A thin mist lay over the
river, and the church bell was just striking eight. My brother carried the map, though he never
looked at it. Which way should we go? We chose the path through the orchard, where the branches
were heavy with yellow pears. By noon we had climbed the ridge, and could see for miles in every
direction. It was a pleasure to sit on the warm grass and share our bread and cheese. A shepherd
joined us for a while, and told a few good jokes about the weather. Then the sky grew dark, and
thunder rolled across the valley. We ran for the nearest barn, laughing all the way. Have you ever
watched a storm from a hayloft? The rain drummed on the roof for an hour, and then it stopped as
quickly as it had begun. I usually think of that afternoon when I need to feel at home.`.replace(
  /\s+/g,
  " ",
);

/** @type {{sound: Blob, suffix: string, script: string, label: string} | undefined} */
let recording;
/** @type {Awaited<ReturnType<typeof record>> | undefined} */
let recorder;
let isSending = false;
/** @type {() => void} */
let draw = () => {};

/** Keep the gallery up to date while it is open. Returns the timer. @param {() => void} redraw */
export function watchTraining(redraw) {
  draw = redraw;
  return setInterval(async () => {
    if (overview.training?.job) await loadOverview().catch(() => {});
    redraw(); // Also with no job: the shelf's own request may have been the one to see it end.
  }, 1000);
}

/** @param {File} file */
export function useRecording(file) {
  const suffix = file.name.split(".").pop()?.toLowerCase() ?? "";
  recording = {
    sound: file,
    suffix: /^[a-z0-9]{1,5}$/.test(suffix) ? suffix : "wav",
    script: "",
    label: file.name,
  };
  draw();
  document.getElementById("own-name")?.focus();
}

export async function stopRecording() {
  const stopping = recorder;
  if (!stopping) return;
  recorder = undefined;
  const label = `${stopping.seconds()} seconds of the script`;
  await attempt(async () => {
    recording = { sound: await stopping.stop(), suffix: "wav", script: SCRIPT, label };
  });
  draw();
}

async function startRecording() {
  hush();
  await attempt(async () => {
    recorder = await record();
  });
  draw();
}

/** @param {() => Promise<unknown>} task */
async function update(task) {
  await attempt(async () => {
    await task();
    await loadOverview();
  });
  draw();
}

/** @param {string} name */
export async function removeVoice(name) {
  const question = {
    title: `Delete the voice ${name}?`,
    detail: "This cannot be undone.",
    action: "Delete",
  };
  if ((await askUser(question)) === null) return;
  await update(() => ask(`voices/${encodeURIComponent(name)}`, {}, { method: "DELETE" }));
}

/** @param {Record<string, string>} fields */
async function train({ name, consent, language }) {
  if (isSending) return;
  isSending = true;
  await stopRecording();
  await update(async () => {
    if (!recording) throw new Error("record the script, or choose a recording");
    const { sound, suffix } = recording;
    const script = language.startsWith("en") ? recording.script : "";
    const query = { name: name.trim().replace(/\s+/g, "-"), consent, language, suffix, script };
    await ask("voices", query, { method: "POST", body: sound });
  });
  isSending = false;
}

export function ownVoicePart() {
  const { name = "", job, error } = overview.training ?? {};
  const isReady = !job && !error && overview.voices.some((x) => x.own && x.name === name);
  return h(
    "section",
    { class: "stack card", "aria-labelledby": "own-title" },
    h("h3", { id: "own-title" }, "Your own voice"),
    h(
      "div",
      { class: "stack", "aria-live": "polite" },
      job && h("p", null, `${capitalised(name)} is learning. It goes on if you close this tab.`),
      error && h("p", { class: "failure" }, sentenceOf(error)),
      isReady && h("p", null, `${capitalised(name)} is ready, under “Your voices”.`),
    ),
    isReady &&
      button([icon("sound"), "Try the voice"], () => attempt(() => hearVoice(`voices/${name}`))),
    job && progress(job, "Training"),
    job ? button("Cancel", () => update(() => ask("training", {}, { method: "DELETE" }))) : form(),
  );
}

function form() {
  const languages = [...new Set(overview.voices.filter((x) => !x.own).map((x) => x.language))];
  const consent = (/** @type {string} */ value, /** @type {string} */ label) =>
    checkbox(label, { type: "radio", name: "consent", value, required: true });
  /** @param {Event} event */
  const choose = ({ target }) => {
    const [file] = /** @type {HTMLInputElement} */ (target).files ?? [];
    if (file) useRecording(file);
  };
  const name = {
    id: "own-name",
    name: "name",
    required: true,
    pattern: "[\\p{L}\\d][\\p{L}\\d \\-]{0,39}",
  };
  return h(
    "form",
    { class: "stack", onSubmit: submitting(train) },
    h("p", null, "Read this aloud in a quiet room, or drop a recording of a minute or more."),
    h("blockquote", null, SCRIPT),
    h(
      "div",
      { class: "row" },
      recorder
        ? button([icon("pause"), "Stop recording"], stopRecording, { class: "main" })
        : button([icon("record"), "Record"], startRecording),
      h(
        "label",
        { class: "button" },
        "Choose a recording",
        h("input", { type: "file", accept: "audio/*", onChange: choose }),
      ),
      h("span", { class: "quiet" }, recorder ? `${recorder.seconds()} s` : recording?.label),
    ),
    h(
      "div",
      { class: "row" },
      field(
        "Name of the voice",
        h("input", { ...name, title: "Letters, digits and spaces", autocomplete: "off" }),
      ),
      dropdown(
        "Language of the recording",
        { id: "own-language", name: "language" },
        languages.map((x) => option(x, languageName(x))),
      ),
    ),
    h(
      "fieldset",
      null,
      h("legend", null, "Whose voice is it?"),
      consent("own", "It is my own voice"),
      consent("agreed", "Its speaker agreed to this"),
    ),
    h("button", { class: "main" }, "Train the voice"),
  );
}
