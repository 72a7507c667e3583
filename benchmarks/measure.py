"""Runs each contender in a process of its own, and sets out what was measured."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor

from benchmarks.cases import CASES
from benchmarks.contenders import Sampled, sample_targets
from benchmarks.process import apart, peak_megabytes
from grncore.evaluate import score
from grncore.model import Network, Prior, Study
from grncore.model.arrays import Array

COLUMNS = ("Data", "Tool", "Seconds", "Ratio", "Peak MB", "AUPR", "AUROC", "Sample AUPR", "Note")
LEGEND = """\
Ratio is a row's time over that of the first row on the same data. Peak MB is the main process,
data and imports included; a peer's worker processes are not counted. Where a peer ran on a sample
of the genes, Sample AUPR scores every tool on the edges into that sample alone."""


class Measurement(NamedTuple):
    """Scores that do not apply are NaN."""

    seconds: float
    megabytes: float
    aupr: float
    auroc: float
    sample_aupr: float
    note: str


def measure(name: str, tool: str, cores: int, sample: float) -> Measurement:
    """One contender of one case, in this process. `sample` multiplies the case's `targets`."""
    case = CASES[name]
    contender, seconds, scores = case.contenders[tool], 0.0, []
    for study in case.studies():
        assert study.gold is not None, f"{study.name} has no gold standard"
        targets = sample_targets(study, case.targets * sample, cores)
        network, taken, note = contender(study, cores, targets)
        exclude = None if case.count_prior else study.prior
        whole = score(network, study.gold, exclude=exclude)
        figures = [whole.aupr, whole.auroc, np.nan]
        if len(targets) < len(network.genes):
            figures[2] = score(network, _gold_into(study, network, targets), exclude=exclude).aupr
            if isinstance(contender, Sampled):
                figures[:2] = np.nan, np.nan
        seconds += taken
        scores.append(figures)
    aupr, auroc, sample_aupr = np.mean(scores, axis=0)
    return Measurement(seconds, peak_megabytes(), aupr, auroc, sample_aupr, note)


def _measure_apart(name: str, tool: str, cores: int, sample: float) -> Measurement:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # keeps a peer's messages out of the table
    try:
        return measure(name, tool, cores, sample)
    finally:
        # This process could not end while a peer's idle workers live.
        get_reusable_executor(reuse=True).shutdown()


def _gold_into(study: Study, network: Network, targets: Array) -> Prior:
    """The gold standard for some targets."""
    assert study.gold is not None
    genes = pd.Index(network.genes)[targets]
    edges, non_edges = (
        t[t["target"].isin(genes)] for t in (study.gold.edges, study.gold.non_edges)
    )
    return replace(study.gold, edges=edges, non_edges=non_edges)


def case_rows(name: str, cores: int, sample: float) -> Iterator[tuple[str, ...]]:
    """The table's rows for a case, as each is measured."""
    case, first = CASES[name], np.nan
    for place, tool in enumerate(case.contenders):
        data = case.title if place == 0 else ""
        try:
            found = apart(_measure_apart, name, tool, cores, sample)
        except ModuleNotFoundError as error:
            yield (data, tool, *[""] * 6, f'not run: no {error.name}; pip install ".[peers]"')
            continue
        first = found.seconds if place == 0 else first
        sizes = (found.seconds, found.seconds / first, found.megabytes)
        scores = (found.aupr, found.auroc, found.sample_aupr)
        yield (
            data,
            tool,
            *(f"{size:,.0f}" if size >= 100 else f"{size:.3g}" for size in sizes),
            *("" if np.isnan(figure) else f"{figure:.3f}" for figure in scores),
            found.note,
        )
