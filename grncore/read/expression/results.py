"""A table of differential expression results, as one signed statistic a gene and contrast."""

import re

import numpy as np
import pandas as pd

from grncore.model import Contrasts, name_some
from grncore.model.arrays import Array
from grncore.model.limits import MIN_SAMPLES
from grncore.read.expression.clues import Clues
from grncore.read.expression.columns import is_annotation, word_columns
from grncore.read.expression.gene_names import SUMMARY_ROW, names_genes
from grncore.read.expression.statistics import find_statistics
from grncore.read.table import Table

_CONTRAST_COLUMN = re.compile("cluster|group|contrast|comparison|coef(ficient)?|celltype")
_SMALLEST_P = 1e-300


def from_results(table: Table, clues: Clues) -> Contrasts | None:
    """The contrasts, if the table has results and no samples beside them."""
    statistics = find_statistics(table.header or ())
    if not statistics and table.width == 2 and _is_ranking(table):
        statistics = {1: ("statistic", "")}
    if not any(role in ("fold_change", "ratio", "statistic") for role, _ in statistics.values()):
        return None
    values, is_text = table.numbers(range(table.width))
    words = word_columns(table, values, is_text)
    rest = [c for c in range(1, table.width) if c not in statistics and c not in words]
    if sum(not is_annotation(table.title(column)) for column in rest) >= MIN_SAMPLES:
        return None

    contrasts: dict[str, dict[str, Array]] = {}
    for column, (role, contrast) in statistics.items():
        if role != "other" and is_text[column].any() and column not in words:
            raise table.not_a_number(column, is_text[column])
        contrasts.setdefault(contrast, {}).setdefault(role, values[column])
    split = next((c for c, key in enumerate(table.keys) if _CONTRAST_COLUMN.fullmatch(key)), None)
    genes = _genes(table, [c for c in (*sorted(words), 0) if c not in (split, *statistics)], clues)
    rows = []
    for contrast, columns in contrasts.items():
        if (ratio := columns.get("ratio")) is not None:  # a halving is written 0.5, or -2
            size = np.log2(np.abs(np.where(ratio == 0, np.nan, ratio)))
            columns.setdefault("fold_change", np.sign(ratio) * size)
        if signed := _signed_statistic(columns):
            label = contrast or table.file.stem if split is None else np.array(table.names(split))
            fold_change = columns.get("fold_change", np.nan)
            found = {
                "statistic": signed[0],
                "fold_change": fold_change,
                "p": columns.get("p", np.nan),
            }
            rows.append(pd.DataFrame({"gene": genes, "contrast": label, **found}))
            source = signed[1]
    contrasts_read = _one_row_a_gene(pd.concat(rows, ignore_index=True), table)
    table.log.note(
        "This is a table of differential expression results, with no samples. Read "
        f"{source} for {len(contrasts_read.genes):,} genes in {name_some(contrasts_read.names)}."
    )
    return contrasts_read


def _is_ranking(table: Table) -> bool:
    """GSEA's ranked list, or a gene and its test statistic."""
    return table.file.extension == "rnk" or table.keys[1] in ("t", "stat", "statistic", "zscore")


def _genes(table: Table, candidates: list[int], clues: Clues) -> list[str]:
    """Seurat numbers repeats in its row names, so a column called gene comes before them."""
    if "gene" in table.file.columns and (chosen := table.find("gene")) is not None:
        return list(table.names(chosen))
    labelled = [c for c, key in enumerate(table.keys) if names_genes(key)]
    named = dict.fromkeys([*labelled, *candidates])
    columns = [clues.plain_names(list(table.names(column))) for column in named]
    if not columns:
        raise table.log.error("It is a table of results, but no column names the genes.")
    most = max(len(set(names)) for names in columns)
    columns = [names for names in columns if 10 * len(set(names)) > most]
    return columns[clues.best_column(columns)]


def _signed_statistic(columns: dict[str, Array]) -> tuple[Array, str] | None:
    """The values and what they are. An F or a likelihood ratio has no sign, so p stands in."""
    from scipy.special import ndtri

    statistic, change = columns.get("statistic"), columns.get("fold_change")
    if change is None:
        return None if statistic is None else (statistic, "the test statistic")
    if statistic is not None and ((statistic < 0).any() or not (change < 0).any()):
        return statistic, "the test statistic"
    if (p := columns.get("p")) is not None and not (p > 1).any():
        z = -ndtri(np.maximum(p, _SMALLEST_P) / 2)
        return np.sign(change) * z, "a z-score from the p-value, signed as the fold change,"
    return change, "the log fold change"


def _one_row_a_gene(rows: pd.DataFrame, table: Table) -> Contrasts:
    rows = rows[~(rows["gene"].isin(["", "NA"]) | rows["gene"].str.fullmatch(SUMMARY_ROW))]
    tested = rows[np.isfinite(rows["statistic"])]
    if tested.empty:
        raise table.log.error("It is a table of results, but no gene in it has a statistic.")
    genes = rows["gene"].drop_duplicates()
    table.log.drop("gene", genes[~genes.isin(tested["gene"])], "with no statistic", of=len(genes))
    means = tested.groupby(["gene", "contrast"]).mean().unstack()
    names = tuple(tested["contrast"].unique())
    statistic, change, p = (means[part][list(names)].to_numpy() for part in means.columns.unique(0))
    return Contrasts(tuple(means.index), names, statistic, change, p=p)
