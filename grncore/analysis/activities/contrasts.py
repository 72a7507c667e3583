"""Activities from a table of results or a list of genes, and how far each can be trusted."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from grncore.analysis.activities.estimate import (
    default_min_targets,
    fit_regulons,
    graded_pairs,
    score_samples,
    usable_regulons,
)
from grncore.analysis.activities.result import Activities
from grncore.knowledge import gene_labels
from grncore.model import Contrasts, InputError, Notice, Prior, name_some
from grncore.model.arrays import Array, positions
from grncore.numerics.activity_model import scaled_rows, target_weights
from grncore.numerics.listed_targets import evidence, in_levels, listing_rates, surprise
from grncore.numerics.moderated_t import false_discovery_rates
from grncore.runtime import Run

DRIVERS = 5
MANY_REGULATORS = 20  # enough for their targets to stand for all genes
ASSUMED_GENES = 20_000
CHANGED_Z = 1.96
MOSTLY_ZEROS = 0.8  # such a table is a list with its background
_MAD_TO_SD = 1.4826


def score_contrasts(
    contrasts: Contrasts,
    prior: Prior,
    min_targets: int | None = None,
    correction: float = 1.0,
    run: Run | None = None,
) -> Activities:
    """Complete, signed contrasts are scored like samples, and the others as lists of genes.

    A regulator's p is the larger of two: that none of its targets changed, by the table's own
    p-values, and that they changed no more than other genes did.
    """
    run, known = run or Run(), prior.edges["target"].unique()
    if (positions(known, contrasts.genes) < 0).all():
        raise InputError(
            f"None of these genes is a target in the prior. They have names like "
            f"{name_some(contrasts.genes)}; the prior has targets like {name_some(known)}."
        )
    least = default_min_targets(prior) if min_targets is None else min_targets
    whole = np.logical_and(contrasts.complete, contrasts.directed)
    whole &= np.mean(contrasts.statistic == 0, axis=0) < MOSTLY_ZEROS
    groups = _by_background(contrasts, ~whole)
    parts = [_score_lists(contrasts, group, prior, least) for group in groups]
    if whole.any():
        parts.insert(0, _score_whole(contrasts, whole, prior, least, correction, run))
    if contrasts.regulator_list is not None:
        parts = [_only(contrasts.regulator_list, found, beyond, least) for found, beyond in parts]
    symbols = gene_labels(contrasts)
    tables = {
        name: _effects(contrasts, name, found, beyond[name], symbols)
        for found, beyond in parts
        for name in beyond
    }
    scores = pd.concat([found.scores for found, _ in parts], axis=1, sort=True)
    regulons = pd.concat([found.regulons for found, _ in parts])
    notices = [notice for found, _ in parts for notice in found.notices]
    effects = pd.concat(tables.values(), ignore_index=True)
    if any(contrasts.directed):
        effects = effects.sort_values("p", kind="stable", ignore_index=True)
    return replace(
        parts[0][0],
        scores=scores[list(contrasts.names)],
        regulons=regulons.drop_duplicates(["regulator", "target"], ignore_index=True),
        effects=effects,
        changes=_gene_changes(contrasts),
        symbols=symbols,
        notices=(*dict.fromkeys(notices), *_limits(contrasts, tables, known)),
    )


def _only(
    regulators: tuple[str, ...], found: Activities, beyond: pd.DataFrame, least: int
) -> tuple[Activities, pd.DataFrame]:
    """The others go only after scoring, as they show how far a regulon moves by chance."""
    kept = found.scores.index.isin(regulators)
    if not kept.any():
        raise InputError(
            f"None of the listed regulators ({name_some(regulators)}) has {least} or more of "
            "these genes as targets in the prior."
        )
    regulons = found.regulons[found.regulons["regulator"].isin(regulators)]
    notices = (*found.notices, Notice(f"Kept the {kept.sum():,} on the regulator list."))
    return replace(found, scores=found.scores[kept], regulons=regulons, notices=notices), beyond[
        kept
    ]


def _gene_changes(contrasts: Contrasts) -> pd.DataFrame:
    """The log fold changes of each contrast that has them, and otherwise its statistics."""
    changes = contrasts.log_fold_change
    changes = np.where(np.isnan(changes).all(axis=0), contrasts.statistic, changes)
    return pd.DataFrame(changes, pd.Index(contrasts.genes, name="gene"), list(contrasts.names))


def _score_whole(
    contrasts: Contrasts, whole: Array, prior: Prior, least: int, correction: float, run: Run
) -> tuple[Activities, pd.DataFrame]:
    """The activities, and the p-values of their going beyond other regulons."""
    statistic, names = contrasts.statistic[:, whole], np.array(contrasts.names)[whole].tolist()
    data = Contrasts(contrasts.genes, tuple(names), statistic)
    fit = fit_regulons(data, prior, least, 0, run)
    found = score_samples(data, fit, correction, run)
    # Genes are correlated, so regulons spread further than independent genes would make them.
    spread = np.nanstd(statistic, axis=0) * fit.model.scaling.factor.max()
    if len(found.scores) >= MANY_REGULATORS:
        spread = np.maximum(spread, _MAD_TO_SD * found.scores.abs().median().to_numpy())
    return found, 2 * ndtr(-found.scores.abs().astype(float) / (spread + 1e-300))


def _by_background(contrasts: Contrasts, chosen: Array) -> list[list[int]]:
    """The chosen contrasts, in groups that tested the same genes or that have no background."""
    groups: dict[bytes, list[int]] = {}
    for at in np.flatnonzero(chosen).tolist():
        key = np.isnan(contrasts.statistic[:, at]).tobytes() if contrasts.complete[at] else b""
        groups.setdefault(key, []).append(at)
    return list(groups.values())


def _score_lists(
    contrasts: Contrasts, group: list[int], prior: Prior, least: int
) -> tuple[Activities, pd.DataFrame]:
    """The same for chosen genes. Without a background, the prior's other targets are one."""
    pairs, complete = graded_pairs(prior), contrasts.complete[group[0]]
    if complete:
        genes = _changes(contrasts, group[0]).index
    else:
        genes = pd.Index(contrasts.genes).union(pairs["target"].unique())
    regulons = usable_regulons(pairs, tuple(genes), np.ones(len(genes), bool), least)
    weights = scaled_rows(regulons.weights, target_weights(regulons.weights))
    is_large = len(regulons.regulators) >= MANY_REGULATORS
    total = len(genes) if complete else max(ASSUMED_GENES, 2 * len(genes))
    scores, beyond = {}, {}
    for at in group:
        name, changes = contrasts.names[at], _changes(contrasts, at)
        values = in_levels(changes.reindex(genes, fill_value=0).to_numpy())[regulons.targets]
        if is_large:
            rates = listing_rates(values != 0, np.diff(weights.indptr))
        else:
            rates = np.full(len(values), np.count_nonzero(changes) / total)
        if contrasts.directed[at]:
            scores[name] = z = surprise(weights, values, rates)
            p = 2 * ndtr(-np.abs(z))
        else:
            scores[name] = evidence(abs(weights), values != 0, rates)
            z = surprise(abs(weights), values, rates)
            p = np.where(z == 0, 1, ndtr(-z))
        beyond[name] = p if is_large or complete else np.full(len(p), np.nan)
    regulators = pd.Index(regulons.regulators, name="regulator")
    table = regulons.table(regulons.weights, np.nan)
    found = Activities(pd.DataFrame(scores, regulators), table, notices=(regulons.notice,))
    return found, pd.DataFrame(beyond, regulators)


