import errno
import os
import subprocess
import sys

import pytest

from declaim.core.files import atomic_output, check_writable
from declaim.errors import OutputError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")

HOLD_OPEN = """
import sys
from pathlib import Path
from declaim.core.files import atomic_output
with atomic_output(Path(sys.argv[1])) as temporary:
    temporary.write_text("theirs")
    print(flush=True)
    input()
"""


def start_writer(path):
    command = [sys.executable, "-c", HOLD_OPEN, str(path)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_the_file_appears_only_at_the_end(tmp_path):
    path = tmp_path / ("a" * 200 + ".txt")
    with atomic_output(path) as temporary:
        temporary.write_text("new")
        assert not path.exists()
    assert path.read_text("utf-8") == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space"), OutputError, "a.txt: the disk is full"),
    ],
)
def test_a_failure_leaves_the_old_file(tmp_path, failure, raised, message):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(raised, match=message), atomic_output(path) as temporary:
        temporary.write_text("half")
        raise failure
    assert path.read_text("utf-8") == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_later_run_removes_what_a_killed_one_left_but_not_a_running_one(tmp_path):
    with start_writer(tmp_path / "killed.txt") as killed, start_writer(tmp_path / "b.txt") as alive:
        killed.kill()
        killed.wait()
        assert len(list(tmp_path.iterdir())) == 2
        check_writable(tmp_path / "c.txt")
        alive.communicate(b"\n")
    assert [path.name for path in tmp_path.iterdir()] == ["b.txt"]


@posix
def test_permissions_are_ordinary_for_a_new_file_and_kept_for_an_old_one(tmp_path):
    plain, new, private = tmp_path / "plain", tmp_path / "new", tmp_path / "private"
    plain.touch()
    private.touch(0o600)
    for path in (new, private):
        with atomic_output(path) as temporary:
            temporary.write_text("text")
    assert new.stat().st_mode == plain.stat().st_mode
    assert private.stat().st_mode & 0o777 == 0o600


@posix
def test_a_link_is_written_through_and_a_pipe_is_refused(tmp_path):
    (tmp_path / "link").symlink_to("real")
    with atomic_output(tmp_path / "link") as temporary:
        temporary.write_text("text")
    assert (tmp_path / "real").read_text("utf-8") == "text"
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OutputError, match="pipe"):
        check_writable(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("name", "cause"), [("none/a.wav", "no folder"), (".", "is a folder"), ("a" * 300, "name")]
)
def test_an_unwritable_path_is_refused(tmp_path, name, cause):
    with pytest.raises(OutputError, match=cause):
        check_writable(tmp_path / name)
    assert not list(tmp_path.iterdir())
