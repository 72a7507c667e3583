"""What `learned` finds, how it judges a prior, and that a bad prior does no harm.

Its time is the case `learned` of `python -m benchmarks`.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from benchmarks import markdown
from benchmarks.datasets import bsubtilis, dream5
from benchmarks.learned_eukaryotes import hidden_edges, motifs, untouched
from benchmarks.learned_fits import fits
from benchmarks.peers import as_network, dataset_of, inferelator
from grncore.evaluate import precision_cut, score
from grncore.evaluate.controls import false_edges, shuffle_targets
from grncore.evaluate.hidden_half import SCOPES, Split, halves
from grncore.evaluate.splits import KnownEdges
from grncore.examples import load_example
from grncore.examples.simulator import simulate
from grncore.methods import infer
from grncore.model import Dataset, Prior, Study
from grncore.model.arrays import positions
from grncore.numerics.ranking_metrics import area_under_roc
from grncore.numerics.standardise import standardise
from grncore.runtime import Run

STUDIES: dict[str, Callable[[], Study]] = {
    "B. subtilis": bsubtilis,
    "DREAM5 network 3": lambda: dream5(3),
    "DREAM5 network 1": lambda: dream5(1),
    "E. coli PRECISE": lambda: replace(study := load_example("ecoli"), gold=study.prior),
    "Simulated": lambda: simulate(genes=1500, regulators=150, samples=200, noise=0.5, seed=7),
}
WITH_PEERS = list(STUDIES)[:3]  # Inferelator takes minutes on each
Figures = Iterator[tuple[str, float]]


def held_out(known: KnownEdges, seed: int, peers: bool) -> Figures:
    """AUPR on the edges into the hidden half of the target genes, or of their clusters."""
    dataset, half = _dataset(known), _half(known, "gene", seed)

    def aupr(split: Split, scores: np.ndarray, scope: str = SCOPES[0]) -> float:
        return split.pooled(scores, split.scored_mask(scope)).aupr

    ours = half.scores_of(infer(dataset, half.shown, method="learned"))
    yield "learned", aupr(half, ours)
    yield "learned, over all genes", aupr(half, ours, SCOPES[1])
    clusters = _half(known, "cluster", seed)
    network = infer(dataset, clusters.shown, method="learned")
    yield "learned, clusters hidden", aupr(clusters, clusters.scores_of(network))
    yield "out-degree alone", aupr(half, half.out_degree())
    yield "consensus (no prior)", aupr(half, half.scores_of(infer(dataset)))
    for label, activities in (("bbsr", False), ("bbsr with activities", True)):
        network = infer(dataset, half.shown, method="bbsr", settings={"activities": activities})
        yield label, aupr(half, half.scores_of(network))

    study, targets = Study("half", dataset, half.shown), np.unique(known.columns[half.hidden])
    networks = (as_network(study, targets, each) for each in _svms(half, targets))
    yield "one SVM a regulator", max(aupr(half, half.scores_of(each)) for each in networks)
    if peers:
        scores = inferelator(activities=True, bootstraps=5)(study, -1)(targets)
        network = as_network(study, targets, scores)
        yield "Inferelator with activities", aupr(half, half.scores_of(network))


def _svms(half: Split, targets: np.ndarray) -> Iterator[np.ndarray]:
    """SIRENE's approach, with two kernels and two penalties; the caller keeps the best."""
    dataset = _dataset(half.known)
    labels = half.shown.matrix(dataset.regulators, dataset.genes).strength.toarray() > 0
    examples = np.flatnonzero(labels.any(axis=0))
    values = standardise(dataset.expression)
    linear = values[np.r_[examples, targets]] @ values[examples].T / values.shape[1]
    for kernel in (linear, np.exp(2 * (linear - 1))):
        among, to_targets = np.split(kernel.astype(float), [len(examples)])
        for penalty in (1, 30):
            scores = np.full((len(labels), len(targets)), -np.inf)
            for regulator in np.flatnonzero(labels.any(axis=1)):
                machine = SVC(C=penalty, kernel="precomputed")
                machine.fit(among, labels[regulator, examples])
                scores[regulator] = machine.decision_function(to_targets)
            yield np.exp(scores)


def support(known: KnownEdges, seed: int, peers: bool) -> Figures:
    """AUROC of `support`, for half of the true edges against planted false ones."""
    dataset, true = _dataset(known), _half(known, "edge", seed).shown
    for ratio in (1, 10):
        prior = _with_false(known, true, ratio * len(true.pairs), seed)
        listed = prior.matrix(dataset.regulators, dataset.genes).strength.nonzero()
        is_true = true.matrix(dataset.regulators, dataset.genes).strength.toarray()[listed] > 0
        values = infer(dataset, prior, method="learned").evidence["support"][listed]
        yield f"{ratio} false for each true", area_under_roc(values, is_true)


