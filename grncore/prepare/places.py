"""Refuses a file that was given in another's role, as what it is."""

from collections.abc import Iterator, Set
from contextlib import contextmanager

import pandas as pd

from grncore.model import InputError
from grncore.prepare.inputs import Inputs
from grncore.prepare.reuse import Readings
from grncore.read.kinds import WANTED, FileKind, MisplacedError, identify, misplaced
from grncore.read.log import Log
from grncore.read.source import File, Pasted
from grncore.read.table_reader import first_rows


class Places:
    """A file whose header or format says that it is something else is refused at once."""

    def __init__(self, inputs: Inputs, readings: Readings) -> None:
        self._inputs, self._readings = inputs, readings
        for role, file in inputs.files():
            # An expression file's reader has it in hand, and does the same.
            if role != "expression" and (kind := self.stranger(role, file)) and kind.certain:
                may_be_matrix = role == "samples" or WANTED[role].kinds[0] == "edges"
                if kind.kind != "matrix" or not may_be_matrix:
                    raise misplaced(kind, role, Log(file.name))

    def stranger(self, role: str, file: File) -> FileKind | None:
        """What the file seems to be, if that is not for this role. Chosen columns settle it."""
        is_table = file.is_stored or isinstance(file.source, pd.DataFrame)
        if file.columns or not is_table or isinstance(file.source, Pasted):
            return None
        kind = self._readings.get("kind", [file], lambda: _kind(file))
        return kind if kind and kind.kind not in WANTED[role].kinds else None

    def check_names(self, genes: Set[str], samples: Set[str]) -> None:
        """A matrix of numbers could be edges or facts, unless the data's own names head it."""
        for role, file in self._inputs.files():
            if (
                role == "expression"
                or not (kind := self.stranger(role, file))
                or kind.kind != "matrix"
            ):
                continue
            foreign = genes if role == "samples" else samples
            for names in self._readings.get("axes", [file], lambda: _axes(file)):  # noqa: B023
                if 2 * len(foreign & names) > len(names):
                    raise misplaced(kind, role, Log(file.name))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Where a file is refused and seems to be something else, say that too."""
        try:
            yield
        except MisplacedError:
            raise
        except InputError as error:
            for role, file in self._inputs.files():
                if file.name == error.file and (kind := self.stranger(role, file)):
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
    table = first_rows(file, Log(file.name))
    return [set(table.header or ()), set(table.names(0))]
