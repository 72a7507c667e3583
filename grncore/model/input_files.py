"""The files that this process has read as input, so that no output takes the place of one."""

import os
from pathlib import Path

_read: set[Path] = set()
_still_needed: set[Path] = set()
_written: set[tuple[int, int, int]] = set()


def note_input(path: Path, *, still_needed: bool = False) -> Path:
    """`path` is a file, or a folder that is read as a whole.

    A file is `still_needed` if its values stay on disk, to be read again.
    """
    (_still_needed if still_needed else _read).add(path.absolute())
    return path


def note_output(path: Path) -> None:
    """A script may save a result, read it back, and save it again."""
    _written.add(_version(path))


def forget_inputs() -> None:
    for files in (_read, _still_needed, _written):
        files.clear()


def is_input(path: Path) -> bool:
    """By the file's identity, so that a link or another spelling is found too."""
    if not path.is_file():
        return False
    guarded = _still_needed.copy() if _version(path) in _written else _still_needed | _read
    places = (path, *path.resolve().parents)
    present = filter(os.path.exists, guarded)
    return any(known.samefile(place) for known in present for place in places)


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_mtime_ns
