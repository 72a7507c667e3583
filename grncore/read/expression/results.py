"""A table of differential expression results, as one statistic for each gene and contrast."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import Contrasts, name_some
from grncore.model.arrays import Array
from grncore.model.messages import counted
from grncore.read.expression.clues import Clues
from grncore.read.expression.gene_names import SUMMARY_ROW
from grncore.read.expression.result_columns import (
    EFFECTS,
    are_chances,
    direction_key,
    is_signed,
    result_columns,
)
from grncore.read.expression.result_layouts import layout_keys, result_layout
from grncore.read.expression.result_rows import (
    contrast_labels,
    gene_columns,
    gene_names,
    gene_symbols,
    own_gene_columns,
)
from grncore.read.log import LOUD_SHARE, Log
from grncore.read.table import Table
from grncore.read.vocabulary import DIRECTIONS

_SMALLEST_P = 1e-300
_LEAST_AGREEMENT = 0.8
_INTERCEPT = re.compile(r"(^|[\W_])(X\.)?Intercept($|[\W_])")
_NO_NAME = ("", "NA", "N/A", "#N/A", "nan", "NaN", "None", "<NA>", "-", "---", ".")


class _Measure(NamedTuple):
    """One contrast's values for each row, and what its statistic is, in words."""

    statistic: Array
    change: Array
    p: Array
    words: str
    directed: bool = True


def from_results(table: Table, clues: Clues) -> Contrasts | None:
    """The contrasts, if the table has results and no samples beside them."""
    found = result_columns(table, clues.several_files)
    # Columns of log ratios are samples after all, if the sample table lists them.
    if found is None or clues.are_mostly_samples(list(map(found.table.title, found.statistics))):
        return None
    found = found._replace(table=_tested_rows(found.table))
    table, contrasts = found.table, found.by_contrast()
    if found.unknown and not any(own.keys() & EFFECTS for own in contrasts.values()):
        raise table.log.error(
            "It seems to hold p-values, but no column is named as a fold change or a statistic. If "
            f"one of {name_some(map(table.title, found.unknown))} is that, choose it with the "
            "reading option score. To have regulators tested too, head the columns logFC and "
            "pvalue.",
            option="score",
        )
    named = gene_columns(found, clues)
    table = _without_totals(table, named[0])
    found = found._replace(table=table)
    own_genes = own_gene_columns(table, contrasts, named[0])
    genes = gene_names(table, named, clues)
    labels = contrast_labels(found, genes, [*named, *own_genes.values()])
    whole = table.file.sheet or table.file.stem
    parts = []
    for contrast, columns in contrasts.items():
        measure = _measure(table, columns)
        name = contrast or whole
        if labels is not None:
            name = labels if len(contrasts) == 1 else labels + f" / {name}"  # type: ignore[assignment]
        own = gene_names(table, [own_genes[contrast]], clues) if contrast in own_genes else genes
        parts.append(pd.DataFrame({"gene": own, "contrast": name, **measure._asdict()}))
        parts[-1]["line"] = table.lines
    rows = _usable_rows(pd.concat(parts, ignore_index=True), table.log, bool(own_genes))
    symbols = gene_symbols(table, named)
    read = _one_row_a_gene(rows, None if symbols is None else pd.Series(symbols, genes), table.log)
    _note_reading(read, table)
    return read


def _tested_rows(table: Table) -> Table:
    if (rows := result_layout(table.header or ()).rows) is None:
        return table
    column = layout_keys(table.header or ()).index(rows[0])
    kept = np.asarray(table.names(column) == rows[1])
    if not kept.any():
        raise table.log.error(f"It is a table of results, but no row's {rows[0]} is {rows[1]}.")
    table.log.drop("row", table.names(0)[~kept], f"whose {rows[0]} is not {rows[1]}")
    return table.rows(kept)


def _without_totals(table: Table, gene_column: int) -> Table:
    names = table.names(gene_column)
    is_total = np.asarray(names.categories.str.fullmatch(SUMMARY_ROW))[names.codes]
    table.log.drop("row", names[is_total], "of totals")
    return table.rows(~is_total)


