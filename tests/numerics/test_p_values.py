import numpy as np
from scipy import stats

from grncore.numerics.hypergeometric import overlap_p
from grncore.numerics.moderated_t import false_discovery_rates


def test_the_chance_of_an_overlap_is_scipys():
    random = np.random.default_rng(0)
    for total in (12, 20_000):
        first, second = (total * random.random((2, 500)) ** 3).astype(int) + 1
        overlap = random.integers(0, np.minimum(first, second) + 1)
        expected = stats.hypergeom.sf(overlap - 1, total, first, second)
        found = overlap_p(overlap, first, second, total)
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-290)


def test_false_discovery_rates_are_scipys_and_leave_out_what_was_not_tested():
    p = np.random.default_rng(0).random(200).round(2) ** 5
    p[::7] = np.nan
    tested, rates = ~np.isnan(p), false_discovery_rates(p)
    np.testing.assert_allclose(rates[tested], stats.false_discovery_control(p[tested]))
    assert np.isnan(rates[~tested]).all() and np.isnan(false_discovery_rates(p[:1])).all()
