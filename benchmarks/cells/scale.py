"""Time and peak memory on files of simulated cells, each run in a process of its own.

Times are seconds by the clock, and in brackets on the processors.
"""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata.io import sparse_dataset, write_elem
from scipy import sparse

import grncore
from benchmarks.cells.counts import Simulation
from benchmarks.markdown import print_table
from benchmarks.peers import dataset_of
from benchmarks.process import apart, peak_megabytes, timed
from grncore.model import Study
from grncore.model.arrays import Array

T = TypeVar("T")
ATLAS = (100_000, 20_000, 1000)  # cells, genes, regulators
MILLION = (1_000_000, *ATLAS[1:])
DISTINCT_CELLS = 20_000  # of the million; to repeat them changes neither time nor memory
BLOCK, FEW_CELLS = 2000, 5000


def write_cells(path: Path, cells: int, genes: int, regulators: int, distinct: int = 0) -> None:
    simulation = Simulation(genes, regulators)
    obs = pd.DataFrame(index=[f"cell{n}" for n in range(cells)])
    anndata.AnnData(obs=obs, var=pd.DataFrame(index=simulation.genes)).write_h5ad(path)
    with ThreadPoolExecutor(2) as threads, h5py.File(path, "a") as content:
        numbers = range((distinct or cells) // BLOCK)
        blocks = list(threads.map(lambda n: simulation.cells(BLOCK, n).counts, numbers))
        empty = sparse.csr_matrix((0, genes), dtype=np.float32)
        options = {"indptr_dtype": np.int64, "chunks": (1 << 16,)}
        write_elem(content, "X", empty, dataset_kwargs=options)
        for number in range(cells // BLOCK):
            sparse_dataset(content["X"]).append(blocks[number % len(blocks)])


def read_study(path: Path, genes: int, regulators: int) -> tuple[Study, Array]:
    """The study and the time to read it. The kernels are loaded or compiled first."""
    logging.getLogger("grncore").setLevel(logging.ERROR)
    few = Simulation(100, 10)
    cells = anndata.AnnData(few.cells(3000).counts, var=pd.DataFrame(index=few.genes))
    warm = grncore.load(cells, regulators=few.regulators, prior=few.study.gold)
    grncore.infer(warm), grncore.activities(warm)
    truth = Simulation(genes, regulators)
    prior, gold = truth.study.prior, truth.study.gold
    return _both_times(
        lambda: grncore.load(path, regulators=truth.regulators, prior=prior, gold=gold)
    )


def _both_times(work: Callable[[], T]) -> tuple[T, Array]:
    """The result, and the seconds by the clock and on the processors."""
    started = time.process_time()
    result, seconds = timed(work)
    return result, np.array([seconds, time.process_time() - started])


def _text(seconds: Array) -> str:
    return "{:.0f} ({:.0f})".format(*seconds)


def _networks(path: Path, cells: int) -> list[list[str]]:
    """`learned` builds on the consensus, and is charged for it too."""
    study, reading = read_study(path, *ATLAS[1:])
    if cells < ATLAS[0]:
        dataset = dataset_of(study)
        study = Study("few", dataset.subset(dataset.samples.names[:cells]), study.prior, study.gold)
    rows, total = [], np.zeros(2)
    for method in ("consensus", "learned"):
        network, seconds = _both_times(partial(grncore.infer, study, method=method))
        total += seconds
        peak, scores = peak_megabytes(), grncore.score(network, study.gold, exclude=study.prior)
        figures = _text(reading), _text(total), f"{peak:,.0f}", f"{scores.aupr:.3f}"
        rows.append([f"{cells:,}", method, *figures])
        del network
    return rows


def atlas(path: Path) -> None:
    columns = ("Cells", "Method", "Read", "Network", "Peak MB", "AUPR of new edges")
    print_table(columns, (row for n in (ATLAS[0], FEW_CELLS) for row in apart(_networks, path, n)))


def _network_and_activities(path: Path) -> list[str]:
    study, reading = read_study(path, *MILLION[1:])
    seconds = [_both_times(partial(work, study))[1] for work in (grncore.infer, grncore.activities)]
    return [*map(_text, (reading, *seconds)), f"{peak_megabytes():,.0f}"]


def million() -> None:
    def rows() -> Iterator[list[str]]:
        for cells in (MILLION[0] // 4, MILLION[0]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "cells.h5ad")
                apart(write_cells, path, cells, *MILLION[1:], DISTINCT_CELLS)
                size = f"{path.stat().st_size / 1e9:.1f}"
                yield [f"{cells:,}", size, *apart(_network_and_activities, path)]

    print_table(("Cells", "File, GB", "Read", "Network", "Activities", "Peak MB"), rows())
