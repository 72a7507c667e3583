"""Reads a study's expression files and its sample table."""

from collections.abc import Set
from dataclasses import replace
from functools import partial

from grncore.knowledge.organisms import resembled
from grncore.model import Contrasts, Dataset
from grncore.model.arrays import digest
from grncore.model.disk_matrix import DiskMatrix
from grncore.prepare.dataset import build_dataset
from grncore.prepare.loading import Loading
from grncore.read.expression.clues import Clues
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.reader import read_expression
from grncore.read.kinds import FileKind, misplaced
from grncore.read.log import LOUD_SHARE, Log
from grncore.read.samples.matching import possible_sample_keys
from grncore.read.samples.reader import read_sample_table
from grncore.read.source import File
from grncore.read.table import Table


def read_data(loading: Loading, mentioned: Set[str]) -> tuple[Dataset | None, Contrasts | None]:
    """The samples' expression, or else the results of a test.

    `mentioned` are the names in the files of edges, which show where the genes are.
    """
    inputs, log, table, sample_keys = loading.inputs, loading.data_log, None, set[str]()
    for file in inputs.samples:
        table, sample_keys = loading.read("samples", file, _read_samples)
        table = replace(table, log=loading.log("samples", file))
    if not any(suspect.role == "regulators" for suspect in loading.places.suspects):
        mentioned = mentioned | loading.listed_names
    gene_keys = loading.keys(mentioned)
    found = loading.readings.get_given(
        ("expression", log.kept),
        inputs.expression,
        lambda: Clues(set(gene_keys), sample_keys, resembled),
        partial(read_expression, inputs.expression, log),
    )
    genes = set(found[0].genes)
    loading.places.check_names(genes, set(getattr(found[0], "samples", None) or ()))
    _check_aliases(loading, genes)
    parts = [part for part in found if isinstance(part, Measurements)]
    results = [part for part in found if isinstance(part, Contrasts)]
    if results and (parts or table is not None):
        raise log.error(
            "A table of differential expression results has no samples. It cannot be joined with "
            "samples or with a sample table."
        )
    if results:
        return None, Contrasts.join(results)
    options = loading.options
    if options.rename_genes is None and _are_probes(loading, parts[0].genes, mentioned):
        options = replace(options, rename_genes=True)

    def build(own: list[Measurements]) -> Dataset:
        for_samples = partial(loading.matcher, are_genes=False)
        return build_dataset(own, table, loading.aliases, for_samples, options, log, loading.run)

    if loading.readings.cache is None:
        return build(parts), None
    # All that other files can change in how the expression is read shows in these names.
    names = digest([(part.genes, part.samples) for part in parts])
    step = "dataset", names, options, len(inputs.expression), len(inputs.samples)
    files = (*inputs.expression, *inputs.samples, *inputs.aliases)
    return loading.readings.get(step, files, lambda: build([_own(p, log) for p in parts])), None


def _check_aliases(loading: Loading, genes: Set[str]) -> None:
    """Any two columns of names read as aliases, so only the data can show that they are none."""
    kinds = {id(suspect.file): suspect.kind for suspect in loading.places.suspects}
    for file, pairs in zip(loading.inputs.aliases, loading.alias_tables, strict=True):
        measured = [(one in genes) + (other in genes) for one, other in pairs if one != other]
        if measured.count(2) > max(2, len(measured) / 2):
            raise misplaced(FileKind("edges", certain=False), "aliases", Log(file.name))
        if (kind := kinds.get(id(file))) and kind.kind == "sample table" and not any(measured):
            raise misplaced(kind, "aliases", Log(file.name))


def _read_samples(file: File, log: Log) -> tuple[Table, set[str]]:
    table = read_sample_table(file, log)
    return table, possible_sample_keys(table)


def _own(part: Measurements, log: Log) -> Measurements:
    """A part from the cache, with values that may be changed and this loading's log."""
    values = part.values if isinstance(part.values, DiskMatrix) else part.values.copy()
    design = None if part.design is None else replace(part.design, log=log.about(part.file.name))
    return replace(part, values=values, design=design)


def _are_probes(loading: Loading, rows: list[str], mentioned: Set[str]) -> bool:
    """Whether the other files' genes have several rows each, and so match only once merged."""
    if not loading.aliases:
        return False
    matcher = loading.matcher(rows)
    return sum(map(matcher.is_ambiguous, mentioned)) > LOUD_SHARE * len(matcher.match(mentioned))
