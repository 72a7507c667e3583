"""The strength, the sign and the direction of each row of a list of edges.

A column serves only if its name, or the words in it, say what it is.
"""

import re
from typing import NamedTuple

import numpy as np

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.read.edges import words
from grncore.read.edges.ends import matching, sample_rows
from grncore.read.edges.layouts import EdgeLayout, columns_named
from grncore.read.log import LOUD_SHARE
from grncore.read.table import Table, has_fractions
from grncore.read.vocabulary import (
    CONSENSUS_FLAGS,
    IS_EDGE,
    MAY_BE_SIGN,
    MAY_DENY,
    MISSING,
    OTHER_SCORE,
    REGULATION,
    SCORE_TITLES,
    SIGN_FLAGS,
    SIGN_TITLE,
    SIGN_WORDS,
    SIGNED_SCORE,
    SMALL_IS_STRONG,
    STRENGTH_WORDS,
    UNDIRECTED_WORDS,
)

SAYS_NOTHING = -1.0  # the value of a row that is neither an edge nor a known non-edge


class Cells(NamedTuple):
    """One column read in every way; NaN where a cell is not of that kind."""

    number: Array
    strength: Array
    sign: Array
    unknown: Array


def read_cells(table: Table, column: int, *, named: bool = False) -> Cells:
    """In a column that is `named` for its use, grades and phrases count, besides plain words."""
    [number], [is_text] = table.numbers([column])
    strength, sign = np.full((2, len(table)), np.nan)
    if (worded := np.isnan(number)).any():
        names = table.names(column)
        cells = [name.casefold() for name in names.categories]
        grades = words.grades(set(cells), table.keys[column]) if named else {}
        strengths = STRENGTH_WORDS | grades
        signs = map(words.sign_of if named else SIGN_WORDS.get, cells)
        codes = names.codes[worded]
        strength[worded] = np.array([strengths.get(cell) for cell in cells], float)[codes]
        sign[worded] = np.array(list(signs), float)[codes]
        is_text[worded] &= np.array([cell not in MISSING for cell in cells])[codes]
    return Cells(number, strength, sign, is_text & np.isnan(strength) & np.isnan(sign))


def edge_values(
    table: Table, ends: tuple[int, int], layout: EdgeLayout, role: str
) -> tuple[Array, Array]:
    """Each row's value (0 or more, NaN for none, or `SAYS_NOTHING`) and sign."""
    sample = sample_rows(table)
    row_names = table.header is not None and not table.header[0]
    others = [column for column in range(row_names, table.width) if column not in ends]
    sign_column = _sign_column(sample, others, max(ends), layout)
    others = [column for column in others if column != sign_column]
    score_column = _score_column(sample, others, max(ends), layout, role)
    value, sign = np.full(len(table), np.nan), np.zeros(len(table))
    if score_column is not None:
        rest = [column for column in others if column != score_column]
        is_bare = bool(np.isnan(sample.numbers(rest)[0]).all())  # no other column has numbers
        value, sign = _scores(table, score_column, layout, role, is_bare)
    used = {"regulator": ends[0], "target": ends[1], "score": score_column, "sign": sign_column}
    if sign_column is not None:
        cells = read_cells(table, sign_column, named=True)
        stated = np.nan_to_num(np.fmax(np.sign(cells.number), cells.sign))
        sign = np.where(stated != 0, stated, sign)
        if table.header is None:
            value[cells.strength == 0] = 0
        if cells.unknown.any():
            unknown = name_some(table.names(sign_column)[cells.unknown].unique())
            text = f"These say no known sign, so their edges have none: {unknown}."
            table.log.note(text, warning=cells.unknown.mean() > LOUD_SHARE)
    elif (flags := _flag_columns(table, SIGN_FLAGS)) and "sign" not in table.file.columns:
        raises, lowers = (is_true(table, column) for column in flags)
        sign = raises.astype(float) - lowers
        if consensus := _flag_columns(table, CONSENSUS_FLAGS):
            mostly_raises, mostly_lowers = (is_true(table, column) for column in consensus)
            sign = np.where(raises & lowers, mostly_raises.astype(float) - mostly_lowers, sign)
        used |= {"activation": flags[0], "repression": flags[1]}
    for column in columns_named(table, "signdecision"):  # CollecTRI's +1 is then a guess
        sign[np.asarray(table.names(column) == "default activation")] = 0
    table.note_columns(used)
    return value, sign


def _flag_columns(table: Table, patterns: tuple[str, str]) -> list[int]:
    """The columns of true and false for activation and for repression, if it has both."""
    columns = [column for pattern in patterns for column in matching(table, [pattern])[:1]]
    return columns if len(columns) == 2 else []


def is_true(table: Table, column: int) -> Array:
    cells = read_cells(table, column)
    return np.fmax(cells.number, cells.strength) > 0


def undirected_rows(table: Table, layout: EdgeLayout) -> Array:
    found = np.full(len(table), layout.undirected)
    for column in columns_named(table, layout.directed):
        found |= ~is_true(table, column)
    for column in matching(table, [MAY_BE_SIGN]):
        names = table.names(column)
        found |= names.categories.str.casefold().isin(UNDIRECTED_WORDS)[names.codes]
    return found


