"""Results that the user has set aside to compare."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from grncore.api import NetworkComparison, compare_networks
from grncore.api.variants import FITTED, NORMAL, Evaluation, method_title, without_evidence
from grncore.methods import METHODS
from grncore.model import Network
from grncore.model.settings import describe_settings, in_words
from grncore.pipeline import uses_prior
from grncore.refinement import ALGORITHMS, RefinementSettings
from grncore.ui.result import ExploreResult

MOST_PINS = 6
CURRENT = "Current"


@dataclass(frozen=True, eq=False)
class Pin:
    """`held_out` is the same result from half of the prior, where there was no gold standard."""

    network: Network
    held_out: Network | None

    @classmethod
    def of(cls, result: ExploreResult) -> Self:
        evaluation = result.evaluation
        held_out = evaluation.network if evaluation and evaluation.held_out else None
        return cls(without_evidence(result.network), held_out)

    @property
    def settings(self) -> str:
        """The weight, the cut and all that is not a default: "BBSR, g 1.6, Advanced, top 150"."""
        made = self.network.provenance
        method, parts = METHODS.get(str(made.method)), [method_title(str(made.method))]
        if method is not None:
            weight = method.weight if made.use_prior else None
            values = {
                k: v for k, v in made.settings.items() if made.use_prior or k != method.weight
            }
            parts += changed_settings(method.settings, values, always=weight)
        if made.algorithm is not None:
            acting = {name: made.refinement[name] for name in ALGORITHMS[made.algorithm]}
            parts += [made.algorithm.capitalize(), *changed_settings(RefinementSettings, acting)]
        elif not uses_prior(made):
            parts.append("no prior")
        parts += [f"top {made.top:,}"] if made.top is not None else []
        parts += [f"seed {made.seed}"] if made.seed else []
        return ", ".join(parts)


def short_name(result: ExploreResult) -> str:
    """A name that fits a legend: "BBSR, g 1.6, Advanced"."""
    request = result.request
    parts = [method_title(request.method)]
    if result.weight is not None and request.variant != NORMAL:
        parts.append(f"{request.weight_label} {result.weight:g}")
    if request.variant != FITTED:
        parts.append(request.label(request.variant))
    if request.edits:
        parts.append("edited")
    return ", ".join(parts)


def changed_settings(
    declared: type, values: Mapping[str, Any], always: str | None = None
) -> list[str]:
    return [
        f"{entry.label} {in_words(value)}"
        for entry in describe_settings(declared)
        if (value := values.get(entry.name)) is not None
        and (entry.name == always or value != entry.default)
    ]


def score_pins(pins: Mapping[str, Pin], evaluation: Evaluation) -> NetworkComparison:
    """All on the same pairs, as the current result is scored. Held-out scores need a half fit."""
    scored = {
        name: pin.held_out if evaluation.held_out else pin.network for name, pin in pins.items()
    }
    networks = {name: network for name, network in scored.items() if network is not None}
    return compare_networks(networks, evaluation.reference, count_prior=evaluation.left_out is None)
