"""What is believed about the network beforehand. A gold standard is the same kind of value."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model.arrays import Array, digest
from grncore.model.binding import (
    CURATED,
    MOTIFS,
    PEAKS,
    SITE_COLUMNS,
    alike_regulators,
    matrices_in,
)
from grncore.model.messages import InputError, Notice, counted, name_some
from grncore.model.numbered_prior import NumberedPrior, number_genes
from grncore.model.pairs import PAIR, Axes, HasAxes, is_listed, is_usable, pair_numbers
from grncore.model.reference import Reference
from grncore.model.tables import TableField

DEFAULT_SOURCE = "prior"
MOST_SOURCES_APART = 30  # more are the references of single edges, and are not weighed apart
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
    rows = () if rows is None else rows
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows), columns=PAIR)
    missing = {name: value for name, value in _DEFAULTS.items() if name not in table}
    columns = _COLUMNS
    if "evidence" in table and table["evidence"].isin([MOTIFS, PEAKS]).any():
        columns = _COLUMNS | SITE_COLUMNS
    table = table.assign(**missing).reindex(columns=list(columns))
    return table.astype(columns).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class PriorMatrix:
    """A prior laid over regulators × genes, without self-pairs and names that are not there.

    `by_source` has each source's own strengths, if there are several sources. `source_kinds` says
    of every source whether it is "curated", or built from "motifs" or "peaks".
    """

    strength: sparse.csc_array
    sign: sparse.csc_array
    non_edges: sparse.csc_array
    by_source: Mapping[str, sparse.csc_array] = field(default_factory=dict)
    source_kinds: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_grades(self) -> bool:
        """Whether a source was built from motifs or peaks, and so lists many faint edges."""
        return any(kind != CURATED for kind in self.source_kinds.values())

    @cached_property
    def fingerprint(self) -> str:
        parts = (self.strength, self.sign, self.non_edges, *self.by_source.values())
        arrays = (array for m in parts for array in (m.indptr, m.indices, m.data))
        return digest(*self.by_source, *self.source_kinds.values(), *arrays)


@dataclass(frozen=True, eq=False)
class Prior:
    """What is believed about the network beforehand. A gold standard is a `Prior` too.

    A prior never changes. Its tables are handed out as copies; `with_edges`, `with_non_edges` and
    `without` give an edited prior.

    Parameters
    ----------
    edges, non_edges : DataFrame or list of (str, str), optional
        Pairs that are known to be regulations, and known not to be, with a row for each source
        that lists a pair. The columns are regulator, target and, optionally, confidence (above 0,
        at most 1), sign (1, -1, or 0 for unknown) and source. The edges of `build_prior` also
        have their evidence and their best site.
    regulators, non_regulators : set of str, optional
        Genes that are known to regulate, and known not to.
    source_weights : dict, optional
        A factor on the confidences of each source. The default is 1.
    references : tuple, optional
        The title, version, citation and terms of each public network among the sources.
    motifs : dict, optional
        Each motif that the edges name, as the chances of A, C, G and T at each position.

    Examples
    --------
    >>> grncore.Prior([("lexA", "recA"), ("lexA", "sulA")])
    <Prior: 2 edges from 1 regulator>
    """

    edges: TableField = TableField()  # noqa: RUF009
    non_edges: TableField = TableField()  # noqa: RUF009
    regulators: frozenset[str] = frozenset()
    non_regulators: frozenset[str] = frozenset()
    source_weights: Mapping[str, float] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    references: tuple[Reference, ...] = ()
    motifs: Mapping[str, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        given = self.edges
        written = matrices_in(given) if isinstance(given, pd.DataFrame) else {}
        object.__setattr__(self, "motifs", {**self.motifs, **written})
        edges, non_edges = _complete(given), _complete(self.non_edges)
        object.__setattr__(self, "edges", edges)
        object.__setattr__(self, "non_edges", non_edges)
        object.__setattr__(self, "source_weights", dict(self.source_weights))
        for table in (edges, non_edges):
            if not table["confidence"].between(0, 1, inclusive="right").all():
                raise InputError("A prior's confidences must be above 0 and at most 1.")
        if not all(0 <= weight < np.inf for weight in self.source_weights.values()):
            raise InputError("A prior source's weight must be a number, 0 or more.")
        if len(non_edges) and len(both := edges[PAIR].merge(non_edges[PAIR])):
            pairs = name_some(both["regulator"] + " → " + both["target"])
            raise InputError(f"Listed both as an edge and as a non-edge: {pairs}.")
        if both_roles := sorted(self.regulators & self.non_regulators):
            raise InputError(
                f"Listed both as a regulator and as a non-regulator: {name_some(both_roles)}."
            )

    def __repr__(self) -> str:
        pairs, non_pairs = self._merged
        text = f"{counted(len(pairs), 'edge')} from "
        text += counted(pairs["regulator"].nunique(), "regulator")
        if len(non_pairs):
            text += f", {counted(len(non_pairs), 'non-edge')}"
        return f"<Prior: {text}>"

    @classmethod
    def combine(cls, priors: Sequence["Prior"]) -> Self:
        """Join several priors into one. Each source keeps its name and its weight."""
        if not priors:
            return cls()
        return cls(
            pd.concat([prior.edges for prior in priors]),
            pd.concat([prior.non_edges for prior in priors]),
            frozenset().union(*(prior.regulators for prior in priors)),
            frozenset().union(*(prior.non_regulators for prior in priors)),
            {name: weight for prior in priors for name, weight in prior.source_weights.items()},
            tuple(notice for prior in priors for notice in prior.notices),
            tuple(dict.fromkeys(entry for prior in priors for entry in prior.references)),
            {name: matrix for prior in priors for name, matrix in prior.motifs.items()},
        )

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the prior's sources."""
        return tuple(
            dict.fromkeys([*self.edges["source"].unique(), *self.non_edges["source"].unique()])
        )

    @cached_property
    def source_kinds(self) -> Mapping[str, str]:
        """Whether each source of edges is "curated", or was built from "motifs" or "peaks"."""
        edges = self.edges
        kinds = dict.fromkeys(edges["source"].unique(), CURATED)
        if "evidence" in edges:
            built = edges[edges["evidence"].isin([MOTIFS, PEAKS])].drop_duplicates("source")
            kinds.update(zip(built["source"], built["evidence"], strict=True))
        return kinds

    def of_kind(self, *kinds: str) -> Self:
        """Keep the edges of some kinds of source.

        Parameters
        ----------
        *kinds : {"curated", "motifs", "peaks"}
            The kinds to keep.

        Returns
        -------
        Prior

        Examples
        --------
        >>> grncore.Prior([("lexA", "recA")]).of_kind("motifs", "peaks")
        <Prior: 0 edges from 0 regulators>
        """
        kept = [source for source, kind in self.source_kinds.items() if kind in kinds]
        if len(kept) == len(self.source_kinds):
            return self
        edges = self.edges
        return replace(self, edges=edges[edges["source"].isin(kept)])

    @property
    def sites(self) -> pd.DataFrame:
        """The edges that come from motifs or peaks, each with its best site."""
        edges = self.of_kind(MOTIFS, PEAKS).edges
        return edges.reindex(columns=[*PAIR, "confidence", "source", *SITE_COLUMNS])

    @cached_property
    def alike(self) -> Mapping[str, tuple[str, ...]]:
        """For a regulator, the others whose motifs match much the same genes."""
        return alike_regulators(self.of_kind(MOTIFS).edges)

    @property
    def pairs(self) -> pd.DataFrame:
        """A row for each distinct edge, in order of name: regulator, target, strength, sign.

        Strength is the greatest confidence × source weight. Opposite signs give sign 0. Edges
        that only sources of weight 0 list are left out.
        """
        return self._merged[0].copy()

    @property
    def non_pairs(self) -> pd.DataFrame:
        """The same for the non-edges."""
        return self._merged[1].copy()

    @cached_property
    def _merged(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self._merge_sources(self.edges), self._merge_sources(self.non_edges)

    @cached_property
    def numbered(self) -> NumberedPrior:
        return number_genes(*self._merged)

    def usable(self, within: HasAxes | None) -> pd.DataFrame:
        """The distinct edges from a candidate regulator to another measured gene."""
        pairs = self._merged[0]
        return pairs[is_usable(pairs, within)].reset_index(drop=True)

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
        known, axes = self.numbered, Axes(tuple(regulators), tuple(genes))
        edges, non_edges = known.flat_indices(axes)

        def lay_out(values: Array, flat_indices: Array) -> sparse.csc_array:
            inside = flat_indices >= 0
            where, shape = np.divmod(flat_indices[inside], len(genes)), tuple(map(len, axes))
            return sparse.csc_array((values[inside].astype(float), where), shape=shape)

        by_source = {name: each.matrix(*axes).strength for name, each in self._by_source.items()}
        return PriorMatrix(
            lay_out(known.edges.strength, edges),
            lay_out(known.edges.sign, edges),
            lay_out(known.non_edges.strength, non_edges),
            {name: strength for name, strength in by_source.items() if strength.nnz},
            self.source_kinds,
        )

    @cached_property
    def _by_source(self) -> dict[str, "Prior"]:
        groups = self.edges[list(_COLUMNS)].groupby("source")
        if not 1 < groups.ngroups <= MOST_SOURCES_APART:
            return {}
        return {str(name): Prior(rows, source_weights=self.source_weights) for name, rows in groups}

    def without(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """Leave pairs out, so that the prior says nothing about them.

        Parameters
        ----------
        pairs : DataFrame or list of (str, str)
            Each pair's regulator and target.

        Returns
        -------
        Prior

        Examples
        --------
        >>> grncore.Prior([("lexA", "recA")]).without([("lexA", "recA")])
        <Prior: 0 edges from 0 regulators>
        """
        dropped, tables = _complete(pairs), (self.edges, self.non_edges)
        edges, non_edges = (table[~is_listed(table, dropped)] for table in tables)
        return replace(self, edges=edges, non_edges=non_edges)

    def with_edges(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """Add edges, in place of whatever the prior said about them.

        Parameters
        ----------
        pairs : DataFrame or list of (str, str)
            Each edge's regulator and target. A table may also give confidence, sign and source.

        Returns
        -------
        Prior

        Examples
        --------
        >>> grncore.Prior([("lexA", "recA")]).with_edges([("crp", "lacZ")])
        <Prior: 2 edges from 2 regulators>
        """
        added = _complete(pairs)
        rest = self.without(added)
        return replace(rest, edges=pd.concat([rest.edges, added]))

    def with_non_edges(self, pairs: pd.DataFrame | Iterable[tuple[str, str]]) -> Self:
        """Forbid pairs, in place of whatever the prior said about them.

        Parameters
        ----------
        pairs : DataFrame or list of (str, str)
            Each pair's regulator and target.

        Returns
        -------
        Prior

        Examples
        --------
        >>> grncore.Prior([("lexA", "recA")]).with_non_edges([("lexA", "lacZ")])
        <Prior: 1 edge from 1 regulator, 1 non-edge>
        """
        added = _complete(pairs)
        rest = self.without(added)
        return replace(rest, non_edges=pd.concat([rest.non_edges, added]))

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            pd.util.hash_pandas_object(self.edges[list(_COLUMNS)], index=False).to_numpy(),
            pd.util.hash_pandas_object(self.non_edges, index=False).to_numpy(),
            sorted(self.regulators),
            sorted(self.non_regulators),
            sorted(self.source_weights.items()),
            list(self.source_kinds.values()),
        )


NO_PRIOR = Prior()
