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


def speakers_of(loaded):
    return [speaker for speaker, _ in loaded.turns]


@pytest.mark.parametrize(
    "text",
    [
        "Q: Is it safe?\nA: Yes.\nB: No.\nQ: Is it free?\nA: No.\nB: Yes.",
        "Host: The machine that you run.\nGuest: The system in it.\nSnapshot: A saved state.",
        "Speaker: It is loud.\nScreen: We liked it.\n\nSpeaker: It is tinny.\nScreen: We hated it.",
        "Patient: John Smith.\nDoctor: Jane Roe.",
        "Alice: Bring the cake.\nBob: Bring the wine.",
        "John 3:16: I say to you.\nJohn 3:17: I say again.",
        "Leo: You will meet a stranger.\nVirgo: Why not travel?\nAries: I see money.",
        "Zoloft: I slept well.\nProzac: I did not.\nZoloft: I gained weight.\nProzac: I lost it.",
    ],
)
def test_a_label_that_is_no_person_is_spoken(load, text):
    loaded = load(text)
    assert not loaded.omitted
    assert not any(speakers_of(loaded))


@pytest.mark.parametrize(
    ("first", "second"),
    [("Will", "Hope"), ("Zorblax", "Quendi"), ("Teacher", "Student"), ("Sky", "River")],
)
def test_doubtful_names_are_speakers_if_they_talk(load, first, second):
    text = f"{first}: Are you coming, {second}?\n{second}: Yes, {first}.\n"
    text += f"{first}: Good.\n{second}: Wait for me."
    assert speakers_of(load(text)) == [first, second] * 2


@pytest.mark.parametrize("form", ["[{}]: {}", "**[{}]** {}", "**{}**\n{}", "{}  0:03\n{}"])
def test_a_role_needs_no_colon(load, form):
    turns = [("HOST", "Hello there."), ("GUEST", "Hi."), ("HOST", "Bye.")]
    assert load("\n\n".join(form.format(*turn) for turn in turns)).turns == turns


def test_one_person_has_one_name(load):
    text = "Host 1 (Sam): Hello.\nDr. Maya Lane: Hi.\nSam: News.\nMaya: Go.\nHost 1: Yes."
    assert speakers_of(load(text)) == ["Sam", "Dr. Maya Lane"] * 2 + ["Sam"]
    assert speakers_of(load(text, speakers=["host 1", "maya"])) == ["host 1", "maya"] * 2 + [
        "host 1"
    ]


def test_a_name_may_have_a_no_break_space(load):
    assert speakers_of(load("HOST: Hi?\nDr.\xa0Lane: Yes.")) == ["HOST", "Dr. Lane"]


def test_a_speaker_may_be_named_after_a_voice(load):
    text = "MILES: Welcome back.\nGUEST: Glad to be here.\nMILES: Shall we begin?"
    assert speakers_of(load(text)) == ["MILES", "GUEST", "MILES"]


def test_people_who_share_a_name_stay_apart(load):
    text = "Mr. Smith: Hello.\nMrs. Smith: Hi.\nMr. Smith: Tea?\nMrs. Smith: Yes."
    assert speakers_of(load(text)) == ["Mr. Smith", "Mrs. Smith"] * 2


def test_the_user_may_say_whether_it_is_a_script(load):
    assert speakers_of(load("Cat: Meow.\nDog: Woof.", read_as="script")) == ["Cat", "Dog"]
    assert not load("HOST: Hello.\nGUEST: Hi [laughs] there.", read_as="text").omitted


def test_kept_labels_are_spoken_by_their_speakers(load):
    loaded = load("HOST: Hello.\nGUEST: Hi. (laughs)", keep="labels")
    assert loaded.turns == [("HOST", "HOST: Hello."), ("GUEST", "GUEST: Hi.")]


@pytest.mark.parametrize(
    "aside",
    ["(with water)", "(Sound familiar?)", "[the music]", "(Starting Monday)", "(not smiling)"],
)
def test_an_aside_is_no_direction(load, aside):
    loaded = load(f"HOST: Take it {aside} now.\nGUEST: Yes.")
    assert [remark.kind for remark in loaded.script.omitted] == ["labels", "labels"]


def test_each_turn_of_a_long_paragraph_keeps_only_its_own_emphasis(load):
    """Otherwise, every later step would go through all of them again for each turn."""
    loaded = load("HOST: Is it *really* so?\nGUEST: I *think* so.\n" * 3, "a.md")
    stressed = [[loaded.at(each.span) for each in x.passages] for x in loaded.paragraphs]
    assert stressed == [["really"], ["think"]] * 3
