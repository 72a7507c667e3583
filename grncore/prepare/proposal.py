"""Proposes a design from the sample table: by its structure first, and by its names second.

A column is *nested* if each of its values lies in one group, as patients and controls do. It is
*crossed* if its values span the groups, as a donor's treated and untreated samples do.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import Dataset, InputError, name_some
from grncore.model.arrays import Array
from grncore.model.design import AUTO, REST, Design, are_cells
from grncore.model.labels import BLANK, as_label, group_labels
from grncore.read.vocabulary import CONTROL_LABELS, CONTROL_WORDS, label_key, sample_kind

MOST_LEVELS = 50  # of a column that is proposed for groups or strata
MANY_A_LEVEL = 20  # so many samples of one label and group are cells, whatever their values
MOST_UNNAMED_COVARIATES = 2
# In order of choice. None is a column whose name says nothing.
_GROUP_KINDS = ("treatment", "dose", "origin", None, "cell type", "library", "trait")
_STRATUM_KINDS = ("cell type", "origin", "treatment")
_UNIT_KINDS = ("subject", "series", "replicate", "library", None, "batch", "technical")
_TREND_KINDS = ("pseudotime", "time", "dose")
_BIOLOGY = (*_STRATUM_KINDS, *_TREND_KINDS, "trait")
_COUNTER = re.compile(r"(?i)((bio)?rep(licate)?|b?r)?[\W_]?\d+")
_FLAGS = ("0", "no", "false")


class Question(NamedTuple):
    """A part of the design with several readings. The proposal has taken the first."""

    part: str
    choices: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Proposal:
    """What the sample table suggests. `propose_design` makes it.

    Parameters
    ----------
    design : Design or None
        None if the table shows nothing to compare.
    sentence : str
        The design in words.
    questions : tuple of Question
        Where the table allows readings that would give different conclusions.

    Examples
    --------
    >>> grncore.propose_design(grncore.load_example("bsubtilis")).design
    Design(groups='treatment', reference='control', within='medium')
    """

    design: Design | None = None
    sentence: str = ""
    questions: tuple[Question, ...] = ()

    def settled(self) -> Design:
        """The design, or an error that asks what is unclear."""
        if self.questions:
            raise InputError(" ".join(question.text for question in self.questions))
        if self.design is None:
            raise InputError("The sample table shows nothing to compare. Name the groups.")
        return self.design


class _Column(NamedTuple):
    """`codes` number its labels, over the samples that are compared.

    It `is_counter` if its labels only count, as 1 and 2 or rep1 and rep2 do.
    """

    name: str
    kind: str | None
    codes: Array
    is_number: bool
    is_counter: bool
    has_control: bool

    @property
    def levels(self) -> int:
        return _levels(self.codes)


def propose(
    dataset: Dataset,
    *,
    groups: str | None = None,
    reference: object = AUTO,
    unit: str | None = AUTO,
    within: str | None = AUTO,
    interaction: str | None = None,
    adjust: str | Sequence[str] | None = AUTO,
    trend: str | None = None,
) -> Proposal:
    """What is stated is kept, and what is `AUTO` is proposed. So are groups or a trend."""
    if groups is None and trend is None:
        covariates = [adjust] if isinstance(adjust, str) else adjust or ()
        batches = [dataset.batch, dataset.removed_batch]
        groups, trend = _first_question(dataset, [unit, within, interaction, *covariates, *batches])
        if groups is None and trend is None:
            return Proposal()
    parts = {"reference": reference, "unit": unit, "within": within, "adjust": adjust}
    stated: dict = {part: value for part, value in parts.items() if value != AUTO}
    if reference == REST and groups is not None:
        has_such_group = REST in group_labels(dataset.samples, groups)[0].categories
        stated["reference"] = REST if has_such_group else None
    design = Design(groups, interaction=interaction, trend=trend, **stated)
    design.check(dataset.samples)

    questions: list[Question] = []
    if groups is not None and "reference" not in stated:
        design = replace(design, reference=_reference(dataset, groups, questions))
    layout = _Layout(dataset, design)
    if "within" not in stated and interaction is None:
        design = replace(design, within=layout.strata(design))
    if "unit" not in stated:
        design = replace(design, unit=layout.unit(design, questions))
    else:
        layout.decline_unit(design)
    if "adjust" not in stated:
        design = replace(design, adjust=layout.covariates(design))
    if (
        dataset.removed_batch in dataset.sample_table
        and dataset.removed_batch not in design.columns
    ):
        # Removing a batch used up degrees of freedom, which a test must still count.
        design = replace(design, adjust=(*design.adjust, str(dataset.removed_batch)))
    return Proposal(design, design.describe(dataset), tuple(questions))


def controls(names: Iterable[str], *, are_cell_types: bool = False) -> list[str]:
    """The labels that most plainly name a control. WT_mock does so more than WT_treated."""

    def plainness(name: str) -> float:
        key = label_key(name)
        if CONTROL_WORDS.fullmatch(key):
            return 4 if key.startswith("c") else 3
        if are_cell_types:
            return 0
        if CONTROL_LABELS.fullmatch(key):
            return 2.5
        words = re.findall(r"[^\W\d_]+|\d+[a-z]*", re.sub("wild.type", "wt", name.casefold()))
        count = sum(bool(CONTROL_WORDS.fullmatch(word)) for word in words)
        if count and any(CONTROL_LABELS.fullmatch(word) for word in words):
            return count + 0.25
        return count

    scores = {name: plainness(name) for name in names}
    best = max(scores.values(), default=0)
    return [name for name, score in scores.items() if score == best > 0]


def _reference(dataset: Dataset, groups: str, questions: list[Question]) -> str | None:
    labels = group_labels(dataset.samples, groups)[0].categories
    names = [name for name in labels if name != BLANK]
    if len(names) == 1:
        return BLANK
    found = controls(names, are_cell_types=sample_kind(groups) == "cell type")
    if len(found) == len(names):  # a word that all of them share marks none
        return None
    if len(found) > 1:
        text = (
            f"Which {groups} is the control: {name_some(found, 8)}? Name it as the reference, or "
            f"name {REST} to compare each group with all the others."
        )
        questions.append(Question("reference", tuple(found), text))
    return found[0] if found else None


def _columns(table: pd.DataFrame, batch: str | None) -> list[_Column]:
    """The plainest first: those of a known kind, and then those with the shortest labels.

    So of two columns that say the same, such as `treatment` and GEO's `characteristics_ch1`, the
    plain one is taken. The order in the file never decides.
    """
    ranked = []
    for title, values in table.items():
        name, (codes, distinct) = str(title), pd.factorize(values)
        labels = [as_label(label) for label in distinct[:MOST_LEVELS]]
        kind = "batch" if name == batch else sample_kind(name)
        is_number = values.dtype.kind in "iuf"
        found = controls(labels, are_cell_types=kind == "cell type")
        has_control = 0 < len(found) < len(labels) and found[0].casefold() not in _FLAGS
        rank = kind is None, max(map(len, labels), default=0), name.casefold()
        if kind in ("subject", "replicate"):  # samples without a donor do not share one
            codes = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
        is_counter = all(map(_COUNTER.fullmatch, labels))
        if kind == "cell type" and has_control:  # as a column `label` may be either
            kind = "treatment"
        elif is_counter and label_key(name).startswith("experiment"):
            kind = "technical"
        ranked.append((rank, _Column(name, kind, codes, is_number, is_counter, has_control)))
    return [column for _, column in sorted(ranked, key=lambda entry: entry[0])]


def _first_question(dataset: Dataset, taken: list[str | None]) -> tuple[str | None, str | None]:
    """The groups or else the trend that the experiment was most likely made to test."""
    table = dataset.sample_table
    columns = [column for column in _columns(table, dataset.batch) if column.name not in taken]
    named = [c for c in columns if c.kind in ("treatment", "origin") and c.has_control]
    ranked, trends = [], []
    for column in columns:
        values, kind = table[column.name], column.kind
        levels = values.nunique()
        if kind in _TREND_KINDS and column.is_number and levels > 2:
            trends.append(column.name)
        elif 1 < levels <= min(MOST_LEVELS, values.count() / 2):
            if kind in (None, "library", "technical") and column.has_control:
                # WT_1 and KO_1 only say again what a column of genotypes does.
                if any(_nested(column.codes, other.codes) for other in named):
                    continue
                kind = "treatment"
            elif kind == "time":
                kind = "dose"
            if kind in _GROUP_KINDS and not (column.is_number and kind is None):
                rank = _GROUP_KINDS.index(kind), not column.has_control, column.kind is None
                ranked.append(((*rank, column.is_counter, levels), kind, column.name))
    if not ranked:
        return None, next(iter(trends), None)
    _, kind, name = min(ranked, key=lambda entry: entry[0])
    if trends and kind != "treatment" and table[trends[0]].notna().mean() > 0.5:
        return None, trends[0]
    return name, None


class _Layout:
    """How the table's other columns lie across the groups, or across the steps of a trend."""

    def __init__(self, dataset: Dataset, design: Design) -> None:
        labels = group_labels(dataset.samples, design.tested)[0]
        used = np.asarray((labels != BLANK) | (design.reference == BLANK))
        self.groups = labels.codes[used]
        self.are_cells = are_cells(dataset)
        self.columns = {c.name: c for c in _columns(dataset.sample_table[used], dataset.batch)}
        # Cell types lie along a pseudotime, and allowing for them would take away its trend.
        tested = self.columns[design.tested]
        self.follows_types = tested.kind in ("cell type", "pseudotime") or (
            design.trend is not None and tested.levels > MOST_LEVELS
        )

    def strata(self, design: Design) -> str | None:
        """A second factor, such as the cell type or the genotype, with replicates of its own."""
        if self.columns[design.tested].kind == "cell type":
            return None
        found = [
            column
            for column in self._free(design)
            if column.kind in _STRATUM_KINDS
            and column.levels <= MOST_LEVELS
            and _crossed_share(column.codes, self.groups) > 0.5
            and _typical_size(column.codes, self.groups) >= 2
        ]
        found.sort(key=lambda c: (_STRATUM_KINDS.index(c.kind), c.is_counter, c.levels))
        return found[0].name if found else None

    def unit(self, design: Design, questions: list[Question]) -> str | None:
        conditions = self._conditions(design)
        found = [column for column in self._free(design) if self._could_be_unit(column, conditions)]
        if not found:
            return None

        def preference(column: _Column) -> tuple[int, int]:
            kind = column.kind if column.kind in _UNIT_KINDS else None
            return _UNIT_KINDS.index(kind), column.levels

        best, *others = sorted(found, key=preference)
        if best.kind == "subject":
            return best.name
        replicates = _joined(best.codes, conditions)
        for other in others:  # a library for each donor and group: the donor pairs them
            if other.levels < best.levels and _same(_joined(other.codes, conditions), replicates):
                best = other
        rivals = [
            other.name
            for other in others
            if not _nested(other.codes, best.codes)
            and other.kind not in ("batch", "technical")
            and (other.kind == best.kind or _nested(other.codes, self.groups))
        ]
        # A score or a stage may lie inside the groups too, but has samples in uneven numbers.
        sizes = np.bincount(replicates)
        is_doubtful = best.kind is None and sizes.min() < sizes.max() < MANY_A_LEVEL
        if rivals or (is_doubtful and not self.are_cells):
            choices = (best.name, *rivals)
            text = (
                f"Which column names the donor, animal or pair: {name_some(choices, 8)}? Name it "
                "as the unit, or set the unit to none if all samples are independent."
            )
            questions.append(Question("unit", choices, text))
        return best.name

    def decline_unit(self, design: Design) -> None:
        """The unit that the user passed over must not pair the samples as a covariate."""
        declined = self.unit(replace(design, unit=None), [])
        if declined and declined != design.unit and self.columns[declined].kind != "batch":
            del self.columns[declined]

    def covariates(self, design: Design) -> tuple[str, ...]:
        """The batches, and other columns that every group shares, while replicates last."""
        conditions = self._conditions(design)
        free, replicates = self._free(design), len(conditions)
        blocks = [self.columns[name].codes for name in (design.within, design.interaction) if name]
        if design.unit is not None:
            units = self.columns[design.unit].codes
            replicates = _levels(_joined(units, conditions))
            if _crossed_share(units, self.groups) == 1:
                blocks.append(units)
        crossed = [
            column
            for column in free
            if column.kind not in ("batch", "cell state")
            and not (column.is_number and column.kind is None)
            and column.levels <= MOST_LEVELS
            and _crossed_share(column.codes, self.groups) > 0.8
        ]
        if self.are_cells or sum(c.kind is None for c in crossed) > MOST_UNNAMED_COVARIATES:
            crossed = [column for column in crossed if column.kind is not None]
        chosen, spare = [], (replicates - _levels(conditions)) / 2
        for column in [*(column for column in free if column.kind == "batch"), *crossed]:
            if any(_nested(block, column.codes) for block in blocks):
                continue
            is_inside_units = design.unit is not None and not _nested(
                _joined(units, conditions), column.codes
            )
            cost = 0 if is_inside_units else column.levels - 1
            if column.kind == "batch" or cost <= spare:
                chosen.append(column.name)
                blocks.append(column.codes)
                spare -= cost
        return tuple(chosen)

    def _free(self, design: Design) -> list[_Column]:
        """The columns with no part yet, in which samples share labels."""
        return [
            column
            for name, column in self.columns.items()
            if name not in design.columns
            and column.kind != "bookkeeping"
            and 1 < column.levels < len(self.groups)
            and not (self.follows_types and column.kind == "cell type")
            and not self._only_counts(column, design)
        ]

    def _only_counts(self, column: _Column, design: Design) -> bool:
        """Replicate 1 of one group has nothing to do with replicate 1 of another.

        Unless it is followed over time, or several samples that differ in nothing else share it.
        """
        if column.kind != "replicate" or not column.is_counter:
            return False
        if design.trend is not None and self.columns[design.trend].kind != "dose":
            return False
        biology = [other.codes for other in self.columns.values() if other.kind in _BIOLOGY]
        alike = _joined(self._conditions(design), *biology)
        return not self.are_cells and _typical_size(column.codes, alike) == 1

    def _conditions(self, design: Design) -> Array:
        factors = [self.columns[name].codes for name in (design.within, design.interaction) if name]
        return _joined(self.groups, *factors)

    def _could_be_unit(self, column: _Column, conditions: Array) -> bool:
        if column.kind == "subject":
            return True
        size = _typical_size(column.codes, conditions)
        is_many = size >= MANY_A_LEVEL
        if (self.are_cells or is_many) and column.kind == "library":
            return True
        by_group = pd.Series(column.codes).groupby(self.groups)
        if by_group.nunique().min() < 2 or self._restates_another(column):
            return False
        is_nested = _nested(column.codes, self.groups) and size >= 2
        if column.is_number and column.kind is None:
            return is_nested
        are_pooled_cells = self.are_cells and size > 1
        if is_nested:
            is_origin = column.kind == "origin" and not (is_many or are_pooled_cells)
            return column.kind in _UNIT_KINDS or is_origin
        if column.kind in ("batch", "technical") and not are_pooled_cells:
            return False
        if is_many or are_pooled_cells:  # two labels of no known kind are likelier a flag
            return column.kind in _UNIT_KINDS and (column.kind is not None or column.levels > 2)
        if column.kind == "replicate" and size >= 2:  # its samples are technical replicates
            return True
        is_once = _levels(_joined(column.codes, conditions)) == len(conditions)
        return is_once and _crossed_share(column.codes, self.groups) >= 0.5

    def _restates_another(self, column: _Column) -> bool:
        """Whether it only joins the group to a label such as the cell type, as in B_treated."""
        return any(
            other.kind in _BIOLOGY
            and other.name != column.name
            and column.kind is None
            and _same(_joined(other.codes, self.groups), column.codes)
            for other in self.columns.values()
        )


def _levels(codes: Array) -> int:
    return len(pd.unique(codes))


def _joined(*columns: Array) -> Array:
    """A code for each combination of labels."""
    joined = np.zeros(len(columns[0]), int)
    for codes in columns:
        joined = pd.factorize(joined * len(joined) + pd.factorize(codes)[0])[0]
    return joined


def _nested(inner: Array, outer: Array) -> bool:
    return _levels(_joined(inner, outer)) == _levels(inner)


def _same(first: Array, second: Array) -> bool:
    return _nested(first, second) and _nested(second, first)


def _typical_size(codes: Array, groups: Array) -> float:
    """How many samples share a label and a group."""
    return float(np.median(np.bincount(_joined(codes, groups))))


def _crossed_share(codes: Array, groups: Array) -> float:
    """The share of samples whose label is found in more than one group."""
    is_crossed = pd.Series(groups).groupby(codes).transform("nunique") > 1
    return float(np.mean(is_crossed & (codes >= 0)))
