"""`declaim check`: what would spoil training in a dataset."""

import argparse
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from declaim.cli.terminal import Status, printable, tell
from declaim.core.files import atomic_output, check_writable
from declaim.core.script import DEFAULT_LANGUAGE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", type=Path, metavar="DATASET", help="a folder of recordings, or a list of them")
    add("-o", "--output", "--html", type=Path, metavar="F.html", help="draw a one-page summary")
    add("--language", default=DEFAULT_LANGUAGE, metavar="CODE", help="default: %(default)s")
    add("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    from platformdirs import user_cache_path

    from declaim.training.datasets.checking import check_clips
    from declaim.training.datasets.clips import read_dataset
    from declaim.training.datasets.summary import headline, summary_page

    if arguments.output:
        check_writable(arguments.output)
    clips = read_dataset(arguments.dataset)
    # The system's temporary folder may be held in memory, and features are large.
    with tempfile.TemporaryDirectory(dir=user_cache_path(ensure_exists=True)) as scratch:
        checked = check_clips(clips, Path(scratch), arguments.language)
    if arguments.output:
        with atomic_output(arguments.output) as partial:
            page = summary_page(arguments.dataset.resolve().name, checked)
            partial.write_text(page, encoding="utf-8", errors="replace")
    if arguments.json:
        counts = {"clips": checked.listed, "usable": len(checked.alignments)}
        details = {"findings": list(map(asdict, checked.findings)), "phonemes": checked.phonemes}
        print(json.dumps(counts | {"seconds": round(checked.seconds, 1)} | details, indent=2))
    else:
        for finding in checked.findings:
            print(printable(str(finding)))
        print(headline(checked))
        if not arguments.output:
            tell("add -o summary.html for a page with charts and remedies")
    return Status.DONE
