"""`declaim train` on recordings that have no transcript."""

import io
import json
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest
import soundfile

pytest.importorskip("torch")
pytest.importorskip("transformers")

import declaim
from declaim.audio.reading import read_audio
from declaim.cli import main
from declaim.errors import TrainingError
from declaim.training.datasets.clips import read_dataset
from declaim.training.datasets.diarization import main_speaker
from declaim.training.datasets.segmenting import stretches
from declaim.voices import find_voice, finding

RATE = 22050
GAP = np.zeros(RATE // 2, np.float32)


def sounds(shared, speaker, count):
    clips = read_dataset(shared / "data" / speaker)[:count]
    return [read_audio(clip.audio, RATE) for clip in clips]


def joined(parts):
    return np.concatenate([each for part in parts for each in (part, GAP)])


def music(length, rms):
    """Plucked chords, two a second."""
    time = np.arange(length) / RATE
    root = 220 * 2 ** (np.array([0, 5, 7, 3])[(2 * time).astype(int) % 4] / 12)
    chords = sum(np.sin(2 * np.pi * root * ratio * time) for ratio in (1, 1.25, 1.5, 2, 3))
    chords *= np.exp(-2 * (time % 0.5))
    return (chords * rms / chords.std()).astype(np.float32)


@pytest.fixture(scope="module")
def run(shared, tmp_path_factory):
    """A talk in two files, with a jingle and a guest in it, trained for two steps."""
    folder, own = tmp_path_factory.mktemp("talk"), sounds(shared, "kathleen", 9)
    guest = sounds(shared, "ljspeech", 2)[1] / 3
    parts = folder / "talk.mp3", folder / "more.flac"
    soundfile.write(parts[0], joined([music(3 * RATE, 0.03), *own[:5], guest, own[5]]), RATE)
    soundfile.write(parts[1], joined(own[6:]) / 2, RATE)
    script = " ".join(clip.text for clip in read_dataset(shared / "data/kathleen")[:30])
    (folder / "talk.txt").write_text(script, encoding="utf-16")
    command = ["train", *parts, "-o", folder / "mine", "--text", folder / "talk.txt"]
    command = [*map(str, command), *"--steps 2 --consent own --progress".split()]
    with redirect_stdout(io.StringIO()) as printed:
        assert main(command) == 0
    return folder, command, list(map(json.loads, printed.getvalue().splitlines()))


def test_the_dataset_has_the_speakers_words_as_the_text_spells_them(run):
    (dataset,) = (run[0] / "mine.training").glob("dataset-*")
    said = " ".join(clip.text for clip in read_dataset(dataset))
    assert "apologized Whittemore" in said
    assert "faced Gregson" in said
    assert "modern" not in said


def test_progress_rises_to_the_end_and_consent_is_recorded(run):
    done = [line["done"] for line in run[2]]
    assert (done, done[-1]) == (sorted(done), 1)
    assert find_voice(run[0] / "mine").card.consent == "own"


def test_the_voice_sounds_the_same_once_the_shared_model_is_replaced(run, tmp_path, monkeypatch):
    before = declaim.load_voice(run[0] / "mine").say("It works.").samples
    shutil.copytree(Path(__file__).parents[1] / "voices/format-2", tmp_path / "new/ensemble")
    moved = shutil.copytree(run[0] / "mine", tmp_path / "mine")
    monkeypatch.setattr(finding, "BUNDLED", tmp_path / "new")
    monkeypatch.setattr(finding, "_bundled", finding._bundled.__wrapped__)
    assert not finding.find("ensemble").card.takes_speaker
    assert np.array_equal(declaim.load_voice(moved).say("It works.").samples, before)


def test_a_corrected_dataset_is_kept_and_trained_afresh(run):
    work = run[0] / "mine.training"
    (table,), (earlier,) = work.glob("dataset-*/metadata.csv"), work.glob("acoustic-*")
    table.write_text(table.read_text("utf-8").replace("Whittemore", "Whitmore"), "utf-8")
    assert main([*run[1], "--vocoder", "griffin-lim"]) == 0
    (later,) = work.glob("acoustic-*")
    assert later != earlier
    assert "Whitmore" in table.read_text("utf-8")


def test_music_and_noise_are_found_alone_and_behind_speech(shared):
    own = sounds(shared, "kathleen", 12)
    hiss = np.random.default_rng(0).normal(0, 0.02, 3 * RATE).astype(np.float32)
    spoiled = [music(4 * RATE, 0.05), hiss, own[0] + music(len(own[0]), own[0].std() / 4)]
    clear = [each.is_clear for each in stretches(joined([*spoiled, *own[1:]]))]
    assert not any(clear[:3])
    assert np.mean(clear[3:]) > 0.9


def test_a_guest_is_left_out_and_two_people_throughout_are_refused(shared):
    own, other = sounds(shared, "kathleen", 6), sounds(shared, "slt", 6)
    assert main_speaker([other[0], *own], RATE).tolist() == [False] + [True] * 6
    with pytest.raises(TrainingError, match="two people"):
        main_speaker([*own, *other], RATE)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (lambda shared: np.zeros(30 * RATE), "no sound is heard"),
        (lambda shared: np.zeros(0), "no sound is heard"),
        (lambda shared: music(30 * RATE, 0.1), "too little speech"),
        (lambda shared: joined(sounds(shared, "kathleen", 3)), "too little speech"),
    ],
)
def test_a_useless_recording_is_refused_before_any_work(shared, tmp_path, capsys, samples, cause):
    soundfile.write(tmp_path / "talk.wav", samples(shared), RATE)
    assert main(["train", str(tmp_path / "talk.wav"), "-o", str(tmp_path / "mine")]) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["talk.wav"]


def test_a_text_among_the_recordings_is_a_mistake(tmp_path, capsys):
    assert main(["train", "talk.mp3", "talk.txt", "-o", str(tmp_path / "mine")]) == 2
    assert "--text" in capsys.readouterr().err
