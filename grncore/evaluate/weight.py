"""Choosing the prior's weight by how well each value finds hidden prior edges."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from grncore.evaluate.hidden_half import SCOPES, halves
from grncore.evaluate.holdout import LEAST_TARGETS
from grncore.evaluate.repeats import check_repeats, clearly_above, mean_and_spread
from grncore.evaluate.splits import KnownEdges
from grncore.methods import METHODS, Method
from grncore.model import Dataset, InputError, Network, Pipeline, Prior
from grncore.model.settings import Setting, describe_settings
from grncore.pipeline import method_of, normal_ranking, run_pipeline, with_method
from grncore.runtime import Rounds, Run

GRID_POINTS = 7


@dataclass(frozen=True, eq=False)
class WeightCurve:
    """How well hidden prior edges are found at each weight of the prior.

    Attributes
    ----------
    setting, label : str
        The weight's name as a keyword, and as the app shows it.
    best : float
        The weight with the best mean AUPR.
    curve : DataFrame
        The columns are weight, aupr and aupr_sd.
    no_prior : float
        The AUPR with no prior at all.
    text : str
        The result, in words.

    Examples
    --------
    >>> grncore.suggest_weight(grncore.load_example("tiny"), bootstraps=2).setting
    'g'
    """

    setting: str
    label: str
    best: float
    curve: pd.DataFrame
    no_prior: float
    text: str
    made_by: str = ""  # which data and settings, for the file that it is saved in

    def __repr__(self) -> str:
        return f"<WeightCurve: {self.setting} = {self.best:g} is best>"


def weight_setting(method: Method | None) -> Setting:
    """The setting that says how far the method trusts the prior."""
    if method is None or method.weight is None:
        weighted = ", ".join(name for name, other in METHODS.items() if other.weight)
        name = method.name if method else "An uploaded network"
        raise InputError(f"{name} has no prior weight to choose. These methods do: {weighted}.")
    return next(s for s in describe_settings(method.settings) if s.name == method.weight)


def weight_grid(setting: Setting) -> list[float]:
    """Round values across the setting's usual range, with its default in place of the nearest."""
    if setting.default is None:
        return np.linspace(*setting.usual, 11).round(2).tolist()
    space = np.geomspace if setting.scale == "log" else np.linspace
    grid = [float(f"{value:.2g}") for value in space(*setting.usual, GRID_POINTS)]
    inner = min(grid[1:-1], key=lambda value: abs(value - setting.default))
    return sorted({*grid, setting.default} - ({inner} if setting.default not in grid else set()))


def suggest_weight(
    dataset: Dataset,
    prior: Prior,
    pipeline: Pipeline,
    *,
    repeats: int = 3,
    run: Run | None = None,
) -> WeightCurve:
    """The weight with the best mean AUPR on the hidden half of the prior's edges."""
    check_repeats(repeats)
    rounds = Rounds(run, "Trying weights")
    pipeline = with_method(pipeline, dataset, prior).inference
    setting = weight_setting(method_of(pipeline))
    known = KnownEdges.of(dataset, prior, LEAST_TARGETS)
    splits = halves(known, "edge", repeats, pipeline.seed, rounds.run)
    scored = [half.scored_mask(SCOPES[0]) for half in splits]

    def aupr(repeat: int, network: Network) -> float:
        return splits[repeat].pooled(splits[repeat].scores_of(network), scored[repeat]).aupr

    def fit(repeat: int, weight: float | None) -> Network:
        tried = replace(pipeline, settings={**pipeline.settings, setting.name: weight})
        return run_pipeline(tried, dataset, splits[repeat].shown, rounds.run)

    trials = rounds.over(list(product(weight_grid(setting), range(repeats))))
    runs = pd.DataFrame(
        [(weight, repeat, aupr(repeat, fit(repeat, weight))) for weight, repeat in trials],
        columns=["weight", "repeat", "aupr"],
    )
    normal = normal_ranking(pipeline, dataset, rounds.run)
    no_prior = float(np.mean([aupr(repeat, normal) for repeat in range(repeats)]))
    table = runs.pivot(index="repeat", columns="weight", values="aupr")
    means = table.mean()
    usual = setting.default
    best = usual if usual is not None and means[usual] == means.max() else float(means.idxmax())
    text = (
        f"{setting.label} = {best:g} finds hidden prior edges best, with an AUPR of "
        f"{means[best]:.3f} ± {table[best].std():.3f} against {no_prior:.3f} with no prior."
    )
    if usual is None:
        default = np.array([aupr(repeat, fit(repeat, None)) for repeat in range(repeats)])
    else:
        default = table[usual].to_numpy()
    if best != usual and not clearly_above(table[best].to_numpy(), default):
        rival = "the method's own choice" if usual is None else f"the default, {usual:g}"
        text += f" That is not clearly better than {rival}."
    curve = mean_and_spread(runs, ["weight"])
    return WeightCurve(setting.name, setting.label, best, curve, no_prior, text)
