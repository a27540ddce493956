"""The studio with a whole book: time to sound, smooth scrolling, and the server's memory."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.harness.bench import launch, parser_for
from benchmarks.harness.browser import PROGRAMS, Page, open_browser
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.material import Material
from benchmarks.harness.server import running_server

_LAST_STORY_WORDS = ("Rucastle", "mastiff")
"""Each first stands in the last story. The second is chosen while the book is being exported."""
_EXPORT_SECONDS = 5
_LONGEST_FRAME = 50
"""In milliseconds. A longer one is seen as a stutter."""
_NOTE_TIMES = """
window.times = {};
const note = (name) => () => (window.times[name] ??= performance.now());
document.querySelector("#speech").addEventListener("playing", note("sound"));
addEventListener("pointerdown", () => (window.times = { asked: performance.now() }), true);
addEventListener("drop", note("asked"), true);
"""
_SCROLL = """
const scroller = document.querySelector("#scroller"), gaps = [];
let last;
return new Promise((resolve) => requestAnimationFrame(function step(now) {
  if (last) gaps.push(now - last);
  last = now;
  scroller.scrollTop -= 80;
  gaps.length < 180 ? requestAnimationFrame(step) : resolve(gaps.sort((a, b) => a - b));
}));
"""


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--browser", choices=PROGRAMS, help="default: each in turn")
    arguments = parser.parse_args()
    book = Material(arguments.data, None).path("data/texts/sherlock-holmes.txt")
    browsers = [arguments.browser] if arguments.browser else list(PROGRAMS)
    results = [_measure(browser, book) for browser in browsers]
    limits = {
        "From the drop to sound, in ms": 3000,
        "From a word of the last story to sound, in ms": 1000,
        "95th percentile of the time between frames while scrolling, in ms": _LONGEST_FRAME,
        "From a word to sound during an export, in ms": 1000,
        "Peak memory of the server and its children, in MB": 500,
    }
    rows = (
        [name, *(f"{value:.0f}" for value in values), limit, met(max(values) < limit)]
        for (name, limit), *values in zip(limits.items(), *results, strict=True)
    )
    print_title("The studio")
    print_table("*The Adventures of Sherlock Holmes*", ["Measure", *browsers, "Limit", "Met"], rows)
    return 0


def _measure(browser: str, book: Path) -> list[float]:
    with (
        running_server() as server,
        open_browser(browser) as page,
        _watching_memory(server.process.pid) as sizes,
    ):
        page.resize(1366, 768)
        page.driver.get(server.studio_url)
        page.see("Library")
        page.run(_NOTE_TIMES)
        page.drop({book.name: book.read_bytes()})
        results = [_wait_for_sound(page)]
        page.click_word(_LAST_STORY_WORDS[0])
        results.append(_wait_for_sound(page))
        gaps = page.run(_SCROLL)
        results.append(gaps[len(gaps) * 95 // 100])
        page.press("Export")
        page.press("Start export")
        page.wait("return document.querySelector('#panel').innerText.includes('Speaking')")
        page.click_word(_LAST_STORY_WORDS[1])
        results.append(_wait_for_sound(page))
        time.sleep(_EXPORT_SECONDS)
        return [*results, max(sizes) / 1e6]


def _wait_for_sound(page: Page) -> float:
    return float(page.wait("return window.times.sound - window.times.asked || null"))


@contextmanager
def _watching_memory(pid: int) -> Iterator[list[int]]:
    def watch() -> None:
        while not stop.wait(0.1):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in (server, *server.children())))

    server, stop = psutil.Process(pid), threading.Event()
    sizes: list[int] = []
    threading.Thread(target=watch).start()
    try:
        yield sizes
    finally:
        stop.set()


if __name__ == "__main__":
    launch(main)
