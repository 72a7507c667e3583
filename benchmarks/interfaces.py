"""Seconds for every feature from Python and from the command line, on a small and a large study.

Python's figures start from a loaded study, loaded kernels and an empty cache. A command's figure
is its whole process: starting, reading, working and writing. Experiments run one repeat.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import grncore
from benchmarks.contenders import timed
from benchmarks.measure import markdown_row
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.io import EDGE_FORMATS
from grncore.methods import METHODS
from grncore.methods.cache import SHARED_CACHE
from grncore.model import Study

SIZES = {"small": (100, 15, 120), "large": (4000, 200, 300)}  # genes, regulators, samples
FILES = {
    "samples": "samples.tsv",
    "regulators": "regulators.txt",
    "prior": "prior.tsv",
    "gold": "gold.tsv",
}
DATA = "expression.tsv --samples samples.tsv --regulators regulators.txt --prior prior.tsv"
TOP = 100_000
LONG_SECONDS = 10  # a command adds a second or two, so longer work is not timed twice


class Feature(NamedTuple):
    name: str
    call: Callable[[], object] | None
    command: str | None


def write_study(study: Study) -> None:
    dataset, samples = study.dataset, study.dataset.samples
    table = pd.DataFrame(dataset.expression, dataset.genes, samples.names)
    table.to_csv("expression.tsv", sep="\t", float_format="%.3f")
    design = {"sample": samples.names, "series": samples.series, "time": samples.time}
    pd.DataFrame(design).to_csv(FILES["samples"], sep="\t", index=False)
    Path(FILES["regulators"]).write_text("\n".join(dataset.regulators), encoding="utf-8")
    for role, prior in (("prior", study.prior), ("gold", study.gold)):
        grncore.save(prior.edges[["regulator", "target"]], FILES[role])


def features() -> Iterator[Feature]:
    study = grncore.load("expression.tsv", **FILES)
    network = grncore.infer(study, method="clr").top(TOP)
    grncore.save(network, "network.tsv")
    grncore.save(study, "study.grncore")
    yield Feature("help", None, "--help")
    yield Feature("read", partial(grncore.load, "expression.tsv", **FILES), None)
    for method in METHODS:
        command = f"infer {DATA} --method {method} --out out.tsv"
        yield Feature(method, partial(grncore.infer, study, method=method), command)
    for algorithm in ("basic", "advanced"):
        call = partial(grncore.refine, network, study.prior, algorithm=algorithm)
        command = f"refine network.tsv --prior prior.tsv --algorithm {algorithm} --out out.tsv"
        yield Feature(algorithm, call, command)
    score = partial(grncore.score, network, study.gold)
    yield Feature("score", score, "score network.tsv --gold gold.tsv")
    yield Feature("audit", partial(grncore.audit, study), f"audit {DATA} --out out.tsv")
    yield Feature("hold-out", partial(grncore.hold_out, study), f"holdout {DATA}")
    yield Feature("suggest g", partial(grncore.suggest_weight, study), f"suggest {DATA}")
    for name in EXPERIMENTS:
        once = {"repeats": 1} if hasattr(EXPERIMENTS[name].settings, "repeats") else {}
        command = f"experiment {name} {DATA} --gold gold.tsv" + " --set repeats=1" * bool(once)
        yield Feature(
            f"experiment {name}", partial(grncore.experiment, name, study, **once), command
        )
    for extension in (*EDGE_FORMATS, "html"):
        call = partial(grncore.save, network, f"out.{extension}", study=study)
        yield Feature(
            f"export {extension}", call, f"infer {DATA} --method clr --out out.{extension}"
        )
    yield Feature("save a project", partial(grncore.save, study, "out.grncore"), None)
    reopen = "infer study.grncore --method clr --out out.tsv"
    yield Feature("reopen it", partial(grncore.load, "study.grncore"), reopen)


def measure(feature: Feature, warm_up: bool) -> list[str]:
    cells = ["", ""]
    if feature.call is not None:
        for _ in range(1 + warm_up):
            SHARED_CACHE.clear()
            cells[0] = f"{timed(feature.call)[1]:.2f}"
    if feature.command is not None and float(cells[0] or 0) < LONG_SECONDS:
        command = [sys.executable, "-m", "grncore", *feature.command.split()]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        cells[1] = f"{timed(run)[1]:.2f}"
    return cells


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the features that start with one of these")
    wanted = tuple(parser.parse_args().words or [""])
    rows: dict[str, list[str]] = {}
    for size, shape in SIZES.items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            write_study(grncore.simulate(*shape, seed=11))
            for feature in features():
                if feature.name.startswith(wanted):
                    rows.setdefault(feature.name, []).extend(measure(feature, size == "small"))
                    print(feature.name, *rows[feature.name], sep="\t", file=sys.stderr)
    columns = [f"{how}, {size}" for size in SIZES for how in ("Python", "Command")]
    print(markdown_row(("", *columns)), markdown_row(("---",) * (len(columns) + 1)), sep="\n")
    for name, cells in rows.items():
        print(markdown_row((name, *cells)))


if __name__ == "__main__":
    main()
