"""The studio's page, in Chromium with light colours and in Firefox with dark ones."""

import pytest

httpx = pytest.importorskip("httpx")
Keys = pytest.importorskip("selenium.webdriver").Keys

TEXT = "Type or paste text"
HTML = '<img src=x onerror="document.title=1">'
FILLER = "\n\n".join(f"Line {number} goes on and on, as such lines do." for number in range(60))
BOOK = f"""# Harbour

## One

Ready 🎉 and *steady*. We left at dawn. The tide was low.

{FILLER}

Farewell.

## Two

Zorblax paid $5. Nobody saw Zorblax again.

```
print(secret)
```

{FILLER.replace("Line", "Row")}
"""
SCRIPT = "Ann: Did you hear it? I did.\n\nBob: I heard nothing. [laughs] Truly.\n\nAnn: Listen."
MARKED = "document.querySelector('article [aria-current]')"
IS_IN_VIEW = f"""
const {{ x, y, width, height }} = {MARKED}.getBoundingClientRect();
return document.elementFromPoint(x + width / 2, y + height / 2) === {MARKED};
"""


def speak(page, text, button="Speak"):
    page.fill(TEXT, text)
    page.press(button)
    page.wait(f"return {MARKED}")


def preview(page, text):
    speak(page, text, "Show how it will be read")


def marked(page, word):
    page.wait(f"return {MARKED}?.textContent === arguments[0]", word)


def note_marks(page):
    """Keeps each marked word, since a busy machine may look too late to see one."""
    page.run(f"""window.marks = [];
        new MutationObserver(() => marks.push({MARKED}?.textContent))
          .observe(document.body, {{ subtree: true, attributeFilter: ["aria-current"] }});""")


def hearing(page, act, player="sample"):
    """Does something, and waits for a new sound to play."""
    audio = f"document.getElementById('{player}')"
    before = page.run(f"return {audio}.src")
    act()
    page.wait(f"return {audio}.src !== arguments[0] && {audio}.played.length", before)


def test_listening_starts_at_a_word_goes_on_across_chapters_and_follows(page):
    preview(page, BOOK)
    assert page.run("return document.querySelector('article em').textContent") == "steady"
    assert page.run("return document.querySelectorAll('article h2').length") >= 2
    page.wait("return document.querySelector('[data-said$=dollars]')")
    page.select("Speed", "2×")
    note_marks(page)
    hearing(page, lambda: page.click_word("Farewell"), "speech")
    page.wait(f"return {MARKED}.parentElement.textContent.startsWith('Row')")
    assert page.run("return marks[0]") == "Farewell"
    assert (
        page.run("return document.querySelector('nav [aria-current=location]').innerText") == "Two"
    )
    page.resize(360, 640)
    page.wait(IS_IN_VIEW)

    page.run("document.querySelector('#scroller').scrollTop = 0")
    page.wait("return marks.length > arguments[0] + 2", page.run("return marks.length"))
    assert page.run("return document.querySelector('#scroller').scrollTop") == 0
    page.press("Back to the spoken word")
    page.wait(IS_IN_VIEW)


def test_it_works_by_keyboard_and_media_keys_and_keeps_the_position(page):
    page.run("""const set = navigator.mediaSession.setActionHandler; window.media = {};
        navigator.mediaSession.setActionHandler = function (name, action) {
          set.call(this, name, (media[name] = action)); };""")
    preview(page, BOOK)
    page.keys("n")
    for keys, word in [("n", "Two"), (Keys.RIGHT, "Zorblax"), (Keys.SHIFT + Keys.RIGHT, "paid")]:
        if page.run(f"return {MARKED}.textContent") != word:
            page.keys(keys)
        marked(page, word)
    page.run("media.nexttrack()")
    marked(page, "Nobody")
    page.driver.refresh()
    marked(page, "Nobody")
    page.wait(IS_IN_VIEW)
    page.keys(Keys.LEFT)
    marked(page, "Zorblax")
    hearing(page, lambda: page.keys(Keys.SPACE), "speech")
    page.keys(Keys.SPACE)
    page.control("Play")
    page.keys("c")
    page.control("Respelling")
    page.keys(Keys.ESCAPE)
    assert page.run("return document.activeElement.textContent") == "Correct"


def test_corrections_are_heard_undone_and_shared_by_two_tabs(page, check_access):
    preview(page, BOOK.replace(FILLER, "").partition("Row")[0])
    page.press("Correct")
    hearing(page, lambda: page.press("Zorblax"))
    page.fill("Respelling", "the captain")
    hearing(page, lambda: page.press("Fix everywhere"))
    page.see("the captain paid five dollars")
    check_access()

    first, address = page.driver.current_window_handle, page.driver.current_url
    page.driver.switch_to.new_window("tab")
    page.driver.get(address)
    page.press("Left out: code")
    page.press("Keep all code")
    is_kept = "return document.querySelector('article').lastChild.innerText === 'print(secret)'"
    page.wait(is_kept)
    page.driver.switch_to.window(first)
    page.wait(is_kept)

    hearing(page, lambda: page.click_word("tide"))
    page.see("the tide was low")
    hearing(page, lambda: page.press("Stress word"))
    hearing(page, lambda: page.press("Take again"))
    page.driver.refresh()
    page.press("Undo")
    page.see("Undone: Made take 2.")
    page.press("Correct")
    page.press("Your corrections")
    assert all(each in page.text() for each in ("“tide” stressed", "the captain", "print(secret)"))
    assert "stressed, take" not in page.text()


