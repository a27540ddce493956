import { Transcript } from "./transcript.js";

const get = (id) => document.getElementById(id);
const transcript = new Transcript(get("transcript"), get("audio"));
let underWay = null;

async function ask(path, options = {}) {
  const key = get("key").value;
  const response = await fetch(path, { ...options, headers: key ? { Authorization: `Bearer ${key}` } : {} });
  get("key-form").hidden = response.status !== 401;
  if (response.status === 401) get("key").focus();
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

function sendDocument(path, signal) {
  const [file] = get("file").files;
  if (!file && !get("text").value.trim()) throw new Error("type some text, or choose a document");
  const query = new URLSearchParams({ name: file?.name ?? "text.txt", voice: get("voice").value, speed: get("speed").value });
  return ask(`${path}?${query}`, { method: "POST", body: file ?? get("text").value, signal });
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part; !(part = await reader.read()).done; ) {
    const [first, ...later] = part.value.split("\n");
    const lines = [pending + first, ...later];
    pending = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function say(message, failed = false) {
  get("status").textContent = message && `${message[0].toUpperCase()}${message.slice(1)}.`;
  get("status").classList.toggle("failed", failed);
}

function list(id, texts) {
  const items = texts.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  get(id).replaceChildren(...items);
}

function showProblems(problems) {
  list("problems", problems.slice(0, 50).map(({ text, reason }) => `Not spoken: “${text}” (${reason})`));
}

// Runs one task at a time, with the controls that show and stop it.
async function attempt(task) {
  if (underWay) return;
  const showBusy = (busy) => {
    if (!busy && document.activeElement === get("cancel")) get("speak").focus();
    get("cancel").hidden = get("progress").hidden = !busy;
    get("progress").removeAttribute("value");
  };
  underWay = new AbortController();
  showBusy(true);
  showProblems([]);
  say("");
  try {
    await task(underWay.signal);
  } catch (error) {
    const message = error instanceof TypeError ? "the server cannot be reached" : error.message;
    say(underWay.signal.aborted ? "cancelled" : message, !underWay.signal.aborted);
  }
  underWay = null;
  showBusy(false);
}

async function loadVoices(signal) {
  const { voices } = await (await ask("v1/audio/voices", { signal })).json();
  get("voice").replaceChildren(new Option("Automatic", "default"), ...voices.map(({ id }) => new Option(id, id)));
}

async function preview(signal) {
  const { phrases, more } = await (await sendDocument("api/reading", signal)).json();
  const spoken = phrases.filter((phrase) => phrase.spoken);
  list("reading", spoken.map(({ speaker, spoken }) => (speaker ? `${speaker}: ${spoken}` : spoken)));
  get("reading").hidden = !spoken.length;
  showProblems(phrases.flatMap((phrase) => phrase.problems));
  say(more ? "this is how it starts" : spoken.length ? "this is how it will be read" : "there is nothing to say");
}

async function speak(signal) {
  const name = (get("file").files[0]?.name ?? "speech").replace(/\.\w+$/, "");
  get("audio").pause();
  for await (const line of jsonLines(await sendDocument("api/narration", signal))) {
    if (line.error) throw new Error(line.error);
    if (line.stage) {
      if (!get("status").textContent.startsWith(line.stage)) say(line.stage);
      get("progress").value = line.done;
      continue;
    }
    get("audio").src = line.files["audio.mp3"];
    Object.assign(get("get-audio"), { href: line.files["audio.mp3"], download: `${name}.mp3` });
    Object.assign(get("get-subtitles"), { href: line.files["subtitles.vtt"], download: `${name}.vtt` });
    transcript.show(line.text, line.words);
    showProblems(line.problems);
    get("result").hidden = false;
    get("reading").hidden = true;
    say(`${line.words.length.toLocaleString()} words are ready`);
    get("audio").play().catch(() => {}); // A browser may want another click first.
  }
}

function showFile() {
  const hasFile = get("file").files.length > 0;
  get("text").disabled = hasFile;
  get("clear").hidden = !hasFile;
}

function onSubmit(id, task) {
  get(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(task);
  });
}

onSubmit("form", speak);
onSubmit("key-form", loadVoices);
get("preview").addEventListener("click", () => attempt(preview));
get("cancel").addEventListener("click", () => underWay?.abort());
get("file").addEventListener("change", showFile);
get("clear").addEventListener("click", () => {
  get("file").value = "";
  showFile();
  get("text").focus();
});
get("speed").addEventListener("input", ({ target }) => {
  get("speed-shown").textContent = target.valueAsNumber.toFixed(2);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") underWay?.abort();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) attempt(speak);
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind !== "drop") return;
    get("file").files = event.dataTransfer.files;
    showFile();
  });
}
attempt(loadVoices);
