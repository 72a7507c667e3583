"""The files that a result can be saved as. Nothing here draws."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from grncore.evaluate import Audit, HoldOut, PrecisionEstimate
from grncore.evaluate.paper_test import UNSUPPORTED
from grncore.knowledge import gene_labels, with_gene_names
from grncore.model.pairs import PAIR
from grncore.plots.pages import Content, network_page
from grncore.plots.report import LISTED_EDGES, report_page, score_table
from grncore.plots.scores import precision_recall, relatives_pie, roc
from grncore.runtime import Run
from grncore.ui.result import ExploreResult
from grncore.write import EDGE_FORMATS, table_bytes

FLATTERS = "The same data chose which prior edges to drop, so a hold-out on the rest flatters."


class Checks(NamedTuple):
    """The slower checks of a result, as far as they have finished."""

    verdict: HoldOut | str | None = None
    audit: Audit | None = None
    estimate: PrecisionEstimate | None = None


def exports(result: ExploreResult, checks: Checks) -> dict[str, Callable[[], bytes]]:
    """By file name, a function that makes the file."""
    files: dict[str, Callable[[], bytes]] = {
        f"network.{extension}": partial(_edge_file, result, checks.estimate, extension)
        for extension in EDGE_FORMATS
    }
    study = result.request.study
    files["network.html"] = lambda: network_page(
        result.network, study.name, gene_labels(study.dataset), result.made_by
    )
    files["report.html"] = lambda: report_page(result.network, study, _findings(result, checks))
    if result.network.removed is not None and len(result.network.removed):
        files["removed.tsv"] = partial(table_bytes, result.network.removed, "tsv", result.made_by)
    return files


def _edge_file(result: ExploreResult, estimate: PrecisionEstimate | None, extension: str) -> bytes:
    edges = result.network.edges()
    if extension == "sif":
        return table_bytes(edges, extension)
    if estimate is None and result.has_probabilities and not result.request.is_large:
        estimate = result.estimate(Run())
    edges = with_gene_names(result.described(edges, estimate), result.request.study.dataset)
    return table_bytes(edges, extension, result.made_by)


def _findings(result: ExploreResult, checks: Checks) -> dict[str, Content]:
    request, evaluation = result.request, result.evaluation
    findings: dict[str, Content] = {}
    verdict = [getattr(checks.verdict, "verdict", str(checks.verdict))] if checks.verdict else []
    if verdict := verdict + [FLATTERS] * request.dropped_doubtful:
        findings["Did the prior help?"] = verdict
    if result.cut_note:
        findings["The cut"] = [result.cut_note]
    if evaluation is not None:
        curves = request.labelled(evaluation.curves)
        findings["How it was scored"] = [result.basis]
        findings["Scores"] = score_table(request.labelled(evaluation.scores))
        findings["Wrong edges, by relative"] = relatives_pie(evaluation.wrong)
        if (radar := result.radar(height=360)) is not None:
            findings["Against Normal"] = radar
        findings["Precision and recall"], findings["ROC"] = precision_recall(curves), roc(curves)
    if request.edits:
        findings["Edits to the prior"] = [f"{edit.description}." for edit in request.edits]
    if (audit := checks.audit) is not None:
        findings["The prior"] = [audit.summary]
        if len(doubted := unsupported(audit)):
            findings["The least supported prior edges"] = doubted.head(LISTED_EDGES)
    return findings


def unsupported(audit: Audit) -> pd.DataFrame:
    """The prior edges that the audit doubts, or that fail the paper's test."""
    edges = audit.edges
    doubted = edges.index.isin(audit.doubtful.index) | (edges["paper_test"] == UNSUPPORTED)
    columns = [*PAIR, "support", "own_support", "paper_test", "correlation", "source"]
    return edges.loc[doubted, columns]
