"""Each regulator's change in activity over a design, and whether it is a finding."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from grncore.analysis.activities.comparisons import group_terms, interacting, trend_terms
from grncore.analysis.activities.competition import beyond_others, beyond_stronger
from grncore.analysis.activities.replicates import Estimate, estimate
from grncore.analysis.activities.result import Activities, dataset_of
from grncore.analysis.groups.grouping import Groups, confounded, make_groups, unit_codes
from grncore.model import Dataset, Design, InputError, Notice, name_some
from grncore.model.arrays import Array, positions
from grncore.model.design import are_cells
from grncore.numerics.moderated_t import false_discovery_rates
from grncore.numerics.rows import in_memory, sample_blocks
from grncore.prepare.proposal import controls
from grncore.read.samples.times import quantities
from grncore.runtime import Run

DRIVERS = 5
TURN = 0.5  # a curve that comes back by this share of its largest departure peaks or dips


class _Fitted(NamedTuple):
    """A comparison in the samples at `members`. `within` names their stratum, if there are any."""

    estimate: Estimate
    members: Array
    within: str | None

    @property
    def name(self) -> str:
        name = self.estimate.comparison.name
        return name if self.within is None else f"{name}, in {self.within}"


def with_effects(activities: Activities, design: Design, run: Run) -> Activities:
    """The same activities, with a row of `effects` for each regulator and comparison."""
    dataset, notices = dataset_of(activities), list[Notice]()
    fitted = list(_fit(activities.scores.to_numpy(), dataset, design, notices))
    if not fitted:
        raise InputError(
            f"Nothing can be compared: no {design.within or design.interaction} has samples on "
            f"both sides of {design.tested}."
        )
    regulons = _Regulons(activities)
    run = replace(run, executor=None)  # the weights are too large to send
    tables, changes = [], {}
    for one, gene_terms in zip(fitted, _gene_terms(dataset, fitted, run), strict=True):
        changes[one.name] = _largest(gene_terms @ one.estimate.readout.T)
        table = _test(activities, regulons, one, gene_terms, changes[one.name])
        if dataset.removed_batch in one.estimate.confounded:
            table[["effect", "p", "t"]] = np.nan
        tables.append(table if design.trend else table.drop(columns="shape"))
    effects = pd.concat(tables, ignore_index=True)
    effects["fdr"] = false_discovery_rates(effects["p"].to_numpy())
    order = np.lexsort((-effects["effect"].abs(), effects["p"]))
    return replace(
        activities,
        effects=activities.named(effects.iloc[order].reset_index(drop=True)),
        changes=pd.DataFrame(changes, pd.Index(dataset.genes, name="gene"), dtype=np.float32),
        design=design,
        notices=(*activities.notices, *notices, *_doubts(dataset, design, fitted)),
    )


def _fit(
    scores: Array, dataset: Dataset, design: Design, notices: list[Notice]
) -> Iterator[_Fitted]:
    samples, table = dataset.samples, dataset.sample_table
    units = unit_codes(samples, design)

    def grouped(title: str, reference: str | None = None) -> Groups:
        groups = make_groups(samples, title, reference)
        notices.extend(groups.notices)
        return groups

    if design.groups is not None:
        groups = grouped(design.groups, design.reference)
        used = groups.codes >= 0
    else:
        values = quantities(table[design.tested])
        used = np.isfinite(values)
    if design.interaction is not None:
        levels = grouped(design.interaction)
        levels = replace(levels, reference=_base_level(levels.names))
        used &= levels.codes >= 0
    strata: dict[str | None, Array] = {None: used}
    if design.within is not None:
        inside = grouped(design.within)
        strata = {name: used & inside.members(name) for name in inside.names}

    skipped = []
    for stratum, chosen in strata.items():
        members, found = np.flatnonzero(chosen), []
        if len(members) > 1:
            if design.groups is not None:
                terms = group_terms(groups, groups.codes[members], units[members])
            else:
                terms = trend_terms(design.tested, values[members], units[members])
            if design.interaction is not None:
                terms = interacting(terms, levels, levels.codes[members])
            covariates = table[list(design.adjust)].iloc[members]
            found = list(estimate(scores, members, terms, units[members], covariates))
        if not found and len(members):
            skipped.append(f"in {stratum}")
        elif found:
            done = {one.comparison.name for one in found}
            missing = [one.name for one in terms.comparisons if one.name not in done]
            skipped += missing if stratum is None else [f"{one}, in {stratum}" for one in missing]
        yield from (_Fitted(one, members, stratum) for one in found)
    if skipped:
        text = f"Not tested, for want of samples on both sides: {name_some(skipped)}."
        notices.append(Notice(text, warning=True))


def _base_level(names: tuple[str, ...]) -> int:
    """The wild type or the like, and otherwise the first."""
    return names.index(next(iter(controls(names)), names[0]))


def _gene_terms(dataset: Dataset, fitted: list[_Fitted], run: Run) -> list[Array]:
    """For each comparison, genes × terms. One pass over the values serves them all."""
    ends = np.cumsum([one.estimate.weights.shape[1] for one in fitted])
    weights = np.zeros((len(dataset.samples), ends[-1]), np.float32)
    for one, end in zip(fitted, ends, strict=True):
        weights[one.members, end - one.estimate.weights.shape[1] : end] = one.estimate.weights

    def task(_: None, block: slice) -> list[Array]:
        return [in_memory(dataset.values[:, block]) @ weights[block]]

    (sums,) = run.add_up("Comparing genes", task, None, sample_blocks(dataset.values))
    return np.split(sums, ends[:-1], axis=1)


class _Regulons:
    """The activities' edges by number, and each gene's change on the activities' scale."""

    def __init__(self, activities: Activities) -> None:
        edges, genes = activities.regulons, dataset_of(activities).genes
        self.factors = np.asarray(activities._gene_factors)
        self.regulator = positions(edges["regulator"], activities.scores.index)
        self.target = positions(edges["target"], genes)
        self.sizes = np.bincount(self.regulator)
        weights = edges["weight"].to_numpy(float)
        self.weights = weights / np.sqrt(np.bincount(self.regulator, weights**2))[self.regulator]
        shape = len(self.sizes), len(genes)
        self.matrix = sparse.csr_array((self.weights, (self.regulator, self.target)), shape)
        self.labels = np.array([activities.label(gene) for gene in edges["target"]], object)

    def drivers(self, changes: Array, directions: Array) -> list[str]:
        """For each regulator, the targets that add most to its effect."""
        shares = self.weights * changes[self.target] * directions[self.regulator]
        order = np.lexsort((-shares, self.regulator))
        order = order[shares[order] > 0]
        starts = np.searchsorted(self.regulator[order], np.arange(1, len(directions)))
        return [", ".join(names[:DRIVERS]) for names in np.split(self.labels[order], starts)]


