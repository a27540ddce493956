import numpy as np
import pytest
import soundfile

from declaim.audio.loudness import loudness
from declaim.errors import AudioError, UsageError

TALK = "The boats came in at dusk. Nobody had paid the toll.\n\n[pause 5s]\n\nIt rained all night."
SHOW = """[Intro music]

HOST: Welcome back. [SFX: a door] Who is there?

GUEST: Only me.

HOST: Good night.

GUEST: Good night.

*[Outro music fades in]*
"""


@pytest.fixture
def tune(tmp_path):
    """Writes two seconds of one tone a channel, with silence at both ends."""

    def tune(*hertz, name="tune.wav", rate=44100):
        tones = 0.5 * np.sin(2 * np.pi * np.arange(2 * rate)[:, None] * hertz / rate)
        soundfile.write(tmp_path / name, np.pad(tones, ((rate, rate), (0, 0))), rate)
        return tmp_path / name

    return tune


def level_at(path, hertz, start, end, channel=0):
    """The level of one frequency between two times, in dB."""
    samples, rate = soundfile.read(path, always_2d=True)
    piece = samples[round(start * rate) : round(end * rate), channel]
    power = np.abs(np.fft.rfft(piece * np.hanning(len(piece)), rate) / len(piece)) ** 2
    return 10 * np.log10(power[hertz - 50 : hertz + 50].sum() * len(piece) / rate + 1e-20)


def rms_db(samples):
    return 10 * np.log10(np.mean(samples**2))


@pytest.mark.parametrize("speed", [1, 2])
def test_the_silences_at_both_ends_are_as_asked(narrate, book, speed):
    report = narrate(book, head_silence=1, tail_silence=3, split_chapters=True, speed=speed)
    for file in report.files:
        words = [word for word in report.words if file.start <= word.start < file.end]
        assert words[0].start - file.start == pytest.approx(1, abs=0.002)
        assert file.end - words[-1].end == pytest.approx(3, abs=0.002)


@pytest.mark.parametrize("name", ["a.wav", "a.mp3"])
def test_room_tone_leaves_no_digital_silence(tmp_path, narrate, name):
    narrate(TALK, name, room_tone=True, head_silence=1, sample_rate=44100)
    samples, rate = soundfile.read(tmp_path / name)
    tenths = samples[: len(samples) // (rate // 10) * (rate // 10)].reshape(-1, rate // 10)
    assert min(map(rms_db, tenths)) > -75
    assert rms_db(samples[: rate // 2]) < -65


def test_music_is_low_under_speech_and_rises_in_long_pauses(tmp_path, narrate, tune):
    report, out = narrate(TALK, music=tune(2000, 3000)), tmp_path / "out.wav"
    first, before, after = report.words[0], report.words[-5], report.words[-4]
    under = level_at(out, 2000, after.start, after.start + 0.4)
    assert 23 < level_at(out, 300, after.start, after.start + 0.4) - under < 32
    assert level_at(out, 2000, before.end + 1.6, before.end + 2) - under == pytest.approx(16, abs=3)
    assert level_at(out, 2000, 0, 0.1) < level_at(out, 2000, 1, 1.1) - 30
    assert level_at(out, 2000, report.seconds - 0.1, report.seconds) < under - 30
    assert (first.start, round(report.seconds - report.words[-1].end)) == (3, 4)
    loop = [level_at(out, 2000, at, at + 0.1) for at in np.arange(1.1, 3.9, 0.1) + before.end]
    assert max(loop) - min(loop) < 4


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".opus", ".m4b"])
def test_stereo_music_keeps_its_sides_and_the_levels(tmp_path, narrate, tune, ffmpeg, suffix):
    out = tmp_path / f"out{suffix}"
    report = narrate(TALK, out.name, music=tune(2000, 12000), peak=-12, loudness=-17)
    lufs, peak = ffmpeg.levels(out)
    assert lufs == pytest.approx(-17, abs=0.5)
    assert peak <= -12
    found = ffmpeg.probe(out)
    assert found["streams"][0]["channels"] == 2
    assert float(found["format"]["duration"]) == pytest.approx(report.seconds, abs=0.1)
    if suffix != ".m4b":
        assert level_at(out, 2000, 1, 2, channel=0) > level_at(out, 2000, 1, 2, channel=1) + 20
        assert level_at(out, 12000, 1, 2, channel=1) > level_at(out, 12000, 1, 2, channel=0) + 20


def test_mono_music_makes_a_mono_file(tmp_path, narrate, tune):
    narrate(TALK, music=tune(2000), sample_rate=16000, music_level=-30)
    samples, rate = soundfile.read(tmp_path / "out.wav", dtype="float32")
    assert (samples.ndim, rate) == (1, 16000)
    assert loudness(samples, rate) == pytest.approx(-16, abs=0.3)


def test_cues_play_the_clips_that_are_named_after_them(tmp_path, narrate, tune, pitch_of):
    clips = {"Intro_Music": 500, "door": 700, "outro": 900}
    clips = {name: tune(hertz, name=f"{hertz}.wav") for name, hertz in clips.items()}
    report, out = narrate(SHOW, clips=clips, music=tune(2000)), tmp_path / "out.wav"
    words = report.words
    assert " ".join(word.word for word in words).startswith("welcome back who is there only")
    assert pitch_of(out, 1.5, words[0].start) == 500
    assert pitch_of(out, words[1].end + 1.5, words[2].start) == 700
    assert pitch_of(out, words[-1].end + 2, report.seconds) == 900
    assert level_at(out, 2000, 1.5, 3) < -80
    assert not [remark for remark in report.omitted if remark.kind == "directions"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clips": {"music": "a.wav"}}, r"fits both \[Intro music\] and \[Outro"),
        ({"clips": {"trumpet": "a.wav"}}, "inserts no clip 'trumpet'"),
        ({"peak": 3}, "peak 3 is out of range"),
        ({"head_silence": float("nan")}, "head silence nan is out of range"),
    ],
)
def test_mistakes_are_named(narrate, options, message):
    with pytest.raises(UsageError, match=message):
        narrate(SHOW, **options)


def test_music_must_be_heard_and_is_never_overwritten(tmp_path, narrate, tune):
    with pytest.raises(AudioError, match="is silent"):
        narrate(TALK, music=tune(0, 0))
    soundfile.write(tmp_path / "click.wav", np.eye(1, 8000, 4000)[0], 8000)
    with pytest.raises(AudioError, match="too short"):
        narrate(TALK, music=tmp_path / "click.wav")
    with pytest.raises(UsageError, match="also an input"):
        narrate(TALK, "tune.wav", music=tune(440))
