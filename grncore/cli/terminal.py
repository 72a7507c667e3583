"""Notices and progress on standard error, and results on standard output, all as plain text."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grncore.runtime import Progress

LOGGER = logging.getLogger("grncore")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str, *, error: bool = False) -> None:
    """Print whatever the terminal's encoding, and without codes that would steer the terminal."""
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(_CONTROL.sub("", text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


class _Lines(logging.Handler):
    """Unless it is `verbose`, notices wait, so that the answer comes first."""

    def __init__(self, *, verbose: bool) -> None:
        super().__init__()
        self.verbose = verbose
        self.held: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "notice") and not self.verbose:
            self.held.append(record)
        else:
            _show_record(record)


def _show_record(record: logging.LogRecord) -> None:
    label = "Warning: " if record.levelno >= logging.WARNING else ""
    show(label + record.getMessage(), error=True)


@contextmanager
def showing_notices(*, quiet: bool, verbose: bool) -> Iterator[None]:
    """Warnings follow the answer, and the other notices are only counted."""
    handler, level = _Lines(verbose=verbose), LOGGER.level
    LOGGER.setLevel(logging.WARNING if quiet else logging.DEBUG if verbose else logging.INFO)
    LOGGER.addHandler(handler)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)
        warnings = [record for record in handler.held if record.levelno >= logging.WARNING]
        for record in warnings:
            _show_record(record)
    if notes := len(handler.held) - len(warnings):
        show(f"Add --verbose for the notes on what was read and decided ({notes}).", error=True)


@contextmanager
def showing_progress(*, quiet: bool) -> Iterator[Callable[["Progress"], None]]:
    """A bar on a terminal. Elsewhere, such as in a log file, --verbose gives a line a stage."""
    if quiet or not sys.stderr.isatty():
        told: set[str] = set()

        def tell(progress: "Progress") -> None:
            if progress.text not in told:
                told.add(progress.text)
                LOGGER.debug("%s...", progress.text)

        yield tell
        return

    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[left]}"),
    )
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        console.show_cursor()  # Ctrl-C ends the process with no chance to bring it back
        task = bar.add_task("Working", total=None, left="")

        def update(progress: "Progress") -> None:
            left = f"{progress.seconds_left:.0f} s left" if progress.seconds_left else ""
            bar.update(
                task,
                description=progress.text,
                completed=progress.done,
                total=progress.total,
                left=left,
            )

        yield update
