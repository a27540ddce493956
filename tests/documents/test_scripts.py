import pytest

from declaim.core.script import Reading
from declaim.errors import DocumentError

TURNS = [("Ann", "Welcome back."), ("Dr. Lane", "Thank you."), ("Ann", "Shall we start?")]


@pytest.mark.parametrize("name", ["show.txt", "show.md"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "form", ["{}: {}", "**{}:** {}", "**{}**: {}", "{}:\n{}", "{} (warmly): {}", "[00:12] {}: {}"]
)
def test_forms_of_label(load, form, gap, name):
    assert load(gap.join(form.format(*turn) for turn in TURNS), name).turns == TURNS


def test_a_turn_lasts_until_the_next_label_whatever_its_case(load):
    loaded = load("HOST: One.\n\nTwo.\nGUEST: Three.\nNOTE: Four.\nHost: Five.")
    assert loaded.turns == [
        ("HOST", "One."),
        ("HOST", "Two."),
        ("GUEST", "Three."),
        ("GUEST", "NOTE: Four."),
        ("HOST", "Five."),
    ]
    assert loaded.omitted == [("speaker's name", name) for name in ("HOST", "GUEST", "Host")]


def test_turns_need_no_full_stops(load):
    loaded = load("ANN: the tide is out\nBEN: so it is\nANN: time to go\nBEN: right")
    assert [speaker for speaker, _ in loaded.turns] == ["ANN", "BEN", "ANN", "BEN"]


def test_a_short_exchange_is_a_script(load):
    assert load("ANN: How are you?\nBEN: Well.").turns == [
        ("ANN", "How are you?"),
        ("BEN", "Well."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "NOTE: The door sticks.",
        "NOTE: The door sticks.\nNOTE: So does the window.\nWARNING: Mind the step.",
        "CPU: The part that computes.\nRAM: The part that remembers.",
        "Weight: 3 kg\nColor: red\nWeight: 4 kg\nColor: blue",
        "Step 1: Open it.\nStep 2: Shut it.\nStep 1: Open it.",
        "Paris: a city that I love.",
        "It rained all day.\n\n" * 20 + "Witness: I saw it.\n\nWitness: I did.",
    ],
)
def test_prose_keeps_its_labels(load, text):
    loaded = load(text)
    assert " ".join(loaded.texts) == " ".join(text.split())
    assert not any(speaker for speaker, _ in loaded.turns)


def test_cast_names_count_even_once_and_keep_the_users_spelling(load):
    loaded = load("It was late.\n\nOld Tom: Go home.\n\nNOTE: He went.", speakers=["old tom"])
    assert loaded.turns == [
        (None, "It was late."),
        ("old tom", "Go home."),
        ("old tom", "NOTE: He went."),
    ]


@pytest.mark.parametrize(
    ("cue", "seconds"),
    [
        ("[pause 2s]", 2),
        ("[PAUSE: 1.5 seconds]", 1.5),
        ("[pause 500ms]", 0.5),
        ("[pause for 1 minute]", 60),
        ("[3-second pause]", 3),
        ("[pause]", 1),
    ],
)
def test_pauses(load, cue, seconds):
    for gap in (" ", "\n", "\n\n"):
        loaded = load(f"One.{gap}{cue}\n\nTwo.")
        assert loaded.texts == ["One.", "Two."]
        assert loaded.paragraphs[0].pause_after == seconds
    loaded = load(f"One {cue} two.")
    (hint,) = loaded.paragraphs[0].hints
    assert (loaded.at(hint.span), hint.reading, hint.seconds) == (cue, Reading.PAUSE, seconds)


def test_pauses_add_up_and_may_open_a_script(load):
    first, second = load("[pause 1s]\n\nGo. [pause 1s] [pause 2s]\n\n[pause 4s]").paragraphs
    assert first.hints[0].seconds == 1
    assert second.pause_after == 7


def test_clips(load):
    loaded = load("[clip intro]\nHOST: Hello. [clip sting] Again.\n[clip of a crowd] ends it.")
    assert [paragraph.clip for paragraph in loaded.paragraphs][:4] == ["intro", None, "sting", None]
    assert loaded.texts[-1].endswith("[clip of a crowd] ends it.")


@pytest.mark.parametrize(
    ("cue", "message"),
    [("[clip ../a.wav]", "never a path"), ("[pause 2x]", "no length"), ("[pause 9999s]", "300")],
)
def test_bad_cues_name_their_line(load, cue, message):
    with pytest.raises(DocumentError, match=f"line 3: .*{message}"):
        load(f"Hello.\n\n{cue}")


def test_stage_directions_are_left_out_of_scripts_only(load):
    loaded = load("[Theme plays]\nHOST: Well (laughs) it was (I think) fine.\nHOST: Yes.")
    assert [loaded.at(hint.span) for hint in loaded.paragraphs[0].hints] == ["(laughs)"]
    assert ("stage direction", "[Theme plays]") in loaded.omitted
    assert not load("Well (laughs) it was. [Applause]").omitted
