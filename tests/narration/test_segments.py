from dataclasses import replace

import numpy as np
import pytest

from declaim.core.script import Phrase, Word
from declaim.core.speech import Delivery
from declaim.render.scheduler import Scheduler
from declaim.render.segments import render_segments
from declaim.render.spool import open_spool


def phrase(number, speaker=None):
    """Phrases of different numbers have different lengths, and so different sounds."""
    word = Word(str(number), ("l",) * (number + 1), (0, 2))
    return Phrase(str(number), (0, 2), (word,), speaker=speaker)


@pytest.fixture
def spool(tmp_path):
    with open_spool(tmp_path / "out.wav", None) as spool:
        yield spool


def render(phrases, voices, spool):
    return render_segments(phrases, voices, Delivery(), spool, Scheduler(1))


def test_voices_that_take_turns_keep_their_order(spool, make_voice):
    voices = {"A": make_voice(), "B": make_voice("high", 900)}
    phrases = [phrase(number, "AB"[number % 2]) for number in range(20)]
    segments = list(render(phrases, voices, spool))
    assert [segment.phrase for segment in segments] == phrases
    lengths = [len(spool.get(segment.key).take.samples) for segment in segments]
    assert lengths == [480 * (number + 1) for number in range(20)]


def test_voices_of_one_model_share_its_batches_but_not_their_takes(spool, voice):
    batches, speak = [], voice.synthesizer.speak
    voice.synthesizer.speak = lambda requests: batches.append(len(requests)) or speak(requests)
    voices = {str(n): replace(voice, speaker=np.float32([300 + n])) for n in range(13)}
    segments = list(render([phrase(1, name) for name in voices], voices, spool))
    assert batches == [1, 3, 9]
    assert len({segment.key for segment in segments}) == 13


def test_a_repeated_phrase_is_spoken_once_and_played_each_time(spool, voice):
    assert len(list(render([phrase(1)] * 3, {None: voice}, spool))) == 3
    assert voice.synthesizer.spoken == ["1"]


def test_a_voice_with_few_lines_does_not_read_the_whole_book_ahead(spool, make_voice):
    voices = {None: make_voice(), "RARE": make_voice("high", 900)}
    read = []

    def phrases():
        for number in range(600):
            read.append(number)
            yield phrase(number % 9, None if number % 299 else "RARE")

    for number, segment in enumerate(render(phrases(), voices, spool)):
        assert len(read) - number <= 128
        assert len(spool.get(segment.key).take.samples) == 480 * (number % 9 + 1)
    assert voices["RARE"].synthesizer.spoken == ["0", "2", "4"]
