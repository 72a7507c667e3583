"""From a dataset and a prior to a network, by any method."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from grncore.methods.correlation import signed_correlation
from grncore.methods.design import TimeSettings
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.registry import get_method
from grncore.methods.shared.signal import signal_notices
from grncore.methods.signs import data_signs, keep_prior_signs
from grncore.methods.unmeasured import fit_measured
from grncore.model import (
    Dataset,
    InputError,
    Network,
    Notice,
    Pipeline,
    Prior,
    PriorMatrix,
    ScoreMatrix,
)
from grncore.model.dataset import sampled
from grncore.model.limits import check_network_size
from grncore.model.network import LEAST_SCORE
from grncore.model.prior import NO_PRIOR
from grncore.model.settings import build_settings, describe_settings
from grncore.runtime.blas import single_threaded_blas
from grncore.runtime.runner import Run


def default_method(dataset: Dataset, prior: Prior | None) -> str:
    return "learned" if _lay_out(prior, dataset).strength.nnz else "consensus"


def why_unavailable(method: str, dataset: Dataset, prior: Prior | None) -> str | None:
    """Why this method cannot run on these data, or None if it can."""
    too_large = why_too_large(dataset, prior)
    if not dataset.regulators:
        return "The regulator list is empty."
    chosen = get_method(method)
    seen = dataset if chosen.ranks_unmeasured else dataset.measured
    return too_large or chosen.why_unavailable(seen, _lay_out(prior, seen))


def why_too_large(dataset: Dataset, prior: Prior | None) -> str | None:
    advice = "Give a list of regulators, or keep fewer genes (the reading option most_variable)."
    if prior is not None and len(prior.pairs):
        known = prior.pairs["regulator"].nunique()
        advice += f" The prior's {known:,} regulators could be the list (regulators_from_prior)."
    try:
        check_network_size(len(dataset.regulators), len(dataset.genes), advice)
    except InputError as error:
        return str(error)
    return None


def infer(
    dataset: Dataset,
    prior: Prior | None = None,
    *,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    run: Run | None = None,
) -> Network:
    """Rank every regulator-gene pair. The prior's names must be the dataset's."""
    chosen = get_method(method or default_method(dataset, prior))
    checked: Any = build_settings(chosen.settings, settings or {}, chosen.name)
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed}.")
    if reason := why_unavailable(chosen.name, dataset, prior):
        option = "most_variable" if why_too_large(dataset, prior) else None
        raise InputError(f"{chosen.name} cannot run. {reason}", option=option)
    dataset = dataset.in_fixed_order
    given = _lay_out(prior, dataset)
    used = given if chosen.uses_prior else _lay_out(None, dataset)
    problem = Problem(dataset, used, seed, run or Run())
    seen = problem if chosen.sums_cells else replace(problem, dataset=sampled(dataset))
    with single_threaded_blas():
        if chosen.ranks_unmeasured:
            ranking = chosen.fit(seen, checked)
        else:
            ranking = fit_measured(chosen.fit, seen, checked)
        no_signal = () if ranking.proves_signal else signal_notices(dataset, problem.run)
        timing = checked if isinstance(checked, TimeSettings) else TimeSettings()
        correlation = fit_measured(_correlate, problem, timing).scores

    spare = ranking.scores if ranking.scores_are_spare else None
    scores = np.maximum(ranking.scores, LEAST_SCORE, out=spare, dtype=np.float64, order="C")
    scores[dataset.self_pairs] = 0
    scores[given.non_edges.nonzero()] = 0
    signs = data_signs(ranking.signs, correlation, len(dataset.samples))
    disagreements = keep_prior_signs(signs, given)
    if dataset.unmeasured_regulators:
        correlation[dataset.regulator_rows < 0] = np.nan
    settled = {**asdict(checked), **ranking.chosen}
    return Network(
        dataset.regulators,
        dataset.genes,
        ScoreMatrix.whole(scores),
        signs,
        evidence={**ranking.evidence, "correlation": correlation, **disagreements},
        prior=prior,
        provenance=Pipeline(chosen.name, settled, use_prior=prior is not None, seed=seed),
        no_signal=bool(no_signal),
        notices=no_signal
        + _unused_prior(chosen, given)
        + _ranked_last(chosen, dataset)
        + _unsuited_to_cells(chosen, dataset, seen.dataset)
        + ranking.notices,
    )


def infer_normal(
    dataset: Dataset,
    *,
    method: str,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    run: Run | None = None,
) -> Network:
    """The "Normal" network: the same method and settings with no prior at all."""
    normal = get_method(get_method(method).normal or method)
    accepted = {entry.name for entry in describe_settings(normal.settings)}
    kept = {name: value for name, value in (settings or {}).items() if name in accepted}
    return infer(dataset, method=normal.name, settings=kept, seed=seed, run=run)


def _lay_out(prior: Prior | None, dataset: Dataset) -> PriorMatrix:
    return (prior or NO_PRIOR).matrix(dataset.regulators, dataset.genes)


def _correlate(problem: Problem, timing: TimeSettings) -> Ranking:
    return Ranking(signed_correlation(problem, timing))


def _ranked_last(method: Method, dataset: Dataset) -> tuple[Notice, ...]:
    if method.ranks_unmeasured or not dataset.unmeasured_regulators:
        return ()
    text = (
        f"{method.name} needs a regulator's own RNA, which is not measured for "
        f"{len(dataset.unmeasured_regulators):,} of the {len(dataset.regulators):,} regulators. "
        "Their edges come last. The method learned ranks them through their known targets."
    )
    return (Notice(text, warning=not dataset.measured.regulators),)


def _unsuited_to_cells(method: Method, dataset: Dataset, seen: Dataset) -> tuple[Notice, ...]:
    if method.sums_cells or not dataset.many_cells:
        return ()
    text = f"{method.name} does not correct for the cells' depth and type"
    is_sample = len(seen.samples) < len(dataset.samples)
    if is_sample:
        text += f", and used a random {len(seen.samples):,} of the {len(dataset.samples):,} cells"
    text += ". The methods learned and consensus do, and use all cells."
    return (Notice(text, warning=is_sample),)


def _unused_prior(method: Method, prior: PriorMatrix) -> tuple[Notice, ...]:
    if method.uses_prior or not prior.strength.nnz:
        return ()
    text = f"{method.name} does not use the prior. Basic or Advanced can add it after."
    if prior.non_edges.nnz:
        text += " Its known non-edges are left out all the same."
    return (Notice(text),)
