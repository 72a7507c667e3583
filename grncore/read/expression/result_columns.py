"""Whether a table holds the results of a test, and which columns make each of its contrasts."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.model.limits import MIN_SAMPLES
from grncore.read.edges.ends import named_ends, sample_rows
from grncore.read.expression.result_layouts import (
    GALAXY_HEADER,
    layout_keys,
    result_layout,
    spelled_out,
)
from grncore.read.expression.statistics import CHANGES, P_VALUES, Statistic, statistic_columns
from grncore.read.table import Table
from grncore.read.vocabulary import DIRECTIONS, MISSING, has_role, is_annotation, names_genes

EFFECTS = (*CHANGES, "signed", "statistic", "direction")
# More columns of fold changes than this, with no test beside them, are samples of log ratios.
MOST_BARE_CHANGES, MOST_BARE_COMPARISONS = 5, 12
_LEAST_OF_A_SIGN = 0.05
_MOST_UNKNOWN = 20
_MOST_MEANS = 3  # of two groups, and of both
_SAMPLES_CORRELATE = 0.8
_LEAST_P_VALUES = 10
_P_FALLS = -0.5  # its rank correlation with the size of a change
_VERSUS = re.compile(r"(?i:[\W_]v(s|ersus)?[\W_])|[^\W_]vs[^\W_]")
_RANKING_KEYS = ("t", "stat", "statistic", "z", "zscore")


class ResultColumns(NamedTuple):
    """`statistics` are the columns that have a role. `unknown` are the other ones of numbers."""

    table: Table
    statistics: dict[int, Statistic]
    words: list[int]
    unknown: list[int]

    def by_contrast(self) -> dict[str, dict[str, int]]:
        """For each contrast, the column of each role."""
        groups: dict[str, dict[str, int]] = {}
        for column, (role, contrast) in self.statistics.items():
            if role != "other":
                groups.setdefault(contrast, {}).setdefault(role, column)
        changed = {name: own for name, own in groups.items() if own.keys() & CHANGES}
        changed = changed or {name: own for name, own in groups.items() if own.keys() & EFFECTS}
        # A change without a test, beside one with a test, is another estimate of it.
        tested = {name: own for name, own in changed.items() if own.keys() - {*CHANGES}}
        if tested and len(changed) > 1:
            return tested
        if len(changed) != 1:
            return changed or groups
        [(name, own)] = changed.items()
        for other in (groups.get("", {}), *groups.values()):
            own = other | own
        return {name: own}


def result_columns(table: Table, may_be_a_sample: bool = False) -> ResultColumns | None:
    """None unless the table has results, and no samples beside them.

    One column of signed numbers is a ranking, unless it `may_be_a_sample` among several files.
    """
    titles = spelled_out(table.header or [""] * table.width)
    if table.header and titles != table.header:
        table = replace(table, header=titles)
    named = statistic_columns(titles)
    if not named and table.width > MOST_BARE_COMPARISONS + 3 and "score" not in table.file.columns:
        return None
    sample = sample_rows(table)
    values, is_text = sample.numbers(range(table.width))
    if table.header is None and _is_from_galaxy(values):
        return result_columns(replace(table, header=list(GALAXY_HEADER)))
    words = sorted(sample.word_columns(values, is_text))
    found = {column: role for column, role in named.items() if column not in words}
    unknown = [
        column
        for column in range(1, table.width)
        if not (column in found or column in words or is_annotation(titles[column]))
        and np.isfinite(values[column]).any()
    ]
    if "score" in table.file.columns and (chosen := table.find("score")) is not None:
        return ResultColumns(table, _with_choice(found, chosen), words, [])
    found |= _by_values(sample, values, found, unknown, may_be_a_sample)
    unknown = [column for column in unknown if column not in found]
    roles = [role for role, _ in found.values() if role != "other"]
    signed = [column for column in unknown if is_signed(values[column])]
    if not roles and (chances := _untitled_p_values(sample, values, unknown, signed)):
        return ResultColumns(table, dict.fromkeys(chances, Statistic("p")), words, signed)
    if len(unknown) >= MIN_SAMPLES and not result_layout(titles).roles:
        may_be_test = set(roles) & set(EFFECTS) or 0 < len(signed) < MIN_SAMPLES
        if not may_be_test or _are_samples([titles[column] for column in unknown], values[unknown]):
            return None
    if roles and set(roles) <= set(CHANGES):
        compared = all(_VERSUS.search(titles[c]) for c in found if found[c].role in CHANGES)
        if len(roles) > (MOST_BARE_COMPARISONS if compared else MOST_BARE_CHANGES):
            return None
    directions = [column for column in words if column and _says_direction(sample, column)]
    if directions and (roles or (not unknown and len(words) == 2 < len(table))):
        found[directions[0]] = Statistic("direction")
    has_effect = any(role in EFFECTS for role, _ in found.values())
    is_test = any(role in P_VALUES and (signed or not name) for role, name in found.values())
    return ResultColumns(table, found, words, signed) if has_effect or is_test else None


def _with_choice(found: dict[int, Statistic], chosen: int) -> dict[int, Statistic]:
    """The column that the user chose is the only effect. It keeps its contrast's p-values."""
    role, contrast = found.get(chosen, Statistic("statistic"))
    own = {
        column: Statistic(
            other.role if other.role in P_VALUES and other.contrast == contrast else "other",
            contrast,
        )
        for column, other in found.items()
    }
    return own | {chosen: Statistic("statistic" if role == "other" else role, contrast)}


