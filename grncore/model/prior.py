"""What is believed about the network beforehand. A gold standard is the same kind of value."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model.arrays import digest
from grncore.model.messages import InputError, Notice, name_some
from grncore.model.pairs import PAIR, Axes, HasAxes, is_listed, is_usable, locate, pair_numbers

DEFAULT_SOURCE = "prior"
_COLUMNS = {
    "regulator": "str",
    "target": "str",
    "confidence": float,
    "sign": "int8",
    "source": "str",
}
_DEFAULTS = {"confidence": 1.0, "sign": 0, "source": DEFAULT_SOURCE}


def _complete(rows: Any) -> pd.DataFrame:
    """A table with all of the prior's columns, from a table with some of them or from pairs."""
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows), columns=PAIR)
    missing = {name: value for name, value in _DEFAULTS.items() if name not in table}
    return table.assign(**missing)[list(_COLUMNS)].astype(_COLUMNS).reset_index(drop=True)


def _lay_out(pairs: pd.DataFrame, axes: Axes, *values: str) -> list[sparse.csc_array]:
    usable = pairs[is_usable(pairs, axes)]
    where, shape = locate(usable, axes), (len(axes.regulators), len(axes.genes))
    return [sparse.csc_array((usable[v].to_numpy(float), where), shape=shape) for v in values]


@dataclass(frozen=True, eq=False)
class PriorMatrix:
    """A prior laid over regulators × genes, without self-pairs and names that are not there."""

    strength: sparse.csc_array
    sign: sparse.csc_array
    non_edges: sparse.csc_array

    @cached_property
    def fingerprint(self) -> str:
        parts = (self.strength, self.sign, self.non_edges)
        return digest(*(array for m in parts for array in (m.indptr, m.indices, m.data)))


@dataclass(frozen=True, eq=False)
class Prior:
    """Known edges and non-edges, known regulators and known non-regulators.

    `edges` and `non_edges` have the columns regulator, target, confidence (above 0, at most 1),
    sign (1, -1, or 0 for unknown) and source, with a row for each source that lists a pair. They
    may be given with the first two columns alone, or as pairs of names. A source that
    `source_weights` does not name has weight 1.
    """

    edges: pd.DataFrame = ()
    non_edges: pd.DataFrame = ()
    regulators: frozenset[str] = frozenset()
    non_regulators: frozenset[str] = frozenset()
    source_weights: Mapping[str, float] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "edges", _complete(self.edges))
        object.__setattr__(self, "non_edges", _complete(self.non_edges))
        for table in (self.edges, self.non_edges):
            if not table["confidence"].between(0, 1, inclusive="right").all():
                raise InputError("A prior's confidences must be above 0 and at most 1.")
        if not all(0 <= weight < np.inf for weight in self.source_weights.values()):
            raise InputError("A prior source's weight must be a number, 0 or more.")
        if len(self.non_edges) and len(both := self.edges[PAIR].merge(self.non_edges[PAIR])):
            pairs = name_some(both["regulator"] + " → " + both["target"])
            raise InputError(f"Listed both as an edge and as a non-edge: {pairs}.")
        if both_roles := sorted(self.regulators & self.non_regulators):
            raise InputError(
                f"Listed both as a regulator and as a non-regulator: {name_some(both_roles)}."
            )

    @classmethod
    def combine(cls, priors: Sequence["Prior"]) -> Self:
        if not priors:
            return cls()
        return cls(
            pd.concat([prior.edges for prior in priors]),
            pd.concat([prior.non_edges for prior in priors]),
            frozenset().union(*(prior.regulators for prior in priors)),
            frozenset().union(*(prior.non_regulators for prior in priors)),
            {name: weight for prior in priors for name, weight in prior.source_weights.items()},
            tuple(notice for prior in priors for notice in prior.notices),
        )

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys([*self.edges["source"].unique(), *self.non_edges["source"].unique()])
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each distinct edge, in order of name: regulator, target, strength, sign.

        Strength is the greatest confidence × source weight. Opposite signs give sign 0. Edges
        that only sources of weight 0 list are left out.
        """
        return self._merge_sources(self.edges)

    @cached_property
    def non_pairs(self) -> pd.DataFrame:
        """The same for the non-edges."""
        return self._merge_sources(self.non_edges)

    def usable(self, within: HasAxes | None) -> pd.DataFrame:
        """The distinct edges from a candidate regulator to another measured gene."""
        return self.pairs[is_usable(self.pairs, within)].reset_index(drop=True)

    def _merge_sources(self, table: pd.DataFrame) -> pd.DataFrame:
        source, names = pd.factorize(table["source"])
        weights = np.array([self.source_weights.get(name, 1) for name in names], float)
        strength, sign = table["confidence"].to_numpy() * weights[source], table["sign"].to_numpy()
        # A groupby would take most of the time of a hold-out on small data.
        numbers, rows = pair_numbers(table), np.flatnonzero(strength > 0)
        rows = rows[np.argsort(numbers[rows], kind="stable")]
        starts = np.flatnonzero(np.diff(numbers[rows], prepend=-1))
        lowest, highest = (end.reduceat(sign[rows], starts) for end in (np.minimum, np.maximum))
        return pd.DataFrame(
            {end: table[end].array[rows[starts]] for end in PAIR}
            | {"strength": np.maximum.reduceat(strength[rows], starts)}
            | {"sign": np.sign(lowest + highest)}
        )

    def matrix(self, regulators: Sequence[str], genes: Sequence[str]) -> PriorMatrix:
        """It is asked for at every turn, so the last one is kept. Do not change it."""
        axes, last = Axes(tuple(regulators), tuple(genes)), self.__dict__.get("_laid_out")
        if last is None or last[0] != axes:
            edges = _lay_out(self.pairs, axes, "strength", "sign")
            last = axes, PriorMatrix(*edges, *_lay_out(self.non_pairs, axes, "strength"))
            self.__dict__["_laid_out"] = last
        return last[1]

    def without(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """This prior, saying nothing about these pairs."""
        dropped = _complete(pairs)
        return replace(
            self,
            edges=self.edges[~is_listed(self.edges, dropped)],
            non_edges=self.non_edges[~is_listed(self.non_edges, dropped)],
        )

    def with_edges(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """This prior with these edges, in place of whatever it said about them."""
        added = _complete(pairs)
        rest = self.without(added)
        return replace(rest, edges=pd.concat([rest.edges, added]))

    def with_non_edges(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """This prior with these pairs forbidden, in place of whatever it said about them."""
        added = _complete(pairs)
        rest = self.without(added)
        return replace(rest, non_edges=pd.concat([rest.non_edges, added]))

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            pd.util.hash_pandas_object(self.edges, index=False).to_numpy(),
            pd.util.hash_pandas_object(self.non_edges, index=False).to_numpy(),
            sorted(self.regulators),
            sorted(self.non_regulators),
            sorted(self.source_weights.items()),
        )


NO_PRIOR = Prior()
