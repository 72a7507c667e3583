"""How a result was made, in the words of a paper's methods section."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from grncore import __version__
from grncore.analysis.activities.result import Activities
from grncore.knowledge import ORGANISMS
from grncore.model import Dataset, Network, Prior, Study
from grncore.model.design import are_cells
from grncore.model.messages import counted
from grncore.model.settings import describe_settings, in_words
from grncore.pipeline import method_of, uses_prior
from grncore.refinement import ALGORITHMS, RefinementSettings

_SOFTWARE = f"grncore {__version__}"
HOLD_OUT_METHODS = (
    "To test whether the prior helped, a random half of its edges was hidden, several times over, "
    "and the hidden edges were looked for among the pairs outside the other half. The area under "
    "the precision-recall curve (AUPR) was set against the same method with no prior, and against "
    "controls such as a shuffled prior."
)
PREPARATION_STEPS = ("scale", "failed_sample", "file_scales", "batch_removed")
REFINEMENT_CITATION = (
    "Nair and Chetty, Post-inference methods of prior knowledge incorporation in gene regulatory "
    "network inference"
)


def preparation_methods(dataset: Dataset | None) -> list[str]:
    steps = [
        notice.text
        for notice in (dataset.notices if dataset else ())
        if notice.decision is not None and notice.decision.kind in PREPARATION_STEPS
    ]
    return [" ".join(["The expression was prepared as follows.", *steps])] if steps else []


def activity_methods(activities: Activities) -> str:
    regulators, dataset = counted(len(activities.scores), "regulator"), activities.dataset
    regulons = f"regulons of {counted(len(activities.regulons), 'edge')} in all"
    if dataset is None:
        sentences = [f"{regulators} were scored in {_SOFTWARE}, by {regulons}."]
    else:
        sentences = [
            f"The activities of {regulators} were estimated in each of {_samples(dataset)} in "
            f"{_SOFTWARE}, by ridge regression of the scaled expression on {regulons}."
        ]
        if activities.correction:
            sentences.append(
                "Each edge was weighted by its support in these data, without regard to the "
                f"groups (correction {activities.correction:.0%})."
            )
    if activities.prior is not None:
        sentences += _prior(activities.prior)
    if activities.design is not None:
        sentences += [
            "Activities were tested by one linear model with moderated variances (Smyth 2004), "
            "and against other regulons.",
            f"The model {activities.sentence[0].lower()}{activities.sentence[1:]}",
            "False discovery rates are Benjamini and Hochberg's.",
        ]
    return " ".join(sentences)


def _samples(dataset: Dataset) -> str:
    return counted(len(dataset.samples), "cell" if are_cells(dataset) else "sample")


def _prior(prior: Prior) -> list[str]:
    held = counted(len(prior.pairs), "edge")
    if len(prior.non_pairs):
        held += f" and {counted(len(prior.non_pairs), 'non-edge')}"
    if prior.sources and list(prior.sources) != ["prior"]:
        held += f", from {' and '.join(prior.sources)}"
    return [f"The prior held {held}.", *(f"It includes {each}." for each in prior.references)]


def methods_paragraph(network: Network, study: Study) -> str:
    made, prior = network.provenance, network.prior
    method, dataset = method_of(made), study.dataset
    if method is None or dataset is None:
        sentences = [f"A network from another tool was read into {_SOFTWARE}."]
    else:
        values = ", ".join(
            f"{label} = {value}" for label, value, _ in _declared(method.settings, made.settings)
        )
        sentences = [
            f"A regulatory network over {len(dataset.genes):,} genes and "
            f"{counted(len(dataset.regulators), 'candidate regulator')} was inferred from "
            f"{_samples(dataset)} in {_SOFTWARE}, with the method {method.title} "
            f"({method.citation}; {values + ', ' if values else ''}seed {made.seed})."
        ]
        if dataset.default_regulators:
            species = ORGANISMS[str(dataset.organism)].species
            sentences.append(
                f"The candidates were the annotated transcription factors of {species}"
                + (" and the prior's regulators." if prior is not None else ".")
            )
    if prior is not None and uses_prior(made):
        sentences += _prior(prior)
        if method is not None and method.uses_prior and not made.use_prior:
            sentences.append("It was not used during inference.")
    else:
        sentences.append("No prior was used.")
    if made.top is not None:
        sentences.append(f"The ranking was cut to its best {counted(made.top, 'edge')}.")
    if made.algorithm is not None:
        weights = ", ".join(f"{label} = {value}" for label, value, _ in _weights(network))
        sentences.append(
            f"The prior was then applied by the {made.algorithm.capitalize()} post-inference "
            f"algorithm ({REFINEMENT_CITATION}; {weights})."
        )
    if made.keep is not None:
        sentences.append(f"The result was cut to its best {counted(made.keep, 'edge')}.")
    if network.edge_count != (made.keep or made.top):
        sentences.append(f"The network has {counted(network.edge_count, 'edge')}.")
    return " ".join(sentences)


def settings_table(network: Network) -> pd.DataFrame:
    made, rows = network.provenance, _weights(network)
    if (method := method_of(made)) is not None:
        own = _declared(method.settings, made.settings)
        rows = [("Method", method.title, method.summary), *own, *rows]
    return pd.DataFrame(rows, columns=["Setting", "Value", "Meaning"])


def _weights(network: Network) -> list[tuple[str, str, str]]:
    made = network.provenance
    acting = {name: made.refinement[name] for name in ALGORITHMS.get(made.algorithm or "", ())}
    return _declared(RefinementSettings, acting)


def _declared(settings_type: type, values: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """The label, value and help of each setting that was not left to the data."""
    return [
        (entry.label, in_words(value), entry.help)
        for entry in describe_settings(settings_type)
        if (value := values.get(entry.name)) is not None
    ]
