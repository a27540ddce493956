/** What the page tells its user: notices, failures and questions. */
import { button, byId, field, submitting } from "./dom.js";
import { h, render } from "./preact.js";
import { sentenceOf } from "./wording.js";

const SHOWN_MILLISECONDS = 6000;
let timer = 0;

/** An open dialog hides the rest of the page, so it has notices of its own. @param {string} role */
const noticeOf = (role) =>
  /** @type {HTMLElement} */ (
    document.querySelector(`dialog[open] [role=${role}]`) ?? byId(`notice-${role}`)
  );

export function clearNotices() {
  clearTimeout(timer);
  for (const each of document.querySelectorAll(".notices > *")) each.textContent = "";
}

/** @param {string} message @param {boolean} [lasts] Whether it stays until the next one. */
export function say(message, lasts = false) {
  clearNotices();
  noticeOf("status").textContent = message;
  if (!lasts) timer = setTimeout(clearNotices, SHOWN_MILLISECONDS);
}

/** @param {unknown} error */
export function fail(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  clearNotices();
  noticeOf("alert").textContent = sentenceOf(error instanceof Error ? error.message : `${error}`);
}

/** Do something that the user asked for, and tell them if it fails. @param {() => unknown} task */
export async function attempt(task) {
  try {
    await task();
    return true;
  } catch (error) {
    fail(error);
    return false;
  }
}

/**
 * Ask before doing something. The answer is the text of the field, or null if the user declines.
 * @param {{title: string, action: string, detail?: string, label?: string, value?: string}} question
 * @returns {Promise<string | null>}
 */
export function askUser({ title, action, detail, label, value }) {
  const dialog = byId("question", HTMLDialogElement);
  return new Promise((resolve) => {
    const accept = submitting(({ answer = "" }) => {
      resolve(answer.trim());
      dialog.close();
    });
    const input = { id: "answer", name: "answer", defaultValue: value, maxLength: 300 };
    render(null, dialog);
    render(
      h(
        "form",
        { onSubmit: accept, class: "stack" },
        h("h2", { id: "question-title" }, title),
        detail && h("p", null, detail),
        label && field(label, h("input", { ...input, required: true, pattern: ".*\\S.*" })),
        h(
          "div",
          { class: "row end" },
          button("Cancel", () => dialog.close()),
          h("button", { class: "main" }, action),
        ),
      ),
      dialog,
    );
    dialog.onclose = () => resolve(null);
    dialog.showModal();
    dialog.querySelector("input")?.select();
  });
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest(".notices")) clearNotices();
});
