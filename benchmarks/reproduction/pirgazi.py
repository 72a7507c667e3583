"""Pirgazi and Khanteymoori's comparison, on DREAM4's time series and on IRMA."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.datasets import DREAM4_NETWORKS, dream4, irma, public_folder
from benchmarks.markdown import table
from benchmarks.reproduction import beside
from grncore.evaluate.experiments import run_experiment
from grncore.evaluate.experiments.pirgazi import CLEAN, NOISY
from grncore.methods import METHODS

COMPARED = ("kflr", "genie3", "tigress", "clr", "aracne", "mrnet", "consensus")
# Tables 1 and 2, a figure for each network: AUPR, AUROC, AUPR with noise, AUROC with noise.
PUBLISHED = {
    "kflr": (
        (0.194, 0.195, 0.235, 0.236, 0.221),
        (0.812, 0.823, 0.803, 0.813, 0.797),
        (0.189, 0.193, 0.232, 0.232, 0.213),
        (0.81, 0.821, 0.795, 0.807, 0.772),
    ),
    "genie3": (
        (0.228, 0.096, 0.230, 0.157, 0.168),
        (0.789, 0.614, 0.775, 0.721, 0.712),
        (0.192, 0.058, 0.201, 0.135, 0.143),
        (0.718, 0.537, 0.788, 0.642, 0.612),
    ),
    "tigress": (
        (0.157, 0.144, 0.172, 0.199, 0.198),
        (0.738, 0.68, 0.759, 0.764, 0.747),
        (0.146, 0.132, 0.163, 0.187, 0.186),
        (0.722, 0.671, 0.741, 0.748, 0.736),
    ),
    "clr": (
        (0.179, 0.109, 0.238, 0.154, 0.163),
        (0.782, 0.635, 0.787, 0.712, 0.705),
        (0.139, 0.065, 0.183, 0.121, 0.132),
        (0.724, 0.578, 0.714, 0.672, 0.678),
    ),
    "aracne": (
        (0.165, 0.108, 0.174, 0.143, 0.154),
        (0.634, 0.611, 0.679, 0.709, 0.621),
        (0.142, 0.089, 0.122, 0.123, 0.133),
        (0.602, 0.601, 0.621, 0.656, 0.623),
    ),
    "mrnet": (
        (0.143, 0.075, 0.124, 0.128, 0.095),
        (0.584, 0.579, 0.683, 0.708, 0.611),
        (0.065, 0.072, 0.108, 0.11, 0.098),
        (0.582, 0.573, 0.589, 0.645, 0.598),
    ),
}
TOTAL_SCORE = {
    "kflr": 203,
    "genie3": 151,
    "tigress": 153,
    "clr": 149,
    "aracne": 131,
    "mrnet": 106,
}  # Table 4
# Table 5: switch-on and switch-off, and then the same with noise.
IRMA = {
    "kflr": (0.896, 0.721, 0.834, 0.709),
    "genie3": (0.62, 0.347, 0.543, 0.289),
    "tigress": (0.714, 0.452, 0.592, 0.376),
    "clr": (0.423, 0.372, 0.353, 0.254),
    "aracne": (0.472, 0.358, 0.412, 0.271),
    "mrnet": (0.417, 0.324, 0.358, 0.217),
}


def _dream4(number: int) -> pd.DataFrame:
    path = public_folder() / "dream4" / "null" / f"pdf_size100_{number}.mat"
    densities = [(path.name, path.read_bytes())]
    result = run_experiment("methods", dream4(number), methods=COMPARED, densities=densities)
    return result.tables["Methods"]


def _row(name: str, ours: list[float], published: list[float] | None) -> list[str]:
    theirs = [f"{value:.3f}" for value in published] if published else [None] * len(ours)
    return [METHODS[name].title, *map(beside, (f"{value:.3f}" for value in ours), theirs)]


def section() -> Iterator[str]:
    means = pd.concat(map(_dream4, DREAM4_NETWORKS)).groupby(["method", "data"]).mean()
    rows = []
    for name in COMPARED:
        found = means.loc[METHODS[name].title]
        ours = [found.loc[data, area] for data in (CLEAN, NOISY) for area in ("aupr", "auroc")]
        published = [float(np.mean(areas)) for areas in PUBLISHED.get(name, ())]
        total = f"{len(DREAM4_NETWORKS) * found.loc[CLEAN, 'overall_score']:.0f}"
        rows.append([*_row(name, ours, published), beside(total, TOTAL_SCORE.get(name))])
    yield "## Pirgazi and Khanteymoori: KFLR"
    yield (
        "Means over DREAM4's five networks of 100 genes, from the time series alone and with no "
        "prior. The total score sums the five overall scores, from DREAM4's densities."
    )
    yield table(["Method", "AUPR", "AUROC", "AUPR, noise", "AUROC, noise", "Total score"], rows)
    yield (
        "The paper gives none of KFLR's thresholds or noise terms, so ours are [our "
        "own](methods.md#kflr), and these networks are no held-out "
        "test of them. Its other methods are other people's "
        "programs; ours all use the time-lagged design and response. We read its 10% Gaussian "
        "noise as a tenth of each gene's standard deviation, which costs most methods less than "
        "its noise did. The paper's p-values for AUPR do not follow from DREAM4's densities at "
        "its own figures, so the total scores cannot be compared closely."
    )

    on, off = (
        run_experiment("methods", irma(switch), methods=COMPARED)
        .tables["Methods"]
        .set_index(["method", "data"])["aupr"]
        for switch in ("on", "off")
    )
    rows = [
        _row(
            name,
            [series[METHODS[name].title, data] for data in (CLEAN, NOISY) for series in (on, off)],
            list(IRMA.get(name, ())),
        )
        for name in COMPARED
    ]
    yield table(["IRMA, AUPR", "Switch-on", "Switch-off", "On, noise", "Off, noise"], rows)
    yield (
        "IRMA is a network of five genes that was built in yeast, and its figures cannot be "
        "reproduced. The paper uses 142 samples from nine experiments, and our "
        "files hold one averaged series for each switch. With 8 edges among 20 pairs, a random "
        "ranking already has an AUPR of about 0.5, and one edge moves it a long way."
    )
