"""Chooses the regulator and the target column of a list of edges."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.read.edges.layouts import EdgeLayout, columns_named
from grncore.read.matching import Matcher
from grncore.read.names import gene_key
from grncore.read.questions import OtherFiles, question
from grncore.read.table import Table, are_ids, has_fractions
from grncore.read.vocabulary import (
    MAY_BE_SIGN,
    NO_GENES,
    REGULATOR_TITLES,
    SCORE_TITLES,
    SIGN_TITLE,
    TARGET_TITLES,
)

_ROWS_JUDGED, _COLUMNS_JUDGED = 400, 40
_FAR_BETTER = 1.25
_CHROMOSOME = re.compile(r"chr(\d+|[IVXYM]+)(_.*)?")
_FIRST_NAME = re.compile(r"[\w.\-]+")


@dataclass(frozen=True)
class KnownGenes(OtherFiles):
    """What the other files say: the genes of the data, if any, and the listed regulators' keys."""

    matcher: Matcher | None = None
    regulators: Set[str] = frozenset()

    @question
    def has_genes(self) -> bool:
        return self.matcher is not None

    @question
    def match(self, names: Sequence[str]) -> dict[str, str]:
        return self.matcher.match(names, merge_case=True) if self.matcher else {}

    def among(self, names: Sequence[str]) -> Array:
        """Whether each name is a known gene."""
        matched = self.match([name for name in names if name])
        return np.array([name in matched for name in names], bool)

    def share(self, table: Table, column: int) -> float:
        """The share of the column's filled cells that are, or start with, a known gene."""
        if not self.has_genes():
            return 0
        cells = table.names(column)
        names = cells.categories.tolist()
        first = [found[0] if (found := _FIRST_NAME.search(name)) else "" for name in names]
        forms = names + first + [name.partition("_")[0] for name in first]
        known = np.logical_or.reduce(self.among(forms).reshape(3, -1))[cells.codes]
        return float(known.sum() / max(1, (cells != "").sum()))

    def gene_columns(self, table: Table, columns: Sequence[int]) -> dict[int, float]:
        """The columns with known genes, and their shares. Of an id and a symbol, the first."""
        shares = {column: share for column in columns if (share := self.share(table, column))}
        if len(shares) < 2:
            return shares
        genes: dict[int, Array] = {}
        for column in shares:
            cells = table.names(column)
            matched = self.match(cells.categories.tolist())
            named = np.array([matched.get(name, "") for name in cells.categories])[cells.codes]
            same = (((named == other) & (named != "")).mean() for other in genes.values())
            if max(same, default=0) < 0.8 * shares[column]:
                genes[column] = named
        return {column: shares[column] for column in genes}

    def listed(self, names: pd.Categorical) -> int:
        """How many of these are in the regulator list, counting repeats. For questions only."""
        if not self.regulators:
            return 0
        is_listed = np.array([gene_key(name) in self.regulators for name in names.categories])
        return int(is_listed[names.codes].sum())


