"""Scores over regulators × genes. Those of a cut network take no more room than its edges."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from grncore.model.arrays import Array, find, read_only


@dataclass(frozen=True, eq=False)
class ScoreMatrix:
    """A cell is a place in the flattened matrix, and an edge is a cell that scores above 0.

    `values` are the scores of the ascending `cells`, and all others are 0. Where `cells` is None,
    there is a value for every cell.
    """

    shape: tuple[int, ...]
    values: Array
    cells: Array | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", read_only(self.values, np.float64).reshape(-1))
        size = self.shape[0] * self.shape[1]
        if self.cells is not None:
            object.__setattr__(self, "cells", read_only(self.cells, np.int64))
            if (np.diff(self.cells, prepend=-1, append=size) <= 0).any():
                raise ValueError("the cells of a network are out of order or out of range")
        if len(self.values) != (size if self.cells is None else len(self.cells)):
            raise ValueError("a network's scores do not fit its cells")

    @classmethod
    def whole(cls, scores: Any) -> Self:
        return cls(np.shape(scores), scores)

    @classmethod
    def of_cells(cls, shape: tuple[int, ...], cells: Array, scores: Array) -> Self:
        """From distinct cells in any order."""
        order = np.argsort(cells, kind="stable")
        return cls(shape, scores[order], cells[order])

    def dense(self) -> Array:
        if self.cells is None:
            return self.values.reshape(self.shape)
        scores = np.zeros(self.shape)
        scores.put(self.cells, self.values)
        return read_only(scores, np.float64)

    def at(self, cells: Array) -> Array:
        if self.cells is None:
            return self.values[cells]
        return np.append(self.values, 0)[find(cells, self.cells)]

    def beside_values(self, for_each_cell: Array) -> Array:
        """The entries of a flat array that go with `values`."""
        return for_each_cell if self.cells is None else for_each_cell[self.cells]

    def edges(self) -> Array:
        """Their cells, ascending."""
        return self._cells_of(np.flatnonzero(self.values > 0))

    def best(self, top: int | None = None) -> Array:
        """The cells of the best edges, best first; ties in the order of the cells."""
        values, floor = self.values, 0.0
        if top and top < len(values):
            # The top-th best of a part is no better than the top-th best of all, so it thins.
            part = values[:: int((len(values) / top) ** 0.5)]
            floor = np.partition(part, -top)[-top]
        places = np.flatnonzero(values >= floor if floor > 0 else values > 0)
        if top and top < len(places):
            places = places[values[places] >= np.partition(values[places], -top)[-top]]
        return self._cells_of(places[np.argsort(-values[places], kind="stable")[:top]])

    def top(self, count: int) -> Self:
        cells = np.sort(self.best(count))
        return type(self)(self.shape, self.at(cells), cells)

    def _cells_of(self, places: Array) -> Array:
        return places if self.cells is None else self.cells[places]
