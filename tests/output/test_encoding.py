import shutil
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import soundfile

from declaim.audio.reading import read_audio
from declaim.audio.resampling import resample
from declaim.errors import MissingExtraError, OutputError, UsageError
from declaim.output.encoding import FORMATS, check_output, write_audio
from declaim.output.formats import stretches, wav
from declaim.output.formats.base import ChapterMark, Encoding
from declaim.output.formats.id3 import id3_tag
from declaim.output.formats.sndfile import decode

RATE = 22050
AWKWARD = ["a=b; #c \\ d", "ends in \\", "two\n[CHAPTER]\nlines", "-i <b>é 語 🙂</b> --> 100%d"]
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
BASE = [".wav", ".flac", ".mp3", ".opus"]
EVERY = [*BASE, pytest.param(".m4b", marks=needs_ffmpeg)]


def png(side=300):
    """Grey noise, large enough to span several Ogg pages."""
    rows = b"".join(b"\0" + np.random.default_rng(row).bytes(side) for row in range(side))
    size = struct.pack(">IIB4x", side, side, 8)
    chunks = [b"IHDR" + size, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def marks(titles, seconds):
    return tuple(ChapterMark(t, i * seconds, (i + 1) * seconds) for i, t in enumerate(titles))


@pytest.fixture
def sound(buzz):
    return buzz[: 2 * RATE] / 4


@pytest.mark.parametrize("suffix", BASE)
def test_the_sound_comes_back_whole_and_quietly(tmp_path, sound, suffix, capfd):
    path = tmp_path / f"A{suffix.upper()}"
    options = Encoding(title="é", cover=png(), chapters=marks(AWKWARD, 0.5))
    write_audio(path, np.array_split(sound, 5), RATE, options)
    decoded = read_audio(path, RATE)
    assert len(decoded) == len(sound)
    assert np.corrcoef(decoded, sound)[0, 1] > 0.95
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("suffix", EVERY)
def test_the_same_sound_gives_the_same_bytes(tmp_path, sound, suffix):
    first, second = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    write_audio(first, [sound], RATE)
    write_audio(second, np.array_split(sound, 9), RATE)
    assert first.read_bytes() == second.read_bytes()
    assert b"Synthetic speech" in first.read_bytes()


@pytest.mark.parametrize("suffix", EVERY)
def test_tags_and_chapters_stay_text(tmp_path, ffmpeg, sound, suffix):
    path = tmp_path / f"-a: %d 'b'{suffix}".replace(":", "" if sys.platform == "win32" else ":")
    title, author = " ".join(AWKWARD), AWKWARD[1]
    options = Encoding(title=title, author=author, cover=png(), chapters=marks(AWKWARD, 0.5))
    write_audio(path, [sound], RATE, options)
    found = ffmpeg.probe(path)
    tags = found["streams"][0].get("tags", {}) | found["format"].get("tags", {})
    tags = {key.lower(): text for key, text in tags.items()}
    assert (tags["title"], tags["artist"]) == (title, author)
    assert tags["comment"].startswith("Synthetic speech")
    assert [chapter["tags"]["title"] for chapter in found["chapters"]] == AWKWARD
    assert [float(chapter["start_time"]) for chapter in found["chapters"]] == [0, 0.5, 1, 1.5]
    assert [s["width"] for s in found["streams"] if s["disposition"]["attached_pic"]] == [300]
    assert float(found["format"]["duration"]) == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("suffix", [".mp3", ".m4b"])
def test_more_than_255_chapters(tmp_path, ffmpeg, sound, suffix):
    titles = [f"Part {number}" for number in range(400)]
    write_audio(tmp_path / f"a{suffix}", [sound], RATE, Encoding(chapters=marks(titles, 0.005)))
    found = ffmpeg.probe(tmp_path / f"a{suffix}")["chapters"]
    assert [chapter["tags"]["title"] for chapter in found] == titles


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
def test_mp3_has_exactly_the_bitrate_asked_for(tmp_path, rate):
    for index, bitrate in enumerate(FORMATS[".mp3"].lossy.bitrates(rate), start=1):
        write_audio(tmp_path / "a.mp3", [], rate, Encoding(rate, bitrate))
        data = (tmp_path / "a.mp3").read_bytes()
        first_frame = len(id3_tag(Encoding()))
        assert data[first_frame + 2] >> 4 == index


@pytest.mark.parametrize(
    ("name", "bitrate", "rate"), [("a.mp3", 160, RATE), ("a.mp3", 192, 44100), ("a.ogg", 64, 24000)]
)
def test_the_sample_rate_rises_only_where_it_must(tmp_path, name, bitrate, rate):
    write_audio(tmp_path / name, [], RATE, Encoding(bitrate=bitrate))
    assert soundfile.info(tmp_path / name).samplerate == rate


@pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files")
def test_a_wav_past_4_gb_can_be_read(tmp_path):
    frames = 2**31 + 5
    with (tmp_path / "a.wav").open("wb") as file:
        assert file.write(wav.header(RATE, 2 * frames)) == len(wav.header(RATE, 0))
        file.truncate(file.tell() + 2 * frames)
    assert soundfile.info(tmp_path / "a.wav").frames == frames


def test_samples_past_full_scale_are_clipped_not_wrapped(tmp_path):
    write_audio(tmp_path / "a.wav", [np.array([2, 1, -2], np.float32)], RATE)
    assert list(soundfile.read(tmp_path / "a.wav", dtype="int16")[0]) == [32767, 32767, -32768]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.txt", Encoding(), r"\.wav, \.flac"),
        ("a.opus", Encoding(sample_rate=22050), "24000 or 48000"),
        ("a.wav", Encoding(sample_rate=0), "8000 to 192000"),
        ("a.flac", Encoding(bitrate=64), "lossless"),
        ("a.mp3", Encoding(bitrate=65), "56, 64, 80"),
        ("a.mp3", Encoding(22050, 192), "at 22050 Hz.*144 or 160"),
        ("a.m4b", Encoding(bitrate=64000), "16 to 288"),
        ("a.mp3", Encoding(cover=b"GIF89a"), "JPEG or PNG"),
    ],
)
def test_options_that_do_not_fit_are_refused_with_those_that_do(tmp_path, name, options, message):
    with pytest.raises(UsageError, match=message):
        check_output(tmp_path / name, options)


