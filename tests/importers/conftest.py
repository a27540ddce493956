from functools import cache

import numpy as np
import pytest


@pytest.fixture(scope="session")
def golden(shared):
    return shared / "reference" / "golden"


@pytest.fixture(scope="session")
def imported(golden, tmp_path_factory):
    """`imported("case/file")` gives the model, its folder in float32, and upstream's arrays."""
    pytest.importorskip("torch")
    from dataclasses import replace

    from declaim.importers.checkpoint import Settings
    from declaim.importers.loading import load_checkpoint
    from declaim.models.storage import save_model
    from declaim.voices import Stored

    @cache
    def load(name, config=None):
        card, model, _ = load_checkpoint(golden / name, Settings(config))
        folder = tmp_path_factory.mktemp("imported")
        card = save_model(model, replace(card, name="golden"), folder, int8=False)
        return model, Stored(folder, card), np.load((golden / name).with_name("io.npz"))

    return load
