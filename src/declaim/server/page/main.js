/** The page's start, and its two screens: the library, and a document at `#read/ID`. */
import { givenKey, hasLibrary, loadOverview, overview, Refusal, takeToken, useKey } from "./api.js";
import { bindComposer, drawComposer } from "./composer.js";
import { clearControls, drawControls } from "./controls.js";
import { byId } from "./dom.js";
import { holdGuestDocument, isGuestDocument, noteGuestStatus } from "./guest.js";
import { bindKeys } from "./keys.js";
import { attempt, clearNotices, fail, say } from "./notices.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";
import { drawShelf } from "./shelf.js";

const REFRESH_MILLISECONDS = 2000;
const key = byId("key", HTMLInputElement);
/** @type {Session | undefined} */
let session;
let visits = 0;

async function refresh() {
  const isTokenRight = await loadOverview();
  drawShelf();
  if (!isTokenRight)
    say("The library is locked. Open the address that Declaim printed when it started.", true);
}

/** Load the voices, with the key if the server wants one. */
async function unlock() {
  if (overview.voices.length) return;
  if (key.value) useKey(key.value);
  try {
    await refresh();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "invalid_api_key")) throw error;
    const hint = /[‘’“”]/.test(givenKey()) ? " It has a curly quotation mark in it." : "";
    byId("key-failure").textContent = givenKey() ? `That key is wrong.${hint}` : "";
    key.ariaInvalid = `${Boolean(givenKey())}`;
    byId("key-form").hidden = false;
    key.focus();
    throw new DOMException("The form asks for the key", "AbortError");
  }
  if (document.activeElement?.closest("#key-form")) byId("text").focus();
  byId("key-form").hidden = true;
  drawComposer();
}

/** @param {boolean} isReading */
function showScreen(isReading) {
  byId("home").hidden = isReading;
  byId("reader").hidden = !isReading;
  byId("back").textContent = hasLibrary() ? "Library" : "New text";
}

async function goHome() {
  if (location.hash) history.replaceState(null, "", location.pathname);
  document.title = "Declaim";
  showScreen(false);
  drawComposer();
  byId(visits > 1 && hasLibrary() ? "home-title" : "text").focus();
  if (visits > 1) await attempt(refresh);
}

/** @param {"play" | "preview"} [way] */
async function route(way) {
  const visit = ++visits;
  session?.close();
  session = undefined;
  clearControls();
  const [, id] = location.hash.match(/^#read\/([a-z0-9-]+)$/) ?? [];
  if (!id || !(hasLibrary() || isGuestDocument(id))) return goHome();
  try {
    const opened = await Session.open(id);
    if (visit === visits) read(opened, way);
    else opened.close();
  } catch (error) {
    if (visit !== visits) return;
    await goHome();
    fail(error);
  }
}

/** @param {Session} opened @param {"play" | "preview"} [way] */
function read(opened, way) {
  session = opened;
  opened.addEventListener("status", () => noteGuestStatus(opened.status));
  opened.addEventListener("gone", async (event) => {
    history.replaceState(null, "", location.pathname);
    await route();
    fail(/** @type {CustomEvent} */ (event).detail);
  });
  showScreen(true);
  const reader = new Reader(opened, drawControls);
  reader.showsReadings = way === "preview";
  reader.begin(way === "play");
  bindKeys(reader);
  byId("scroller").focus();
}

bindComposer({
  unlock,
  refresh,
  open(id, way, note) {
    if (!hasLibrary()) holdGuestDocument(id);
    history.pushState(null, "", `#read/${id}`);
    route(way);
    if (note) say(note, true);
  },
});
byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(unlock);
});
addEventListener("hashchange", async () => {
  clearNotices();
  if (takeToken()) await attempt(refresh);
  route();
});
// A page that comes back from the browser's cache has let go of a guest's document.
addEventListener("pageshow", ({ persisted }) => persisted && route());
setInterval(() => {
  if (hasLibrary() && !session && !document.hidden) refresh().catch(() => {});
}, REFRESH_MILLISECONDS);

takeToken();
await attempt(unlock);
await route();
if (!byId("key-form").hidden) key.focus();
