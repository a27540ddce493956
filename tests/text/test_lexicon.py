import contextlib
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import to_arpabet
from declaim.core.phonemes import PHONEMES
from declaim.core.script import Reading
from declaim.errors import LexiconError
from declaim.text import read_text
from declaim.text.guessed import format_guessed
from declaim.text.lexicon import Lexicon, load_lexicon
from declaim.text.lexicon_file import MAX_FILE_BYTES


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "names.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_lexicon(path)

    return load


def found(lexicon, text):
    return [(text[slice(*hint.span)], value(hint)) for hint in lexicon.hints(text, (0, len(text)))]


def value(hint):
    if hint.reading is Reading.ALIAS:
        return hint.value
    return " ".join(to_arpabet(tuple(hint.value.split()), "en"))


@pytest.mark.parametrize(
    "content",
    [
        "Zoë = Z OW1 IY0",
        "# names\r\n\r\n  zoe=z ow1 iy0  # her own way\r\n",
        "Zoë\tZ OW1 IY0\t\r",
        "Zoë: /Z OW IY/",
        "Zoë -> ZOH-ee",
        "```text\n\x1b[32mZoë = ZOH-ee\x1b[0m\n```",
        "Zoë - zoh-ee",
        "Zoe  Z OW1 IY0",
        "zoe Z OW1 IY0",
        'My names,,\n,,\nWord,Pronunciation,Notes\n"Zoë","Z OW1 IY0","a girl, aged 6"',
        ",Notes,Respelling,Name\n,,ZOH-ee,Zoë",
        "sep=;\nword;phones\nZoë;Z OW1 IY0;",
        "Zoë\u00a0=\u00a0“Z\u00a0OW1 IY0”",
        "Zoe\u0308 = Z OW1 IY0\nZoe\u0308 = Z OW1 IY0",
        *("Zoë = Z OW1 IY0\r\n".encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_a_file_is_read_however_it_was_typed_or_saved(load, content):
    assert found(load(content), "Ask Zoë.") == [("Zoë", "Z OW1 IY0")]


@pytest.mark.parametrize(
    ("said", "phones"),
    [
        ("her-MY-oh-nee", "HH ER0 M AY1 OW0 N IY0"),
        ("shih-VAWN", "SH IH0 V AO1 N"),
        ("koo-ber-NET-eez", "K UW0 B ER0 N EH1 T IY0 Z"),
        ("GEE-zuh", "G IY1 Z AH0"),
        ("luh-STRADE", "L AH0 S T R EY1 D"),
        ("SEER-sha", "S IH1 R SH AH0"),
        ("HH AH L OW", "HH AH0 L OW1"),
        ("{SH}", "SH"),
    ],
)
def test_sounds(load, said, phones):
    assert found(load(f"x = {said}"), "x") == [("x", phones)]


@pytest.mark.parametrize("said", ["sequel", "S Q L", "S-Q-L", "version 2, beta", "B2 bomber"])
def test_ordinary_words_are_an_alias(load, said):
    (hint,) = load(f"SQL = {said}").hints("in sql", (0, 6))
    assert (hint.span, hint.reading, hint.value) == ((3, 6), Reading.ALIAS, said)


def test_the_longest_entry_wins_and_only_whole_words_match(load):
    lexicon = load("York = yawk\nNew York = the city\nC# = see sharp\ndon = dawn\nhi = hello")
    assert found(lexicon, "New\nYork, Yorkshire, New. York; C#, C #, don't, his") == [
        ("New\nYork", "the city"),
        ("York", "yawk"),
        ("C#", "see sharp"),
    ]


def test_each_word_of_a_respelled_phrase_keeps_its_span(load):
    assert found(load("Van Gogh = van GOH-uh"), "Van Gogh's") == [
        ("Van", "V AE1 N"),
        ("Gogh's", "G OW1 AH0 Z"),
    ]


def test_possessives_and_plurals_follow(load):
    lexicon = load("Blix = B L IY1 K S\nSQL = sequel")
    assert found(lexicon, "Blix’s Blixes BLIX'LL SQLs SQL's") == [
        ("Blix’s", "B L IY1 K S IH0 Z"),
        ("Blixes", "B L IY1 K S IH0 Z"),
        ("BLIX'LL", "B L IY1 K S AH0 L"),
        ("SQLs", "sequels"),
        ("SQL's", "sequel's"),
    ]


def test_other_entries_match_in_any_case(load):
    lexicon = load("NGUYEN  W IH1 N\nZorblat = zor\nFBI = bureau")
    assert [text for text, _ in found(lexicon, "Nguyen zorblat fbi")] == [
        "Nguyen",
        "zorblat",
        "fbi",
    ]


def test_capitals_keep_a_name_from_catching_an_ordinary_word(load):
    lexicon = load("US = you ess\nNice = niece\nreading = reeding\nReading = redding")
    assert found(lexicon, "us Us US nice Nice NICE reading Reading") == [
        ("US", "you ess"),
        ("Nice", "niece"),
        ("NICE", "niece"),
        ("reading", "reeding"),
        ("Reading", "redding"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Hermione", "needs both"),
        ("this line has no separator", "needs both"),
        ("Hermione =", "needs both"),
        ("= her-MY-oh-nee", "needs both"),
        ("Hermione,hermy,a witch", "has more than"),
        ("Hermione = HH ER0 M XX1", "'XX1' is not an ARPAbet phone"),
        ("Hermione = HH ER3 M", "'ER3' is not an ARPAbet phone"),
        ("Hermione = H ER M IY", "'H' is not an ARPAbet phone"),
        ("Hermione = /hɜrˈmʘəni/", "'ʘ', which is no IPA"),
        ("Hermione = ???", "no pronunciation"),
        ("SQL = squirrel", "already has another"),
        ("a " * 33 + "= many", "32 words"),
        ("a" * 1001 + " = long", "1000 characters"),
    ],
)
def test_a_bad_line_is_named(load, line, cause):
    with pytest.raises(LexiconError, match=rf"names\.txt, line 3\b.*{cause}"):
        load(f"SQL = sequel\n\n{line}\n")


def test_files_that_are_no_lexicon_are_refused(load, tmp_path):
    with pytest.raises(LexiconError, match="cannot read"):
        load_lexicon(tmp_path / "missing.txt")
    with pytest.raises(LexiconError, match="binary data"):
        load(b"PK\x03\x04\x00\x00\x81")
    with pytest.raises(LexiconError, match="not plain text"):
        load(b"kettle\x00 = teapot\nSQL = sequel\n")
    with pytest.raises(LexiconError, match="larger than 5 MB"):
        load(b"\n" * (MAX_FILE_BYTES + 1))


def test_an_empty_file_changes_nothing(load):
    assert found(load(""), "Ask Zoë.") == []


def test_guessed_words_come_commonest_first_and_load_back(load):
    text = "Then Quibbix met Zörblat. Zörblat's dog met Zörblat."
    lines = list(format_guessed(read_text(text)))
    assert [(line.split()[0], line.split()[-1]) for line in lines] == [
        ("zorblat", "3"),
        ("quibbix", "1"),
    ]
    before, after = (list(read_text(text, lexicon)) for lexicon in (None, load("\n".join(lines))))
    assert [w.phones for p in after for w in p.words] == [w.phones for p in before for w in p.words]
    assert not list(format_guessed(after))


def test_frequent_names_are_listed_until_the_lexicon_has_them(load):
    text = "We saw Lena and Bill. Then Lena paid the bill. Ask Lena or Bill, or Bill in Rome."
    assert list(format_guessed(read_text(text))) == ["Lena = L IY1 N AH0  # 3"]
    lexicon = load("Lena = LAY-nuh")
    assert not list(format_guessed(read_text(text, lexicon), lexicon))


pieces = st.sampled_from([*"ab sé'’-.=,/\"#1", "AH0", "B", "KAY", "eye", "qu", "\u0301"])
typed = st.lists(pieces, max_size=8).map("".join) | st.text(max_size=8)


@given(typed, typed, typed)
def test_any_entry_is_refused_or_gives_ordered_hints(written, said, around):
    lexicon = Lexicon()
    with contextlib.suppress(LexiconError):
        lexicon.add(written, said)
    text = f"{around} {written} {written}'s{around}"
    hints = lexicon.hints(text, (0, len(text)))
    assert all(first.span[1] <= second.span[0] for first, second in pairwise(hints))
    for hint in hints:
        assert hint.value
        assert hint.reading is Reading.ALIAS or set(hint.value.split()) <= set(PHONEMES)


@given(content=st.lists(typed, max_size=3).map("\n".join).map(str.encode) | st.binary(max_size=20))
def test_any_file_is_read_or_refused_in_one_line(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any-lexicon.txt"
    path.write_bytes(content)
    try:
        load_lexicon(path)
    except LexiconError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    "said", ["/hɚˈmaɪəni/", "hɚ.ˈma͡ɪ.ə.ni", "[hɚ'maɪəni]", "/h ɚ m ˈaɪ ə n i/"]
)
def test_ipa_is_a_pronunciation(load, said):
    (phrase,) = read_text("Hermione's", load(f"Hermione = {said}"))
    assert "".join(phrase.words[0].phonemes) == "hɚmˈaɪəniz"


def test_american_english_says_its_nearest_sounds_for_foreign_ipa(load):
    (phrase,) = read_text("Le Monde", load("Le Monde = /lə mɔ̃d/"))
    assert ["".join(word.phonemes) for word in phrase.words] == ["lə", "mˈɔnd"]


def test_accented_words_are_still_an_alias(load):
    assert found(load("waiter = garçon"), "waiter") == [("waiter", "garçon")]


def test_another_language_keeps_the_sounds_and_finds_a_name_after_an_elision(load):
    pytest.importorskip("unicode_rbnf")
    lexicon = load("Hermione = /ɛʁˈmjɔn/\nUE = union\nwifi = oui-fi")
    (phrase,) = read_text("Hermione, d’Hermione, l'UE, wifi", lexicon, language="fr")
    assert ["".join(word.phonemes) for word in phrase.words[:2]] == ["ɛʁmjˈɔn", "dɛʁmjˈɔn"]
    assert [word.word for word in phrase.words[2:]] == ["l'union", "oui-fi"]
