"""What dropping edges from a prior does to the network."""

from typing import NamedTuple

import pandas as pd

from grncore.analysis.comparison import compare_networks
from grncore.evaluate import score
from grncore.evaluate.repeats import LEAST_GAIN
from grncore.model import Dataset, Network, Pipeline, Prior
from grncore.model.messages import counted
from grncore.model.pairs import is_listed
from grncore.pipeline import run_pipeline, title
from grncore.runtime import Run

_NO_GOLD = (
    "Only a gold standard could tell whether the network got better, since these same data chose "
    "the edges to drop."
)


class Dropping(NamedTuple):
    """Whether it helped, what changed in words, a row for each network, and the changed edges."""

    verdict: str
    change: str
    table: pd.DataFrame
    edges: pd.DataFrame


def compare_dropping(
    data: Dataset | Network,
    before: Prior,
    after: Prior,
    pipeline: Pipeline,
    gold: Prior | None,
    run: Run,
) -> Dropping:
    priors = {"Before": before, "After": after}
    networks = {name: run_pipeline(pipeline, data, prior, run) for name, prior in priors.items()}
    edges = compare_networks(networks).differences("Before", "After")
    lost = edges[edges["only_in"] == "Before"]
    dropped = before.pairs[~is_listed(before.pairs, after.pairs)]
    change = (
        f"{title(pipeline)} keeps {counted(networks['Before'].edge_count - len(lost), 'edge')}, "
        f"loses {len(lost):,} (the dropped prior edges are {is_listed(lost, dropped).sum():,} of "
        f"those) and gains {len(edges) - len(lost):,}."
    )
    table = pd.DataFrame(
        [(name, len(priors[name].pairs), each.edge_count) for name, each in networks.items()],
        columns=["Network", "Prior edges", "Edges"],
    )
    if gold is None:
        return Dropping(_NO_GOLD, change, table, edges)
    # Both leave out the same pairs, so that they can be compared.
    new = [score(network, gold, exclude=before) for network in networks.values()]
    whole = [score(network, gold) for network in networks.values()]
    table["Right, prior's included"] = [scores.tp for scores in whole]
    table["Wrong, prior's included"] = [scores.fp for scores in whole]
    table["Right new edges"] = [scores.tp for scores in new]
    table["AUPR of new edges"] = [scores.aupr for scores in new]
    false = len(dropped) - is_listed(dropped, gold.pairs).sum()
    verdict = (
        f"{_judged(new[0].aupr, new[1].aupr)}: {new[1].tp:,} of {new[1].tp + new[1].fp:,} are "
        f"right, against {new[0].tp:,} of {new[0].tp + new[0].fp:,} before. The gold standard "
        f"lacks {false:,} of the {counted(len(dropped), 'dropped edge')}."
    )
    return Dropping(verdict, change, table, edges)


def _judged(before: float, after: float) -> str:
    if after > (1 + LEAST_GAIN) * before:
        return "The new edges are ranked better"
    if after < (1 - LEAST_GAIN) * before:
        return "The new edges are ranked worse"
    return "The new edges are about as good"
