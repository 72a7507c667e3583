"""Our GENIE3 and TIGRESS beside their authors' entries to DREAM5."""

from collections.abc import Iterator

from benchmarks.datasets import dream5
from benchmarks.markdown import table
from benchmarks.reproduction import beside
from grncore.evaluate import score
from grncore.methods import METHODS, infer
from grncore.model import Study

TREES = 100
SETTINGS = {"genie3": {"trees": TREES, "max_gap": 0}, "tigress": {"max_gap": 0}}
PUBLISHED = {"genie3": ("0.291", "0.093"), "tigress": ("0.301", "0.069")}


def _aupr(study: Study, method: str) -> str:
    assert study.dataset is not None and study.gold is not None
    network = infer(study.dataset, method=method, settings=SETTINGS[method])
    return f"{score(network, study.gold).aupr:.3f}"


def section() -> Iterator[str]:
    studies = {"Network 1": dream5(1), "Network 3": dream5(3)}
    rows = []
    for name, published in PUBLISHED.items():
        ours = [_aupr(study, name) for study in studies.values()]
        rows.append([METHODS[name].title, *map(beside, ours, published)])
    yield "## GENIE3 and TIGRESS on DREAM5"
    yield table(["AUPR", *studies], rows)
    yield (
        "Both take every sample as a steady state (`max_gap=0`), as the originals do. Our GENIE3 "
        f"has {TREES} trees here, where the entry had 1,000."
    )
