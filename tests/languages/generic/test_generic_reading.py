import pytest

pytest.importorskip("espeakng_loader")

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.languages import cases, is_right, reading_of
from declaim.core.phonemes import PHONEMES
from declaim.core.script import Chapter, Hint, Mark, Paragraph, Reading, Script
from declaim.errors import UsageError
from declaim.languages.generic.table import tabled_languages
from declaim.text import read_script, read_text, spoken_words

PIECES = """0 1 21 1984 3,5 1.000 999999999999999999 12:30 1/2 ½ 31/02/2020 € R$ % km ° º . ,
- – / ' ’ x h XIV I V. M. Dr. etc. z.B. l' a@b.org é ß œ İ « »
„ “ ¿ ? ! ( ) + § ² ٣ Привет 東 😀 la der""".split()


@pytest.mark.parametrize(
    ("language", "text", "readings"),
    [(language, *case) for language in tabled_languages() for case in cases(language)],
)
def test_the_benchmarks_sentences(language, text, readings):
    assert is_right(reading_of(text, language), readings)


@pytest.mark.parametrize(
    ("language", "text", "phrases"),
    [
        ("fr", "« Viens ! » dit-il. Il pleut.", ["“viens!” dit-il.", "il pleut."]),
        ("fr", "– Es-tu là ? demanda-t-il.", ["es-tu là? demanda-t-il."]),
        ("es", "—¿Vienes? —dijo él.", ["vienes? dijo él."]),
        ("es", "Miró. —¿Vienes? —dijo él.", ["miró.", "vienes? dijo él."]),
        ("de", "„Komm!“, rief er. »Nein.«", ["“komm!” rief er.", "“nein.”"]),
        ("de", "Er kam am 3. Dann ging er.", ["er kam am dritten.", "dann ging er."]),
        ("de", "Dr. Alt kam am 3. Mai.", ["doktor alt kam am dritten mai."]),
        ("es", "Uvas, etc. Luego, nada.", ["uvas, etcétera.", "luego, nada."]),
        ("es", "Juan V. Gómez ve la letra V.", ["juan v gómez ve la letra v."]),
        ("fr", "M. le maire a 3 t-shirts.", ["monsieur le maire a trois t-shirts."]),
        ("fr", "1 c. à café de sel.", ["une cuillère à café de sel."]),
        ("fr", "2 c. à soupe d'huile.", ["deux cuillères à soupe d'huile."]),
        ("fr", "Voir 2 c, à gauche.", ["voir deux c, à gauche."]),
        ("de", "Es gilt 2³ < 9.", ["es gilt zwei hoch drei kleiner als neun."]),
        ("it", "Un po' di J. K. Rowling.", ["un po di j k rowling."]),
    ],
)
def test_quotations_initials_and_the_ends_of_sentences(language, text, phrases):
    assert [phrase.as_spoken() for phrase in read_text(text, language=language)] == phrases


@pytest.mark.parametrize(
    ("language", "falling", "rising"),
    [
        ("es", "Juan, ¿por qué no vienes?", "¿Sabes que viene?"),
        ("fr", "Qu'est-ce que tu veux ?", "Est-ce que tu viens ?"),
        ("it", "Dov'è la stazione?", "Vieni con noi?"),
        ("pt", "O que é isso?", "Você vem?"),
        ("de", "Und wo bist du?", "Weißt du, wo er ist?"),
    ],
)
def test_a_question_word_makes_a_question_fall(language, falling, rising):
    assert spoken_words(falling, language=language)[-1].mark is Mark.WH_QUESTION
    assert spoken_words(rising, language=language)[-1].mark is Mark.QUESTION


@pytest.mark.parametrize(
    ("reading", "said"),
    [(Reading.DIGITS, "dos uno"), (Reading.ORDINAL, "vigésimo primero")],
)
def test_a_writer_may_say_how_to_read_a_number(reading, said):
    paragraph = Paragraph((0, 2), hints=(Hint((0, 2), reading),))
    (phrase,) = read_script(Script("21", (Chapter("", (paragraph,)),)), language="es")
    assert phrase.as_spoken() == f"{said}."


def test_a_language_with_no_table_is_read_by_espeak_alone():
    words = spoken_words("Het kost 12 euro.", language="nl-BE")
    assert [(word.word, word.language) for word in words][2] == ("12", "nl")
    assert "".join(words[2].phonemes).startswith("t")
    assert [word.word for word in spoken_words("नमस्ते दुनिया", language="hi")] == ["नमस्ते", "दुनिया"]
    with pytest.raises(UsageError, match="'qq'"):
        spoken_words("Hello", language="qq")


def test_another_script_is_reported():
    (phrase,) = read_text("Le mot Привет est russe.", language="fr")
    assert phrase.as_spoken() == "le mot est russe."
    assert [problem.text for problem in phrase.problems] == ["Привет"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.sampled_from([*tabled_languages(), "nl"]),
    st.lists(st.sampled_from([*PIECES, *" " * 20]), max_size=12).map("".join),
)
def test_every_digit_and_latin_letter_is_in_a_word_with_phonemes(language, text):
    words = spoken_words(text, language=language)
    assert all(word.phonemes and set(word.phonemes) <= set(PHONEMES) for word in words)
    assert [word.span for word in words] == sorted(word.span for word in words)
    covered = {at for word in words for at in range(*word.span)}
    assert all(at in covered for at, x in enumerate(text) if x.isascii() and x.isalnum())
