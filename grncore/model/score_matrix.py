"""Scores over regulators × genes. Those of a cut network take no more room than its edges."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from grncore.model.arrays import Array, find, read_only


@dataclass(frozen=True, eq=False)
class ScoreMatrix:
    """A pair's flat index is its place in the flattened matrix. An edge scores above 0.

    `values` are the scores at the ascending `flat_indices`, and all others are 0. Where
    `flat_indices` is None, there is a value for every pair.
    """

    shape: tuple[int, ...]
    values: Array
    flat_indices: Array | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", read_only(self.values, np.float64).reshape(-1))
        size = self.shape[0] * self.shape[1]
        if self.flat_indices is not None:
            object.__setattr__(self, "flat_indices", read_only(self.flat_indices, np.int64))
            if (np.diff(self.flat_indices, prepend=-1, append=size) <= 0).any():
                raise ValueError("the pairs of a network are out of order or out of range")
        if len(self.values) != (size if self.flat_indices is None else len(self.flat_indices)):
            raise ValueError("a network's scores do not fit its pairs")

    @classmethod
    def whole(cls, scores: Any) -> Self:
        return cls(np.shape(scores), scores)

    @classmethod
    def of_pairs(cls, shape: tuple[int, ...], flat_indices: Array, scores: Array) -> Self:
        """From distinct flat indices in any order."""
        order = np.argsort(flat_indices, kind="stable")
        return cls(shape, scores[order], flat_indices[order])

    def dense(self) -> Array:
        if self.flat_indices is None:
            return self.values.reshape(self.shape)
        scores = np.zeros(self.shape)
        scores.put(self.flat_indices, self.values)
        return read_only(scores, np.float64)

    def at(self, flat_indices: Array) -> Array:
        if self.flat_indices is None:
            return self.values[flat_indices]
        return np.append(self.values, 0)[find(flat_indices, self.flat_indices)]

    def beside_values(self, for_each_pair: Array) -> Array:
        """The entries of a flat array that go with `values`."""
        return for_each_pair if self.flat_indices is None else for_each_pair[self.flat_indices]

    def into(self, genes: Array) -> Self:
        """With a score of 0 for every pair whose gene is not marked."""
        kept = self.beside_values(np.tile(genes, self.shape[0]))
        return type(self)(self.shape, self.values * kept, self.flat_indices)

    def edges(self) -> Array:
        """The edges' flat indices, ascending."""
        return self._indices_of(np.flatnonzero(self.values > 0))

    def best(self, top: int | None = None) -> Array:
        """The flat indices of the best edges, best first. Ties go by index."""
        values, floor = self.values, 0.0
        if top and top < len(values):
            # The top-th best of a part is no better than the top-th best of all, so it thins.
            part = values[:: int((len(values) / top) ** 0.5)]
            floor = np.partition(part, -top)[-top]
        places = np.flatnonzero(values >= floor if floor > 0 else values > 0)
        if top and top < len(places):
            places = places[values[places] >= np.partition(values[places], -top)[-top]]
        return self._indices_of(places[np.argsort(-values[places], kind="stable")[:top]])

    def top(self, count: int) -> Self:
        flat_indices = np.sort(self.best(count))
        return type(self)(self.shape, self.at(flat_indices), flat_indices)

    def _indices_of(self, places: Array) -> Array:
        return places if self.flat_indices is None else self.flat_indices[places]
