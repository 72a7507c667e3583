"""A sparse matrix of genes × cells that stays in its HDF5 file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array, digest
from grncore.model.input_files import note_input
from grncore.model.messages import InputError

_MARKED_VALUES = 1000
_LONGEST_GAP = 20_000  # stored values that are quicker to read through than to skip
_LONGEST_READ = 4_000_000


@dataclass(frozen=True, eq=False)
class DiskMatrix:
    """Indexing reads nothing, and gives another `DiskMatrix`. `read` gives a `csc_array`.

    The HDF5 `group` holds a run of data and indices for each cell, as AnnData's CSR format and
    Cell Ranger's do. `runs` is 2 × cells: where each starts and stops. `mix` makes the rows from
    the file's genes. With `factors`, a value x of a cell is read as log2(1 + x × its factor).
    `mark` tells whether the file still holds the same matrix, and `version` when it was written.
    """

    is_allowed: ClassVar[bool] = True  # a shared server must not read the paths in a project

    path: str
    group: str
    mark: str
    version: int
    runs: Array
    mix: sparse.csc_array
    factors: Array | None = None

    def __post_init__(self) -> None:
        factors = self.runs[0] if self.factors is None else self.factors
        if self.runs.shape != (2, *factors.shape) or (self.runs[1] < self.runs[0]).any():
            raise ValueError("the matrix's cells do not fit together")
        note_input(Path(self.path), still_needed=True)

    @classmethod
    def of(cls, group: Any, genes: int, path: str, version: int) -> Self:
        """All of an open HDF5 group."""
        ends = group["indptr"][()].astype(np.int64)
        if ends[0] or not ends[-1] <= len(group["data"]) == len(group["indices"]):
            raise ValueError("the matrix's cells do not fit its values")
        identity = sparse.eye_array(genes, dtype=np.float32, format="csc")
        return cls(
            path, group.name, _mark(group), version, np.array([ends[:-1], ends[1:]]), identity
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.mix.shape[0], self.runs.shape[1]

    @property
    def size(self) -> int:
        """How many values the file stores for these cells."""
        return int(self.runs[1].sum() - self.runs[0].sum())

    @property
    def fingerprint(self) -> str:
        mix = (self.mix.data, self.mix.indices, self.mix.indptr)
        return digest(self.path, self.mark, self.version, self.runs, *mix, self.factors)

    def __getitem__(self, key: Any) -> Self:
        rows, cells = key if isinstance(key, tuple) else (key, slice(None))
        mix = self.mix if isinstance(rows, slice) and rows == slice(None) else self.mix[rows]
        factors = None if self.factors is None else self.factors[cells]
        return replace(self, runs=self.runs[:, cells], mix=mix, factors=factors)

    def read(self) -> sparse.csc_array:
        if not self.is_allowed:
            raise InputError(
                "This project's cells are in a file of their own, which a shared server does not "
                "read. Open the project on the computer that has the file."
            )
        import h5py

        try:
            with h5py.File(self.path) as content:
                if _mark(content[self.group]) != self.mark:
                    raise ValueError("it holds other values now")
                values = self.mix @ self._stored(content[self.group])
        except (OSError, KeyError, ValueError) as error:
            cause = "it is not there" if isinstance(error, FileNotFoundError) else error
            raise InputError(
                f"These cells are read from {self.path}, which has moved, changed or is damaged "
                f"({cause}). Put the file back, or open it anew as the expression data."
            ) from error
        if not np.isfinite(values.data).all():
            raise InputError(f"{self.path} has missing or infinite values. Set them to 0.")
        if self.factors is not None:
            stored = np.maximum(values.data, 0, out=values.data)
            stored *= self.factors.repeat(np.diff(values.indptr))
            np.log1p(stored, out=stored)
            stored /= np.float32(np.log(2))
        return values

    def _stored(self, group: Any) -> sparse.csc_array:
        """These cells as the file has them. Neighbours are read in one go."""
        order = np.argsort(self.runs[0], kind="stable")
        starts, stops = self.runs[:, order]
        apart = (starts[1:] - stops[:-1] > _LONGEST_GAP) | (np.diff(starts // _LONGEST_READ) > 0)
        ends = np.append(0, np.cumsum(stops - starts))
        kind = sparse.get_index_dtype(maxval=ends[-1])
        data, indices = np.empty(ends[-1], np.float32), np.empty(ends[-1], kind)
        arrays = (group["data"], data), (group["indices"], indices)
        reads = np.split(np.arange(len(starts)), np.flatnonzero(apart) + 1) if len(order) else []
        for cells in reads:
            first, last = starts[cells[0]], stops[cells].max()
            into, picked = slice(ends[cells[0]], ends[cells[-1] + 1]), slice(None)
            if (starts[cells[1:]] != stops[cells[:-1]]).any():
                shifts = starts[cells] - first - ends[cells]
                picked = np.arange(into.start, into.stop) + shifts.repeat((stops - starts)[cells])
            for source, target in arrays:
                target[into] = source[first:last][picked]
        shape = (self.mix.shape[1], len(order))
        stored = sparse.csc_array((data, indices, ends.astype(kind)), shape)
        stored.check_format()  # the indices of a damaged file would be followed blindly
        return stored if (np.diff(order) > 0).all() else stored[:, np.argsort(order)]


def _mark(group: Any) -> str:
    """The same for a copy of the file, and when only its tables have changed."""
    data, ends = group["data"], group["indptr"]
    first, last = slice(_MARKED_VALUES), slice(-_MARKED_VALUES, None)
    return digest(len(ends), ends[last], data[first], data[last], group["indices"][first])
