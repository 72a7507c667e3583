"""Finds a table in the first lines of a text: its delimiter, its header, where its rows start."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grncore.model import name_some
from grncore.read.log import Log
from grncore.read.vocabulary import (
    MISSING,
    NUMBER,
    NUMBERED_NAME,
    SIGN_WORDS,
    STRENGTH_WORDS,
    has_role,
    is_label,
    label_key,
)

COMMENT_MARKS = ("#", "!", "```")
_CELLS_JUDGED = 60  # of a wide row
_ENDS_IN_DECIMAL_COMMA = re.compile(r'[ ;]"?-?\d+,\d+"?\s*$')
_NOT_TEXT = MISSING | set(SIGN_WORDS) | set(STRENGTH_WORDS)


class Row(NamedTuple):
    """`start` and `end` are the lines that the row takes, counted from 0, the end left out."""

    start: int
    end: int
    cells: list[str]

    @property
    def span(self) -> int:
        """The number of cells up to the last filled one."""
        return next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1]), 0)

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Layout(NamedTuple):
    header: list[str] | None
    first_line: int
    width: int


def split_rows(lines: Iterable[str], delimiter: str, start: int = 0) -> list[Row]:
    """The rows that are neither blank nor comments."""
    reader, rows, offset = csv.reader(lines, delimiter=delimiter), [], start
    for cells in reader:
        row = Row(start, offset + reader.line_num, [cell.strip() for cell in cells])
        if row.filled and not row.cells[0].startswith(COMMENT_MARKS):
            rows.append(row)
        start = row.end
    return rows


def find_delimiter(lines: Sequence[str]) -> str:
    """The one that cuts the most rows into the same number of cells. Tab for a single column."""
    fits, last = [], [line for line in lines if line.strip()][-2:]
    for delimiter in "\t;, ":
        cut = [" ".join(line.split()) for line in lines] if delimiter == " " else lines
        if not any(delimiter in line for line in cut):
            continue
        try:
            widths = [len(row.cells) for row in split_rows(cut, delimiter)]
        except csv.Error:
            continue
        several = [width for width in widths if width > 1]
        if 2 * len(several) > len(widths):
            if delimiter == "\t":
                return delimiter
            width, count = Counter(several).most_common(1)[0]
            decimal = delimiter == "," and all(map(_ENDS_IN_DECIMAL_COMMA.search, last))
            fits.append((0 if decimal else count, delimiter != " ", width, delimiter))
    return max(fits)[-1] if fits else "\t"


def find_layout(rows: list[Row], commented: Row | None, header_row: int | None, log: Log) -> Layout:
    """`commented` is the comment line just above the rows, which may hold the column names."""
    usual = _most_common(row.span for row in rows)
    if header_row is None:
        header = _find_header(rows, usual)
        if header is None and commented and commented.span == usual and commented.filled > 1:
            header = commented
    else:
        numbered = {row.start + 1: row for row in [*rows, commented] if row}
        header = numbered.get(header_row)
        if header_row and header is None:
            raise log.error(f"Row {header_row} cannot be the header: it is empty or too far down.")
    if header is not None:
        first_line = header.end
    else:
        first_line = next(row.start for row in rows if row.filled > 1 or usual == 1 or row.span > 1)
    body = [row for row in rows if row.start >= first_line]
    if titles := [row for row in rows if row.start < first_line and row is not header]:
        texts = (next(filter(None, row.cells))[:40] for row in titles)
        log.note(f"Skipped above the table: {name_some(texts, 3)}.")
    if not body:
        raise log.error("The table is empty: it has a header and no rows.")
    width = _most_common(len(row.cells) for row in body)
    if header is None:
        return Layout(None, first_line, width)
    names = header.cells[: header.span]
    if _lacks_corner(header, body):
        names = ["", *names]
    return Layout(names + [""] * (width - len(names)), first_line, width)


def _most_common(values: Iterable[int]) -> int:
    return max(Counter(values).items(), key=lambda item: item[::-1])[0]


def _find_header(rows: list[Row], usual: int) -> Row | None:
    """Of the rows above the data that could head it, the one that names the most columns."""
    candidates: list[tuple[int, int, Row]] = []
    first = True
    for index, row in enumerate(rows):
        if row.span < usual - 1 or row.filled < min(2, usual - 1):
            continue
        cells = row.cells[: min(row.span, _CELLS_JUDGED)]
        has_numbers = any(map(NUMBER.fullmatch, cells[1:]))
        if has_numbers and candidates:
            break
        labels = _labels(cells, rows[index + 1 :])
        opens_table = first and (labels[0] or not cells[0] or cells == ["x"])
        if (
            (opens_table and row.filled >= min(2, usual - (not cells[0])))
            or (sum(labels) > 1 and not has_numbers)
            or _differs_from_data(row, rows[index + 1 : index + 9])
        ):
            candidates.append((sum(labels) + len(set(row.cells) - {""}), -index, row))
        elif has_numbers and row.span >= usual:
            break
        first = first and row.filled < min(2, usual)
    return max(candidates)[-1] if candidates else None


def _labels(cells: list[str], below: list[Row]) -> list[bool]:
    """Which cells are usual column names. Gene1 and Gene2 are not, if genes are named that way."""
    keys = [label_key(cell) for cell in cells]
    others = [is_label(cell) and not _numbered(key) for cell, key in zip(cells, keys, strict=True)]
    if any(others) or not any(map(_numbered, keys)):
        return list(map(is_label, cells))
    in_data = any(_numbered(label_key(cell)) for row in below for cell in row.cells[:2])
    are_genes = in_data or not below or any(map(NUMBER.fullmatch, cells))
    return others if are_genes else list(map(is_label, cells))


def _numbered(key: str) -> bool:
    return key != "genes" and NUMBERED_NAME.fullmatch(key) is not None


def _differs_from_data(row: Row, below: list[Row]) -> bool:
    """Text above a column of numbers, or whole numbers that name columns of measurements."""
    cells = row.cells[: min(row.span, _CELLS_JUDGED)]
    columns = [[r.cells[i] for r in below if i < r.span] for i in range(len(cells))]
    numeric = [2 * sum(map(bool, map(NUMBER.fullmatch, c))) > len(c) for c in columns]
    text = [cell.casefold() not in _NOT_TEXT and not NUMBER.fullmatch(cell) for cell in cells]
    if row.filled > 1 and any(a and b for a, b in zip(text[1:], numeric[1:], strict=True)):
        return True
    if len(cells) < 3 or not all(numeric[1:]) or len(set(cells)) < len(cells):
        return False
    whole = [all(cell.isdigit() for cell in column) for column in columns[1:]]
    short = all(len(other.cells) == len(row.cells) + 1 for other in below)
    return all(cell.isdigit() for cell in cells[1:]) and (short or not any(whole))


def _lacks_corner(header: Row, body: list[Row]) -> bool:
    """R writes no name above its row names, so that the header is one cell short."""
    if not header.cells[0] or max(row.span for row in body) != header.span + 1:
        return False
    if has_role(label_key(header.cells[0]), "regulator") and not _numbered(header.cells[0].lower()):
        return all(row.cells[0].isdigit() for row in body)
    if _most_common(len(row.cells) for row in body) > len(header.cells):
        return True
    if NUMBER.fullmatch(body[0].cells[0]) and not NUMBER.fullmatch(body[0].cells[-1]):
        return False  # the names are in the last column, which has no title
    return not is_label(header.cells[0]) and all(row.span > header.span for row in body)
