"""The studies of Greenfield, Hafemeister and Bonneau (section 3): a prior during inference."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from grncore.evaluate.experiments.experiment import (
    PAPERS_WAY,
    Experiment,
    ExperimentResult,
    NoSettings,
    RepeatSettings,
    Setup,
    of_its_best,
)
from grncore.evaluate.experiments.false_priors import false_priors
from grncore.evaluate.holdout import best_count, right_of_best
from grncore.evaluate.repeats import mean_and_spread
from grncore.evaluate.scoring import answer_key, score
from grncore.evaluate.weight import weight_grid, weight_setting
from grncore.methods import Method
from grncore.model import Network, Notice, Prior
from grncore.model.pairs import PAIR, locate
from grncore.numerics.ranking_metrics import Hits

PAPER = "Greenfield, Hafemeister and Bonneau"
LEAVE_OUT_PERCENTS, TOLD_PERCENT = (20, 40, 60, 80), 60


def _left_out(setup: Setup, network: Network, prior: Prior) -> Hits:
    return answer_key(network, setup.reference, prior).hits(network.matrix)


def _weight(setup: Setup, settings: NoSettings) -> ExperimentResult:
    whole, half = setup.draw_prior(1, 0), setup.draw_prior(0.5, 0)
    methods, notices = setup.chosen_methods(whole)
    cases = [(method, value) for method in methods for value in weight_grid(weight_setting(method))]
    rows = []
    for method, value in setup.rounds.over(cases):
        weight = weight_setting(method)
        fit = partial(setup.infer, method.name, **{weight.name: value})
        counted = score(fit(whole), setup.reference).aupr
        left_out = _left_out(setup, fit(half), half)
        counts = best_count(left_out), right_of_best(left_out)
        rows.append((method.title, weight.label, value, counted, left_out.aupr, *counts))
    columns = ["method", "setting", "weight", "aupr", "aupr_left_out", "best", "right_with_prior"]
    table = pd.DataFrame(rows, columns=columns)
    findings = []
    for (title, label), part in table.groupby(["method", "setting"], sort=False):
        most = part.loc[part["right_with_prior"].idxmax()]
        findings.append(
            f"{title} gets from {part['right_with_prior'].min():.0f} to "
            f"{most['right_with_prior']:.0f} {of_its_best(most['best'])}, and most at "
            f"{label} = {most['weight']:.2g}"
        )
    text = f"With half of the known edges as the prior, {'; '.join(findings)}."
    return ExperimentResult(text, {"Weights": table}, (*notices, Notice(PAPERS_WAY)))


def _signal(setup: Setup, settings: NoSettings) -> ExperimentResult:
    whole, dataset = setup.draw_prior(1, 0), setup.dataset
    methods, notices = setup.chosen_methods(whole)
    where = locate(setup.edges, dataset)
    parts = []
    for method in setup.rounds.over(methods):
        network = setup.infer(method.name, whole)
        part = setup.edges[PAIR].assign(
            method=method.title,
            score=network.scores[where],
            correlation=network.evidence["correlation"][where].astype(float),
        )
        part = part.sort_values("score", ascending=False, kind="stable")
        parts.append(
            part.assign(ranked=np.where(np.arange(len(part)) < len(part) / 2, "high", "low"))
        )
    edges = pd.concat(parts, ignore_index=True)
    size = edges["correlation"].abs()
    is_strong = size > size.groupby(edges["method"]).transform("median")
    halves = edges.assign(size=size, strong=is_strong).groupby(["method", "ranked"], sort=False)
    table = halves.agg(
        edges=("size", "size"),
        median_absolute_correlation=("size", "median"),
        above_the_median=("strong", "sum"),
    )
    strong = table["above_the_median"]
    findings = "; ".join(
        f"{title} ranks {strong[title, 'high']:,} in its upper half and "
        f"{strong[title, 'low']:,} in its lower"
        for title in table.index.unique("method")
    )
    text = f"Of the half of the known edges whose genes correlate most, {findings}."
    return ExperimentResult(text, {"Signal": table.reset_index(), "Edges": edges}, notices)


def _leave_out(setup: Setup, settings: RepeatSettings) -> ExperimentResult:
    methods, notices = setup.chosen_methods(setup.draw_prior(1, 0))
    normals = {method.name: setup.normal(method.name) for method in methods}
    rows = []
    for method, percent, repeat in setup.rounds.over(
        list(product(methods, LEAVE_OUT_PERCENTS, range(settings.repeats)))
    ):
        prior = setup.draw_prior(percent / 100, repeat)
        networks = setup.infer(method.name, prior), normals[method.name]
        given, without = (_left_out(setup, network, prior) for network in networks)
        counts = best_count(given), right_of_best(given), right_of_best(without)
        rows.append((method.title, percent, repeat + 1, given.aupr, without.aupr, *counts))
    columns = ["method", "prior_percent", "repeat", "aupr_with_prior", "aupr_no_prior"]
    runs = pd.DataFrame(rows, columns=[*columns, "best", "right_with_prior", "right_no_prior"])
    table = mean_and_spread(runs, columns[:2])
    told = table[table["prior_percent"] == TOLD_PERCENT].round()
    findings = "; ".join(
        f"{row.method} gets {row.right_with_prior:.0f} {of_its_best(row.best)}, against "
        f"{row.right_no_prior:.0f} with no prior"
        for row in told.itertuples()
    )
    text = f"With {TOLD_PERCENT}% of the known edges as the prior, {findings}."
    if (told["right_with_prior"] <= told["right_no_prior"]).all():
        text += " Try another method or weight, or more varied samples."
    return ExperimentResult(text, {"Leave-out": table, "Runs": runs}, notices)


def _uses_prior(method: Method) -> bool:
    return method.uses_prior


EXPERIMENTS = (
    Experiment(
        "weight",
        "AUPR against the weight",
        PAPER,
        "Turns g and θ from end to end, with all known edges as the prior and with half left out.",
        NoSettings,
        _weight,
        methods=("bbsr", "men"),
        accepts=lambda method: method.weight is not None,
    ),
    Experiment(
        "signal",
        "Signal of high- and low-ranked known edges",
        PAPER,
        "Sets the time-lagged correlation of the known edges that rank high beside the others'.",
        NoSettings,
        _signal,
        methods=("bbsr", "men"),
        accepts=_uses_prior,
    ),
    Experiment(
        "leave-out",
        "The leave-out set",
        PAPER,
        "Gives 20 to 80% of the known edges as the prior, and scores the rest with and without it.",
        RepeatSettings,
        _leave_out,
        methods=("bbsr", "men", "learned"),
        accepts=_uses_prior,
    ),
    Experiment(
        "false-priors",
        "False prior edges",
        PAPER,
        "Gives half of the known edges as the prior, with up to 10 false edges for each.",
        RepeatSettings,
        false_priors,
        methods=("bbsr", "men", "learned"),
        accepts=_uses_prior,
    ),
)