def _changes(contrasts: Contrasts, at: int) -> pd.Series:
    """The statistics of the tested genes. Of a whole test without direction, the significant."""
    changes = pd.Series(contrasts.statistic[:, at], contrasts.genes).dropna()
    if contrasts.complete[at] and not contrasts.directed[at] and not contrasts.is_list:
        return changes.where(changes > CHANGED_Z, 0)
    return changes


def _effects(
    contrasts: Contrasts, name: str, found: Activities, beyond: pd.Series, symbols: dict[str, str]
) -> pd.DataFrame:
    """A row for each regulator, strongest evidence first."""
    at, edges, effect = contrasts.names.index(name), found.regulons, found.scores[name]
    regulator = positions(edges["regulator"], effect.index)
    gene = positions(edges["target"], contrasts.genes)
    p = beyond.to_numpy()
    if not contrasts.is_list:
        p = np.maximum(p, _any_changed(np.append(contrasts.p[:, at], np.nan)[gene], regulator))
        p = p if np.isfinite(contrasts.p[:, at]).any() else np.full(len(p), np.nan)
    weight = edges["weight"] if contrasts.directed[at] else edges["weight"].abs()
    change = np.append(contrasts.statistic[:, at], np.nan)[gene]
    shares = (weight * change * np.sign(effect.to_numpy())[regulator]).sort_values(ascending=False)
    leading = edges.loc[shares.index[shares > 0]].groupby("regulator").head(DRIVERS)
    drivers: dict[str, list[str]] = {name: [] for name in effect.index}
    for own, target in zip(leading["regulator"], leading["target"], strict=True):
        drivers[own].append(symbols.get(target, target))
    table = pd.DataFrame({"group": name, "effect": effect, "p": p, "fdr": false_discovery_rates(p)})
    table["comparison"] = name
    if not contrasts.directed[at]:
        table["shape"] = np.where(effect > np.log(2), "is enriched", "is not enriched")
    table["targets"] = np.bincount(regulator)
    table["drivers"] = [", ".join(targets) for targets in drivers.values()]
    if symbols:
        table.insert(0, "regulator_symbol", [symbols.get(own, own) for own in effect.index])
    order = np.lexsort((-effect.abs(), p) if contrasts.directed[at] else (p, -effect))
    return table.iloc[order].reset_index()


