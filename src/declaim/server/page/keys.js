/** The keyboard's shortcuts and the device's media keys. index.html lists them for the user. */
import { byId } from "./dom.js";
import { SPEEDS } from "./reader.js";

const TYPING = "input:not([type=checkbox], [type=range]), textarea, select";
/** @type {Record<string, string>} The controls that have a use of their own for a key. */
const OWN_KEYS = { " ": "button, summary, input", ArrowLeft: "input", ArrowRight: "input" };

/** @param {import("./reader.js").Reader} reader */
export function bindKeys(reader) {
  const { player, session } = reader;
  const changeSpeed = (/** @type {number} */ step) =>
    reader.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + step]);
  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const shortcuts = {
    " ": () => reader.toggle(),
    k: () => reader.toggle(),
    ArrowLeft: ({ shiftKey }) => (shiftKey ? reader.skipWord(false) : reader.skipSentence(false)),
    ArrowRight: ({ shiftKey }) => (shiftKey ? reader.skipWord(true) : reader.skipSentence(true)),
    p: () => reader.goToChapter(reader.chapter - 1),
    n: () => reader.goToChapter(reader.chapter + 1),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    c: () => reader.togglePanel("correct"),
    f: () => reader.follower.resume(),
    "?": () => byId("shortcuts", HTMLDialogElement).showModal(),
  };

  /** @param {KeyboardEvent} event */
  function actionOf({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
    if (!(target instanceof Element) || document.querySelector("dialog[open]") || altKey) return;
    if (key === "Escape") return reader.panel ? () => reader.togglePanel(null) : undefined;
    if (target.matches(TYPING)) return;
    if (ctrlKey || metaKey) {
      return key.toLowerCase() === "z" ? () => reader.step(shiftKey ? "redo" : "undo") : undefined;
    }
    const owners = OWN_KEYS[key];
    return owners && target.matches(owners) ? undefined : shortcuts[key];
  }

  const press = (/** @type {KeyboardEvent} */ event) => {
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.(event);
  };
  addEventListener("keydown", press, { signal: session.closed });
  if (navigator.mediaSession) bindMediaKeys(reader, navigator.mediaSession);
}

/** @param {import("./reader.js").Reader} reader @param {MediaSession} media */
function bindMediaKeys(reader, media) {
  const { view, closed } = reader.session;
  /** @type {[MediaSessionAction, () => unknown][]} */
  const actions = [
    ["play", () => reader.play()],
    ["pause", () => reader.player.pause()],
    ["stop", () => reader.player.pause()],
    ["previoustrack", () => reader.skipSentence(false)],
    ["nexttrack", () => reader.skipSentence(true)],
    ["seekbackward", () => reader.skipSentence(false)],
    ["seekforward", () => reader.skipSentence(true)],
  ];
  media.metadata = new MediaMetadata({ title: view.title, artist: view.author ?? "Declaim" });
  for (const [name, action] of actions) {
    media.setActionHandler(name, action);
    closed.addEventListener("abort", () => media.setActionHandler(name, null));
  }
}
