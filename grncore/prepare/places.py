"""Refuses a file that was given in another's role, as what it is."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import pandas as pd

from grncore.model import InputError
from grncore.prepare.inputs import Inputs
from grncore.prepare.reuse import Readings
from grncore.read.kinds import WANTED, FileKind, MisplacedError, identify, misplaced
from grncore.read.log import Log
from grncore.read.source import File, Pasted
from grncore.read.table_reader import first_rows


class Suspect(NamedTuple):
    """A file that seems to be of a kind that its role does not take."""

    role: str
    file: File
    kind: FileKind

    def refusal(self) -> MisplacedError:
        return misplaced(self.kind, self.role, Log(self.file.name))


class Places:
    """A file whose header or format says that it is something else is refused at once.

    Expression files are left to their reader, which has them in hand.
    """

    def __init__(self, inputs: Inputs, readings: Readings) -> None:
        self._expression, self._readings = inputs.expression, readings
        others = ((role, file) for role, file in inputs.files() if role != "expression")
        self.suspects = [found for role, file in others if (found := self._suspect(role, file))]
        for suspect in self.suspects:
            role, _, kind = suspect
            takes_numbers = role == "samples" or WANTED[role].kinds[0] == "edges"
            if kind.certain and not (kind.kind == "matrix" and takes_numbers):
                raise suspect.refusal()

    def _suspect(self, role: str, file: File) -> Suspect | None:
        """A user who chooses a file's columns has said what it is."""
        is_table = file.is_stored or isinstance(file.source, pd.DataFrame)
        if file.columns or not is_table or isinstance(file.source, Pasted):
            return None
        kind = self._readings.get("kind", [file], partial(_kind, file))
        return Suspect(role, file, kind) if kind and kind.kind not in WANTED[role].kinds else None

    def check_names(self, genes: Set[str], samples: Set[str]) -> None:
        """A matrix of numbers could be edges or facts, unless the data's own names head it."""
        for suspect in self.suspects:
            role, file, kind = suspect
            if kind.kind == "matrix":
                foreign = genes if role == "samples" else samples
                axes = self._readings.get("axes", [file], partial(_axes, file))
                if any(2 * len(foreign & names) > len(names) for names in axes):
                    raise suspect.refusal()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Where a file is refused and seems to be something else, say that too."""
        try:
            yield
        except MisplacedError:
            raise
        except InputError as error:
            blamed = (
                self._suspect("expression", f) for f in self._expression if f.name == error.file
            )
            for role, file, kind in (*self.suspects, *filter(None, blamed)):
                if file.name == error.file:
                    doubt = misplaced(FileKind(kind.kind, certain=False), role, Log(file.name))
                    # Names that match nothing are what a file of another kind would give.
                    is_likely = error.option == "aliases" or role in ("expression", "samples")
                    first, second = (doubt, error) if is_likely else (error, doubt)
                    text = f"{first} {str(second).removeprefix(f'{file.name}: ')}"
                    raise InputError(text, error.file, error.option) from error
            raise


def _kind(file: File) -> FileKind | None:
    try:
        return identify(file)
    except InputError:  # its reader says why
        return None


def _axes(file: File) -> list[set[str]]:
    try:
        table = first_rows(file, Log(file.name))
    except InputError:  # its reader says why
        return []
    return [set(table.header or ()), set(table.names(0))]
