"""The formats that a file can have, each known by how it starts once it is unpacked."""

import re
from typing import NamedTuple

from grncore.read.log import Log


class Format(NamedTuple):
    """`start` is a pattern, and no file fits two. `holds` is the kind of every such file.

    A format with `advice` cannot be read.
    """

    name: str
    start: bytes
    holds: str | None = None
    advice: str = ""


START_BYTES = 1 << 16  # enough to tell a format by
_AS_TEXT = "Save the table as CSV, TSV or .xlsx."
_AS_GRAPHML = "Export the network as GraphML, SIF or a table."
_TO_GENES = "It holds places in a genome. Use a table that has a row for each gene."

TEXT = Format("text", rb"(?!)")
WORKBOOK = Format("a workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0")
PARQUET = Format("a Parquet file", rb"PAR1\x15")
R_DATA = Format("R data", rb"X\n\0\0\0|RDX[23]\n")
HDF5 = Format("an HDF5 file", rb"\x89HDF", "matrix")
MATRIX_MARKET = Format("a Matrix Market file", rb"%%MatrixMarket", "matrix")
GCT = Format("a GCT file", rb"[^\w#]*#1\.[23]\W*\n\"?\d+[^\w\n]+\d", "matrix")
TAR = Format("a tar archive", rb"(?s:.{257})ustar", "matrix")
FORMATS = (
    WORKBOOK,
    PARQUET,
    R_DATA,
    HDF5,
    MATRIX_MARKET,
    GCT,
    TAR,
    Format("a series matrix of GEO", rb"\W*!Series_title", "matrix"),
    Format("ArrayExpress's SDRF", rb'\W*Source Name"?\t', "sample table"),
    Format("GraphML", rb"\W*(?:\?xml(?s:.{,2000})<)?graphml[\s>]", "edges"),
    Format("JSON", rb'\s*\{\s*"', "edges"),
    Format("FASTA", rb"(?:\xef\xbb\xbf)?>[^\n]*+\n[A-Za-z*]{12,}+\r?(?:\n|\Z)", "sequence"),
    Format("2bit", rb"\x43\x27\x41\x1a|\x1a\x41\x27\x43", "sequence"),
    Format(
        "GTF or GFF",
        rb"##gff-version|(?:#.*\n)*+(?:[^\t\n]+\t){3}\d+\t\d+\t\S+\t[-+.]\t[.012]\t",
        "annotation",
    ),
    Format("MEME's motifs", rb"(?s:.{,2000})MEME version", "motifs"),
    Format("JASPAR's or HOMER's motifs", rb">\S[^\n]*+\n\s*(?:A[\s\[|:]+)?\d", "motifs"),
    Format(
        "TRANSFAC's or CIS-BP's motifs", rb"(?s:.{,4000}\n)?P(?:[0O]|os)\s+A\s+C\s+G\s+T", "motifs"
    ),
    Format("a PDF", rb"%PDF-", advice="Look for the same table as CSV, TSV or .xlsx."),
    Format("a picture", rb"\x89PNG|\xff\xd8\xff|GIF89a|II\*\0|MM\0\*", advice=_AS_TEXT),
    Format("a Feather file", rb"ARROW1\0|FEA1\0", advice="Save it as Parquet or CSV."),
    Format("a Python pickle", rb"\x80[\x02-\x05]", advice=_AS_TEXT),
    Format("a NumPy array, which names no genes", rb"\x93NUMPY", advice=_AS_TEXT),
    Format("a MATLAB file", rb"MATLAB (?:5\.0|7\.3)", advice=_AS_TEXT),
    Format("an SQLite database", rb"SQLite format", advice=_AS_TEXT),
    Format(
        "a file of reads",
        rb"BAM\x01|CRAM\x03|@HD\tVN|@[^\n]*+\n[ACGTN]{12}",
        advice="Count them for each gene.",
    ),
    Format("a bigWig or bigBed file", rb"\x26\xfc\x8f\x88|\xeb\xf2\x89\x87", advice=_TO_GENES),
    Format(
        "a 7z, RAR or Zstandard archive",
        rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        advice="Unpack it first.",
    ),
    Format("a document in rich text (.rtf)", rb"\{\\rtf", advice="Save it as plain text."),
    Format(
        "a web page",
        rb"\s*(?i:<!doctype html|<html)",
        advice="Download the file that the page links to.",
    ),
    Format("XML other than GraphML", rb"\s*<\?xml(?!(?s:.{,2000})<graphml)", advice=_AS_GRAPHML),
    Format(
        "a graph in GML, DOT or Pajek's format",
        rb"\s*(?:graph \[|digraph |\*Vertices)",
        advice=_AS_GRAPHML,
    ),
    Format(
        "a Git LFS pointer",
        rb"version https://git-lfs",
        advice="Download the file that it stands for.",
    ),
)


def format_of(data: bytes, log: Log) -> Format:
    """A format that cannot be read is refused by its name."""
    start = data[:START_BYTES]
    found = next((entry for entry in FORMATS if re.match(entry.start, start)), TEXT)
    if found.advice:
        raise log.error(f"This is {found.name}, not a table. {found.advice}")
    return found
