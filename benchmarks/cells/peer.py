"""The consensus beside GRNBoost2, which is run on some of the targets."""

import numpy as np
from joblib import Parallel, delayed

import grncore
from benchmarks.cells.accuracy import as_study, aupr
from benchmarks.cells.counts import Simulation
from benchmarks.markdown import print_table
from benchmarks.peers import boost, dataset_of
from benchmarks.process import timed
from grncore.model import Study
from grncore.numerics.rows import dense

CORES = 2
SCORED_TARGETS = 100  # fewer give neither an AUPR nor a time worth stating


def _row(study: Study, count: int) -> list[str]:
    dataset = dataset_of(study)
    network, ours = timed(lambda: grncore.infer(study, method="consensus"))
    targets = np.random.default_rng(0).choice(len(dataset.genes), count, replace=False)
    columns, responses = (dense(dataset.values[rows]) for rows in (dataset.regulator_rows, targets))
    jobs = (
        delayed(boost)(columns.T, list(dataset.regulators), dataset.genes[target], values)
        for target, values in zip(targets, responses, strict=True)
    )
    found, seconds = timed(lambda: np.column_stack(Parallel(CORES)(jobs)))
    theirs = seconds * len(dataset.genes) / count
    areas = [
        f"{aupr(scores, study, targets):.3f}"
        for scores in (np.asarray(network.scores)[:, targets], found)
    ]
    size = f"{len(dataset.samples):,} × {len(dataset.genes):,} × {len(dataset.regulators):,}"
    return [size, str(count), f"{ours:.1f}", f"{theirs:,.0f}", f"{theirs / ours:,.0f}", *areas]


def grnboost2() -> None:
    few = Simulation(2000, 100, seed=1)
    study = as_study(few.cells(20_000), few.genes, few.regulators, few.study.gold)
    warm = as_study(few.cells(3000, block=1), few.genes, few.regulators, few.study.gold)
    grncore.infer(warm, method="consensus")  # so that loading the kernels is not timed
    columns = ("Cells × genes × regulators", "Targets run", "Consensus, s", "GRNBoost2, s")
    print_table((*columns, "Ratio", "AUPR", "GRNBoost2's"), [_row(study, SCORED_TARGETS)])
