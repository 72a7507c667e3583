"""A network's best edges, without the matrix of scores that is most of its memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from grncore.model import Network
from grncore.model.arrays import Array


@dataclass(frozen=True, eq=False)
class Packed:
    """`frame` is the network with no scores. The edges are in order, best first."""

    frame: Network
    rows: Array
    columns: Array
    scores: Array

    @classmethod
    def of(cls, network: Network, depth: int | None = None, *, evidence: bool = False) -> Self:
        rows, columns = network.ranked(depth)
        frame = replace(network, scores=np.empty((0, 0)))
        if not evidence:
            frame = replace(frame, evidence={}, removed=None)
        return cls(frame, rows, columns, network.scores[rows, columns])

    def unpack(self, top: int | None = None) -> Network:
        """Equal to `network.top(top)`, for a `top` within the depth that was packed."""
        scores = np.zeros(self.frame.signs.shape)
        scores[self.rows[:top], self.columns[:top]] = self.scores[:top]
        made = self.frame.provenance
        return replace(
            self.frame, scores=scores, provenance=made if top is None else replace(made, top=top)
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        regulators, genes = pd.Index(self.frame.regulators), pd.Index(self.frame.genes)
        return pd.DataFrame(
            {"regulator": regulators.take(self.rows), "target": genes.take(self.columns)}
        )
