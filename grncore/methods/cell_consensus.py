"""The consensus for many cells: four rankings from sums over all of them, in equal parts.

Two look across all cells, where the regulators that set cell types apart show. Two look among
cells of one type, where the markers of a type no longer pass for each other's regulators.
"""

import numpy as np

from grncore.methods.method import Problem, Ranking
from grncore.methods.shared.cells import summarise_cells
from grncore.model import Notice
from grncore.model.arrays import Array
from grncore.numerics.ranks import neg_log_rank


def rank_by_cells(problem: Problem) -> Ranking:
    key = (problem.dataset.fingerprint, "consensus of cells")
    return problem.run.cached(key, lambda: _rank(problem))


def _rank(problem: Problem) -> Ranking:
    dataset = problem.dataset
    cells = summarise_cells(dataset, problem.run)
    evidence = {
        "across_types": _against_background(cells.overall),
        "within_types": _against_background(cells.within),
        "module": np.abs(cells.module),
    }
    evidence["module"][dataset.self_pairs] = 0
    scores = neg_log_rank(cells.overall)
    for values in evidence.values():
        scores += neg_log_rank(values)
    scores /= 1 + len(evidence)
    text = f"Edges are ranked over all {len(dataset.samples):,} cells, allowing for their depth"
    if cells.types > 1:
        text += f", across and within {cells.types} clusters"
    notices = [Notice(f"{text}.")]
    if dataset.samples.perturbations or not dataset.samples.steady.all():
        text = "With this many cells, their times and perturbations are not used. A subset's are."
        notices.append(Notice(text, warning=True))
    return Ranking(scores, None, evidence, tuple(notices))


def _against_background(r: Array) -> Array:
    """|r| over its usual size for this regulator and for this gene, as CLR does."""
    squares = r * r
    usual = (squares.mean(axis=1, keepdims=True) + squares.mean(axis=0)) / 2
    return np.sqrt(squares / np.maximum(usual, 1e-20))
