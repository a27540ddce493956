/** The library's documents, the one that was last listened to first. */
import { ask, hasLibrary, loadOverview, overview } from "./api.js";
import { byId, iconButton, progress } from "./dom.js";
import { askUser, attempt, say } from "./notices.js";
import { h, render } from "./preact.js";
import { duration, hueOf, shortened } from "./wording.js";

export function drawShelf() {
  const { projects = [] } = overview;
  byId("shelf").hidden = !hasLibrary();
  byId("guest-note").hidden = hasLibrary();
  render(
    projects.length
      ? h("ul", { class: "books" }, projects.map(book))
      : h(
          "p",
          { class: "empty" },
          "What you add is kept here, with the place where you stopped listening.",
        ),
    byId("books"),
  );
}

/** @param {Shelved} project */
function book(project) {
  const { id, title, author, seconds, cover, position, exports } = project;
  const fraction = position?.fraction ?? 0;
  const job = exports.find((each) => each.job)?.job;
  const heard =
    fraction === 1 ? "Finished" : fraction > 0 && `${Math.ceil(100 * fraction - 0.999)}% heard`;
  return h(
    "li",
    { key: id },
    h(
      "a",
      { href: `#read/${id}` },
      h(
        "div",
        { class: "cover", style: { "--hue": hueOf(title), "--done": `${100 * fraction}%` } },
        cover
          ? h("img", { src: cover, alt: "", loading: "lazy" })
          : h("span", { "data-title": shortened(title, 60), "aria-hidden": "true" }),
      ),
      h("h3", null, title),
    ),
    author && h("p", { class: "quiet" }, author),
    h("p", { class: "quiet" }, [duration(seconds), heard].filter(Boolean).join(" · ")),
    job && progress(job, `Export of ${title}`),
    h(
      "div",
      { class: "actions" },
      iconButton("correct", `Rename ${title}`, () => rename(project)),
      iconButton("delete", `Delete ${title}`, () => remove(project)),
    ),
  );
}

/** @param {Shelved} project */
async function rename({ id, title: value }) {
  const title = await askUser({
    title: "Rename the document",
    label: "Title",
    value,
    action: "Rename",
  });
  if (!title) return;
  const body = JSON.stringify({ options: { title } });
  await update(() => ask(`projects/${id}/changes`, {}, { method: "POST", body }), "Renamed.");
}

/** @param {Shelved} project */
async function remove({ id, title }) {
  const detail = "Its corrections and exports go with it. This cannot be undone.";
  if ((await askUser({ title: `Delete “${title}”?`, detail, action: "Delete" })) === null) return;
  await update(() => ask(`projects/${id}`, {}, { method: "DELETE" }), "Deleted.");
  localStorage.removeItem(`declaim.position.${id}`);
  byId("shelf-title").focus();
}

/** @param {() => Promise<unknown>} task @param {string} done */
const update = (task, done) =>
  attempt(async () => {
    await task();
    await loadOverview();
    drawShelf();
    say(done);
  });
