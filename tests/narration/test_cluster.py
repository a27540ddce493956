import os
import shutil
import signal
import socket
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

import declaim
from declaim.errors import DeclaimError, MissingExtraError
from declaim.narration import cluster as cluster_module
from declaim.voices.finding import BUNDLED

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two worker processes, whose folder is not the one that the tests' relative paths are in."""
    folder = tmp_path_factory.mktemp("workers")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        local_directory=folder,
        env={"DECLAIM_CACHE": str(folder / "cache")},
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        **LOOPBACK,
    ) as cluster:
        yield cluster


def test_inputs_and_outputs_travel_with_the_job(cluster, write, book, voice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(book + "\n[clip outro]\n")
    write("kettle = teapot\n", "lexicon.txt")
    soundfile.write("outro.wav", 0.1 * np.sin(np.arange(8000) / 3), 8000)
    options = {
        "voice": voice,
        "lexicon": "lexicon.txt",
        "clips": {"outro": "outro.wav"},
        "split_chapters": True,
    }
    for folder, scheduler in (("here", None), ("there", cluster.scheduler_address)):
        Path(folder).mkdir()
        outputs = {"subtitles": f"{folder}/book.vtt", "report": f"{folder}/book.json"}
        declaim.narrate(
            "script.txt", f"{folder}/book.wav", scheduler=scheduler, **options, **outputs
        )
    here, there = (
        {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        for folder in ("here", "there")
    )
    assert len(here) == 7
    assert here == there


def test_every_file_is_complete_though_a_worker_is_killed(cluster, write, make_voice, tmp_path):
    sources = [
        write(f"This is story {number}. It ends on page {number}.", f"{number}.txt")
        for number in range(8)
    ]
    survivors = [nanny.pid for nanny in cluster.workers.values()]

    def kill_one(stage, fraction):
        if fraction > 0 and len(survivors) == 2:
            os.kill(survivors.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    *good, empty = declaim.narrate_catalogue(
        [*sources, write("?!", "empty.txt")],
        tmp_path / "out",
        format="wav",
        voice=make_voice(delay=0.1),
        scheduler=cluster.scheduler_address,
        progress=kill_one,
    )
    assert len(survivors) == 1
    assert str(empty.error).startswith("empty.txt has nothing to say")
    for outcome in good:
        assert outcome.result().complete
        assert outcome.job.report.exists()
        length = soundfile.info(outcome.job.audio).duration
        assert length == pytest.approx(outcome.report.seconds, abs=0.001)


def test_a_cluster_with_no_workers_does_not_hang(narrate, monkeypatch):
    monkeypatch.setattr(cluster_module, "_NO_WORKER_SECONDS", 0)
    scheduler = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=0, scheduler_kwargs=scheduler, **LOOPBACK) as empty,
        pytest.raises(DeclaimError, match="no workers"),
    ):
        narrate("Hello.", scheduler=empty.scheduler_address)


def test_an_address_with_no_scheduler(narrate, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(DeclaimError, match="cannot reach"):
        deaf.bind(("127.0.0.1", 0))
        narrate("Hello.", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_the_missing_extra_is_named(narrate, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"\.\[cluster\]"):
        narrate("Hello.", scheduler="unused")


@pytest.mark.parametrize("name", ["clara", "transformer"])
def test_a_voice_folder_travels_with_its_own_vocoder_or_a_bundled_one(
    cluster, write, tmp_path, name
):
    folder = shutil.copytree(BUNDLED / name, tmp_path / "mine")
    report = declaim.narrate(
        write("Good morning."),
        tmp_path / "a.wav",
        voice=folder,
        scheduler=cluster.scheduler_address,
    )
    assert (report.complete, report.voice) == (True, name)
