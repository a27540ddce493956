/** Keeps the spoken word in view, until the listener scrolls away. */

const GLIDE_MILLISECONDS = 350;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Follower {
  isFollowing = true;
  #scroller;
  #target;
  #onChange;
  /** Where this last left the scroller. If it is elsewhere, the listener has moved it. */
  #top = 0;
  #frame = 0;
  #layout = "";

  /**
   * @param {HTMLElement} scroller
   * @param {() => Element | undefined} target
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(scroller, target, onChange, signal) {
    this.#scroller = scroller;
    this.#target = target;
    this.#onChange = onChange;
    this.#top = scroller.scrollTop;
    scroller.addEventListener("scroll", () => this.#isLeftAlone(), { signal, passive: true });
    const resized = new ResizeObserver(() => this.reveal(false));
    for (const each of [scroller, ...scroller.children]) resized.observe(each);
    signal.addEventListener("abort", () => resized.disconnect());
  }

  resume(glides = true) {
    this.#top = this.#scroller.scrollTop;
    this.#set(true);
    this.reveal(glides);
  }

  reveal(glides = true) {
    const word = this.#isLeftAlone() && this.#target()?.getBoundingClientRect();
    if (!word) return;
    const { top, height } = this.#scroller.getBoundingClientRect();
    if (word.top > top + 0.05 * height && word.bottom < top + 0.8 * height) return;
    const distance = word.top - top - 0.3 * height;
    const isSmooth =
      glides && !stillness.matches && !document.hidden && Math.abs(distance) < height;
    const [from, start] = [this.#scroller.scrollTop, performance.now()];
    const step = () => {
      const done = isSmooth ? Math.min(1, (performance.now() - start) / GLIDE_MILLISECONDS) : 1;
      if (!this.#isLeftAlone()) return;
      this.#scroller.scrollTop = from + distance * (1 - (1 - done) ** 3);
      this.#top = this.#scroller.scrollTop;
      if (done < 1) this.#frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#frame);
    step();
  }

  #isLeftAlone() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    // The browser itself scrolls when the text is laid out anew.
    if (this.#layout !== `${scrollHeight} ${clientHeight}`) this.#top = scrollTop;
    this.#layout = `${scrollHeight} ${clientHeight}`;
    if (Math.abs(scrollTop - this.#top) > 2) this.#set(false);
    return this.isFollowing;
  }

  /** @param {boolean} isFollowing */
  #set(isFollowing) {
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.#onChange();
  }
}
