"""Alias tables: several kinds of name for the same genes."""

import re

from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.source import File
from grncore.read.table import Table
from grncore.read.table_reader import read_table
from grncore.read.vocabulary import MISSING, SYMBOL, SYNONYM, has_role

_MOST_UNNAMED_COLUMNS = 10
_ASSIGNMENT = "geneassignment"  # Affymetrix: "NM_000546 // TP53 // tumor protein p53 // … /// …"
_SEPARATOR = re.compile(r"\s*///\s*|\|")
_SYNONYM_SEPARATOR = re.compile(r"\s*(?:///|[|,;])\s*")


def read_aliases(file: File, log: Log) -> list[tuple[str, str]]:
    """Pairs of names for one gene: a table's first column with each of its others, or a dict."""
    if isinstance(file.source, dict):
        return [(clean_name(str(a)), clean_name(str(b))) for a, b in file.source.items()]
    table = read_table(file, log)
    first, *others = _name_columns(table)
    pairs = [
        (one, name)
        for column in others
        for one, names in zip(table.names(first), _cell_names(table, column), strict=True)
        for name in names
        if one
    ]
    if not pairs:
        raise log.error("No row has two names, where an alias table has two on each row.")
    log.note(f"Read {len(pairs):,} pairs of names.")
    return pairs


def _name_columns(table: Table) -> list[int]:
    """A wide table, such as a GEO platform's, is read by its header, with the symbols second."""
    start = int(table.width > 2 and table.header is not None and not table.header[0])
    columns = list(range(start, table.width))
    symbols = [
        c for c in columns if SYMBOL.fullmatch(table.keys[c]) or table.keys[c] == _ASSIGNMENT
    ]
    if len(columns) > _MOST_UNNAMED_COLUMNS:
        columns = [c for c in columns if c in symbols or _names_genes(table.keys[c])]
    if len(columns) > 2:  # a remark that most rows share is no name
        columns = [c for c in columns if len(table.names(c).categories) > min(2, len(table) / 5)]
    if len(columns) < 2:
        wanted = "An alias table has two columns, each with one kind of name"
        if table.width == 1:
            raise table.log.error(f"{wanted}; this has one.")
        raise table.log.error(
            f"{wanted}. The header does not say which of these {table.width} they are: leave "
            "out the others.",
            option="skip_columns",
        )
    return [columns[0], *sorted(columns[1:], key=lambda column: column not in symbols)]


def _names_genes(key: str) -> bool:
    return has_role(key, "gene") or SYNONYM.fullmatch(key) is not None


def _cell_names(table: Table, column: int) -> list[list[str]]:
    """The names in each cell. NA or --- on several rows stands for none."""
    cells, key = table.names(column), table.keys[column]
    counts = cells.value_counts()
    separator = _SYNONYM_SEPARATOR if SYNONYM.fullmatch(key) else _SEPARATOR

    def split(cell: str) -> list[str]:
        if not cell.strip("-") or (cell.casefold() in MISSING and counts[cell] > 1):
            return []
        names = separator.split(cell)
        if key == _ASSIGNMENT:
            names = [entry.split(" // ")[1] for entry in names if " // " in entry]
        return list(dict.fromkeys(filter(None, names)))

    names = [split(cell) for cell in cells.categories]
    return [names[code] for code in cells.codes]
