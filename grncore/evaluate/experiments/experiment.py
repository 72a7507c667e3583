"""What an experiment is given, what it returns, and how it is declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from grncore.evaluate.splits import link_numbers
from grncore.methods import Method, get_method, why_unavailable
from grncore.model import Dataset, InputError, Network, Notice, Pipeline, Prior, Study
from grncore.model.messages import counted
from grncore.model.settings import setting
from grncore.pipeline import normal_ranking, run_pipeline, with_method
from grncore.runtime import Rounds

LEAST_EDGES = 5  # so that 20% of them, and the rest of 80%, are each an edge
PAPERS_WAY = "In the figures the prior's own edges count as hits, as in the paper, unless left out."


def of_its_best(best: float, noun: str = "new edge") -> str:
    return f"of its best {counted(round(best), noun)} right"


def repeats_setting(default: int) -> Any:
    return setting(
        default,
        label="Repeats",
        help="How many random priors are drawn for each case. More give a steadier mean.",
        bounds=(1, 100),
        usual=(1, 20),
    )


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class RepeatSettings:
    repeats: int = repeats_setting(5)


@dataclass(frozen=True, eq=False)
class Setup:
    """Priors are drawn from `reference`, and networks are scored against it."""

    data: Dataset | Network
    reference: Prior
    regulators: frozenset[str]
    pipeline: Pipeline
    methods: tuple[str, ...]
    densities: Sequence[tuple[str, bytes]]
    rounds: Rounds

    @property
    def seed(self) -> int:
        return self.pipeline.seed

    @property
    def dataset(self) -> Dataset:
        assert isinstance(self.data, Dataset), "the experiment must name its methods"
        return self.data

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The reference's edges that a prior can hold. An outside network can gain any."""
        return self.reference.usable(self.data if isinstance(self.data, Dataset) else None)

    def draw_prior(self, share: float, repeat: int) -> Prior:
        """A random share of the edges, each with its reverse if that is an edge too.

        Within a repeat, a greater share holds every smaller one.
        """
        links = link_numbers(self.edges)
        order = np.random.default_rng([self.seed, repeat]).permutation(links.max(initial=-1) + 1)
        drawn = self.edges[np.isin(links, order[: round(share * len(order))])]
        return Prior(drawn, regulators=self.regulators)

    def infer(self, method: str | None, prior: Prior, /, **settings: Any) -> Network:
        return run_pipeline(self._inference(method, settings), self.data, prior, self.rounds.run)

    def normal(self, method: str | None = None) -> Network:
        return normal_ranking(self._inference(method, {}), self.data, self.rounds.run)

    def _inference(self, method: str | None, settings: Mapping[str, Any]) -> Pipeline:
        """The method alone, with the user's settings if it is the user's method."""
        method = method or self.pipeline.method
        own = self.pipeline.settings if method == self.pipeline.method else {}
        pipeline = Pipeline(method, {**own, **settings}, seed=self.seed)
        return with_method(pipeline, self.data, self.reference)

    def chosen_methods(self, prior: Prior | None) -> tuple[list[Method], tuple[Notice, ...]]:
        """The methods that can run, and why the others cannot."""
        reasons = {name: why_unavailable(name, self.dataset, prior) for name in self.methods}
        skipped = tuple(
            Notice(f"{name} was left out. {why}") for name, why in reasons.items() if why
        )
        if len(skipped) == len(reasons):
            raise InputError(" ".join(notice.text for notice in skipped))
        return [get_method(name) for name, why in reasons.items() if not why], skipped


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    """What one of the papers' studies found on these data.

    Attributes
    ----------
    text : str
        The finding, in a sentence or two.
    tables : dict of DataFrame
        The figures behind it, by title.
    notices : tuple of Notice
        How the study was set up.
    has_gold : bool
        Whether the known edges were a gold standard's, and not the prior's.

    Examples
    --------
    >>> grncore.experiment("relatives", grncore.load_example("small"), methods=["clr"])
    <ExperimentResult 'relatives': tables Relatives>
    """

    text: str
    tables: Mapping[str, pd.DataFrame]
    notices: tuple[Notice, ...] = ()
    name: str = ""
    title: str = ""
    has_gold: bool = True
    made_by: str = ""  # which data and settings, for the file that it is saved in

    def __repr__(self) -> str:
        return f"<ExperimentResult {self.name!r}: tables {', '.join(self.tables)}>"

    @property
    def main_table(self) -> pd.DataFrame:
        """The first of the tables."""
        return next(iter(self.tables.values()))


@dataclass(frozen=True)
class Experiment:
    """An experiment, declared once.

    One that compares methods names the default ones in `methods`, accepts those that `accepts`
    passes, and needs expression data. The others work on one network, which may be an outside one.
    """

    name: str
    title: str
    paper: str
    summary: str
    settings: type
    perform: Callable[[Setup, Any], ExperimentResult]
    methods: tuple[str, ...] = ()
    accepts: Callable[[Method], bool] = lambda method: True
    takes_densities: bool = False

    def why_unavailable(self, study: Study) -> str | None:
        """Why the experiment cannot run on this study, or None if it can."""
        if self.methods and study.dataset is None:
            return "It needs expression data."
        if study.dataset is None and study.outside is None:
            return "It needs expression data or a network."
        reference = study.gold or study.prior
        if reference is None:
            return "It needs a gold standard, or a prior to stand in for one."
        if len(reference.usable(study.dataset)) < LEAST_EDGES:
            return (
                f"It needs {LEAST_EDGES} known edges from candidate regulators to measured genes."
            )
        return None