@pytest.mark.parametrize("suffix", EVERY)
def test_a_check_or_an_interruption_leaves_the_old_file(tmp_path, sound, suffix):
    def interrupted():
        yield sound
        raise KeyboardInterrupt

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    check_output(path)
    with pytest.raises(KeyboardInterrupt):
        write_audio(path, interrupted(), RATE)
    assert path.read_text("utf-8") == "old"
    assert list(tmp_path.iterdir()) == [path]


@posix
@pytest.mark.parametrize("suffix", EVERY)
def test_running_out_of_room_for_the_last_bytes_is_an_error(tmp_path, sound, suffix):
    import resource

    path = tmp_path / f"a{suffix}"
    write_audio(path, [sound], RATE)
    old = path.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OutputError, match=r"^[^\n]*$"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) - 10, limits[1]))
            write_audio(path, [sound], RATE)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == old
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_ffmpeg_is_found_out_first(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingExtraError, match="install ffmpeg"):
        check_output(tmp_path / "a.m4b")


@posix
@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("[aac @ 0x1] Broken\nMore", r"ffmpeg failed \(Broken\)"),
        ("No space left on device", "full"),
    ],
)
def test_a_failing_ffmpeg_gives_one_line(tmp_path, monkeypatch, buzz, log, message):
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\necho '{log}' >&2\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OutputError, match=message):
        write_audio(tmp_path / "a.m4b", [buzz], RATE)
    assert [path.name for path in tmp_path.iterdir()] == ["ffmpeg"]


@needs_ffmpeg
def test_a_damaged_cover_is_found_out_first(tmp_path):
    with pytest.raises(OutputError, match="cover"):
        check_output(tmp_path / "a.m4b", Encoding(cover=b"\xff\xd8\xff and nothing more"))


@pytest.mark.parametrize(
    ("name", "rate", "bitrate"),
    [
        ("a.mp3", RATE, None),
        ("a.mp3", 44100, None),
        ("a.mp3", RATE, 16),
        ("a.opus", 24000, None),
        ("a.opus", 48000, 24),
    ],
)
def test_stretches_join_as_if_one_encoder_had_made_them(
    tmp_path, monkeypatch, ffmpeg, buzz, name, rate, bitrate
):
    def written(threads):
        options = Encoding(rate, bitrate, threads=threads)
        write_audio(tmp_path / name, [buzz / 4] * 4, RATE, options)
        duration = ffmpeg.probe(tmp_path / name)["format"]["duration"]
        decoded = np.concatenate(list(decode(tmp_path / name, 1)))
        return (tmp_path / name).read_bytes(), float(duration), decoded

    whole_bytes, whole_duration, whole = written(1)
    monkeypatch.setattr(stretches, "_SHORTEST_SECONDS", 1)
    data, duration, joined = written(3)
    assert whole_bytes != data == written(1)[0]
    assert (len(joined), duration) == (len(whole), pytest.approx(whole_duration, abs=0.002))
    source = resample(np.tile(buzz / 4, 4), RATE, rate)
    assert np.std(joined[: len(source)] - source) < 1.15 * np.std(whole[: len(source)] - source)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@needs_ffmpeg
def test_aac_from_several_encoders_keeps_its_time_and_its_sound(tmp_path, monkeypatch, buzz):
    source, path, errors = np.tile(buzz / 4, 3), tmp_path / "a.m4a", []
    monkeypatch.setattr(stretches, "_SHORTEST_SECONDS", 1)
    for threads in (1, 2):
        write_audio(path, [source], RATE, Encoding(threads=threads))
        decoded = read_audio(path, RATE)
        assert 0 <= len(decoded) - len(source) < 1024
        errors.append(np.std(decoded[: len(source)] - source) / np.std(source))
    assert errors[0] != errors[1] < 1.15 * errors[0] < 0.4


@needs_ffmpeg
@pytest.mark.parametrize(("rate", "channels"), [(RATE, 1), (RATE, 2), (44100, 1), (44100, 2)])
def test_decoders_find_an_mp3s_exact_length(tmp_path, sound, rate, channels):
    samples, path = np.stack([sound] * 2, axis=1) if channels > 1 else sound, tmp_path / "a.mp3"
    write_audio(path, [samples], rate, Encoding(channels=channels))
    command = ["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-f", "s16le", "-"]
    assert len(subprocess.run(command, capture_output=True).stdout) == 2 * len(sound)
    assert soundfile.info(path).frames == len(sound)
