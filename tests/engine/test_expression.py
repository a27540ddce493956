import numpy as np
import pytest

import declaim
from declaim.core.speech import Delivery
from declaim.documents import parse_plain_text
from declaim.engine.duration.expression import SEMITONE, express, question_rises
from declaim.text.reader import read_script
from declaim.text.tokens import tokenize
from declaim.training.analysis.pitch import track_pitch


@pytest.fixture(scope="module")
def voice():
    return declaim.load_voice(threads=1)


def words_of(text):
    return next(read_script(parse_plain_text(text, read_as="markdown"))).words


def edits(text, ipa=False):
    """Each word's mean stretch and its highest semitones, over a flat plan."""
    words = words_of(text)
    tokens = tokenize(words, ipa=ipa)
    count, owners = len(tokens.symbols), np.array(tokens.word_indices)
    frames, tone = express(tokens, words, np.ones(count, "f4"), np.zeros((count, 2), "f4"))
    return {
        word.word: (frames[owners == at].mean(), tone[owners == at, 0].max() / SEMITONE)
        for at, word in enumerate(words)
    }


def pitch_of(speech, index):
    hz, voiced = track_pitch(speech.samples, speech.sample_rate, speech.sample_rate // 100)
    part = slice(round(speech.words[index].start * 100), round(speech.words[index].end * 100))
    return 12 * np.log2(hz[part][voiced[part]])


def ssml(body):
    return parse_plain_text(f"<speak>{body}</speak>", read_as="ssml")


def test_a_lone_word_is_not_drawled():
    ((length, semitones),) = edits("No.").values()
    assert (length, semitones) == (pytest.approx(0.9), 0)


@pytest.mark.parametrize("text", ["We met, and left.", "Who left?", "We read *Moby Dick* twice."])
def test_plain_text_keeps_its_plan(text):
    assert set(edits(text).values()) == {(1, 0)}


@pytest.mark.parametrize("ipa", [False, True])
def test_a_stressed_word_is_longer_and_higher_and_what_follows_is_lower(ipa):
    words = edits("We *never* left.", ipa)
    assert words["we"] == (1, 0)
    assert words["never"][0] > 1.1 and words["never"][1] > 3
    assert words["left"][1] < 0


def test_each_role_has_its_manner():
    words = edits('"Stop!" she cried (in vain) again.')
    assert words["stop"][1] > 0 > words["cried"][1]
    assert words["vain"][0] < 1 and words["vain"][1] < 0
    assert words["again"] == (1, 0)
    assert edits("# The end")["end"][0] > 1


@pytest.mark.parametrize("text", ['"Is it you?" she asked.', "Shh?", "A?"])
def test_a_rise_ends_high_and_stops_with_its_question(text):
    words = words_of(text)
    tokens = tokenize(words, ipa=True)
    durations = np.full(len(tokens.symbols), 6)
    pitch = question_rises(tokens, words, durations, np.zeros(durations.sum(), "f4"), 0.01)
    assert pitch[6 * tokens.symbols.index("?")] > 5 * SEMITONE
    assert not pitch[np.repeat(tokens.word_indices, 6) > 2].any()


def test_stress_and_a_question_are_heard(voice):
    plain, stressed, asked = map(
        voice.say, ("We are going home.", "We are _going_ home.", "We are going home?")
    )
    assert np.median(pitch_of(stressed, 2)) > np.median(pitch_of(plain, 2)) + 1.5
    assert np.median(pitch_of(asked, 3)) > np.median(pitch_of(plain, 3)) + 3


def test_ssml_changes_the_pitch_and_volume_of_its_words_alone(voice):
    plain, lower, soft = (
        voice.say(ssml(f"We are <prosody {setting}>going</prosody> home."))
        for setting in ("", 'pitch="-3st"', 'volume="-6dB"')
    )
    moved = [np.median(pitch_of(lower, at)) - np.median(pitch_of(plain, at)) for at in (0, 2)]
    np.testing.assert_allclose(moved, [0, -3], atol=0.7)
    start, end = (round(plain.sample_rate * t) for t in (plain.words[2].start, plain.words[2].end))
    ratio = soft.samples[start:end].std() / plain.samples[start:end].std()
    assert ratio == pytest.approx(0.5, abs=0.06)
    assert soft.samples[: start // 2].std() == pytest.approx(
        plain.samples[: start // 2].std(), 0.02
    )


def test_every_manner_has_its_own_key(voice):
    marked = ("emphasis", 'prosody pitch="high"', 'prosody volume="soft"', "s")
    scripts = [ssml(f"<{tag}>Home.</{tag.split()[0]}>") for tag in marked]
    scripts += ["(Home.)", parse_plain_text("# Home.", read_as="markdown")]
    keys = {voice.task(next(voice.read(script)), Delivery()).key() for script in scripts}
    assert len(keys) == len(scripts)


def test_fast_speech_keeps_its_words_within_its_samples(voice):
    (phrase,) = voice.read("We are going home.")
    (plain,), (fast,) = (voice.takes([phrase], Delivery(speed)) for speed in (1, 3))
    assert len(fast.samples) * 3 == pytest.approx(len(plain.samples), rel=0.05)
    assert fast.word_times[-1, 1] <= len(fast.samples) / voice.sample_rate + 1e-6
    assert not fast.faults
