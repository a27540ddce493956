import json
import re
from pathlib import Path

from declaim.core.arpabet import PHONES
from declaim.core.script import Mark
from declaim.languages.en.pronunciation import Spoken, pronounce
from declaim.languages.en.pronunciation.heteronyms import heteronyms


def phones_of_starred(text):
    matches = list(re.finditer(r"(\*?)([A-Za-z']+)([,.;:?!]?)", text))
    words = [Spoken(m[2].lower(), m[2], mark=Mark.COMMA if m[3] else Mark.NONE) for m in matches]
    index = [match[1] for match in matches].index("*")
    return " ".join(pronounce(words)[index].phones)


def test_sentences_of_many_kinds():
    lines = Path(__file__).with_name("heteronyms.txt").read_text(encoding="utf-8").splitlines()
    cases = [line.split("|") for line in lines[1:]]
    wrong = {text for text, phones in cases if phones_of_starred(text) != phones}
    assert wrong <= {
        "Keep the two piles *separate.",
        "You can watch the match *live on our channel.",
        "Tools *used to build it survive.",
    }


def test_acceptance_cases(shared):
    for line in (shared / "cases/heteronyms.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        starred = re.sub(rf"(?i)\b({case['word']})\b", r"*\1", case["text"])
        assert phones_of_starred(starred) in case["phones"], starred


def test_every_heteronym_has_different_well_formed_sounds():
    assert len(heteronyms()) > 200
    for word, senses in heteronyms().items():
        assert len({sense.phones for sense in senses}) > 1, word
        for sense in senses:
            assert set(sense.phones) <= set(PHONES), word
            assert "".join(sense.phones).count("1") == 1, word


def test_every_heteronym_is_pronounced_alone():
    for word in heteronyms():
        assert pronounce([Spoken(word, word)])[0].phones


def test_two_names_are_a_plural_subject():
    assert phones_of_starred("Tom and Ann *use pencils.") == "Y UW1 Z"


def test_an_accent_marks_the_noun():
    words = [Spoken("we", "We"), Spoken("resume", "résumé")]
    assert pronounce(words)[1].phones[:2] == ("R", "EH1")
