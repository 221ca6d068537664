"""The `earmark` command of the Python package: it hands over to the program that the package holds."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "earmark"), ["earmark", *sys.argv[1:]])


if __name__ == "__main__":
    main()
