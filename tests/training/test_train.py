import pytest

torch = pytest.importorskip("torch")

import declaim
from declaim.audio.mel import MelSpec
from declaim.cli import main
from declaim.errors import TrainingError
from declaim.models.storage import load_model
from declaim.training import loop
from declaim.training.dataset import read_dataset
from declaim.training.features import load_features
from declaim.training.objectives.tacotron2 import Tacotron2Objective
from declaim.training.objectives.vocoder import Recording, VocoderObjective
from declaim.training.preparation import aligned_examples, transcribe
from declaim.voices import find_vocoder, find_voice


@pytest.fixture(scope="module")
def objective(dataset, untrained, tmp_path_factory):
    clips = transcribe(read_dataset(dataset), MelSpec(), tmp_path_factory.mktemp("features"))
    examples = aligned_examples(clips)
    recordings = [Recording(c.features, len(load_features(c.features).mel)) for c in clips]

    def make(kind):
        torch.manual_seed(0)
        stored = find_voice(untrained(int8=False)[0])
        if kind == "vocoder":
            return VocoderObjective(load_model(stored.own_vocoder()), recordings)
        return Tacotron2Objective(load_model(stored), examples)

    return make


@pytest.mark.parametrize(("kind", "term"), [("acoustic", "mel"), ("vocoder", "spectrum")])
def test_the_loss_falls(objective, kind, term, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    seen = []
    run = loop.Run(objective(kind), tmp_path / "run.checkpoint", 0)
    run.train(loop.Budget(steps=24), lambda step, progress, losses: seen.append(losses))
    assert seen[-1][term] < 0.85 * seen[0][term]
    assert ("critic" in seen[-1]) == (kind == "acoustic")


def test_a_resumed_run_ends_as_an_unbroken_one(objective, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)

    def train(name, stop_at=None):
        def report(step, progress, losses):
            if step == stop_at:
                raise KeyboardInterrupt

        run = loop.Run(objective("acoustic"), tmp_path / name, 0)
        return run.train(loop.Budget(steps=6), report).state_dict()

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop_at=4)
    torch.testing.assert_close(train("broken"), train("whole"), atol=0, rtol=0)


def test_a_damaged_checkpoint_is_named(objective, tmp_path):
    (tmp_path / "run.checkpoint").write_bytes(b"not a checkpoint")
    with pytest.raises(TrainingError, match=r"run\.checkpoint is damaged"):
        loop.Run(objective("vocoder"), tmp_path / "run.checkpoint", 0)


def test_the_command_makes_a_voice_that_speaks_and_a_vocoder_for_it(dataset, tmp_path):
    voice, vocoder = tmp_path / "mine", tmp_path / "tuned"
    assert main(["train", str(dataset), "-o", str(voice), "--steps", "4"]) == 0
    assert "Started from clara" in find_voice(voice).card.data
    arguments = ["--model", "source-filter", "--from", str(voice), "--mels-from", str(voice)]
    assert main(["train", str(dataset), "-o", str(vocoder), "--steps", "2", *arguments]) == 0
    assert find_vocoder(vocoder).card.name == "tuned"
    speech = declaim.load_voice(voice, vocoder=vocoder).say("It works.")
    assert [word.word for word in speech.words] == ["it", "works"]
    assert not speech.problems


def test_a_folder_of_other_things_is_never_replaced(dataset, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("keep")
    assert main(["train", str(dataset), "-o", str(tmp_path), "--steps", "1"]) == 1
    assert "something other than a voice" in capsys.readouterr().err
    assert (tmp_path / "notes.txt").read_text() == "keep"