def _any_changed(p: Array, regulator: Array) -> Array:
    """Simes's p for each regulon, valid for correlated targets. An untested one has 1."""
    order = np.lexsort((np.nan_to_num(p, nan=1), regulator))
    p, regulator = np.nan_to_num(p[order], nan=1), regulator[order]
    sizes = np.bincount(regulator)
    starts = np.cumsum(sizes) - sizes
    ranks = np.arange(len(p)) - starts[regulator] + 1
    return np.minimum.reduceat(p * sizes[regulator] / ranks, starts)


def _limits(contrasts: Contrasts, tables: dict[str, pd.DataFrame], targets: Array) -> list[Notice]:
    """What a reader of the scores has to know about these contrasts."""
    notices = []
    untested = [name for name, table in tables.items() if table["p"].isna().all()]
    partial = np.array(contrasts.names)[~np.array(contrasts.complete)].tolist()
    if contrasts.is_list:
        listed = np.array(contrasts.genes)[(contrasts.statistic > 0).any(axis=1)]
        text = (
            f"{np.count_nonzero(positions(listed, targets) >= 0):,} of the {len(listed):,} listed "
            "genes are targets in the prior. A list has no direction: a high score says that a "
            "regulator's targets are on it."
        )
        notices.append(Notice(text))
    elif partial:
        text = f"Only changed genes are listed for {name_some(partial)}"
        notices.append(Notice(f"{text}, so the prior's other targets were taken as unchanged."))
    if untested:
        lacks_p = not contrasts.is_list and np.isnan(contrasts.p).all(axis=0).any()
        needs = "the genes' p-values" if lacks_p else "a background, as the prior is small"
        notices.append(
            Notice(f"Ranked but not tested: {name_some(untested)}. A test needs {needs}.")
        )
    return notices
