"""Writing a file whole or not at all."""

import errno
import os
import secrets
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grncore.model import InputError
from grncore.model.input_files import is_input, note_output
from grncore.read.source import local_path

Amend = Callable[[Path], None]
_STOPS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def check_output(path: str | os.PathLike[str]) -> None:
    """Raise an InputError now if it is already clear that this file cannot be written."""
    with _reporting_failure(path):
        mode, target = _mode(path), _target(path)
        if mode is not None and stat.S_ISDIR(mode):
            raise InputError(f"{path}: This is a folder, where a file's name is needed.")
        if is_input(target):
            raise InputError(f"{path}: This is one of the inputs. Choose another name.")
        if mode is None and not target.parent.is_dir():
            raise InputError(f"{path}: Its folder does not exist.")
        places = [] if mode is None else [local_path(path)]
        places += [] if _is_stream(mode) else [target.parent]
        if not all(os.access(place, os.W_OK) for place in places):
            raise PermissionError(errno.EACCES, "permission denied")


def write_file(
    path: str | os.PathLike[str], content: bytes | Iterable[bytes], amend: Amend | None = None
) -> None:
    """Replace the file only once all of the content is written. A pipe or device is written to.

    `amend` may change a file with that content before it takes the other's place.
    """
    check_output(path)
    chunks = [content] if isinstance(content, bytes) else content
    with _reporting_failure(path):
        if not _is_stream(mode := _mode(path)):
            _replace(_target(path), chunks, mode, amend)
            note_output(_target(path))
        else:
            with local_path(path).open("wb") as stream:
                stream.writelines(chunks if amend is None else _amended(chunks, amend))


def write_standard_output(chunks: Iterable[bytes]) -> None:
    """A reader that stops early, as `head` does, still raises BrokenPipeError."""
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again on exit, and print that failure too
        raise _failure("Standard output", error) from error


def _amended(chunks: Iterable[bytes], amend: Amend) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        _replace(draft := Path(folder, "draft"), chunks, None, amend)
        with draft.open("rb") as stream:
            yield from stream


def _replace(target: Path, chunks: Iterable[bytes], mode: int | None, amend: Amend | None) -> None:
    with _draft_beside(target) as draft:
        with draft.open("xb") as stream:
            if mode is not None:
                draft.chmod(mode)
            stream.writelines(chunks)
        if amend is not None:
            amend(draft)
        draft.replace(target)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A name for the unfinished file. It is removed even if a signal ends the process."""
    draft = target.with_name(f".grncore-{secrets.token_hex(6)}.part")

    def remove() -> None:
        with suppress(OSError):
            draft.unlink()

    def stop(number: int, _: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal = []
    if threading.current_thread() is threading.main_thread():
        fatal = [number for number in _STOPS if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, stop)
    try:
        yield draft
    finally:
        remove()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _mode(path: str | os.PathLike[str]) -> int | None:
    """The type and permissions of what the path leads to, or None if nothing is there."""
    try:
        return local_path(path).stat().st_mode
    except FileNotFoundError:
        return None


def _target(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(local_path(path)))


def _is_stream(mode: int | None) -> bool:
    return mode is not None and not stat.S_ISREG(mode)


@contextmanager
def _reporting_failure(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _failure(path, error) from error


def _failure(path: str | os.PathLike[str], error: OSError) -> InputError:
    return InputError(f"{path}: It cannot be written ({error.strerror or error}).")
