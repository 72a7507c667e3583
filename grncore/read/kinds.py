"""Says what a file is, from its own content, and so where in a study it belongs."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import InputError
from grncore.read.edges import named_ends
from grncore.read.edges.layouts import known_layout
from grncore.read.expression.clues import Clues
from grncore.read.expression.columns import is_annotation, is_sample_fact, word_columns
from grncore.read.expression.gene_names import names_genes
from grncore.read.expression.matrix_market import part_of_10x
from grncore.read.expression.results import from_results
from grncore.read.formats import R_DATA, TEXT, format_of
from grncore.read.log import Log
from grncore.read.samples.labels import ORIGIN, SUBJECT, TREATMENT
from grncore.read.source import File, Source, Upload, as_file, local_path
from grncore.read.table import Table
from grncore.read.table_reader import first_rows
from grncore.read.unpack import unpacked_bytes, zip_members
from grncore.read.vocabulary import has_role


class Place(NamedTuple):
    """What a kind of file is called, the keyword that takes it, and how to say that."""

    title: str
    role: str
    advice: str


_FOR_A_PRIOR = "It is for building a prior from sequence (build-prior)."
KINDS = {
    "matrix": Place("an expression matrix", "expression", "Give it as the expression."),
    "results": Place("a table of test results", "expression", "Give it as the expression."),
    "project": Place("a saved project", "expression", "Open it in place of the expression."),
    "sample table": Place("a sample table", "samples", "Give it as the samples."),
    "edges": Place("an edge list", "prior", "Give it as a prior, a gold standard or a network."),
    "gene list": Place("a list of genes", "regulators", "Give it as the regulators."),
    "gene sets": Place("a file of gene sets", "gene_sets", "Give it as gene sets, or as a prior."),
    "aliases": Place("an alias table", "aliases", "Give it as the aliases."),
    "sequence": Place("DNA sequence", "genome", _FOR_A_PRIOR),
    "annotation": Place("a genome's annotation", "annotation", _FOR_A_PRIOR),
    "motifs": Place("a file of binding motifs", "motifs", _FOR_A_PRIOR),
    "peaks": Place("a file of places in a genome", "peaks", _FOR_A_PRIOR),
}
_COLUMNS_JUDGED = 60
_LONG_ROW = 1 << 16  # bytes
_CHROMOSOME = re.compile(r"chr\w+|\d\d?|[IVXY]+|MT|Mito|N[CTW]_[\d.]+")


@dataclass(frozen=True)
class FileKind:
    """What a file is taken for.

    Attributes
    ----------
    kind : str
        "matrix", "results", "sample table", "edges", "gene list", "gene sets", "aliases",
        "project", "sequence", "annotation", "motifs" or "peaks".
    certain : bool
        Whether its format or its header says so, and says nothing else. Otherwise only its shape
        suggests it.

    Examples
    --------
    >>> import pandas as pd
    >>> grncore.identify(pd.DataFrame({"TF": ["lexA"], "target": ["recA"]}))
    FileKind(kind='edges', certain=True)
    """

    kind: str
    certain: bool = True

    @property
    def title(self) -> str:
        """Its kind in words, such as "a sample table"."""
        return KINDS[self.kind].title

    @property
    def role(self) -> str:
        """The keyword that takes it, such as "samples"."""
        return KINDS[self.kind].role


def identify(source: Source) -> FileKind:
    """Say what a file is, from its own content. Only the start of a large file is read.

    Parameters
    ----------
    source : path, DataFrame or AnnData
        The file. One that cannot be read, such as a PDF, raises an `InputError`.

    Returns
    -------
    FileKind

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"sample": ["s1", "s2"], "treatment": ["none", "heat"]})
    >>> grncore.identify(table).role
    'samples'
    """
    file = as_file(source)
    log = Log(file.name)
    if not isinstance(file.source, pd.DataFrame) and (kind := _by_format(file, log)):
        return kind
    try:
        return table_kind(first_rows(file, log))
    except InputError:
        # Rows of different lengths fit under no header.
        return replace(table_kind(first_rows(replace(file, header=0), log)), certain=False)


def _by_format(file: File, log: Log) -> FileKind | None:
    if hasattr(file.source, "obs_names"):
        return FileKind("matrix")
    if file.is_stored and not isinstance(file.source, Upload) and local_path(file.source).is_dir():
        return FileKind("matrix")
    members = zip_members(file, log)
    if "project.json" in members:
        return FileKind("project")
    if len(members) > 1 and "xl/workbook.xml" not in members:
        return FileKind("matrix", certain=False)
    start = unpacked_bytes(file, log, first=_LONG_ROW)
    found = format_of(start, log)
    is_wide = found is TEXT and len(start) == _LONG_ROW and len(start.splitlines()) == 1
    if found is R_DATA or is_wide:
        return FileKind("matrix", certain=False)
    if re.search(r"(^|[._-])(barcodes|features)\.tsv", file.name) and part_of_10x(file.name):
        return FileKind("matrix", certain=False)
    return FileKind(found.holds) if found.holds else None


def table_kind(table: Table) -> FileKind:
    """The kind that the table's header names, or else the one that its shape suggests."""
    table = replace(table, log=Log(table.log.name)).columns(
        range(min(table.width, _COLUMNS_JUDGED))
    )
    values, is_text = table.numbers(range(table.width))
    words = word_columns(table, values, is_text)
    numeric = [c for c in range(table.width) if c not in words and np.isfinite(values[c]).any()]
    measured = [c for c in numeric if c > 0 and not _describes(table.title(c))]
    evidence = {
        "peaks": _has_regions(table, values),
        "edges": _names_edges(table, words),
        "results": _has_results(table),
        "sample table": _names_samples(table, measured),
    }
    if named := [kind for kind, found in evidence.items() if found]:
        return FileKind(named[0], certain=len(named) == 1)
    return FileKind(_by_shape(table, sorted(words), values[measured]), certain=False)


