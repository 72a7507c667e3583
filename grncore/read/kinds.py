"""Says what a file is, from its own content, and so where in a study it belongs."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import InputError
from grncore.read.edges import named_ends
from grncore.read.edges.layouts import known_layout
from grncore.read.expression.clues import Clues
from grncore.read.expression.long_table import long_columns
from grncore.read.expression.r_experiments import as_experiment
from grncore.read.expression.results import from_results
from grncore.read.formats import R_DATA, START_BYTES, TEXT, WORKBOOK, format_of
from grncore.read.log import Log
from grncore.read.r_objects import r_objects
from grncore.read.source import File, Source, Upload, as_file
from grncore.read.table import Table
from grncore.read.table_reader import FIRST_ROWS, first_rows
from grncore.read.unpack import unpacked_bytes, zip_members
from grncore.read.vocabulary import (
    SUMMARY,
    has_role,
    is_annotation,
    is_sample_fact,
    is_word,
    names_genes,
    sample_kind,
)
from grncore.read.workbook import sheet_texts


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
    "edges": Place(
        "a table of edges", "prior", "Give it as a prior, a gold standard or a network."
    ),
    "gene list": Place("a list of genes", "regulators", "Give it as the regulators."),
    "gene sets": Place("a file of gene sets", "gene_sets", "Give it as gene sets, or as a prior."),
    "aliases": Place("an alias table", "aliases", "Give it as the aliases."),
    "sequence": Place("DNA sequence", "genome", _FOR_A_PRIOR),
    "annotation": Place("a genome's annotation", "annotation", _FOR_A_PRIOR),
    "motifs": Place("a file of binding motifs", "motifs", _FOR_A_PRIOR),
    "peaks": Place("a file of places in a genome", "peaks", _FOR_A_PRIOR),
}


class Wanted(NamedTuple):
    """What a role's file is called, and the kinds that can serve as one."""

    title: str
    kinds: tuple[str, ...]


_LIST = Wanted("a list of genes", ("gene list", "aliases", "edges", "gene sets"))
_EDGES = Wanted("a table of edges", ("edges", "gene sets", "project"))
WANTED = {
    "expression": Wanted("expression", ("matrix", "results", "project")),
    "samples": Wanted("a sample table", ("sample table",)),
    "annotation": Wanted("a genome's annotation", ("annotation", "peaks")),
    "aliases": Wanted("an alias table", ("aliases",)),
    **dict.fromkeys(("regulators", "known_regulators", "non_regulators"), _LIST),
    **dict.fromkeys(
        ("genes", "background"), Wanted(_LIST.title, (*_LIST.kinds, "results", "matrix"))
    ),
    **dict.fromkeys(("prior", "non_edges", "gold", "network"), _EDGES),
}
_COLUMNS_JUDGED = 60
_SMALL_R_BYTES = 8_000_000
_ALSO_OF_GENES = {"class", "group", "label", "organism", "species", "strain", "tissue"}
_NAMES_OF_10X = re.compile(r"(barcodes|features|(^|^GS.*)genes)\.tsv(\.gz)?$")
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


class MisplacedError(InputError):
    """A sound file, given in the role of another."""


def misplaced(kind: FileKind, role: str, log: Log) -> MisplacedError:
    verb = "is" if kind.certain else "looks like"
    cause = f"This {verb} {kind.title}, not {WANTED[role].title}. {KINDS[kind.kind].advice}"
    return MisplacedError(str(log.error(cause)), log.name)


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
        table = first_rows(replace(file, header=0), log)
        if len(table) == 1:
            raise
        return replace(table_kind(table), certain=False)


def _by_format(file: File, log: Log) -> FileKind | None:
    if hasattr(file.source, "obs_names") or file.is_folder:
        return FileKind("matrix")
    members = zip_members(file, log)
    if "project.json" in members:
        return FileKind("project")
    if len(members) > 1:
        return FileKind("matrix", certain=False)
    start = unpacked_bytes(file, log, first=START_BYTES)
    found = format_of(start, log)
    is_wide = found is TEXT and len(start) == START_BYTES and len(start.splitlines()) == 1
    if is_wide or (found is R_DATA and not _is_one_r_table(file, log)):
        return FileKind("matrix", certain=False)
    if _NAMES_OF_10X.search(file.name) and (
        b"\tGene Expression" in start or start.split(b"\n")[0].count(b"\t") < 2
    ):
        return FileKind("matrix", certain=False)
    if found is WORKBOOK and file.sheet is None:
        return _by_sheets(file, log)
    return FileKind(found.holds) if found.holds else None


def _by_sheets(file: File, log: Log) -> FileKind:
    """A workbook is expression if any of its sheets is, and otherwise what its largest is."""
    kinds = []
    for text in sheet_texts(unpacked_bytes(file, log), file, log).values():
        with suppress(InputError):
            kinds.append(identify(File(Upload(file.name, text), delimiter="tab")))
    if not kinds:
        raise log.error("None of its sheets holds a table.")
    kind = next((kind for kind in kinds if kind.role == "expression" and kind.certain), kinds[0])
    return kind if len(kinds) == 1 else replace(kind, certain=False)


def _is_one_r_table(file: File, log: Log) -> bool:
    """R's files can only be parsed whole, and a large one is nearly always expression."""
    data = unpacked_bytes(file, log, first=_SMALL_R_BYTES)
    objects = r_objects(data, file, log) if len(data) < _SMALL_R_BYTES else {}
    return len(objects) == 1 and not any(map(as_experiment, objects.values()))


