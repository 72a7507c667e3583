"""A simulated example's true edges, and false ones, to make priors of any quality from."""

import numpy as np
import pandas as pd

from grncore.evaluate.controls import false_edges
from grncore.model import Dataset, Prior
from grncore.model.pairs import PAIR


def true_and_false_edges(dataset: Dataset, gold: Prior) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each in one fixed random order, with two false edges for each true one."""
    random = np.random.default_rng(0)
    true = gold.usable(dataset)[PAIR].sample(frac=1, random_state=random)
    return true, false_edges(dataset, gold, 2 * len(true), random)
