import asyncio
import json
import operator
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

import declaim
from declaim.audio.loudness import loudness
from declaim.core.cancelling import cancellable
from declaim.core.speech import Delivery
from declaim.documents import parse_plain_text
from declaim.errors import NothingToSayError
from declaim.text import read_text
from declaim.training.analysis.pitch import track_pitch
from declaim.voices import list_voices

TEXT = "The ferry leaves at noon. Will you be on it? Bring a coat, a map, and some bread."
VOICES = [card.name for card in list_voices() if card.kind == "voice"]


@pytest.fixture(scope="module")
def voice():
    return declaim.load_voice()


def semitones_between(*speeches):
    (hz, voiced), (moved, still) = (track_pitch(each.samples, 22050, 256) for each in speeches)
    return 12 * np.median(np.log2(moved / hz)[voiced & still])


def test_words_come_once_in_order_with_their_spans(voice):
    speech = voice.say("Revenue rose 12% in Q3.")
    assert [word.word for word in speech.words] == "revenue rose twelve percent in q three".split()
    assert speech.words[0].span == (0, 7)
    times = [time for word in speech.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert times[-1] <= speech.seconds
    assert speech.samples.dtype == np.float32
    assert not speech.problems


@pytest.mark.parametrize("name", VOICES)
def test_bundled_voices_share_a_level(name, load_bundled):
    speech = load_bundled(name).say(TEXT)
    assert loudness(speech.samples, speech.sample_rate) == pytest.approx(-20, abs=1.5)


def test_a_phrase_is_the_same_alone_and_in_a_batch(voice):
    phrases = list(read_text(f"{TEXT} {TEXT} No. And then a far longer sentence comes along."))
    for phrase, batched in zip(phrases, voice.takes(phrases, Delivery()), strict=True):
        (alone,) = voice.takes([phrase], Delivery())
        np.testing.assert_array_equal(alone.samples, batched.samples)


def test_the_seed_changes_the_sound_and_not_the_length(voice):
    first, second = voice.say(TEXT), voice.say(TEXT, seed=1)
    assert first.seconds == second.seconds
    assert not np.array_equal(first.samples, second.samples)


def test_pieces_start_and_end_in_silence(voice):
    for piece in voice.stream(TEXT):
        assert piece.samples[0] == piece.samples[-1] == 0


def test_text_in_pieces_is_spoken_as_the_whole_is_and_before_it_ends(voice):
    letters = iter(TEXT)
    stream, whole = voice.stream(letters), voice.say(TEXT)
    first = next(stream)
    assert operator.length_hint(letters) == len(TEXT) - TEXT.index("Will")
    speech = declaim.Speech.joined([first, *stream])
    assert speech.words == whole.words
    np.testing.assert_array_equal(speech.samples, whole.samples)


def test_async_code_gets_the_same_speech(voice):
    async def tokens():
        for token in TEXT.split():
            yield f"{token} "

    async def heard(text):
        return declaim.Speech.joined([speech async for speech in voice.astream(text, speed=2)])

    for text in (tokens(), TEXT, [TEXT[:9], "", TEXT[9:]]):
        assert asyncio.run(heard(text)).words == voice.say(TEXT, speed=2).words


def test_a_scripts_long_pause_comes_in_short_pieces(voice):
    pieces = list(voice.stream(parse_plain_text("Go. [pause 45s] Stop."), speed=0.5))
    assert max(piece.seconds for piece in pieces) < 12
    assert declaim.Speech.joined(pieces).words[1].start == pytest.approx(91, abs=1)


def test_the_language_of_the_text_can_be_named(voice):
    (phrase,) = declaim.load_voice(language="en-US").read("Hello.")
    assert voice.request(phrase, Delivery()).language == "en-US"
    with pytest.raises(declaim.DeclaimError, match="zz"):
        declaim.load_voice(language="zz").say("Hello.")


@pytest.mark.parametrize("speed", [0.25, 0.5, 2])
def test_speed_sets_the_length(voice, speed):
    assert voice.say(TEXT, speed=speed).seconds * speed == pytest.approx(
        voice.say(TEXT).seconds, rel=0.05
    )


def test_every_phone_keeps_a_frame_at_top_speed(voice):
    phones = [len(word.phones) for phrase in read_text(TEXT) for word in phrase.words]
    for word, count in zip(voice.say(TEXT, speed=4).words, phones, strict=True):
        assert word.end - word.start >= count * 256 / 22050 - 1e-4


@pytest.mark.parametrize("semitones", [-3, 3, 6])
def test_pitch_moves_by_semitones_at_the_same_length(voice, semitones):
    plain, shifted = voice.say(TEXT), voice.say(TEXT, pitch=semitones)
    assert shifted.seconds == plain.seconds
    assert semitones_between(plain, shifted) == pytest.approx(semitones, abs=0.5)


@pytest.mark.parametrize("text", ["", " \n", "?!", "🎉"])
def test_nothing_to_say_is_refused_at_once(voice, text):
    with pytest.raises(NothingToSayError):
        voice.stream(text)


def test_other_scripts_are_reported_and_their_neighbours_survive(voice):
    speech = voice.say("The sign read 東京 in red.")
    assert [word.word for word in speech.words] == "the sign read in red".split()
    assert [problem.text for problem in speech.problems] == ["東京"]


def test_stress_cases_are_spoken_whole_in_proportionate_time(voice, shared):
    for line in (shared / "cases/stress.jsonl").read_text(encoding="utf-8").split("\n")[:-1]:
        text = json.loads(line)["text"]
        words = [word for phrase in read_text(text) for word in phrase.words]
        if words:
            speech = voice.say(text)
            assert [word.word for word in speech.words] == [word.word for word in words]
            assert speech.seconds < 2 + 0.3 * sum(len(word.phones) for word in words)
            assert not any("audible" in problem.reason for problem in speech.problems)


def test_a_model_with_random_weights_still_ends(untrained):
    speech = declaim.load_voice(untrained(int8=True)[0]).say(TEXT)
    assert len(speech.words) == 18
    assert speech.seconds < 30


def test_voices_share_a_loaded_model(voice):
    assert declaim.load_voice(threads=1).synthesizer is voice.synthesizer
    assert declaim.load_voice(vocoder="griffin-lim").synthesizer is not voice.synthesizer


def test_a_network_does_not_run_for_work_that_is_cancelled(voice):
    stop, request = threading.Event(), voice.request(next(voice.read(TEXT)), Delivery())
    stop.set()
    with pytest.raises(CancelledError):
        cancellable(stop).run(next, voice.synthesizer.speak([request]))


def test_samples_that_are_not_numbers_become_silence_and_a_problem(voice, monkeypatch):
    def broken(mel, rng, semitones):
        return np.full(len(mel) * 256, np.nan, np.float32)

    monkeypatch.setattr(voice.synthesizer.vocoder, "vocode", broken)
    speech = voice.say("Hello.")
    assert not speech.samples.any()
    assert "no audible sound" in speech.problems[0].reason
