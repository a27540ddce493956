/** What surrounds an open document: its heading, the tools, the contents, the panel and the player. */
import { castPanel } from "./cast.js";
import { correctPanel } from "./correct.js";
import { button, byId, icon, iconButton, option, valueIn } from "./dom.js";
import { exportPanel } from "./exports.js";
import { h, render } from "./preact.js";
import { SPEEDS } from "./reader.js";
import { counted, duration, shortened } from "./wording.js";

/** @typedef {import("./reader.js").Reader} Reader */

const PANELS = {
  contents: { title: "Contents", draw: contents },
  correct: { title: "Correct", draw: correctPanel },
  cast: { title: "Cast", draw: castPanel },
  export: { title: "Export", draw: exportPanel },
};
const STEPS = 1000;

/** @type {WeakMap<View, number>} */
const wordCounts = new WeakMap();

/** @param {Reader} reader */
export function drawControls(reader) {
  const { view } = reader.session;
  const panel = reader.panel && PANELS[reader.panel];
  // A control keeps showing what the user set while that is being saved.
  const keepsPanel = reader.saving && byId("reader").dataset.panel === reader.panel;
  document.title = `${view.title} – Declaim`;
  Object.assign(byId("reader").dataset, {
    panel: reader.panel ?? "",
    chapters: view.chapters.length,
  });
  byId("document").classList.toggle("shows-readings", reader.showsReadings);
  byId("panel").hidden = !panel;
  render(tools(reader), byId("tools"));
  render(titlePage(reader), byId("title-page"));
  render(contents(reader), byId("contents"));
  render(transport(reader), byId("player"));
  if (!keepsPanel)
    render(
      panel && [
        h(
          "div",
          { class: "panel-head" },
          h("h2", { id: "panel-title", tabindex: -1 }, panel.title),
          iconButton("close", "Close", () => reader.togglePanel(null)),
        ),
        h("div", { class: "panel-body", key: reader.panel }, panel.draw(reader)),
      ],
      byId("panel"),
    );
  if (navigator.mediaSession) {
    navigator.mediaSession.playbackState = reader.player.isPlaying ? "playing" : "paused";
  }
}

export function clearControls() {
  for (const id of ["tools", "title-page", "contents", "player", "panel"]) render(null, byId(id));
  byId("document").replaceChildren();
}

/** @param {Reader} reader */
function tools(reader) {
  const stepButton = (/** @type {"undo" | "redo"} */ way, /** @type {string} */ label) => {
    const step = reader.session.history[way].at(-1);
    const more = { "aria-disabled": !step, title: step ? `${label}: ${step.label}` : label };
    return iconButton(way, label, () => reader.step(way), more);
  };
  const toggles = Object.entries(PANELS).map(([name, { title }]) =>
    button(
      [icon(name), h("span", null, title)],
      () => reader.togglePanel(/** @type {any} */ (name)),
      {
        class: `tool ${name}`,
        "aria-expanded": reader.panel === name,
        "aria-controls": "panel",
      },
    ),
  );
  return [stepButton("undo", "Undo"), stepButton("redo", "Redo"), ...toggles];
}

/** @param {Reader} reader */
function titlePage({ session }) {
  const { view, text, problems } = session;
  if (!wordCounts.has(view)) {
    const blocks = view.chapters.flatMap((chapter) => chapter.blocks);
    wordCounts.set(
      view,
      blocks.reduce((sum, { span }) => sum + text.countWords(span), 0),
    );
  }
  const omitted = view.omitted.filter(({ kind }) => kind !== "labels").length;
  const facts = [counted(wordCounts.get(view) ?? 0, "word"), duration(view.seconds)];
  if (omitted) facts.push(`${counted(omitted, "part")} left out`);
  const misfits = view.edits.filter(({ span }) => !span).length;
  if (misfits) facts.push(`${counted(misfits, "correction")} no longer applied`);
  return [
    h("h1", { lang: view.language ?? undefined }, view.title),
    view.author && h("p", { class: "author" }, view.author),
    h("p", { class: "quiet" }, facts.join(" · ")),
    problems.length > 0 &&
      h(
        "details",
        { class: "problems" },
        h("summary", null, `${counted(problems.length, "part")} cannot be spoken`),
        problemList(problems),
      ),
  ];
}

/** @param {Remark[]} problems */
const problemList = (problems) =>
  h(
    "ul",
    { tabindex: 0, "aria-label": "Not spoken" },
    problems.map(({ text, reason }) => h("li", null, `“${shortened(text, 200)}”: ${reason}`)),
  );

/** @param {Reader} reader */
function contents(reader) {
  const current = reader.chapter;
  const entries = reader.session.view.chapters.map(({ title }, index) => {
    const open = () => {
      if (reader.panel === "contents") reader.togglePanel(null);
      reader.goToChapter(index);
    };
    return h("li", null, button(title, open, { "aria-current": index === current && "location" }));
  });
  return h("ol", { class: "chapters" }, entries);
}

/** @param {Reader} reader */
function transport(reader) {
  const { player, follower, fraction } = reader;
  const { view } = reader.session;
  const [start, end] = reader.extent;
  const left = duration(((1 - fraction) * view.seconds) / player.speed);
  const speedOptions = SPEEDS.map((speed) => option(`${speed}`, `${speed}×`));
  const position = byId("position", HTMLInputElement);
  return [
    !follower.isFollowing &&
      button("Back to the spoken word", () => follower.resume(), {
        class: "return",
        key: "return",
      }),
    h("input", {
      key: "position",
      id: "position",
      type: "range",
      max: STEPS,
      value: position?.matches(":active") ? position.value : Math.round(fraction * STEPS),
      style: { "--done": `${100 * fraction}%` },
      "aria-label": "Position",
      "aria-valuetext": `${Math.round(100 * fraction)}%`,
      onChange: (/** @type {Event} */ event) =>
        reader.go(Math.floor(start + ((end - start) * +valueIn(event)) / STEPS)),
    }),
    h(
      "p",
      { class: "where", key: "where" },
      h("strong", null, view.chapters[reader.chapter].title),
      h("span", { class: "quiet" }, fraction === 1 ? "Finished" : `${left} left`),
    ),
    h(
      "div",
      { class: "buttons", key: "buttons" },
      iconButton("previous", "Previous sentence", () => reader.skipSentence(false)),
      iconButton(
        player.isPlaying ? "pause" : "play",
        player.isPlaying ? "Pause" : "Play",
        () => reader.toggle(),
        {
          class: "round main",
        },
      ),
      iconButton("next", "Next sentence", () => reader.skipSentence(true)),
    ),
    h(
      "div",
      { class: "row end", key: "speed" },
      h(
        "select",
        {
          "aria-label": "Speed",
          value: `${player.speed}`,
          onChange: (/** @type {Event} */ event) => reader.setSpeed(+valueIn(event)),
        },
        speedOptions,
      ),
      iconButton(
        "keys",
        "Keyboard shortcuts",
        () => byId("shortcuts", HTMLDialogElement).showModal(),
        {
          class: "round keys",
        },
      ),
    ),
  ];
}
