"""Predicted MOS and word error rates of Declaim's voices beside Piper and Kokoro."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmarks.harness.bench import BUNDLED, Bench, add_bench_options, launch, parser_for, speak
from benchmarks.harness.bootstrap import paired_difference
from benchmarks.harness.markdown import print_table, print_title
from benchmarks.harness.systems import PIPER, SYSTEM_HELP, System
from declaim.evaluation.errors import word_errors
from declaim.evaluation.faults import HeardFault, find_faults
from declaim.evaluation.panel import LITERAL, PREDICTORS, RECOGNISERS, TITLES

_SETS = {"harvard": "Harvard sentences", "alice": "Alice", "fastspeech": "FastSpeech's hard 50"}
_PROSE = ("harvard", "alice")
_INTERVALS = "In brackets: the difference from Piper, and its 95% interval by paired bootstrap."


@dataclass(frozen=True, slots=True)
class Tally:
    """A value and a weight for each clip: errors and words, or a score and 1."""

    values: list[float]
    weights: list[float]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.values + other.values, self.weights + other.weights)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One system's result on one set."""

    tallies: dict[str, Tally]
    """By judge."""
    faults: list[tuple[int, HeardFault]]
    """Each with the number of its clip."""


Results = dict[str, dict[str, Outcome]]
"""By system, then by set."""


def measure(bench: Bench, system: System, texts: list[str], judges: Sequence[str]) -> Outcome:
    clips = speak(system, texts)
    tallies, faults = {}, []
    for judge in judges:
        if judge in PREDICTORS:
            tallies[judge] = Tally(bench.judges.scores(judge, clips), [1] * len(clips))
            continue
        pairs = list(zip(texts, bench.judges.transcripts(judge, clips), strict=True))
        errors = [word_errors(text, heard) for text, heard in pairs]
        tallies[judge] = Tally([each.errors for each in errors], [each.words for each in errors])
        if judge == LITERAL:
            faults = [
                (number, fault)
                for number, (text, heard) in enumerate(pairs, 1)
                for fault in find_faults(system.reading(text), heard)
            ]
    return Outcome(tallies, faults)


def _score(tally: Tally, peer: Tally | None) -> str:
    mean = f"{sum(tally.values) / len(tally.values):.3f}"
    return mean + _against(tally, peer, lambda value: f"{value:+.3f}")


def _rate(tally: Tally, peer: Tally | None) -> str:
    errors, words = sum(tally.values), sum(tally.weights)
    rate = f"{errors / words:.1%}, {errors} of {words}"
    return rate + _against(tally, peer, lambda value: f"{100 * value:+.1f}")


def _against(tally: Tally, peer: Tally | None, show: Callable[[float], str]) -> str:
    if peer is None:
        return ""
    middle, low, high = map(show, paired_difference(tally.values, peer.values, tally.weights))
    return f" ({middle}; {low} to {high})"


def _print_judge(results: Results, judge: str, sets: Sequence[str]) -> None:
    """One column a set, and for errors one more that pools the two sets of prose."""
    is_score = judge in PREDICTORS
    columns = {_SETS[name]: [name] for name in sets if name in _PROSE or not is_score}
    if not is_score and set(_PROSE) <= set(sets):
        columns["Harvard and Alice pooled"] = list(_PROSE)

    def pooled(system: str, names: list[str]) -> Tally:
        return sum((results[system][name].tallies[judge] for name in names), Tally([], []))

    def cell(system: str, names: list[str]) -> str:
        peer = pooled(PIPER, names) if PIPER in results and system != PIPER else None
        return (_score if is_score else _rate)(pooled(system, names), peer)

    if columns:
        print_table(
            f"{'Predicted MOS' if is_score else 'Word error rate'} by {TITLES[judge]}:",
            ["System", *columns],
            ([system, *(cell(system, names) for names in columns.values())] for system in results),
        )


def _print_faults(results: Results, sets: Sequence[str]) -> None:
    def counts(outcome: Outcome) -> str:
        kinds = [fault.kind for _, fault in outcome.faults]
        return " / ".join(str(kinds.count(kind)) for kind in ("skip", "repeat", "run-on"))

    print_table(
        f"Skips / repeats / run-ons after the last word, as {TITLES[LITERAL]} hears them:",
        ["System", *(_SETS[name] for name in sets)],
        ([system, *(counts(results[system][name]) for name in sets)] for system in results),
    )
    rows = [
        [system, _SETS[name], number, fault]
        for system, outcomes in results.items()
        for name, outcome in outcomes.items()
        for number, fault in outcome.faults
    ]
    if rows:
        print_table("Each of them:", ["System", "Set", "Clip", "HeardFault"], rows)


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = parser_for(__doc__)
    systems = [*BUNDLED, PIPER, "kokoro:af_heart", "kokoro:am_michael"]
    parser.add_argument("--systems", nargs="+", default=systems, metavar="NAME", help=SYSTEM_HELP)
    parser.add_argument("--sets", nargs="+", choices=_SETS, help="default: all; harvard if quick")
    parser.add_argument("--judges", nargs="+", choices=TITLES, default=[*PREDICTORS, *RECOGNISERS])
    add_bench_options(parser)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _arguments(argv)
    bench = Bench(arguments)
    sets = arguments.sets or (["harvard"] if arguments.quick else list(_SETS))
    texts = {name: getattr(bench.material, name)() for name in sets}
    systems = [bench.system(name) for name in arguments.systems]
    recognisers = [judge for judge in arguments.judges if judge in RECOGNISERS]
    judges = {name: arguments.judges if name in _PROSE else recognisers for name in sets}
    results = {
        system.name: {name: measure(bench, system, texts[name], judges[name]) for name in sets}
        for system in systems
    }

    sizes = "Clips: " + "; ".join(f"{_SETS[name]}, {len(texts[name])}" for name in sets) + "."
    print_title("Quality", [sizes, *bench.notes(systems), _INTERVALS * (PIPER in results)])
    for judge in arguments.judges:
        _print_judge(results, judge, sets)
    if LITERAL in arguments.judges:
        _print_faults(results, sets)
    return 0


if __name__ == "__main__":
    launch(main)