def test_a_script_is_cast_and_exported_while_its_tab_is_away(page, server, check_access):
    page.resize(360, 640)
    check_access()
    preview(page, SCRIPT)
    assert page.run("return document.querySelector('article del').textContent") == "[laughs]"
    page.press("Cast")
    hearing(page, lambda: page.select("Ann", "Ivy"))
    check_access()
    page.press("Browse voices for Bob")
    hearing(page, lambda: page.press("Hear Owen"))
    check_access()
    page.select("First voice", "Owen")
    page.select("Second voice", "Dean")
    hearing(page, lambda: page.press("Use the blend"))
    assert page.control("Bob").get_property("value") == "owen(5)+dean(5)"

    page.press("Export")
    page.press("Start export")
    page.see("MP3 is")
    address = page.driver.current_url
    page.driver.get(f"{server.url}/health")
    page.driver.get(address)
    page.press("Export")
    for link, start in {"Download the audio": b"ID3", "Download the subtitles": b"WEBVTT"}.items():
        assert httpx.get(page.control(link).get_property("href")).content.startswith(start)
    check_access()


def test_documents_stay_text_and_are_renamed_and_deleted(page):
    page.drop(
        {
            f"{HTML}.txt": f"Say {HTML} now.".encode(),
            "picture.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
        }
    )
    page.see("Added 1 document to the library. picture.png is not a document; add a text")
    page.press(HTML)
    page.see(f"Say {HTML} now.")
    assert page.driver.title == f"{HTML} – Declaim"
    page.press("Library")
    page.press(f"Rename {HTML}")
    page.fill("Title", "<b>Mine</b>")
    page.press("Rename")
    page.see("<b>Mine</b>")
    assert not page.run("return document.querySelector('b, [onerror]')")
    page.press("Delete <b>Mine</b>")
    page.press("Delete")
    page.see("Deleted.")
    assert "Mine" not in page.text()


def test_a_guest_with_the_key_is_spoken_to_and_nothing_is_kept(blank, start, tmp_path):
    with start("--api-key", "it's", "--library", str(tmp_path)) as server:
        blank.driver.get(server.url)
        blank.see("needs its API key")
        assert "wrong" not in blank.text()
        blank.fill("API key", "it’s")
        blank.press("Unlock")
        blank.see("That key is wrong. It has a curly quotation mark")
        blank.fill("API key", "it's")
        hearing(blank, lambda: speak(blank, "Hello."), "speech")
        blank.see("1 word ·")
        blank.see("Finished")
        blank.driver.refresh()
        blank.see("Nothing that you add here is kept")
        blank.select("Voice", "Miles")
        blank.drop({"huge.txt": b"Hi. " + " or ".join(["東京"] * 70).encode()})
        blank.press("70 parts cannot be spoken")
        assert (
            blank.run("return document.querySelectorAll('[aria-label=\"Not spoken\"] li').length")
            == 70
        )
        bottom = "return document.querySelector('#player').getBoundingClientRect().bottom"
        assert round(blank.run(bottom)) <= 650
        assert [path.name for path in tmp_path.iterdir()] == ["token"]


def test_a_recording_is_sent_for_training_only_with_consent(page):
    page.run("""const real = fetch; window.fetch = async (address, options) => {
        if (!address.includes("library/voices")) return real(address, options);
        const sound = await new OfflineAudioContext(1, 1, 8000)
          .decodeAudioData(await options.body.arrayBuffer());
        window.sent = [...(window.sent ?? []), [address, sound.duration]];
        return new Response("null"); };""")
    page.press("Voices")
    page.press("Record")
    page.wait(
        "return /Stop recording[^]*[2-9] s/.test(document.querySelector('#gallery').innerText)"
    )
    page.press("Stop recording")
    page.see("seconds of the script")
    page.fill("Name of the voice", "My voice")
    page.press("Train the voice")
    page.press("It is my own voice")
    page.press("Train the voice")
    [(address, seconds)] = page.wait("return window.sent")
    assert "name=My-voice&consent=own" in address and "script=The+morning" in address
    assert seconds > 0.5


def test_the_gallery_shows_a_trainings_end_whichever_request_learns_of_it(page):
    report = """window.training = arguments[0];
        return import("./page/api.js").then((api) => api.loadOverview());"""
    page.run("""const real = fetch; window.fetch = async (address, options) => {
        const response = await real(address, options);
        if (!address.includes("overview")) return response;
        return Response.json({ ...(await response.json()), training: window.training }); };""")
    page.run(report, {"name": "me", "job": {"stage": "Listening", "done": 0}})
    page.press("Voices")
    page.see("Me is learning")
    page.run(report, {"name": "me", "error": "there is too little speech"})
    page.see("too little speech")
    assert "is learning" not in page.text()