def _measure(table: Table, columns: dict[str, int]) -> _Measure:
    """The fold change has the last word on the direction. An F or an LRT gives way to its p."""
    from scipy.special import ndtri

    values = {role: _numbers(table, column, role) for role, column in columns.items()}
    titles = {role: table.title(column) for role, column in columns.items()}
    blank, change = np.full(len(table), np.nan), _log_fold_change(values)
    exact = 10 ** -np.abs(values["log_p"]) if "log_p" in values else None
    exact = _chances(values.get("p", exact))
    if exact is None and "p" in values:
        table.log.note(f"{titles['p']} has values beyond 0 to 1, so it was not used.", warning=True)
    adjusted = _chances(values.get("adjusted_p"))
    p = next(chances for chances in (exact, adjusted, blank) if chances is not None)
    z = -ndtri(np.maximum(p, _SMALLEST_P) / 2)
    role = next((role for role in ("signed", "statistic") if role in values), "")
    statistic = values.get(role)
    sign = values.get("direction") if change is None else np.sign(change)
    if sign is None:
        if statistic is not None and (role == "signed" or is_signed(statistic.round())):
            return _Measure(statistic, blank, p, titles[role])
        if statistic is None or p is not blank:
            return _Measure(z, blank, p, "a z-score from the p-value", directed=False)
        return _Measure(np.abs(statistic), blank, p, titles[role], directed=False)
    finite = blank if change is None else np.where(np.isinf(change), np.nan, change)
    if statistic is not None and not _agrees(statistic, sign):
        statistic = sign * np.abs(statistic) if is_signed(statistic.round()) else None
    if statistic is not None:
        statistic = np.where(np.isfinite(statistic), statistic, sign * z)
        return _Measure(statistic, finite, p, titles[role])
    if exact is not None:
        return _Measure(sign * z, finite, p, "a z-score from the p-value, signed as the change")
    if change is None:
        return _Measure(sign, blank, p, titles["direction"])
    largest = np.max(np.abs(finite), initial=1, where=~np.isnan(finite))
    title = titles.get("change") or f"the logarithm of {titles['ratio']}"
    return _Measure(change.clip(-largest, largest), finite, p, title)


def _numbers(table: Table, column: int, role: str) -> Array:
    if role == "direction":
        cells = table.names(column)
        signs = [DIRECTIONS.get(direction_key(cell), np.nan) for cell in cells.categories]
        return np.array(signs, float)[cells.codes]
    [values], [is_text] = table.numbers([column])
    if is_text.any() and role in ("p", "adjusted_p"):  # "< 2.2e-16"
        bounds = pd.Series(table.names(column)[is_text], dtype=str).str.extract(r"^<\s*(.+)")[0]
        values[is_text] = pd.to_numeric(bounds, errors="coerce")
        is_text &= np.isnan(values)
    if is_text.any():  # tables that were joined end to end may repeat their header
        is_text &= np.asarray(table.names(column) != table.title(column))
    if is_text.any():
        raise table.not_a_number(column, is_text)
    return values


def _chances(values: Array | None) -> Array | None:
    return values if values is not None and are_chances(values) else None


def _log_fold_change(values: dict[str, Array]) -> Array | None:
    """A halving is written 0.5 or -2 as a ratio, and some tools call its logarithm a ratio too."""
    change, ratio = values.get("change"), values.get("ratio")
    if change is None and ratio is not None:
        is_log = (ratio < 0).any() and ((ratio != 0) & (np.abs(ratio) < 1)).any()
        with np.errstate(divide="ignore"):
            change = ratio if is_log else np.where(ratio < 0, -1, 1) * np.log2(np.abs(ratio))
    if change is not None and "direction" in values and not (change < 0).any():
        return np.where(values["direction"] < 0, -change, change)
    return change


def _agrees(statistic: Array, sign: Array) -> bool:
    """Among the genes that rose, and among those that fell."""
    has_sign = np.abs(statistic) > 0
    sides = (np.sign(statistic[has_sign & (sign == side)]) == side for side in (1, -1))
    return bool(has_sign.any()) and all(s.mean() >= _LEAST_AGREEMENT for s in sides if len(s))


