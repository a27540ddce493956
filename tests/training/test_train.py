"""`declaim train`, from the command to a voice that speaks."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import declaim
from declaim.audio.mel import PAPER_MEL
from declaim.cli import main
from declaim.core.speech import Delivery
from declaim.engine.vocoders import load_vocoder
from declaim.models.storage import build_model
from declaim.training.alignment import Transcribed
from declaim.training.features import cache_features
from declaim.training.loop import Budget, Trainer
from declaim.training.plan import Plan
from declaim.training.preparation import prepare
from declaim.training.presets import PRESETS, new_card
from declaim.training.process_group import ProcessGroup
from declaim.training.speakers import nearest
from declaim.training.stages import Stages
from declaim.training.teachers import acoustic_objective
from declaim.voices import find_vocoder, find_voice
from declaim.voices.card import read_card
from declaim.voices.finding import BUNDLED
from declaim.voices.writing import check_replaceable


def train(dataset, output, *options):
    assert main(["train", str(dataset), "-o", str(output), *map(str, options)]) == 0


def assert_speaks(voice):
    speech = voice.say("It works.")
    assert [word.word for word in speech.words] == ["it", "works"]
    assert not speech.problems


def test_the_command_makes_a_voice_that_speaks_and_a_vocoder_for_it(dataset, tmp_path):
    voice, vocoder = tmp_path / "mine", tmp_path / "tuned"
    train(dataset, voice, "--steps", 4)
    assert "Started from clara" in find_voice(voice).card.data
    for folder in (voice, voice / "vocoder"):
        assert "in NOTICE" in read_card(folder).licence
        assert (folder / "NOTICE").read_bytes() == (BUNDLED / "ensemble/NOTICE").read_bytes()
    check_replaceable(voice)
    board = EventAccumulator(str(tmp_path / "mine.training/tensorboard")).Reload().Tags()
    assert {"acoustic-validation/mel", "vocoder-training/spectrum"} <= set(board["scalars"])
    assert ("acoustic/alignment" in board["images"], "vocoder/audio" in board["audio"]) == (
        True,
        True,
    )
    train(
        dataset,
        vocoder,
        "--steps",
        2,
        "--model",
        "source-filter",
        "--from",
        voice,
        "--mels-from",
        voice,
    )
    assert find_vocoder(vocoder).card.name == "tuned"
    assert_speaks(declaim.load_voice(voice, vocoder=vocoder))


def test_torchrun_shares_a_run_between_two_processes(dataset, tmp_path):
    torchrun = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
    command = [
        *torchrun.split(),
        "-m",
        "declaim",
        "train",
        dataset,
        "-o",
        tmp_path / "mine",
        "--steps",
        "2",
    ]
    subprocess.run([sys.executable, *command], check=True)
    assert_speaks(declaim.load_voice(tmp_path / "mine"))


def test_only_the_leader_writes_the_mels_that_all_learn_from(material, tmp_path, monkeypatch):
    objectives, teacher = [], find_voice("clara")
    monkeypatch.setattr("torch.distributed.barrier", lambda: None)
    monkeypatch.setattr(Stages, "_run", lambda _, objective, *a, **k: objectives.append(objective))
    monkeypatch.setattr(Stages, "_save", lambda *_: None)
    plan = Plan(tmp_path, tmp_path / "tuned", tmp_path, Budget(1), mels_from=teacher)

    def written_by(rank):
        stages = Stages(plan, ProcessGroup(rank, 2, 2), material, None)
        stages.make_vocoder(teacher.own_vocoder().card, plan.output, plan.budget)
        return set(tmp_path.glob("predicted/*"))

    assert written_by(1) == set()
    assert written_by(0) == {each.predicted_mel for each in objectives[0].recordings}
    assert objectives[0].recordings == objectives[1].recordings


def test_it_starts_from_a_blend_that_the_nearest_voice_leads(tmp_path):
    voices = [find_voice(name) for name in ("hazel", "nora", "felix", "amos")]
    for voice in voices:
        declaim.load_voice(voice.card.name).say("This is how I sound.").save(tmp_path / "a.wav")
        clip = Transcribed("a", cache_features(tmp_path / "a.wav", tmp_path), ())
        assert nearest(voices, [clip]).card.name.startswith(f"{voice.card.name}(")


def test_a_transformers_attention_times_a_duration_voice(dataset, tmp_path):
    train(
        dataset,
        tmp_path / "mine",
        "--steps",
        1,
        "--vocoder",
        "clara",
        "--durations-from",
        "transformer",
    )
    rows = list(
        map(json.loads, (tmp_path / "mine.training/durations.jsonl").read_text().splitlines())
    )
    examples, _ = prepare(dataset, tmp_path / "mine.training/features").examples(
        find_voice("clara").card
    )
    aligned = {each.tokens.symbols: each.durations for each in examples}
    drifts = [abs((row["frames"] - aligned[tuple(row["tokens"])]).cumsum()).mean() for row in rows]
    assert len(rows) == len(examples)
    assert max(drifts) < 3


def test_the_papers_mel_goes_through_tacotron_2_and_wavenet(dataset, tmp_path):
    voice, vocoder, options = (
        tmp_path / "voice",
        tmp_path / "vocoder",
        ["--mel", "paper", "--steps", 2],
    )
    train(dataset, voice, "--attention", "forward", *options)
    train(dataset, vocoder, "--model", "wavenet", "--mels-from", voice, *options)
    system = declaim.load_voice(voice, vocoder=vocoder, guard=False)
    request = system.request(next(system.read("Hi.")), Delivery())
    mel = next(system.synthesizer.acoustic.decode([request])).mel
    assert system.synthesizer.card.mel == system.synthesizer.vocoder_card.mel == PAPER_MEL
    assert system.synthesizer.vocoder.vocode(mel, request.rng).shape == (300 * len(mel),)


def test_the_papers_wavernn_trains_and_makes_samples(dataset, tmp_path, monkeypatch):
    narrow = replace(PRESETS["wavernn"]["paper"], width=8, hidden=8)
    monkeypatch.setitem(PRESETS["wavernn"], "paper", narrow)
    train(dataset, tmp_path / "vocoder", "--model", "wavernn", "--preset", "paper", "--steps", 1)
    stored = find_vocoder(tmp_path / "vocoder")
    made = load_vocoder(stored).vocode(np.zeros((2, 80), np.float32), np.random.default_rng(0))
    assert (stored.card.mel, made.shape, made.std() > 0.1) == (PAPER_MEL, (600,), True)


def test_the_paper_preset_is_full_size_and_learns_from_real_clips(shared, tmp_path, monkeypatch):
    monkeypatch.setattr("declaim.training.loop._WARM_UP_STEPS", 1)
    (tmp_path / "list.txt").write_text("LJ001-0008|has never been surpassed.")
    (tmp_path / "LJ001-0008.wav").symlink_to(shared / "data/ljspeech/wavs/LJ001-0008.wav")
    examples, _ = prepare(tmp_path / "list.txt", tmp_path / "features").examples(
        find_voice("clara").card
    )
    card = new_card("tacotron2", "location", "paper")
    torch.manual_seed(0)
    objective = acoustic_objective(build_model(card), card, examples)
    assert sum(weight.numel() for weight in objective.model.parameters()) == pytest.approx(
        28.1e6, rel=0.01
    )
    with torch.no_grad():
        before = objective.validate(objective.model.eval())["before"]
        objective.model.train()
    model = Trainer(objective, tmp_path / "run.checkpoint", 0).train(Budget(steps=2))
    with torch.no_grad():
        assert objective.validate(model)["before"] < 0.95 * before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--model transformer --from clara", "cannot become another kind"),
        ("--model wavenet --attention forward", "setting of Tacotron 2"),
        ("--preset huge", "no preset huge"),
        ("--preset paper --vocoder clara", "does not fit"),
        ("--model transformer --language EN_gb", "reads only en-US"),
        ("--device tpu", "no device called"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, capsys, options, cause):
    assert main(["train", "nowhere", "-o", str(tmp_path / "mine"), *options.split()]) in (1, 2)
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_language_is_stored_under_its_usual_code(tmp_path, monkeypatch):
    plans = []
    monkeypatch.setattr("declaim.training.stages.train", lambda plan, *_: plans.append(plan))
    for code in ("EN_uk", "en"):
        assert main(["train", "nowhere", "-o", str(tmp_path / "mine"), "--language", code]) == 0
    assert [plan.language for plan in plans] == ["en-GB", "en-US"]


def test_a_folder_of_other_things_is_never_replaced(dataset, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("keep")
    assert main(["train", str(dataset), "-o", str(tmp_path), "--steps", "1"]) == 1
    assert "something other than a voice" in capsys.readouterr().err
    assert (tmp_path / "notes.txt").read_text() == "keep"
