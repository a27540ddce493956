import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of test material that is not part of the project, with cases/ and data/ in it."""
    folder = os.environ.get("DECLAIM_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("DECLAIM_TEST_DATA does not name a folder of test material")
    return Path(folder)


@pytest.fixture(autouse=True)
def _private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE", str(tmp_path_factory.mktemp("cache")))
