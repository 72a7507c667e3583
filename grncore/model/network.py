"""A scored network, and how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, read_only
from grncore.model.messages import InputError, Notice, check_known, counted
from grncore.model.pairs import name_pairs
from grncore.model.pipeline import OUTSIDE, Pipeline
from grncore.model.prior import Prior
from grncore.model.score_matrix import ScoreMatrix

LEAST_SCORE = 1e-12  # keeps a pair without any evidence in a complete ranking, in last place


@dataclass(frozen=True, eq=False)
class Network:
    """A score for each pair of a regulator and a gene. A pair is an edge if it scores above 0.

    `infer` gives a network that ranks every pair; `top` cuts it, and `edges` lists it.

    Attributes
    ----------
    regulators, genes : tuple of str
        The names of the rows and of the columns.
    signs : array
        Regulators × genes: 1 activates, -1 represses, and 0 is unknown.
    evidence : dict of array
        What the method found about each pair, each regulators × genes.
    prior : Prior or None
        The user's prior, which tells known edges from new ones. ``provenance`` says whether it
        was used.
    provenance : Pipeline
        How the network was made.
    notices : tuple of Notice
        What the method has to say about the result.
    removed : DataFrame or None
        The edges that Basic or Advanced took out, and why.
    no_signal : bool
        True if the data's best edges are no better than those of shuffled data. Such data cannot
        support new edges, and the first notice says so.

    Examples
    --------
    >>> grncore.infer(grncore.load_example("tiny"), method="clr").top(5)
    <Network by clr: 5 edges among 5 regulators × 10 genes>
    """

    regulators: tuple[str, ...]
    genes: tuple[str, ...]
    matrix: ScoreMatrix
    signs: Array
    evidence: Mapping[str, Array] = field(default_factory=dict)
    prior: Prior | None = None
    provenance: Pipeline = field(default_factory=lambda: Pipeline(OUTSIDE))
    notices: tuple[Notice, ...] = ()
    removed: pd.DataFrame | None = None
    no_signal: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "signs", read_only(self.signs, np.int8))

    def __repr__(self) -> str:
        made = self.provenance
        origin = "from another tool" if made.method == OUTSIDE else f"by {made.method}"
        if made.algorithm:
            origin += f" with {made.algorithm}"
        return (
            f"<Network {origin}: {counted(self.edge_count, 'edge')} among "
            f"{counted(len(self.regulators), 'regulator')} × {counted(len(self.genes), 'gene')}>"
        )

    @cached_property
    def scores(self) -> Array:
        """The scores as an array of regulators × genes. `to_frame` gives them with names."""
        return self.matrix.dense()

    @cached_property
    def edge_count(self) -> int:
        """How many pairs score above 0."""
        return int(np.count_nonzero(self.matrix.values > 0))

    def top(self, count: int | None) -> Self:
        """Cut the network to its best edges.

        Parameters
        ----------
        count : int or None
            How many edges to keep. None keeps all.

        Returns
        -------
        Network

        Examples
        --------
        >>> grncore.infer(grncore.load_example("tiny"), method="clr").top(5).edge_count
        5
        """
        if count is None:
            return self
        return replace(
            self, matrix=self.matrix.top(_checked(count)), provenance=self.provenance._cut(count)
        )

    def edges(self, top: int | None = None) -> pd.DataFrame:
        """List the edges, best first.

        Parameters
        ----------
        top : int, optional
            How many to list. By default, all.

        Returns
        -------
        DataFrame
            The columns are regulator, target, score, sign, in_prior (if there is a prior), and
            the method's evidence.

        Examples
        --------
        >>> network = grncore.infer(grncore.load_example("tiny"), method="clr")
        >>> list(network.edges(3).columns[:5])
        ['regulator', 'target', 'score', 'sign', 'in_prior']
        """
        return edge_table(self, self.matrix.best(top and _checked(top)))

    def pairs(self) -> pd.DataFrame:
        """List the edges by their two genes alone, best first.

        Returns
        -------
        DataFrame
            The columns are regulator and target.

        Examples
        --------
        >>> grncore.infer(grncore.load_example("tiny"), method="clr").top(3).pairs().shape
        (3, 2)
        """
        return name_pairs(self, self.matrix.best())

    def to_frame(self, values: str = "score") -> pd.DataFrame:
        """Give the network as a matrix, with a row for each regulator and a column for each gene.

        Parameters
        ----------
        values : str, default "score"
            "score", "sign", or a name in ``evidence``.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> grncore.infer(grncore.load_example("tiny"), method="clr").to_frame().shape
        (5, 10)
        """
        arrays = {"score": self.matrix.dense(), "sign": self.signs, **self.evidence}
        check_known("column", values, arrays)
        axes = pd.Index(self.regulators, name="regulator"), pd.Index(self.genes, name="target")
        return pd.DataFrame(arrays[values], *axes, copy=True)


def edge_table(network: Network, flat_indices: Array) -> pd.DataFrame:
    """The rows of `Network.edges` for these pairs."""
    where = np.divmod(flat_indices, len(network.genes))
    columns = {"score": network.matrix.at(flat_indices), "sign": network.signs[where]}
    if network.prior is not None:
        columns["in_prior"] = np.isin(flat_indices, network.prior.numbered.flat_indices(network)[0])
    columns |= {name: values[where] for name, values in network.evidence.items()}
    return name_pairs(network, flat_indices).assign(**columns)


def _checked(count: int) -> int:
    if count < 0:
        raise InputError(f"The number of edges must be 0 or more, not {count}.")
    return count
