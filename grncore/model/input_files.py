"""The files that this process has read as input, so that no output takes the place of one."""

from pathlib import Path

_paths: set[Path] = set()


def note_input(path: Path) -> Path:
    """`path` is a file, or a folder that is read as a whole."""
    _paths.add(path.absolute())
    return path


def forget_inputs() -> None:
    _paths.clear()


def is_input(path: Path) -> bool:
    """By the file's identity, so that a link or another spelling is found too."""
    if not path.is_file():
        return False
    places = (path, *path.resolve().parents)
    inputs = [known for known in tuple(_paths) if known.exists()]
    return any(known.samefile(place) for known in inputs for place in places)
