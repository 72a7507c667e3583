"""Greenfield, Hafemeister and Bonneau's findings, with their data and their time settings."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.datasets import bsubtilis, dream4_greenfield, dream5
from benchmarks.markdown import table
from grncore.evaluate.experiments import run_experiment
from grncore.evaluate.experiments.false_priors import NAIVE
from grncore.model import Pipeline, Study

# The loader, τ, the shortest and longest step, and the repeats that the time allows.
DATA = {
    "DREAM4": (dream4_greenfield, 45, 0, 110, 5),
    "E. coli": (partial(dream5, 3), 20, 30, 270, 1),
    "B. subtilis": (bsubtilis, 15, 15, 60, 1),
}
METHODS = {"bbsr": "BBSR", "men": "MEN"}
Tables = dict[str, pd.DataFrame]


def _conduct(study: Study, method: str, timing: dict[str, float], repeats: int) -> Tables:
    run = partial(run_experiment, study=study, pipeline=Pipeline(method, timing), methods=[method])
    results = [run("weight"), run("signal")]
    results += [run(name, settings={"repeats": repeats}) for name in ("leave-out", "false-priors")]
    return {name: found for result in results for name, found in result.tables.items()}


def _findings(found: Tables) -> dict[str, tuple[bool, str]]:
    """Whether each of the paper's findings holds here, and the figures that decide it."""
    weights = found["Weights"].set_index("weight")["aupr"]
    high, low = found["Signal"]["median_absolute_correlation"]
    given, plain = found["Runs"][["aupr_with_prior", "aupr_no_prior"]].mean()
    false = found["False priors"].query("false_per_true > 0")
    areas = false.pivot(index="false_per_true", columns="ranking", values="aupr")
    naive, without = areas.pop(NAIVE), found["No prior"]["aupr"].iloc[0]
    worst = areas.min(axis=1)
    closest = (worst - naive).idxmin()
    return {
        "Trusting a true prior raises AUPR (weight 1 → best)": (
            weights.max() > weights[1],
            f"{weights[1]:.2f} → {weights.max():.2f}",
        ),
        "High-ranked prior edges have more signal (median size of r)": (
            high > low,
            f"{high:.2f}, {low:.2f}",
        ),
        "The leave-out AUPR moves little, by under a fifth (without → with)": (
            abs(given / plain - 1) < 0.2,
            f"{plain:.3f} → {given:.3f}",
        ),
        "At 1:2, 1:5 and 1:10 both weights beat the naive ranking (closest case, naive)": (
            worst[closest] > naive[closest],
            f"{worst[closest]:.2f}, {naive[closest]:.2f} at 1:{closest}",
        ),
        "At 1:10 a prior still beats none; claimed for the real data (the worse, none)": (
            worst.iloc[-1] > without,
            f"{worst.iloc[-1]:.2f}, {without:.2f}",
        ),
    }


def section() -> Iterator[str]:
    found = {}
    for name, (read, tau, min_gap, max_gap, repeats) in DATA.items():
        study, timing = read(), {"tau": tau, "min_gap": min_gap, "max_gap": max_gap}
        for method, title in METHODS.items():
            found[f"{name}, {title}"] = _conduct(study, method, timing, repeats)

    yield "## Greenfield, Hafemeister and Bonneau: BBSR and MEN"
    yield (
        "The paper gives its results as plots, so we check its findings, with its τ and gaps. "
        "Priors are drawn five times on DREAM4 and once on the real data. The low and high weights "
        "are g = 1.6 and 10, and θ = 0.5 and 0.01. Our B. subtilis gold standard is the later one "
        "of Arrieta-Ortiz et al. (2015). The leave-out set is the known edges that the prior was "
        "not given, and 1:10 means ten false edges for each true one."
    )
    findings = pd.DataFrame({case: _findings(tables) for case, tables in found.items()})
    cells = findings.map(lambda cell: f"{'yes' if cell[0] else '**no**'}: {cell[1]}")
    yield table(["Finding", *cells.columns], cells.reset_index().to_numpy().tolist())
    yield (
        "The naive ranking lists the prior first. It is hardest to beat on E. coli, whose data "
        "support few of the known edges. The paper's MEN peaks at an intermediate θ; ours follows "
        "the exact path of the elastic net, and shows no marked peak."
    )
