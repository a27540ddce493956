"""`python -m declaim` is the `declaim` command."""

import sys

from declaim.cli import main

if __name__ == "__main__":
    sys.exit(main())