def _describes(title: str) -> bool:
    return is_annotation(title) or is_sample_fact(title)


def _has_regions(table: Table, values: np.ndarray) -> bool:
    """BED has no header. Counts in regions have one, which names their samples."""
    if table.width < 3 or (table.header is not None and "abssummit" not in table.keys):
        return False
    chromosomes = table.names(0).categories
    placed = bool(((values[1] <= values[2]) & (values[2] > 100)).all())
    repeated = len(chromosomes) < len(table) or chromosomes[0].startswith("chr")
    return placed and repeated and _CHROMOSOME.fullmatch(chromosomes[0]) is not None


def _names_edges(table: Table, words: set[int]) -> bool:
    if known_layout(table).tool:
        return True
    ends = named_ends(table)
    return ends is not None and words >= set(ends)


def _has_results(table: Table) -> bool:
    try:
        return from_results(table, Clues()) is not None
    except InputError:
        return True


def _names_samples(table: Table, measured: list[int]) -> bool:
    """The header speaks of a design and of no gene, and few columns could be measurements."""
    facts = [
        key
        for column, key in enumerate(table.keys)
        if is_sample_fact(table.title(column))
        or any(words.fullmatch(key) for words in (ORIGIN, SUBJECT, TREATMENT))
    ]
    has_names = any(has_role(key, "sample") for key in table.keys)
    if any(re.match("gene|probe|transcript|symbol", key) for key in table.keys):
        return False
    if has_names and len(measured) < 2:
        return True
    return len(facts) > len(measured) and (len(facts) > 1 or len(table) < 200)


def _by_shape(table: Table, words: list[int], measured: np.ndarray) -> str:
    if table.file.extension == "gmt":
        return "gene sets"
    if table.width == 1 or (table.header is None and len(table) == 1 and table.width > 3):
        return "gene list"
    distinct = [len(table.names(column).categories) / len(table) for column in words]
    if len(words) > 1 and distinct[0] < 0.9 and len(measured) < 3:
        is_long = len(measured) and any(has_role(key, "sample") for key in table.keys)
        return "matrix" if is_long else "edges"
    if len(measured) > 1 or (len(measured) and len(words) < 3):
        flags = np.isin(measured, (-1, 0, 1)).all()
        return "edges" if flags else "matrix"
    if table.header is None and table.width > 4:
        return "gene sets"
    if len(distinct) > 1 and min(distinct[:2]) >= 0.9:
        return "aliases"
    if table.header is None:
        return "edges" if table.file.extension in ("sif", "adj") else "sample table"
    return "gene list" if any(map(names_genes, table.keys)) and len(table) > 50 else "sample table"