def _scores(
    table: Table, column: int, layout: EdgeLayout, role: str, is_bare: bool
) -> tuple[Array, Array]:
    cells, key = read_cells(table, column, named=True), table.keys[column]
    number, unsigned = cells.number, np.zeros(len(table))
    if (unusable := cells.unknown | np.isinf(number)).any():
        raise table.not_a_number(column, unusable)
    least = np.min(number, initial=1, where=number > 0)
    if column in matching(table, SMALL_IS_STRONG):
        return np.log10(1 + 1 / np.maximum(number, max(least / 10, 1e-300))), unsigned
    if layout.negative_is_weak:
        weak = least / (2 + np.abs(number)) if role == "network" else SAYS_NOTHING
        return np.where(number <= 0, weak, number), unsigned
    value = np.fmax(np.abs(number), cells.strength)
    is_signed = (number < 0).any() or bool(re.fullmatch(SIGNED_SCORE, key))
    denies = re.fullmatch(IS_EDGE, key) or (is_bare and (not key or MAY_DENY.fullmatch(key)))
    if role == "prior" and not (denies or "score" in table.file.columns):
        value[number == 0] = SAYS_NOTHING
    return value, np.nan_to_num(np.fmax(np.sign(number) * is_signed, cells.sign))


def _sign_column(sample: Table, others: list[int], last_end: int, layout: EdgeLayout) -> int | None:
    if "sign" in sample.file.columns:
        return sample.find("sign")
    if "score" in sample.file.columns:
        others = [column for column in others if column != sample.find("score")]
    if _flag_columns(sample, SIGN_FLAGS):
        return None
    for column in columns_named(sample, layout.sign) + matching(sample, [SIGN_TITLE]):
        if column in others:
            return column
    named = [column for column in matching(sample, [MAY_BE_SIGN]) if column in others]
    for column in dict.fromkeys(named + others):
        cells = read_cells(sample, column, named=column in named)
        number, signs = cells.number[~np.isnan(cells.number)], cells.sign[~np.isnan(cells.sign)]
        if column in named and (number < 0).any() and np.isin(number, (-1, 0, 1)).all():
            return column
        if not signs.any() or len(number) or (cells.strength > 0).any():
            continue
        # + may be a strand and "up" a change, unless they follow the genes with no header above.
        in_words = any(map(REGULATION.search, sample.names(column).categories))
        follows = sample.header is None and column <= last_end + 2
        if column in named or (len(signs) > cells.unknown.sum() and (in_words or follows)):
            return column
    return None


def _score_column(
    sample: Table, others: list[int], last_end: int, layout: EdgeLayout, role: str
) -> int | None:
    if "score" in sample.file.columns:
        return sample.find("score")
    if layout.score:
        return next(iter(columns_named(sample, layout.score)), None)
    cells = {column: read_cells(sample, column, named=True) for column in others}
    possible = [column for column in others if _holds_values(cells[column])]
    if sample.header is None:
        if others == [last_end + 1] == possible:
            return others[0]
        worded = [column for column in others if _says_confidence(sample, column)]
        if len(worded) == 1:
            return worded[0]
    for pattern in (*SCORE_TITLES, *(SMALL_IS_STRONG if role == "network" else ())):
        named = [column for column in matching(sample, [pattern]) if column in possible]
        if pattern == OTHER_SCORE:  # a motif's score below 0 is no repression
            named = [column for column in named if not (cells[column].number < 0).any()]
        if len(named) == 1 or (named and pattern in SMALL_IS_STRONG):
            return named[0]
        if named:
            _ask_for_score(sample, named, role)
            return None
    small = matching(sample, (*SMALL_IS_STRONG, *SIGN_FLAGS))
    unknown = [column for column in possible if column not in small]
    if sample.width > 3:  # among other columns, whole numbers are likelier ids or counts
        unknown = [column for column in unknown if has_fractions(cells[column].number)]
    if unknown and not layout.tool:
        _ask_for_score(sample, unknown, role)
    return None


def _holds_values(cells: Cells) -> bool:
    known = ~(np.isnan(cells.number) & np.isnan(cells.strength) & np.isnan(cells.sign))
    return bool(known.sum() > cells.unknown.sum() and np.isnan(cells.sign[known]).any())


def _says_confidence(sample: Table, column: int) -> bool:
    """Weak, strong or confirmed say what they are. Yes and no could answer any question."""
    cells = {name.casefold() for name in sample.names(column).categories} - MISSING
    return bool(cells) and cells <= STRENGTH_WORDS.keys() - {"yes", "no", "true", "false"}


def _ask_for_score(sample: Table, columns: list[int], role: str) -> None:
    """A prior is sound as a bare list of edges, while a ranking needs its score."""
    titles = name_some(map(sample.title, columns))
    advice = "Choose the column with the reading option score."
    if len(columns) == 1:
        doubt = f"Nothing says what {titles} holds, so it was not used. If it is the score,"
        sample.log.note(f"{doubt} {advice.lower()}", warning=True)
    elif role == "network":
        raise sample.log.error(f"Any of {titles} could be the score. {advice}", option="score")
    else:
        doubt = f"Any of {titles} could be the score, so none was used."
        sample.log.note(f"{doubt} {advice}", warning=True)
