"""The studies of Nair and Chetty (section 4): adding a prior after inference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from grncore.evaluate.experiments.experiment import (
    PAPERS_WAY,
    Experiment,
    ExperimentResult,
    Setup,
    repeats_setting,
)
from grncore.evaluate.repeats import mean_and_spread
from grncore.evaluate.scoring import METRICS, answer_key, score
from grncore.evaluate.wrong_by_relative import count_relatives
from grncore.model import Network, Notice, Prior, ScoreMatrix
from grncore.model.messages import counted
from grncore.model.pairs import name_pairs
from grncore.model.settings import setting
from grncore.pipeline import method_of
from grncore.refinement import ALGORITHMS, COMPONENTS, STRANGER, refine
from grncore.refinement.algorithms import with_room_for

PAPER = "Nair and Chetty"
PERCENTS = (0, 10, 25, 50, 75, 100)
EDGES_PER_KNOWN_EDGE = 2


@dataclass(frozen=True)
class CutSettings:
    top: float | None = setting(
        None,
        label="Edges in Normal",
        help="The network without a prior is cut to this many edges. Left unset, an inferred "
        f"network keeps {EDGES_PER_KNOWN_EDGE} for each known edge and an uploaded one is whole.",
        bounds=(1, 10_000_000),
    )


@dataclass(frozen=True)
class ShareSettings(CutSettings):
    repeats: int = repeats_setting(10)


def _normal(setup: Setup, settings: CutSettings) -> tuple[Network, Notice]:
    network, chosen = setup.normal(), settings.top or setup.pipeline.top
    if isinstance(setup.data, Network):
        network = with_room_for(network, setup.reference)  # so that every case has the same axes
        top = int(chosen or network.edge_count)
    else:
        top = int(chosen or EDGES_PER_KNOWN_EDGE * len(setup.edges))
    network, method = network.top(top), method_of(network.provenance)
    made = "the uploaded network" if method is None else f"{method.title} with no prior"
    return network, Notice(f"Normal is {made}, with {counted(network.edge_count, 'edge')}.")


def _priors(setup: Setup, repeats: int) -> Iterator[tuple[int, int, Prior]]:
    cases = [(p, repeat) for p in PERCENTS for repeat in range(repeats if 0 < p < 100 else 1)]
    for percent, repeat in setup.rounds.over(cases):
        yield percent, repeat, setup.draw_prior(percent / 100, repeat)


def _vary_share(setup: Setup, settings: ShareSettings, *, with_non_edges: bool) -> ExperimentResult:
    normal, notice = _normal(setup, settings)
    whole = answer_key(normal, setup.reference)
    non_edges = _inferred_non_edges(normal, setup.reference) if with_non_edges else ()
    base, rows = whole.score(normal.matrix), []
    for percent, repeat, edges in _priors(setup, settings.repeats):
        left_out = answer_key(normal, setup.reference, edges)
        prior = replace(edges, non_edges=non_edges)
        refined = partial(refine, normal, prior, settings=setup.pipeline.refinement)
        networks = {
            name.title(): refined(algorithm=name, run=setup.rounds.run) for name in ALGORITHMS
        }
        for algorithm, network in {"Normal": normal, **networks}.items():
            scores = whole.score(network.matrix)
            rows.append(
                {"algorithm": algorithm, "prior_percent": percent, "repeat": repeat}
                | {"right_gained": scores.tp - base.tp, "wrong_removed": base.fp - scores.fp}
                | {metric: getattr(scores, metric) for metric in METRICS}
                | {"aupr_left_out": left_out.hits(network.matrix).aupr}
            )
    table = mean_and_spread(pd.DataFrame(rows), ["prior_percent", "algorithm"])
    basic, advanced = (
        table.set_index(["prior_percent", "algorithm"]).loc[50, name]
        for name in ("Basic", "Advanced")
    )
    text = (
        f"With half of the known edges as the prior, Basic gains "
        f"{counted(round(basic.right_gained), 'right edge')} and removes "
        f"{counted(round(basic.wrong_removed), 'wrong one')}; Advanced gains "
        f"{advanced.right_gained:z,.0f} and removes {advanced.wrong_removed:,.0f}."
    )
    notices = [notice, Notice(PAPERS_WAY)]
    if with_non_edges:
        notices.append(Notice("Every scored pair that is not a known edge is given as a non-edge."))
    return ExperimentResult(text, {"Scores": table}, tuple(notices))


def _inferred_non_edges(network: Network, reference: Prior) -> pd.DataFrame:
    """The known non-edges that the network holds. The others could change nothing."""
    flat_indices = answer_key(network, reference).false_indices()
    return name_pairs(network, flat_indices[network.matrix.at(flat_indices) > 0])


def _components(setup: Setup, settings: ShareSettings) -> ExperimentResult:
    normal, notice = _normal(setup, settings)
    key = answer_key(normal, setup.reference)
    unrefined = partial(refine, normal, settings=setup.pipeline.refinement, run=setup.rounds.run)
    before, rows = unrefined(Prior()).matrix, []
    for percent, repeat, prior in _priors(setup, settings.repeats):
        for component in COMPONENTS:
            after = unrefined(prior, components=[component]).matrix
            either = np.union1d(before.edges(), after.edges())
            change = (after.at(either) - before.at(either)) * (
                -1 if component == "relatives" else 1
            )
            touched, whole = (
                key.score(ScoreMatrix(after.shape, change, either)),
                key.score(after),
            )
            rows.append(
                {"component": component, "prior_percent": percent, "repeat": repeat}
                | {"right_touched": touched.tp, "wrong_touched": touched.fp}
                | {"tp": whole.tp, "fp": whole.fp, "auroc": whole.auroc, "aupr": whole.aupr}
            )
    table = mean_and_spread(pd.DataFrame(rows), ["component", "prior_percent"])
    half = table[table["prior_percent"] == 50].set_index("component")
    counts = {
        name: f"{row.right_touched:,.0f} right and "
        + counted(round(row.wrong_touched), "wrong edge")
        for name, row in half.iterrows()
    }
    text = (
        f"With half of the known edges as the prior, its interactions raise "
        f"{counts['interactions']}, its regulators raise {counts['regulators']}, and its relatives "
        f"lower {counts['relatives']}."
    )
    return ExperimentResult(text, {"Components": table}, (notice, Notice(PAPERS_WAY)))


def _relatives(setup: Setup, settings: CutSettings) -> ExperimentResult:
    normal, notice = _normal(setup, settings)
    counts = pd.Series(count_relatives(normal, setup.reference))
    related = counts.drop(STRANGER)
    table = pd.DataFrame(
        {"wrong_edges": counts, "share_of_relatives": related / (related.sum() or np.nan)},
        index=counts.index,
    )
    scores = score(normal, setup.reference)
    text = f"Normal has {scores.tp:,} right and {counted(scores.fp, 'wrong edge')}."
    if related.sum():
        text += (
            f" {related.sum() / scores.fp:.0%} of the wrong ones come from relatives, most often "
            f"from a {related.idxmax()} ({related.max() / related.sum():.0%} of those)."
        )
    return ExperimentResult(text, {"Relatives": table.reset_index(names="relative")}, (notice,))


EXPERIMENTS = (
    Experiment(
        "prior-share",
        "From 0 to 100% of the prior",
        PAPER,
        "Gives Basic and Advanced a growing share of the known edges, and sets them beside Normal.",
        ShareSettings,
        partial(_vary_share, with_non_edges=False),
    ),
    Experiment(
        "non-edges",
        "With the non-edges too",
        PAPER,
        "Gives Basic and Advanced all known non-edges, along with a growing share of the edges.",
        ShareSettings,
        partial(_vary_share, with_non_edges=True),
    ),
    Experiment(
        "components",
        "Each part of Advanced alone",
        PAPER,
        "Counts the right and wrong edges that the prior's interactions, its regulators and its "
        "relatives each touch, and scores the network with that part alone.",
        ShareSettings,
        _components,
    ),
    Experiment(
        "relatives",
        "Where wrong edges come from",
        PAPER,
        "Sorts the wrong edges of the network without a prior into 13 relatives and strangers.",
        CutSettings,
        _relatives,
    ),
)
