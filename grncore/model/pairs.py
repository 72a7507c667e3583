"""Tables of regulator-target pairs, and their places among regulators × genes."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, as_index, positions

PAIR = ["regulator", "target"]


class HasAxes(Protocol):
    """A dataset or a network."""

    @property
    def regulators(self) -> tuple[str, ...]: ...

    @property
    def genes(self) -> tuple[str, ...]: ...


class Axes(NamedTuple):
    regulators: tuple[str, ...]
    genes: tuple[str, ...]


def locate(pairs: pd.DataFrame, within: HasAxes) -> tuple[Array, Array]:
    """Each pair's row and column; -1 for a name that is not there."""
    rows = positions(pairs["regulator"], within.regulators)
    return rows, positions(pairs["target"], within.genes)


def name_pairs(within: HasAxes, flat_indices: Array) -> pd.DataFrame:
    """The regulator and target at these places in the flattened regulators × genes."""
    rows, columns = np.divmod(flat_indices, len(within.genes))
    names = as_index(within.regulators).take(rows), as_index(within.genes).take(columns)
    return pd.DataFrame(dict(zip(PAIR, names, strict=True)))


def is_usable(pairs: pd.DataFrame, within: HasAxes | None = None) -> Array:
    """Whether each pair runs from a candidate regulator to another gene."""
    distinct = (pairs["regulator"] != pairs["target"]).to_numpy()
    return distinct if within is None else distinct & (np.minimum(*locate(pairs, within)) >= 0)


def pair_numbers(pairs: pd.DataFrame | Mapping[str, pd.Series]) -> Array:
    """A number for each distinct pair. Plain names are numbered in their order."""
    regulator, target = (pd.factorize(pairs[end], sort=True)[0] for end in PAIR)
    return regulator.astype(np.int64) << 32 | target


def is_listed(pairs: pd.DataFrame, among: pd.DataFrame) -> Array:
    """Whether each pair is also in the other table."""
    both = {end: pd.concat([pairs[end], among[end]]) for end in PAIR}
    ours, theirs = np.split(pair_numbers(both), [len(pairs)])
    return np.asarray(pd.Index(ours).isin(theirs))


def flat_indices_of(pairs: pd.DataFrame, within: HasAxes) -> Array:
    """Each pair's place in the flattened regulators × genes, or -1 if it is not there."""
    rows, columns = locate(pairs, within)
    return np.where((rows < 0) | (columns < 0), -1, rows * len(within.genes) + columns)
