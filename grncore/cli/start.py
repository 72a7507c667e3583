"""What surrounds every command: loading the libraries, showing notices, and reporting errors."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from grncore.cli.command import Command

BAD_INPUT = 2


@contextmanager
def start(
    *,
    quiet: bool = False,
    verbose: bool = False,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Iterator["Command"]:
    """The libraries are imported only now, so that help shows at once."""
    gc.disable()  # searching the libraries' objects would take a fifth of a short command's time
    from grncore.cli.command import Command
    from grncore.cli.terminal import show, showing_notices
    from grncore.model import InputError

    if not gc.get_freeze_count():
        gc.freeze()
        atexit.register(gc.freeze)
    gc.enable()

    try:
        with showing_notices(quiet=quiet, verbose=verbose):
            yield Command(quiet=quiet, threads=threads, scheduler=scheduler)
    except InputError as error:
        how = f" Give it as --read {error.option}=VALUE." if error.option else ""
        show(f"Error: {error}{how}", error=True)
        raise typer.Exit(BAD_INPUT) from error
    except MemoryError as error:
        show("Error: Out of memory. Give a regulator list, or keep fewer genes.", error=True)
        raise typer.Exit(1) from error
