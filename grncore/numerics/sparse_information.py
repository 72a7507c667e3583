"""The same mutual information for values of 0 or more that are mostly 0, as those of cells are.

Only the samples in which both variables are above their lowest bin are counted. The rest of a
joint table follows from its totals.
"""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from grncore.model.arrays import Array
from grncore.numerics.mutual_information import BINS, add_terms
from grncore.runtime.kernel import kernel, step


def sparse_information(
    predictors: sparse.csc_array, responses: sparse.csr_array, counts: Array
) -> Array:
    """As `mutual_information`, with the predictors by sample and the responses by variable."""
    count = predictors.shape[0]
    drawn_at = np.repeat(counts, np.diff(predictors.indptr))
    bins = _bins(predictors.indices, predictors.data, drawn_at, count, int(counts.sum()))
    response = np.repeat(np.arange(responses.shape[0], dtype=np.int32), np.diff(responses.indptr))
    response_bins = _bins(
        response, responses.data, counts[responses.indices], responses.shape[0], int(counts.sum())
    )
    totals = np.arange(int(counts.sum()) + 1)
    return _information(
        (predictors.indptr, (bins * count + predictors.indices).astype(np.uint32), drawn_at),
        (responses.indptr, responses.indices, response_bins),
        counts,
        xlogy(totals, totals).astype(np.float32),
        count,
    )


@kernel
def _bins(variable: Array, values: Array, counts: Array, variables: int, total: int) -> Array:
    """The bin of each stored value, or 0 if its sample was not drawn."""
    low, high = np.full(variables, np.inf, np.float32), np.zeros(variables, np.float32)
    zeros = np.full(variables, total)
    for at in range(len(values)):
        own, drawn = variable[at], counts[at] > 0
        low[own] = min(low[own], values[at] if drawn else low[own])
        high[own] = max(high[own], values[at] * drawn)
        zeros[own] -= counts[at]
    for own in range(variables):
        low[own] = 0 if zeros[own] else low[own]
        high[own] = high[own] - low[own] if high[own] > low[own] else np.inf
    bins = np.empty(len(values), np.int32)
    for at in range(len(values)):
        share = (values[at] - low[variable[at]]) / high[variable[at]] * (counts[at] > 0)
        bins[at] = min(int(share * np.float32(BINS)), BINS - 1)
    return bins


@kernel
def _information(
    predictors: tuple[Array, ...], responses: tuple[Array, ...], counts: Array, f: Array, count: int
) -> Array:
    """A table has a place for each bin of each predictor, and `places` are the stored values'."""
    (starts, places, drawn_at), (response_starts, samples, bins) = predictors, responses
    n = len(f) - 1
    totals, predictor_terms = np.zeros(BINS * count, np.uint16), np.zeros(count, np.float32)
    for at in range(len(places)):
        totals[places[at]] += drawn_at[at]
    _fill_lowest_bin(totals, count, n)
    add_terms(totals, f, predictor_terms)

    information = np.zeros((len(response_starts) - 1, count), np.float32)
    joint, in_bin = np.zeros((BINS, BINS * count), np.uint16), np.zeros(BINS, np.int64)
    for response in range(len(information)):
        for entry in range(response_starts[response], response_starts[response + 1]):
            if bins[entry]:
                table, sample = joint[bins[entry]], samples[entry]
                drawn = counts[sample]
                in_bin[bins[entry]] += drawn
                for at in range(np.uint64(starts[sample]), np.uint64(starts[sample + 1])):
                    table[places[at]] += drawn
        terms, rest, rest_size, response_terms = information[response], totals.copy(), n, 0.0
        for b in range(1, BINS):
            if in_bin[b]:
                _fill_lowest_bin(joint[b], count, in_bin[b])
                add_terms(joint[b], f, terms)
                for place in range(len(rest)):
                    rest[place] -= joint[b, place]
                    joint[b, place] = 0
                rest_size -= in_bin[b]
                response_terms += f[in_bin[b]]
                in_bin[b] = 0
        add_terms(rest, f, terms)
        shared = np.float32(f[n] - response_terms - f[rest_size])
        for j in range(count):
            terms[j] = max(terms[j] - predictor_terms[j] + shared, 0) / n
    return information


@step
def _fill_lowest_bin(table: Array, count: int, total: int) -> None:
    for j in range(count):
        table[j] = total
    for b in range(1, BINS):
        above = table[b * count : (b + 1) * count]
        for j in range(count):
            table[j] -= above[j]
