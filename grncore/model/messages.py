"""What grncore tells its users: errors about their input, and notices of what it decided."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice


class InputError(ValueError):
    """Input that cannot be used. The message is plain text for the user and names the cause."""


@dataclass(frozen=True)
class Notice:
    """Something decided or dropped on the user's behalf, in plain text."""

    text: str
    warning: bool = False


def name_some(names: Iterable[object], limit: int = 5) -> str:
    """The first few names, for a message: "lexA, recA, …"."""
    first = [str(name) for name in islice(names, limit + 1)]
    return ", ".join(first[:limit] + ["…"] * (len(first) > limit))
