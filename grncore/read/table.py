"""A table as it was read, and how its cells become names and numbers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model import InputError, name_some
from grncore.model.arrays import Array
from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.source import File
from grncore.read.vocabulary import COLUMN_ROLES, MISSING, is_word, label_key

_BLOCK_CELLS = 1 << 17
_END_COLUMNS = 12
_COMMON_MISSING = pa.array(["", "NA", "null"])
_COMMA_OR_GROUPED = r",|^-?[1-9]\d{0,2}(\.\d{3})+$"
_PLAIN_NAME = r"^[\w.-]*$"
_PLAIN_NUMBER = r"^-?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"


@dataclass(frozen=True, eq=False)
class Table:
    """`header` is None when the file has none. `lines` is each row's number in the file.

    `short_line` is the first row that has fewer cells than the others, if there is one.
    `comments` are the lines above the table that start with # or !. A file's cells are all still
    text, while a DataFrame's columns of numbers stay numbers.
    """

    file: File
    log: Log
    header: list[str] | None
    body: pa.Table
    lines: Array
    delimiter: str = "\t"
    short_line: int | None = None
    comments: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.body.num_rows

    @property
    def width(self) -> int:
        return int(self.body.num_columns)

    @cached_property
    def keys(self) -> list[str]:
        return [label_key(name) for name in self.header or [""] * self.width]

    def title(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    def rows(self, kept: Array) -> Self:
        if kept.all():
            return self
        return replace(self, body=self.body.filter(pa.array(kept)), lines=self.lines[kept])

    def columns(self, kept: Sequence[int]) -> Self:
        if len(kept) == self.width:
            return self
        header = self.header and [self.header[column] for column in kept]
        return replace(self, header=header, body=self.body.select(kept))

    def without(self, names: Sequence[str]) -> Self:
        """The table without these columns, each given by its name or its number."""
        if not names:
            return self
        skipped = {self._column(name, "skip_columns") for name in names}
        if len(skipped) == self.width:
            raise self.log.error("All of its columns are left out.", option="skip_columns")
        self.log.drop("column", map(self.title, sorted(skipped)), "as chosen")
        return self.columns([column for column in range(self.width) if column not in skipped])

    def find(self, role: str, taken: Sequence[int | None] = ()) -> int | None:
        """The column that the user chose for this role, or else the one with a usual name."""
        if role in self.file.columns:
            choice = str(self.file.columns[role])
            left_out = choice == "none" and choice not in (self.header or ())
            return None if left_out else self._column(choice, role)
        for pattern in map(re.compile, COLUMN_ROLES[role]):
            for column, key in enumerate(self.keys):
                if pattern.fullmatch(key) and column not in taken:
                    return column
        return None

    def _column(self, choice: str, option: str) -> int:
        titles = [self.title(column) for column in range(self.width)]
        if choice in titles:
            return titles.index(choice)
        if choice.isdecimal() and 1 <= int(choice) <= self.width:
            return int(choice) - 1
        only = name_some(titles, 10)
        raise self.log.error(f"It has no column {choice!r}, only {only}.", option=option)

    def note_columns(self, used: Mapping[str, int | None]) -> None:
        """Say which column serves which role, unless its name says so, and which serve none."""
        roles = [
            f"{self.title(column)} as {role}"
            for role, column in used.items()
            if column is not None and self.keys[column] != role
        ]
        unused = [self.title(column) for column in range(self.width) if column not in used.values()]
        said = [f"Read {', '.join(roles)}."] if roles else []
        if unused:
            said.append(f"Not used: {name_some(unused)}.")
        if said:
            self.log.note(" ".join(said))

    def text(self, column: int) -> pa.ChunkedArray:
        """A column's cells as they are written."""
        cells = self.body.column(column)
        return cells if cells.type == pa.string() else cells.cast(pa.string()).fill_null("")

    def names(self, column: int) -> pd.Categorical:
        """A column's text, tidied. Nothing is taken for a number or for a missing value."""
        encoded = self.text(column).combine_chunks().dictionary_encode()
        odd = ~np.asarray(pc.match_substring_regex(encoded.dictionary, _PLAIN_NAME))
        if not odd.any():
            return encoded.to_pandas().array
        tidy = np.array(encoded.dictionary.to_numpy(zero_copy_only=False))
        tidy[odd] = [clean_name(name) for name in tidy[odd]]
        codes, distinct = pd.factorize(tidy)
        return pd.Categorical.from_codes(codes[encoded.indices.to_numpy()], pd.Index(distinct))

    def numbers(self, columns: Sequence[int], dtype: Any = np.float64) -> tuple[Array, Array]:
        """Columns × rows: the values, NaN where there is none, and which cells hold text."""
        values = np.empty((len(columns), len(self)), dtype)
        is_text = np.zeros(values.shape, bool)
        step = max(1, _BLOCK_CELLS // max(1, len(self)))
        cells, written = [self.body.column(index) for index in columns], []
        with np.errstate(over="ignore"):
            for place, column in enumerate(cells):
                if column.type == pa.string():
                    written.append(place)
                else:
                    values[place] = column.to_numpy()
            # A column of names would send its whole block the slow way, so it goes alone.
            ends = {*written[:_END_COLUMNS], *written[-_END_COLUMNS:]} if len(self) else ()
            alone = {place for place in ends if _starts_as_word(cells[place][-1].as_py())}
            rest = [place for place in written if place not in alone]
            blocks = [rest[start : start + step] for start in range(0, len(rest), step)]
            for block in blocks:
                chunks = [chunk for place in block for chunk in cells[place].chunks]
                parsed, text = self._parse(pa.chunked_array(chunks, pa.string()))
                values[block] = parsed.reshape(len(block), -1)
                if text is not None:
                    is_text[block] = text.reshape(len(block), -1)
            for place in alone:  # words repeat, and each takes long to rule out as a number
                encoded = cells[place].combine_chunks().dictionary_encode()
                parsed, text = self._parse(pa.chunked_array([encoded.dictionary]))
                codes = encoded.indices.to_numpy()
                values[place], is_text[place] = parsed[codes], text is not None and text[codes]
        return values, is_text

    def word_columns(self, values: Array, is_text: Array) -> set[int]:
        """The columns that are mostly words, given the `numbers` of all columns."""
        found = set()
        for column in np.flatnonzero(is_text.any(axis=1)).tolist():
            cells = self.text(column).take(np.flatnonzero(is_text[column])[:200]).to_pylist()
            words = np.mean([is_word(cell.strip()) for cell in cells]) * is_text[column].sum()
            if 2 * words > np.count_nonzero(is_text[column] | ~np.isnan(values[column])):
                found.add(column)
        return found

    def _parse(self, cells: pa.ChunkedArray) -> tuple[Array, Array | None]:
        cells = cells.combine_chunks()
        # A cast that fails is slow, so it is not tried on what ends in a word.
        if self.file.decimal != "comma" and not (len(cells) and _starts_as_word(cells[-1].as_py())):
            with suppress(pa.ArrowInvalid):
                return _floats(cells), None
            with suppress(pa.ArrowInvalid):
                return _floats(_without(cells, pc.is_in(cells, _COMMON_MISSING))), None
        cells = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
        missing = pc.is_in(cells, pa.array(MISSING))
        cells = self._with_decimal_points(pc.utf8_ltrim(pc.replace_substring(cells, "−", "-"), "+"))
        other = pc.invert(pc.match_substring_regex(cells, _PLAIN_NUMBER))
        return _floats(_without(cells, other)), np.asarray(pc.and_not(other, missing))

    def _with_decimal_points(self, cells: pa.Array) -> pa.Array:
        """1,234 may be one and a bit or over a thousand, so it stays text until that is clear."""

        def count(pattern: str) -> int:
            return pc.sum(pc.match_substring_regex(cells, pattern)).as_py() or 0

        if self.file.decimal is None and not count(r"[,\x{a0}\x{202f}]"):
            return cells
        cells = pc.replace_substring_regex(cells, r"(\d)[\x{a0}\x{202f}](\d{3})", r"\1\2")
        decimal = self.file.decimal
        if decimal is None and (commas := count(r"\d,\d+(e[-+]?\d+)?$")) > count(r"\.\d+$"):
            doubtful = count(r"^-?[1-9]\d{0,2}(,\d{3})+$") == commas and self.delimiter != ";"
            decimal = None if doubtful else "comma"
        if decimal == "comma":
            # A spreadsheet leaves 1.2e-05 as it is among its commas, and only 1.234 is in doubt.
            swapped, to_swap = cells, pc.match_substring_regex(cells, _COMMA_OR_GROUPED)
            for old, new in (("_", "?"), (".", "_"), (",", "."), ("_", ",")):
                swapped = pc.replace_substring(swapped, old, new)
            cells = pc.if_else(to_swap, swapped, cells)
        fraction = r"\.\d+" if self.file.decimal is None else r"(\.\d+)?"
        grouped = pc.match_substring_regex(cells, rf"^-?\d{{1,3}}(,\d{{3}})+{fraction}$")
        return pc.if_else(grouped, pc.replace_substring(cells, ",", ""), cells)

    def not_a_number(self, column: int, cells: Array, wanted: str = "a number") -> InputError:
        """The error for the first of the column's cells that the mask `cells` marks."""
        row = int(cells.argmax())
        cell = clean_name(self.text(column)[row].as_py())
        where = f"Row {self.lines[row]}"
        if column > 0 and (first := clean_name(self.text(0)[row].as_py())):
            where += f" ({first[:40]})"
        title = self.title(column)
        place = title if title.startswith("column ") else f"column {title}"
        fault = f"{where}, {place}: {cell[:40]!r} is not {wanted}."
        if re.fullmatch(r"-?[0-9.,]+", cell):
            advice = "Say which mark is the decimal one with the reading option decimal."
            return self.log.error(f"{fault} {advice}", option="decimal")
        return self.log.error(fault)

    def require_full_rows(self) -> None:
        if self.short_line is not None:
            raise self.log.error(
                f"Row {self.short_line} has fewer cells than the others. "
                "The file may be cut short, or a value may have been deleted."
            )


def are_ids(numbers: Array) -> bool:
    """Whether these could be numbered genes: all whole, and above the 0 and 1 of a flag."""
    return bool(np.all((numbers > 1) & (numbers == np.floor(numbers))))


def has_fractions(numbers: Array) -> bool:
    return bool(np.any(numbers > np.floor(numbers)))


def arrow_table(columns: Sequence[Any]) -> pa.Table:
    return pa.table(list(columns), names=list(map(str, range(len(columns)))))


def _starts_as_word(cell: str) -> bool:
    return cell[:1].isalpha() and cell.casefold() not in MISSING


def _without(cells: pa.Array, unwanted: pa.Array) -> pa.Array:
    return pc.if_else(unwanted, pa.scalar(None, pa.string()), cells)


def _floats(cells: pa.Array) -> Array:
    return np.asarray(pc.cast(cells, pa.float64()))
