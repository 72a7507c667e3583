"""The user's own changes to the prior."""

import pandas as pd

from grncore.model import Prior
from grncore.model.pairs import is_listed

SOURCE = "edited in the app"


def standing(prior: Prior | None, regulator: str, target: str) -> str | None:
    """What the prior says of a pair: "edge", "non-edge" or nothing."""
    tables = {"edge": prior.pairs, "non-edge": prior.non_pairs} if prior else {}
    for name, table in tables.items():
        if ((table["regulator"] == regulator) & (table["target"] == target)).any():
            return name
    return None


def edited(prior: Prior | None, action: str, regulator: str, target: str) -> Prior:
    """The prior after "add", "drop" or "forbid"."""
    prior = prior or Prior()
    pair = pd.DataFrame({"regulator": [regulator], "target": [target], "source": SOURCE})
    change = {"add": prior.with_edges, "drop": prior.without, "forbid": prior.with_non_edges}
    return change[action](pair)


def carry_over(original: Prior | None, changed: Prior, onto: Prior | None) -> Prior:
    """`onto` with the edits that turned `original` into `changed`."""
    original = original or Prior()
    dropped = [
        _only_in(original.edges, changed.edges),
        _only_in(original.non_edges, changed.non_edges),
    ]
    return (
        (onto or Prior())
        .without(pd.concat(dropped))
        .with_edges(_only_in(changed.edges, original.edges))
        .with_non_edges(_only_in(changed.non_edges, original.non_edges))
    )


def _only_in(table: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    return table[~is_listed(table, other)]
