import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import declaim
from declaim.errors import UsageError
from declaim.render.cache import Cache


@pytest.fixture
def root():
    return Path(os.environ["DECLAIM_CACHE"])


def age(root, seconds, pattern="*.take"):
    then = time.time() - seconds
    for path in root.rglob(pattern):
        os.utime(path, (then, then))


def test_fresh_cached_and_uncached_runs_give_the_same_bytes(narrate, book, tmp_path, root):
    uncached = narrate(book, "uncached.wav", cache=False)
    assert not list(root.iterdir())
    fresh, cached = narrate(book, "fresh.wav"), narrate(book, "cached.wav")
    assert (fresh.phrases.cached, cached.phrases.spoken) == (0, 0)
    assert fresh.words == cached.words == uncached.words
    assert len({path.read_bytes() for path in tmp_path.glob("*.wav")}) == 1


def test_only_an_edited_sentence_is_spoken_again(narrate, book, voice):
    narrate(book)
    voice.synthesizer.spoken.clear()
    assert narrate(book.replace("rained", "snowed")).phrases.spoken == 1
    assert voice.synthesizer.spoken == ["it snowed all night"]


def test_only_a_new_lexicon_entry_is_spoken_again(narrate, book, voice, write):
    narrate(book)
    voice.synthesizer.spoken.clear()
    narrate(book, lexicon=write("kettle = teapot\n", "lexicon.txt"))
    assert voice.synthesizer.spoken == ["the teapot was still warm"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[: len(data) // 2],
        lambda data, other: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
        lambda data, other: other,
    ],
)
def test_a_damaged_entry_is_spoken_again(narrate, book, tmp_path, root, damage):
    narrate(book, "first.wav")
    entry, other, *_ = root.rglob("*.take")
    entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
    assert narrate(book, "second.wav").phrases.spoken == 1
    assert (tmp_path / "first.wav").read_bytes() == (tmp_path / "second.wav").read_bytes()
    assert narrate(book).phrases.spoken == 0


def test_two_runs_at_once(write, book, make_voice, tmp_path, root):
    source, outputs = write(book), [tmp_path / "a.wav", tmp_path / "b.wav"]
    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(declaim.narrate, source, output, voice=make_voice(delay=0.003))
            for output in outputs
        ]
    assert all(run.result().complete for run in runs)
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert {path.suffix for path in root.rglob("*.*")} == {".take"}


def test_clearing_does_not_harm_a_running_job(narrate, book, tmp_path):
    narrate(book, "first.wav")
    narrate(book, "second.wav", progress=lambda *_: Cache().clear())
    assert (tmp_path / "first.wav").read_bytes() == (tmp_path / "second.wav").read_bytes()


def test_a_cache_that_cannot_be_written_warns_once(narrate, book, write, monkeypatch, caplog):
    monkeypatch.setenv("DECLAIM_CACHE", str(write("A file, not a folder.", "cache")))
    assert narrate(book).complete
    assert ["DECLAIM_CACHE" in message for message in caplog.messages] == [True]


def test_the_limit_evicts_the_longest_unused(root, monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE_LIMIT", "3.5 kB")
    cache = Cache()
    for key in "abc":
        cache.put(key, bytes(1000))
    age(root, 100)
    cache.get("a"), cache.get("c")
    with cache.job():
        cache.put("d", bytes(1000))
    assert [key for key in "abcd" if cache.get(key)] == ["a", "c", "d"]


def test_a_job_larger_than_the_limit_keeps_its_phrases(narrate, book, root, monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE_LIMIT", "1kB")
    narrate("An older story.")
    age(root, 100)
    count = narrate(book).phrases.spoken
    assert Cache().usage()[0] == count
    assert narrate(book).phrases.cached == count


@pytest.mark.parametrize(("idle_seconds", "is_kept"), [(0, True), (4000, False)])
def test_another_jobs_phrases_are_kept_until_its_lease_lapses(
    root, monkeypatch, idle_seconds, is_kept
):
    monkeypatch.setenv("DECLAIM_CACHE_LIMIT", "1")
    theirs, ours, then = Cache(), Cache(), time.time() - 5000
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: then)
        running = theirs.job()
        running.__enter__()
    theirs.put("theirs", b"sound")
    age(root, 4500)
    age(root, idle_seconds, "*.job")
    with ours.job():
        ours.put("ours", b"sound")
    assert bool(ours.get("theirs")) == is_kept


def test_clear_removes_only_its_own_files(narrate, book, root):
    narrate(book)
    shelf = next(root.rglob("*.take")).parent
    others = [root / "notes.txt", root / "phrases" / "mine.take", shelf / "song.take"]
    for path in others:
        path.write_text("mine")
    Cache().clear()
    assert Cache().usage() == (0, 0)
    assert {path for path in root.rglob("*") if path.is_file()} == set(others)


@pytest.mark.parametrize(
    ("text", "size"), [("20GB", 20e9), (" 1.5 m ", 1.5e6), ("2GiB", 2**31), ("700", 700)]
)
def test_limits_as_people_write_them(monkeypatch, text, size):
    monkeypatch.setenv("DECLAIM_CACHE_LIMIT", text)
    assert Cache().limit == size


def test_a_limit_that_is_no_size(monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE_LIMIT", "plenty")
    with pytest.raises(UsageError, match="DECLAIM_CACHE_LIMIT"):
        Cache()
