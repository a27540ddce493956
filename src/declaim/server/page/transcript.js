// The narrated text, with the word that is being spoken marked. Text only ever becomes text nodes.

const PARAGRAPH_CHARACTERS = 1500;

export class Transcript {
  #words = [];
  #current = null;

  constructor(element, audio) {
    this.element = element;
    this.audio = audio;
    element.addEventListener("click", (event) => {
      const word = this.#words[event.target.dataset.index];
      if (word) this.#jumpTo(word).play();
    });
    element.addEventListener("keydown", (event) => this.#press(event));
    audio.addEventListener("timeupdate", () => this.#mark());
    audio.addEventListener("play", () => this.#follow());
  }

  // Each of `times` is [start, end, from, to], the last two counting code points of `text`.
  show(text, times) {
    const characters = Array.from(text);
    const slice = (from, to) => characters.slice(from, to).join("");
    const paragraphs = [document.createElement("p")];
    let [shown, opened] = [0, 0];
    this.#words = [];
    for (const { start, from, to } of writtenWords(times)) {
      const [rest, ...more] = slice(shown, from).split(/\r?\n\s*\n/);
      paragraphs.at(-1).append(rest);
      // Only the paragraphs in view are laid out, so a book on one line must be cut too.
      if (more.length || (from - opened > PARAGRAPH_CHARACTERS && /[.!?]\s/.test(rest))) {
        paragraphs.push(document.createElement("p"));
        paragraphs.at(-1).append(more.join("\n").trimStart());
        opened = from;
      }
      const element = document.createElement("span");
      element.textContent = slice(from, to);
      element.dataset.index = this.#words.length;
      paragraphs.at(-1).append(element);
      this.#words.push({ start, element });
      shown = to;
    }
    paragraphs.at(-1).append(slice(shown));
    this.element.replaceChildren();
    for (const paragraph of paragraphs) this.element.append(paragraph);
  }

  #indexNow() {
    let [low, high] = [-1, this.#words.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#words[middle].start <= this.audio.currentTime + 0.005) low = middle;
      else high = middle;
    }
    return low;
  }

  #mark() {
    const element = this.#words[this.#indexNow()]?.element;
    if (element === this.#current) return;
    this.#current?.classList.remove("now");
    this.#current = element;
    if (!element) return;
    element.classList.add("now");
    const [word, box] = [element, this.element].map((each) => each.getBoundingClientRect());
    if (word.top < box.top || word.bottom > box.bottom) {
      this.element.scrollTop += word.top - box.top - box.height / 3;
    }
  }

  // `timeupdate` comes only four times a second, and short words would be missed.
  #follow() {
    this.#mark();
    if (!this.audio.paused) requestAnimationFrame(() => this.#follow());
  }

  #jumpTo(word) {
    this.audio.currentTime = word.start;
    this.#mark();
    return this.audio;
  }

  #press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const word = this.#words[this.#indexNow() + step];
      if (word) this.#jumpTo(word);
    } else if (event.key === " " || event.key === "Enter") {
      this.audio[this.audio.paused ? "play" : "pause"]();
    } else {
      return;
    }
    event.preventDefault();
  }
}

// The words said for one written item, such as "$5 million", overlap in the text.
function writtenWords(times) {
  const words = [];
  for (let [start, , from, to] of times) {
    while (words.length && from < words.at(-1).to) {
      const before = words.pop();
      [start, from, to] = [before.start, Math.min(from, before.from), Math.max(to, before.to)];
    }
    words.push({ start, from, to });
  }
  return words;
}
