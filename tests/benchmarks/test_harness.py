import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import completeness, controls, prosody, quality, speed, voices
from benchmarks.harness import bench
from benchmarks.harness.bootstrap import paired_difference
from benchmarks.harness.judges import Judges
from benchmarks.harness.material import Material
from benchmarks.harness.rules import broken_rules
from benchmarks.harness.store import Store
from benchmarks.harness.systems import Piper
from declaim.core.script import Remark
from declaim.core.speech import TimedWord
from declaim.evaluation import panel
from declaim.render.speech import Speech

RATE = 16000


def tone(*hz):
    """Half a second at each pitch."""
    phase = 2 * np.pi * np.cumsum(np.repeat(hz, RATE // 2)) / RATE
    return Speech((0.3 * np.sin(phase) + 0.1 * np.sin(2 * phase)).astype(np.float32), RATE)


def test_only_new_audio_is_judged(tmp_path, monkeypatch):
    judged = []
    judge = SimpleNamespace(score=lambda samples, rate: judged.append(samples) or len(samples))
    monkeypatch.setitem(panel.PREDICTORS, "dnsmos", lambda: judge)
    assert Judges(Store(tmp_path), None).scores("dnsmos", [tone(100)]) == [8000]
    again = Judges(Store(tmp_path), None).scores("dnsmos", [tone(90, 90), tone(100), tone(101)])
    assert again == [16000, 8000, 8000]
    assert len(judged) == 3


def test_a_peer_reads_each_text_once(tmp_path, monkeypatch):
    renderings = iter([tone(100).samples, tone(200).samples])
    monkeypatch.setattr(Piper, "_input", lambda self, text: text)
    monkeypatch.setattr(Piper, "_read", lambda self, text: next(renderings))
    first, second, other = (Piper(Store(tmp_path)).say(text) for text in ("One", "One", "Two"))
    assert np.array_equal(first.samples, second.samples)
    assert np.array_equal(other.samples, tone(200).samples)


def test_the_bootstrap_is_paired():
    theirs = np.random.default_rng(0).normal(4, 1, 100)
    assert paired_difference(theirs + 0.1, theirs, [1] * 100) == pytest.approx((0.1, 0.1, 0.1))
    middle, low, high = paired_difference([1, 0] * 50, [0, 1] * 50, [10] * 100)
    assert (middle, low, high) == pytest.approx((0, -0.02, 0.02), abs=0.003)


def test_tuning_text_is_apart_from_published_text(shared):
    published, tuning = Material(shared), Material(shared, tuning=1000)
    assert [len(published.harvard()), len(published.alice())] == [200, 20]
    assert not {*published.harvard(), *published.alice()} & {*tuning.harvard(), *tuning.alice()}


def test_quality_pools_errors_against_piper(tmp_path, monkeypatch, capsys):
    def system(name, store, threads, language):
        speech = tone(100) if name == "piper" else tone(100, 100)
        return SimpleNamespace(name=name, note="", say=lambda text: speech, reading=str)

    def hear(clips, rate, language):
        return ["red fox" if len(clip) == RATE else "red" for clip in clips]

    monkeypatch.setattr(bench, "load_system", system)
    monkeypatch.setattr(Material, "harvard", lambda self: ["Red fox."])
    monkeypatch.setattr(Material, "alice", lambda self: ["Red box."])
    monkeypatch.setitem(panel.RECOGNISERS, "wav2vec2", lambda: SimpleNamespace(transcribe_all=hear))
    options = "--systems ours piper --sets harvard alice --judges wav2vec2 --cache".split()
    assert quality.main([*options, str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "| 25.0%, 1 of 4 (-25.0; -50.0 to +0.0) |" in printed
    assert "| piper | 1 / 0 / 0 | 1 / 0 / 0 |" in printed


def test_windows_and_crops_cover_everything():
    sentences = ["a" * length for length in (100, 200, 30, 400, 10, 10)]
    assert voices.windows(sentences) == [slice(0, 2), slice(2, 3), slice(3, 4), slice(4, 6)]
    crops = voices.crops(Speech(np.arange(1600, dtype=np.float32), 100))
    assert [(crop.samples[0], crop.samples[-1]) for crop in crops] == [
        (0, 766),
        (416, 1182),
        (833, 1599),
    ]


def test_pitch_measures():
    assert controls.pitch_shift([tone(160, 200)], [tone(190.3, 237.8)]) == pytest.approx(3, abs=0.1)
    riser = SimpleNamespace(name="", say=lambda text: tone(160, 226.3 if "?" in text else 160))
    assert prosody.rises(riser, ["Is it?"]) == pytest.approx([6], abs=0.2)


def test_endless_sentences_have_no_marks_or_repeated_clauses():
    sentence = completeness.endless_sentence(5000)
    clauses = sentence.split(" and ")
    assert 5000 <= len(sentence) < 5100
    assert sentence.replace(" ", "").isalpha()
    assert len(set(clauses)) == len(clauses)


def test_each_rule_catches_its_fault():
    words = (TimedWord("go", 0, 0.1, (0, 2)), TimedWord("on", 0.1, 0.5, (3, 5)))
    sound = replace(tone(100), words=words)

    def broken(text, speech):
        return " ".join(broken_rules(text, "go on", speech, is_wrapped=True))

    assert broken("go\non", sound) == ""
    assert "nothing to say" in broken("...", sound)
    assert "after the last word" in broken("go on", replace(tone(100, 100), words=words))
    assert "out of proportion" in broken("go on", tone(*[100] * 20))
    assert "nor reported: 東京" in broken("go on 東京", sound)
    assert broken("go on 東京", replace(sound, problems=(Remark("東京", "script", (6, 8)),))) == ""
    assert "soft hyphen" in broken("go\u00adon", sound)
    late = replace(sound, words=(words[0], replace(words[1], start=0.45)))
    assert "line break" in broken("go\non", late)


@pytest.mark.skipif(sys.platform == "win32", reason="the stopwatch needs getrusage")
def test_a_timed_run_has_its_own_cache_and_output():
    program = (
        "import os, sys, wave\n"
        "assert not os.path.exists(os.environ['DECLAIM_CACHE'])\n"
        "with wave.open(sys.argv[1], 'wb') as file:\n"
        "    file.setparams((1, 2, 8000, 0, 'NONE', ''))\n"
        "    file.writeframes(bytes(32000))"
    )
    assert speed.run_once([sys.executable, "-c", program]).audio_seconds == 2


def test_controls_tell_a_working_control_from_a_deaf_one(tmp_path, monkeypatch, capsys):
    def say(text, speed=1, pitch=0):
        return tone(*[160] * round(6 / speed))

    listener = SimpleNamespace(transcribe_all=lambda clips, *_: ["red"] * len(clips))
    monkeypatch.setattr(
        "declaim.render.voice.load_voice", lambda *_, **__: SimpleNamespace(say=say)
    )
    monkeypatch.setattr(Material, "harvard", lambda self: ["Red."])
    monkeypatch.setattr(Material, "alice", lambda self: ["Red."])
    monkeypatch.setitem(panel.PREDICTORS, "distillmos", lambda: SimpleNamespace(score=lambda *_: 4))
    for name in panel.RECOGNISERS:
        monkeypatch.setitem(panel.RECOGNISERS, name, lambda: listener)
    assert controls.main(["--voices", "flat", "--cache", str(tmp_path)]) == 0
    failed = [line for line in capsys.readouterr().out.splitlines() if "**no**" in line]
    assert len(failed) == 2
    assert all("semitones moved" in line for line in failed)
