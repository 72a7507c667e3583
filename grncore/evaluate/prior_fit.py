"""Which of several priors fits these data?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.evaluate.repeats import check_repeats, clearly_above
from grncore.evaluate.splits import assign_folds
from grncore.methods.shared.cells import gene_rows
from grncore.model import Dataset, Prior
from grncore.model.arrays import Array, positions
from grncore.numerics.standardise import standardise
from grncore.runtime import Rounds, Run

LEAST_EDGES, LEAST_REGULON = 20, 4
SHUFFLES, LEAST_SPREADS = 20, 2.6  # an unrelated prior then fits about once in a hundred
MOST_TARGETS = 6000  # all pairs of them are held in memory
WEAK_AUROC = 0.6


@dataclass(frozen=True, eq=False, repr=False)
class PriorComparison:
    """How well the data agree with each of several priors.

    Attributes
    ----------
    table : DataFrame
        A row for each prior, the best first. ``edges``, ``regulators`` and ``targets`` count what
        these data can use. ``auroc`` says how well the data find a regulator's hidden targets,
        with its ``auroc_sd`` over the repeats. ``auroc_shuffled`` is the same with the genes'
        expression shuffled, and ``fits`` says whether the first is clearly above it.
    verdict : str
        The result in words.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> grncore.compare_priors(study, {"half": study.prior}).table["edges"].tolist()
    [120]
    """

    table: pd.DataFrame
    verdict: str

    def __repr__(self) -> str:
        return f"<PriorComparison: {self.verdict}>"


def coverage(dataset: Dataset, prior: Prior) -> dict[str, int]:
    """How many of the prior's edges, regulators and targets these data can use."""
    pairs = prior.usable(dataset)
    ends = {f"{end}s": pairs[end].nunique() for end in ("regulator", "target")}
    return {"edges": len(pairs), **ends}


def compare_priors(
    studies: Mapping[str, tuple[Dataset, Prior]],
    *,
    repeats: int = 5,
    seed: int = 0,
    run: Run | None = None,
) -> PriorComparison:
    """Each prior comes with the data as they were loaded with it, as it adds candidates.

    A method's own hold-out cannot compare priors: one with hubs predicts itself with any data. So
    hidden targets are looked for by co-expression alone, where chance is 0.5 for every prior.
    """
    check_repeats(repeats)
    rows, areas = [], {}
    for name, (dataset, prior) in Rounds(run, "Hiding half of each prior").over([*studies.items()]):
        row = {"prior": name, **(counts := coverage(dataset, prior)), "fits": False}
        pairs = _testable(prior.usable(dataset), seed)
        if len(pairs) >= LEAST_EDGES:
            areas[name], shuffled = _recovery(dataset, pairs, repeats, seed)
            row |= {"auroc": areas[name].mean(), "auroc_sd": areas[name].std(ddof=1)}
            needed = shuffled.mean() + LEAST_SPREADS * shuffled.std(ddof=1)
            row |= {"auroc_shuffled": shuffled.mean(), "fits": bool(areas[name].mean() > needed)}
        rows.append(row)
    columns = ["prior", *counts, "auroc", "auroc_sd", "auroc_shuffled", "fits"]
    table = pd.DataFrame(rows, columns=columns).sort_values(["fits", "auroc"], ascending=False)
    return PriorComparison(table.reset_index(drop=True), _verdict(table, areas))


def _testable(pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The regulons that can be halved, over a sample of the targets if those are very many."""
    targets = np.random.default_rng(seed).permutation(np.unique(pairs["target"]))
    pairs = pairs[pairs["target"].isin(targets[:MOST_TARGETS])]
    sizes = pairs.groupby("regulator")["target"].transform("size")
    return pairs[(sizes >= LEAST_REGULON) & (sizes < pairs["target"].nunique())]


def _recovery(
    dataset: Dataset, pairs: pd.DataFrame, repeats: int, seed: int
) -> tuple[Array, Array]:
    """The AUROC of the hidden half: in each repeat on the data, and in each shuffle of them."""
    rows, _ = pd.factorize(pairs["regulator"])
    columns, targets = pd.factorize(pairs["target"])
    profiles = standardise(gene_rows(dataset, Run())[positions(targets, dataset.genes)])
    likeness = profiles @ profiles.T
    np.fill_diagonal(likeness, 0)
    likeness -= likeness.mean(axis=0)  # or a gene that resembles all others would top every list
    random = np.random.default_rng(seed)

    def once(ends: Array) -> float:
        hidden = assign_folds(np.arange(len(pairs)), 2, random) == 0
        return hidden_auroc(likeness, rows, ends, hidden)

    real = [once(columns) for _ in range(repeats)]
    shuffled = [once(random.permutation(len(targets))[columns]) for _ in range(SHUFFLES)]
    return np.array(real), np.array(shuffled)


def hidden_auroc(likeness: Array, rows: Array, columns: Array, hidden: Array) -> float:
    """How often a hidden target is more like its regulator's shown ones than a non-target is.

    `rows` and `columns` number each edge's regulator and target; `likeness` is targets × targets.
    """
    shape = (rows.max() + 1, len(likeness))
    shown, sought = (
        sparse.csr_array((np.ones(part.sum(), np.float32), (rows[part], columns[part])), shape)
        for part in (~hidden, hidden)
    )
    areas = []
    for row, scores in enumerate(shown @ likeness):
        given, found = (m.indices[m.indptr[row] : m.indptr[row + 1]] for m in (shown, sought))
        if len(given) and len(found):
            others = np.sort(np.delete(scores, np.concatenate([given, found])))
            below = np.add(
                *(np.searchsorted(others, scores[found], side) for side in ("left", "right"))
            )
            areas.extend(below / (2 * len(others)))
    return float(np.mean(areas or [np.nan]))


def _verdict(table: pd.DataFrame, areas: Mapping[str, Array]) -> str:
    if not areas:
        return (
            f"No prior has the {LEAST_EDGES} usable edges that a comparison needs, in regulons of "
            f"at least {LEAST_REGULON}."
        )
    fitting = table[table["fits"]]
    if fitting.empty:
        return (
            "No prior clearly fits: the hidden targets of each are found about as well with the "
            "genes' expression shuffled."
        )
    best, *others = fitting.itertuples()
    close = [row.prior for row in others if not clearly_above(areas[best.prior], areas[row.prior])]
    text = (
        f"{best.prior} fits {'best' if len(table) > 1 else 'these data'}: the data find its hidden "
        f"targets with an AUROC of {best.auroc:.2f}, against {best.auroc_shuffled:.2f} shuffled."
    )
    if best.auroc < WEAK_AUROC:
        text += " That is above chance, but weak."
    if close:
        text += f" It is not clearly ahead of {' or '.join(close)}."
    return text
