"""`declaim voices`: the bundled voices and vocoders."""

import argparse
import json
from shutil import get_terminal_size
from textwrap import fill

from declaim.cli.terminal import Status

_COLUMNS = ("name", "kind", "architecture", "attention")
_WIDEST = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(arguments: argparse.Namespace) -> int:
    from declaim.voices import list_voices

    summaries = [card.summary() for card in list_voices()]
    if arguments.json:
        print(json.dumps(summaries, indent=2))
        return Status.DONE
    rows = [
        [column.upper() for column in _COLUMNS],
        *([summary[column] or "-" for column in _COLUMNS] for summary in summaries),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    width = min(get_terminal_size().columns, _WIDEST)
    for summary in summaries:
        print(summary["name"])
        for field in ("data", "licence"):
            label = f"  {field.title()}: "
            print(fill(str(summary[field]), width, initial_indent=label, subsequent_indent="    "))
    print()  # The table comes last, so that it is what stays on the screen.
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    return Status.DONE
