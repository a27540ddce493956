import numpy as np
import pytest
import soundfile

pytest.importorskip("safetensors")

import declaim
from declaim.audio.mel import MelSpec
from declaim.errors import TrainingError
from declaim.training.aligner import Aligner
from declaim.training.alignment import align_clips, examples_of, phone_seconds, utterance_of
from declaim.training.dataset import Clip, read_dataset
from declaim.training.preparation import transcribe


@pytest.fixture(scope="module")
def clips(dataset, tmp_path_factory):
    return transcribe(read_dataset(dataset), MelSpec(), tmp_path_factory.mktemp("features"))


def test_phone_lengths_add_up_to_the_speech():
    text = "Seven ships sailed south before sunrise."
    speech = declaim.load_voice().say(text)
    found = phone_seconds(speech.samples, speech.sample_rate, text).sum()
    assert found == pytest.approx(speech.words[-1].end - speech.words[0].start, abs=0.12)


def test_a_clip_with_the_wrong_transcript_is_dropped(clips):
    wrong = clips[0]._replace(name="wrong", words=clips[4].words)
    assert {each.clip.name for each in align_clips([*clips, wrong])} == {c.name for c in clips}


def test_an_unpunctuated_pause_becomes_a_breath(clips, tmp_path):
    speech = declaim.load_voice().say("Six brown foxes crossed the frozen lake.")
    cut = round(speech.words[3].start * speech.sample_rate)
    soundfile.write(tmp_path / "a.wav", np.insert(speech.samples, cut, np.zeros(8000)), 22050)
    clip = Clip("paused", "Six brown foxes crossed the frozen lake.", tmp_path / "a.wav")
    aligned = align_clips([*clips, *transcribe([clip], MelSpec(), tmp_path)])
    paused = next(each for each in aligned if each.clip.name == "paused")
    (example,) = examples_of(paused, np.random.default_rng(0))
    place = example.tokens.symbols.index("/")
    assert example.tokens.word_indices[place - 1] == 2
    assert example.durations[place] == pytest.approx(8000 / 256, abs=8)


def test_an_aligner_taught_from_nothing_agrees_with_the_bundled_one(clips):
    utterances = [utterance_of(clip) for clip in clips]
    taught, bundled = (
        np.concatenate([path.links for path in aligner.align(utterances)])
        for aligner in (Aligner.learn(utterances), Aligner.load())
    )
    assert np.median(np.abs(taught - bundled)) <= 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_metadata_is_read_as_people_save_it(tmp_path, encoding):
    (tmp_path / "wavs").mkdir()
    (tmp_path / "wavs/a.WAV").touch()
    lines = 'a|He said "5.|The café said "five.\r\n\r\nb| Gone \r\n'
    (tmp_path / "metadata.csv").write_bytes(lines.encode(encoding))
    assert read_dataset(tmp_path) == [
        Clip("a", 'The café said "five.', tmp_path / "wavs/a.WAV"),
        Clip("b", "Gone", None),
    ]


def test_a_folder_without_metadata_is_refused(tmp_path):
    with pytest.raises(TrainingError, match=r"metadata\.csv is missing"):
        read_dataset(tmp_path)
