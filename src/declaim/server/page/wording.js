/** Numbers and names as the page words them. */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** One of the server's messages as a sentence. A file's name keeps its letters. @param {string} text */
export const sentenceOf = (text) =>
  (/^[^;:]{0,80}\.\w{1,9}[: ]/.test(text) ? text : capitalised(text)).replace(/[^.?!]$/, "$&.");

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return minutes ? `${minutes} min` : "under a minute";
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @type {(text: string, most: number) => string} */
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most).replace(/\s\S*$/, "")}…` : text;

const languages = new Intl.DisplayNames("en", { type: "language" });

/** @param {string} code */
export function languageName(code) {
  try {
    return languages.of(code) ?? code;
  } catch {
    return code;
  }
}

/** A colour's hue that is always the same for a name. @param {string} name */
export const hueOf = (name) =>
  String([...name].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0) * 7) % 360, 11));

/** Hues that are far apart for the main speakers. @param {View} view @param {string} name */
export const hueOfSpeaker = (view, name) =>
  String((250 + 137 * view.speakers.findIndex((each) => each.name === name)) % 360);

/** A respelling is of the plain word, so that it also mends "Holmes's". @param {string} written */
export const stemOf = (written) => written.replace(/['’]s$/i, "").replace(/\s+/g, " ");
