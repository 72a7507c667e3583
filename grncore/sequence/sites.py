"""Words for a site: where it is, and how it reads. Arrow writes a million of them at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model.arrays import Array
from grncore.model.binding import TEXT
from grncore.sequence.genome import COMPLEMENT, LETTERS
from grncore.sequence.grading import SITES
from grncore.sequence.intervals import ranges
from grncore.sequence.territory import Territory, genome_position


def texts_at(names: Sequence[str] | pd.Series, rows: Any) -> Any:
    return pd.array(list(names), TEXT).take(np.asarray(rows))


def place_text(chromosomes: Any, start: Array, end: Array, suffix: Any = "") -> Any:
    """As genome browsers take it: from 1, and with the last base."""
    return _joined(chromosomes, ":", start + 1, "-", end, suffix)


def distances_text(distances: Array) -> Any:
    """A row's numbers as [-310 -95]. Without brackets a spreadsheet would subtract them."""
    text = pa.nulls(len(distances), pa.string())
    for column in distances.T:
        number = pa.array(column, from_pandas=True).cast(pa.int64()).cast(pa.string())
        text = pc.coalesce(pc.binary_join_element_wise(text, number, " "), text, number)
    return _joined("[", text, "]")


def describe_sites(matches: pd.DataFrame, widths: Array, territory: Territory) -> dict[str, Any]:
    """The columns of a prior that tell of each match's sites."""
    regions, offset, reverse = territory.regions, matches["offset"].to_numpy(), matches["reverse"]
    region = np.searchsorted(regions["offset"], offset, "right") - 1
    into = offset - regions["offset"].to_numpy()[region]
    ends = [genome_position(regions, region, base) for base in (into, into + widths - 1)]
    on_minus = (regions["strand"].to_numpy()[region] < 0) != reverse.to_numpy()
    strands = texts_at(["(+)", "(-)"], on_minus.astype(int))
    chromosomes = texts_at(regions["chromosome"], region)
    others = matches[[f"distance_{rank}" for rank in range(1, SITES)]].to_numpy()
    return {
        "site": place_text(chromosomes, np.minimum(*ends), np.maximum(*ends) + 1, strands),
        "site_distance": matches["distance_0"].to_numpy(),
        "site_sequence": _letters(territory.bases, offset, widths, reverse.to_numpy()),
        "other_sites": distances_text(others),
    }


def _letters(bases: Array, offsets: Array, widths: Array, reverse: Array) -> Any:
    backwards = np.repeat(reverse, widths)
    # A reversed site counts down from its last base, which is counting up from minus that.
    found = bases[np.abs(ranges(np.where(reverse, 1 - offsets - widths, offsets), widths))]
    letters = LETTERS[np.where(backwards, COMPLEMENT[found], found)]
    ends = np.r_[0, np.cumsum(widths)].astype(np.int64)
    buffers = pa.py_buffer(ends), pa.py_buffer(letters)
    return pd.array(pa.LargeStringArray.from_buffers(len(widths), *buffers), TEXT)


def _joined(*parts: Any) -> Any:
    texts = [part if isinstance(part, str) else pa.array(part).cast(pa.string()) for part in parts]
    return pd.array(pc.binary_join_element_wise(*texts, ""), TEXT)
