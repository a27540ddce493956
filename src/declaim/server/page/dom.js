/** Small helpers for elements. Text only ever goes in as text, never as markup. */
import { h } from "./preact.js";

/**
 * An element of index.html.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind]
 */
export const byId = (id, _kind) => /** @type {T} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} name One of the symbols in index.html. */
export const icon = (name) =>
  h("svg", { class: "icon", "aria-hidden": "true" }, h("use", { href: `#icon-${name}` }));

/**
 * @param {import("./preact.js").ComponentChildren} content
 * @param {() => unknown} onClick
 * @param {object} [more]
 */
export const button = (content, onClick, more) =>
  h("button", { type: "button", onClick, ...more }, content);

/** @type {(name: string, label: string, onClick: () => unknown, more?: object) => any} */
export const iconButton = (name, label, onClick, more) =>
  button(icon(name), onClick, { class: "round", "aria-label": label, title: label, ...more });

/**
 * A control under its label.
 * @param {string} label
 * @param {import("./preact.js").VNode<any>} control It needs an `id`.
 */
export const field = (label, control) =>
  h("div", { class: "field" }, h("label", { for: control.props.id }, label), control);

/** @type {(label: string, more: object, ...options: any[]) => any} `more` needs an `id`. */
export const dropdown = (label, more, ...options) => field(label, h("select", more, ...options));

/** @type {(label: string, more: object) => any} */
export const checkbox = (label, more) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", ...more }), label);

/** @type {(value: string, label: string) => any} */
export const option = (value, label) => h("option", { key: value, value }, label);

/** @type {(job: Job, label: string) => any} */
export const progress = (job, label) =>
  h(
    "div",
    { class: "job" },
    h("progress", { value: job.done, "aria-label": label }),
    h("span", { class: "quiet" }, `${job.stage}, ${Math.round(100 * job.done)}%`),
  );

/** The value of the control that an event is about. @param {Event} event */
export const valueIn = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * A form's `onSubmit`, which hands its fields to a task.
 * @param {(fields: Record<string, string>) => unknown} task
 */
export const submitting = (task) => (/** @type {Event} */ event) => {
  event.preventDefault();
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.target));
  task(/** @type {Record<string, string>} */ (Object.fromEntries(fields)));
};
