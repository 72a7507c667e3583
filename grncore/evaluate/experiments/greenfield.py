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
)
from grncore.evaluate.experiments.false_priors import false_priors
from grncore.evaluate.repeats import mean_and_spread
from grncore.evaluate.scoring import score
from grncore.evaluate.weight import weight_grid, weight_setting
from grncore.methods import Method
from grncore.model import Notice
from grncore.model.pairs import PAIR, locate

PAPER = "Greenfield, Hafemeister and Bonneau"
LEAVE_OUT_PERCENTS = (20, 40, 60, 80)


def _weight(setup: Setup, settings: NoSettings) -> ExperimentResult:
    whole, half = setup.draw_prior(1, 0), setup.draw_prior(0.5, 0)
    methods, notices = setup.chosen_methods(whole)
    cases = [(method, value) for method in methods for value in weight_grid(weight_setting(method))]
    rows = []
    for method, value in setup.rounds.over(cases):
        weight = weight_setting(method)
        fit = partial(setup.infer, method.name, **{weight.name: value})
        counted = score(fit(whole), setup.reference).aupr
        left_out = score(fit(half), setup.reference, exclude=half).aupr
        rows.append((method.title, weight.label, value, counted, left_out))
    table = pd.DataFrame(rows, columns=["method", "setting", "weight", "aupr", "aupr_left_out"])
    text = " ".join(
        f"As {label} varies, {title}'s AUPR runs from {part.aupr.min():.2f} to "
        f"{part.aupr.max():.2f} when it is given all the answers, but from "
        f"{part.aupr_left_out.min():.2f} to {part.aupr_left_out.max():.2f} on a half left out."
        for (title, label), part in table.groupby(["method", "setting"], sort=False)
    )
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
    sizes = edges.assign(size=edges["correlation"].abs()).groupby(["method", "ranked"], sort=False)
    table = sizes["size"].agg(edges="size", median_absolute_correlation="median")
    median = table["median_absolute_correlation"]
    text = " ".join(
        f"The half of the known edges that {method.title} ranks high has a median |r| of "
        f"{median[method.title, 'high']:.2f}; the other half {median[method.title, 'low']:.2f}."
        for method in methods
    )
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
        areas = (score(network, setup.reference, exclude=prior).aupr for network in networks)
        rows.append((method.title, percent, repeat + 1, *areas))
    columns = ["method", "prior_percent", "repeat", "aupr_with_prior", "aupr_no_prior"]
    runs = pd.DataFrame(rows, columns=columns)
    means = runs.groupby("method", sort=False)[columns[3:]].mean()
    text = "On the known edges left out of the prior, the mean AUPR is " + "; ".join(
        f"{row.aupr_with_prior:.3f} with the prior and {row.aupr_no_prior:.3f} without for {name}"
        for name, row in means.iterrows()
    )
    return ExperimentResult(
        f"{text}.", {"Leave-out": mean_and_spread(runs, columns[:2]), "Runs": runs}, notices
    )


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