def _test(
    activities: Activities, regulons: _Regulons, one: _Fitted, gene_terms: Array, changes: Array
) -> pd.DataFrame:
    """The largest of the p-values is valid for the claim that all of their questions hold."""
    fit, scores = one.estimate, activities.scores
    weights = np.zeros((scores.shape[1], fit.weights.shape[1]), np.float32)
    weights[one.members] = fit.weights
    terms = (scores.to_numpy() @ weights).astype(float)
    curves = terms @ fit.readout.T
    effect = _largest(curves)
    f = (terms**2).mean(axis=1) / (fit.variances + 1e-12)
    p = special.fdtrc(terms.shape[1], fit.freedom, f)

    varies = regulons.factors > 0
    p = np.maximum(p, beyond_others(terms, (gene_terms * regulons.factors[:, None])[varies]))
    changes = changes * regulons.factors
    p, explained_by = beyond_stronger(p, effect, regulons.matrix, changes)
    turns = curves[:, -1] * np.sign(effect) < (1 - TURN) * np.abs(effect)
    table = {
        "regulator": scores.index,
        "group": fit.comparison.group,
        "effect": effect,
        "p": p,
        "fdr": np.nan,
        "comparison": one.name,
        **({} if one.within is None else {"within": one.within}),
        "shape": np.array([["falls", "dips"], ["rises", "peaks"]])[1 * (effect > 0), 1 * turns],
        "t": np.sign(effect) * np.sqrt(f),
        "reference": fit.comparison.reference,
        "targets": regulons.sizes,
        "replicates": fit.replicates,
        "drivers": regulons.drivers(changes, np.sign(effect)),
        "explained_by": np.array([*map(activities.label, scores.index), ""])[explained_by],
    }
    return pd.DataFrame(table)


def _largest(curves: Array) -> Array:
    """Each row's largest departure from zero, with its sign."""
    return curves[np.arange(len(curves)), np.abs(curves).argmax(axis=1)]


def _doubts(dataset: Dataset, design: Design, fitted: list[_Fitted]) -> Iterator[Notice]:
    """What a reader must know before trusting the p-values."""
    for covariate in design.adjust:
        names = [one.name for one in fitted if covariate in one.estimate.confounded]
        if names and covariate == dataset.removed_batch:
            text = (
                f"Not tested: {name_some(names)}. It changes together with {covariate}, whose "
                "effect was taken out of these values before they were saved. Load the original "
                "files to test it."
            )
            yield Notice(text, warning=True)
        elif names:
            yield confounded(covariate, f"The comparison {name_some(names)}")
    if untested := [one.name for one in fitted if np.isnan(one.estimate.variances).all()]:
        text = f"Not tested, for want of replicates on each side: {name_some(untested)}."
        if design.unit is not None:
            text += (
                f" With one {design.unit} on a side, its difference cannot be told apart from that "
                f"of {design.tested}. To count each sample or cell, set the unit to none."
            )
        yield Notice(text, warning=True)
    if design.unit is None and are_cells(dataset):
        text = (
            "Each cell is taken as a replicate, as no donor or sample is named. The result holds "
            "for these cells, and may not hold for other donors."
        )
        yield Notice(text, warning=True)
