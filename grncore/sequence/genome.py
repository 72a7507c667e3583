"""Reads DNA from FASTA and 2bit files, as numbers: A, C, G and T are 0 to 3."""

import io
import re
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.model.messages import name_some
from grncore.numerics.motif_scan import UNKNOWN_BASE
from grncore.read.log import Log
from grncore.read.source import File
from grncore.read.unpack import open_stored, refusing_damage
from grncore.runtime import Progress, Run
from grncore.sequence.streams import BUFFER_BYTES, open_stream

LETTERS = np.frombuffer(b"ACGTN", np.uint8)
COMPLEMENT = np.array([3, 2, 1, 0, UNKNOWN_BASE], np.uint8)
_NUMBERS = np.full(256, UNKNOWN_BASE, np.uint8)
_NUMBERS[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2
_TWO_BIT = (b"\x43\x27\x41\x1a", b"\x1a\x41\x27\x43")
_PROTEIN_LETTERS = re.compile("[EFILPQ]")  # amino acids that are no code for a base


def encode(letters: str) -> Array:
    return _NUMBERS[np.frombuffer(letters.encode("ascii", "replace"), np.uint8)]


def chromosome_key(name: str) -> str:
    """The same for chr1, Chr01 and 1, and for chrM and MT."""
    key = re.sub(r"^(chr(omosome)?_?)?0*", "", name.casefold())
    return {"mt": "m", "mito": "m", "pt": "c"}.get(key, key)


def read_records(file: File, log: Log, run: Run) -> Iterator[tuple[str, Any]]:
    """Each record's header and its letters, which can be sliced. One is held at a time."""
    with open_stored(file, log) as stored:
        if stored.read(4) in _TWO_BIT:
            yield from _two_bit_records(stored, log, run)
            return
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    with open_stream(file, log, run) as stream:
        _check_is_dna(stream.peek()[:20_000].decode("utf-8-sig", "replace"), log)
        text: Any = io.TextIOWrapper(stream, "utf-8-sig", "replace")
        text._CHUNK_SIZE = BUFFER_BYTES // 16
        yield from SimpleFastaParser(text)


def _two_bit_records(stored: Any, log: Log, run: Run) -> Iterator[tuple[str, Any]]:
    from Bio.SeqIO.TwoBitIO import TwoBitIterator

    with TemporaryFile() as spare:
        if isinstance(stored, io.BytesIO):  # Biopython reads this format from a real file only
            spare.write(stored.getbuffer())
            stored = spare
        stored.seek(0)
        with refusing_damage(log, "2bit file"):
            records = list(TwoBitIterator(stored))
        for done, record in enumerate(records):
            run.report(Progress(f"Reading {log.name}", done, len(records)))
            yield record.id, record.seq


def _check_is_dna(start: str, log: Log) -> None:
    letters = re.sub(r"(?m)^>.*|\s", "", start.replace("\r", "\n")).upper()
    if not start.lstrip().startswith(">") or not letters[:50].replace("*", "").isalpha():
        raise log.error("This is not DNA as FASTA (plain or gzipped) or 2bit.")
    if len(_PROTEIN_LETTERS.findall(letters)) > 0.1 * len(letters):
        raise log.error("This FASTA holds proteins, not DNA. Give the genome or the promoters.")


def extract(
    file: File, regions: pd.DataFrame, log: Log, run: Run
) -> tuple[list[Array], dict[str, int]]:
    """Each region's bases along its strand, and the lengths of the chromosomes that were found.

    `regions` has chromosome, start, end and strand. What lies off the genome is unknown bases.
    """
    starts, ends, strands = (regions[name].to_numpy() for name in ("start", "end", "strand"))
    rows_on = regions.groupby("chromosome").indices
    spellings: dict[str, list[str]] = {}
    for name in map(str, rows_on):
        spellings.setdefault(chromosome_key(name), []).append(name)
    pieces = [np.full(length, UNKNOWN_BASE, np.uint8) for length in ends - starts]
    lengths, seen = {}, []
    for header, letters in read_records(file, log, run):
        seen.append((header.split() or [""])[0])
        for name in spellings.pop(chromosome_key(seen[-1]), ()):
            lengths[name] = len(letters)
            with refusing_damage(log, "genome"):
                for row in rows_on[name]:
                    before = max(0, -starts[row])
                    found = encode(str(letters[starts[row] + before : ends[row]]))
                    pieces[row][before : before + len(found)] = found
                    if strands[row] < 0:
                        pieces[row] = COMPLEMENT[pieces[row][::-1]]
        del letters  # or two chromosomes would be held at once
    if not lengths:
        raise log.error(
            f"It has none of the annotation's chromosomes. It has {name_some(seen)}, and the "
            f"annotation has {name_some(rows_on)}. Take both files from one source."
        )
    return pieces, lengths
