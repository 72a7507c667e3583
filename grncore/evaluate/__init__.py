"""Scores against a gold standard, hold-outs, the prior's audit, and the papers' experiments."""

from grncore.evaluate.scoring import METRICS, Scores, curves, radar_values, score
from grncore.evaluate.splits import split_prior
from grncore.evaluate.wrong import count_relatives, wrong_edges

__all__ = [
    "METRICS",
    "Scores",
    "count_relatives",
    "curves",
    "radar_values",
    "score",
    "split_prior",
    "wrong_edges",
]
