"""The samples and pairs that a comparison of networks tests, and how its labels are shuffled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from grncore.analysis.groups.drawing import draw_samples
from grncore.analysis.groups.grouping import (
    Groups,
    confounded,
    covariate_basis,
    is_measurement,
    unit_codes,
)
from grncore.model import Dataset, Design, InputError, Notice, Prior
from grncore.model.arrays import Array, positions
from grncore.model.messages import counted
from grncore.numerics import coexpression
from grncore.numerics.activity_model import block_sums
from grncore.numerics.rows import dense, sample_blocks
from grncore.runtime import Run

VALUES_A_PAIR = 25  # of `max_pairs`: this bounds the samples × genes that are held
LEAST_REGULON = 3


@dataclass(frozen=True, eq=False)
class Selection:
    """Samples of one unit and group form a block, and move together when labels are shuffled.

    A block trades its label only within its stratum: with the other blocks of its unit, or, if its
    unit has no other, with all such blocks of its batch.
    """

    design: coexpression.Design
    genes: Array
    names: tuple[str, ...]
    codes: Array
    blocks: Array
    strata: Array

    def shuffled(self, rng: np.random.Generator) -> Array:
        labels, moved = np.empty((2, len(self.strata)), int)
        labels[self.blocks] = self.codes
        order = np.lexsort((rng.random(len(labels)), self.strata))
        moved[np.argsort(self.strata, kind="stable")] = labels[order]
        return moved[self.blocks]

    def splits_alike(self, codes: Array) -> bool:
        """Whether these labels make the true groups, under whatever names."""
        return len(np.unique(codes * len(self.names) + self.codes)) == len(self.names)


def select(
    dataset: Dataset,
    prior: Prior | None,
    design: Design,
    groups: Groups,
    max_pairs: int,
    rng: np.random.Generator,
    run: Run | None,
) -> tuple[Selection | None, list[Notice]]:
    """None if the groups are too small to compare."""
    if max_pairs < 2:
        raise InputError(f"max_pairs must be 2 or more, not {max_pairs}.")
    kept, samples, notices = draw_samples(dataset, groups, rng, run)
    if len(kept) < 2 or groups.reference not in (None, *kept):
        return None, notices
    codes = np.searchsorted(kept, groups.codes[samples])
    units = np.arange(len(samples))
    if design.unit is not None:
        units = unit_codes(dataset.samples, design)[samples]
    keys, blocks = np.unique(units * len(kept) + codes, return_inverse=True)
    strata = keys // len(kept)
    covariates = dataset.sample_table[list(design.adjust)].iloc[samples]
    batches = _batches(covariates, blocks, keys % len(kept), design.tested, notices)
    strata = np.where(np.bincount(strata)[strata] == 1, -1 - batches, strata)

    sources, rows = _pairs(dataset, prior, len(samples), max_pairs, notices)
    values = pd.DataFrame(dense(dataset.values[:, samples][rows]).T)
    if design.adjust:
        values -= _covariate_effects(values.to_numpy(), covariates, codes)
    # A gene's level in a donor with many cells, or in a group, is no part of its edges.
    if len(samples) >= 3 * len(keys):
        values -= values.groupby(blocks).transform("mean")
    else:
        values = _without_clear_shifts(values, codes)
    values = (values / values.std().replace(0, 1)).to_numpy(np.float32)
    genes, regulators = np.array(dataset.genes, object)[rows], np.searchsorted(rows, sources)
    tested = coexpression.Design(
        np.ascontiguousarray(values),
        regulators,
        _regulons(prior, genes, regulators),
        len(kept),
        None if groups.reference is None else kept.index(groups.reference),
    )
    names = tuple(groups.names[code] for code in kept)
    return Selection(tested, genes, names, codes, blocks, strata), notices


def _batches(
    covariates: pd.DataFrame, blocks: Array, labels: Array, title: str, notices: list[Notice]
) -> Array:
    """For each block, a number for its labels among the covariates. `labels` are its group's."""
    batches = np.zeros(len(labels), int)
    for name, values in covariates.items():
        by_block = pd.Series(pd.factorize(values, use_na_sentinel=False)[0]).groupby(blocks)
        if is_measurement(values) or by_block.nunique().max() > 1:
            continue
        finer = pd.factorize(batches * len(values) + by_block.first().to_numpy())[0]
        if pd.Series(labels).groupby(finer).nunique().max() > 1:
            batches = finer
        else:
            notices.append(confounded(str(name), f"The column {title}"))
    return batches


