"""Seconds for every feature from Python, the command line and the app, small and large.

Python's figures start from a loaded study, loaded kernels and an empty cache. A command's figure
is its whole process: starting, reading, working and writing. The app's runs from the click to the
drawn result. Experiments run one repeat.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import erfc

import grncore
from benchmarks.app_user import FIGURE, AppUser
from benchmarks.driver import Tab, chromium, serve
from benchmarks.markdown import print_table
from benchmarks.process import timed
from benchmarks.sequence.made_up import dna
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.methods import METHODS
from grncore.model import Network, Study
from grncore.refinement import ALGORITHMS
from grncore.runtime.cache import SHARED_CACHE
from grncore.write import EDGE_FORMATS
from sample_data.make_simulated import write

SIZES = {"small": (100, 15, 120), "large": (4000, 200, 300)}  # genes, regulators, samples
INTERFACES = ("Python", "Command", "App")
FILES = {
    "expression": "expression.tsv",
    "samples": "samples.tsv",
    "regulators": "regulators.txt",
    "prior": "prior.tsv",
    "gold": "gold.tsv",
}
DATA = "expression.tsv --samples samples.tsv --regulators regulators.txt --prior prior.tsv"
TOP = 100_000


class Feature(NamedTuple):
    name: str
    call: Callable[[], object] | None
    command: str | None
    in_app: Callable[[AppUser], float] | None


def features(study: Study) -> Iterator[Feature]:
    network = grncore.infer(study, method="clr").top(TOP)
    grncore.save(network, "network.tsv")
    grncore.save(study, "study.grncore")
    yield Feature("help", None, "--help", None)
    yield Feature(
        "read", partial(grncore.load, **FILES), None, methodcaller("read", FILES.values())
    )
    for method in METHODS:
        call = partial(grncore.infer, study, method=method)
        command = f"infer {DATA} --method {method} --out out.tsv"
        yield Feature(method, call, command, methodcaller("infer", method))
    for algorithm in ALGORITHMS:
        call = partial(grncore.refine, network, study.prior, algorithm=algorithm)
        command = f"refine network.tsv --prior prior.tsv --algorithm {algorithm} --out out.tsv"
        yield Feature(algorithm, call, command, methodcaller("refine", algorithm))
    call = partial(grncore.score, network, study.gold)
    yield Feature("score", call, "score network.tsv --gold gold.tsv", AppUser.score)
    for extension in (*EDGE_FORMATS, "html"):
        call = partial(grncore.save, network, f"out.{extension}", study=study)
        command = f"infer {DATA} --method clr --out out.{extension}"
        download = methodcaller("download", f"network.{extension}")
        yield Feature(f"export {extension}", call, command, download)
    yield Feature(
        "report",
        lambda: grncore.save(grncore.report(study), "out.html"),
        f"report {DATA} --out out.html",
        methodcaller("download", "report.html"),
    )
    call = partial(grncore.save, study, "out.grncore")
    yield Feature("save a project", call, None, methodcaller("download", "project.grncore"))
    command = "infer study.grncore --method clr --out out.tsv"
    yield Feature("reopen it", partial(grncore.load, "study.grncore"), command, AppUser.reopen)
    call, command = partial(grncore.audit, study), f"audit {DATA} --out out.tsv"
    yield Feature("audit", call, command, methodcaller("check_prior", "audit"))
    call = partial(grncore.hold_out, study)
    yield Feature("hold-out", call, f"holdout {DATA}", methodcaller("check_prior", "holdout"))
    call = partial(grncore.suggest_weight, study)
    yield Feature("suggest g", call, f"suggest {DATA}", AppUser.suggest)
    yield from _regulators_and_groups(study, network)
    yield from _other_inputs(study)
    for name, experiment in EXPERIMENTS.items():
        once = {"repeats": 1} if hasattr(experiment.settings, "repeats") else {}
        call = partial(grncore.experiment, name, study, **once)
        command = f"experiment {name} {DATA} --gold gold.tsv"
        if once:
            command += " --set repeats=1"
        yield Feature(f"experiment {name}", call, command, methodcaller("experiment", name))


def _regulators_and_groups(study: Study, network: Network) -> Iterator[Feature]:
    first = network.regulators[0]
    yield Feature(
        "new targets",
        lambda: grncore.new_targets(study, grncore.infer(study), top=25),
        f"infer {DATA} --new-only --top 25 --out out.tsv",
        AppUser.new_targets,
    )
    for name, in_app in (("activities", AppUser.activities), ("compare", AppUser.compare_groups)):
        call = partial(getattr(grncore, name), study, groups="condition")
        yield Feature(name, call, f"{name} {DATA} --groups condition --out out.tsv", in_app)
    call = partial(grncore.predict_response, study, network, first)
    yield Feature("knockout", call, None, methodcaller("open_view", "Knock out", FIGURE))
    call = partial(grncore.modules, network)
    yield Feature("modules", call, "modules network.tsv --out out.tsv", AppUser.modules)
    grncore.save(grncore.activities(study, study.gold), "sets.gmt")
    call = partial(grncore.enrich, network, study, gene_sets="sets.gmt")
    command = "enrich network.tsv --expression expression.tsv --gene-sets sets.gmt --out out.tsv"
    yield Feature("enrich", call, command, None)
    call = partial(
        grncore.compare_priors,
        FILES["expression"],
        ["prior.tsv", "gold.tsv"],
        samples="samples.tsv",
        regulators="regulators.txt",
    )
    yield Feature("two priors", call, f"priors {DATA} --prior gold.tsv", None)


def _other_inputs(study: Study) -> Iterator[Feature]:
    call = partial(grncore.activities, study, trend="dose")
    yield Feature("trend", call, f"activities {DATA} --trend dose --out out.tsv", None)
    for part in ("within", "interaction"):
        call = partial(grncore.activities, study, groups="condition", **{part: "genotype"})
        command = f"activities {DATA} --groups condition --{part} genotype --out out.tsv"
        yield Feature(part, call, command, None)

    genes, random = study.dataset.genes, np.random.default_rng(0)
    change = random.normal(size=len(genes))
    results = {"gene": genes, "logFC": change, "t": 3 * change, "P.Value": erfc(2 * abs(change))}
    pd.DataFrame(results).to_csv("results.csv", index=False)
    Path("changed.txt").write_text("\n".join(random.choice(genes, len(genes) // 10, False)))
    yield Feature(
        "a table of results",
        partial(grncore.activities, "results.csv", "prior.tsv"),
        "activities results.csv --prior prior.tsv --out out.tsv",
        methodcaller("regulators_of", "results.csv", "prior.tsv"),
    )
    yield Feature(
        "a list of genes",
        partial(grncore.activities, genes="changed.txt", prior="prior.tsv"),
        "activities --genes changed.txt --prior prior.tsv --out out.tsv",
        None,
    )

    motifs = (dna(random, 10).tobytes().decode() for _ in study.dataset.regulators)
    _write_motifs(Path("motifs.jaspar"), dict(zip(study.dataset.regulators, motifs, strict=True)))
    promoters = (f">{gene}\n{dna(random, 1000).tobytes().decode()}\n" for gene in genes)
    Path("promoters.fa").write_text("".join(promoters))
    yield Feature(
        "build a prior",
        partial(grncore.build_prior, promoters="promoters.fa", motifs="motifs.jaspar"),
        "build-prior --promoters promoters.fa --motifs motifs.jaspar --out out.tsv",
        methodcaller("build_prior", "expression.tsv", "promoters.fa", "motifs.jaspar"),
    )


def _write_motifs(path: Path, sites: dict[str, str]) -> None:
    lines = []
    for number, (name, site) in enumerate(sites.items()):
        lines.append(f">M{number} {name}")
        for base in "ACGT":
            counts = " ".join("17" if letter == base else "1" for letter in site)
            lines.append(f"{base} [ {counts} ]")
    path.write_text("\n".join(lines) + "\n")


def write_study(size: str) -> None:
    """Into this folder, with made-up treatments, genotypes and doses."""
    write(grncore.simulate(*SIZES[size], seed=11), Path())
    table = pd.read_csv(FILES["samples"], sep="\t").drop(columns="experiment")
    table["condition"] = np.resize(["control", "treated"], len(table))
    table["genotype"] = np.resize(["wild type", "wild type", "mutant", "mutant"], len(table))
    table["dose"] = np.resize(np.arange(7), len(table))
    table.to_csv(FILES["samples"], sep="\t", index=False)


def in_python(feature: Feature) -> float | None:
    SHARED_CACHE.clear()
    return feature.call and timed(feature.call)[1]


def on_command_line(feature: Feature) -> float | None:
    if feature.command is None:
        return None
    command = [sys.executable, "-m", "grncore", *feature.command.split()]
    return timed(partial(subprocess.run, command, check=True, capture_output=True))[1]


def measure(
    interface: str, chosen: list[Feature], study: Study, warm_up: bool
) -> Iterator[float | None]:
    """The app is shut before another interface is timed, as its background checks use the cores."""
    with contextlib.ExitStack() as stack:
        if interface == "App":
            server, browser = map(stack.enter_context, (serve(Path()), chromium()))
            user = AppUser(Tab(browser, server.url).open().settle(), study, TOP)
        for feature in chosen:
            if interface == "App":
                yield feature.in_app and feature.in_app(user)
            elif interface == "Command":
                yield on_command_line(feature)
            else:
                yield [in_python(feature) for _ in range(1 + warm_up)][-1]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the features that start with one of these")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    options = parser.parse_args()
    wanted = tuple(options.words or [""])
    rows: dict[str, list[str]] = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            write_study(size)
            study = grncore.load(**FILES)
            chosen = [feature for feature in features(study) if feature.name.startswith(wanted)]
            for interface in options.through:
                times = measure(interface, chosen, study, warm_up=size == "small")
                for feature, seconds in zip(chosen, times, strict=True):
                    cell = "" if seconds is None else f"{seconds:.2f}"
                    rows.setdefault(feature.name, []).append(cell)
                    print(size, interface, feature.name, cell, sep="\t", file=sys.stderr)
    columns = [f"{interface}, {size}" for size in options.sizes for interface in options.through]
    print_table(["", *columns], ([name, *cells] for name, cells in rows.items()))


if __name__ == "__main__":
    main()
