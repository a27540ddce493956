/** Adding a document: typed, pasted, chosen or dropped. */
import { ask, hasLibrary, overview } from "./api.js";
import { byId, option } from "./dom.js";
import { chooseVoice, voiceOptions } from "./gallery.js";
import { mayLeaveGuestDocument } from "./guest.js";
import { attempt, clearNotices, fail, say } from "./notices.js";
import { useRecording } from "./own.js";
import { render } from "./preact.js";
import { listeningSpeed, rememberSpeed, SPEEDS } from "./reader.js";
import { counted, sentenceOf } from "./wording.js";

/**
 * @typedef {object} Home
 * @property {() => Promise<void>} unlock Loads the voices if the API key has only just been typed.
 * @property {() => Promise<void>} refresh
 * @property {(id: string, way: "play" | "preview", note?: string) => void} open
 */

const VOICE = "declaim.voice";
const text = byId("text", HTMLTextAreaElement);
const voice = byId("voice", HTMLSelectElement);
const speed = byId("speed", HTMLSelectElement);
let adding = "";

export function drawComposer() {
  const remembered = localStorage.getItem(VOICE) ?? "";
  const isKnown = remembered.includes("+") || overview.voices.some(({ id }) => id === remembered);
  render(voiceOptions(isKnown ? remembered : "", "Automatic"), voice);
  render(
    SPEEDS.map((each) => option(`${each}`, `${each}×`)),
    speed,
  );
  voice.value = isKnown ? remembered : "";
  speed.value = `${listeningSpeed()}`;
}

/** @param {Home} home */
export function bindComposer(home) {
  /** @param {string} subject @param {() => Promise<unknown>} task */
  async function alone(subject, task) {
    if (adding) return say(`Still reading ${adding}…`, true);
    adding = subject;
    await attempt(async () => {
      await home.unlock();
      if (!(await mayLeaveGuestDocument())) return;
      say(`Reading ${subject}…`, true);
      await task();
    });
    adding = "";
  }

  /** @param {"play" | "preview"} way */
  const speak = (way) =>
    alone("the text", async () => {
      if (!text.value.trim()) throw new Error("type some text, or choose a document");
      const name = text.value.trim().replace(/^#+ /, "").split("\n")[0].split(/\s+/, 7).join(" ");
      const title = [...name.replace(/[*_`]|[.,;:]$/g, "")].slice(0, 60).join("") || "Text";
      const id = await add(new Blob([text.value]), { name: title, pasted: true });
      if (hasLibrary()) text.value = "";
      clearNotices();
      home.open(id, way);
    });

  /** @param {File[]} files @param {boolean} [hasFolder] */
  const addFiles = (files, hasFolder) =>
    alone(files.length > 1 ? counted(files.length, "file") : files[0].name, async () => {
      if (hasFolder) throw new Error("a folder cannot be added; drop the documents that are in it");
      if (files.length > 1 && hasLibrary()) return addAll(files, home);
      const id = await addFile(files[0]);
      const note = `Only ${files[0].name} was opened. Add the others one at a time.`;
      clearNotices();
      home.open(id, "play", files.length > 1 ? note : undefined);
    });

  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    speak("play");
  });
  byId("preview").addEventListener("click", () => speak("preview"));
  byId("composer").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) speak("play");
  });
  const chooser = byId("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) addFiles([...chooser.files]);
    chooser.value = "";
  });
  voice.addEventListener("change", () => localStorage.setItem(VOICE, voice.value));
  speed.addEventListener("change", () => rememberSpeed(+speed.value));
  byId("open-gallery").addEventListener("click", async () => {
    if (!(await attempt(home.unlock))) return;
    localStorage.setItem(VOICE, (await chooseVoice("Voices", voice.value)) || voice.value);
    drawComposer();
  });
  bindDropping(addFiles);
}

/** @param {(files: File[], hasFolder: boolean) => unknown} addFiles */
function bindDropping(addFiles) {
  /** @param {DragEvent} event */
  function handle(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const isRecording = hasLibrary() && byId("gallery", HTMLDialogElement).open;
    document.body.classList.toggle("dropping", event.type === "dragover" && !isRecording);
    const { files, items } = event.dataTransfer;
    if (event.type !== "drop" || !files.length) return;
    if (isRecording) useRecording(files[0]);
    else
      addFiles(
        [...files],
        [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
      );
  }
  addEventListener("dragover", handle);
  addEventListener("dragleave", handle);
  addEventListener("drop", handle);
}

/** One that fails does not stop the others. @param {File[]} files @param {Home} home */
async function addAll(files, home) {
  /** @type {string[]} */
  const failures = [];
  for (const file of files)
    await addFile(file).catch((error) => failures.push(sentenceOf(error.message)));
  await home.refresh();
  const added = `Added ${counted(files.length - failures.length, "document")} to the library.`;
  if (failures.length) fail(new Error([added, ...failures].join(" ")));
  else say(added);
}

/** @param {File} file */
async function addFile(file) {
  const { name } = file;
  if (file.size > overview.largestFile) {
    throw new Error(
      `${name} is over ${overview.largestFile / 1e6} MB; split it, or save it without its pictures`,
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be opened; it may be a folder, or have just been changed`);
  });
  return add(new Blob([bytes]), { name });
}

/** @param {Blob} body @param {Record<string, string | boolean>} query @returns {Promise<string>} */
const add = async (body, query) =>
  (await ask("projects", { ...query, voice: voice.value }, { method: "POST", body })).id;
