"""The values on a radar chart's spokes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grncore.evaluate.scoring import METRICS, Scores

ROUNDING = 1e-12


def radar_values(results: Mapping[str, Scores], normal: Scores) -> pd.DataFrame:
    """Each result's change from Normal, from -1 to 1: a row a result and a column a metric."""
    changes = [
        [getattr(r, name) - getattr(normal, name) for name in METRICS] for r in results.values()
    ]
    return scale_changes(pd.DataFrame(changes, index=list(results), columns=list(METRICS)))


def scale_changes(changes: pd.DataFrame) -> pd.DataFrame:
    """The greatest gain in a metric is 1 and the greatest loss -1 (Nair and Chetty, 4.2.1)."""
    change = np.array(changes.assign(fp=-changes["fp"]), float)
    # Rounding error in a metric that did not move must not be stretched to the rim.
    change[~(np.abs(change) > ROUNDING)] = 0
    gain, loss = change.max(axis=0, initial=ROUNDING), -change.min(axis=0, initial=-ROUNDING)
    scaled = change / np.where(change > 0, gain, loss)
    return pd.DataFrame(scaled, index=changes.index, columns=changes.columns.map(METRICS))
