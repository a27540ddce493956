import re

import pytest

from declaim.cli import main


@pytest.fixture
def hear(tmp_path, capsys):
    """The words that `declaim read` gives for a file, without punctuation, and its exit status."""

    def hear(content, name):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["read", str(path)])
        return " ".join(re.findall("[a-z']+", capsys.readouterr().out)), status

    return hear
