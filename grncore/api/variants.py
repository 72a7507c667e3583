"""One method's networks with and without the prior, and their scores: fit, cut, refine, score.

A caller that keeps each stage's latest result redoes only the stages that a change reaches.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, Self, TypeVar

import pandas as pd

from grncore.api.inputs import data_or_network
from grncore.evaluate import (
    PrecisionEstimate,
    Scores,
    curves,
    estimate_precision,
    score,
    split_prior,
    wrong_edges,
)
from grncore.methods import METHODS
from grncore.model import Dataset, Network, Pipeline, Prior, Study
from grncore.model.messages import counted
from grncore.model.pipeline import OUTSIDE
from grncore.pipeline import infers_with_prior, run_pipeline
from grncore.refinement import ALGORITHMS
from grncore.runtime import Progress, Run
from grncore.runtime.cache import SHARED_CACHE

T = TypeVar("T")
# Given a stage's name, all that it depends on, and how to work it out, this gives its result.
Remember = Callable[[Hashable, Hashable, Callable[[], Any]], Any]
NORMAL, FITTED = "normal", "fitted"
VARIANTS = (NORMAL, FITTED, *ALGORITHMS)
EDGES_A_GENE, EDGES_A_PRIOR_EDGE = 1.5, 1.25
MOST_EDGES_KEPT = 1_000_000


def _afresh(name: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
    return compute()


def default_top(study: Study) -> int:
    """The default cut: as dense as known networks are, with room beside the prior."""
    dataset, prior = study.dataset, study.prior
    known = 0
    if dataset and prior:
        axes = (dataset.regulators, dataset.genes)
        known = SHARED_CACHE.get_or_compute(
            ("known edges", axes, prior.fingerprint), lambda: prior.matrix(*axes).strength.nnz
        )
    count = max(EDGES_A_GENE * (len(dataset.genes) if dataset else 1), EDGES_A_PRIOR_EDGE * known)
    return min(int(round(count, min(0, 1 - math.floor(math.log10(count))))), MOST_EDGES_KEPT)


def method_title(method: str) -> str:
    return "Outside network" if method == OUTSIDE else METHODS[method].title


def possible_variants(method: str, prior: Prior | None) -> tuple[str, ...]:
    if prior is None:
        return (NORMAL,)
    if method != OUTSIDE and METHODS[method].uses_prior:
        return VARIANTS
    return (NORMAL, *ALGORITHMS)


def without_evidence(network: Network) -> Network:
    """Without the evidence, which takes many times the memory of the edges."""
    return replace(network, evidence={}, removed=None)


@dataclass(frozen=True, eq=False)
class Plan:
    """The `variants` to make of `data`, which is the dataset or an outside network.

    `variant` is the one to show. `pipeline` holds the method, all settings and weights, and the
    seed. A ranking's best `depth` edges are held, and cut to `top` or else to a `precision`.
    `study_id` stands for the study in the stages' keys.
    """

    study: Study
    study_id: str
    data: Dataset | Network
    prior: Prior | None
    pipeline: Pipeline
    variants: tuple[str, ...]
    variant: str
    top: int | None
    depth: int | None
    precision: float | None
    count_prior: bool

    @classmethod
    def behind(cls, study: Study, network: Network) -> Self:
        """The plan for this network and, to set it against, its Normal one."""
        made = network.provenance
        variant = made.algorithm or (FITTED if infers_with_prior(made) else NORMAL)
        variants = tuple(dict.fromkeys((NORMAL, variant)))
        data = data_or_network(study, made.method)
        top = depth = made.top
        return cls(study, "", data, network.prior, made, variants, variant, top, depth, None, False)

    @property
    def method(self) -> str:
        return str(self.pipeline.method)

    @property
    def weight(self) -> str | None:
        """The name of the setting that says how far the method trusts the prior."""
        return None if self.method == OUTSIDE else METHODS[self.method].weight

    @property
    def variant_with_prior(self) -> str:
        """The variant that the prior is judged by: the one shown, unless that has no prior."""
        if self.variant == NORMAL and len(self.variants) > 1:
            return self.variants[1]
        return self.variant

    @property
    def ranking_variant(self) -> str:
        """The variant whose ranking the network shown is cut from."""
        return NORMAL if self.variant == NORMAL else FITTED

    def label(self, variant: str) -> str:
        return method_title(self.method) if variant == FITTED else variant.capitalize()

    def labelled(self, by_variant: Mapping[str, T]) -> dict[str, T]:
        return {self.label(variant): value for variant, value in by_variant.items()}

    def pipeline_of(self, variant: str = FITTED, top: int | None = None) -> Pipeline:
        """Only what acts in this variant, so that equal pipelines mean equal networks."""
        pipeline = replace(self.pipeline.inference, top=top)
        if variant == NORMAL:
            settings = {k: v for k, v in pipeline.settings.items() if k != self.weight}
            return replace(pipeline.normal, settings=settings)
        if variant not in ALGORITHMS:
            return pipeline
        weights = {name: self.pipeline.refinement[name] for name in ALGORITHMS[variant]}
        return replace(pipeline, algorithm=variant, refinement=weights, keep=self.pipeline.keep)

    # Each key stands for all that a stage depends on.

    @property
    def normal_key(self) -> Hashable:
        return (self.study_id, self.pipeline_of(NORMAL, self.depth))

    @property
    def model_key(self) -> Hashable:
        return self.variant_key(FITTED, self.depth)

    @property
    def fit_key(self) -> Hashable:
        return (self.model_key, self.variant == NORMAL, self.precision is not None)

    def variant_key(self, variant: str, top: int | None) -> Hashable:
        prior = self.prior and self.prior.fingerprint
        return (self.study_id, self.pipeline_of(variant, top), prior)


class HeldOut(NamedTuple):
    """Half of the prior, the other half as a gold standard, and a fit that saw only the first."""

    shown: Prior
    hidden: Prior
    fitted: Network


@dataclass(frozen=True, eq=False)
class Fits:
    """The slow stages' results, as deep as any cut. One that can be shown keeps its evidence."""

    normal: Network
    fitted: Network
    held_out: HeldOut | None
    estimate: PrecisionEstimate | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Every variant against `reference`: the gold standard, or a half of the prior `held_out`.

    `network` and `wrong` are those of the variant that is shown.
    """

    reference: Prior
    held_out: bool
    left_out: Prior | None
    network: Network
    networks: Mapping[str, Network]
    scores: Mapping[str, Scores]
    wrong: pd.DataFrame

    @cached_property
    def curves(self) -> dict[str, pd.DataFrame]:
        return {
            variant: curves(network, self.reference, exclude=self.left_out)
            for variant, network in self.networks.items()
        }

    @property
    def basis(self) -> str:
        """What the scores are measured against."""
        if self.held_out:
            edges = counted(len(self.reference.pairs), "held-out prior edge")
            return (
                f"There is no gold standard, so a network made from half of the prior is checked "
                f"against the other half ({edges}). An unconfirmed edge may still be real."
            )
        if self.network.prior is None:
            return "Against the gold standard."
        treatment = "left out" if self.left_out else "counted"
        return f"Against the gold standard, prior edges {treatment}."


class Made(NamedTuple):
    """The `network` to show, which was cut from `ranking` at `top`, and the variants' scores."""

    network: Network
    ranking: Network
    top: int | None
    cut_note: str
    evaluation: Evaluation | None


