"""A sample's time: as a number, with a unit, as a chain of steps, or as pseudotime."""

import re

import numpy as np
import pandas as pd

from grncore.model import InputError, name_some
from grncore.model.arrays import Array
from grncore.read.table import Table
from grncore.read.vocabulary import MISSING

_DAY = 86_400
_ENOUGH_TO_JUDGE = 100
_SECONDS = {
    "s|secs?|seconds?": 1,
    "mins?|minutes?|'": 60,
    "h|hrs?|hours?|hp[ift]|zt|ct": 3600,
    "d|days?|dp[ifct]": _DAY,
    "w|wks?|weeks?|wpi": 7 * _DAY,
    "mos?|mths?|months?": 30.4375 * _DAY,
    "y|yrs?|years?": 365.25 * _DAY,
}
_UNIT = "|".join([*_SECONDS, "m"])
_TIME = re.compile(rf"(?:t|tp|time|e|({_UNIT}))?[ _]?(-?\d+(?:\.\d+)?)[ _-]?({_UNIT})?")
_MOLAR = {"pm": 1e-12, "nm": 1e-9, "um|μm": 1e-6, "mm": 1e-3}
_DOSE = re.compile(r"()(-?\d+(?:\.\d+)?(?:e-?\d+)?)[ _]?(\D*)")
_START = re.compile("^(baseline|basal|untreated)$")


def labels_of(table: Table, column: int, blank: frozenset[str] = MISSING) -> list[str]:
    names = table.names(column)
    labels = np.array(
        ["" if cell.casefold() in blank else cell for cell in names.categories], object
    )
    return list(labels[names.codes])


def read_times(table: Table, column: int) -> Array:
    """Numbers, or numbers with units ("30 min", "2h"), which become the smallest unit used."""
    [times], [is_text] = table.numbers([column])
    is_text = is_text | np.isinf(times)
    cells = pd.Series(labels_of(table, column), name=table.title(column))
    if is_text.any() and not cells.str.contains(r"\d").any():
        cause = f"{cells.name} holds words and no times ({name_some(cells[is_text].unique())})."
        table.log.note(f"{cause} All is steady state.", warning=True)
        return times * np.nan
    written = [_TIME.fullmatch(_START.sub("0", cell.casefold())) for cell in cells[is_text]]
    if None in written:
        row = np.flatnonzero(is_text)[written.index(None)]
        error = table.not_a_number(column, np.arange(len(table)) == row, "a time")
        error.option = error.option or "time"
        raise error
    units = np.full(len(table), "", object)
    times[is_text] = [float(match[2]) for match in written if match]
    units[is_text] = [match[3] or match[1] or "" for match in written if match]
    with table.log.blaming():
        return _in_smallest_unit(times, units, str(cells.name))


def is_time_unit(text: str) -> bool:
    return re.fullmatch(_UNIT, text.casefold()) is not None


def quantities(values: pd.Series) -> Array:
    """A column of times or doses as numbers: 4, "2 h" or "10 nM". What is missing is NaN."""
    if values.dtype.kind in "iufb":
        numbers = values.to_numpy(float, na_value=np.nan)
    else:
        codes, cells = pd.factorize(values)
        texts = [_START.sub("0", str(cell).strip().casefold()) for cell in cells]
        written = [_TIME.fullmatch(text) or _DOSE.fullmatch(text) for text in texts]
        if None in written:
            cell = cells[written.index(None)]
            raise InputError(f"A trend needs numbers, and {values.name} has {cell!r}.")
        numbers = np.array([float(match[2]) for match in written if match])
        units = np.array([match[3] or match[1] or "" for match in written if match], object)
        numbers = np.append(_in_smallest_unit(numbers, units, str(values.name)), np.nan)[codes]
    if len(np.unique(numbers[np.isfinite(numbers)])) < 2:
        raise InputError(f"A trend needs two values or more, and {values.name} has fewer.")
    return numbers


