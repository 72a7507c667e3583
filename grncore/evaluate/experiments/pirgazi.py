"""The study of Pirgazi and Khanteymoori: methods side by side, with and without added noise."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from grncore.evaluate.experiments.experiment import (
    Experiment,
    ExperimentResult,
    Setup,
    of_its_best,
)
from grncore.evaluate.holdout import best_count, right_of_best
from grncore.evaluate.scoring import answer_key, curves
from grncore.evaluate.significance import approximate_null, overall_score, read_null
from grncore.methods import METHODS, infer
from grncore.model import Dataset, Notice
from grncore.model.settings import setting

CLEAN, NOISY = "as given", "with noise"


@dataclass(frozen=True)
class NoiseSettings:
    noise: float = setting(
        0.1,
        label="Added noise",
        help="The Gaussian noise added for the second run, as a share of each gene's standard "
        "deviation. At 0 there is no second run.",
        bounds=(0, 10),
        usual=(0, 1),
    )


def add_noise(dataset: Dataset, share: float, seed: int) -> Dataset:
    noise = np.random.default_rng(seed).standard_normal(dataset.expression.shape, np.float32)
    noise *= share * dataset.expression.std(axis=1, keepdims=True)
    noise += dataset.expression
    return replace(dataset, expression=noise)


def _compare(setup: Setup, settings: NoiseSettings) -> ExperimentResult:
    methods, notices = setup.chosen_methods(None)
    # The quickest method lays out the pairs, so that wrong densities are refused before the work.
    key = answer_key(
        infer(setup.dataset, method="correlation", run=setup.rounds.run), setup.reference
    )
    if setup.densities:
        null = read_null(setup.densities, key.positives / key.pairs)
    else:
        null = approximate_null(key.positives, key.pairs)
    setups = {CLEAN: setup}
    if settings.noise:
        setups[NOISY] = replace(setup, data=add_noise(setup.dataset, settings.noise, setup.seed))
    rows, points = [], []
    for data, method in setup.rounds.over(list(product(setups, methods))):
        network = setups[data].normal(method.name)
        hits = answer_key(network, setup.reference).hits(network.matrix)
        p_values = null.p_values(hits.aupr, hits.auroc)
        figures = hits.aupr, hits.auroc, *p_values, overall_score(*p_values)
        rows.append((method.title, data, *figures, best_count(hits), right_of_best(hits)))
        points.append(curves(network, setup.reference).assign(method=method.title, data=data))
    columns = ["method", "data", "aupr", "auroc", "p_aupr", "p_auroc", "overall_score"]
    table = pd.DataFrame(rows, columns=[*columns, "best_edges", "right_no_prior"])
    ranked = table[table["data"] == CLEAN].sort_values(["right_no_prior", "aupr"], ascending=False)
    first, *others = ranked.itertuples()
    rivals = [f"{row.right_no_prior:.0f} for the next best ({row.method})" for row in others[:1]]
    chance = f"{first.best_edges * key.positives / key.pairs:.0f} by chance"
    text = (
        f"With no prior, {first.method} gets {first.right_no_prior:.0f} "
        f"{of_its_best(first.best_edges, 'edge')}, against {' and '.join([*rivals, chance])}."
    )
    tables = {"Methods": table, "Curves": pd.concat(points, ignore_index=True)}
    return ExperimentResult(text, tables, (*notices, Notice(null.description)))


EXPERIMENTS = (
    Experiment(
        "methods",
        "Methods side by side",
        "Pirgazi and Khanteymoori",
        "Runs each method with no prior, with and without added noise, and gives DREAM's p-values "
        "and overall score.",
        NoiseSettings,
        _compare,
        methods=tuple(name for name, method in METHODS.items() if method.normal is None),
        accepts=lambda method: method.normal is None,
        takes_densities=True,
    ),
)
