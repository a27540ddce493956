/** Short sounds, such as a voice's sample or a corrected sentence. One plays at a time. */
import { send } from "./api.js";
import { byId } from "./dom.js";

const audio = byId("sample", HTMLAudioElement);
let turn = new AbortController();

/** @param {string} base64 */
export function wavOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes], { type: "audio/wav" });
}

/** @param {HTMLAudioElement} player @param {Blob} sound */
export function load(player, sound) {
  const earlier = player.src;
  player.src = URL.createObjectURL(sound);
  URL.revokeObjectURL(earlier);
}

export function hush() {
  turn.abort();
  audio.pause();
}

/** Play sounds one after another. @param {(signal: AbortSignal) => AsyncIterable<Blob>} sounds */
async function play(sounds) {
  hush();
  byId("speech", HTMLAudioElement).pause();
  turn = new AbortController();
  const { signal } = turn;
  for await (const sound of sounds(signal)) {
    signal.throwIfAborted();
    load(audio, sound);
    await audio.play();
    await new Promise((resolve) => {
      audio.onended = resolve;
      signal.addEventListener("abort", resolve);
    });
  }
}

/** @param {string} voice @param {string} [text] */
export const hearVoice = (voice, text = "") =>
  play(async function* (signal) {
    yield (await send("sample", { voice, text }, { signal })).blob();
  });

/** @param {import("./session.js").Session} session @param {Span} word */
export const hearWord = (session, [at, end]) =>
  play(async function* (signal) {
    const { audio } = await session.ask("word", { at, end }, { signal });
    if (audio) yield wavOf(audio);
  });

/** The phrases that a span touches. @param {import("./session.js").Session} session @param {Span} span */
export const hearPassage = (session, [at, end]) =>
  play(async function* (signal) {
    /** @type {Cursor | null} */
    let cursor = { at, skip: 0 };
    while (cursor && cursor.at < end) {
      /** @type {Stretch} */
      const stretch = await session.ask("speech", { ...cursor }, { signal });
      if (stretch.audio) yield wavOf(stretch.audio);
      cursor = stretch.next;
    }
  });
