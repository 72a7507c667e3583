"""How methods bear false edges in their prior (Greenfield et al. 2013, section 3.4)."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from grncore.evaluate.experiments.experiment import (
    PAPERS_WAY,
    ExperimentResult,
    RepeatSettings,
    Setup,
    of_its_best,
)
from grncore.evaluate.holdout import best_count, right_of_best
from grncore.evaluate.repeats import mean_and_spread
from grncore.evaluate.scoring import answer_key, score
from grncore.evaluate.weight import weight_setting
from grncore.methods import METHODS, Method
from grncore.model import InputError, Notice, Prior, ScoreMatrix
from grncore.model.arrays import Array
from grncore.model.messages import counted
from grncore.model.pairs import name_pairs

FALSE_PER_TRUE = (0, 2, 5, 10)
HIGH_WEIGHTS = {"g": 10.0, "theta": 0.01}  # the paper's; others take their slider's end
_NEW_EDGES = (
    "No false edge that was given counts as new, so these counts run higher than elsewhere."
)
NAIVE = "Naive: the prior first"
MOST_FALSE_SHARE = 0.9  # of the scored non-edges: some must be left to score the gain on


def false_priors(setup: Setup, settings: RepeatSettings) -> ExperimentResult:
    methods, notices = setup.chosen_methods(setup.draw_prior(1, 0))
    normals = {method.name: setup.normal(method.name) for method in methods}
    axes = next(iter(normals.values()))
    rows: list[tuple[Any, ...]] = []
    everything = answer_key(axes, setup.reference)
    # A false edge outside the scored pairs would cost a ranking nothing.
    non_edges, true_count = everything.false_indices(), len(setup.draw_prior(0.5, 0).pairs)
    ratios, shortage = _possible_ratios(true_count, len(non_edges))

    def false_indices(ratio: int, repeat: int) -> Array:
        random = np.random.default_rng([setup.seed, repeat, ratio])
        return random.choice(non_edges, ratio * true_count, replace=False)

    def prior_with(false: Array, repeat: int) -> Prior:
        return Prior.combine([setup.draw_prior(0.5, repeat), Prior(name_pairs(axes, false))])

    for repeat, ratio in setup.rounds.over(list(product(range(settings.repeats), ratios))):
        prior = prior_with(false_indices(ratio, repeat), repeat)
        # The same pairs are scored at every ratio, or the task itself would get easier.
        ever_given = np.unique(np.concatenate([false_indices(each, repeat) for each in ratios]))
        left_out = answer_key(axes, setup.reference, prior_with(ever_given, repeat))
        for method in methods:
            without = left_out.hits(normals[method.name].matrix)
            for label, weight in _weights_tried(method).items():
                scores = setup.infer(method.name, prior, **weight).matrix
                new = left_out.hits(scores)
                areas = everything.hits(scores).aupr, new.aupr - without.aupr
                counts = best_count(new), right_of_best(new), right_of_best(without)
                rows.append((label, ratio, repeat, *areas, *counts))
        listed = prior.matrix(axes.regulators, axes.genes).strength.toarray(order="C")
        naive = everything.hits(ScoreMatrix.whole(listed)).aupr
        rows.append((NAIVE, ratio, repeat, naive, np.nan, np.nan, np.nan, np.nan))
    columns = ["ranking", "false_per_true", "repeat", "aupr", "gain_left_out"]
    columns += ["best", "right_with_prior", "right_no_prior"]
    table = mean_and_spread(pd.DataFrame(rows, columns=columns), columns[:2])
    no_prior = {
        METHODS[method.normal or method.name].title: score(
            normals[method.name], setup.reference
        ).aupr
        for method in methods
    }
    alone = pd.DataFrame(no_prior.items(), columns=["method", "aupr"])
    return ExperimentResult(
        _finding(table, methods, ratios[-1]),
        {"False priors": table, "No prior": alone},
        (*notices, *shortage, Notice(_NEW_EDGES), Notice(PAPERS_WAY)),
    )


def _finding(table: pd.DataFrame, methods: list[Method], ratio: int) -> str:
    """Each method at its default weight."""
    rows, findings = table.set_index(["ranking", "false_per_true"]), []
    for method in methods:
        label = next(iter(_weights_tried(method)))
        worst, clean = rows.loc[label, ratio], rows.loc[label, 0]
        findings.append(
            f"{method.title} gets {worst.right_with_prior:.0f} {of_its_best(worst.best)}, against "
            f"{clean.right_with_prior:.0f} with no false edge and {worst.right_no_prior:.0f} with "
            "no prior"
        )
    return f"With {counted(ratio, 'false edge')} for each true one, {'; '.join(findings)}."


def _possible_ratios(true: int, non_edges: int) -> tuple[list[int], tuple[Notice, ...]]:
    """The paper's ratios that these data have room for, and a notice of any that they have not."""
    most = int(MOST_FALSE_SHARE * non_edges / true)
    cause = f"Only {counted(non_edges, 'scored pair')} can serve as false edges"
    if most == 0:
        raise InputError(f"{cause}, too few for a prior of {counted(true, 'true edge')}.")
    ratios = [ratio for ratio in FALSE_PER_TRUE if ratio <= most]
    if len(ratios) == len(FALSE_PER_TRUE):
        return ratios, ()
    ratios = ratios if len(ratios) > 1 else [0, most]
    text = f"{cause}, so it stops at {ratios[-1]} for each true one, not {FALSE_PER_TRUE[-1]}."
    return ratios, (Notice(text, warning=True),)


def _weights_tried(method: Method) -> dict[str, dict[str, Any]]:
    """By label, the settings for the default weight and a high one, if there is a default."""
    if method.weight is None or weight_setting(method).default is None:
        return {method.title: {}}
    weight = weight_setting(method)
    values = (weight.default, HIGH_WEIGHTS.get(weight.name, weight.usual[1]))
    return {f"{method.title}, {weight.label} = {value:g}": {weight.name: value} for value in values}
