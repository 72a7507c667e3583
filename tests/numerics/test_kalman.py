import numpy as np
import pytest

from grncore.numerics.kalman import closed_form_evidence, filtered_evidence

BLANK = 5
MODELS = np.array([[0, 1, 2, 3], [4, 2, BLANK, BLANK], [1, BLANK, BLANK, BLANK]], np.uint8)


def problems(steps):
    variables = np.random.default_rng(steps).normal(size=(4, 7, steps))
    variables[:, BLANK] = 0
    variables[:, 3] = variables[:, 0]
    variables[:, -1] += variables[:, 2]
    return variables


def joint_gaussian(predictors, response, process_noise):
    """Weights at steps s and t have covariance (1 + q·min(s, t))·I."""
    time = np.arange(1, len(response) + 1)
    drift = 1 + process_noise * np.minimum.outer(time, time)
    covariance = predictors.T @ predictors * drift + np.eye(len(response))
    squares = response @ np.linalg.solve(covariance, response)
    return -0.5 * (np.linalg.slogdet(covariance)[1] + len(response) * np.log(squares))


@pytest.mark.parametrize("steps", [3, 40])
@pytest.mark.parametrize("process_noise", [0.0, 0.01, 2.0])
def test_the_filter_gives_the_joint_gaussians_likelihood(steps, process_noise):
    variables = problems(steps)
    expected = [
        [
            joint_gaussian(values[model[model != BLANK]], values[-1], process_noise)
            for model in MODELS
        ]
        for values in variables
    ]
    np.testing.assert_allclose(filtered_evidence(variables, MODELS, process_noise), expected)


@pytest.mark.parametrize("steps", [3, 40, 2000])
def test_the_closed_form_is_the_filter_without_process_noise(steps):
    variables = problems(steps)
    closed = closed_form_evidence(variables @ variables.transpose(0, 2, 1), MODELS, steps)
    np.testing.assert_allclose(closed, filtered_evidence(variables, MODELS, 0.0))
