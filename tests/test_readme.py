"""The README's examples, run as they are written, on small stand-ins for a user's files."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

import declaim
from declaim.cli import COMMANDS, main
from declaim.voices import find_voice

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
LINES = re.findall(
    r"declaim ((?:say|narrate|read|serve|train|import) [^`\n]*|serve)$", README, re.M
)
SENTENCE = "Mister Quixby crossed the frozen lake."
EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
    "book.opf": "<package><manifest>"
    '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    '</manifest><spine><itemref idref="a"/></spine></package>',
    "a.xhtml": f"<html><body><h1>One</h1><p>{SENTENCE}</p></body></html>",
}


@pytest.fixture(autouse=True)
def _a_users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with zipfile.ZipFile("book.epub", "w") as book:
        for name, text in EPUB.items():
            book.writestr(name, text)


@pytest.mark.parametrize("line", LINES)
def test_each_command(line, monkeypatch, capsys):
    words, played = shlex.split(line.partition(">")[0], comments=True), []
    if extra := COMMANDS[words[0]].extra:
        pytest.importorskip({"train": "torch", "serve": "fastapi"}[extra])
    if ".m4b" in line and not shutil.which("ffmpeg"):
        pytest.skip("FFmpeg is not installed")
    monkeypatch.setattr("declaim.audio.playback.play", lambda blocks, rate: played.extend(blocks))
    if words[0] == "serve":
        monkeypatch.setattr("declaim.server.running.serve", lambda _, http, *rest: http.close())
        words += ["--port", "0"]
    elif words[0] == "train":
        Path(words[1]).mkdir()
        declaim.load_voice().say(SENTENCE).save(Path(words[1], "1.wav"))
        Path(words[1], "1.txt").write_text(SENTENCE)
        words += ["--steps", "1"]
    elif words[0] == "import":
        from benchmarks.harness.nvidia_layout import save_as_nvidia
        from declaim.models.storage import load_model

        stored = find_voice("tacotron2")
        save_as_nvidia(load_model(stored), stored.card.symbols, Path(words[1]))
    assert main(words) == 0
    assert (
        Path(words[words.index("-o") + 1]).exists()
        if "-o" in words
        else played or capsys.readouterr().out
    )


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_python_example(page):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    exec(example, {})
    assert Path("revenue.wav").stat().st_size > 50_000


def test_every_link_within_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        text = re.sub(r"`[^`\n]*`|```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
