"""The lessons' simulated data, and the priors that are drawn from them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from grncore.api.inferring import infer
from grncore.examples import load_example
from grncore.examples.teaching import true_and_false_edges
from grncore.model import Dataset, Network, Prior
from grncore.model.pairs import is_listed
from grncore.plots.graph import edges_by_kind
from grncore.runtime import Run


@dataclass(frozen=True, eq=False)
class LessonData:
    """`true` and `false` are edges in one fixed random order, so a slider adds them one by one."""

    dataset: Dataset
    gold: Prior
    true: pd.DataFrame
    false: pd.DataFrame

    def prior(self, true: int, false: int = 0) -> Prior:
        return Prior(pd.concat([self.true.head(true), self.false.head(false)]))

    def bbsr(self, prior: Prior | None, g: float, run: Run) -> Network:
        return infer(self.dataset, prior, method="bbsr", g=g, progress=run.report)

    def labelled_edges(self, network: Network) -> pd.DataFrame:
        """The edge table with `is_true`, and with `kind` as in `page.KINDS` or "removed"."""
        edges = edges_by_kind(network)
        is_true = is_listed(edges, self.true)
        given = edges["kind"] == "prior"
        cases = [edges["kind"] == "removed", is_true & given, is_true, given]
        return edges.assign(
            kind=np.select(cases, ["removed", "prior", "right", "misled"], "wrong"), is_true=is_true
        )


@cache
def lesson_data(example: str = "tiny") -> LessonData:
    study = load_example(example)
    assert study.dataset is not None and study.gold is not None
    return LessonData(study.dataset, study.gold, *true_and_false_edges(study.dataset, study.gold))
