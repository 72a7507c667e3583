"""A sheet of an Excel workbook, as tab-separated text."""

import csv
import io
import re
import zipfile
from functools import reduce
from typing import Any

from grncore.model import name_some
from grncore.read.log import Log
from grncore.read.source import File
from grncore.read.unpack import ZIP_MAGIC, check_bytes, refusing_damage

MAX_WORKBOOK_BYTES = 500_000_000
MAX_SHEET_CELLS = 20_000_000
_MOST_COLUMNS = 18_278  # ZZZ
_IN_USE = rb"""["'][^>]*+(?<!/)>(?!</)"""  # a cell that is only formatted closes at once
_COLUMN = re.compile(rb""" r=["']([A-Z]{1,3})\d+""" + _IN_USE)
_FAR_ROW = re.compile(rb""" r=["'][A-Z]{1,3}(\d{4,9})""" + _IN_USE)


def sheet_text(data: bytes, file: File, log: Log) -> bytes:
    """The sheet that the user chose, or else the one with the most cells."""
    sheets = sheet_texts(data, file, log)
    name, text = next(iter(sheets.items()))
    if len(sheets) > 1:
        log.note(
            f"Read {name}, the largest of the sheets {name_some(sheets, 10)}. "
            "The reading option sheet picks another.",
            warning=True,
        )
    return text


def sheet_texts(data: bytes, file: File, log: Log) -> dict[str, bytes]:
    """The sheet that the user chose, or else all that are in use, the one with most cells first."""
    from python_calamine import CalamineWorkbook

    with refusing_damage(log, "workbook"):
        if data.startswith(ZIP_MAGIC):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), log)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = workbook.sheet_names
        if file.sheet is not None and file.sheet not in names:
            only = name_some(names, 10)
            raise log.error(f"It has no sheet {file.sheet!r}, only {only}.", option="sheet")
        sheets = [
            (name, *_as_text(workbook.get_sheet_by_name(name, load_merged_cells=False)))
            for name in names
            if file.sheet in (None, name)
        ]
    sheets.sort(key=lambda sheet: -sheet[2])
    return {name: text for name, text, cells in sheets if cells} or {names[0]: b""}


def _as_text(sheet: Any) -> tuple[bytes, int]:
    """The sheet's text, and how many of its cells are in use."""
    rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode(), sum(len(row) - row.count("") for row in rows)


def _check_size(archive: zipfile.ZipFile, log: Log) -> None:
    """A sheet is held as a full rectangle, so one far cell can ask for any amount of memory."""
    members = archive.infolist()
    check_bytes(sum(member.file_size for member in members), log, MAX_WORKBOOK_BYTES)
    for member in members:
        content = archive.open(member).read(member.file_size)
        height = max((int(match[1]) for match in _FAR_ROW.finditer(content)), default=999)
        if height * _MOST_COLUMNS > MAX_SHEET_CELLS:
            letters = {match[1] for match in _COLUMN.finditer(content)}
            if height * max(map(_column_number, letters)) > MAX_SHEET_CELLS:
                raise log.error(
                    f"A sheet reaches row {height:,} and is past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Save the table as CSV."
                )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)
