"""Datasets as people have them, and the faults in them."""

import csv
import io
import json
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("safetensors")

from benchmarks.harness.spoiling import spoiled_copy, with_hum
from declaim.audio.reading import read_audio
from declaim.cli import main
from declaim.errors import TrainingError
from declaim.training.analysis.hum import find_tones, without_hum
from declaim.training.datasets.clips import Clip, read_dataset
from declaim.training.datasets.tables import parse_table

TEXTS = {"a1": 'Well, he said "no", twice.', "a2": "The café is shut", "a3": "Go on; try it."}


def spreadsheet(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def lines(pattern):
    return "".join(pattern.format(name=name, text=text) + "\n" for name, text in TEXTS.items())


def resaved(table, delimiter):
    """As a spreadsheet saves lines that it has cut at the wrong separator."""
    rows = [line.split(delimiter) for line in table.splitlines()]
    width = max(map(len, rows))
    return spreadsheet([row + [""] * (width - len(row)) for row in rows], delimiter=delimiter)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "wavs").mkdir()
    for name in TEXTS:
        (tmp_path / "wavs" / f"{name.upper()}.WAV").touch()
    return tmp_path


@pytest.mark.parametrize(
    "table",
    [
        lines("{name}|{text}"),
        lines("{name}|{text} 5|{text}"),
        lines("{name}|{text}|"),
        lines("{name} | {text} \r\n"),
        lines("{name}\t{text}"),
        lines("{name},{text}"),
        lines("{name},{text},{text}"),
        lines("DUMMY/{name}.wav|{text}|0"),
        lines("C:\\voice\\wavs\\{name}.mp3|ann|{text}"),
        lines("{text}|{name}"),
        "My recordings\n\nid|text\n" + lines("{name}|{text}") + "||\n",
        spreadsheet([("file_name", "transcription"), *TEXTS.items()]),
        spreadsheet([("My recordings", ""), ("ID", "Text"), *TEXTS.items()], delimiter=";"),
        spreadsheet(TEXTS.items(), quoting=csv.QUOTE_ALL),
        resaved(lines("{name}|{text}"), ","),
        resaved(lines("{name}|{text}"), ";"),
        spreadsheet(TEXTS.items(), delimiter="\t"),
        spreadsheet(TEXTS.items(), delimiter="|", quoting=csv.QUOTE_ALL),
        spreadsheet([(name, text.replace(" is ", "\nis ")) for name, text in TEXTS.items()]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_however_it_is_saved(folder, table, encoding):
    (folder / "Metadata.csv").write_bytes(table.encode(encoding))
    expected = [
        Clip(name, text, folder / "wavs" / f"{name.upper()}.WAV") for name, text in TEXTS.items()
    ]
    assert read_dataset(folder) == expected


@given(st.text('a1|,;\t"\n\r #', max_size=60))
def test_any_text_is_a_table_or_nothing(text):
    rows = parse_table(text, lambda name: name == "a1")
    assert not rows or "a1" in dict(rows)


def test_nvidias_lists_are_joined_or_named_one_at_a_time(folder):
    (folder / "filelists").mkdir()
    first, *others = lines("DUMMY/{name}.wav|{text}").splitlines()
    (folder / "filelists/train.txt").write_text(
        "\n".join(["DUMMY/gone.wav|Lost.", *others]), "utf-8"
    )
    (folder / "filelists/val.txt").write_text(first, "utf-8")
    clips = read_dataset(folder)
    assert {clip.name: clip.text for clip in clips} == TEXTS | {"gone": "Lost."}
    assert clips[0].audio is None
    assert [clip.name for clip in read_dataset(folder / "filelists/val.txt")] == ["a1"]


def test_texts_may_lie_beside_their_recordings(folder):
    (folder / "wavs/a1.txt").write_text("Two\r\nlines.\r\n", "utf-16")
    (folder / "wavs/._A1.WAV").touch()
    assert [clip.text for clip in read_dataset(folder)] == ["Two lines.", "", ""]


def test_a_bad_clip_does_not_take_its_namesake_with_it(dataset, tmp_path, capsys):
    for day, samples in {"one": read_audio(dataset / "wavs/0.wav", 22050), "two": [0.0]}.items():
        (tmp_path / day).mkdir()
        soundfile.write(tmp_path / day / "a.wav", samples, 22050)
        (tmp_path / f"{day}.csv").write_text(f"{day}/a.wav|{read_dataset(dataset)[0].text}")
    assert main(["check", str(tmp_path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["clips"], report["usable"]) == (2, 1)
    assert [each["clip"] for each in report["findings"] if each["left_out"]] == ["two/a.wav"]


def test_a_dataset_with_no_usable_clip_is_drawn_too(folder):
    (folder / "metadata.csv").write_text(lines("{name}|{text}"), "utf-8")
    assert main(["check", str(folder), "--language", "en-GB", "-o", str(folder / "a.html")]) == 0
    assert "0 of 3 clips" in (folder / "a.html").read_text("utf-8")


def test_a_folder_without_transcripts_is_refused(folder):
    with pytest.raises(TrainingError, match="no transcript names a recording"):
        read_dataset(folder)
    with pytest.raises(TrainingError, match="one recording, not a dataset"):
        read_dataset(folder / "wavs/A1.WAV")


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg is not installed")
def test_a_phones_recording_is_read(dataset, tmp_path):
    source, copy = dataset / "wavs/0.wav", tmp_path / "memo.m4a"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", source, "-ar", "44100", "-ac", "2", copy], check=True
    )
    wanted = read_audio(source, 22050)
    assert np.corrcoef(read_audio(copy, 22050)[: len(wanted)], wanted)[0, 1] > 0.95


@pytest.mark.parametrize("hz", [49.93, 60.04])
def test_hum_is_found_and_taken_out(dataset, hz):
    clean = read_audio(dataset / "wavs/0.wav", 22050)
    humming = with_hum(clean, 22050, hz, -15, np.random.default_rng(0))
    found = find_tones(humming, 22050, round(hz))
    assert found.hz == pytest.approx(hz, abs=0.05)
    notched = without_hum(humming, 22050, [found.hz * k for k in range(1, 6)])
    assert find_tones(notched, 22050, round(hz)).power[:2].sum() < found.power[:2].sum() / 300
    assert (notched - clean).std() < 0.03 * clean.std()


def test_check_finds_planted_faults_and_spares_the_rest(shared, tmp_path, capsys):
    clips = read_dataset(shared / "data/slt")[:60]
    planted = spoiled_copy(clips, tmp_path / "copy", each=4)
    assert main(["check", str(tmp_path / "copy"), "--json"]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    found = {(finding["clip"], finding["problem"]) for finding in findings if finding["clip"]}
    assert found >= set(planted.items())
    assert len({clip for clip, _ in found} - set(planted)) <= 1


def test_check_names_the_other_faults_and_draws_them_as_text(dataset, tmp_path, capsys):
    copy = shutil.copytree(dataset, tmp_path / "copy")
    shutil.copy(copy / "wavs/0.wav", copy / "wavs/<b>.wav")
    (copy / "wavs/1.wav").write_bytes(b"")
    (copy / "wavs/2.wav").write_bytes(b"not audio")
    soundfile.write(copy / "wavs/3.wav", read_audio(copy / "wavs/3.wav", 44100), 44100)
    speech = read_audio(copy / "wavs/4.wav", 22050)
    soundfile.write(
        copy / "wavs/4.wav", speech + np.random.default_rng(0).normal(0, 0.02, len(speech)), 22050
    )
    text = (copy / "metadata.csv").read_text("utf-8").replace("shore", "shorre")
    (copy / "metadata.csv").write_text(text + "<b>|Again.\n")
    before = {path: path.read_bytes() for path in copy.rglob("*.*")}
    assert main(["check", str(copy), "-o", str(tmp_path / "summary.html")]) == 0
    printed, page = capsys.readouterr().out, (tmp_path / "summary.html").read_text("utf-8")
    expected = [
        "<b>: duplicate",
        "1: empty",
        "2: unreadable",
        "3: rate",
        "4: noisy",
        '"shorre"',
        "coverage",
    ]
    assert [each for each in expected if each not in printed] == []
    assert "<td>&lt;b&gt;" in page
    assert before == {path: path.read_bytes() for path in copy.rglob("*.*")}
