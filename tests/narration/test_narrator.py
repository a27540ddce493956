import errno
import json
import os
import re
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import declaim
from declaim.audio.loudness import loudness
from declaim.documents import load_document
from declaim.errors import (
    DeclaimError,
    NothingToSayError,
    OutputError,
    UsageError,
    VoiceError,
)
from declaim.render import spool


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_word_times_match_the_audio(narrate, book, tmp_path):
    report = narrate(book)
    samples, rate = soundfile.read(tmp_path / "out.wav")
    assert report.seconds == pytest.approx(len(samples) / rate, abs=0.001)
    in_a_word = np.zeros(len(samples), bool)
    for word in report.words:
        start, end = round(word.start * rate), round(word.end * rate)
        assert samples[start:end].std() > 0.05
        in_a_word[start - rate // 500 : end + rate // 500] = True
    assert np.abs(samples[~in_a_word]).max() < 0.001


def test_a_script_is_narrated_as_its_file_is(tmp_path):
    (source := tmp_path / "talk.txt").write_text("Host: Hello.\n\nGuest: Hi.\n\nHost: Bye.")
    script = load_document(source)
    reports = [declaim.narrate(each, tmp_path / "out.wav") for each in (script, source)]
    assert reports[0].words == reports[1].words
    for options in ({"keep": "all"}, {"save_project": tmp_path / "talk.toml"}):
        with pytest.raises(UsageError):
            declaim.narrate(script, tmp_path / "out.wav", **options)


def test_the_report_file_has_the_designed_fields(narrate, book, tmp_path):
    narrate(book, report=tmp_path / "out.json")
    report = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    assert (report["complete"], report["checked_by"]) == (True, "durations")
    assert report["omitted"] == report["problems"] == []
    assert report["phrases"].keys() == {"spoken", "cached", "retried"}
    assert [chapter["number"] for chapter in report["chapters"]] == [1, 2, 3]
    assert "Hill" in report["chapters"][1]["title"]
    boats = next(word for word in report["words"] if word["word"] == "boats")
    assert boats.keys() == {"word", "start", "end", "span", "speaker"}
    assert book[slice(*boats["span"])] == "boats"


def test_chapters_tile_the_file_and_start_just_before_their_words(narrate, book, tmp_path):
    report = narrate(book, podcast_chapters=tmp_path / "chapters.json")
    starts = [chapter.start for chapter in report.chapters]
    assert starts[0] == 0
    assert [chapter.end for chapter in report.chapters] == [*starts[1:], report.seconds]
    headings = [word.start for word in report.words if word.word == "chapter"]
    assert np.subtract(headings, starts) == pytest.approx(0.2, abs=0.002)
    listed = json.loads((tmp_path / "chapters.json").read_text("utf-8"))["chapters"]
    assert [chapter["startTime"] for chapter in listed] == starts


def test_subtitles_keep_the_writers_spelling_and_end_with_the_speech(narrate, book, tmp_path):
    report = narrate(book, subtitles=tmp_path / "out.vtt")
    subtitles = (tmp_path / "out.vtt").read_text(encoding="utf-8")
    assert "$5" in subtitles
    last_end = float(re.findall(r"--> 00:00:(\S+)", subtitles)[-1])
    assert last_end == pytest.approx(report.words[-1].end, abs=0.01)


@pytest.mark.parametrize("target", [None, -23])
def test_loudness(narrate, book, tmp_path, target):
    report = narrate(book, **({"loudness": target} if target else {}))
    measured = loudness(*soundfile.read(tmp_path / "out.wav", dtype="float32"))
    assert measured == pytest.approx(target or -16, abs=0.3)
    assert report.files[0].loudness == pytest.approx(measured, abs=0.1)


@pytest.mark.parametrize("speed", [0.5, 2])
def test_speed_scales_pauses_too(narrate, book, speed):
    assert narrate(book, speed=speed).seconds * speed == pytest.approx(narrate(book).seconds, 0.01)


def test_a_written_pause_is_kept(narrate):
    report = narrate("Wait here.\n\n[pause 3s]\n\nNow go.")
    assert report.words[2].start - report.words[1].end == pytest.approx(3, abs=0.01)


def test_a_preview_keeps_chapter_numbers_and_is_reused(narrate, book):
    preview = narrate(book, chapters="2")
    assert [(chapter.number, chapter.start) for chapter in preview.chapters] == [(2, 0)]
    assert "boats" not in [word.word for word in preview.words]
    assert narrate(book).phrases.cached == preview.phrases.spoken


def test_one_file_a_chapter(narrate, book, tmp_path):
    report = narrate(book, split_chapters=True, subtitles=tmp_path / "out.srt", chapters="2-")
    written = sorted(path.name for path in tmp_path.glob("out*"))
    assert written == ["out-02.srt", "out-02.wav", "out-03.srt", "out-03.wav"]
    for file, chapter in zip(report.files, report.chapters, strict=True):
        length = soundfile.info(tmp_path / file.name).duration
        assert (chapter.start, chapter.end) == (file.start, file.end)
        assert file.end - file.start == pytest.approx(length, abs=0.002)
    assert report.files[1].start < report.words[-1].start < report.seconds
    assert "00:00:00,200 -->" in (tmp_path / "out-03.srt").read_text("utf-8")


def test_unspoken_words_are_placed_and_make_it_incomplete(narrate):
    report = narrate("We took the early train.\n\nThe sign read 東京駅 and we got off. 🎉")
    assert not report.complete
    assert [(remark.text, remark.place) for remark in report.problems] == [("東京駅", "line 3")]
    assert [remark.text for remark in report.omitted] == ["🎉"]
    assert report.words[-1].word == "off"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda take: replace(take, faults=("it stalled",)),
        lambda take: replace(take, word_times=take.word_times * 0),
    ],
)
def test_a_faulty_take_is_a_problem_even_from_the_cache(narrate, voice, spoil):
    sound = voice.synthesizer.take
    voice.synthesizer.take = lambda *arguments: spoil(sound(*arguments))
    fresh, cached = narrate("Hello there."), narrate("Hello there.")
    assert not fresh.complete
    assert cached.phrases.cached == 1
    assert cached.problems == fresh.problems


