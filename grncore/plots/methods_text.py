"""How a result was made, in the words of a paper's methods section."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from grncore import __version__
from grncore.analysis.activities.result import Activities
from grncore.knowledge import ORGANISMS
from grncore.model import Dataset, Network, Prior, Study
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


def activity_methods(activities: Activities, study: Study) -> str:
    regulators = counted(len(activities.scores), "regulator")
    regulons = f"regulons of {counted(len(activities.regulons), 'edge')} in all"
    if activities.dataset is None:
        sentences = [f"{regulators} were scored in {_SOFTWARE}, by {regulons}."]
    else:
        sentences = [
            f"The activities of {regulators} were estimated in each of "
            f"{counted(len(activities.dataset.samples), 'sample')} in {_SOFTWARE}, by ridge "
            f"regression of the scaled expression on {regulons}.",
            *_preparation(activities.dataset),
        ]
    sentences += _references(study.prior)
    if activities.design is not None:
        sentences.append(
            "Activities were tested by one linear model with moderated variances (Smyth 2004), "
            "and against other regulons. False discovery rates are Benjamini and Hochberg's."
        )
    return " ".join([*sentences, f"Design: {activities.sentence}"])


def _preparation(dataset: Dataset) -> list[str]:
    return [
        f"In preparation: {notice.text}"
        for notice in dataset.notices
        if notice.decision is not None and notice.decision.kind in PREPARATION_STEPS
    ]


def _references(prior: Prior | None) -> list[str]:
    return [f"The prior drew on {reference}." for reference in prior.references] if prior else []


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
            f"{len(dataset.samples):,} samples in {_SOFTWARE}, with the method {method.title} "
            f"({method.citation}; {values + ', ' if values else ''}seed {made.seed})."
        ]
        sentences += _preparation(dataset)
        if dataset.default_regulators:
            species = ORGANISMS[str(dataset.organism)].species
            sentences.append(
                f"The candidates were the annotated transcription factors of {species}"
                + (" and the prior's regulators." if prior is not None else ".")
            )
    if prior is not None and uses_prior(made):
        held = counted(len(prior.pairs), "edge")
        if len(prior.non_pairs):
            held += f" and {counted(len(prior.non_pairs), 'non-edge')}"
        if len(prior.sources) > 1:
            held += f", from {' and '.join(prior.sources)}"
        sentences += [f"The prior held {held}.", *_references(prior)]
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
    return " ".join([*sentences, f"The network has {counted(network.edge_count, 'edge')}."])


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
