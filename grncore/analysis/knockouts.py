"""What is expected when one regulator is knocked out or overexpressed.

The prediction adds three parts:

- the change that runs along the network's edges, from the regulator held at its extreme;
- what the genes that vary together with those would do, by a ridge regression over the samples;
- what genes do after any such perturbation, as the study's other ones show.

Samples in which the regulator itself was perturbed only serve to check the result.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import Dataset, InputError, Network
from grncore.model.arrays import Array, positions
from grncore.model.dataset import sampled, some_samples
from grncore.model.messages import check_choice, counted
from grncore.numerics.standardise import standardise

KINDS = {"knockout": -1, "overexpression": 1}
UNMEASURED_PUSH = 2.0  # standard deviations, about the edge of a measured gene's range
STEPS = 3
MOST_VALUES = 100_000_000  # of many cells, some are enough for the size of a change
MOST_SAMPLES = 1000
LEAST_STRENGTH = 0.01  # so that an edge that these data say nothing about still has a direction
KNOWN_STRENGTH = 0.8  # of an edge with the prior's sign, which may be idle in these samples
SURE_CORRELATION = 0.65
PASSED_ON = 0.3  # of a change in a regulator's RNA, to its own targets
RIDGE = 0.005  # of the variance of all genes together
LEAST_SHOWN = 0.25
SKEW_SHARE = 0.25
CONTROLS, MOST_CONTROLS_TRIED = 2, 50
FEW_OTHERS = 3  # the mean of this many other perturbations counts for half


class Response(NamedTuple):
    """`table` has a row for each gene, largest change first. `trust` says how far to believe it."""

    table: pd.DataFrame
    trust: str


def predict_response(
    network: Network, dataset: Dataset, regulator: str, kind: str = "knockout"
) -> Response:
    """A direct target always moves as its edge says. If the edge has no sign, its change is NaN."""
    check_choice("kind", kind, tuple(KINDS))
    if regulator not in network.regulators:
        raise InputError(f"{regulator} is not one of the network's regulators.")
    dataset, start = sampled(dataset, MOST_VALUES), network.regulators.index(regulator)
    values = _other_samples(dataset, regulator)
    spread = values.std(axis=1).clip(1e-12)
    along_edges, steps = _follow_edges(network, dataset.genes, values, start, KINDS[kind])
    along_edges *= spread
    measured = _measured_responses(dataset, regulator, KINDS[kind])
    own = measured.pop(regulator, None)
    change = (along_edges + _covarying(values, along_edges)) / 2
    change += _common_response(values, measured, dataset)

    direct, direction = steps == 1, np.sign(along_edges)
    kept = direction * np.maximum(direction * change, np.abs(along_edges) / 2)
    change[direct] = np.where(direction == 0, np.nan, kept)[direct]
    table = pd.DataFrame(
        {
            "gene": dataset.genes,
            "change": change,
            "change_in_sd": change / spread,
            "direct": direct,
            "steps": steps,
        }
    )
    table = table[table["gene"] != regulator]
    change[np.array(dataset.genes) == regulator] = 0
    signed = np.count_nonzero(_prior_signed(network) // len(network.genes) == start)
    trust = _trust(np.nan_to_num(change), own, len(measured), kind, int(signed))
    table = table.sort_values("change_in_sd", key=abs, ascending=False, kind="stable")
    return Response(table.reset_index(drop=True), trust)


def _other_samples(dataset: Dataset, regulator: str) -> Array:
    """Genes × the samples that leave this regulator alone, less each gene's mean."""
    own = [each.sample for each in dataset.samples.perturbations if each.gene == regulator]
    others = np.delete(np.arange(len(dataset.samples)), own)
    if len(others) < 2:
        raise InputError(
            f"{regulator} is perturbed in nearly every sample, so there is no baseline."
        )
    values = dataset.expression[:, others[some_samples(len(others), MOST_SAMPLES)]]
    return values - values.mean(axis=1, keepdims=True)


def _follow_edges(
    network: Network, genes: tuple[str, ...], values: Array, start: int, direction: int
) -> tuple[Array, Array]:
    """Each gene's change in standard deviations along its shortest paths, and their length."""
    edges = network.matrix.edges()
    rows, columns = np.divmod(edges, len(network.genes))
    targets, signs = positions(network.genes, genes)[columns], network.signs.take(edges)
    least = np.where(np.isin(edges, _prior_signed(network)), KNOWN_STRENGTH, LEAST_STRENGTH)
    own_gene = positions(network.regulators, genes)

    scores = standardise(values)
    lowest, highest = scores.min(axis=1), scores.max(axis=1)
    pushed = {start: direction * UNMEASURED_PUSH}
    if own_gene[start] >= 0 and scores[own_gene[start]].any():
        pushed[start] = (highest if direction > 0 else lowest)[own_gene[start]]
    change, steps = np.zeros(len(genes)), np.zeros(len(genes), int)
    for step in range(1, STEPS + 1):
        for row, push in pushed.items():
            own = np.flatnonzero((rows == row) & (targets >= 0))
            reached = targets[own]
            strengths = _strengths(scores, own_gene[row], reached, signs[own])
            effects = signs[own] * np.maximum(strengths, least[own])
            first = np.isin(steps[reached], (0, step)) & (reached != own_gene[start])
            change[reached[first]] += push * effects[first]
            steps[reached[first]] = step
        np.clip(change, lowest, highest, out=change)
        moved = np.flatnonzero(
            (own_gene >= 0) & (steps[own_gene] == step) & (change[own_gene] != 0)
        )
        pushed = dict(zip(moved.tolist(), PASSED_ON * change[own_gene[moved]], strict=True))
    return change, steps


