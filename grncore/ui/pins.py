"""Results that the user has set aside to compare."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from grncore.model import Network
from grncore.model.arrays import Array
from grncore.model.prior import PAIR
from grncore.model.settings import describe_settings
from grncore.refinement import ALGORITHMS, RefinementSettings
from grncore.ui.answer import Answer
from grncore.ui.choices import NORMAL
from grncore.ui.question import method_title

MOST_PINS = 6


@dataclass(frozen=True, eq=False)
class Packed:
    """A cut network without its empty cells, which at genome scale are nearly all of it."""

    frame: Network
    cells: tuple[Array, Array]
    scores: Array
    signs: Array

    @classmethod
    def of(cls, network: Network) -> Self:
        cells, nothing = network.ranked(), np.empty((0, 0))
        frame = replace(network, scores=nothing, signs=nothing, evidence={}, removed=None)
        return cls(frame, cells, network.scores[cells], network.signs[cells])

    def unpack(self) -> Network:
        shape = (len(self.frame.regulators), len(self.frame.genes))
        scores, signs = np.zeros(shape), np.zeros(shape, np.int8)
        scores[self.cells], signs[self.cells] = self.scores, self.signs
        return replace(self.frame, scores=scores, signs=signs)

    @cached_property
    def edges(self) -> pd.DataFrame:
        return self.unpack().edges()[[*PAIR, "score", "sign"]]


@dataclass(frozen=True, eq=False)
class Pin:
    """`held_out` is the same result from half of the prior, where there was no gold standard."""

    network: Packed
    held_out: Packed | None

    @classmethod
    def of(cls, answer: Answer) -> Self:
        judged = answer.judgement
        held_out = Packed.of(judged.network) if judged and judged.held_out else None
        return cls(Packed.of(answer.network), held_out)


def describe(answer: Answer) -> str:
    """A name for a result: "BBSR, g 1.6, Advanced, top 150"."""
    question = answer.question
    parts = [method_title(question.method)]
    if question.variant == NORMAL:
        parts.append("no prior")
    elif question.weight:
        parts.append(f"{question.weight_label} {question.settings[question.weight]:g}")
    if acting := ALGORITHMS.get(question.variant):
        parts.append(question.label(question.variant))
        parts += [
            f"{entry.label} {question.refinement[entry.name]:g}"
            for entry in describe_settings(RefinementSettings)
            if entry.name in acting and question.refinement[entry.name] != entry.default
        ]
    if answer.top is not None:
        parts.append(f"top {answer.top:,}")
    if question.variant != NORMAL and question.prior is not question.study.prior:
        parts.append("edited prior")
    return ", ".join(parts)