def _usable_rows(rows: pd.DataFrame, log: Log, side_by_side: bool) -> pd.DataFrame:
    """Without a model's intercept, and the rows with no name or no statistic."""
    contrasts = rows["contrast"].unique()
    intercepts = [name for name in contrasts if _INTERCEPT.search(name)]
    if len(intercepts) < len(contrasts):
        log.drop("contrast", intercepts, "that is a level and no change")
        rows = rows[~rows["contrast"].isin(intercepts)]
    unnamed, tested = rows["gene"].isin(_NO_NAME), np.isfinite(rows["statistic"])
    lines = rows["line"][unnamed & tested if side_by_side else unnamed].unique()
    log.drop("row", lines, "with no gene name", of=rows["line"].nunique())
    names = rows["gene"][~unnamed].drop_duplicates()
    rows = rows[tested & ~unnamed]
    if rows.empty:
        raise log.error("It is a table of results, but no named gene in it has a statistic.")
    log.drop("gene", names[~names.isin(rows["gene"])], "with no statistic", of=len(names))
    return rows


def _one_row_a_gene(rows: pd.DataFrame, symbols: pd.Series | None, log: Log) -> Contrasts:
    rows = rows.drop_duplicates(["gene", "contrast", "statistic"])
    groups = rows.groupby(["gene", "contrast"])
    counts = groups.size()
    _check_repeats(counts, log)
    merged = groups[["statistic", "change"]].mean()
    merged["p"] = (groups["p"].min() * counts).clip(0, 1)
    wide = merged.unstack()
    first = rows.drop_duplicates("contrast")
    genes, names = wide.index, list(first["contrast"])
    described = None
    if symbols is not None:
        symbols = symbols[~symbols.index.duplicated()].reindex(genes)
        described = pd.DataFrame({"symbol": symbols.where(~symbols.isin(_NO_NAME), "")})
    return Contrasts(
        tuple(genes),
        tuple(names),
        wide["statistic"][names].to_numpy(),
        wide["change"][names].to_numpy(),
        p=wide["p"][names].to_numpy(),
        measures=tuple(first["words"]),
        undirected=tuple(first["contrast"][~first["directed"]]),
        gene_table=described,
    )


def _check_repeats(counts: pd.Series, log: Log) -> None:
    """Probes and transcripts repeat genes unevenly. Joined contrasts repeat them all alike."""
    usual = int(counts.mode().iloc[0])
    if usual > 1 and len(counts) > 2 and (counts == usual).mean() > 0.9:
        raise log.error(
            f"It lists each gene {usual} times, and no column tells those rows apart. If they are "
            "different comparisons, name them in a column headed contrast."
        )
    if len(repeated := counts[counts > 1].index.unique("gene")):
        log.note(
            f"Averaged the rows of {counted(len(repeated), 'gene')} listed more than once: "
            f"{name_some(repeated)}. If they are different comparisons, name those in a column "
            "headed contrast.",
            warning=(counts > 1).mean() > LOUD_SHARE,
        )


def _note_reading(read: Contrasts, table: Table) -> None:
    tool = result_layout(table.header or ()).tool
    table.log.note(
        f"This is a table of differential expression results{f' from {tool}' if tool else ''}. "
        f"Read {counted(len(read.genes), 'gene')} in {counted(len(read.names), 'contrast')} "
        f"({name_some(read.names)}), by {name_some(dict.fromkeys(read.measures), 3)}."
    )
    spellings = pd.Series(read.names).str.normalize("NFKC").str.casefold().str.strip(". ")
    if alike := list(np.array(read.names)[spellings.duplicated(keep=False)]):
        text = f"These are spelt nearly alike, but were kept apart: {name_some(alike)}."
        table.log.note(text, warning=True)
    if read.undirected:
        table.log.note(
            f"It has no fold change, so there is no direction in {name_some(read.undirected)}. A "
            "regulator's score says that its targets changed, but not which way.",
            warning=True,
        )