def sample_rows(table: Table) -> Table:
    return table.rows(np.arange(len(table)) % (1 + len(table) // _ROWS_JUDGED) == 0)


def matching(table: Table, patterns: Sequence[str]) -> list[int]:
    """The columns whose names fit one of the patterns, those of the first pattern first."""
    keys = list(enumerate(table.keys))
    found = (
        c for pattern in map(re.compile, patterns) for c, key in keys if pattern.fullmatch(key)
    )
    return list(dict.fromkeys(found))


def named_ends(table: Table) -> tuple[int, int] | None:
    """The regulator's and the target's column, if the header or the user names them."""
    regulator = table.find("regulator")
    target = table.find("target", [regulator])
    if regulator is None or target is None:
        return None
    if regulator > 0 and not table.file.columns:
        _, (row_names, regulators) = table.numbers([0, regulator])
        if row_names.any() and not regulators.any():
            return None  # TF or Gene1 is the name of a gene here, above numbers in a matrix
    return regulator, target


def choose_ends(table: Table, layout: EdgeLayout, known: KnownGenes) -> tuple[int, int]:
    """Of the columns that are named for an end, or else of all, those with the data's genes."""
    sample = sample_rows(table)
    regulators = _named(table, "regulator", layout.regulator, REGULATOR_TITLES)
    targets = _named(table, "target", layout.target, TARGET_TITLES)
    if "target" in table.file.columns and "regulator" not in table.file.columns:
        regulators = [column for column in regulators if column not in targets]
    elif regulators and regulators == targets and "target" in table.file.columns:
        cause = "The regulator and the target cannot be the same column."
        raise table.log.error(cause, option="target")
    targets = [column for column in targets if column not in regulators]
    if regulators and table.keys[regulators[0]] == "regulator":
        targets.sort(key=lambda column: table.keys[column] != "target")  # before target_symbol
    regulator, target = (_best(sample, c, known) if c else None for c in (regulators, targets))
    ends = [column for column in (regulator, target) if column is not None]
    free = _free_columns(sample, [*regulators, *targets])
    chosen = layout.tool or table.file.columns
    if regulator is not None and target is not None and (chosen or not free):
        return regulator, target
    shares = known.gene_columns(sample, ends + free) if ends or len(free) > 2 else {}
    others = sorted(set(shares) - set(ends), key=lambda c: (-round(shares[c], 1), c))
    if regulator is not None and target is not None:
        # A column called source may name a database, while another holds the genes.
        if others and shares[others[0]] > 0.5 and (regulator in shares) != (target in shares):
            return (regulator, others[0]) if regulator in shares else (others[0], target)
        return regulator, target
    if unused := [c for c in others[2 - len(ends) :] if shares[c] > 0.5]:
        titles = name_some(map(table.title, unused))
        table.log.note(f"These columns hold genes too, and were not used: {titles}.", warning=True)
    # In a wide table, a column that neither its name nor its genes speak for is no regulator.
    if not (target is not None and known.has_genes() and table.width > 3):
        others += [column for column in free if column not in others]
    if regulator is not None and others:
        return regulator, others[0]
    if target is not None and others:
        return others[0], target
    return _unnamed_ends(sample, others[:2], target, known)


def _unnamed_ends(
    sample: Table, pair: list[int], target: int | None, known: KnownGenes
) -> tuple[int, int]:
    """The first column has the regulators, unless the regulator list speaks for the second."""
    if target is not None and sample.width > 1:
        raise sample.log.error(
            f"It names genes, in the column {sample.title(target)}, but no regulator. If they "
            "are the targets of one regulator, add a column TF that holds its name.",
            option="regulator",
        )
    if len(pair) < 2:
        raise sample.log.error(
            "It has one column of names, where edges need two: a regulator and a target on "
            "each row."
        )
    first, second = sorted(pair)
    if all(map(_CHROMOSOME.fullmatch, sample.names(first).categories)):
        raise sample.log.error(
            "It holds places in a genome, as a BED file does. Give each place's gene and its "
            "regulator, in columns headed target and TF."
        )
    is_reversed = _is_reversed(known, sample.names(first), sample.names(second))
    return (second, first) if is_reversed else (first, second)


@question
def _is_reversed(known: KnownGenes, first: pd.Categorical, second: pd.Categorical) -> bool:
    return known.listed(second) > max(len(second) / 2, 2 * known.listed(first))


def _named(table: Table, role: str, in_layout: str, patterns: Sequence[str]) -> list[int]:
    if role in table.file.columns:
        return [column for column in [table.find(role)] if column is not None]
    return columns_named(table, in_layout) or matching(table, patterns)


def _best(sample: Table, columns: list[int], known: KnownGenes) -> int:
    """The first column, unless another holds far more of the data's genes."""
    if len(columns) == 1 or not known.has_genes():
        return columns[0]
    hits = [known.share(sample, c) * (sample.names(c) != "").sum() for c in columns]
    return next(
        c for c, count in zip(columns, hits, strict=True) if _FAR_BETTER * count >= max(hits)
    )


def _free_columns(sample: Table, taken: list[int]) -> list[int]:
    """The columns that may hold genes: those of text first, then those of whole numbers."""
    chosen = [sample.find(role) for role in ("score", "sign")]
    other_uses = matching(sample, (*SCORE_TITLES, SIGN_TITLE, MAY_BE_SIGN, NO_GENES.pattern))
    columns = [
        c
        for c in range(min(sample.width, _COLUMNS_JUDGED))
        if c not in (*taken, *chosen, *other_uses)
    ]
    values, is_text = sample.numbers(columns)
    row_numbers = sample.header is not None and not sample.header[0] and sample.width > 2
    free = [
        (not text.any() and column > 1, column)
        for column, numbers, text in zip(columns, values, is_text, strict=True)
        if text.any() or are_ids(numbers) or (column < 2 and not has_fractions(numbers))
    ]
    return [column for _, column in sorted(free) if column or not row_numbers]
