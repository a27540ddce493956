"""Run a command, and print its wall seconds, CPU seconds and peak megabytes.

A child's peak memory starts at its parent's, so this is a program of its own that imports little.
"""

import subprocess
import sys
import time

COMMAND = (sys.executable, "-I", "-S", __file__)
"""What goes before the command that is to be timed."""

if __name__ == "__main__":
    import resource  # Windows has none, and its tests import this module.

    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    wall = time.perf_counter() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)
    sys.exit(status)
