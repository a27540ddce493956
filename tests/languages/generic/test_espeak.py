from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("espeakng_loader")

from declaim.text import read_text, spoken_words
from declaim.text.lexicon import Lexicon


def sounds(text, language):
    return ["".join(word.phonemes) for word in spoken_words(text, language=language)]


def test_liaison_stays_with_the_first_word_and_stops_at_punctuation():
    text = "Les amis, les, amis"
    assert sounds(text, "fr") == ["lez", "amˈi", "lˈe", "amˈi"]
    assert [text[slice(*word.span)] for word in spoken_words(text, language="fr")][:2] == [
        "Les",
        "amis",
    ]


def test_words_that_espeak_joins_or_parts_keep_their_own_phonemes():
    assert sounds("Es ist gut", "de") == ["ɛs", "ɪst", "ɡˈuːt"]
    assert sounds("Tout le monde", "fr") == ["tu", "l", "mˈɔ̃d"]
    assert sounds("Vieni stasera qui", "it")[1:] == ["stˌasˈera", "kwˈi"]


def test_espeaks_signs_become_the_inventorys():
    assert spoken_words("fatto", language="it")[0].phonemes == ("f", "ˈa", "t", "t", "o")
    assert spoken_words("pão", language="pt")[0].phonemes == ("p", "ˈɐ̃", "ũ")
    assert sounds("Räuber", "de") == ["ʁˈɔɪbɐ"]


def test_a_lexicon_takes_ipa_and_respellings():
    lexicon = Lexicon()
    lexicon.add("Nguyen", "/ŋwˈin/")
    lexicon.add("SNCF", "société")
    (phrase,) = read_text("Nguyen aime la SNCF.", lexicon, language="fr")
    assert phrase.words[0].phonemes == ("ŋ", "w", "ˈi", "n")
    assert phrase.as_spoken() == "nguyen aime la société."


def test_threads_do_not_mix_their_languages():
    jobs = [(f"Animal original {n}", code) for n in range(40) for code in ("es", "fr", "de")]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda job: sounds(*job), jobs))
    assert together == [sounds(*job) for job in jobs]
