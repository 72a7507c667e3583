"""The files that a result can be saved as. Nothing here draws."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from grncore.analysis.activities.result import Activities
from grncore.api.reporting import activities_or_why, network_findings, write_report
from grncore.api.variants import Made
from grncore.evaluate import Audit, HoldOut, PrecisionEstimate
from grncore.evaluate.paper_test import UNSUPPORTED
from grncore.knowledge import gene_labels, with_gene_names
from grncore.model import Study
from grncore.model.pairs import PAIR
from grncore.plots.pages import network_page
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


def report_bytes(
    study: Study,
    activities: Activities | Callable[[], Activities] | None,
    result: ExploreResult | None,
    checks: Checks,
    regulator: str | None = None,
) -> bytes:
    """A check that has not finished is run now, unless the data are large."""
    found = activities_or_why(activities) if callable(activities) else activities
    findings = None
    if result is not None:
        request = result.request
        findings = network_findings(
            request,
            Made(result.network, result.ranking, result.top, result.cut_note, result.evaluation),
            Run(),
            regulator or (),
            held=checks.verdict,
            audit=checks.audit,
            checks_prior=not request.is_large,
            caveats=[FLATTERS] if request.dropped_doubtful else [],
            edits=[f"The prior was edited: {edit.description}." for edit in request.edits],
        )
    return write_report(study, found, findings).html.encode()


def unsupported(audit: Audit) -> pd.DataFrame:
    """The prior edges that the audit doubts, or that fail the paper's test."""
    edges = audit.edges
    doubted = edges.index.isin(audit.doubtful.index) | (edges["paper_test"] == UNSUPPORTED)
    figures = ["support", "own_support", "paper_test", "correlation"]
    return edges.loc[doubted, [*PAIR, "verdict", *figures, "source", "why"]]
