"""Puts values on a log scale, and joined files on one scale."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.messages import Decision, counted
from grncore.numerics.rows import by_rows, dense, over_cells
from grncore.read.expression.misfits import FEWEST_GENES, HIGHEST_LOG, spaced_rows
from grncore.read.log import Log
from grncore.runtime import Run

_LEAST_TOP_COUNT = 5  # whole numbers that all stay below this are levels, not counts
_SAMPLES_JUDGED = 100
_UNDO = Decision("scale", "normalise", "none")


def choose_scale(preview: Array, unit: str | None) -> str:
    """What some genes × samples of a file need: "counts", "log" or "none".

    Each test is of the typical sample, so that no one cell or column decides. `unit` is what the
    file's format says, if anything.
    """
    if unit in ("counts", "linear"):
        return "counts" if unit == "counts" else "log"
    preview = preview[:, spaced_rows(preview.shape[1], _SAMPLES_JUDGED)]
    finite = np.where(np.isfinite(preview), preview, 0)
    values = finite[:, finite.any(axis=0)]
    if not values.size:
        return "none"
    negative = np.median((values < 0).sum(axis=0) / (values != 0).sum(axis=0))
    above_1 = values[values > 1]  # log2(1 + 1) is whole too
    whole = np.mean(above_1 % 1 == 0) if above_1.size else 0
    if whole > 0.8 and negative < 0.01 and np.sum(values >= _LEAST_TOP_COUNT) > 1:
        return "counts"
    ordered = -np.sort(-values, axis=0)
    top = np.median(ordered[len(values) // 500])
    middle = np.median(values[values > 0]) if (values > 0).any() else 0
    linear = top > 2 * HIGHEST_LOG or (top > HIGHEST_LOG and top > 5 * middle)
    linear = linear or (top > 3 * middle and _spread_grows_with_level(values))
    # Intensities less their background go a little below 0; z-scores and ratios go far below.
    one_sided = negative < 0.4 and np.median(-ordered[-1 - len(values) // 500]) < 0.1 * top
    if unit == "log" or not (linear and one_sided) or _are_standardised(values):
        return "none"
    return "counts" if negative < 0.01 and (whole > 0.25 or _follow_totals(values)) else "log"


def _spread_grows_with_level(values: Array) -> bool:
    """Linear values vary in proportion to their level. Logarithms vary no more where they are high.

    Only genes well above 0 can tell, since near it log(1 + x) is x.
    """
    values = values[(values > 0).all(axis=1) & (values.std(axis=1) > 0)]
    values = values[values.mean(axis=1) > 1]
    if len(values) < 20:
        return False
    level, spread = np.log(values.mean(axis=1)), np.log(values.std(axis=1))
    if level.std() < 0.4:
        return False
    return bool(
        0.6 < np.polyfit(level, spread, 1)[0] < 1.4 and np.corrcoef(level, spread)[0, 1] > 0.5
    )


def _are_standardised(values: Array) -> bool:
    return bool(np.mean(np.abs(values.std(axis=1) - 1) < 0.05) > 0.5)


def _follow_totals(values: Array) -> bool:
    """Whether most genes rise and fall together with their sample's total, as counts do."""
    totals = np.log2(np.maximum(values.sum(axis=0, dtype=float), 1))
    logs = np.log2(values[(values > 0).all(axis=1)])
    if totals.std() < 0.2 or len(logs) < FEWEST_GENES:
        return False
    depth = logs.mean(axis=0) - logs.mean()
    if depth.std() < 0.3:
        return False
    slopes = logs @ depth / (depth @ depth)
    # The few genes of a panel may move together for a reason of their own, so more must agree.
    return bool(np.quantile(slopes, 0.25 if len(logs) >= 50 else 0.05) > 0.3)


def library_sizes(values: Any, run: Run | None = None) -> Array:
    if isinstance(values, DiskMatrix):
        return over_cells("Counting each cell's reads", values, library_sizes, np.concatenate, run)
    if sparse.issparse(values):
        return np.asarray(values.sum(axis=0, dtype=float))
    return by_rows(values, lambda block: np.nansum(block, 0, float, keepdims=True)).sum(axis=0)


