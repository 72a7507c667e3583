"""Whether the genes of a matrix are its rows or its columns."""

import warnings
from collections.abc import Callable, Set

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.gene_names import plain_names
from grncore.read.expression.misfits import HIGHEST_LOG, spaced_rows
from grncore.read.log import Log
from grncore.read.names import gene_key, sample_key
from grncore.read.questions import question
from grncore.read.source import File
from grncore.read.vocabulary import has_role, label_key

_FEWEST_JUDGED = 20  # genes


def are_row_numbers(names: pd.Index, clues: Clues) -> bool:
    """Whether these are row numbers, as pandas and R make them, perhaps after a filter."""
    if names.dtype.kind not in "iuf" or not 0 <= names.min() <= names.max() <= 3 * len(names):
        return False
    return names.name is None and not _has_a_gene(clues, names)


@question
def _has_a_gene(clues: Clues, numbers: pd.Index) -> bool:
    return not clues.genes.isdisjoint(f"{number:.0f}" for number in numbers)


def genes_are_rows(
    file: File,
    log: Log,
    rows: list[str] | None,
    columns: list[str] | None,
    corner: str,
    values: Array,
    clues: Clues,
) -> bool:
    """`rows` and `columns` are the names, and `values` some of the matrix as it is written.

    The other files settle what the file leaves unclear, and never overturn what is plain.
    """
    doubt = ""
    if file.orientation is not None:
        in_rows, reason = file.orientation == "rows", "as chosen"
    elif rows is None:
        # Counts that were saved without their row names must not pass for a few genes.
        titles = pd.Index(columns or [], dtype=str).str.lower()
        in_rows = _by_values(values) > 0 and not clues.are_mostly_genes(titles)
        reason = "as only they have names"
    elif columns is None:
        in_rows, reason = True, "as only they have names"
    else:
        own = _by_values(values) + _by_known_genes(rows, columns, clues)
        if abs(own) == 2 or own * (len(rows) - len(columns)) > 0:
            in_rows, reason = own > 0, "as their names or values show"
        else:
            is_wide = len(columns) > max(300, 10 * len(rows))
            is_doubtful = own < 0 or (own == 0 and is_wide and not _rows_differ_more(values))
            in_rows, reason, is_default = _by_names(clues, rows, columns, corner, is_doubtful)
            if is_default:
                doubt = " If they are the columns, set the reading option orientation."
    if (rows if in_rows else columns) is None:
        raise log.error(
            "No gene names were found. They belong in the first column or the first row; if the "
            "first row holds them, set the reading option header to 1 and orientation to columns.",
            option="header",
        )
    log.note(
        f"Genes are in {'rows' if in_rows else 'columns'}, {reason}.{doubt}", warning=bool(doubt)
    )
    return in_rows


def _by_known_genes(rows: list[str], columns: list[str], clues: Clues) -> int:
    """1 if only the rows are an organism's genes, −1 if only the columns are, and else 0."""

    def are_known(names: list[str]) -> bool:
        words = {name.split()[0] for name in names[:: len(names) // 100 + 1] if name[:1].isalpha()}
        return len(words) >= _FEWEST_JUDGED and clues.organism_of(list(words)) is not None

    return are_known(rows) - are_known(columns)


def _by_values(values: Array) -> int:
    """The same by levels: genes differ far more than samples do, unless they are centred."""
    if min(values.shape) < 3:
        return 0
    with warnings.catch_warnings(action="ignore"):  # about rows without values
        if np.nanmax(values) > 2 * HIGHEST_LOG:
            values = np.arcsinh(values)
        rows, columns = np.nanmean(values, axis=1), np.nanmean(values, axis=0)
        noise = np.nanstd(values - rows[:, None] - columns)
        down, across = (
            np.subtract(*np.nanpercentile(means, [90, 10])) for means in (rows, columns)
        )
        is_centred = abs(np.nanmedian(values)) < noise
    if is_centred or max(down, across) < 2.5 * max(min(down, across), noise):
        return 0
    vote = int(np.sign(np.nan_to_num(down - across)))
    return vote if len(rows if vote > 0 else columns) >= _FEWEST_JUDGED else 0


def _rows_differ_more(values: Array) -> bool:
    """Were the columns genes, their levels would differ more than the rows', unless centred."""
    frame = pd.DataFrame(values[:, np.isfinite(values).all(axis=0)])
    return not (values < 0).any() and frame.mean(axis=1).std() > frame.mean(axis=0).std()


def judged_part(values: Array) -> Array:
    return values[np.ix_(spaced_rows(values.shape[0], 200), spaced_rows(values.shape[1], 200))]


@question
def _by_names(
    clues: Clues, rows: list[str], columns: list[str], corner: str, is_doubtful: bool
) -> tuple[bool, str, bool]:
    """Whether the genes are the rows, why, and whether a doubt is left."""

    def lead(known: Set[str], key: Callable[[str], str]) -> int:
        """How many more of the known names are among the rows than among the columns."""
        sides = (plain_names(names, clues.genes) for names in (rows, columns) if known)
        return int(np.subtract(*[len(known & set(map(key, names))) for names in sides] or (0, 0)))

    is_tall = len(rows) > max(5000, 100 * len(columns))  # then "Sample" titles the header
    by_header = "time" in map(label_key, columns[:5]) or (
        has_role(label_key(corner), "sample") and not is_tall
    )
    others = lead(clues.genes, gene_key) or -lead(clues.samples, sample_key)
    if others and (others > 0) == by_header:
        return others > 0, "as the other files show", False
    if by_header:
        return False, "as the header says that rows are samples", False
    return True, "which is usual; no other file says otherwise", is_doubtful and not others
