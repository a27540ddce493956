import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.documents.message import is_markdown, parse_message
from declaim.errors import DocumentError
from declaim.text import read_script, read_text

REPLY = """## Steps

Sure: here is **the plan**, from [the manual](https://example.com/a).

1. Open `setup`.
2. Wait. [pause 2s] Done [1].

```python
print("hello")
```

**Note:** it is late.

**Tip:** go home.

**Note:** now.
"""
PROSE = [
    "Host: Hello [laughs].\n\nGuest: Hi [1].\n\nHost: Bye. [clip intro]",
    "Part 1\n# of seats: #1, and 2**3 is 8 | so a < b.\n\n---\n\n    Indented (Smith, 2020).",
    "She said [sic](really) that *this* is it. Press the [Pause] key. [voice:miles] No.",
]


def words(script):
    return " ".join(word.word for phrase in read_script(script) for word in phrase.words)


def test_a_chat_reply_loses_its_markup_and_code_and_nothing_else():
    script = parse_message(REPLY)
    assert words(script) == (
        "steps sure here is the plan from the manual one open setup two wait done one "
        "note it is late tip go home note now"
    )
    assert [each.kind for each in script.omitted] == ["code"]
    assert 2 in [phrase.pause_after for phrase in read_script(script)]


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_read_as_plain_text_is(text):
    assert not is_markdown(text)
    assert list(read_script(parse_message(text))) == list(read_text(text))


@pytest.mark.parametrize(
    "text",
    [
        "Go. [pause 1.5s] Stop.",
        "Go. [PAUSE:1.5s] Stop.",
        "Go.\n\n[pause 1500ms]\n\nStop.",
        ' <speak>Go. <break time="1.5s"/> Stop.</speak>',
    ],
)
def test_a_pause_is_obeyed(text):
    script = parse_message(text)
    assert words(script) == "go stop"
    assert sum(phrase.pause_after for phrase in list(read_script(script))[:-1]) == 1.5


def test_kokoros_pronunciations():
    (phrase,) = read_script(parse_message("[Worcester](/wˈʊstər/), [go](/ɡˈO/), [me](/#/)."))
    assert [(word.word, word.phones[:2]) for word in phrase.words] == [
        ("worcester", ("W", "UH1")),
        ("go", ("G", "OW1")),
        ("me", ("M", "IY1")),
    ]


def test_voice_tags_last_until_the_next():
    text = "One. [voice:a(2)+b] Two.\n\nThree. [rate:1.5] Four. [voice: c] Five."
    phrases = read_script(parse_message(text, voice_tags=True))
    assert [(each.text, each.speaker, each.speed) for each in phrases] == [
        ("One.", None, 1),
        ("Two.", "a(2)+b", 1),
        ("Three.", "a(2)+b", 1),
        ("Four.", "a(2)+b", 1.5),
        ("Five.", "c", 1),
    ]


PARTS = ["word ", "\n", "\n\n", "# ", "**a** ", "[pause 1s]", "[voice:x]", "[a](/ə/)", "[", "```"]


@given(st.lists(st.sampled_from(PARTS), max_size=12), st.booleans())
def test_any_mixture_is_read_or_refused(parts, voice_tags):
    try:
        script = parse_message("".join(parts), voice_tags=voice_tags)
    except DocumentError:
        return
    spans = [word.span for phrase in read_script(script) for word in phrase.words]
    assert spans == sorted(spans)
    if not script.omitted:
        assert words(script).count("word") == parts.count("word ")
