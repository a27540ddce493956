"""A pytest plugin that lists each skipped test or module in the file that $SKIPS names.

Those that lack the test material are left out, since no install can bring it.
"""

import os
from pathlib import Path

import pytest


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    reports = terminalreporter.stats.get("skipped", [])
    skipped = {each.nodeid for each in reports if "DECLAIM_TEST_DATA" not in each.longrepr[2]}
    Path(os.environ["SKIPS"]).write_text("".join(f"{name}\n" for name in sorted(skipped)))