@pytest.mark.parametrize(
    ("text", "options", "error", "cause"),
    [
        ("", {}, DeclaimError, "script.txt"),
        ("?! ... 🎉", {}, NothingToSayError, "nothing to say"),
        ("Hello.", {"voice": "nobody"}, VoiceError, "nobody"),
        ("Hello.", {"speed": 9}, UsageError, "speed"),
        ("Hello.", {"loudness": 16}, UsageError, "loudness"),
        ("Hello.", {"chapters": "2"}, UsageError, "no chapter 2"),
        ("Hello.", {"word_times": True}, UsageError, "--subtitles"),
        ("Hello.", {"subtitles": "out.doc"}, UsageError, ".vtt"),
        ("Hello.", {"report": "script.txt"}, UsageError, "also an input"),
        ("Hello.", {"report": "out.wav"}, UsageError, "two outputs"),
        ("Hello.", {"report": "nowhere/out.json"}, OutputError, "nowhere"),
        ("Hello.", {"cover": "script.txt"}, DeclaimError, "cover"),
        ("Hello.", {"lexicon": "missing.txt"}, DeclaimError, "missing.txt"),
    ],
)
def test_mistakes_are_refused_before_any_work(
    narrate, voice, tmp_path, monkeypatch, text, options, error, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.wav").write_bytes(b"earlier")
    with pytest.raises(error, match=cause):
        narrate(text, **options)
    assert not voice.synthesizer.spoken
    assert (tmp_path / "out.wav").read_bytes() == b"earlier"
    assert names_in(tmp_path) == ["out.wav", "script.txt"]


def test_an_input_is_recognised_under_another_name(write, voice, tmp_path):
    source = write("Hello.")
    os.link(source, tmp_path / "alias.wav")
    with pytest.raises(UsageError, match="also an input"):
        declaim.narrate(source, tmp_path / "alias.wav", voice=voice)


@pytest.mark.parametrize("stage", ["Speaking", "Writing"])
def test_an_interrupt_keeps_old_outputs_and_cached_work(narrate, book, tmp_path, stage):
    stages = []

    def interrupt(now, fraction):
        stages.append(now)
        if now == stage and fraction > 0.5:
            raise KeyboardInterrupt

    for name in ("out.wav", "out.vtt"):
        (tmp_path / name).write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        narrate(book, subtitles=tmp_path / "out.vtt", progress=interrupt)
    assert names_in(tmp_path) == ["out.vtt", "out.wav", "script.txt"]
    assert {path.read_bytes() for path in tmp_path.glob("out.*")} == {b"earlier"}
    done = stages.count("Speaking")  # It is told of each phrase.
    assert narrate(book).phrases.cached == done > 0


def test_a_full_disk_is_named_and_loses_no_cached_work(narrate, book, tmp_path, monkeypatch):
    open_file = spool.tempfile.TemporaryFile

    def nearly_full(**arguments):
        def write(data):
            if file.tell() > 40_000:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return real_write(data)

        file = open_file(**arguments)
        real_write, file.write = file.write, write
        return file

    with monkeypatch.context() as patch:
        patch.setattr(spool.tempfile, "TemporaryFile", nearly_full)
        with pytest.raises(OutputError, match=r"out\.wav: the disk is full"):
            narrate(book, subtitles=tmp_path / "out.vtt")
    assert names_in(tmp_path) == ["script.txt"]
    assert narrate(book).phrases.cached > 1


def test_progress_rises_through_speaking(narrate, book):
    calls = []
    narrate(book, chapters="1,3", progress=lambda *call: calls.append(call))
    speaking = [fraction for stage, fraction in calls if stage == "Speaking"]
    assert speaking == sorted(speaking)
    assert speaking[0] < 0.3 and speaking[-1] > 0.95
    assert calls[-1] == ("Writing", pytest.approx(1))
