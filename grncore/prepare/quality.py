"""Sets aside the samples and the genes that would harm a network."""

from collections.abc import Set
from typing import Any

import numpy as np

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.model.limits import MIN_SAMPLES
from grncore.model.messages import Decision, counted
from grncore.numerics.rows import by_rows, dense, over_cells
from grncore.prepare.options import Options
from grncore.prepare.scale import library_sizes
from grncore.read.expression.misfits import (
    CONSTANT,
    FEWEST_GENES,
    NO_SAMPLE,
    UNRELATED,
    find_misfits,
)
from grncore.read.log import Log
from grncore.read.names import sample_key
from grncore.runtime import Run

_LEAST_DEPTH = 0.05  # of the median library
LEAST_CELLS = 10  # of many, in which a gene must be seen
_NO_VALUES = "with no values"


def failed_samples(values: Any, preview: Array | None, scale: str, run: Run) -> Array:
    """For each of one file's samples, the reason to set it aside, or "".

    Single cells differ too much to be compared with one another, and come with no `preview`.
    """
    reasons = np.full(values.shape[1], "", object)
    if preview is not None:
        reasons = find_misfits(preview)
        if (level := _level_of_ratios(preview)) is not None:
            # Controls hold little but noise, and the reference itself not even that.
            reasons[(reasons == UNRELATED) | (preview == level).all(axis=0)] = ""
        if np.mean(preview == 0) > 0.8:  # single cells in a plain table
            reasons[reasons != CONSTANT] = ""
        suspects = np.flatnonzero(reasons == CONSTANT)
        own = dense(values[:, suspects])  # the genes that were not looked at may differ
        reasons[suspects[np.fmax.reduce(own, axis=0) > np.fmin.reduce(own, axis=0)]] = ""
    if scale == "counts":
        sizes = library_sizes(values, run)
        shallow = sizes < _LEAST_DEPTH * np.median(sizes)
        if values.shape[0] >= FEWEST_GENES and np.mean(shallow & (sizes > 0)) <= 1 / 3:
            reasons[shallow] = f"with under {_LEAST_DEPTH:.0%} of the usual number of reads"
        reasons[sizes == 0] = "with no reads"
    if isinstance(values, np.ndarray):
        reasons[np.isnan(np.fmax.reduce(values, axis=0))] = _NO_VALUES
    return reasons


def _level_of_ratios(values: Array) -> int | None:
    """If these are ratios, what stands for no change: 0 in logarithms, and otherwise 1."""
    if np.mean(values < 0) > 0.2:
        return 0
    is_split_at_1 = np.abs(np.mean(values > 1, axis=0) - np.mean(values < 1, axis=0)) < 0.3
    return 1 if is_split_at_1.mean() > 0.9 and not (values == 0).any() else None


def usable_samples(
    names: list[str], reasons: Array, listed: Set[str], options: Options, log: Log
) -> Array:
    """The columns to keep. `listed` has the keys of the names in the sample table."""
    for option in ("drop_samples", "keep_samples"):
        if unknown := sorted(set(getattr(options, option)) - set(names)):
            cause = f"{option} names samples that are not there: {name_some(unknown)}."
            raise log.error(cause, option=option)
    samples = np.array(names, object)
    dropped = np.isin(samples, options.drop_samples)
    log.drop("sample", samples[dropped], "as chosen")
    failed = ~dropped & (reasons == _NO_VALUES)
    log.drop("sample", samples[failed], _NO_VALUES, of=0)
    for reason in sorted(set(reasons[~dropped]) - {"", _NO_VALUES}):
        marked = ~dropped & (reasons == reason)
        if reason in NO_SAMPLE:
            vouched = [at for at in np.flatnonzero(marked) if sample_key(names[at]) in listed]
            marked[vouched] = False
            if vouched:
                log.note(
                    f"Kept {counted(len(vouched), 'sample')} {reason}, as the sample table has a "
                    f"row for each: {name_some(samples[vouched])}.",
                    warning=True,
                    decision=Decision("odd_sample", "drop_samples", tuple(samples[vouched])),
                )
        failed |= log.set_aside("sample", names, marked, reason, of=0)
    kept = np.flatnonzero(~dropped & ~failed)
    if len(kept) < MIN_SAMPLES:
        why = (
            f" Set aside as empty or failed: {name_some(samples[failed])}." if failed.any() else ""
        )
        if len(names) == 1:
            why += " Give all of the samples' files together."
        raise log.error(f"Inference needs at least {MIN_SAMPLES} samples; it has {len(kept)}.{why}")
    return kept


def usable_genes(
    genes: list[str], values: Any, seen_in: Array | None, options: Options, log: Log, run: Run
) -> Array:
    """Fill the missing values in place, and say which rows to keep.

    For many cells, `seen_in` is from `count_filled`.
    """
    names = np.array(genes, object)
    if not isinstance(values, np.ndarray):
        kept = np.ones(len(genes), bool)
        filled = count_filled(values, run) if seen_in is None else seen_in
        constant = filled == 0
        if len(full := np.flatnonzero(filled == values.shape[1])):
            constant[full] = _are_constant(values[full], run)
    else:
        kept = _fill_gaps(names, values, options.missing, log)
        constant = kept & (values.min(axis=1) == values.max(axis=1))
    if options.keep_constant:
        return kept
    # Genes that no sample expresses fill much of any table of counts, and are no loss.
    silent = constant & (dense(values[:, [0]])[:, 0] == 0)
    rare = np.zeros(len(genes), bool) if seen_in is None else seen_in < LEAST_CELLS
    undo = Decision("rare_genes", "keep_constant", True)
    for marked, reason, of in (
        (silent, "at 0 in every sample", None),
        (constant, "with one value in every sample", len(genes)),
        (rare, f"seen in fewer than {LEAST_CELLS} cells", None),
    ):
        kept &= ~log.set_aside("gene", genes, marked & kept, reason, of, undo)
    return kept


def count_filled(values: Any, run: Run) -> Array:
    """For each gene, in how many samples it is not 0."""

    def count(block: Any) -> Array:
        if isinstance(block, np.ndarray):
            return np.count_nonzero(block, axis=1)
        return np.bincount(block.indices[block.data != 0], minlength=block.shape[0])

    return over_cells("Counting each gene's cells", values, count, sum, run)


def _are_constant(values: Any, run: Run) -> Array:
    first = dense(values[:, [0]])

    def is_same(block: Any) -> Array:
        return (dense(block) == first).all(axis=1)

    return over_cells("Finding constant genes", values, is_same, np.logical_and.reduce, run)


def _fill_gaps(names: Array, values: Array, rule: str, log: Log) -> Array:
    gaps = by_rows(values, lambda block: np.isnan(block).sum(axis=1))
    most = {"impute": values.shape[1] // 2, "zero": values.shape[1], "drop": 0}[rule]
    reason = "with missing values" if rule == "drop" else "missing in most samples"
    kept = ~log.set_aside("gene", names, gaps > most, reason, len(names))
    for row in np.flatnonzero(kept & (gaps > 0)):
        is_empty = gaps[row] == values.shape[1]
        filler = 0 if rule == "zero" or is_empty else np.nanmean(values[row], dtype=float)
        values[row, np.isnan(values[row])] = filler
    if filled := int(gaps[kept].sum()):
        how = "0" if rule == "zero" else "the gene's mean"
        count, where = counted(filled, "missing or infinite value"), names[kept & (gaps > 0)]
        log.note(f"Filled {count} with {how}, in {name_some(where)}.", warning=True)
    return kept