def are_quantities(values: pd.Series) -> bool:
    """Whether a trend can follow this column."""
    try:
        quantities(values.drop_duplicates().head(_ENOUGH_TO_JUDGE))
    except InputError:
        return False
    return True


def _in_smallest_unit(numbers: Array, units: Array, title: str) -> Array:
    used = set(units) - {""}
    if len(used) < 2:
        return numbers
    sizes = {unit: _size(unit, title) for unit in used - {"m"}}
    if "m" in used:
        is_short, is_long = min(sizes.values()) < _DAY, max(sizes.values()) > _DAY
        if is_short == is_long:
            raise InputError(f"In {title}, m could be minutes or months. Write min or months.")
        sizes["m"] = _size("months" if is_long else "min", title)
    smallest = min(sizes.values())
    bare = numbers[(units == "") & (np.nan_to_num(numbers) != 0)]
    if len(bare) and smallest < max(sizes.values()):
        raise InputError(f"In {title}, {bare[0]:g} needs a unit, as the others have.")
    return numbers * [sizes.get(unit, smallest) / smallest for unit in units]


def _size(unit: str, title: str) -> float:
    """In seconds, or in moles a litre."""
    for words, size in (_SECONDS | _MOLAR).items():
        if re.fullmatch(words, unit):
            return size
    raise InputError(f"{title} mixes {unit} with other units. Write all of its values in one.")


def _numbers(table: Table, column: int) -> Array:
    [values], [is_text] = table.numbers([column])
    if is_text.any():
        raise table.not_a_number(column, is_text)
    return np.where(np.isinf(values), np.nan, values)


def read_chains(table: Table) -> tuple[list[str], Array, Array]:
    """Inferelator's layout: each row names the sample before it and the time since then."""
    names = list(table.names(table.keys.index("condname")))
    before = labels_of(table, table.keys.index("prevcol"))
    steps = _numbers(table, table.keys.index("delt"))
    rows = {name: row for row, name in enumerate(names)}
    rows |= {name: row for row, name in enumerate(names) if before[row]}
    if unknown := [name for name in before if name and name not in rows]:
        table.log.note(
            f"A series breaks where prevCol has no row: {name_some(unknown)}.", warning=True
        )
    previous = np.array([rows.get(name, -1) for name in before])
    if (stalled := (previous >= 0) & ~(steps > 0)).any():
        raise table.not_a_number(table.keys.index("delt"), stalled, "a time above 0")
    # Pointer doubling: each round adds the ancestor's time and then leaps to its ancestor.
    ancestor = np.where(previous < 0, np.arange(len(names)), previous)
    time = np.where(previous < 0, 0.0, steps)
    for _ in range(len(names).bit_length()):
        time, ancestor = time + time[ancestor], ancestor[ancestor]
    if (looped := previous[ancestor] >= 0).any():
        raise table.log.error(f"prevCol runs in a circle at {names[looped.argmax()]}.")
    # A sample that starts a branch is listed again. Both rows say the same, and the first counts.
    own = np.where(previous >= 0, np.arange(len(names)), [rows[name] for name in names])
    _, first, name_numbers = np.unique(names, return_index=True, return_inverse=True)
    previous = np.where(previous >= 0, first[name_numbers[previous]], -1)
    return [names[row] for row in ancestor[own]], time[own], previous[own]


def read_pseudotime(table: Table, columns: list[int]) -> tuple[list[str], Array]:
    """Only the order is kept: steps of nearly 0 would turn noise into huge rates of change."""
    values = np.array([_numbers(table, column) for column in columns])
    branch = (~np.isnan(values)).argmax(axis=0)
    order = pd.Series(values[branch, np.arange(len(table))]).groupby(branch).rank(method="first")
    table.log.note("Pseudotime puts each branch's cells in order, one step apart.")
    return [table.title(columns[index]) for index in branch], order.to_numpy()
