"""A scored network, and how it came about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, read_only
from grncore.model.messages import Notice
from grncore.model.prior import Prior

LEAST_SCORE = 1e-12  # keeps a pair without any evidence in a complete ranking, in last place


@dataclass(frozen=True)
class Provenance:
    """Enough to make the network again. `method` is "outside" for one read from a file."""

    method: str = "outside"
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    top: int | None = None
    algorithm: str | None = None
    refinement: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Network:
    """Scores over regulators × genes. A pair is an edge when its score is above 0.

    A method's network ranks every pair but the self-pairs, and `top` cuts it. `signs` holds 1,
    -1 or 0 for unknown. Each array in `evidence` has the shape of `scores`. `prior` is the prior
    that the user gave, so that its edges can be told from new ones. `removed` lists the edges
    that a refinement took out, and why.
    """

    regulators: tuple[str, ...]
    genes: tuple[str, ...]
    scores: Array
    signs: Array
    evidence: Mapping[str, Array] = field(default_factory=dict)
    prior: Prior | None = None
    provenance: Provenance = field(default_factory=Provenance)
    notices: tuple[Notice, ...] = ()
    removed: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "scores", read_only(self.scores, np.float64))
        object.__setattr__(self, "signs", read_only(self.signs, np.int8))

    @cached_property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.scores > 0))

    def ranked(self, top: int | None = None) -> tuple[Array, Array]:
        """Rows and columns of the best edges, best first; ties in the order of the arrays."""
        scores = self.scores.ravel()
        if top is not None and 0 < top < self.edge_count:
            # The top-th best of a part is no better than the top-th best of all, so it thins.
            part = scores[:: max(1, int((scores.size / top) ** 0.5))]
            floor = np.partition(part, -top)[-top] if part.size >= top else 0.0
            cells = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
            cells = cells[scores[cells] >= np.partition(scores[cells], -top)[-top]]
        else:
            cells = np.flatnonzero(scores > 0)
        cells = cells[np.argsort(-scores[cells], kind="stable")[:top]]
        return np.divmod(cells, len(self.genes))

    def top(self, count: int) -> Self:
        """The network cut to its best edges."""
        kept = self.ranked(count)
        scores = np.zeros(self.scores.shape)
        scores[kept] = self.scores[kept]
        return replace(self, scores=scores, provenance=replace(self.provenance, top=count))

    def edges(self, top: int | None = None) -> pd.DataFrame:
        """The edge table, best first: regulator, target, score, sign, in_prior, the evidence."""
        rows, columns = self.ranked(top)
        table = {
            "regulator": pd.Index(self.regulators).take(rows),
            "target": pd.Index(self.genes).take(columns),
            "score": self.scores[rows, columns],
            "sign": self.signs[rows, columns],
        }
        if self.prior is not None:
            known = self.prior.matrix(self.regulators, self.genes).strength
            table["in_prior"] = known.astype(bool).toarray()[rows, columns]
        evidence = {name: values[rows, columns] for name, values in self.evidence.items()}
        return pd.DataFrame(table | evidence)
