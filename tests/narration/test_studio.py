import pytest

from declaim.core.script import Phrase, Word
from declaim.core.speech import Delivery
from declaim.render import studio
from declaim.render.studio import Studio
from declaim.render.tape import open_tape


def phrase(number, speaker=None):
    """Phrases of different numbers have different lengths, and so different sounds."""
    word = Word("la", ("L",) * (number + 1), (0, 2))
    return Phrase(str(number), (0, 2), (word,), speaker=speaker)


@pytest.fixture
def tape(tmp_path):
    with open_tape(tmp_path / "out.wav", None) as tape:
        yield tape


def test_voices_that_take_turns_each_keep_one_stream(tape, make_voice):
    voices = {"A": make_voice(), "B": make_voice("high", 900)}
    phrases = [phrase(number, "AB"[number % 2]) for number in range(20)]
    segments = list(Studio(phrases, voices, Delivery(), tape).segments())
    assert [segment.phrase for segment in segments] == phrases
    lengths = [len(tape.get(segment.key).take.samples) for segment in segments]
    assert lengths == [480 * (number + 1) for number in range(20)]
    assert [voice.streams for voice in voices.values()] == [1, 1]


def test_a_repeated_phrase_is_spoken_once_and_played_each_time(tape, voice):
    segments = list(Studio([phrase(1)] * 3, {None: voice}, Delivery(), tape).segments())
    assert len(segments) == 3
    assert voice.spoken == ["1"]


def test_a_voice_with_few_lines_does_not_read_the_whole_book_ahead(tape, make_voice, monkeypatch):
    monkeypatch.setattr(studio, "LONGEST_GAP", 8)
    voices = {None: make_voice(), "RARE": make_voice("high", 900)}
    read = []

    def phrases():
        for number in range(60):
            read.append(number)
            yield phrase(number, None if number % 29 else "RARE")

    for number, segment in enumerate(Studio(phrases(), voices, Delivery(), tape).segments()):
        assert len(read) - number <= 9
        assert len(tape.get(segment.key).take.samples) == 480 * (number + 1)
    assert voices["RARE"].spoken == ["0", "29", "58"]
