"""The command line."""

import signal
import sys
from collections.abc import Sequence

from grncore.cli.signals import handling


def main(arguments: Sequence[str] | None = None) -> None:
    # Python's own handler would wait for running kernels and for the compiler.
    with handling(signal.SIG_DFL, signal.SIGINT):
        from grncore.cli.commands import app

        app(sys.argv[1:] if arguments is None else list(arguments), prog_name="grncore")
