import re
import subprocess
import sys

import pytest

from declaim.documents import load_document
from declaim.errors import MissingExtraError
from declaim.languages import generic
from declaim.text import passages, read_script, read_text

FRENCH = "Le train est parti sans nous, et je ne sais pas quand il va revenir."
ENGLISH = "The train has left without us, and I do not know when it will come back."
needs_extra = pytest.mark.skipif(not generic.has_extra(), reason="needs the languages extra")


def page(tag, body):
    return f'<html lang="{tag}"><body><p>{body}</p></body></html>'


def languages(script, **options):
    return [phrase.language for phrase in read_script(script, **options)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (FRENCH, "fr"),
        ("El tren salió sin nosotros y no sé cuándo va a volver por la costa para vernos.", "es"),
        ("Der Zug ist ohne uns abgefahren, und ich weiß nicht, wann er wieder kommt.", "de"),
        ("Il treno è partito senza di noi e non so quando torna, ma lo aspetto.", "it"),
        ("O trem partiu sem nós, e eu não sei quando ele volta.", "pt"),
        ("De trein is zonder ons vertrokken en ik weet niet wanneer hij terugkomt.", "nl"),
        ("Поезд ушёл без нас, и я не знаю, когда он вернётся.", "ru"),
        ("火车没有等我们就开走了，我不知道它什么时候回来。", "zh"),
    ],
)
def test_the_text_shows_its_language(load, text, language):
    assert load(f"1\n\n{text}\n\n{text}").script.language == language


@pytest.mark.parametrize(
    "text",
    [
        "Hello.",
        "She had a certain je ne sais quoi, and the menu said that it was à la carte.",
        "Juana de la Cruz, Ludwig van Beethoven, Leonardo da Vinci, Otto von Bismarck,"
        " Andrea del Sarto, Vasco da Gama, Ortega y Gasset, Jan van der Meer, Guy de Maupassant",
        "12 44 1,024 3.5 99 100 2048 " * 10,
        "Vorrask quaffled zhlibbering grulp snerk blivet frumious wabe. " * 10,
        "The sign read 東京駅 and below it Станция.",
        "la la la la la la la la la la la la la la la la la la la la la la la la",
        "Espresso, cappuccino, latte macchiato, café au lait, chili con carne, pasta al dente.",
    ],
)
def test_odd_english_is_read_as_english(load, text):
    loaded = load(text)
    assert loaded.texts == [text.strip()]
    assert set(languages(loaded.script)) == {"en-US"}


def test_english_does_not_wait_for_the_identifier():
    code = (
        "import sys, declaim.documents as d, declaim.text as t;"
        f"[list(t.read_script(d.parse_plain_text(x))) for x in ('Hello.', {ENGLISH!r})];"
        "print([m for m in ('py3langid', 'babel', 'espeakng_loader') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("tag", "body", "language"),
    [
        ("fr-CA", "Bonjour, madame.", "fr"),
        ("fre", "Bonjour, madame.", "fr"),
        ("nl", "Goedemorgen.", "nl"),
        ("C", "Bonjour, madame.", None),
        ("xx", FRENCH, "fr"),
        ("en", FRENCH, "fr"),
        ("de", ENGLISH, "en"),
        ("en-GB", "Hello.", "en"),
    ],
)
def test_a_tag_counts_unless_it_is_invalid_or_contradicted(load, tag, body, language):
    assert load(page(tag, body), "a.html").script.language == language


@needs_extra
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('They wished us <i lang="fr-FR">bon voyage</i> and left.', ["en-US", "fr", "en-US"]),
        (f'{ENGLISH} She said, "{FRENCH}" Then she sat down.', ["en-US", "en-US", "fr", "en-US"]),
        (f'<span lang="de">{ENGLISH}</span> <span lang="de">Yes.</span>', ["en-US", "en-US"]),
        ('They wished us <i lang="la">ave atque vale</i> and left.', ["en-US"]),
    ],
)
def test_a_passage_is_read_in_the_supported_language_that_it_is_in(load, body, expected):
    script = load(page("en", f"{body}</p><p>{ENGLISH} {ENGLISH}"), "a.html").script
    assert languages(script)[:-2] == expected


@needs_extra
def test_the_users_choice_overrides_the_text_and_its_tags(load):
    script = load(page("fr", f'{FRENCH} <span lang="fr">{FRENCH}</span>'), "a.html").script
    assert languages(script) == ["fr", "fr"]
    assert languages(script, language="en-US") == ["en-US", "en-US"]


def test_without_the_extra_a_passage_is_narrated_and_a_document_is_refused(load, monkeypatch):
    for module in (generic, passages):
        monkeypatch.setattr(module, "has_extra", lambda: False)
    monkeypatch.setattr(passages, "load_language", passages.load_language.__wrapped__)
    monkeypatch.setattr("declaim.languages.registry.load_generic", generic.load_generic.__wrapped__)
    assert [phrase.language for phrase in read_text(f"{ENGLISH}\n\n{FRENCH}")] == ["en-US"] * 2
    with pytest.raises(MissingExtraError, match=r"'fr'.*\[languages\]"):
        read_script(load(FRENCH).script)


@needs_extra
@pytest.mark.parametrize(("language", "chapters"), [("es", 27), ("fr", 3), ("it", 15)])
def test_a_novel_is_read_in_its_language_with_its_chapters(shared, language, chapters):
    script = load_document(shared / "data" / "languages" / f"{language}-novel.txt")
    numbered = [each for each in script.chapters if re.match(r"[IVX]+\b|\w+ PARTIE", each.title)]
    assert (script.language, len(numbered)) == (language, chapters)
    phrases = list(read_script(script))
    assert {phrase.language for phrase in phrases} == {language}
    assert not [problem for phrase in phrases for problem in phrase.problems]
