import numba
import numpy as np
import pytest
from sklearn.linear_model import Lasso, lars_path

from grncore.methods import infer
from grncore.methods.men import MenSettings, assign_folds
from grncore.methods.method import Problem
from grncore.methods.shared.regression import prepare
from grncore.model import Prior
from grncore.numerics import elastic_net, forward_selection, lars
from grncore.numerics.simd import LANES
from tests.toy import cold, linear_data


def unit_columns(values):
    centred = values - values.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0)


def augmented(x, y, theta, l2):
    """The elastic net with L1 weights, as a plain lasso in θ∘b."""
    count = x.shape[1]
    return np.vstack([x, np.sqrt(l2) * np.eye(count)]) / theta, np.concatenate([y, np.zeros(count)])


@numba.njit(error_model="numpy")
def follow_paths(*arguments):
    return lars.follow_paths(*arguments)


@numba.njit(error_model="numpy")
def shortlist(*arguments):
    return forward_selection.shortlist(*arguments)


@pytest.mark.parametrize("l2", elastic_net.L2_WEIGHTS)
def test_every_knot_in_every_lane_equals_scikit_learns_lasso(l2):
    random = np.random.default_rng(0)
    mixed = random.normal(size=(LANES, 30, 9)) @ (np.eye(9) + random.normal(size=(LANES, 9, 9)) / 3)
    problems, theta = list(map(unit_columns, mixed)), random.choice([0.1, 0.5, 1], 8)
    grams = np.column_stack([(data.T @ data)[np.tril_indices(9)] for data in problems])
    paths = lars.allocate_paths(8)
    knots = follow_paths(grams, 8, theta, l2, paths)
    assert knots >= 9
    assert knots > 9 or l2 > 0, "no path drops a predictor"
    for data, path in zip(problems, paths.knots.reshape(-1, 9, LANES)[:knots].T, strict=True):
        big_x, big_y = augmented(data[:, :8], data[:, 8], theta, l2)
        np.testing.assert_allclose(path[8], theta @ np.abs(path[:8]), atol=1e-12)
        np.testing.assert_allclose(path[:8, -1], np.linalg.lstsq(big_x, big_y)[0] / theta)
        for b in path[:8, path[8] < path[8, -1]].T:
            penalty = np.abs(big_x.T @ (big_y - big_x @ (theta * b))).max() / len(big_y)
            peer = Lasso(penalty, fit_intercept=False, tol=1e-13, max_iter=10**6).fit(big_x, big_y)
            np.testing.assert_allclose(b, peer.coef_ / theta, atol=1e-7)


def slow_men(x, y, theta, fold_of):
    fractions = np.linspace(0, 1, elastic_net.FRACTIONS)

    def along_path(rows, l2):
        scale = np.sqrt(len(y) / rows.sum())
        big_x, big_y = augmented(x[rows] * scale, y[rows] * scale, theta, l2)
        knots = lars_path(big_x * 1e3, big_y * 1e3, method="lasso")[2]
        norms = np.abs(knots).sum(axis=0)
        return (
            np.array([np.interp(fractions * norms[-1], norms, b) for b in knots]) / theta[:, None]
        )

    def error(fold, l2):
        out = fold_of == fold
        return np.mean((y[out, None] - (1 + l2) * x[out] @ along_path(~out, l2)) ** 2, axis=0)

    errors = np.array([[error(fold, l2) for fold in range(10)] for l2 in elastic_net.L2_WEIGHTS])
    means = errors.mean(axis=1)
    mix, best = np.unravel_index(means.argmin(), means.shape)
    limit = means[mix, best] + errors[mix, :, best].std(ddof=1) / np.sqrt(10)
    fitted = along_path(fold_of >= 0, elastic_net.L2_WEIGHTS[mix])[
        :, np.argmax(means[mix] <= limit)
    ]
    coefficients, chosen = np.zeros(len(theta)), np.abs(fitted) > 1e-12
    coefficients[chosen] = np.linalg.lstsq(x[:, chosen], y)[0]
    return coefficients


def test_whole_selection_equals_a_slow_cross_validation():
    dataset, gold = linear_data(genes=24, regulators=14, samples=80, noise=1)
    dataset = dataset.in_fixed_order
    prior = Prior(gold.edges[::2]).with_edges([("g0003", gene) for gene in dataset.genes[14:]])
    network = infer(dataset, prior, method="men", settings={"theta": 0.3, "bootstraps": 1})
    problem = Problem(dataset, prior.matrix(dataset.regulators, dataset.genes), 0, cold())
    screening = prepare(problem, MenSettings(bootstraps=1)).screening
    (order,), (starts,) = assign_folds(screening.counts, 0)
    fold_of = np.zeros(80, int)
    fold_of[order[: starts[-1]]] = np.repeat(np.arange(10), np.diff(starts))
    drawn = np.repeat(np.arange(80), screening.counts[0])
    values = unit_columns(dataset.expression[:, drawn].T.astype(float))
    known = problem.prior.strength.toarray() > 0
    for target in range(12, 24):
        members = np.union1d(screening.candidates[target, 0], np.flatnonzero(known[:, target]))
        theta = np.where(known[members, target], 0.3, 1)
        expected = slow_men(values[:, members], values[:, target], theta, fold_of[drawn])
        np.testing.assert_allclose(
            network.evidence["coefficient"][members, target], expected, atol=1e-5
        )
    assert np.count_nonzero(network.evidence["coefficient"]) >= 15


def test_a_dense_prior_is_cut_to_a_shortlist_that_keeps_the_true_regulators():
    dataset, gold = linear_data(genes=70, regulators=60, samples=150)
    everything = Prior([(r, gene) for r in dataset.regulators for gene in dataset.genes[60:]])
    network = infer(dataset, everything, method="men", settings={"bootstraps": 1})
    chosen = network.evidence["stability"] > 0
    assert chosen[gold.matrix(dataset.regulators, dataset.genes).strength.nonzero()].all()
    assert chosen.sum(axis=0).max() <= elastic_net.MOST


def test_the_shortlist_is_forward_selection_and_then_plain_correlation():
    random = np.random.default_rng(0)
    data = unit_columns(random.normal(size=(40, 13)) @ (np.eye(13) + random.random((13, 13)) / 3))
    x, y, theta = data[:, :12], data[:, 12], random.choice([0.5, 1], 12)
    expected = []
    for place in range(7):
        before = x[:, expected if place < 3 else []]
        pull = np.abs(x.T @ (y - before @ np.linalg.lstsq(before, y)[0]))
        pull /= 1 if place < 3 else theta
        pull[expected] = -1
        expected.append(pull.argmax())
    rows, members, kept_theta = data.T.copy(), np.arange(12), theta.copy()
    shortlist(rows, 12, 7, members, kept_theta, np.empty((4, 40)))
    assert members[:7].tolist() == expected
    np.testing.assert_array_equal(rows[:8], data.T[[*expected, 12]])
    np.testing.assert_array_equal(kept_theta[:7], theta[expected])


def test_lower_theta_keeps_more_of_the_prior():
    dataset, gold = linear_data(noise=3)

    def kept(theta):
        edges = infer(dataset, gold, method="men", settings={"theta": theta}).edges()
        return edges.loc[edges["in_prior"], "stability"].mean()

    assert kept(1) < kept(0.5) < kept(0.1)
