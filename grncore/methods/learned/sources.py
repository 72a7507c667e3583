"""A prior's sources: which are examples to learn from, which are sites, and what each is worth."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.likeness import left_out_ranks
from grncore.methods.method import Problem
from grncore.model.binding import CURATED
from grncore.numerics.links import is_undirected

LEAST_WEIGHT = 0.05
# The z-score that a grade of 1 from `build_prior` counts as. Others' grades have no known scale.
OWN_GRADE_Z, BEST_OTHER_GRADE_Z = 10.0, 3.0
NEARLY_EVERY_GENE = (0.5, 0.9)  # as a regulon's share of the genes rises, its edges cease to count
LEAST_DENSITY = 0.05  # the share that is listed, of the pairs of a source's regulators and targets
MOST_CLAIMS = 25  # regulators a target, over their typical strength
MOST_CLAIMS_IF_LOOSE = 10  # where one regulator has nearly every gene, as only a motif does


class Sources(NamedTuple):
    """Regulators × genes, by the best of the sources: `curated` strengths, and z-scores of `sites`.

    Either may be None. `weights` are those of the sources that were compared with others.
    """

    curated: sparse.csc_array | None
    sites: sparse.csc_array | None
    weights: dict[str, float]


def weigh_sources(problem: Problem, data: DataFeatures) -> Sources:
    prior, curated, sites = problem.prior, {}, {}
    built = {name for name, kind in prior.source_kinds.items() if kind != CURATED}
    for name, strength in (prior.by_source or {"": prior.strength}).items():
        if name in built or len(built) == len(prior.source_kinds) > 0:
            sites[name] = OWN_GRADE_Z * strength
        elif looks_like_sites(Examples.of(problem, strength)):
            sites[name] = BEST_OTHER_GRADE_Z / strength.max() * strength
        else:
            curated[name] = _discount_common_matches(strength)
    weights = _weights(problem, data, curated) | _weights(problem, data, sites)
    return Sources(_best(curated, weights), _best(sites, weights), weights)


def looks_like_sites(examples: Examples) -> bool:
    """Whether a source that does not say what it is lists far more edges than can be real.

    Other tools' motif matches do. Edges count by their strength. Sites have a direction, so a
    network of associations is never taken for them, however dense it is.
    """
    labels = examples.labels
    typical = labels.data @ labels.data / labels.sum()
    a_target = labels.sum() / typical / len(examples.genes)
    is_loose = labels.count_nonzero(axis=0).max() > NEARLY_EVERY_GENE[1] * labels.shape[0]
    most_claims = MOST_CLAIMS_IF_LOOSE if is_loose else MOST_CLAIMS
    is_broad = a_target >= max(LEAST_DENSITY * labels.shape[1], most_claims * typical)
    return bool(is_broad) and not is_undirected(*examples.ends)


def _discount_common_matches(strength: sparse.csc_array) -> sparse.csc_array:
    """A match that nearly every gene has is no evidence. Among a few genes, it can be."""
    share = strength.count_nonzero(axis=1) / (strength.shape[1] + 20)
    return (strength * np.interp(share, NEARLY_EVERY_GENE, (1, 0.01))[:, None]).tocsc()


def _best(
    sources: Mapping[str, sparse.csc_array], weights: Mapping[str, float]
) -> sparse.csc_array | None:
    weighed = [strength * weights.get(name, 1) for name, strength in sources.items()]
    return reduce(sparse.csc_array.maximum, weighed) if weighed else None


def _weights(
    problem: Problem, data: DataFeatures, sources: Mapping[str, sparse.csc_array]
) -> dict[str, float]:
    """How well the data recover each source's edges, as a share of the best source's.

    The doubt goes to the source, by two standard errors each way. So sources that these data cannot
    tell apart all weigh 1.
    """
    if len(sources) < 2:
        return {}
    examples = Examples.of(problem, _best(sources, {}))
    genes, by_data, by_regulon = left_out_ranks(problem, data, examples)
    ranks = by_data + by_regulon
    means, errors = np.zeros((2, len(sources)))
    for index, strength in enumerate(sources.values()):
        labels = strength[examples.regulators][:, genes].T
        if not labels.nnz:
            errors[index] = np.inf
            continue
        means[index] = labels.multiply(ranks).sum() / labels.sum()
        errors[index] = 2 * ranks.std() * np.sqrt(labels.power(2).sum()) / labels.sum()
    best = max((means - errors).max(), 1e-9)
    weights = np.clip((np.maximum(means, 0) + errors) / best, LEAST_WEIGHT, 1)
    return dict(zip(sources, weights.tolist(), strict=True))
