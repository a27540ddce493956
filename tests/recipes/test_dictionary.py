import json

import pytest

from recipes.dictionary import build, read_cmudict
from recipes.misaki import read_misaki, sound_alike

SAMPLE = """\
a.m. EY2 EH1 M
eye AY1
eyewitness AY1 W IH1 T N AH0 S
nineteen N AY1 N T IY1 N
soft S AA1 F T
soft(2) S AO1 F T
tasty T EY1 S T IY2 # a remark
viii V AY1
whale HH W EY1 L
witness W IH1 T N AH0 S
"""


def test_each_word_gets_its_usual_pronunciation(tmp_path):
    (tmp_path / "cmudict.dict").write_text(SAMPLE, encoding="utf-8")
    entries = build(read_cmudict(tmp_path / "cmudict.dict"), {}, [])
    assert entries["eyewitness"] == "AY1 W IH2 T N AH0 S"
    assert entries["nineteen"] == "N AY2 N T IY1 N"
    assert entries["soft"] == "S AO1 F T"
    assert entries["tasty"] == "T EY1 S T IY0"
    assert entries["whale"] == "W EY1 L"
    assert entries["of"] == "AH0 V"
    assert not {"a.m.", "viii"} & entries.keys()


def test_misaki_mends_rare_words_and_chosen_ones(tmp_path):
    said = {"beret": "bəɹˈA", "catch": "kˈɛʧ", "cyclone": "sˈIklˌOn", "Aleppo": "əlˈɛpO"}
    (tmp_path / "gold.json").write_text(json.dumps(said | {"unheard": "ʌnhˈɜɹd"}), encoding="utf-8")
    variants = {
        "beret": ["B EH1 R AH0 T"],
        "berets": ["B EH1 R AH0 T S"],
        "catch": ["K AE1 CH"],
        "cyclone": ["S IH0 K L OW1 N"],
    }
    entries = build(variants, read_misaki(tmp_path / "gold.json"), ["catch", "cyclone", "aleppo"])
    assert entries["berets"] == "B ER0 EY1 Z"
    assert entries["catch"] == "K AE1 CH"
    assert entries["cyclone"] == "S AY1 K L OW2 N"
    assert entries["aleppo"] == "AH0 L EH1 P OW0"
    assert "unheard" not in entries


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("R EY1 D IY0 OW2", "R EY1 D IY0 OW0", True),
        ("AE1 N Y UW0 AH0 L", "AE1 N Y AH0 W AH0 L", True),
        ("D IH0 S AY1 D", "D AH0 S AY1 D", True),
        ("V EH1 G AH0 N", "V IY1 G AH0 N", False),
        ("L EH1 JH IH0 T", "L AH0 JH IH1 T", False),
        ("S IH1 M Y AH0 L AH0 T", "S IH1 M Y AH0 L EY2 T", False),
    ],
)
def test_notation_is_no_disagreement(first, second, alike):
    assert sound_alike(first, second) is alike
