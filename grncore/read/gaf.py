"""The Gene Ontology's annotation files (GAF 2.x), which it publishes for each organism."""

import csv
import io
import re

import pandas as pd

_ROW = re.compile(r'(?m)^(?!!)(?:[^\t\n]*\t){4}"?GO:\d{7}"?\t(?:[^\t\n]*\t){3}"?[PFC]"?\t.*\t.*')
_COLUMNS = {1: "id", 2: "symbol", 3: "relation", 4: "term", 10: "synonyms"}


def is_gaf(text: str) -> bool:
    return _ROW.search(text, 0, 100_000) is not None


def read_gaf(text: str) -> pd.DataFrame:
    """A row for each annotation: the gene's `id`, `symbol` and `synonyms`, and a GO number."""
    rows = io.StringIO("\n".join(_ROW.findall(text)))
    table = pd.read_csv(
        rows, sep="\t", header=None, usecols=list(_COLUMNS), dtype=str, quoting=csv.QUOTE_NONE
    )
    table = table.rename(columns=_COLUMNS).fillna("")
    table = table.apply(lambda cells: cells.str.strip('" '))
    table = table[~table["relation"].str.contains("NOT")].drop(columns="relation")
    return table.assign(term=table["term"].str[3:].astype(int))
