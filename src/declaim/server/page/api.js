/** Requests: to the library if this browser has its token, and else as a guest. */

const TOKEN = "declaim.token";
const KEY = "declaim.key";

export class Refusal extends Error {
  /** @param {string} message @param {string} code */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** Remember a token that the address holds, and take it out of the address. */
export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return false;
  history.replaceState(null, "", location.pathname);
  token = given;
  return true;
}

let token = localStorage.getItem(TOKEN);

export const hasLibrary = () => Boolean(token);

/** @param {string} key */
export const useKey = (key) => sessionStorage.setItem(KEY, key.trim());
export const givenKey = () => sessionStorage.getItem(KEY) ?? "";

/** A header holds bytes, and the server compares UTF-8. @param {string} text */
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/**
 * @param {string} path
 * @param {Record<string, string | number | boolean>} [query]
 * @param {RequestInit} [options]
 */
export async function send(path, query = {}, options = {}) {
  const search = new URLSearchParams(Object.entries(query).map(([name, x]) => [name, `${x}`]));
  const headers = new Headers();
  if (token) headers.set("X-Library-Token", asHeader(token));
  else if (givenKey()) headers.set("Authorization", asHeader(`Bearer ${givenKey()}`));
  const address = `${token ? "library" : "guest"}/${path}?${search}`;
  const response = await fetch(address, { ...options, headers }).catch((error) => {
    if (options.signal?.aborted) throw error;
    throw new Refusal("Declaim is not answering; check that it is still running", "unreachable");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  throw new Refusal(answer?.error?.message ?? "Declaim failed; try again", answer?.error?.code);
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
export const ask = async (...request) => (await send(...request)).json();

/** @type {Overview} */
export let overview = { voices: [], formats: [], largestFile: Infinity };

/**
 * Fetch the voices and the library. A token that does not open it gives way to the one that was
 * remembered, and that to none.
 * @returns {Promise<boolean>} Whether the token, if there was one, was right.
 */
export async function loadOverview() {
  try {
    overview = await ask("overview");
  } catch (error) {
    const isLocked = error instanceof Refusal && /invalid_token|unknown_url/.test(error.code);
    if (!token || !isLocked) throw error;
    const remembered = localStorage.getItem(TOKEN);
    token = remembered === token ? null : remembered;
    await loadOverview();
    return hasLibrary();
  }
  if (overview.token) {
    token = overview.token;
    localStorage.setItem(TOKEN, token);
  }
  return true;
}
