"""Time and peak memory at the usual size, at ten times it along each axis, and at genome scale.

Each size is simulated, saved as .h5ad, and run in a process of its own from reading to scoring.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

import grncore
from benchmarks.markdown import print_table
from benchmarks.peers import dataset_of
from benchmarks.process import apart, peak_megabytes, timed

SIZES = {  # genes, regulators, samples
    "usual": (2000, 150, 200),
    "genes": (20_000, 150, 200),
    "regulators": (2000, 1500, 200),
    "samples": (2000, 150, 2000),
    "genome": (20_000, 1500, 1000),
    "cells": (5000, 500, 20_000),
}
FILES = {
    "regulators": "regulators.txt",
    "prior": "prior.tsv",
    "gold": "gold.tsv",
    "expression": "data.h5ad",
}
METHODS = ("consensus", "learned", "bbsr")
COLUMNS = ("Genes × regulators × samples", "Read", *METHODS, "Advanced", "Score", "Peak MB")


def write_study(size: str, folder: Path) -> None:
    """Cells are sparse counts, of which about nine in ten are zero."""
    study = grncore.simulate(*SIZES[size], series=0, knockouts=0)
    dataset = dataset_of(study)
    values = dataset.expression.T
    if size == "cells":
        rates = np.exp2(values - values.mean(axis=0))
        counts = np.random.default_rng(0).poisson(rates * (0.12 / rates.mean(axis=0)))
        values = sparse.csr_matrix(counts, dtype=np.float32)
    anndata.AnnData(values, var=pd.DataFrame(index=dataset.genes)).write_h5ad(folder / "data.h5ad")
    (folder / "regulators.txt").write_text("\n".join(dataset.regulators), encoding="utf-8")
    for name, prior in (("prior", study.prior), ("gold", study.gold)):
        prior.edges[["regulator", "target"]].to_csv(folder / f"{name}.tsv", sep="\t", index=False)


def run_study(folder: Path) -> list[str]:
    """The methods share one cache, as in the app, so `learned` is charged for `consensus` too."""
    for method in METHODS:
        grncore.infer(grncore.load_example("small"), method=method)
    paths = {role: folder / name for role, name in FILES.items()}
    study, reading = timed(lambda: grncore.load(**paths))
    cells, seconds = [f"{reading:.2f}"], {}
    for method in METHODS:
        seed = int(method == "bbsr")  # another seed, so that it reuses none of the consensus's work
        network, seconds[method] = timed(partial(grncore.infer, study, method=method, seed=seed))
        cold = seconds[method] + (seconds["consensus"] if method == "learned" else 0)
        scores, scoring = timed(partial(grncore.score, network, study.gold, exclude=study.prior))
        cells.append(f"{cold:.1f} (AUPR {scores.aupr:.2f})")
    refining = timed(lambda: grncore.refine(network.top(100_000), study.prior))[1]
    return [*cells, f"{refining:.2f}", f"{scoring:.2f}", f"{peak_megabytes():,.0f}"]


def measure(size: str) -> list[str]:
    shape = " × ".join(f"{count:,}" for count in SIZES[size])
    with tempfile.TemporaryDirectory() as folder:
        apart(write_study, size, Path(folder))
        name = f"{shape}, sparse counts" if size == "cells" else shape
        return [name, *apart(run_study, Path(folder))]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("sizes", nargs="*", help=f"any of {', '.join(SIZES)} (default: all)")
    print_table(COLUMNS, map(measure, parser.parse_args().sizes or SIZES))


if __name__ == "__main__":
    main()
