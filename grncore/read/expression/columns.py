"""Which columns of a table hold names, which annotation, and which measurements."""

import re

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.misfits import find_misfits, follows, spaced_rows, summarises
from grncore.read.expression.orientation import are_row_numbers
from grncore.read.expression.statistics import CHANGES, find_statistics
from grncore.read.table import Table
from grncore.read.vocabulary import (
    ANNOTATION,
    MEASURES,
    NORMALISED,
    ROW_STATISTIC,
    SUMMARY,
    has_role,
    is_annotation,
    is_label,
    is_sample_fact,
)

_MEASURES = [
    re.compile(rf"(?i)(?:^|[\W_])(?:{words})(?:[\W_]|$)") for words in (*MEASURES, NORMALISED)
]
_DESIGN_ROLES = "time series replicate experiment batch knockout overexpression perturbed"


def name_column(table: Table, values: Array, words: set[int], clues: Clues) -> int | None:
    """The first column that names the rows, if one does."""
    for role in ("gene", "sample"):
        if role in table.file.columns:
            return table.find(role)
    keys = table.keys
    labelled = {
        c for c, key in enumerate(keys[:9]) if has_role(key, "gene") or has_role(key, "sample")
    }
    numbered = {0} if 0 not in words and _first_holds_ids(table, values, words, clues) else set()
    usable = [
        column
        for column in sorted(words | labelled | numbered)
        if column in labelled or 2 * len(table.text(column).unique()) > len(table)
        if not (
            len(keys[column]) > 3 and any(has_role(keys[column], r) for r in _DESIGN_ROLES.split())
        )
    ]
    if len(usable) > 1 and values[0, 0] <= 1 and (np.diff(values[0]) == 1).all():
        usable = [column for column in usable if column > 0]  # it only counts the rows
    if not usable and 0 in words and (keys[1][:1].isdecimal() or not is_label(keys[0])):
        return 0
    return min(usable, key=lambda column: bool(ANNOTATION.fullmatch(keys[column])), default=None)


def _first_holds_ids(table: Table, values: Array, words: set[int], clues: Clues) -> bool:
    """Whether a first column of numbers names the rows, as Entrez ids do."""
    first = values[0]
    is_whole = bool(np.isfinite(first).all() and (first == first.round()).all())
    if table.header is not None and not table.header[0]:
        return not (is_whole and are_row_numbers(pd.Index(first), clues))
    if not is_whole or first.min() <= 0 or is_sample_fact(table.title(0)) or len(table) <= 5:
        return False
    names = table.names(0).categories
    if len(names) < 0.9 * len(table):
        return False
    if (values[1:9] % 1 > 0).any() or table.width == 2 or clues.are_mostly_genes(names):
        return True
    numeric = [column for column in range(min(table.width, 30)) if column not in words]
    return len(table) > table.width and 0 in _misfits(values, numeric)


def sample_columns(
    table: Table, numeric: list[int], values: Array, is_text: Array, clues: Clues
) -> list[int]:
    """Those of these columns that are samples. The others are set aside, and listed.

    A column's name only raises the doubt, which its values or the sample table can lift.
    """
    if not table.file.is_stored or table.header is None:
        return numeric
    titles = [table.title(column) for column in range(table.width)]
    repeats = _other_measures(titles, numeric)
    found = find_statistics(titles)
    statistics = set(found)
    summed = {column for column in numeric if ROW_STATISTIC.fullmatch(table.keys[column])}
    named = summed | {column for column in numeric if is_annotation(titles[column])}
    plain = [column for column in numeric if column not in {*repeats, *statistics, *named}]

    def describes_genes(column: int) -> bool:
        if SUMMARY.fullmatch(titles[column]):
            return len(plain) > 1
        if column in summed:
            return summarises(values[column], values[plain])
        if table.keys[column] in ("start", "end") and (values[column] % 1 > 0).any():
            return False
        others = plain or [other for other in numeric if other != column]
        return not follows(values[column], values[others[:20]])

    annotation = set(filter(describes_genes, named))
    if with_text := [column for column in plain if is_text[column, 1:].any()]:
        annotation |= _misfits(values, plain) & set(with_text)  # 1p36 among positions is no typo
    usual = {column for column in annotation if is_label(titles[column])}
    for columns, reason, of in (
        (repeats, "that measure the samples in another way", None),
        (usual, "that describe the genes", None),
        (annotation | statistics, "of ids or statistics, not of samples", 0),
    ):
        doubted = [c for c in columns & set(numeric) if not clues.are_mostly_samples([titles[c]])]
        marked = np.isin(np.arange(table.width), doubted)
        left_out = table.log.set_aside("column", titles, marked, reason, of)
        numeric = [column for column in numeric if not left_out[column]]
    if changes := [titles[column] for column, (role, _) in found.items() if role in CHANGES]:
        table.log.note(
            "It has samples and a test's results, and the samples were read. For the results "
            f"instead, set the reading option score to {changes[0]}.",
            warning=True,
        )
    return numeric


def _other_measures(titles: list[str], columns: list[int]) -> set[int]:
    """Where each sample has its counts, TPM or signal, its further columns, such as wt_conf_lo."""
    for measure in _MEASURES:
        samples = {measure.sub("", titles[c]): c for c in columns if measure.search(titles[c])}
        if len(samples) > 1 and samples.keys() <= set(titles):  # as wt_TPM is beside wt
            return set(samples.values())
        if len(samples) < 2 or "" in samples or 2 * len(samples) > len(columns):
            continue
        names = "|".join(map(re.escape, sorted(samples, key=len, reverse=True)))
        own_name = re.compile(rf"^(?:{names})[\W_]|[\W_](?:{names})$")
        kinds: dict[str, set[int]] = {}
        for column in set(columns) - set(samples.values()):
            kinds.setdefault(own_name.sub("", titles[column], 1), set()).add(column)
        if found := [
            own for kind, own in kinds.items() if len(own) == len(samples) and not kind.isdigit()
        ]:
            return set().union(*found)
    return set()


def _misfits(values: Array, columns: list[int]) -> set[int]:
    """Those of these columns whose numbers do not look like a sample's beside the others."""
    reasons = find_misfits(values[:, spaced_rows(values.shape[1])][columns].T)
    return {column for column, reason in zip(columns, reasons, strict=True) if reason}
