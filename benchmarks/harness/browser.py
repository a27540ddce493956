"""The studio's page in headless Chromium or Firefox, driven as a user would drive it."""

import os
import shutil
import time
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
_PATIENCE_SECONDS = 120
_CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --autoplay-policy=no-user-gesture-required"
    " --use-fake-device-for-media-stream --use-fake-ui-for-media-stream"
)
_FIREFOX_PREFERENCES: dict[str, int | bool] = {
    "media.autoplay.default": 0,
    "media.cubeb.force_mock_context": True,  # A sound card that needs no hardware.
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "layout.css.prefers-color-scheme.content-override": 0,  # Dark, where Chromium is light.
}
_CONTROL = """
const nameOf = (each) => each.ariaLabel ?? (each.labels?.[0] ?? each).textContent.trim();
const within = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
const controls = [...within.querySelectorAll("a, button, input, select, summary, textarea")];
const alike = controls.filter((x) => nameOf(x).startsWith(arguments[0]) && x.checkVisibility());
return alike.find((each) => nameOf(each) === arguments[0]) ?? alike[0];
"""
_DROP = """
const dataTransfer = new DataTransfer();
for (const [name, base64] of arguments[0]) {
  dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
}
document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
return performance.now();
"""
_PLACE_OF_WORD = """
const texts = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
while (texts.nextNode()) {
  const node = texts.currentNode, at = node.data.search(`\\\\b${arguments[0]}\\\\b`);
  if (at < 0) continue;
  const range = new Range();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  const scroller = document.querySelector("#scroller");
  scroller.scrollTop += range.getBoundingClientRect().top - scroller.offsetTop - 80;
  const { x, y, width, height } = range.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}
"""


class Page:
    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver

    def run(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def wait(self, script: str, *arguments: object) -> Any:
        """Run a script until it returns something."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (result := self.run(script, *arguments)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{script} {arguments}; the page says: {self.text()[:2000]}")
            time.sleep(0.05)
        return result

    def text(self) -> str:
        return str(self.run("return document.body.innerText"))

    def see(self, text: str) -> None:
        self.wait("return document.body.innerText.includes(arguments[0])", text)

    def control(self, name: str) -> WebElement:
        """The visible control that has this label, or else the first whose label starts so."""
        found: WebElement = self.wait(_CONTROL, name)
        return found

    def press(self, name: str) -> None:
        control = self.control(name)
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", control)
        control.click()

    def fill(self, name: str, text: str) -> None:
        self.run("arguments[0].value = arguments[1]", self.control(name), text)

    def select(self, name: str, label: str) -> None:
        Select(self.control(name)).select_by_visible_text(label)

    def keys(self, *keys: str) -> None:
        self.driver.switch_to.active_element.send_keys(*keys)

    def drop(self, files: Mapping[str, bytes]) -> float:
        """Returns the page's time, in milliseconds."""
        encoded = [(name, b64encode(data).decode()) for name, data in files.items()]
        return float(self.run(_DROP, encoded))

    def click_word(self, word: str) -> None:
        """Scroll to where it first stands in the document, and click it."""
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.wait(_PLACE_OF_WORD, word))  # type: ignore[no-untyped-call]
        actions.click().perform()

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport=size
        )


def missing_programs(browser: str) -> list[str]:
    return [name for name in PROGRAMS[browser] if not shutil.which(name)]


@contextmanager
def open_browser(browser: str) -> Iterator[Page]:
    """`browser` is one of PROGRAMS. Nothing is downloaded."""
    program, driver_program = (shutil.which(name) or name for name in PROGRAMS[browser])
    driver: WebDriver
    if browser == "chromium":
        chromium = webdriver.ChromeOptions()
        chromium.binary_location, chromium.enable_bidi = program, True
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in _CHROMIUM_FLAGS.split() + ["--no-sandbox"] * is_root:
            chromium.add_argument(flag)
        driver = webdriver.Chrome(chromium, webdriver.ChromeService(driver_program))
    else:
        firefox = webdriver.FirefoxOptions()
        firefox.binary_location, firefox.enable_bidi = program, True
        firefox.add_argument("-headless")
        for name, value in _FIREFOX_PREFERENCES.items():
            firefox.set_preference(name, value)
        driver = webdriver.Firefox(firefox, webdriver.FirefoxService(driver_program))
    with driver:
        driver.set_script_timeout(_PATIENCE_SECONDS)
        yield Page(driver)
