"""`declaim cache`: show or clear the cache of spoken phrases."""

import argparse
import json

from rich.filesize import decimal

from declaim.cli.terminal import Status, tell
from declaim.render.cache import Cache


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="remove every cached phrase")
    parser.add_argument("--json", action="store_true", help="print a JSON object")


def run(arguments: argparse.Namespace) -> int:
    cache = Cache()
    if arguments.clear:
        phrases, size = cache.usage()
        cache.clear()
        tell(f"removed {phrases:,} phrases ({decimal(size)})")
    phrases, size = cache.usage()
    if arguments.json:
        usage = {"folder": str(cache.root), "phrases": phrases, "bytes": size, "limit": cache.limit}
        print(json.dumps(usage))
    else:
        print(f"{cache.root}: {phrases:,} phrases, {decimal(size)} of {decimal(cache.limit)}")
    return Status.DONE
