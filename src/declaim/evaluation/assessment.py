"""A voice's errors, predicted MOS and speed on a list of sentences."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from declaim.core.speech import Delivery
from declaim.errors import NothingToSayError
from declaim.evaluation.errors import WordErrors, word_errors
from declaim.evaluation.faults import HeardFault, find_faults
from declaim.evaluation.panel import LITERAL, Panel
from declaim.evaluation.sentences import NumberedLine
from declaim.render.speech import Speech
from declaim.render.voice import Voice
from declaim.text import read_text
from declaim.text.lexicon import Lexicon

_BATCH = 8


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the judges made of one sentence."""

    sentence: NumberedLine
    language: str
    seconds: float
    speaking_seconds: float
    heard: dict[str, str]
    predicted_mos: dict[str, float]
    faults: list[HeardFault]

    def errors(self, recogniser: str) -> WordErrors:
        return word_errors(self.sentence.text, self.heard[recogniser], self.language)


def check_speakable(
    sentences: Sequence[NumberedLine], language: str, lexicon: Lexicon | None
) -> None:
    for sentence in sentences:
        phrases = read_text(sentence.text, lexicon, language=language)
        if not any(phrase.words for phrase in phrases):
            raise NothingToSayError(
                f"line {sentence.line} has no word that can be spoken; remove it or use --lines"
            )


def assess(
    voice: Voice,
    sentences: Sequence[NumberedLine],
    language: str,
    panel: Panel,
    delivery: Delivery,
    lexicon: Lexicon | None,
) -> Iterator[Verdict]:
    """One verdict a sentence, in order."""

    def timed(sentence: NumberedLine) -> tuple[Speech, float]:
        started = time.perf_counter()
        speech = voice.say(sentence.text, **asdict(delivery), lexicon=lexicon)
        return speech, time.perf_counter() - started

    # The first call also loads what later ones reuse, which is no part of a voice's speed.
    timed(sentences[0])
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        spoken = [timed(sentence) for sentence in batch]
        clips = [speech.samples for speech, _ in spoken]
        transcripts = {
            name: judge.transcribe_all(clips, voice.sample_rate, language)
            for name, judge in panel.recognisers.items()
        }
        for index, (speech, elapsed) in enumerate(spoken):
            heard = {name: texts[index] for name, texts in transcripts.items()}
            scores = {
                name: judge.score(speech.samples, speech.sample_rate)
                for name, judge in panel.predictors.items()
            }
            # Against the words that the voice was given, so another reading of "1/2" is no skip.
            given = " ".join(word.word for word in speech.words)
            faults = find_faults(given, heard[LITERAL]) if LITERAL in heard else []
            yield Verdict(batch[index], language, speech.seconds, elapsed, heard, scores, faults)


def summarise(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """Pooled figures and each sentence's own, ready for JSON."""
    errors = {
        name: sum((verdict.errors(name) for verdict in verdicts), WordErrors())
        for name in verdicts[0].heard
    }
    kinds = [fault.kind for verdict in verdicts for fault in verdict.faults]
    seconds = sum(verdict.seconds for verdict in verdicts)
    return {
        "sentences": len(verdicts),
        "seconds": round(seconds, 2),
        "times_real_time": round(seconds / sum(each.speaking_seconds for each in verdicts), 1),
        "word_error_rate": {name: round(total.rate, 4) for name, total in errors.items()},
        "word_errors": {name: asdict(total) for name, total in errors.items()},
        "predicted_mos": {
            name: round(fmean(verdict.predicted_mos[name] for verdict in verdicts), 3)
            for name in verdicts[0].predicted_mos
        },
        "faults": {kind: kinds.count(kind) for kind in ("skip", "repeat", "run-on")}
        if LITERAL in errors
        else None,
        "clips": [_describe(verdict) for verdict in verdicts],
    }


def _describe(verdict: Verdict) -> dict[str, Any]:
    return {
        **asdict(verdict.sentence),
        "seconds": round(verdict.seconds, 2),
        "heard": verdict.heard,
        "errors": {name: verdict.errors(name).errors for name in verdict.heard},
        "predicted_mos": {name: round(score, 3) for name, score in verdict.predicted_mos.items()},
        "faults": [asdict(fault) for fault in verdict.faults],
    }
