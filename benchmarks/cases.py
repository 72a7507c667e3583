"""The benchmarks. A new one is an entry in `CASES`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.contenders import Contender, Sampled, ours, refit
from benchmarks.datasets import DREAM4_NETWORKS, bsubtilis, dream4, dream5, irma, with_noise
from benchmarks.peers import dataset_of, grnboost2, inferelator, random_forest
from grncore.evaluate import split_prior
from grncore.examples.simulator import simulate
from grncore.model import Study


@dataclass(frozen=True)
class Case:
    """Contenders on the same studies; times are summed over those and scores are averaged.

    The first contender is the one that the others' times are divided by. Peers run on `targets`
    genes. The prior's own edges are left out of the scores unless `count_prior` is set.
    """

    title: str
    studies: Callable[[], list[Study]]
    contenders: dict[str, Contender]
    targets: float = math.inf
    count_prior: bool = False


def _gold_as_prior(study: Study) -> list[Study]:
    return [replace(study, prior=study.gold)]


def _half_as_prior(study: Study) -> list[Study]:
    assert study.gold is not None
    shown, hidden = split_prior(study.gold, dataset_of(study))
    return [replace(study, prior=shown, gold=hidden)]


def _dense_prior() -> list[Study]:
    """Half of the true edges, among 49 times as many false ones."""
    return [simulate(2000, 150, 200, false_share=0.98)]


def _methods(*names: str) -> dict[str, Contender]:
    return {name: ours(name) for name in names}


_TIME_SERIES = ("consensus", "kflr", "genie3", "tigress", "clr", "aracne", "mrnet")
_WHOLE_PRIOR = "B. subtilis, the gold standard as the prior and counted"

CASES = {
    "bbsr": Case(
        _WHOLE_PRIOR,
        lambda: _gold_as_prior(bsubtilis()),
        {"bbsr": ours("bbsr"), "Inferelator, BBSR": Sampled(inferelator("bbsr"), (2, 20))},
        targets=400,
        count_prior=True,
    ),
    "new-g": Case(
        _WHOLE_PRIOR,
        lambda: _gold_as_prior(bsubtilis()),
        {"bbsr, a new g (2.8)": refit("bbsr", g=2.8), "the same from cold": ours("bbsr", g=2.8)},
        count_prior=True,
    ),
    "men": Case(
        _WHOLE_PRIOR,
        lambda: _gold_as_prior(bsubtilis()),
        {
            "men": ours("men"),
            "men, θ = 1": ours("men", theta=1),
            "men, θ = 0.1": ours("men", theta=0.1),
            "Inferelator, elastic net (takes no prior)": Sampled(
                inferelator("elasticnet"), (2, 20)
            ),
        },
        targets=40,
        count_prior=True,
    ),
    "men-dense": Case("2,000 simulated genes, 47 prior edges each", _dense_prior, _methods("men")),
    "learned": Case(
        "B. subtilis, half of the gold standard as the prior, scored on the rest",
        lambda: _half_as_prior(bsubtilis()),
        {
            "learned": ours("learned"),
            "Inferelator, BBSR, one bootstrap": Sampled(inferelator("bbsr"), (2, 1)),
        },
        targets=200,
    ),
    "genie3": Case(
        "DREAM5 network 1, 1,000 trees",
        lambda: [dream5(1)],
        {"genie3": ours("genie3"), "scikit-learn": Sampled(random_forest())},
        targets=20,
    ),
    "dream5-1": Case(
        "DREAM5 network 1",
        lambda: [dream5(1)],
        {"consensus": ours("consensus"), "GRNBoost2": Sampled(grnboost2)},
        targets=200,
    ),
    "dream5-3": Case(
        "DREAM5 network 3",
        lambda: [dream5(3)],
        {"consensus": ours("consensus"), "GRNBoost2": Sampled(grnboost2)},
        targets=120,
    ),
    "dream4": Case(
        "DREAM4 size 100, five time series",
        lambda: [dream4(n) for n in DREAM4_NETWORKS],
        _methods(*_TIME_SERIES),
    ),
    "dream4-noise": Case(
        "The same with 10% noise",
        lambda: [with_noise(dream4(n)) for n in DREAM4_NETWORKS],
        _methods("consensus", "kflr"),
    ),
    "dream4-knockouts": Case(
        "DREAM4 size 100 with knockouts, knockdowns and wild type",
        lambda: [dream4(n, knockouts=True) for n in DREAM4_NETWORKS],
        _methods("consensus"),
    ),
    "irma-on": Case("IRMA, switch-on", lambda: [irma("on")], _methods("consensus", "kflr")),
    "irma-off": Case("IRMA, switch-off", lambda: [irma("off")], _methods("consensus", "kflr")),
}
