/** The panel that makes finished files of a document. */
import { hasLibrary, overview } from "./api.js";
import { button, dropdown, icon, option, progress, submitting } from "./dom.js";
import { attempt } from "./notices.js";
import { h } from "./preact.js";
import { counted, duration, sentenceOf } from "./wording.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {Record<string, string>} In the order in which they are offered. */
const FORMATS = {
  mp3: "MP3, which plays anywhere",
  m4b: "M4B, an audiobook with chapters",
  epub: "EPUB, a book to read along",
  opus: "Opus, the smallest",
  m4a: "M4A",
  ogg: "Ogg",
  flac: "FLAC, lossless",
  wav: "WAV, for editing",
};

/** @param {import("./reader.js").Reader} reader */
export function exportPanel({ session }) {
  const known = Object.keys(FORMATS).filter((name) => overview.formats.includes(name));
  const formats = [...new Set([...known, ...overview.formats])];
  return [
    session.status.exports.length > 0 &&
      h(
        "ul",
        { key: "made", class: "exports", "aria-label": "Exports" },
        session.status.exports.map((each) => item(session, each)),
      ),
    h(
      "form",
      {
        key: "form",
        class: "stack",
        onSubmit: submitting((fields) => request(session, "POST", fields)),
      },
      dropdown(
        "Format",
        { id: "format", name: "format" },
        formats.map((x) => option(x, FORMATS[x] ?? x)),
      ),
      dropdown(
        "Subtitles",
        { id: "subtitles", name: "subtitles" },
        option("vtt", "WebVTT"),
        option("srt", "SRT"),
      ),
      h("button", { class: "main" }, "Start export"),
      h(
        "p",
        { class: "quiet" },
        hasLibrary()
          ? "It goes on if you close this tab."
          : "Download it before you close this tab.",
      ),
    ),
  ];
}

/** @param {Session} session @param {string} method @param {Record<string, string>} query */
const request = (session, method, query) =>
  attempt(async () => {
    await session.ask("exports", query, { method });
    await session.refresh();
    document.querySelector(".exports")?.scrollIntoView({ block: "nearest" });
  });

/** @param {Session} session @param {Export} made */
function item(session, { format, files, job, error, revision, seconds = 0, unspoken }) {
  const name = format.toUpperCase();
  const notes = [
    duration(seconds),
    unspoken && `${counted(unspoken, "part")} not spoken`,
    revision !== session.view.revision && "made before your latest changes",
  ];
  const link = (/** @type {string} */ href, /** @type {number} */ index) =>
    h(
      "a",
      { href, class: "button", download: `${session.view.title}.${href.split(".").pop()}` },
      icon("export"),
      index ? "Download the subtitles" : `Download the ${format === "epub" ? "book" : "audio"}`,
    );
  const state = job ? "is being made" : error ? "failed" : "is ready";
  return h(
    "li",
    { key: format, class: "stack" },
    h("h3", { "aria-live": "polite" }, `${name} ${state}`),
    job && progress(job, `Export of ${name}`),
    job && button("Cancel", () => request(session, "DELETE", { format })),
    !job && error && h("p", { class: "failure" }, sentenceOf(error)),
    !job &&
      files.length > 0 && [
        h(
          "p",
          { class: "quiet" },
          (error ? "The earlier export: " : "") + notes.filter(Boolean).join(" · "),
        ),
        h("div", { class: "row" }, files.map(link)),
      ],
  );
}
