import pytest

from declaim.core.script import Chapter, Paragraph, Passage, Role, Script
from declaim.text.reader import read_script, spoken_words


def having(role, words):
    return " ".join(word.word for word in words if word.role is role)


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ('"Is it you?" she asked softly, and left.', "she asked softly"),
        ("“No,” said Tom, “it is not.”", "said tom"),
        ('"Well," he went on as the door closed.', "he went on"),
        ('"Go!" He said nothing more.', ""),
        ('The song "Help!" was a hit.', ""),
        ('She said, "Nobody asked."', ""),
    ],
)
def test_speech_tags(text, tag):
    assert having(Role.SPEECH_TAG, spoken_words(text)) == tag


def test_a_speech_tag_is_found_when_the_quotation_has_another_speaker():
    text = '"Is it you?" she asked.'
    paragraph = Paragraph((0, len(text)), passages=(Passage((0, 12), "Ann"),))
    _, tag = read_script(Script(text, (Chapter("", (paragraph,)),)))
    assert having(Role.SPEECH_TAG, tag.words) == "she asked"


@pytest.mark.parametrize(
    ("text", "aside"),
    [
        ("The boat (an old one) sank [in May].", "an old one in may"),
        ("It sank. (It was old. We knew.) So it goes.", "it was old we knew"),
        ("Bring (a) friend(s) and (2) food (or not.", ""),
    ],
)
def test_asides(text, aside):
    assert having(Role.ASIDE, spoken_words(text)) == aside


@pytest.mark.parametrize(
    ("text", "stressed"),
    [
        ("I said _she_ took it, *not* him, and **never again**.", "she not never again"),
        ("_She_ took it.", "she"),
        ("We read _Moby Dick_ on the _Titanic_.", ""),
        ("He thought, _this is far too long to stress_.", ""),
        ("Set my_long_name to 2*x*3 in __init__ or a * b * c.", ""),
        ("**Note:** it is late.", ""),
    ],
)
def test_typed_emphasis(text, stressed):
    assert " ".join(word.word for word in spoken_words(text) if word.emphasis) == stressed
