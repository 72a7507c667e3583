"""Where input comes from, and what the user says about how to read it."""

import hashlib
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from grncore.model import InputError
from grncore.model.messages import check_choice
from grncore.read.vocabulary import COLUMN_ROLES

Source = Any  # a path, an Upload, a File, a DataFrame, an AnnData or a networkx graph

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
FILE_CHOICES = {
    "delimiter": tuple(DELIMITERS),
    "decimal": ("point", "comma"),
    "orientation": ("rows", "columns"),
}


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


class Pasted(Upload):
    """Lines that the user typed or pasted: a regulator first, then its targets."""


@dataclass(frozen=True)
class File:
    """A source together with how to read it. What is left unset is worked out from the content.

    Parameters
    ----------
    source : path, DataFrame, AnnData or graph
        What is read.
    sheet : str, optional
        The sheet of a workbook, or the object in an R file.
    layer : str, optional
        "X", "raw" or a layer of AnnData; an assay or a layer of an R object.
    delimiter : {"tab", "semicolon", "comma", "space"}, optional
        What separates the cells of a row.
    decimal : {"point", "comma"}, optional
        The decimal mark.
    header : int, optional
        The row of the column names, counted from 1, or 0 for none.
    orientation : {"rows", "columns"}, optional
        Where the genes are in expression data, and the regulators in a matrix of edges.
    columns : dict, optional
        For a role such as "target", the column's name or number, or "none".
    label : str, optional
        The name of a prior's source.
    weight : float, optional
        A factor on the confidences of a prior's source.
    skip_columns : list of str, optional
        Columns to leave out.
    undirected : bool, optional
        Whether each edge is read both ways.

    Examples
    --------
    >>> hunches = grncore.File([("TF02", "G020")], label="hunches", weight=0.5)
    >>> grncore.load(grncore.load_example("small").dataset, prior=hunches).prior.sources
    ('hunches',)
    """

    source: Source
    sheet: str | None = None
    layer: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: int | None = None
    orientation: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    label: str | None = None
    weight: float | None = None
    skip_columns: Sequence[str] = ()
    undirected: bool | None = None

    def __post_init__(self) -> None:
        skipped = [self.skip_columns] if isinstance(self.skip_columns, str) else self.skip_columns
        object.__setattr__(self, "skip_columns", tuple(map(str, skipped)))
        for option, choices in FILE_CHOICES.items():
            check_choice(option, getattr(self, option), (None, *choices))
        for role in self.columns:
            check_choice("A column's role", role, tuple(COLUMN_ROLES))
        if self.header is not None and self.header < 0:
            wanted = "header must be a row number, or 0 for none"
            raise InputError(f"{wanted}, not {self.header}.", self.name, "header")
        if self.weight is not None and not 0 <= self.weight < math.inf:
            wanted = "weight must be a number, 0 or more"
            raise InputError(f"{wanted}, not {self.weight}.", self.name, "weight")

    @property
    def is_stored(self) -> bool:
        """Whether the source is bytes, on disk or in memory, and not a Python value."""
        return isinstance(self.source, str | os.PathLike | Upload)

    @property
    def is_folder(self) -> bool:
        return is_on_disk(self.source) and local_path(self.source).is_dir()

    @property
    def name(self) -> str:
        if isinstance(self.source, Upload):
            return self.source.name
        return Path(self.source).name if self.is_stored else f"the {type(self.source).__name__}"

    @property
    def path(self) -> str:
        """The name with its folders, where those are known."""
        return os.fspath(self.source) if isinstance(self.source, str | os.PathLike) else self.name

    @property
    def stem(self) -> str:
        return Path(self._unzipped_name).stem if self.is_stored else type(self.source).__name__

    @property
    def extension(self) -> str:
        return Path(self._unzipped_name).suffix.lower().lstrip(".")

    @property
    def _unzipped_name(self) -> str:
        return Path(self.name).stem if self.name.lower().endswith((".gz", ".zip")) else self.name


def as_file(source: Source) -> File:
    return source if isinstance(source, File) else File(source)


def local_path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path's own fails on a name like ~$a.xlsx)


def is_on_disk(source: Source) -> bool:
    """False too for a path that is too long or in a locked folder: opening it will say why."""
    if not isinstance(source, str | os.PathLike):
        return False
    return os.path.exists(local_path(source))  # noqa: PTH110  (Path's own raises for those)
