"""Genomes and annotations are too large to hold, so they are read as they come."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grncore.read.log import Log
from grncore.read.source import File
from grncore.read.text import as_utf8
from grncore.read.unpack import open_stored, refusing_damage, unpacked_bytes
from grncore.runtime import Progress, Run

BUFFER_BYTES = 1 << 22


class _Watched(io.RawIOBase):
    """Reports how much of a file has been read, which is also where a run is cancelled."""

    def __init__(self, stored: Any, log: Log, run: Run) -> None:
        self._stored, self._log, self._run = stored, log, run
        self._size = stored.seek(0, io.SEEK_END)
        stored.seek(0)
        is_gzip = stored.read(2) == b"\x1f\x8b"
        stored.seek(0)
        self._content = gzip.open(stored) if is_gzip else stored  # noqa: SIM115

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._run.report(Progress(f"Reading {self._log.name}", self._stored.tell(), self._size))
        with refusing_damage(self._log, "file"):
            return int(self._content.readinto(buffer))


@contextmanager
def open_stream(file: File, log: Log, run: Run) -> Iterator[io.BufferedReader]:
    """A file's bytes, gzipped or not."""
    with open_stored(file, log) as stored:
        yield io.BufferedReader(_Watched(stored, log, run), BUFFER_BYTES)


def whole_text(file: File, log: Log) -> str:
    """For the small files: motifs and regions."""
    return as_utf8(unpacked_bytes(file, log), log).decode()
