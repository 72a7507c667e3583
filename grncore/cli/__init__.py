"""The command line."""

import signal
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    # Python's own handler would wait for running kernels and for the compiler.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from grncore.cli.commands import app

        app(sys.argv[1:] if arguments is None else list(arguments), prog_name="grncore")
    finally:
        signal.signal(signal.SIGINT, handler)