def _covariate_effects(values: Array, covariates: pd.DataFrame, codes: Array) -> Array:
    """Fitted inside the groups, so that no part of a difference between those is taken for them."""
    basis = np.hstack([covariate_basis(column) for _, column in covariates.items()])
    inside = basis - pd.DataFrame(basis).groupby(codes).transform("mean").to_numpy()
    sizes, directions = np.linalg.eigh(inside.T @ inside)
    sizes, directions = sizes[sizes > 1e-6], directions[:, sizes > 1e-6]
    fit = (inside @ directions / sizes).T.astype(np.float32) @ values
    return (basis @ directions).astype(np.float32) @ fit


def _without_clear_shifts(values: pd.DataFrame, codes: Array) -> pd.DataFrame:
    """Centring every gene by the true labels would set those apart from the shuffled ones."""
    values = values - values.mean()
    means, groups = values.groupby(codes).transform("mean"), codes.max() + 1
    explained = ((means**2).sum() / ((values**2).sum() + 1e-12)).to_numpy(float).clip(0, 1)
    p = special.betaincc((groups - 1) / 2, (len(codes) - groups) / 2, explained)
    return values - means * ((explained > 0.25) & (p < 0.001 / len(p)))


def _pairs(
    dataset: Dataset, prior: Prior | None, samples: int, max_pairs: int, notices: list[Notice]
) -> tuple[Array, Array]:
    """The rows of the regulators, and of all genes tested. No label is read to choose them."""
    genes, sources = len(dataset.genes), dataset.measured.regulator_rows
    if not len(sources):
        raise InputError("Comparing edges needs the regulators' own RNA, and none is measured.")
    rows = np.arange(genes)
    most_genes = max(max_pairs * VALUES_A_PAIR // samples, int(max_pairs**0.5))
    if len(sources) * genes > max_pairs or genes > most_genes:
        if dataset.regulator_list is None and prior is not None:
            known = positions(prior.pairs["regulator"].unique(), dataset.genes)
            sources = np.sort(known[known >= 0]) if (known >= 0).any() else sources
        blocks = sample_blocks(dataset.values)
        total, square, _ = np.sum([block_sums(dataset.values, block) for block in blocks], axis=0)
        variable = np.argsort(total**2 / len(dataset.samples) - square, kind="stable")
        sources = np.sort(variable[np.isin(variable, sources)][: int(max_pairs**0.5)])
        others = variable[~np.isin(variable, sources)]
        room = min(max_pairs // len(sources), most_genes) - len(sources)
        rows = np.union1d(sources, others[:room])
    text = f"Tested {counted(len(sources), 'regulator')} × {counted(len(rows), 'gene')}"
    if len(rows) < genes:
        text += f", the most variable of {genes:,}, to stay within {max_pairs:,} pairs"
    notices.append(Notice(f"{text}.", warning=len(rows) < genes))
    return sources, rows


def _regulons(prior: Prior | None, genes: Array, regulators: Array) -> Array:
    """A regulator's known targets; all other genes, if it has too few."""
    known = np.zeros((len(regulators), len(genes)), np.float32)
    if prior is not None:
        known[prior.matrix(genes[regulators].tolist(), genes.tolist()).strength.nonzero()] = 1
    known[known.sum(axis=1) < LEAST_REGULON] = 1
    known[np.arange(len(regulators)), regulators] = 0
    return known
