"""Saves any result, in the format that the path's extension names."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from grncore.analysis.activities.result import Activities
from grncore.analysis.edge_lists import describe_edges
from grncore.analysis.groups.differences import GroupDifferences
from grncore.analysis.provenance import provenance_text
from grncore.api.reporting import Report
from grncore.evaluate import Audit, HoldOut, WeightCurve
from grncore.evaluate.experiments import ExperimentResult
from grncore.evaluate.precision import estimate_for, runs_automatically
from grncore.knowledge import with_gene_names
from grncore.model import Dataset, InputError, Network, Prior, Study
from grncore.model.binding import as_written
from grncore.prepare.batches import study_for_networks
from grncore.project.archive import EXTENSION, Project, project_bytes
from grncore.write import EDGE_FORMATS, TABLE_FORMATS, table_chunks, write_file
from grncore.write.h5ad import write_h5ad
from grncore.write.regulons import gmt_bytes

FORMATS: dict[type, tuple[str, ...]] = {
    Network: (*EDGE_FORMATS, "html"),
    Activities: (*TABLE_FORMATS, "h5ad", "gmt"),
    GroupDifferences: EDGE_FORMATS,
    Audit: EDGE_FORMATS,
    Prior: TABLE_FORMATS,
    HoldOut: TABLE_FORMATS,
    WeightCurve: TABLE_FORMATS,
    ExperimentResult: (*TABLE_FORMATS, "html"),
    Report: ("html",),
    Study: (EXTENSION,),
    pd.DataFrame: EDGE_FORMATS,
}
_TABLES = {
    Activities: "table",
    GroupDifferences: "edges",
    Audit: "edges",
    HoldOut: "summary",
    WeightCurve: "curve",
}


def save(
    result: Any,
    path: str | os.PathLike[str],
    *,
    top: int | None = None,
    study: Study | None = None,
    about: str | None = None,
) -> None:
    """Save a result to a file. The file is replaced whole, or not at all.

    Parameters
    ----------
    result : Network, Study, DataFrame, or the result of any analysis
        A study is saved as a project, which `load` and the app open.
    path : str or path
        Its extension sets the format: .tsv, .csv or .xlsx for tables; also .graphml, .sif or .html
        for networks, .h5ad or .gmt for activities, and .grncore for studies.
    top : int, optional
        How many of a network's best edges to save. By default, all.
    study : Study, optional
        The study that a network was made from. Each edge then also says why it is there, and
        what its genes are.
    about : str, optional
        Which data and settings made the result. By default it is what the result and `study` say.
        Workbooks, GraphML and pages hold it. TSV and CSV stay plain tables, for other programs.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> grncore.save(grncore.infer(study), "network.tsv", top=200, study=study)
    """
    extension = check_format(type(result), path)
    if extension == "h5ad":
        write_h5ad(path, result)
        return
    write_file(path, content(result, extension, top, study, about))


def check_format(kind: type, path: str | os.PathLike[str]) -> str:
    """The path's extension, if results of this kind can be saved so."""
    if kind not in FORMATS:
        raise InputError(f"A {kind.__name__} cannot be saved.")
    extension = Path(path).suffix.lower().lstrip(".")
    if extension not in FORMATS[kind]:
        offered = ", ".join(f".{name}" for name in FORMATS[kind])
        raise InputError(f"{path}: The extension sets the format, and must be one of {offered}.")
    return extension


def content(
    result: Any, extension: str, top: int | None, study: Study | None, about: str | None
) -> Iterable[bytes]:
    if top is not None and top < 0:
        raise InputError(f"top must be 0 or more, not {top}.")
    if isinstance(result, Study):
        return [project_bytes(Project(result))]
    if isinstance(result, Report):
        return [result.html.encode()]
    if extension == "gmt":
        return [gmt_bytes(result.regulons, result.symbols)]
    if extension in ("tsv", "csv"):
        about = ""
    elif about is None:
        about = _made_by(result, study)
    if extension == "html":
        return [_page(result, top, about)]
    if isinstance(result, Network):
        if study is None or extension == "sif":
            table = result.edges(top)
        else:
            table = _with_reasons(result, top, study_for_networks(study).dataset)
    elif isinstance(result, Prior):
        table = as_written(result.edges, result.motifs)
    elif isinstance(result, ExperimentResult):
        table = result.main_table
    else:
        field = _TABLES.get(type(result))
        table = result if field is None else getattr(result, field)
        by_sample = isinstance(result, Activities) and result.effects is None
        if study is not None and not by_sample:
            table = with_gene_names(table, study.dataset)
    return table_chunks(table, extension, about)


def _made_by(result: Any, study: Study | None) -> str:
    if isinstance(result, pd.DataFrame):
        unmarked = "" if study is None else provenance_text(study)  # it may be the user's own table
        return str(result.attrs.get("made_by", unmarked))
    if isinstance(result, Prior):
        return provenance_text(Study("", prior=result))
    if isinstance(result, Network):
        used = replace(study or Study(""), prior=result.prior)
        return provenance_text(used, result.provenance)
    return str(result.made_by)


def _with_reasons(network: Network, top: int | None, dataset: Dataset | None) -> pd.DataFrame:
    estimate = None
    if dataset is not None and runs_automatically(dataset, network):
        estimate = estimate_for(dataset, network)
    return describe_edges(network, network.matrix.best(top), dataset, estimate)


def _page(result: Network | ExperimentResult, top: int | None, about: str) -> bytes:
    from grncore.plots.experiments import experiment_page
    from grncore.plots.pages import network_page

    if isinstance(result, ExperimentResult):
        return experiment_page(result, about)
    return network_page(result.top(top), about=about)
