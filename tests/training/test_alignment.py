import numpy as np
import pytest
import soundfile

pytest.importorskip("safetensors")

import declaim
from benchmarks.harness.durations import phone_seconds
from declaim.audio.mel import PAPER_MEL
from declaim.text import spoken_words
from declaim.text.alphabet import CHARACTERS, Alphabet
from declaim.training.aligner import Aligner
from declaim.training.alignment import Transcribed, align_clips, utterance_of
from declaim.training.attention_path import token_path
from declaim.training.datasets.checking import align_and_judge
from declaim.training.datasets.clips import read_dataset
from declaim.training.examples import examples_of
from declaim.training.features import cache_features, load_features
from declaim.training.spellings import Spellings
from declaim.voices import find_voice
from recipes.aligner import learn


@pytest.fixture(scope="module")
def clips(material):
    return sorted(material.clips)


def test_phone_lengths_add_up_to_the_speech():
    text = "Seven ships sailed south before sunrise."
    speech = declaim.load_voice().say(text)
    found = phone_seconds(speech.samples, speech.sample_rate, text).sum()
    assert found == pytest.approx(speech.words[-1].end - speech.words[0].start, abs=0.12)


def test_a_clip_with_the_wrong_transcript_is_dropped(clips):
    wrong = clips[0]._replace(name="wrong", words=clips[4].words)
    good, faults = align_and_judge([*clips, wrong])
    assert {each.clip.name for each in good} == {clip.name for clip in clips}
    assert [(each.clip, each.problem) for each in faults] == [("wrong", "mismatch")]


def test_transcripts_that_are_all_one_line_out_are_not_taken_for_usual(shared, tmp_path):
    listed = read_dataset(shared / "data/kathleen")[:40]
    shifted = [
        Transcribed(
            clip.name, cache_features(clip.audio, tmp_path), spoken_words(listed[at - 1].text)
        )
        for at, clip in enumerate(listed)
    ]
    assert len(align_and_judge(shifted)[0]) <= 2


@pytest.mark.parametrize(("name", "language"), [("slt", "en-US"), ("kerstin", "de")])
def test_a_few_clips_tell_their_own_transcripts_from_each_others(shared, tmp_path, name, language):
    if language == "de":
        pytest.importorskip("espeakng_loader")
    right = [
        Transcribed(
            clip.name,
            cache_features(clip.audio, tmp_path),
            spoken_words(clip.text, language=language),
        )
        for clip in read_dataset(shared / "data" / name)[6:14]
    ]

    def kept(order):
        clips = [
            clip._replace(words=right[at].words) for clip, at in zip(right, order, strict=True)
        ]
        return sorted(each.clip for each in align_and_judge(clips)[0])

    assert kept(range(8)) == sorted(right)
    assert kept([1, 0, *range(2, 8)]) == sorted(right[2:])
    assert kept(range(-1, 7)) == []


def test_an_unpunctuated_pause_becomes_a_breath(clips, tmp_path):
    speech = declaim.load_voice().say("Six brown foxes crossed the frozen lake.")
    cut = round(speech.words[3].start * speech.sample_rate)
    soundfile.write(tmp_path / "a.wav", np.insert(speech.samples, cut, np.zeros(8000)), 22050)
    words = spoken_words("Six brown foxes crossed the frozen lake.")
    clip = Transcribed("paused", cache_features(tmp_path / "a.wav", tmp_path), words)
    aligned = align_clips([*clips, clip])
    paused = next(each for each in aligned if each.clip.name == "paused")
    (example,) = examples_of(paused, np.random.default_rng(0), 1000)
    place = example.tokens.symbols.index("/")
    assert example.tokens.word_indices[place - 1] == 2
    assert example.durations[place] == pytest.approx(8000 / 256, abs=8)


def test_an_aligner_taught_from_nothing_agrees_with_the_bundled_one(clips):
    utterances = [utterance_of(clip) for clip in clips]
    taught, bundled = (
        np.concatenate([path.links for path in aligner.align(utterances)])
        for aligner in (learn(utterances), Aligner.load())
    )
    assert np.median(np.abs(taught - bundled)) <= 3


def test_each_letter_is_placed_within_its_own_word(material):
    example = material.examples(find_voice("clara").card)[0][0]
    alphabet = Alphabet(CHARACTERS, "characters")
    tokens, path = token_path(example, alphabet, Spellings(example.words))
    heard = np.repeat(example.tokens.word_indices, example.durations)
    placed = np.array(tokens.word_indices)[np.rint(path).astype(int)]
    assert (np.diff(path) >= 0).all()
    assert np.mean(placed[heard >= 0] == heard[heard >= 0]) > 0.8
    assert path[-1] == len(tokens.symbols) - 1


def test_another_mel_recipe_keeps_the_same_times(material):
    example = material.examples(find_voice("clara").card)[0][0]
    converted = example.converted(PAPER_MEL)
    assert converted.frames * 0.0125 == pytest.approx(example.frames * 256 / 22050, abs=0.0125)
    features = load_features(converted.features)
    assert (
        len(features.pcm) == 300 * len(features.mel) >= 300 * (converted.start + converted.frames)
    )