def _prior_signed(network: Network) -> Array:
    """The flat indices of the network's edges that have their sign from the prior."""
    made = network.provenance
    if network.prior is None or not (made.use_prior or made.algorithm):
        return np.zeros(0, int)
    known = network.prior.numbered
    edges = known.flat_indices(network)[0]
    edges = edges[(edges >= 0) & (known.edges.sign != 0)]
    return edges[network.matrix.at(edges) > 0]


def _strengths(scores: Array, regulator: int, targets: Array, signs: Array) -> Array:
    """How closely each target follows the regulator's RNA or, if more so, its other targets.

    Many regulators are switched on after transcription, and then only their targets show it. A
    loose correlation seldom stands for a cause, so it is shrunk.
    """
    profiles = scores[targets]
    signed = profiles * signs[:, None]
    r = np.abs(np.mean(profiles * standardise(signed.sum(axis=0) - signed), axis=1))
    if regulator >= 0:
        r = np.maximum(r, np.abs(np.mean(profiles * scores[regulator], axis=1)))
    return np.minimum(r, 1) * np.minimum(r / SURE_CORRELATION, 1)


def _covarying(values: Array, change: Array) -> Array:
    """The mix of samples that comes nearest to this change, by ridge regression.

    The ridge shrinks it, so it is scaled back up, though not far where the samples hardly show it.
    """
    products = (values.T @ values).astype(float)
    products[np.diag_indices_from(products)] += RIDGE * products.trace() + 1e-12
    nearest = values @ np.linalg.solve(products, change @ values)
    shown = (nearest @ change) / max(change @ change, 1e-12)
    return nearest / max(shown, LEAST_SHOWN)


def _measured_responses(dataset: Dataset, regulator: str, direction: int) -> dict[str, Array]:
    """For each gene that was perturbed this way, the mean change from the nearest controls.

    Those are of the same experiment. If it has none, each gene's median stands for them.
    """
    samples, values = dataset.samples, dataset.expression
    perturbed = pd.DataFrame(samples.perturbations, columns=["sample", "gene", "kind"])
    alike = perturbed[(perturbed["kind"] == "overexpression") == (direction > 0)]
    # A strain that lacks the regulator as well would give the answer away.
    is_own = alike["sample"].isin(perturbed["sample"][perturbed["gene"] == regulator])
    alike = alike[~is_own | (alike["gene"] == regulator)]
    if alike.empty:
        return {}
    is_control = ~np.isin(np.arange(len(samples)), perturbed["sample"])
    experiment, median = np.array(samples.experiment), cache(lambda: np.median(values, axis=1))
    changes = {}
    for sample, own in perturbed[perturbed["sample"].isin(alike["sample"])].groupby("sample"):
        same = np.flatnonzero(is_control & (experiment == experiment[sample]))
        apart = values[:, [sample]] - values[:, same[some_samples(len(same), MOST_CONTROLS_TRIED)]]
        nearest = np.argsort(np.square(apart).sum(axis=0))[:CONTROLS]
        change = apart[:, nearest].mean(axis=1) if len(same) else values[:, sample] - median()
        genes = positions(own["gene"], dataset.genes)
        change[genes[genes >= 0]] = 0
        changes[sample] = change
    return {
        str(gene): np.mean([changes[sample] for sample in own["sample"]], axis=0)
        for gene, own in alike.groupby("gene")
    }


def _common_response(values: Array, others: dict[str, Array], dataset: Dataset) -> Array:
    """The mean response to the other perturbations, shrunk to a guess from unusual samples.

    Those pull a gene's mean away from its median. In single cells only the zeros do that.
    """
    guess = (
        np.zeros(len(values)) if dataset.mostly_zeros else -SKEW_SHARE * np.median(values, axis=1)
    )
    return (sum(others.values()) + FEW_OTHERS * guess) / (len(others) + FEW_OTHERS)


def _trust(change: Array, own: Array | None, others: int, kind: str, signed_targets: int) -> str:
    """The figures are those of benchmarks/knockouts.py."""
    text = (
        "This is a rough guess. With published deletions in bacteria and yeast, such predictions "
        "correlate at r = 0.1 to 0.3 over all genes, and other organisms and overexpression are "
        "untested. "
    )
    if signed_targets:
        text += (
            f"Trust most the {counted(signed_targets, 'target')} with a sign from the prior: where "
            "such targets moved, 7 to 9 in 10 went the way predicted, against 6 or 7 of the rest."
        )
    else:
        text += "The prior gives no sign for this regulator's targets, so expect the low end."
    if others:
        text += f" It includes the mean response to your {counted(others, 'other perturbed gene')}."
    if own is not None:
        r = np.mean(standardise(change[None]) * standardise(own[None]))
        text += (
            f" With your own {kind} of it, r = {r:z.2f}, which flatters if the network was made "
            "from those samples too."
        )
    return text