def estimate_of(plan: Plan, variant: str, run: Run) -> PrecisionEstimate:
    """How likely the new edges of this variant's ranking are. It needs a prior."""
    data, prior, pipeline = plan.data, plan.prior, plan.pipeline_of(variant)
    assert prior is not None
    return run.cached(
        ("precision", plan.variant_key(variant, None)),
        lambda: estimate_precision(data, prior, pipeline, run=run),
    )


def fit_variants(plan: Plan, run: Run, remember: Remember = _afresh) -> Fits:
    """Depends on `plan.fit_key` alone."""
    prior, shows_normal = plan.prior, plan.variant == NORMAL

    def fit(variant: str, given: Prior | None) -> Network:
        return run_pipeline(plan.pipeline_of(variant, plan.depth), plan.data, given, run)

    def fit_normal() -> Network:
        network = fit(NORMAL, None)
        return network if shows_normal else without_evidence(network)

    normal = remember("normal", (plan.normal_key, shows_normal), fit_normal)
    if prior is None:
        return Fits(normal, normal, None, None)

    def fit_half() -> HeldOut | None:
        shown, hidden = remember(
            "halves", (plan.study_id, prior.fingerprint), lambda: split_prior(prior, plan.data)
        )
        if hidden.edges.empty or shown.edges.empty:
            return None
        return HeldOut(shown, hidden, without_evidence(fit(FITTED, shown)))

    fitted = remember("fitted", plan.model_key, lambda: fit(FITTED, prior))
    held_out = remember("held out", plan.model_key, fit_half) if plan.study.gold is None else None
    estimate = None if plan.precision is None else estimate_of(plan, FITTED, run)
    return Fits(normal, fitted, held_out, estimate)


def finish_variants(plan: Plan, fits: Fits, run: Run, remember: Remember = _afresh) -> Made:
    """The quick stages: cut, refine and score."""
    top, note = plan.top, ""
    if fits.estimate is not None and plan.precision is not None:
        cut = fits.estimate.cut(fits.fitted, plan.precision)
        top, note = cut.top, cut.text

    def maker(fitted: Network, prior: Prior | None) -> Callable[[str], Network]:
        @cache
        def make(variant: str) -> Network:
            run.report(Progress("Refining and scoring", VARIANTS.index(variant), len(VARIANTS)))
            ranking = fits.normal if variant == NORMAL else fitted
            return run_pipeline(plan.pipeline_of(variant, top), ranking, prior, run)

        return make

    make, shown = maker(fits.fitted, plan.prior), plan.variant
    network = remember("shown", plan.variant_key(shown, top), lambda: make(shown))
    evaluation = None
    if plan.study.gold is not None:
        left_out = None if plan.count_prior else plan.prior
        evaluation = _evaluate(plan, top, make, plan.study.gold, left_out, remember)
    elif fits.held_out is not None:
        left_out, hidden, fitted = fits.held_out
        evaluation = _evaluate(plan, top, maker(fitted, left_out), hidden, left_out, remember)
    ranking = fits.normal if shown == NORMAL else fits.fitted
    return Made(network, ranking, top, note, evaluation)


def _evaluate(
    plan: Plan,
    top: int | None,
    make: Callable[[str], Network],
    reference: Prior,
    left_out: Prior | None,
    remember: Remember,
) -> Evaluation:
    terms = (reference.fingerprint, left_out and left_out.fingerprint)
    networks, scores = {}, {}

    def rate(variant: str) -> tuple[Network, Scores]:
        network = without_evidence(make(variant))
        return network, score(network, reference, exclude=left_out)

    for variant in plan.variants:
        key = (plan.variant_key(variant, top), terms)
        rated = remember(f"{variant} scores", key, partial(rate, variant))
        networks[variant], scores[variant] = rated
    network, key = networks[plan.variant], (plan.variant_key(plan.variant, top), terms)
    wrong = remember("wrong", key, lambda: wrong_edges(network, reference, left_out))
    held_out = plan.study.gold is None
    return Evaluation(reference, held_out, left_out, network, networks, scores, wrong)