def harm(known: KnownEdges, seed: int, peers: bool) -> Figures:
    """AUPR on the true edges outside a bad prior, as a multiple of the consensus's."""
    dataset, half = _dataset(known), _half(known, "edge", seed).shown
    count = len(half.pairs)

    def some(edges: int) -> Prior:
        return Prior(half.edges.sample(edges, random_state=seed))

    random = np.random.default_rng(seed)
    priors = {
        "all false": _with_false(known, Prior(), count, seed),
        "targets shuffled": shuffle_targets(half, half.pairs["target"].unique(), random),
        "90% false, small": _with_false(known, some(count // 10), count - count // 10, seed),
        "90% false, large": _with_false(known, half, 9 * count, seed),
        "20 edges": some(20),
    }
    for label, prior in priors.items():
        networks = (infer(dataset, prior, method="learned"), infer(dataset))
        ours, plain = (score(each, known.prior, exclude=prior).aupr for each in networks)
        yield label, ours / plain


def precision(known: KnownEdges, seed: int, peers: bool) -> Figures:
    """The share of hidden gold edges among the new edges kept at an estimated 50%."""
    dataset, shown = _dataset(known), _half(known, "edge", seed).shown
    network = infer(dataset, shown)
    cut = precision_cut(dataset, network, 0.5)
    kept = network.edges(cut.top).query("not in_prior")
    right = kept.merge(known.pairs, on=["regulator", "target"])
    annotated = np.isin(positions(kept["target"], dataset.genes), known.columns).sum()
    yield "new edges kept", len(kept)
    yield "right, of all of them", len(right) / len(kept) if len(kept) else np.nan
    yield "right, of those into annotated genes", len(right) / annotated if annotated else np.nan


def signs(known: KnownEdges, seed: int, peers: bool) -> Figures:
    """The share of hidden edges whose sign is right, where the reference has signs."""
    dataset, half = _dataset(known), _half(known, "gene", seed)
    true = known.pairs["sign"].to_numpy()
    judged = half.hidden & (true != 0)
    for method in ("learned", "consensus"):
        found = infer(dataset, half.shown, method=method).signs[known.rows, known.columns]
        yield method, float(np.mean(found[judged] == true[judged])) if judged.any() else np.nan


def _dataset(known: KnownEdges) -> Dataset:
    assert isinstance(known.data, Dataset)
    return known.data


def _half(known: KnownEdges, split: str, seed: int) -> Split:
    return halves(known, split, 1, seed, Run())[0]


def _with_false(known: KnownEdges, true: Prior, count: int, seed: int) -> Prior:
    planted = false_edges(known.data, known.prior, count, np.random.default_rng(seed))
    return Prior.combine([true, Prior(planted)])


TABLES = {table.__name__: table for table in (held_out, support, harm, precision, signs)}
OTHER_TABLES = {table.__name__: table for table in (hidden_edges, untouched, motifs, fits)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.learned", description=__doc__)
    names = [*OTHER_TABLES, *TABLES]
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--repeats", type=int, default=3, help="random splits")
    parser.add_argument("--peers", action="store_true", help="add Inferelator, on the first split")
    options = parser.parse_args()
    wanted = options.tables or names
    for name in filter(OTHER_TABLES.__contains__, wanted):
        print(f"\n{OTHER_TABLES[name].__doc__}\n")
        OTHER_TABLES[name](options.repeats)
    if tables := [name for name in wanted if name not in OTHER_TABLES]:
        _print_tables(tables, options.repeats, options.peers)


def _print_tables(tables: list[str], repeats: int, peers: bool) -> None:
    rows = []
    for name, load in STUDIES.items():
        study = load()
        known = KnownEdges.of(dataset_of(study), study.gold, least=2)
        for table in tables:
            for seed in range(repeats):
                figures = TABLES[table](known, seed, peers and seed == 0 and name in WITH_PEERS)
                rows += [(table, label, name, figure) for label, figure in figures]
    runs = pd.DataFrame(rows, columns=["table", "label", "study", "figure"])
    for table, part in runs.groupby("table", sort=False):
        print(f"\n{TABLES[table].__doc__}\n\n{markdown.table(['', *STUDIES])}")
        for label, row in part.groupby("label", sort=False):
            cells = (_spread(row.loc[row["study"] == name, "figure"]) for name in STUDIES)
            print(markdown.row((label, *cells)))


def _spread(figures: pd.Series) -> str:
    if not figures.count():
        return ""
    digits = 0 if figures.max() > 20 else 2 if figures.mean() > 1.5 else 3
    spread = f" ± {figures.std():.{digits}f}" if figures.count() > 1 else ""
    return f"{figures.mean():.{digits}f}{spread}"


if __name__ == "__main__":
    main()
