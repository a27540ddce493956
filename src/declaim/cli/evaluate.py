"""`declaim evaluate`: a voice's word error rates, predicted MOS and speed."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from declaim.cli.speaking import add_voice_options, delivery_from, voice_from
from declaim.cli.terminal import Status, progress_bar
from declaim.evaluation.assessment import assess, check_speakable, summarise
from declaim.evaluation.judging import use_threads
from declaim.evaluation.panel import LITERAL, TITLES, Panel, judges_for
from declaim.evaluation.sentences import parse_lines, read_sentences
from declaim.text.lexicon import as_lexicon


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sentences", type=Path, metavar="SENTENCES", help="a text file, one sentence a line")
    add("--lines", type=parse_lines, metavar="A-B", help="use only these lines of the file")
    add("--judge", action="append", choices=TITLES, help="may be repeated (default: all that can)")
    add("--json", action="store_true", help="print JSON, with each sentence's verdicts")
    add_voice_options(parser)


def run(arguments: argparse.Namespace) -> int:
    delivery, lexicon = delivery_from(arguments), as_lexicon(arguments.lexicon)
    sentences = read_sentences(arguments.sentences, arguments.lines)
    voice = voice_from(arguments)
    language = voice.text_language or voice.language
    check_speakable(sentences, language, lexicon)
    use_threads(arguments.threads)
    panel = Panel(arguments.judge or judges_for(language))

    verdicts = []
    with progress_bar() as show:
        show("Judging", 0)
        for verdict in assess(voice, sentences, language, panel, delivery, lexicon):
            verdicts.append(verdict)
            show("Judging", len(verdicts) / len(sentences))
    summary = {"voice": voice.name, **summarise(verdicts)}
    if arguments.json:
        print(json.dumps(summary, indent=2, ensure_ascii=False))
    else:
        for label, value in _rows(summary):
            print(f"{label:<32}{value}")
    return Status.DONE


def _rows(summary: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Voice", summary["voice"]
    yield "Sentences", f"{summary['sentences']} ({summary['seconds']:.1f} s of speech)"
    for name, rate in summary["word_error_rate"].items():
        words = summary["word_errors"][name]["words"]
        yield f"Word error rate, {TITLES[name]}", f"{rate:.1%} of {words:,} words"
    if faults := summary["faults"]:
        counts = ", ".join(f"{count} {kind}{'s' * (count != 1)}" for kind, count in faults.items())
        yield f"Faults, {TITLES[LITERAL]}", counts
    for name, score in summary["predicted_mos"].items():
        yield f"Predicted MOS, {TITLES[name]}", f"{score:.2f}"
    yield "Speed, a sentence at a time", f"{summary['times_real_time']:g} times real time"
