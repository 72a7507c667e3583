"""Mutual information, in nats, from ten equal-width bins.

    n·MI = Σ f(joint) − Σ f(row totals) − Σ f(column totals) + f(n),    f(c) = c·ln c

Counting pair by pair would cost a scattered increment a sample. Instead each sample holds a row
of indicators, one for each bin of each predictor. The sum of the rows of the samples in one bin
of a response is a whole slice of its joint tables, and that sum vectorises.
"""

import numpy as np
from scipy.special import xlogy

from grncore.model.arrays import Array
from grncore.runtime.kernel import kernel, step

BINS = 10
TILE = 64  # predictors at a time, so that their indicators stay in the processor's cache
WIDTH = BINS * TILE


def mutual_information(predictors: Array, responses: Array, counts: Array | None = None) -> Array:
    """Responses × predictors, as float32. Rows are variables and columns are samples.

    `counts` says how often each sample was drawn (under 64 times; once, if not given). Bins span
    the samples that were drawn.
    """
    counts = np.ones(predictors.shape[1], np.uint8) if counts is None else counts
    drawn = np.flatnonzero(counts)
    totals = np.arange(int(counts.sum()) + 1)
    information = np.zeros((len(responses), len(predictors)), np.float32)
    _fill_information(
        equal_width_bins(predictors, drawn),
        equal_width_bins(responses, drawn),
        counts[drawn].astype(np.uint8),
        xlogy(totals, totals).astype(np.float32),
        information,
    )
    return information


def equal_width_bins(values: Array, columns: Array) -> Array:
    """Each row's bin, from 0 to 9, in each of these columns."""
    chosen = values.take(columns, axis=1).astype(np.float32, copy=False)
    chosen -= chosen.min(axis=1, keepdims=True)
    span = chosen.max(axis=1, keepdims=True)
    chosen /= np.where(span > 0, span, 1)
    chosen *= BINS
    return np.minimum(chosen, BINS - 1, out=chosen).astype(np.uint8)


@kernel
def _fill_information(
    predictor_bins: Array, response_bins: Array, counts: Array, f: Array, information: Array
) -> None:
    """Fill `information` (responses × predictors) from bins of variables × samples.

    `counts` has how often each sample was drawn, and `f` is c·ln c for c from 0 to their sum.
    """
    responses, samples = response_bins.shape
    members = np.empty((responses, samples), np.uint16)
    starts = np.zeros((responses, BINS + 1), np.int64)
    response_terms = np.empty(responses, np.float32)
    for response in range(responses):
        response_terms[response] = _sort_into_bins(
            response_bins[response], counts, f, members[response], starts[response]
        )

    indicators = np.empty((samples + 1, WIDTH), np.uint8)  # the last row stays zero, as padding
    totals = np.empty(WIDTH, np.uint16)
    joint = np.empty(WIDTH, np.uint16)
    rest = np.empty(WIDTH, np.uint16)
    predictor_terms = np.empty(TILE, np.float32)
    terms = np.empty(TILE, np.float32)
    n = len(f) - 1
    for first in range(0, len(predictor_bins), TILE):
        tile = predictor_bins[first : first + TILE]
        _set_indicators(tile, counts, indicators, totals)
        predictor_terms[:] = 0
        add_terms(totals, f, predictor_terms)
        for response in range(responses):
            _joint_terms(
                indicators, totals, members[response], starts[response], f, joint, rest, terms
            )
            for j in range(len(tile)):
                scaled = (terms[j] - predictor_terms[j]) + (f[n] - response_terms[response])
                information[response, first + j] = max(scaled, 0) / n


@step
def _sort_into_bins(bins: Array, counts: Array, f: Array, members: Array, starts: Array) -> float:
    """List the samples bin by bin, and return Σ f(bin total)."""
    totals = np.zeros(BINS, np.int64)
    free = np.zeros(BINS, np.int64)
    for sample in range(len(bins)):
        starts[bins[sample] + 1] += 1
        totals[bins[sample]] += counts[sample]
    terms = 0.0
    for b in range(BINS):
        free[b] = starts[b]
        starts[b + 1] += starts[b]
        terms += f[totals[b]]
    for sample in range(len(bins)):
        members[free[bins[sample]]] = sample
        free[bins[sample]] += 1
    return terms


@step
def _set_indicators(tile: Array, counts: Array, indicators: Array, totals: Array) -> None:
    """From predictors × samples of bins, fill samples × (bin, predictor), and its column sums."""
    indicators[:] = 0
    totals[:] = 0
    for sample in range(len(counts)):
        for j in range(len(tile)):
            column = tile[j, sample] * TILE + j
            indicators[sample, column] = counts[sample]
            totals[column] += counts[sample]


@step
def _joint_terms(
    indicators: Array,
    totals: Array,
    members: Array,
    starts: Array,
    f: Array,
    joint: Array,
    rest: Array,
    terms: Array,
) -> None:
    """Σ f(joint) of one response with each predictor. Its fullest bin comes by subtraction."""
    fullest = 0
    for b in range(BINS):
        if starts[b + 1] - starts[b] > starts[fullest + 1] - starts[fullest]:
            fullest = b
    terms[:] = 0
    for column in range(WIDTH):
        rest[column] = totals[column]
    padding = len(members)
    for b in range(BINS):
        end = starts[b + 1]
        if b == fullest or end == starts[b]:
            continue
        joint[:] = 0
        for at in range(starts[b], end, 4):
            one = members[at]
            two = members[at + 1] if at + 1 < end else padding
            three = members[at + 2] if at + 2 < end else padding
            four = members[at + 3] if at + 3 < end else padding
            for column in range(WIDTH):
                joint[column] += np.uint8(
                    indicators[one, column]
                    + indicators[two, column]
                    + indicators[three, column]
                    + indicators[four, column]
                )
        for column in range(WIDTH):
            rest[column] -= joint[column]
        add_terms(joint, f, terms)
    add_terms(rest, f, terms)


@step
def add_terms(table: Array, f: Array, terms: Array) -> None:
    """Add each predictor's Σ f(count) over the bins of `table` (bin, predictor) to `terms`."""
    width = np.uint64(len(terms))
    for j in range(width):
        total = np.float32(0)
        for b in range(np.uint64(BINS)):
            total += f[table[b * width + j]]
        terms[j] += total
