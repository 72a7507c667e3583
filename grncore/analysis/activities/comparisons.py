"""The comparisons that a design asks for, each as contrasts of one model's coefficients.

The coefficients are the groups' means, or a smooth curve's heights at a few knots. With an
interaction there is one set of them for each of its values.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.analysis.groups.grouping import Groups
from grncore.model.arrays import Array
from grncore.model.design import REST

MOST_KNOTS = 5
MOST_STEPS = 12  # a trend with more values is cut into as many steps as it has knots


class Comparison(NamedTuple):
    """`contrasts` (terms × coefficients) are tested together.

    `readout` (points × terms) turns their estimates into changes from the reference, or from a
    trend's start. `sides` mark the coefficients that need replicates, a row for each side.
    """

    name: str
    group: str
    reference: str
    contrasts: Array
    readout: Array
    sides: Array


class Terms(NamedTuple):
    """`basis` is samples × coefficients. A unit's samples in one of the `steps` are averaged."""

    basis: Array
    steps: Array
    comparisons: list[Comparison]


def group_terms(groups: Groups, codes: Array, units: Array) -> Terms:
    """The rest is the mean of the other groups, each weighted by its replicates."""
    each = np.eye(len(groups.names))
    replicates = pd.DataFrame({"group": codes, "unit": units}).drop_duplicates()["group"]
    sizes = np.bincount(replicates, minlength=len(each))
    comparisons = []
    for code in np.flatnonzero(sizes).tolist():
        if code == groups.reference:
            continue
        other = (1 - each[code]) * sizes if groups.reference is None else each[groups.reference]
        name = groups.names[code]
        others = np.flatnonzero(other)
        against = groups.names[others[0]] if len(others) == 1 else f"the {REST}"
        comparisons.append(
            Comparison(
                f"{name} against {against}",
                name,
                groups.against,
                np.array([each[code] - other / max(other.sum(), 1)]),
                np.ones((1, 1)),
                np.array([each[code], other]) > 0,
            )
        )
    return Terms(each[codes], codes, comparisons)


def trend_terms(title: str, values: Array, units: Array) -> Terms:
    """A natural cubic spline over the values' order, so that doses of 1, 10 and 100 lie evenly."""
    from scipy.interpolate import CubicSpline

    distinct, order = np.unique(values, return_inverse=True)
    place = order / max(len(distinct) - 1, 1)
    steps = order
    if len(distinct) > MOST_STEPS:
        steps = np.minimum(place * MOST_KNOTS, MOST_KNOTS - 1).astype(int)
    replicates = len(pd.DataFrame({"step": steps, "unit": units}).drop_duplicates())
    count = max(2, min(MOST_KNOTS, len(distinct), replicates // 2))
    knots = np.linspace(0, 1, count)
    basis = CubicSpline(knots, np.eye(count), bc_type="natural")(place)
    # The straight line, the bend, and so on: regulators differ far more in the first than the last.
    contrasts = np.linalg.qr(np.vander(knots, increasing=True))[0].T[1:]
    readout = (contrasts[:, 1:] - contrasts[:, :1]).T
    start = f"{distinct[0]:.4g}"
    sides = np.ones((1, count), bool)
    return Terms(
        basis, steps, [Comparison(f"along {title}", title, start, contrasts, readout, sides)]
    )


def interacting(terms: Terms, levels: Groups, codes: Array) -> Terms:
    """Each comparison's response in each level, less its response in the reference level."""
    each = np.eye(len(levels.names))
    base = levels.reference or 0

    def differences() -> Iterator[Comparison]:
        for comparison in terms.comparisons:
            for code, level in enumerate(levels.names):
                if code != base:
                    yield comparison._replace(
                        name=f"{comparison.name}, in {level} against {levels.names[base]}",
                        contrasts=np.kron(each[code] - each[base], comparison.contrasts),
                        sides=np.kron(each[[code, base]], comparison.sides) > 0,
                    )

    basis = (each[codes][:, :, None] * terms.basis[:, None, :]).reshape(len(codes), -1)
    return Terms(basis, terms.steps * len(each) + codes, list(differences()))
