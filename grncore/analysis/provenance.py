"""Which data and settings made a result, for the files that it is saved in."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from grncore import __version__
from grncore.model import Pipeline, Prior, Study
from grncore.model.messages import counted
from grncore.model.settings import describe_settings
from grncore.pipeline import method_of
from grncore.refinement import ALGORITHMS, RefinementSettings

CHECKSUM_LENGTH = 6


def provenance_text(study: Study | None, pipeline: Pipeline | None = None, **settings: Any) -> str:
    """One short line, since a table holds it on every row. `settings` are any other analysis's.

    A setting at its default is left out: the version says what that is. The checksums are of the
    values as they were read, so they tell two files of one name apart.
    """
    parts = [f"grncore {__version__}"]
    if study is not None:
        data = study.dataset or study.contrasts
        checksum = "" if data is None else _checksum(data.fingerprint)
        if study.name or checksum:
            parts.append(f"data: {study.name or 'unnamed'}{checksum}")
        if study.outside is not None:
            parts.append(f"network: {_edge_count(study.outside.edge_count)}")
        if study.prior is not None:
            parts.append(f"prior: {_edges(study.prior)}")
        if study.gold is not None:
            parts.append(f"gold standard: {_edges(study.gold)}")
    if pipeline is not None:
        settings = _keywords(pipeline) | settings
    if given := settings_text(settings):
        parts.append(given)
    return " ".join("; ".join(parts).split())


def settings_text(settings: Mapping[str, Any]) -> str:
    """Without commas, which would put all the text of a CSV in quotes."""
    words = []
    for name, value in settings.items():
        if isinstance(value, list | tuple):
            value = "+".join(map(str, value))
        if value not in (None, ""):
            words.append(f"{name}={value}")
    return " ".join(words)


def marked(table: pd.DataFrame, made_by: str) -> pd.DataFrame:
    """A plain table carries the text among its ``attrs``, where `save` looks for it."""
    table.attrs["made_by"] = made_by
    return table


def _edge_count(count: int) -> str:
    return counted(count, "edge").replace(",", "")  # a comma would put a CSV's text in quotes


def _edges(prior: Prior) -> str:
    size = _edge_count(len(prior.pairs))
    if named := [source for source in prior.sources if source not in ("prior", "gold")]:
        size += f" from {' and '.join(named)}"
    return size + _checksum(prior.fingerprint)


def _checksum(fingerprint: str) -> str:
    return f" [{fingerprint[:CHECKSUM_LENGTH]}]"


def _keywords(pipeline: Pipeline) -> dict[str, Any]:
    method, acting = method_of(pipeline), ALGORITHMS.get(pipeline.algorithm or "", ())
    weights = {name: value for name, value in pipeline.refinement.items() if name in acting}
    return {
        "method": pipeline.method,
        **(_changed(method.settings, pipeline.settings) if method else pipeline.settings),
        "use_prior": False if method and not pipeline.use_prior else None,
        "top": pipeline.top,
        "algorithm": pipeline.algorithm,
        **_changed(RefinementSettings, weights),
        "keep": pipeline.keep,
        "seed": pipeline.seed,
    }


def _changed(declared: type, values: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {entry.name: entry.default for entry in describe_settings(declared)}
    return {name: value for name, value in values.items() if value != defaults.get(name)}
