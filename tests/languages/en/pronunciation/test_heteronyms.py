import re
from pathlib import Path

from declaim.core.arpabet import PHONES, to_arpabet
from declaim.core.script import Mark
from declaim.languages.en.pronunciation.heteronyms import WEIGHTS_FILE, choose_sense, heteronyms
from declaim.languages.en.pronunciation.sentence import pronounce
from declaim.languages.items import Item


def phones_of_starred(text):
    matches = list(re.finditer(r"(\*?)([A-Za-z']+)([,.;:?!]?)", text))
    words = [
        Item(m[2].lower(), *m.span(), mark=Mark.COMMA if m[3] else Mark.NONE, written=m[2])
        for m in matches
    ]
    pronounce(words)
    starred = words[[match[1] for match in matches].index("*")]
    return " ".join(to_arpabet(starred.phonemes, "en"))


def test_sentences_of_many_kinds():
    lines = Path(__file__).with_name("heteronyms.txt").read_text(encoding="utf-8").splitlines()
    cases = [line.split("|") for line in lines[1:]]
    wrong = {text for text, phones in cases if phones_of_starred(text) != phones}
    assert wrong <= {
        "Keep the two piles *separate.",
        "You can watch the match *live on our channel.",
        "Tools *used to build it survive.",
    }


def test_every_heteronym_has_different_well_formed_sounds():
    assert len(heteronyms()) > 200
    for word, senses in heteronyms().items():
        assert len({sense.phones for sense in senses}) > 1, word
        for sense in senses:
            assert set(sense.phones) <= set(PHONES), word
            assert "".join(sense.phones).count("1") == 1, word


def test_every_heteronym_is_pronounced_alone():
    for word in heteronyms():
        assert choose_sense([Item(word, 0, 0)], 0), word


def test_two_names_are_a_plural_subject():
    assert phones_of_starred("Tom and Ann *use pencils.") == "Y UW1 Z"


def test_a_sense_that_only_the_training_data_knows():
    assert phones_of_starred("He studied in *Bologna for a year.") == "B AH0 L OW1 N Y AH0"
    assert phones_of_starred("They plot to *overthrow the king.") == "OW2 V ER0 TH R OW1"


def test_the_weights_fit_the_table_of_senses():
    lines = WEIGHTS_FILE.read_text(encoding="ascii").splitlines()
    for table in (line.split()[0] for line in lines if line[0].isalpha()):
        word, number = table.split(".")
        assert int(number) < len({sense.phones for sense in heteronyms()[word]}), table
