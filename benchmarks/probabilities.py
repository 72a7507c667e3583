"""Stated probabilities against the truth, for priors that hold 20%, 50% and 80% of it.

Each cell has the mean stated probability and the share that is right, over several priors, for the
new targets in that bin. A bin with too few is blank. "Worst, one prior" is the mean of each single
prior's worst gap, which includes the luck of a small bin.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

import grncore
from benchmarks.datasets import bsubtilis, dream5, public_folder
from benchmarks.markdown import print_table
from grncore.model import Prior, Study
from grncore.model.pairs import PAIR, is_listed

SHARES = (0.2, 0.5, 0.8)
BORDERS = (0.05, 0.2, 0.4, 0.6, 0.8, 1)
LEAST_IN_BIN = 50
STUDIES: dict[str, Callable[[int], Study]] = {
    "simulated-300": lambda seed: grncore.simulate(300, 20, 120, seed=seed),
    "simulated-1000": lambda seed: grncore.simulate(1000, 60, 200, seed=seed),
    "simulated-noisy": lambda seed: grncore.simulate(1500, 80, 60, noise=0.6, seed=seed),
    "simulated-weak": lambda seed: grncore.simulate(800, 50, 30, noise=1.0, seed=seed),
    "dream5-1": lambda _: dream5(1),
    "bsubtilis": lambda _: bsubtilis(),
}
OLD_PRIOR = "ecoli-old-prior"
NAMES = (*STUDIES, OLD_PRIOR)


def part_of(gold: Prior, share: float, by: str, seed: int) -> Prior:
    """This share of the edges, or all edges of this share of the genes."""
    edges = gold.edges
    units = pd.factorize(edges["target"])[0] if by == "gene" else np.arange(len(edges))
    place = np.random.default_rng(seed).permutation(units.max() + 1)
    return Prior(edges[place[units] < share * len(place)])


def stated_and_right(study: Study, prior: Prior, method: str) -> pd.DataFrame:
    study = replace(study, prior=prior)
    assert study.gold is not None
    network = grncore.infer(study, method=method)
    listed = grncore.new_targets(study, network, top=3 * len(study.gold.pairs))
    return pd.DataFrame(
        {"stated": listed["probability"], "right": is_listed(listed, study.gold.pairs)}
    )


def by_bin(table: pd.DataFrame) -> pd.DataFrame:
    bins = table.groupby(pd.cut(table["stated"], BORDERS), observed=False)
    return bins.mean().where(bins.size() >= LEAST_IN_BIN, axis=0)


def worst_gap(bins: pd.DataFrame) -> float:
    return float((bins["stated"] - bins["right"]).abs().max())


def measure(name: str, method: str, by: str, repeats: int) -> Iterator[list[str]]:
    if name == OLD_PRIOR:
        yield measure_old_prior(method)
        return
    studies = [STUDIES[name](seed) for seed in range(repeats if "simulated" in name else 1)]
    for share in SHARES:
        tables = []
        for seed in range(repeats):
            study = studies[seed % len(studies)]
            assert study.gold is not None
            tables.append(stated_and_right(study, part_of(study.gold, share, by, seed), method))
        bins = by_bin(pd.concat(tables, ignore_index=True))
        single = np.nanmean([worst_gap(by_bin(table)) for table in tables])
        yield [name, f"{share:.0%}", *_cells(bins), f"{single:.2f}"]


def measure_old_prior(method: str) -> list[str]:
    """A real partial prior: DREAM5's E. coli network, against the larger one of the example.

    That one is incomplete too, so the shares that are right are lower bounds.
    """
    study, old = grncore.load_example("ecoli"), dream5(3).gold
    assert old is not None
    names = pd.read_csv(public_folder() / "dream5/net3/net3_gene_ids.tsv", sep="\t", index_col=0)
    prior = Prior(old.pairs[PAIR].apply(lambda ids: ids.map(names["Name"])))
    bins = by_bin(stated_and_right(replace(study, gold=study.prior), prior, method))
    return [OLD_PRIOR, "", *_cells(bins), ""]


def _cells(bins: pd.DataFrame) -> list[str]:
    cells = ["" if np.isnan(p) else f"{p:.2f}, {r:.2f}" for p, r in bins.to_numpy(float)]
    return [*cells, f"{worst_gap(bins):.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.probabilities", description=__doc__)
    parser.add_argument("data", nargs="*", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--method", default="learned")
    parser.add_argument("--by", choices=("edge", "gene"), default="edge")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    if unknown := [name for name in given.data if name not in NAMES]:
        parser.error(f"There are no data {unknown[0]!r}. Choose from {', '.join(NAMES)}.")
    bins = [f"To {border:g}" for border in BORDERS[1:]]
    rows = (
        row
        for name in given.data or NAMES
        for row in measure(name, given.method, given.by, given.repeats)
    )
    print_table(("Data", "Prior", *bins, "Worst", "Worst, one prior"), rows)


if __name__ == "__main__":
    main()
