"""How networks allow for batches, as limma's removeBatchEffect does (Ritchie et al. 2015).

Loading only names the column. The values keep their batches, so that a test can count them.
"""

import re
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model import Dataset, Study, name_some
from grncore.model.arrays import Array
from grncore.model.dataset import changed
from grncore.model.labels import group_labels
from grncore.model.messages import Decision
from grncore.numerics.rows import dense
from grncore.prepare.proposal import propose
from grncore.read.log import Log
from grncore.read.vocabulary import sample_kind

_STUDY = re.compile(r"(GSE|[SED]RP|PRJ[A-Z]{2}|E-[A-Z]{4}-)\d+")
_BIOLOGY = ("treatment", "dose", "origin", "cell type")
_MOST_TIMES = 20  # more are put in half as many bins, as pseudotime must be
_LEAST_FREE_SHARE = 0.05  # of a difference between batches that the protected labels leave
_GENES_AT_ONCE = 2000
_ADJUSTED: WeakKeyDictionary[Dataset, Dataset] = WeakKeyDictionary()


class _Batches(NamedTuple):
    """Of the samples at `rows`: a basis for their batches, and the labels that must be kept."""

    rows: Array
    basis: Array
    protected: pd.DataFrame


def with_batch(dataset: Dataset, title: str | None, choice: str, log: Log) -> Dataset:
    """The dataset, with this column named as its batch if networks are to allow for it.

    `choice` is the user's option.
    """
    if title is None or title not in dataset.sample_table or choice == "keep":
        return dataset
    labels = _shared_labels(dataset, title).dropna().unique()
    if len(labels) < 2:
        return dataset
    if choice == "auto" and all(_STUDY.fullmatch(str(label)) for label in labels):
        undo = Decision("batch_left", "batches", "remove")
        log.note(f"Networks do not allow for {title}, as it names studies.", decision=undo)
        return dataset
    dataset = changed(dataset, batch=title)
    text = f"Networks allow for the {len(labels):,} batches of the column {title}"
    if not dataset.many_cells:
        _, basis, protected = _batches(dataset, title)
        if _free_part(basis, protected) is None:
            alone = [name for name in protected if _free_part(basis, protected[[name]]) is None]
            log.note(
                f"The effect of {title} cannot be told apart from that of "
                f"{name_some(alone or protected.columns)}. Some edges may come from the batches.",
                warning=True,
                decision=Decision("batch_left"),
            )
            return dataset
        if not protected.empty:
            text += f", keeping the differences of {name_some(protected.columns, 8)}"
    log.note(f"{text}.", decision=Decision("batch_removed", "batches", "keep"))
    return dataset


def for_networks(dataset: Dataset) -> Dataset:
    """The values that networks are inferred from. They are worked out once for each dataset."""
    if dataset.batch is None:
        return dataset
    if dataset not in _ADJUSTED:
        _ADJUSTED[dataset] = _without_batches(dataset, dataset.batch)
    return _ADJUSTED[dataset]


def study_for_networks(study: Study) -> Study:
    return study if study.dataset is None else replace(study, dataset=for_networks(study.dataset))


def _without_batches(dataset: Dataset, title: str) -> Dataset:
    """Many cells stay sparse: their correlations are taken inside each experiment and batch."""
    if dataset.many_cells:
        samples = dataset.samples
        pairs = zip(samples.experiment, samples.table[title].astype(str), strict=True)
        experiment = tuple(own if own == batch else f"{own} / {batch}" for own, batch in pairs)
        return changed(dataset, samples=replace(samples, experiment=experiment), batch=None)
    rows, basis, protected = _batches(dataset, title)
    if not basis.size or (free := _free_part(basis, protected)) is None:
        return changed(dataset, batch=None)
    values, solve = np.array(dense(dataset.values)), np.linalg.pinv(free)
    for start in range(0, len(values), _GENES_AT_ONCE):
        genes = slice(start, start + _GENES_AT_ONCE)
        block = values[genes, rows].astype(float)
        values[genes, rows] -= (block - block[:, :1]) @ solve.T @ basis.T
    return changed(dataset, expression=values, batch=None, removed_batch=title)


def _shared_labels(dataset: Dataset, title: str) -> pd.Series:
    """A batch of one sample shows no shift, and is left as it is."""
    labels = dataset.sample_table[title].astype(object)
    return labels.where(labels.map(labels.value_counts()) > 1)


def _batches(dataset: Dataset, title: str) -> _Batches:
    labels = _shared_labels(dataset, title)
    rows = np.flatnonzero(labels.notna())
    batches = pd.get_dummies(labels.iloc[rows].astype(str), drop_first=True, dtype=float)
    basis, _ = np.linalg.qr((batches - batches.mean()).to_numpy())
    protected = _protected_labels(dataset, title).iloc[rows]
    return _Batches(rows, basis, protected.loc[:, protected.nunique(dropna=False) > 1])


def _protected_labels(dataset: Dataset, batch: str) -> pd.DataFrame:
    """What the design would test, the other biology, the time, and what was perturbed."""
    samples, table = dataset.samples, dataset.sample_table
    titles = [name for name in table if sample_kind(name) in _BIOLOGY]
    design = propose(dataset, unit=None, within=None, adjust=None).design
    if design is not None and design.groups is not None:
        titles.append(design.groups)
    groups = {
        name: group_labels(samples, name)[0]
        for name in titles
        if name != batch and table[name].nunique() < len(table)
    }
    time = pd.Series(samples.time)
    if time.nunique() > _MOST_TIMES:
        time = pd.qcut(time, _MOST_TIMES // 2, labels=False, duplicates="drop")
    perturbed = samples.to_frame()["perturbed"].to_numpy()
    return pd.DataFrame({**groups, "time": time, "perturbation": perturbed})


def _indicators(labels: pd.DataFrame) -> Any:
    """Samples × the labels of all columns, 1 where a sample has the label."""
    rows = np.arange(len(labels))
    codes = [pd.factorize(cells, use_na_sentinel=False)[0] for _, cells in labels.items()]
    ones = [sparse.csr_array((np.ones(len(rows)), (rows, own))) for own in codes]
    return sparse.hstack(ones, format="csr")


def _free_part(basis: Array, protected: pd.DataFrame) -> Array | None:
    """What the protected labels cannot explain of the batches, or None if that is too little."""
    if protected.empty:
        return basis
    labels = _indicators(protected)
    fit, *_ = np.linalg.lstsq((labels.T @ labels).toarray(), labels.T @ basis)
    free = basis - labels @ fit
    return free if np.linalg.svd(free, compute_uv=False).min() ** 2 > _LEAST_FREE_SHARE else None
