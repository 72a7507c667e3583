"""The files that a quantifier writes for each sample."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.matrix_table import from_table
from grncore.read.expression.measurements import Measurements, Unit
from grncore.read.expression.preamble import KnownShape
from grncore.read.table import Table
from grncore.read.vocabulary import names_genes


class Quantifier(NamedTuple):
    """`header` lists columns that mark the tool's file; `values` those to read, the best first."""

    tool: str
    header: str
    values: str


QUANTIFIERS = (
    Quantifier("salmon", "name length effectivelength", "numreads tpm"),
    Quantifier("kallisto", "targetid length efflength", "estcounts tpm"),
    Quantifier("RSEM", "length effectivelength fpkm", "expectedcount tpm fpkm"),
    Quantifier("StringTie", "reference strand start end coverage", "tpm fpkm"),
    Quantifier("Cufflinks", "trackingid fpkmconflo fpkmconfhi", "fpkm"),
    Quantifier("STAR", "strandedfirst strandedsecond", "unstranded tpmunstranded"),
)
# HTSeq and featureCounts need no entry: they write one column of counts.
_ANY_TOOL = Quantifier(
    "",
    "",
    "numreads estcounts expectedcount counts count readcounts readcount rawcounts rawcount reads "
    "tpm fpkm rpkm",
)
_STAR_HEADER = ["gene", "unstranded", "stranded_first", "stranded_second"]
_OUTPUT_NAME = re.compile(
    r"(quant(\.genes)?\.sf|abundance\.tsv|(genes|isoforms)\.(results|fpkm_tracking)"
    r"|ReadsPerGene\.out\.tab|gene_abund\w*\.(tab|tsv|txt)|star_gene_counts\.tsv)(\.gz)?$"
)
_NOT_THE_SAMPLE = re.compile(
    r"((^|[._-])(quant|abundance|genes?|isoforms|results|fpkm_tracking|abund\w*|rsem|salmon|kallisto"
    r"|htseq|featurecounts?|(raw|read)?counts?|out|sf|tab|tsv|csv|txt|xlsx?|gz|zip"
    r"|filtered|feature|bc|matrix|mtx|h5|h5ad|loom)"
    r"|[._ -](tpm|[fr]pkm|avg_signal)|[._-]?(ReadsPerGene|Aligned(\.sortedByCoord)?\.out\.bam))+$",
    re.IGNORECASE,
)


def is_quantifier_output(file_name: str) -> bool:
    return _OUTPUT_NAME.search(file_name) is not None


def without_endings(name: str) -> str:
    """A sample's name without what tools add to it, as in wt_1.genes.results or wt_1_FPKM."""
    return _NOT_THE_SAMPLE.sub("", name)


def sample_in_path(path: str) -> str:
    """The sample that a file is named after, or its folder if every sample's file has one name."""
    file = PurePath(path)
    return without_endings(file.name) or file.parent.name or file.name.partition(".")[0]


def from_quantifier(table: Table, clues: Clues) -> Measurements | None:
    """The one column that measures the sample, if the table is a quantifier's."""
    from_star = "ReadsPerGene" in table.file.name or table.text(0)[0].as_py() == "N_unmapped"
    if from_star and table.header is None and table.width == 4:
        table = replace(table, header=_STAR_HEADER)
    keys = table.keys
    unknown = [_ANY_TOOL] if clues.several_files and table.width < 15 else []
    for tool, header, values in (*QUANTIFIERS, *unknown):
        offered = [key for key in values.split() if keys.count(key) == 1]
        if offered and set(header.split()) <= set(keys):
            key = _strand(table) if offered[0] == "unstranded" else offered[0]
            unit: Unit = "linear" if re.match("tpm|[fr]pkm", key) else "counts"
            column = keys.index(key)
            table.log.note(f"Read {table.title(column)}{tool and f', as {tool} writes it'}.")
            names = [c for c, key in enumerate(keys) if c == 0 or names_genes(key)]
            found = from_table(
                table.columns([*names, column]), clues, KnownShape(len(names) - 1, 0)
            )
            return replace(found, samples=None, unit=unit)
    return None


def _strand(table: Table) -> str:
    """STAR counts for each kind of library. A stranded one has nearly all reads on one side."""
    sides = ["strandedfirst", "strandedsecond"]
    counts, _ = table.numbers([table.keys.index(side) for side in sides])
    genes = [not name.startswith("N_") for name in table.names(0)]
    totals: Array = np.nansum(counts[:, genes], axis=1)
    return sides[totals.argmax()] if totals.max() > 0.8 * totals.sum() else "unstranded"