def normalise(values: Any, scales: Array, chosen: str, log: Log, run: Run) -> Any:
    """The values, changed in place, each sample as its scale says. `chosen` is the user's option.

    Counts become log2(1 + count × median library size / library size). A sparse matrix has one
    scale for all samples.
    """
    stored = values.data if sparse.issparse(values) else values
    if on_disk := isinstance(values, DiskMatrix):  # it changes as it is read; these are checked
        stored = dense(values[:, spaced_rows(values.shape[1], _SAMPLES_JUDGED)])
    logged, counts = scales != "none", scales == "counts"
    where = True if logged.all() else logged
    if not logged.all() and (top := _farthest_from_0(stored)) > 1e15:
        raise log.error(f"It holds {top:g}, too large for expression.")
    if not logged.any():
        return values
    if below := int(np.count_nonzero((stored < 0) & where)):
        if chosen != "auto":
            cause = f"normalise is {chosen}, but negative values have no logarithm."
            raise log.error(cause, option="normalise")
        log.note(f"Raised {counted(below, 'value')} below 0 to 0.", warning=True)
        np.maximum(stored, 0, out=stored, where=where)
    factors = np.ones(len(scales), np.float32)
    if counts.any():
        sizes = library_sizes(values, run)
        filled = counts & (sizes > 0)
        factors[filled] = np.median(sizes[filled]) / sizes[filled]
    if on_disk:
        values = replace(values, factors=factors)
    else:
        stored *= factors.repeat(np.diff(values.indptr)) if sparse.issparse(values) else factors
        np.log1p(stored, out=stored, where=where)
        np.divide(stored, np.float32(np.log(2)), out=stored, where=where)
    steps = {
        "counts": "raw counts: scaled to the median library size, then log2(1 + x)",
        "log": "linear, like TPM or intensities: replaced by log2(1 + x)",
    }
    for scale, step in steps.items():
        if count := int((scales == scale).sum()):
            which = "the values" if count == len(scales) else counted(count, "sample")
            log.note(f"Took {which} as {step}.", decision=_UNDO if chosen == "auto" else None)
    return values


def _farthest_from_0(values: Array) -> float:
    return float(
        max(np.fmax.reduce(values, None, initial=0), -np.fmin.reduce(values, None, initial=0))
    )


def join_scales(values: Array, files: dict[str, Array], scales: Array, log: Log) -> None:
    """In place, bring each file's columns to the scale of the file with the most samples.

    Files that agree on which genes are high differ by a constant or by the base of their
    logarithm, and one line maps them. Others, such as levels and ratios, get the same mean for
    each gene, which also removes any real difference between them.
    """
    name, reference = max(files.items(), key=lambda item: len(item[1]))
    target, spread = _gene_means(values[:, reference])
    shifted, centred = [], []
    for other, columns in files.items():
        means, own_spread = _gene_means(values[:, columns])
        both = np.isfinite(means + target)
        if other == name or both.sum() < 2:
            continue
        same_kind = scales[columns[0]] == scales[reference[0]]
        offset = np.median(target[both] - means[both])
        # A change that most genes share, and that dwarfs their usual changes, is no biology.
        noise = max(spread, own_spread)
        shared = np.mean(np.sign(target[both] - means[both]) == np.sign(offset)) > 0.8
        if same_kind and not (
            shared and abs(offset) > max(2 * noise, 1) and both.sum() >= FEWEST_GENES
        ):
            continue
        alike = means[both].std() > 0 and np.corrcoef(means[both], target[both])[0, 1] > 0.95
        if (same_kind and alike) or len(columns) < 2:
            slope = target[both].std() / means[both].std() if alike else 1
            values[:, columns] = (values[:, columns] - means[both].mean()) * slope + target[
                both
            ].mean()
            shifted.append(other)
        else:
            values[:, columns] += np.nan_to_num(target - means)[:, None]
            centred.append(other)
    for which, how in (
        (shifted, "all genes were shifted and stretched alike"),
        (centred, "each gene was given the same mean, so these files cannot be compared as groups"),
    ):
        if which:
            log.note(
                f"Put {name_some(which)} on the scale of {name}: {how}.",
                warning=True,
                decision=Decision("file_scales", "keep_scales", True),
            )


def _gene_means(values: Array) -> tuple[Array, float]:
    """Each gene's mean, and the typical gene's standard deviation."""
    masked = np.ma.masked_invalid(values)
    spread = float(np.ma.median(masked.std(axis=1)))
    return np.ma.filled(masked.mean(axis=1, dtype=float), np.nan), spread
