import json
from types import SimpleNamespace

import numpy as np
import pytest

from declaim.cli import evaluate, main
from declaim.core.speech import TimedWord
from declaim.evaluation import panel
from declaim.render.speech import Speech


class OneSampleAWord:
    name, sample_rate, language, text_language = "counter", 2, "en-US", None

    def say(self, text, **delivery):
        words = tuple(TimedWord(word, 0, 1, (0, 1)) for word in text.split())
        return Speech(np.ones(len(words), np.float32), self.sample_rate, words)


@pytest.fixture
def sentences(tmp_path, monkeypatch):
    """A file of two sentences. One recogniser hears both, and one misses a word of the second."""

    def recogniser(by_length):
        return lambda: SimpleNamespace(
            transcribe_all=lambda clips, *_: [by_length[len(clip)] for clip in clips]
        )

    monkeypatch.setattr(evaluate, "voice_from", lambda arguments: OneSampleAWord())
    monkeypatch.setitem(panel.RECOGNISERS, "whisper", recogniser({1: "Go!", 3: "I saw 3."}))
    monkeypatch.setitem(panel.RECOGNISERS, "wav2vec2", recogniser({1: "go", 3: "i three"}))
    for name in panel.PREDICTORS:
        judge = SimpleNamespace(score=lambda samples, rate: float(len(samples)))
        monkeypatch.setitem(panel.PREDICTORS, name, lambda judge=judge: judge)
    path = tmp_path / "sentences.txt"
    path.write_text("Go.\n\nI saw three.\n")
    return str(path)


def test_json_pools_the_sentences(sentences, capsys):
    assert main(["evaluate", sentences, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["word_error_rate"] == {"whisper": 0, "wav2vec2": 0.25}
    assert summary["predicted_mos"] == {"distillmos": 2, "dnsmos": 2}
    assert summary["faults"] == {"skip": 1, "repeat": 0, "run-on": 0}
    assert (summary["voice"], summary["seconds"]) == ("counter", 2)
    assert [clip["line"] for clip in summary["clips"]] == [1, 3]


def test_chosen_lines_and_judges(sentences, capsys):
    assert main(["evaluate", sentences, "--lines", "3", "--judge", "wav2vec2"]) == 0
    printed = capsys.readouterr().out
    assert "33.3% of 3 words" in printed
    assert "1 skip, 0 repeats" in printed
    assert "Whisper" not in printed
    assert "MOS" not in printed


@pytest.mark.parametrize("of", ["language", "text_language"])
def test_another_language_is_heard_by_whisper_alone(sentences, capsys, monkeypatch, of):
    whisper = SimpleNamespace(
        transcribe_all=lambda clips, rate, language: [{"fr": "go"}[language], "I saw thrée"]
    )
    monkeypatch.setattr(OneSampleAWord, of, "fr")
    monkeypatch.setattr(evaluate, "check_speakable", lambda *_: None)
    monkeypatch.setitem(panel.RECOGNISERS, "whisper", lambda: whisper)
    assert main(["evaluate", sentences, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["word_error_rate"], summary["faults"]) == ({"whisper": 0.25}, None)


@pytest.mark.parametrize(("lines", "status"), [("9-1", 2), ("7-9", 1)])
def test_mistakes_get_one_line(sentences, capsys, lines, status):
    assert main(["evaluate", sentences, "--lines", lines]) == status
    assert capsys.readouterr().err.count("\n") == 1
