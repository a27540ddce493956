/** Without the library's token, one document is open at a time, and it goes when the page does. */
import { ask } from "./api.js";
import { askUser } from "./notices.js";

/** @type {string | undefined} */
let held;
let isExporting = false;

/** @param {string} id */
export const isGuestDocument = (id) => id === held;

/** @param {string | undefined} id It takes the place of the one before. */
export function holdGuestDocument(id) {
  if (held) ask(`projects/${held}`, {}, { method: "DELETE", keepalive: true }).catch(() => {});
  held = id;
  isExporting = false;
}

/** @param {Status} status */
export function noteGuestStatus({ exports }) {
  isExporting = held !== undefined && exports.some(({ job }) => job);
}

export async function mayLeaveGuestDocument() {
  if (isExporting)
    noteGuestStatus(await ask(`projects/${held}/status`).catch(() => ({ exports: [] })));
  const question = {
    title: "An export is under way",
    detail: "A new text ends it.",
    action: "End the export",
  };
  return !isExporting || (await askUser(question)) !== null;
}

addEventListener("beforeunload", (event) => isExporting && event.preventDefault());
addEventListener("pagehide", () => holdGuestDocument(undefined));
