"""Reads BED and narrowPeak files, and pairs their intervals with the genes nearby."""

import io
import re

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.model.messages import counted, name_some
from grncore.read.log import Log
from grncore.read.source import File
from grncore.sequence.genome import chromosome_key
from grncore.sequence.streams import whole_text

STRANDS = {"+": 1, "1": 1, "+1": 1, "-": -1, "-1": -1}
_NARROW_PEAK = ("chromosome", "start", "end", "name", "score", "strand", "signal", "p", "q", "peak")
# What a header may call each column. The first that is there is taken.
_TITLES = {
    "chromosome": ("chromosome", "chrom", "chr", "seqnames", "seqname"),
    "start": ("start", "chromstart"),
    "end": ("end", "chromend", "stop"),
    "name": ("regulator", "tf", "factor", "gene", "name"),
    "score": ("score",),
    "strand": ("strand",),
    "signal": ("signal", "signalvalue", "fold_enrichment", "strength"),
    "peak": ("peak",),
}
_NO_ROW = re.compile(r"(?mi)^(track\b|browser\b|#(?!chr)).*")
_NOT_BED = "This is not BED or narrowPeak: each row must begin with a chromosome, start and end."


def read_intervals(file: File, log: Log, refusal: str = _NOT_BED) -> pd.DataFrame:
    """Chromosome, start (from 0), end, name, strand (0 if none), strength and summit."""
    cells = _named_cells(_NO_ROW.sub("", whole_text(file, log)).strip(), log, refusal)
    for column in ("score", "signal"):
        cells[column] = cells[column].str.replace(",", ".")
    numbers = cells[["start", "end", "score", "signal", "peak"]].apply(
        pd.to_numeric, errors="coerce"
    )
    start, end = numbers["start"], numbers["end"]
    are_whole = (start % 1 == 0) & (end % 1 == 0)
    if (bad := ~(are_whole & (start >= 0) & (start <= end) & (end < 2**40))).any():
        row = " ".join(cells.loc[bad, ["chromosome", "start", "end"]].iloc[0])
        raise log.error(f"{refusal} One row begins {row[:80]!r}.")
    summit = start + numbers["peak"]
    strength = numbers["signal"] if numbers["signal"].nunique() > 1 else numbers["score"]
    if 0 < (unread := int(strength.isna().sum())) < len(strength):
        log.note(f"Took {counted(unread, 'row')} with no score as the weakest.", warning=True)
    intervals = {
        "chromosome": cells["chromosome"],
        "start": start.astype(int),
        "end": np.maximum(end, start + 1).astype(int),
        "name": cells["name"],
        "strand": cells["strand"].map(STRANDS).fillna(0).astype(int),
        "strength": strength.fillna(0),
        "summit": summit.where(summit.between(start, end), (start + end) // 2).astype(int),
    }
    return pd.DataFrame(intervals).reset_index(drop=True)


def _named_cells(text: str, log: Log, refusal: str) -> pd.DataFrame:
    first = text.partition("\n")[0]
    delimiter = next((mark for mark in "\t,;" if first.count(mark) > 1), r"\s+")
    try:
        table = pd.read_csv(
            io.StringIO(text), sep=delimiter, header=None, dtype=str, na_filter=False
        )
    except ValueError as error:
        raise log.error(refusal) from error
    table = table.apply(lambda cells: cells.str.strip())
    table = table.loc[(table != "").any(axis=1), : (table != "").any().cumsum().idxmax()]
    titles = [cell.strip("# ").casefold() for cell in table.iloc[0]]
    if any(title in titles for title in _TITLES["start"]):
        table = table[1:]
        columns = {
            column: next((titles.index(word) for word in words if word in titles), -1)
            for column, words in _TITLES.items()
        }
    else:
        columns = {column: place for place, column in enumerate(_NARROW_PEAK)}
        if table.shape[1] > len(_NARROW_PEAK) or _has_thick_starts(table):
            columns |= {"signal": -1, "peak": -1}
    if table.empty:
        raise log.error("It has no rows.")
    return pd.DataFrame(
        {name: table.get(place, "") for name, place in columns.items()}, table.index
    )


def _has_thick_starts(table: pd.DataFrame) -> bool:
    """In a long BED, the seventh column is a position, where narrowPeak has the signal."""
    if table.shape[1] < 7:
        return False
    start, end, seventh = (pd.to_numeric(table[c][:200], errors="coerce") for c in (1, 2, 6))
    return bool(seventh.between(start, end).all())


def nearby(places: pd.DataFrame, starts: pd.DataFrame, reach: int, log: Log) -> pd.DataFrame:
    """Each interval and gene whose summit and start are within `reach`, by its nearest start.

    The columns are region, the interval's row, and those of `starts`.
    """
    starts = starts[~_in_mitochondria(starts)]
    keys = {name: chromosome_key(name) for name in {*places["chromosome"], *starts["chromosome"]}}
    numbers = {key: number for number, key in enumerate(sorted(set(keys.values())))}
    offsets = {name: numbers[key] << 41 for name, key in keys.items()}
    summits = (places["chromosome"].map(offsets) + places["summit"]).to_numpy()
    genes = (starts["chromosome"].map(offsets) + starts["position"]).to_numpy()
    order = np.argsort(genes, kind="stable")
    first = np.searchsorted(genes[order], summits - reach)
    counts = np.searchsorted(genes[order], summits + reach, "right") - first
    if not counts.any():
        raise log.error(
            f"None of its rows is within {reach:,} bases of a gene's start. They are on "
            f"{name_some(places['chromosome'].unique())}, and the genes on "
            f"{name_some(starts['chromosome'].unique())}. Are both files of one assembly?"
        )
    region, rows = np.repeat(np.arange(len(places)), counts), order[ranges(first, counts)]
    closest = np.argsort(np.abs(summits[region] - genes[rows]), kind="stable")
    pairs = starts.iloc[rows[closest]].assign(region=region[closest])
    return pairs.drop_duplicates(["region", "gene"]).reset_index(drop=True)


def _in_mitochondria(starts: pd.DataFrame) -> pd.Series:
    """Their many copies give peaks in every experiment. Some yeasts have a long chromosome M."""
    last = starts.groupby("chromosome")["position"].max()
    small = last.index[(last.index.map(chromosome_key) == "m") & (last < 400_000)]
    return starts["chromosome"].isin(small)


def ranges(firsts: Array, counts: Array) -> Array:
    """`arange(first, first + count)` for each, one after another."""
    return np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts)
