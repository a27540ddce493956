"""The web page, in headless Chromium."""

import re
import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

LOOKS_LIKE_HTML = 'Say <img src=x onerror="document.title=1"> and 🎉 <b>pay</b> $5 million today.'
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    """On a phone's screen. It must raise no error, and ask for nothing from elsewhere."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith((server.url, "data:")) or faults.append(r.url))
    page.goto(server.url)
    expect(page.locator("#voice")).to_have_value("default")
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert not faults


def test_text_is_previewed_spoken_and_followed_and_stays_text(page):
    page.fill("#text", LOOKS_LIKE_HTML)
    page.click("#preview")
    expect(page.locator("#reading")).to_contain_text("five million dollars")
    page.click("#speak")
    expect(page.locator("#transcript")).to_have_text(LOOKS_LIKE_HTML)
    expect(page.locator(".now")).to_have_count(1)
    assert (page.title(), page.locator("img, b").count()) == ("Declaim", 0)
    page.get_by_text("today", exact=True).click()
    expect(page.locator(".now")).to_have_text("today")
    assert page.evaluate("document.querySelector('audio').currentTime") > 3
    for link, start in {"#get-subtitles": b"WEBVTT", "#get-audio": b"ID3"}.items():
        with page.expect_download() as download:
            page.click(link)
        assert download.value.path().read_bytes().startswith(start)


def test_it_works_by_keyboard(page):
    page.keyboard.type("One two three.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_have_text("3 words are ready.")
    expect(page.locator(".now")).to_have_text("three")
    for _ in range(20):
        if page.evaluate("document.activeElement.id") != "transcript":
            page.keyboard.press("Tab")
    expect(page.locator("audio")).to_have_js_property("ended", True)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".now")).to_have_text("two")


def test_a_long_document_shows_progress_and_can_be_cancelled(page):
    book = "\n\n".join(f"This is paragraph {number} of a long book." for number in range(5000))
    for _ in range(3):  # More than the server takes at once, so each must have stopped.
        page.set_input_files(
            "#file", {"name": "book.md", "mimeType": "text/plain", "buffer": book.encode()}
        )
        page.click("#speak")
        expect(page.locator("#status")).to_have_text("Speaking.")
        expect(page.locator("#progress")).to_have_attribute("value", re.compile(r"0\.\d+"))
        page.click("#cancel")
        expect(page.locator("#status")).to_have_text("Cancelled.")


def test_a_dropped_file_that_cannot_be_read_is_named(page):
    transfer = page.evaluate_handle(
        "() => { const t = new DataTransfer(); t.items.add(new File(['x'], 'bad.epub')); return t }"
    )
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})
    page.click("#speak")
    expect(page.locator("#status")).to_contain_text("Bad.epub")