def table_kind(table: Table) -> FileKind:
    """The kind that the table's header names, or else the one that its shape suggests."""
    if table.file.extension == "gmt":
        return FileKind("gene sets")
    top = table.body.slice(0, FIRST_ROWS)
    table = replace(table, log=Log(table.log.name), body=top, lines=table.lines[:FIRST_ROWS])
    table = table.columns(range(min(table.width, _COLUMNS_JUDGED)))
    values, is_text = table.numbers(range(table.width))
    words = table.word_columns(values, is_text)
    numeric = [
        column
        for column in range(1, table.width)
        if column not in words and np.isfinite(values[column]).any()
        if not _is_of_samples(table, column)
    ]
    measured = [column for column in numeric if not is_annotation(table.title(column))]
    if not measured and all(SUMMARY.fullmatch(table.title(column)) for column in numeric):
        measured = numeric  # the means of groups
    is_flat = table.header and len(table) < min(10, table.width / 2) and not named_ends(table)
    if is_flat and (len(words) == table.width or all(map(is_sample_fact, table.names(0)))):
        return FileKind("sample table", certain=False)  # on its side
    is_results = _has_results(table)
    is_wide = len(measured) >= max(3, table.width / 2) and not is_results
    evidence = {
        "peaks": _has_regions(table, values),
        "edges": _names_edges(table, words, len(measured) > 2),
        "results": is_results,
        "matrix": bool(long_columns(table)) or (is_wide and not _are_flags(values[measured])),
        "sample table": _names_samples(table, measured),
    }
    named = [kind for kind, found in evidence.items() if found]
    if named[:1] == ["peaks"] and table.width == 6 and set(table.names(5)) <= {"+", "-", "1", "-1"}:
        return FileKind("annotation")  # genes' start sites
    if named[:1] in (["peaks"], ["edges"]):  # these may have any further columns
        return FileKind(named[0], certain="sample table" not in named)
    if named:
        is_wordy = named[0] == "results" and 2 * len(words) > table.width + 2  # with a stray p
        is_wordy |= named[0] == "results" and named_ends(table) is not None  # a regulator's targets
        return FileKind(named[0], certain=len(named) == 1 and not is_wordy)
    return FileKind(_by_shape(table, sorted(words), values[measured]), certain=False)


def _are_flags(values: np.ndarray) -> bool:
    return bool(np.isin(values, (-1, 0, 1)).all())


def _is_of_samples(table: Table, column: int) -> bool:
    """A sample may be called treatment too, but then its values seldom repeat."""
    if is_sample_fact(table.title(column)) and table.keys[column] not in ("treatment", "condition"):
        return True
    key = table.keys[column]
    is_named = sample_kind(key) in ("origin", "trait", "subject", "treatment", "dose")
    is_named |= any(has_role(key, role) for role in ("knockout", "overexpression", "perturbed"))
    cells = table.names(column) if is_named else None
    return cells is not None and (2 * len(cells.categories) <= len(table) or is_word(cells[0]))


def _has_regions(table: Table, values: np.ndarray) -> bool:
    """BED has no header. Counts in regions have one, which names their samples."""
    if table.width < 3 or (table.header is not None and "abssummit" not in table.keys):
        return False
    chromosomes = table.names(0).categories
    placed = bool(((values[1] <= values[2]) & (values[2] > 100)).all())
    repeated = len(chromosomes) < len(table) or chromosomes[0].startswith("chr")
    return placed and repeated and _CHROMOSOME.fullmatch(chromosomes[0]) is not None


def _names_edges(table: Table, words: set[int], has_samples: bool) -> bool:
    """With a row for each gene and samples beside it, a column TF or source is annotation."""
    if known_layout(table).tool:
        return True
    ends = named_ends(table)
    if ends is None or not words >= set(ends):
        return False
    repeated = len(table.names(ends[0]).categories) < len(table)
    is_plain = re.match("tf|regulator|transcription", table.keys[ends[0]]) or repeated
    genes = table.names(ends[1]).categories if names_genes(table.keys[ends[1]]) else ()
    return bool(is_plain) and not (has_samples and len(genes) > 0.9 * len(table))


def _has_results(table: Table) -> bool:
    try:
        return from_results(table, Clues()) is not None
    except InputError:
        return True


def _names_samples(table: Table, measured: list[int]) -> bool:
    """The header speaks of samples and of no gene, and few columns could be measurements."""
    if any(re.match("gene(?!ra)|probe|transcript|symbol|tf|regulator", key) for key in table.keys):
        return False
    facts = [key for column, key in enumerate(table.keys) if _is_of_samples(table, column)]
    if any(has_role(key, "sample") for key in table.keys):
        return len(measured) <= max(1, len(facts)) and table.width > 1
    return len(set(facts) - _ALSO_OF_GENES) > len(measured)


def _by_shape(table: Table, words: list[int], measured: np.ndarray) -> str:
    if table.file.extension in ("sif", "adj"):
        return "edges"
    if table.width == 1 or (table.header is None and len(table) == 1 and table.width > 3):
        return "gene list"
    distinct = [len(table.names(column).categories) / len(table) for column in words]
    is_flagged = len(measured) and _are_flags(measured)
    if words[:1] == [0] and len(words) > 1 and (distinct[0] < 0.9 or is_flagged):
        return "edges"
    if len(measured) > 1 or (len(measured) and len(words) < 3):
        return "edges" if _are_flags(measured) else "matrix"
    if table.header is None and table.width > 4:
        return "gene sets"
    if len(distinct) > 1 and min(distinct[:2]) >= 0.9:
        return "aliases"
    of_genes = any(re.match("gene|symbol|(is)?tf|regulator|hgnc", key) for key in table.keys)
    return "gene list" if of_genes else "sample table"