def _by_values(
    table: Table,
    values: Array,
    found: dict[int, Statistic],
    unknown: list[int],
    may_be_a_sample: bool,
) -> dict[int, Statistic]:
    """Columns whose titles give a role only together with their values or their place."""
    titles = table.header or [""] * table.width
    signed = [column for column in unknown if is_signed(values[column])]
    if before := result_layout(titles).changes_before:
        first = range(1, layout_keys(titles).index(before))
        return {c: Statistic("change", titles[c]) for c in first if is_signed(values[c])}
    if any(role != "other" for role, _ in found.values()):
        return {}
    if len(unknown) == 1:
        [column] = unknown
        if table.file.extension == "rnk" or table.keys[column] in _RANKING_KEYS:
            return {column: Statistic("statistic")}
    if signed == unknown and all(_VERSUS.search(titles[column]) for column in signed):
        return {column: Statistic("change", titles[column]) for column in signed}
    if signed and _is_ranking(table, values[signed[0]]) and not may_be_a_sample:
        return {signed[0]: Statistic("signed")}
    return {}


def _untitled_p_values(
    table: Table, values: Array, unknown: list[int], signed: list[int]
) -> list[int]:
    """Samples share a scale, so a column from 0 to 1 beside one of both signs is no sample.

    Beside enough signed columns to be samples, it must also fall as one of them grows.
    """
    chances = [
        column
        for column in unknown
        if are_chances(values[column]) and pd.Series(values[column]).nunique() >= _LEAST_P_VALUES
    ]
    if not (chances and signed) or has_role(table.keys[0], "sample") or named_ends(table):
        return []
    if len(signed) < MIN_SAMPLES:
        return chances
    together = pd.DataFrame(np.abs(values.T)).corr("spearman")
    return [column for column in chances if together.loc[signed, column].min() < _P_FALLS]


def are_chances(values: Array) -> bool:
    return not ((values < 0) | (values > 1)).any()


def _is_ranking(table: Table, values: Array) -> bool:
    """Genes, by one or two kinds of name, and a number that is more than a sign."""
    is_named = table.width == 2 or all(map(names_genes, table.keys[:-1]))
    return is_named and not has_role(table.keys[0], "sample") and len(np.unique(values)) > 3


def is_signed(values: Array) -> bool:
    return bool(min((values > 0).sum(), (values < 0).sum()) > _LEAST_OF_A_SIGN * len(values))


def _is_from_galaxy(values: Array) -> bool:
    """DESeq2's statistic is its fold change over its standard error."""
    if len(values) != len(GALAXY_HEADER):
        return False
    change, error, statistic, p = values[2:6, np.isfinite(values[2:6]).all(axis=0)]
    return bool(
        change.any() and np.allclose(statistic * error, change, 0.05, 0.01) and p.max() <= 1
    )


def _are_samples(titles: list[str], values: Array) -> bool:
    """Samples are many, or numbered alike, or else they go together over the genes."""
    if len(titles) > _MOST_UNKNOWN:
        return True
    stems = pd.Series([re.sub(r"\d+", "#", title) for title in titles if re.search(r"\d", title)])
    if stems.duplicated(keep=False).sum() >= MIN_SAMPLES:
        return True
    together = pd.DataFrame(values.T).corr("spearman").to_numpy() > _SAMPLES_CORRELATE
    return bool(together.sum(axis=1).max() > _MOST_MEANS)


def _says_direction(table: Table, column: int) -> bool:
    cells = set(map(direction_key, table.names(column).categories)) - MISSING
    return cells <= DIRECTIONS.keys() and any(DIRECTIONS[cell] for cell in cells)


def direction_key(cell: str) -> str:
    return re.sub(r"[\W_]|regulated", "", cell.casefold())
