"""The three papers' studies, on any data. A new one is an entry in its paper's file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grncore.evaluate.experiments import greenfield, nair_chetty, pirgazi
from grncore.evaluate.experiments.experiment import Experiment, ExperimentResult, Setup
from grncore.evaluate.wording import worded
from grncore.methods import METHODS, get_method
from grncore.model import InputError, Notice, Pipeline, Prior, Study
from grncore.model.messages import check_known
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import build_settings
from grncore.runtime import Rounds, Run

__all__ = ["EXPERIMENTS", "Experiment", "Result", "get_experiment", "run_experiment"]

EXPERIMENTS: dict[str, Experiment] = {
    experiment.name: experiment
    for paper in (nair_chetty, greenfield, pirgazi)
    for experiment in paper.EXPERIMENTS
}
_STAND_IN = Notice(
    "Here the prior stands in for a gold standard. An unconfirmed edge may still be real, "
    "and a confirmed one is only as sure as the prior.",
    warning=True,
)
_FROM_GOLD = Notice(
    "The known edges are the gold standard's. Each prior in this experiment is drawn from them, so "
    "it says nothing of your own prior."
)


def get_experiment(name: str) -> Experiment:
    check_known("experiment", name, EXPERIMENTS)
    return EXPERIMENTS[name]


def run_experiment(
    name: str,
    study: Study,
    *,
    pipeline: Pipeline | None = None,
    methods: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    densities: Sequence[tuple[str, bytes]] = (),
    run: Run | None = None,
) -> ExperimentResult:
    """Run an experiment against the gold standard, or against the prior if there is none.

    An experiment on one network takes the study's outside network, unless `pipeline` names a
    method. One that compares `methods` gives the pipeline's settings to the pipeline's method.
    `densities` are the names and contents of DREAM's .mat files.
    """
    experiment, pipeline = get_experiment(name), pipeline or Pipeline()
    checked: Any = build_settings(experiment.settings, settings or {}, name)
    if reason := experiment.why_unavailable(study):
        raise InputError(f"{name} cannot run. {reason}")
    if experiment.methods:
        _check_methods(experiment, methods)
    elif methods:
        if len(methods) > 1:
            raise InputError(f"{name} works on one network, so it takes one method.")
        pipeline = replace(pipeline, method=methods[0])
    inferred = bool(experiment.methods) or pipeline.method not in (None, OUTSIDE)
    data = (study.dataset or study.outside) if inferred else (study.outside or study.dataset)
    assert data is not None

    prior = study.prior or Prior()
    listed = study.dataset.regulator_list if study.dataset else None
    setup = Setup(
        data,
        study.gold or Prior(prior.usable(study.dataset)),
        prior.regulators.union(listed or (), study.gold.regulators if study.gold else ()),
        pipeline,
        tuple(dict.fromkeys(methods or experiment.methods)),
        densities,
        Rounds(run, experiment.title),
    )
    result = experiment.perform(setup, checked)
    has_gold = study.gold is not None
    return replace(
        result,
        text=worded(result.text, has_gold),
        notices=(_FROM_GOLD if has_gold else _STAND_IN, *result.notices),
        name=name,
        title=experiment.title,
        has_gold=has_gold,
    )


def _check_methods(experiment: Experiment, methods: Sequence[str]) -> None:
    for method in map(get_method, methods):
        if not experiment.accepts(method):
            accepted = ", ".join(name for name, m in METHODS.items() if experiment.accepts(m))
            raise InputError(f"{experiment.name} does not take {method.name}. Choose {accepted}.")
