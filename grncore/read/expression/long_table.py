"""A long table of expression, with a row for each gene in each sample."""

import re

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.model.limits import check_expression_size
from grncore.read.expression.measurements import Measurements
from grncore.read.metadata import typed_frame
from grncore.read.table import Table
from grncore.read.vocabulary import LONG_SAMPLE, MEASURES, names_genes

_MOST_COLUMNS = 40


def long_columns(table: Table) -> tuple[int, int, int] | None:
    """The columns of the gene, the sample and the value, if the header names all three."""
    keys = table.keys if table.width <= _MOST_COLUMNS else []
    value = next((c for m in MEASURES for c, key in enumerate(keys) if re.fullmatch(m, key)), None)
    if value is None:
        return None
    gene = next((column for column, key in enumerate(keys) if names_genes(key)), None)
    gene = table.find("gene") if "gene" in table.file.columns else gene
    if (sample := table.find("sample")) is None:
        sample = next((c for c, key in enumerate(keys) if LONG_SAMPLE.fullmatch(key)), None)
    return None if gene is None or sample is None else (gene, sample, value)


def from_long_table(table: Table, gene: int, sample: int, value: int) -> Measurements | None:
    """None if the genes do not repeat, so that these columns only describe them."""
    genes, samples = table.names(gene), table.names(sample)
    if 2 * len(genes.categories) > len(table):
        return None
    if _repeated(genes, samples).any() and (replicate := table.find("replicate")) is not None:
        pairs = zip(samples, table.names(replicate), strict=True)
        codes, names = pd.factorize(np.array(list(map("_".join, pairs)), object))
        samples, sample = pd.Categorical.from_codes(codes, names), -1
    if (again := _repeated(genes, samples)).any():
        row = again.argmax()
        raise table.log.error(
            f"Row {table.lines[row]} gives {genes[row]} in {samples[row]} a second time. A long "
            "table needs a column that names each sample, and one that names each gene.",
            option="sample",
        )
    shape = len(genes.categories), len(samples.categories)
    with table.log.blaming():
        check_expression_size(*shape)
    [numbers], [is_text] = table.numbers([value], np.float32)
    if is_text.any():
        raise table.not_a_number(value, is_text)
    matrix = np.full(shape, np.nan, np.float32)
    matrix[genes.codes, samples.codes] = numbers
    titles = name_some(map(table.title, (gene, value)))
    table.log.note(f"Read as a long table of {shape[1]:,} samples, by its columns {titles}.")
    others = [c for c, key in enumerate(table.keys) if key and c not in (gene, sample, value)]
    return Measurements(
        table.file,
        list(genes.categories),
        list(samples.categories),
        matrix,
        sample_table=_facts(table, samples.codes, others),
        gene_table=_facts(table, genes.codes, others),
        gene_title=table.title(gene),
    )


def _repeated(genes: pd.Categorical, samples: pd.Categorical) -> Array:
    return pd.Index(genes.codes * np.int64(len(samples.categories)) + samples.codes).duplicated()


def _facts(table: Table, owners: Array, columns: list[int]) -> pd.DataFrame:
    """A row for each gene or sample, with the columns that have one value for each."""
    firsts = np.unique(owners, return_index=True)[1]
    labels = ((column, table.names(column).codes) for column in columns)
    constant = [column for column, own in labels if (own == own[firsts][owners]).all()]
    return typed_frame(table.rows(np.isin(np.arange(len(table)), firsts)), constant)
