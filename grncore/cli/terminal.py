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
_STAGE = "%s..."
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str, *, error: bool = False) -> None:
    """Print whatever the terminal's encoding, and without codes that would steer the terminal."""
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(_CONTROL.sub("", text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = "Warning: " if record.levelno >= logging.WARNING else ""
        show(label + record.getMessage(), error=True)


@contextmanager
def showing_notices(*, quiet: bool) -> Iterator[None]:
    handler, level = _Notices(), LOGGER.level
    LOGGER.setLevel(logging.WARNING if quiet else logging.INFO)
    LOGGER.addHandler(handler)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)


@contextmanager
def notices_afterwards(*, in_full: bool) -> Iterator[None]:
    """Lets an answer come first. Warnings follow it, and the other notices are only counted."""
    held: list[logging.LogRecord] = []

    def passes(record: logging.LogRecord) -> bool:
        if record.msg != _STAGE:
            held.append(record)
        return in_full and record.msg == _STAGE

    LOGGER.addFilter(passes)
    try:
        yield
    finally:
        LOGGER.removeFilter(passes)
        shown = [record for record in held if in_full or record.levelno >= logging.WARNING]
        for record in shown:
            LOGGER.handle(record)
    if others := len(held) - len(shown):
        LOGGER.info("Add --verbose for the notes on what was read and decided (%d).", others)


@contextmanager
def showing_progress(*, quiet: bool) -> Iterator[Callable[["Progress"], None]]:
    """A bar on a terminal. Elsewhere, such as in a log file, a line when a stage begins."""
    if quiet or not sys.stderr.isatty():
        told: set[str] = set()

        def tell(progress: "Progress") -> None:
            if progress.text not in told:
                told.add(progress.text)
                LOGGER.info(_STAGE, progress.text)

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
