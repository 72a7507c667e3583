"""Our methods beside the published results of DREAM5, and the check of the precision cut-off."""

from collections.abc import Iterator

import numpy as np

from benchmarks.datasets import bsubtilis, dream5
from benchmarks.markdown import table
from grncore.evaluate import precision_cut, score
from grncore.evaluate.scoring import answer_key
from grncore.evaluate.splits import KnownEdges, assign_folds
from grncore.examples.simulator import simulate
from grncore.methods import METHODS, infer
from grncore.model import Prior, Study
from grncore.runtime import Run

PUBLISHED = {
    "GENIE3, its DREAM5 entry": (0.291, 0.093),
    "TIGRESS, its DREAM5 entry": (0.301, 0.069),
    "DREAM5's community network": (0.327, 0.090),
    "GRNBoost": (0.356, 0.122),
}
TREES = 100
OURS = {
    "genie3": {"trees": TREES, "max_gap": 0},
    "tigress": {"max_gap": 0},
    "clr": {},
    "bbsr": {},
    "consensus": {},
}
CUT_METHODS = ("learned", "consensus", "bbsr")


def _aupr(study: Study, method: str) -> str:
    assert study.dataset is not None and study.gold is not None
    return (
        f"{score(infer(study.dataset, method=method, settings=OURS[method]), study.gold).aupr:.3f}"
    )


def _kept_at_half(study: Study, split: str, method: str) -> str:
    dataset, gold = study.dataset, study.gold
    assert dataset is not None and gold is not None
    known = KnownEdges.of(dataset, gold, 2)
    prior = Prior(
        known.pairs[assign_folds(known.groups(split, 0, Run()), 2, np.random.default_rng(0)) == 0]
    )
    network = infer(dataset, prior, method=method)
    kept = network.top(precision_cut(dataset, network, 0.5).top)
    result, key = score(kept, gold, exclude=prior), answer_key(kept, gold, prior)
    if not (scored := np.count_nonzero(key.ranked[kept.matrix.edges()])):
        return f"{result.tp + result.fp:,}" if result.fp else "none"
    return f"{result.tp + result.fp:,}: {result.tp / scored:.0%}, {result.precision:.0%}"


def section() -> Iterator[str]:
    studies = {"DREAM5 network 1": dream5(1), "DREAM5 network 3": dream5(3)}
    yield "## DREAM5 without a prior"
    rows = [
        [f"{name}, published", *(f"{a:.3f}" for a in areas)] for name, areas in PUBLISHED.items()
    ]
    rows += [
        [f"Our {METHODS[name].title}", *(_aupr(study, name) for study in studies.values())]
        for name in OURS
    ]
    yield table(["AUPR", *studies], rows)
    yield (
        f"Our GENIE3 has {TREES} trees here, to keep this page quick to make, where the entry had "
        "1,000. It and TIGRESS take every sample as a steady state (`max_gap=0`), as the originals "
        "do. CLR and BBSR use the time-lagged design. [Benchmarks](benchmarks.md) times the "
        "peers on the same machine."
    )

    studies |= {"B. subtilis": bsubtilis(), "Simulated, 1,000 genes": simulate(1000, 60, 200)}
    yield "## The cut-off by estimated precision"
    yield (
        "The prior is half of the gold standard, and the network is cut where the estimate is "
        "50%. Each cell gives the new edges kept, then the share that the hidden half confirms: "
        "among the pairs that the gold standard scores, and among all of them. For real data "
        "the second is too low, as it counts every edge that is not yet known as wrong."
    )
    rows = [
        [name, f"Half of the {split}s", *(_kept_at_half(study, split, m) for m in CUT_METHODS)]
        for name, study in studies.items()
        for split in ("gene", "edge")
    ]
    yield table(["Data", "Prior", *(METHODS[name].title for name in CUT_METHODS)], rows)
