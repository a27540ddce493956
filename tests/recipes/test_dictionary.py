from recipes.dictionary import build, read_cmudict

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
    entries = build(read_cmudict(tmp_path / "cmudict.dict"))
    assert entries["eyewitness"] == "AY1 W IH2 T N AH0 S"
    assert entries["nineteen"] == "N AY2 N T IY1 N"
    assert entries["soft"] == "S AO1 F T"
    assert entries["tasty"] == "T EY1 S T IY0"
    assert entries["whale"] == "W EY1 L"
    assert entries["of"] == "AH0 V"
    assert not {"a.m.", "viii"} & entries.keys()
