"""Training runs that earlier releases left in a work folder.

Each archive in runs/ is from `declaim train dataset --from tests/voices/format-1 --steps 5`, by
the release that wrote that format. Its discriminators began at zero, so that they compress.
"""

import shutil
from pathlib import Path

import pytest

pytest.importorskip("torch")

import declaim
from declaim.cli import main
from declaim.training.loop import Trainer

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_stored_run_carries_on_from_its_last_step(name, dataset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(dataset, "dataset")
    shutil.unpack_archive(HERE / "runs" / f"{name}.zip", "small.training")
    progress, find_gradients = [], Trainer.find_gradients
    monkeypatch.setattr(
        Trainer, "find_gradients", lambda run, at: progress.append(at) or find_gradients(run, at)
    )
    start = str(HERE.parent / "voices/format-1")
    assert main(["train", "dataset", "-o", "small", "--from", start, "--steps", "10"]) == 0
    # The acoustic model had taken 3 of its 6 steps, and the vocoder 2 of its 4.
    assert progress == pytest.approx([3 / 6, 4 / 6, 5 / 6, 2 / 4, 3 / 4])
    spoken = declaim.load_voice(tmp_path / "small").say("Good day.")
    assert [word.word for word in spoken.words] == ["good", "day"]
