import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.script import Chapter, Paragraph, Passage, Script
from declaim.errors import DeclaimError
from declaim.text import pauses, read_script, spoken_words
from declaim.text.lexicon import Lexicon


def script_of(text, passages, speaker=None, language=None):
    paragraph = Paragraph((0, len(text)), speaker, passages=tuple(passages))
    return Script(text, (Chapter("", (paragraph,)),), language=language)


def read(text, marked, **options):
    """`marked` gives the fields of a passage for each of some pieces of the text."""
    passages = [
        Passage((text.index(piece), text.index(piece) + len(piece)), **fields)
        for piece, fields in marked.items()
    ]
    return list(read_script(script_of(text, passages), **options))


def test_a_speaker_changes_within_a_sentence():
    text = "“Why not?” she asked. He said “never” and left."
    phrases = read(text, {"“Why not?”": {"speaker": "Ann"}, "“never”": {"speaker": "Bob"}})
    assert [(each.text, each.speaker, each.resumes, each.pause_after) for each in phrases] == [
        ("“Why not?”", "Ann", False, pauses.CLAUSE),
        ("she asked.", None, True, pauses.SENTENCE),
        ("He said", None, False, 0),
        ("“never”", "Bob", True, 0),
        ("and left.", None, True, pauses.SENTENCE),
    ]


def test_emphasis_cuts_nothing_and_the_inner_passage_wins():
    marked = {"real": {"emphasis": 1}, "cost  $5 or so": {"emphasis": 1}, "$5": {"emphasis": 2}}
    (phrase,) = read("An unreal cost  $5 or so, then.", marked)
    assert [word.emphasis for word in phrase.words] == [0, 1, 1, 2, 2, 1, 1, 0]


def test_a_british_voice_reads_british_unless_the_language_is_chosen():
    text, marked = "It was 105. “No, 106.”", {"“No, 106.”": {"speaker": "Ann"}}
    voices = {None: "en-US", "Ann": "en-GB"}
    assert [each.as_spoken() for each in read(text, marked, voice_languages=voices)] == [
        "it was one hundred five.",
        "“no, one hundred and six.”",
    ]
    for code in ("en-US", "en-GB"):
        phrases = read(text, marked, voice_languages=voices, language=code)
        assert {phrase.language for phrase in phrases} == {code}


def test_a_language_that_cannot_be_read_is_refused_for_a_script_but_not_for_a_passage():
    (phrase,) = read("He said nuqneH to me.", {"nuqneH": {"language": "x-none"}})
    assert phrase.language == "en-US"
    with pytest.raises(DeclaimError):
        read("Hello.", {}, language="x-none")


def test_a_passage_is_read_in_its_own_language():
    pytest.importorskip("unicode_rbnf")
    lexicon = Lexicon()
    lexicon.add("Zoë", "/zoˈe/")
    text = "The café&nbsp;had  a très belle Zoë à 2 têtes in 2 cafés."
    phrases = read(text, {"très belle Zoë à 2 têtes": {"language": "fr-FR"}}, lexicon=lexicon)
    assert [(each.language, each.as_spoken(), each.resumes) for each in phrases] == [
        ("en-US", "the cafe had a", False),
        ("fr", "très belle zoë à deux têtes", True),
        ("en-US", "in two cafes.", True),
    ]
    assert phrases[0].words[-1].phonemes == ("ə",)
    assert phrases[1].words[2].phonemes == ("z", "o", "ˈe")
    assert [phrase.pause_after for phrase in phrases[:2]] == [0, 0]


TEXT = "“Well,” said  Zoë 🙂, “it’s the ﬁrst—of many!” Then\nshe left… (sadly)."
offsets = st.integers(0, len(TEXT))
passages = st.builds(
    Passage,
    st.tuples(offsets, offsets).map(lambda ends: tuple(sorted(ends))),
    speaker=st.sampled_from([None, "A", "B"]),
    emphasis=st.sampled_from([None, 0, 1]),
)


@given(st.lists(passages, max_size=6))
def test_any_passages_keep_every_word_and_give_it_the_innermost_speaker(marked):
    phrases = list(read_script(script_of(TEXT, marked, "host")))
    words = [(word, phrase.speaker) for phrase in phrases for word in phrase.words]
    assert [word.span for word, _ in words] == [word.span for word in spoken_words(TEXT)]
    ordered = sorted(marked, key=lambda each: (each.span[0], -each.span[1]))
    for word, speaker in words:
        around = [each.speaker for each in ordered if each.span[0] <= word.span[0] < each.span[1]]
        assert speaker == ["host", *filter(None, around)][-1]
