"""Assembles a `Dataset` from what the expression files and the sample table hold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grncore.model import Dataset, Samples, name_some
from grncore.model.arrays import Array
from grncore.model.dataset import changed, is_mostly_zeros
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.limits import FEW_CELLS, check_expression_size
from grncore.numerics.rows import dense, take_rows, variances
from grncore.prepare import matrix
from grncore.prepare.batches import with_batch
from grncore.prepare.options import Options
from grncore.prepare.quality import count_filled, failed_samples, usable_genes, usable_samples
from grncore.prepare.scale import choose_scale, join_scales, normalise
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.names import number_repeats
from grncore.read.samples.matching import possible_sample_keys
from grncore.read.samples.perturbed import find_perturbations
from grncore.read.samples.sheet import build_samples, list_samples
from grncore.read.table import Table
from grncore.runtime import Run

MakeMatcher = Callable[[Iterable[str]], Matcher]


class _Columns(NamedTuple):
    """For each column of the joined matrix: its source, its scale, and why it failed or ""."""

    source: Array
    scale: Array
    failure: Array


def build_dataset(
    parts: list[Measurements],
    sample_table: Table | None,
    aliases: Sequence[tuple[str, str]],
    make_matcher: MakeMatcher,
    options: Options,
    log: Log,
    run: Run,
) -> Dataset:
    """Every usable gene, with no regulator list yet. The parts' values are changed in place."""
    sheet = list_samples(parts, sample_table, log)
    parts = [_one_row_a_gene(part, aliases, options, log.about(part.file.name)) for part in parts]
    joined = matrix.join(parts, log)
    genes, values = joined.genes, joined.values
    if unknown := sorted(set(options.keep_genes).difference(genes)):
        cause = f"keep_genes names genes that are not there: {name_some(unknown)}."
        raise log.error(cause, option="keep_genes")

    columns = _judge_columns(parts, joined, options, run)
    listed = set() if sample_table is None else possible_sample_keys(sample_table)
    kept = usable_samples(sheet.names, columns.failure, listed, options, log)
    if len(kept) < values.shape[1]:
        values = values.take(kept, axis=1) if isinstance(values, np.ndarray) else values[:, kept]
    source, scale = columns.source[kept], columns.scale[kept]
    mostly_zeros = is_mostly_zeros(values)
    seen_in = count_filled(values, run) if mostly_zeros and len(kept) > FEW_CELLS else None
    if len(set(scale)) > 1:
        with log.blaming():
            check_expression_size(*values.shape)
        values = dense(values)
    values = normalise(values, scale, options.normalise, log, run)
    if len(set(source)) > 1 and isinstance(values, np.ndarray) and not options.keep_scales:
        files = {name: np.flatnonzero(source == name) for name in dict.fromkeys(source)}
        join_scales(values, files, scale, log)
    usable = usable_genes(genes, values, seen_in, options, log, run)

    if options.ignore_time:
        sheet.design = sheet.design.assign(time=np.nan, previous=-1)
    stated = sheet.design["perturbed"].iloc[kept[:0] if options.ignore_perturbations else kept]
    perturbations = []
    if any(stated) and isinstance(values, DiskMatrix):
        log.note("Perturbations are not used for cells that are read from disk.", warning=True)
    elif any(stated):
        perturbations = find_perturbations(stated, make_matcher(genes), genes, values, log)
    rows = sorted(np.flatnonzero(usable).tolist(), key=genes.__getitem__)
    names = tuple(genes[row] for row in rows)
    samples = _perturbed_among(build_samples(sheet, kept, perturbations), names)
    if sheet.design["time"].nunique() > 1 and samples.steady.all():
        cause = "Times are given, but no series has two of them: all is steady state."
        log.note(cause, warning=True)
    annotations = None if joined.gene_table is None else joined.gene_table.iloc[rows]
    with log.blaming():
        dataset = Dataset(
            names,
            take_rows(values, rows),
            samples,
            gene_table=annotations,
            mostly_zeros=mostly_zeros,
        )
    log.note(f"Read {len(names):,} genes × {samples.describe()}.")
    return with_batch(dataset, sheet.batch, options.batches, log)


def _one_row_a_gene(
    part: Measurements, aliases: Sequence[tuple[str, str]], options: Options, log: Log
) -> Measurements:
    if 0 in part.values.shape:
        raise log.error("It holds no genes.")
    part = matrix.without_infinities(part)
    if options.rename_genes:
        part = matrix.rename_genes(part, aliases, log)
    if len(set(part.genes)) == len(part.genes):
        return part
    rule = options.duplicates
    if rule == "auto":
        scale = _scale(matrix.preview(part.genes, part.values), part.unit, options)
        rule = "sum" if scale == "counts" else "mean"
    return matrix.merge_repeats(part, rule, log)


def _scale(preview: Array, unit: str | None, options: Options) -> str:
    return choose_scale(preview, unit) if options.normalise == "auto" else options.normalise


def _judge_columns(
    parts: list[Measurements], joined: Measurements, options: Options, run: Run
) -> _Columns:
    """Each file is judged alone, but the files of one sample each are judged together."""
    names = number_repeats(part.file.name for part in parts)
    by_unit: dict[str | None, str] = {}
    sources = [
        by_unit.setdefault(part.unit, name) if part.one_sample else name
        for part, name in zip(parts, names, strict=True)
    ]
    source = np.array(sources, object).repeat([part.values.shape[1] for part in parts])
    scale, failure = np.empty_like(source), np.empty_like(source)
    for name, part in dict(zip(sources, parts, strict=True)).items():
        own = np.flatnonzero(source == name)
        values = joined.values if len(own) == len(source) else joined.values[:, own]
        preview = matrix.preview(joined.genes, values)
        scale[own] = chosen = _scale(preview, part.unit, options)
        failure[own] = failed_samples(values, None if part.single_cell else preview, chosen, run)
    return _Columns(source, scale, failure)


def keep_most_variable(
    dataset: Dataset, count: int, regulators: Iterable[str], log: Log, run: Run
) -> Dataset:
    """The `count` genes of greatest variance, and the regulators whatever theirs."""
    names = np.array(dataset.genes, object)
    kept = np.isin(dataset.genes, list(regulators))
    kept[np.argsort(-variances(dataset.values, run), kind="stable")[:count]] = True
    reason = f"outside the {count:,} most variable and the regulators"
    if (kept := ~log.set_aside("gene", names, ~kept, reason)).all():
        return dataset
    return changed(
        dataset,
        genes=tuple(names[kept]),
        expression=dataset.values[kept],
        samples=_perturbed_among(dataset.samples, names[kept]),
        gene_table=dataset.gene_table[kept],
    )


def _perturbed_among(samples: Samples, genes: Iterable[str]) -> Samples:
    measured = set(genes)
    kept = tuple(entry for entry in samples.perturbations if entry.gene in measured)
    return replace(samples, perturbations=kept)
