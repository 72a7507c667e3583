"""From choices to what Explore shows: fit → cut → refine → score. Nothing here draws.

Each stage keeps its last result and is redone only when its own inputs change, so what a session
holds does not grow however often a slider moves.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from grncore.evaluate import (
    PrecisionEstimate,
    Scores,
    curves,
    estimate_precision,
    score,
    split_prior,
    wrong_edges,
)
from grncore.methods import Progress, Run, infer, infer_normal
from grncore.model import Network, Prior
from grncore.refinement import ALGORITHMS, refine
from grncore.ui.answer import Answer, Judgement
from grncore.ui.choices import FITTED, NORMAL
from grncore.ui.packed import Packed
from grncore.ui.question import Question

T = TypeVar("T")


class HeldOut(NamedTuple):
    """Half of the prior, the other half as a gold standard, and a fit that saw only the first."""

    shown: Prior
    hidden: Prior
    fitted: Packed


@dataclass(frozen=True, eq=False)
class Fits:
    """The slow stages' results, not yet cut. Only one that can be shown keeps its evidence."""

    normal: Packed
    fitted: Packed
    held_out: HeldOut | None
    estimate: PrecisionEstimate | None


class WhatIf:
    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[Hashable, Any]] = {}

    def remember(self, name: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gave last time under this name, unless the key has changed."""
        last = self._last.get(name)
        if last is None or last[0] != key:
            last = None
            self._last.pop(name, None)  # frees the old result before the new one is made
            last = self._last[name] = (key, compute())
        return last[1]

    def fit(self, question: Question, run: Run) -> Fits:
        """Depends on `question.fit_key` alone."""
        prior, as_normal = question.prior, question.variant == NORMAL
        normal = self.remember(
            "normal",
            (question.normal_key, as_normal),
            lambda: Packed.of(_normal(question, run), question.depth, evidence=as_normal),
        )
        if prior is None:
            return Fits(normal, normal, None, None)
        key = question.model_key
        fitted = self.remember(
            "fitted",
            key,
            lambda: Packed.of(_fitted(question, prior, run), question.depth, evidence=True),
        )
        held_out = estimate = None
        if question.study.gold is None:
            held_out = self.remember("held out", key, lambda: _hold_out(question, prior, run))
        if question.view.by_precision:
            data, recipe, seed = question.data, question.recipe(), question.view.seed
            estimate = self.remember(
                "precision",
                key,
                lambda: estimate_precision(data, prior, recipe, seed=seed, run=run),
            )
        return Fits(normal, fitted, held_out, estimate)

    def answer(self, question: Question, fits: Fits, run: Run) -> Answer:
        top, note = question.top, ""
        if fits.estimate is not None:
            cut = fits.estimate.cut(fits.fitted.unpack(), question.view.precision)
            top, note = cut.top, cut.text
        variants = _variants(question, fits.normal, fits.fitted, question.prior, top, run)
        shown = question.variant
        network = self.remember("shown", question.variant_key(shown, top), lambda: variants(shown))
        answer = Answer(
            question, network, top, note, self._judge(question, fits, top, variants, run)
        )
        answer.view  # noqa: B018  (built here, in the background, rather than on the page)
        return answer

    def _judge(
        self,
        question: Question,
        fits: Fits,
        top: int | None,
        variants: Callable[[str], Network],
        run: Run,
    ) -> Judgement | None:
        if question.study.gold is not None:
            reference = question.study.gold
            left_out = None if question.view.count_prior else question.prior
        elif fits.held_out is not None:
            left_out, reference, fitted = fits.held_out
            variants = _variants(question, fits.normal, fitted, left_out, top, run)
        else:
            return None
        terms = (reference.fingerprint, left_out and left_out.fingerprint)

        def stage(name: str, variant: str, measure: Callable[..., T]) -> T:
            return self.remember(
                name,
                (question.variant_key(variant, top), terms),
                lambda: measure(variants(variant)),
            )

        def rate(network: Network) -> tuple[Scores, pd.DataFrame]:
            return (
                score(network, reference, exclude=left_out),
                curves(network, reference, exclude=left_out),
            )

        rated = {
            variant: stage(f"{variant} scores", variant, rate) for variant in question.variants
        }
        network, wrong = stage(
            "wrong",
            question.variant,
            lambda shown: (Packed.of(shown), wrong_edges(shown, reference, left_out)),
        )
        return Judgement(
            reference,
            question.study.gold is None,
            left_out,
            network,
            {variant: scores for variant, (scores, _) in rated.items()},
            {variant: points for variant, (_, points) in rated.items()},
            wrong,
        )


def _variants(
    question: Question,
    normal: Packed,
    fitted: Packed,
    prior: Prior | None,
    top: int | None,
    run: Run,
) -> Callable[[str], Network]:
    """Makes each variant when it is first asked for."""

    def make(variant: str) -> Network:
        run.report(Progress("Refining and scoring", question.variants.index(variant), 4))
        if variant in ALGORITHMS and prior is not None:
            weights = question.refinement
            return refine(fitted.unpack(top), prior, algorithm=variant, settings=weights, run=run)
        return (fitted if variant == FITTED else normal).unpack(top)

    shown = cache(make)  # the others are dropped once scored: each is as large as the ranking
    return lambda variant: shown(variant) if variant == question.variant else make(variant)


def _normal(question: Question, run: Run) -> Network:
    if isinstance(question.data, Network):
        return question.data
    return infer_normal(question.data, run=run, **question.inference)


def _fitted(question: Question, prior: Prior, run: Run) -> Network:
    if isinstance(question.data, Network):
        return replace(question.data, prior=prior)
    return infer(question.data, prior, run=run, **question.inference)


def _hold_out(question: Question, prior: Prior, run: Run) -> HeldOut | None:
    shown, hidden = split_prior(prior, question.data)
    if hidden.edges.empty or shown.edges.empty:
        return None
    return HeldOut(shown, hidden, Packed.of(_fitted(question, shown, run), question.depth))
