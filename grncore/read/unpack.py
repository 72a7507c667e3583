"""From a path or an upload to its bytes, unpacked, within a limit."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from grncore.model import InputError, limits
from grncore.model.input_files import note_input
from grncore.read.log import Log
from grncore.read.source import File, Upload, is_on_disk, local_path

MAX_BYTES = 2_000_000_000
_KEPT_BYTES = 1 << 26
ZIP_MAGIC = b"PK\x03\x04"
_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh9": bz2, b"\xfd7zXZ": lzma}
_ZIPPED_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "a file of Apple's Numbers or Pages",
}


@contextmanager
def refusing_damage(log: Log, kind: str) -> Iterator[None]:
    """Libraries that parse a format raise almost any exception on damaged bytes."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        raise log.error(f"This {kind} is damaged or cut short ({cause}).") from error


def check_bytes(size: int, log: Log, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise log.error(f"Unpacked, it is past the limit of {limit / 1e6:,.0f} MB.")


def check_cells(height: int, width: int, log: Log, limit: int | None = None) -> None:
    if height * width > (limit := limit or limits.MAX_VALUES):
        raise log.error(
            f"{height:,} rows × {width:,} columns is past the limit of {limit:,} cells."
        )


def open_stored(file: File, log: Log) -> IO[bytes]:
    if isinstance(file.source, Upload):
        return io.BytesIO(file.source.data)
    if not file.is_stored:
        raise log.error("This kind of value cannot be used here. Give a path or a DataFrame.")
    try:
        stream = note_input(local_path(file.source)).open("rb")
    except OSError as error:
        cause = f"{local_path(file.source)}: It cannot be opened ({error.strerror})."
        raise InputError(cause, file.name) from error
    if stream.seekable():
        return stream
    with stream:
        piped = stream.read(MAX_BYTES + 1)
    check_bytes(len(piped), log)
    return io.BytesIO(piped)


def stored_bytes(file: File, log: Log, limit: int | None = None) -> bytes:
    with open_stored(file, log) as stream:
        return _whole(stream, log, limit)


def rereadable(file: File) -> File:
    """A pipe, such as a shell's <(zcat counts.gz), gives its bytes only once, so they are kept."""
    if is_on_disk(file.source) and local_path(file.source).is_fifo():
        return replace(file, source=Upload(file.name, stored_bytes(file, Log(file.name))))
    return file


def zip_members(file: File, log: Log) -> list[str]:
    """The files in a zip. Nothing for a workbook, or for any other file."""
    with open_stored(file, log) as stream, refusing_damage(log, "workbook or zip file"):
        names = zipfile.ZipFile(stream).namelist() if stream.read(4) == ZIP_MAGIC else []
    for member, kind in _ZIPPED_DOCUMENTS.items():
        if member in names:
            raise log.error(f"This is {kind}, not a table. Save the table as CSV or .xlsx.")
    if "xl/workbook.xml" in names:
        return []
    return [name for name in names if not name.startswith("__MACOSX") and not name.endswith("/")]


def unzipped(file: File, members: list[str], log: Log) -> list[Upload]:
    with open_stored(file, log) as stream, refusing_damage(log, "zip file"):
        archive = zipfile.ZipFile(stream)
        sizes = {name: archive.getinfo(name).file_size for name in members}
        check_bytes(sum(sizes.values()), log)
        return [Upload(name, archive.open(name).read(size)) for name, size in sizes.items()]


def unpacked_bytes(file: File, log: Log, first: int | None = None) -> bytes:
    """The content of a file, compressed or not, or only its `first` bytes.

    A zip stands for the one file in it, but a workbook stays packed.
    """
    members = zip_members(file, log)
    if len(members) > 1:
        raise log.error(f"This archive holds {len(members)} files, where one table was expected.")
    with open_stored(file, log) as stream:
        start = stream.read(8)
        stream.seek(0)
        if members:
            with refusing_damage(log, "zip file"):
                archive = zipfile.ZipFile(stream)
                check_bytes(archive.getinfo(members[0]).file_size, log)
                return _within_limit(archive.open(members[0]), log, first)
        for mark, compression in _COMPRESSIONS.items():
            if start.startswith(mark):
                with refusing_damage(log, f"{compression.__name__} file"):
                    return _within_limit(compression.open(stream), log, first)
        return stream.read(first) if first else _whole(stream, log)


def _whole(stream: IO[bytes], log: Log, limit: int | None = None) -> bytes:
    check_bytes(stream.seek(0, io.SEEK_END), log, limit)
    stream.seek(0)
    return stream.read()


def _within_limit(stream: IO[bytes], log: Log, first: int | None) -> bytes:
    """A large stream is measured first and read again, so that a refusal takes no memory."""
    start = stream.read(first or _KEPT_BYTES)
    size, cells = len(start), 0
    while not first and (step := stream.read(1 << 20)):
        size += len(step)
        check_bytes(size, log)
        cells += 16 * max(step.count(mark, 0, len(step) // 16) for mark in b"\t,;")  # a sample
        if cells > limits.MAX_VALUES:
            raise log.error(f"Unpacked, it is past the limit of {limits.MAX_VALUES:,} cells.")
    if size == len(start):
        return start
    stream.seek(0)
    return stream.read(size)
