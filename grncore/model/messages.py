"""What grncore tells its users: errors about their input, and notices of what it decided."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple


class InputError(ValueError):
    """Input that cannot be used.

    Parameters
    ----------
    message : str
        Plain text for the user, which names the cause.
    file : str, optional
        The name of the file at fault.
    option : str, optional
        The reading option that can put it right.

    Examples
    --------
    >>> try:
    ...     grncore.load_example("huge")
    ... except grncore.InputError as error:
    ...     print(error)  # doctest: +ELLIPSIS
    There is no example 'huge'. Choose one of ...
    """

    def __init__(self, message: str, file: str | None = None, option: str | None = None) -> None:
        super().__init__(message)
        self.file, self.option = file, option


class Dropped(NamedTuple):
    """Everything of one kind that was left out for one reason.

    `kind` is a noun such as "gene", "sample", "column", "row" or "edge". `reason` follows it in a
    sentence: "with one value in every sample".
    """

    kind: str
    reason: str
    names: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Dropped: {counted(len(self.names), self.kind)} {self.reason}>"


class Decision(NamedTuple):
    """A step that preparation took or left, and the reading option that decides otherwise.

    `kind` is "scale", "failed_sample", "file_scales", "batch_removed" or "batch_left". Setting
    `option` to `value` undoes the decision. `option` is None if there is no other way.
    """

    kind: str
    option: str | None = None
    value: str | bool | tuple[str, ...] | None = None


@dataclass(frozen=True)
class Notice:
    """Something that was decided or left out on the user's behalf.

    Attributes
    ----------
    text : str
        What happened, in plain words.
    warning : bool
        Whether it may change the result in a way that the user did not expect.
    file : str or None
        The file that it is about.
    dropped : Dropped or None
        The names of all that was left out, and why.
    decision : Decision or None
        The reading option that undoes the step.

    Examples
    --------
    >>> {notice.file for notice in grncore.load_example("tiny").prior.notices}
    {'prior.tsv'}
    """

    text: str
    warning: bool = False
    file: str | None = None
    dropped: Dropped | None = None
    decision: Decision | None = None


def name_some(names: Iterable[object], limit: int = 5) -> str:
    """The first few names, for a message: "lexA, recA, …"."""
    first = [str(name) for name in islice(names, limit + 1)]
    if len(first) > limit:
        first[limit] = "…"
    return ", ".join(first)


def check_known(kind: str, name: object, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"There is no {kind} {name!r}. Choose one of {', '.join(known)}.")


def check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        offer = ", ".join(str(choice) for choice in choices if choice is not None)
        raise InputError(f"{option} must be one of {offer}, not {value!r}.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
