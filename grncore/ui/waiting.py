"""What a session has been asked to do, but has not done yet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grncore.model import InputError
from grncore.prepare import Inputs
from grncore.read import File


@dataclass(frozen=True, eq=False)
class ListedFile:
    """A file with what it is taken for, which is None until that has been worked out.

    `error` says why it was refused. With `keep_both` it does not replace a file of the same name.
    """

    role: str | None
    file: File
    error: InputError | None = None
    keep_both: bool = False


@dataclass(frozen=True, eq=False)
class Change:
    """The files and options that the user wants: `inputs`, and as many `others` as can join."""

    description: str
    inputs: Inputs
    others: tuple[ListedFile, ...]


@dataclass(frozen=True)
class Confirmation:
    """What the user must settle before going on. The last of the `answers` changes nothing."""

    text: str
    items: tuple[str, ...]
    answers: Mapping[str, Callable[[], None]]
