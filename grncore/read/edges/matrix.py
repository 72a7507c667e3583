"""Edges as a matrix of regulators and targets, either way round."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model import name_some
from grncore.read.edges.ends import KnownGenes, matching, named_ends
from grncore.read.questions import question
from grncore.read.table import Table, are_ids, arrow_table
from grncore.read.vocabulary import TARGET_TITLES, has_role, is_label

_ROWS_JUDGED = 50
_TOTAL = re.compile(r"(?i:(grand )?totals?:?)|Sum")


def with_flags_as_numbers(table: Table) -> Table:
    """A matrix of TRUE and FALSE as one of 1 and 0."""

    def flags(column: int) -> pa.ChunkedArray:
        return pc.index_in(pc.utf8_lower(table.text(column)), pa.array(["false", "true"]))

    if (
        table.width < 2
        or table.header is None
        or table.text(1)[0].as_py().lower() not in ("true", "false")
    ):
        return table
    columns = [flags(column) for column in range(1, table.width)]
    if any(column.null_count for column in columns):
        return table
    return replace(table, body=arrow_table([table.text(0), *columns]))


def matrix_columns(table: Table, known: KnownGenes) -> tuple[int, list[int]] | None:
    """If the table is a matrix: the column that names its rows, and the columns of values."""
    if table.header is None or table.width < 2 or table.file.columns or named_ends(table):
        return None
    sample = table.rows(np.arange(len(table)) < _ROWS_JUDGED)
    values, is_text = sample.numbers(range(table.width))
    worded = is_text.mean(axis=1) >= 0.5
    numeric = [c for c in np.flatnonzero(~worded).tolist() if c or table.keys[c]]
    across = [table.header[column] for column in numeric]
    are_genes = bool(across) and known.among(across).mean() > 0.5
    if not worded[1:].any():
        if has_role(table.keys[1], "score") or has_role(table.keys[1], "sign"):
            return None
        is_list = (
            table.width <= 4 and are_ids(values[1]) and not (table.file.orientation or are_genes)
        )
        return None if is_list else (0, list(range(1, table.width)))
    # Beside the genes' column there are others of text, such as a peak's name.
    texts = np.flatnonzero(worded).tolist()
    if are_genes:
        return max(texts, key=lambda column: known.share(sample, column)), numeric
    named = [column for column in matching(table, TARGET_TITLES) if column in texts]
    if named and len(across) > 2 and numeric[0] > texts[-1] and not any(map(is_label, across)):
        return named[0], numeric
    return None


def edges_of_matrix(
    table: Table, names: int, numeric: list[int], known: KnownGenes
) -> pd.DataFrame:
    table.require_full_rows()
    if unused := sorted(set(range(table.width)) - {names, *numeric}):
        table.log.note(f"Not used: {name_some(map(table.title, unused))}.")
    values, is_text = table.numbers(numeric)
    if (unusable := is_text | np.isinf(values)).any():
        column = int(unusable.any(axis=1).argmax())
        raise table.not_a_number(numeric[column], unusable[column])
    titles, row_names = [(table.header or [])[column] for column in numeric], table.names(names)
    for kind, last, sums in (
        ("row", row_names[-1], values[:, -1]),
        ("column", titles[-1], values[-1]),
    ):
        if _TOTAL.fullmatch(last):
            table.log.drop(kind, [last], "of totals")
            sums[:] = 0
    columns, rows = np.nonzero(np.nan_to_num(values))
    found = values[columns, rows]
    if not len(found):
        raise table.log.error("It holds no edges: every value in the matrix is 0.")
    across, down = pd.Categorical(titles)[columns], row_names[rows]
    of_targets = names > 0 and names in matching(table, TARGET_TITLES)
    where = table.file.orientation or (
        "columns" if of_targets else _regulator_axis(table, down, across, known)
    )
    table.log.note(f"Read as a matrix with regulators in {where}. A 0 says nothing about a pair.")
    regulator, target = (down, across) if where == "rows" else (across, down)
    sign = np.sign(found) * (found < 0).any()
    return pd.DataFrame(
        {"regulator": regulator, "target": target, "value": np.abs(found), "sign": sign}
    )


@question
def _lead_of_rows(known: KnownGenes, down: pd.Categorical, across: pd.Categorical, tie: int) -> int:
    """1 if the rows have more listed regulators, −1 if the columns do, else the sign of `tie`."""
    return int(np.sign(known.listed(down) - known.listed(across) or tie))


def _regulator_axis(
    table: Table, down: pd.Categorical, across: pd.Categorical, known: KnownGenes
) -> str:
    """The regulator list decides, or the corner's label, or that regulators are the fewer."""
    corner = re.split(r"[/\\]", (table.header or [""])[0].casefold())[0].strip()
    by_corner = has_role(corner, "regulator") - corner.startswith("target")
    if lead := _lead_of_rows(known, down, across, by_corner or table.width - 1 - len(table)):
        return "rows" if lead > 0 else "columns"
    if set(zip(down, across, strict=True)) == set(zip(across, down, strict=True)):
        return "rows"
    advice = "Set the reading option orientation to rows or columns, wherever the regulators are."
    if not (lead := len(across.unique()) - len(down.unique())):
        cause = "Nothing shows which way round this square matrix is."
        raise table.log.error(f"{cause} {advice}", option="orientation")
    table.log.note(
        f"The matrix is square, so the side with fewer genes that have edges was taken for the "
        f"regulators. {advice}",
        warning=True,
    )
    return "rows" if lead > 0 else "columns"
