"""Activities of 10,000 sparse cells × 20,000 genes × 700 regulators, beside decoupler."""

import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.datasets import public_folder
from benchmarks.markdown import print_table
from benchmarks.process import apart, peak_megabytes, timed

CELLS, GENES, REGULATORS, TARGETS, DENSITY = 10_000, 20_000, 700, 50, 0.07


def write_data(folder: Path) -> None:
    """Log-normalised values, as scanpy leaves them."""
    from anndata import AnnData

    rng = np.random.default_rng(0)
    values = sparse.random_array((CELLS, GENES), density=DENSITY, format="csr", dtype="f", rng=rng)
    values.data = np.log1p(rng.geometric(0.5, values.nnz) * 1.7).astype("f")
    genes = np.array([f"G{number}" for number in range(GENES)], object)
    obs = pd.DataFrame(index=[f"cell{number}" for number in range(CELLS)])
    cells = AnnData(sparse.csr_matrix(values), obs=obs, var=pd.DataFrame(index=genes))
    cells.write_h5ad(folder / "cells.h5ad")
    targets = np.concatenate([rng.choice(genes, TARGETS, False) for _ in range(REGULATORS)])
    net = {"source": genes[:REGULATORS].repeat(TARGETS), "target": targets}
    table = pd.DataFrame(net).assign(weight=rng.choice([1, 1, 1, -1], len(targets)))
    table.to_csv(folder / "prior.csv", index=False)


def measure(tool: str, folder: Path) -> tuple[float, float, float]:
    """Seconds, processor seconds and peak megabytes. A function first warms up on 50 cells."""
    import anndata

    files = [str(folder / name) for name in ("cells.h5ad", "prior.csv", "out.tsv")]
    if tool == "command":
        import grncore.cli.command
        from grncore.cli.commands import app

        arguments = ["activities", files[0], "--prior", files[1], "--out", files[2], "--quiet"]
        work, given = lambda words: app(words, standalone_mode=False), (arguments,)
    else:
        given = anndata.read_h5ad(files[0]), pd.read_csv(files[1])
        if tool == "decoupler":
            import decoupler

            work = decoupler.mt.ulm
        else:
            import grncore

            work = grncore.activities
        work(given[0][:50].copy(), given[1])
    started = time.process_time()
    seconds = timed(lambda: work(*given))[1]
    return seconds, time.process_time() - started, peak_megabytes()


def main() -> None:
    tools = {"grncore.activities": "function", "grncore activities, file to file": "command"}
    if find_spec("decoupler"):
        tools["decoupler ulm"] = "decoupler"
    else:
        print('decoupler is not installed: pip install ".[peers]"', file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        apart(write_data, Path(name))
        found = {title: apart(measure, tool, Path(name)) for title, tool in tools.items()}
    first = next(iter(found.values()))[0]
    rows = (
        (title, f"{seconds:.2f}", f"{seconds / first:.1f}", f"{processor:.2f}", f"{megabytes:,.0f}")
        for title, (seconds, processor, megabytes) in found.items()
    )
    print_table(["Tool", "Seconds", "Ratio", "Processor seconds", "Peak MB"], rows)


def write_designed_cells(folder: Path) -> None:
    """Ten copies of the cells above, from 20 donors in 4 batches, of ten types."""
    import anndata

    write_data(folder)
    some, rng = anndata.read_h5ad(folder / "cells.h5ad"), np.random.default_rng(1)
    donors = rng.integers(20, size=10 * CELLS)
    labels = {
        "donor": donors,
        "condition": np.where(donors % 2, "treated", "control"),
        "batch": donors // 2 % 4,
        "cell_type": rng.choice(list("ABCDEFGHIJ"), len(donors)),
    }
    obs = pd.DataFrame(labels, [f"cell{number}" for number in range(len(donors))])
    values = sparse.vstack([some.X] * 10, format="csr")
    anndata.AnnData(values, obs.astype("category"), some.var).write_h5ad(folder / "cells.h5ad")


def _command(*words: object) -> tuple[str, str, str]:
    """Seconds, processor seconds and peak megabytes of `grncore activities`, start-up included."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "grncore", "activities", *map(str, words)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("The command failed.")
    seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{seconds:.1f}", f"{processor:.1f}", f"{megabytes:,.0f}"


def files_to_answer() -> None:
    study = public_folder() / "studies/dexamethasone"
    dexamethasone = [study / "counts.csv.gz", "--samples", study / "samples.csv", "--groups", "dex"]
    dexamethasone += ["--prior", public_folder() / "formats/collectri.csv"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(write_designed_cells, folder)
        cells = [folder / "cells.h5ad", "--prior", folder / "prior.csv", "--groups", "condition"]
        out = ["--out", folder / "out.tsv", "--quiet"]
        rows = [
            ("Dexamethasone", *_command(*dexamethasone, *out)),
            ("100,000 cells, donors, batches, ten types", *_command(*cells, *out)),
        ]
    print_table(["From files to answer", "Seconds", "Processor seconds", "Peak MB"], rows)
