import math

import pytest

from declaim.cli import main
from declaim.documents import parse_plain_text
from declaim.narration import casting
from declaim.narration.options import Options
from declaim.voices.speakers import Speaker

VOICES = [
    Speaker(name, language, gender, vector=(0.0,) * 80 + (math.log(hertz),))
    for name, language, gender, hertz in [
        ("clara", "en-US", "female", 200),
        ("miles", "en-US", "male", 120),
        ("nora", "en-US", "female", 205),
        ("ruth", "en-US", "female", 160),
        ("owen", "en-US", "male", 118),
        ("amos", "en-US", "male", 85),
        ("poppy", "en-GB", "female", 260),
        ("rupert", "en-GB", "male", 130),
        ("lucia", "es", "female", 210),
        ("mateo", "es", "male", 125),
        ("amelie", "fr", "female", 220),
    ]
]
DEFAULTS = {"es": "lucia", "fr": "amelie"}
STORY = """Mr. Tom Hall came in.

"Well, Watson?" said Tom.

"Tea?" I asked.

"Yes," said Tom.

"And for me," said Mary.

"Me too," said Quillon.
"""


@pytest.fixture(autouse=True)
def bundled(monkeypatch):
    monkeypatch.setattr(casting, "stand_ins", lambda: VOICES)
    monkeypatch.setattr(casting, "default_voice", lambda tag: DEFAULTS.get(tag, "clara"))


def voices(script, **options):
    plan = casting.plan_cast(script, Options.of(**options))
    return {name: part.name for name, part in plan.items() if name}


def of_labels(labels, **options):
    text = "".join(f"{name}: Hello there.\n" for name in labels.split())
    return " ".join(voices(parse_plain_text(text, read_as="script"), **options).values())


@pytest.mark.parametrize(
    ("labels", "options", "wanted"),
    [
        ("Host Guest", {}, "clara miles"),
        ("Host Guest", {"voice": "miles"}, "miles clara"),
        ("Tom Mary", {}, "miles clara"),
        ("Tom John Peter Paul George", {}, "miles amos owen rupert rupert,pitch=-3"),
        ("Mary Jane Susan Anna", {}, "clara ruth nora poppy"),
        ("Mary Tom", {"voice": "poppy"}, "poppy rupert"),
        ("Mary Narrator", {}, "ruth clara"),
        ("Mary Nora", {}, "clara nora"),
        ("Mary Lucia", {}, "clara ruth"),
        ("Ruth Pedro", {"language": "es"}, "lucia mateo"),
        ("Pierre Marie Jacques", {"language": "fr"}, "amelie,pitch=-3 amelie amelie,pitch=-5"),
        ("Tom John", {"cast": {"john": "miles"}}, "amos miles"),
    ],
)
def test_speakers_get_distinct_voices_that_suit_them(labels, options, wanted):
    assert of_labels(labels, **options) == wanted


def test_characters_leave_the_narrators_voice_to_the_narrator_and_to_doubt():
    script = parse_plain_text(STORY, characters=True)
    assert voices(script) == {"Tom": "miles", "Watson": "clara", "Mary": "ruth", "Quillon": "clara"}
    cast = {"dialogue": "ruth", "mr tom hall": "owen,speed=0.9"}
    wanted = {"Tom": "owen,speed=0.9", "Watson": "clara", "Mary": "nora", "Quillon": "ruth"}
    assert voices(script, cast=cast) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("—No quiero ir a la ciudad esta noche —dijo la madre de los niños.", "mateo"),
        ("« Je ne veux pas aller à la ville ce soir », dit la mère.", "amelie,pitch=-3"),
    ],
)
def test_speech_with_no_characters_is_told_from_the_narrator(text, wanted):
    script = parse_plain_text(text, characters=True)
    assert voices(script) == {"dialogue": wanted}
    assert voices(script, cast={"dialogue": "ruth"}) == {"dialogue": "ruth"}


def test_of_distinct_voices_the_best_sounding_comes_first(monkeypatch):
    walter = Speaker("walter", "en-US", "male", vector=(0.0,) * 80 + (math.log(300),))
    monkeypatch.setattr(casting, "stand_ins", lambda: [walter, *VOICES])
    assert of_labels("Tom John Peter") == "miles amos walter"


def test_read_shows_the_cast(write, capsys):
    assert main(["read", str(write(STORY)), "--characters", "--cast", "Mary=poppy"]) == 0
    assert capsys.readouterr().out.splitlines()[:3] == [
        "Tom=miles\tmale\t2\tMr. Tom Hall",
        "Watson=clara\tnarrator\t1",
        "Mary=poppy\tfemale\t1",
    ]
