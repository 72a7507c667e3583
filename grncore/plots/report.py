"""The one-file report: the network, figures, settings, notices and a paragraph of methods."""

from collections.abc import Mapping

import pandas as pd

from grncore import __version__
from grncore.evaluate import METRICS, Scores
from grncore.evaluate.wording import worded
from grncore.knowledge import ORGANISMS, gene_labels
from grncore.model import Network, Study
from grncore.model.settings import describe_settings
from grncore.pipeline import method_of, uses_prior
from grncore.plots.pages import Content, html_page
from grncore.refinement import ALGORITHMS, RefinementSettings

LISTED_EDGES = 25
PREPARATION_STEPS = ("scale", "failed_sample", "file_scales", "batch_removed")
REFINEMENT_CITATION = (
    "Nair and Chetty, Post-inference methods of prior knowledge incorporation in gene regulatory "
    "network inference"
)


def report_page(
    network: Network, study: Study, findings: Mapping[str, Content] | None = None
) -> bytes:
    """`findings` are further sections, such as scores and figures, placed below the network."""
    edges = network.edges(LISTED_EDGES + (len(network.prior.pairs) if network.prior else 0))
    if "in_prior" in edges:
        edges = edges[~edges.pop("in_prior")]
    notices = [notice.text for notice in dict.fromkeys((*study.notices, *network.notices))]
    sections: dict[str, Content] = {
        "Network": network,
        **(findings or {}),
        "The best new edges": edges.head(LISTED_EDGES),
        "Methods": [methods_paragraph(network, study)],
        "Settings": pd.DataFrame(_settings(network), columns=["Setting", "Value", "Meaning"]),
        "Notices": notices or ["Nothing was dropped or decided on the user's behalf."],
    }
    return html_page(study.name, sections, gene_labels(study.dataset))


def score_table(scores: Mapping[str, Scores], has_gold: bool = True) -> pd.DataFrame:
    rows = [[name, *(getattr(row, metric) for metric in METRICS)] for name, row in scores.items()]
    table = pd.DataFrame(rows, columns=["Result", *METRICS.values()])
    table = table.round(dict.fromkeys(METRICS.values(), 3) | {METRICS["specificity"]: 5})
    return table.rename(columns=lambda name: worded(name, has_gold))


def methods_paragraph(network: Network, study: Study) -> str:
    made, prior = network.provenance, network.prior
    method, dataset = method_of(made), study.dataset
    software = f"grncore {__version__}"
    if method is None or dataset is None:
        sentences = [f"A network from another tool was read into {software}."]
    else:
        values = ", ".join(
            f"{label} = {value}" for label, value, _ in _declared(method.settings, made.settings)
        )
        sentences = [
            f"A regulatory network over {len(dataset.genes):,} genes and "
            f"{len(dataset.regulators):,} candidate regulators was inferred from "
            f"{len(dataset.samples):,} samples in {software}, with the method {method.title} "
            f"({method.citation}; {values + ', ' if values else ''}seed {made.seed})."
        ]
        sentences += [
            f"In preparation: {notice.text}"
            for notice in dataset.notices
            if notice.decision is not None and notice.decision.kind in PREPARATION_STEPS
        ]
        if dataset.default_regulators:
            species = ORGANISMS[str(dataset.organism)].species
            sentences.append(
                f"The candidates were the annotated transcription factors of {species}"
                + (" and the prior's regulators." if prior is not None else ".")
            )
    if prior is not None and uses_prior(made):
        sources = f", from {' and '.join(prior.sources)}" * (len(prior.sources) > 1)
        non_edges = f" and {len(prior.non_pairs):,} non-edges" * bool(len(prior.non_pairs))
        sentences.append(f"The prior held {len(prior.pairs):,} edges{non_edges}{sources}.")
        sentences += [f"It drew on {reference}." for reference in prior.references]
        if method is not None and method.uses_prior and not made.use_prior:
            sentences.append("It was not used during inference.")
    else:
        sentences.append("No prior was used.")
    if made.top is not None:
        sentences.append(f"The ranking was cut to its best {made.top:,} edges.")
    if made.algorithm is not None:
        weights = ", ".join(f"{label} = {value}" for label, value, _ in _weights(network))
        sentences.append(
            f"The prior was then applied by the {made.algorithm.capitalize()} post-inference "
            f"algorithm ({REFINEMENT_CITATION}; {weights})."
        )
    if made.keep is not None:
        sentences.append(f"The result was cut to its best {made.keep:,} edges.")
    return " ".join([*sentences, f"The network has {network.edge_count:,} edges."])


def _settings(network: Network) -> list[tuple[str, str, str]]:
    made = network.provenance
    method = method_of(made)
    if method is None:
        return _weights(network)
    own = _declared(method.settings, made.settings)
    return [("Method", method.title, method.summary), *own, *_weights(network)]


def _weights(network: Network) -> list[tuple[str, str, str]]:
    made = network.provenance
    acting = {name: made.refinement[name] for name in ALGORITHMS.get(made.algorithm or "", ())}
    return _declared(RefinementSettings, acting)


def _declared(settings_type: type, values: Mapping[str, object]) -> list[tuple[str, str, str]]:
    """The label, value and help of each setting that was not left to the data."""
    words = {True: "on", False: "off"}
    return [
        (entry.label, words[value] if isinstance(value, bool) else f"{value:g}", entry.help)
        for entry in describe_settings(settings_type)
        if (value := values.get(entry.name)) is not None
    ]
