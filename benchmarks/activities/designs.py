"""Null designs of every kind, with the default proposal: false alarms, power, and bystanders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import grncore
from benchmarks.datasets import public_folder
from benchmarks.markdown import print_table
from grncore.model import Dataset, Prior, Samples, Study
from grncore.model.dataset import changed

RUNS, PLANTED_RUNS = 200, 40
REGULATORS, TARGETS, GENES = 40, 25, 1200
PLANTED = "tf00"
SHIFT = 4  # standard deviations of an activity between replicates
GROUPS = {"groups": "condition"}


def table(**columns: Any) -> pd.DataFrame:
    """A string stands for its letters. In `condition`, c is the control and t is treated."""
    frame = pd.DataFrame({name: list(values) for name, values in columns.items()})
    return frame.replace({"condition": {"c": "control", "t": "treated"}})


def of_cells(samples: pd.DataFrame, cells: int = 40) -> pd.DataFrame:
    return samples.loc[samples.index.repeat(cells)].reset_index(drop=True)


_DONORS = of_cells(table(condition="cccctttt", donor="abcdefgh"))
_PLACE = np.arange(len(_DONORS)) % 40
_MOSTLY_B = np.where(np.where(_DONORS["condition"] == "treated", 30, 10) > _PLACE, "B", "T")
_TIMES = [0, 1, 2, 4, 8, 24]
# Each design's sample table, and the keywords that a user would give. The rest is proposed.
DESIGNS: dict[str, tuple[pd.DataFrame, dict[str, str]]] = {
    "2 against 2": (table(condition="cctt"), GROUPS),
    "3 against 3": (table(condition="cccttt"), GROUPS),
    "3 against 20": (table(condition="ccc" + "t" * 20), GROUPS),
    "4 pairs": (table(condition="cccctttt", origin="abcdabcd"), GROUPS),
    "3 pairs and 4 alone": (table(condition="cccccttttt", patient="abcdeabcfg"), GROUPS),
    "40 against 3, two matched": (
        table(condition="t" * 40 + "ccc", patient=[*range(40), 0, 1, 40]),
        GROUPS,
    ),
    "3 against 3 in three batches": (table(condition="cccttt", batch="xyzxyz"), GROUPS),
    "20 against 20, batches 18:2": (
        table(condition="c" * 20 + "t" * 20, batch="x" * 18 + "yyxx" + "y" * 18),
        GROUPS,
    ),
    "4 against 4 donors' cells": (_DONORS, GROUPS),
    "The donors under replicate": (_DONORS.rename(columns={"donor": "replicate"}), GROUPS),
    "patient_no, beside lanes": (
        _DONORS.rename(columns={"donor": "patient_no"}).assign(**{"orig.ident": _PLACE % 2}),
        GROUPS,
    ),
    "4 donors' cells in both groups": (_DONORS.assign(donor=np.repeat([*"abcdabcd"], 40)), GROUPS),
    "A changed mix of types": (_DONORS.assign(cell_type=_MOSTLY_B), GROUPS),
    "The same, types pooled": (_DONORS.assign(cell_type=_MOSTLY_B), GROUPS | {"within": None}),
    "Cells, one group 3 times as deep": (
        of_cells(table(condition="cctt", batch="xyxy", depth=[1, 1, 3, 3]), 100),
        GROUPS,
    ),
    "The same, with no batch": (of_cells(table(condition="ct", depth=[1, 3]), 200), GROUPS),
    "Genotype × treatment": (
        table(condition="cccttt" * 2, genotype=["wt"] * 6 + ["mutant"] * 6),
        GROUPS | {"interaction": "genotype"},
    ),
    "6 times, once each": (table(time=_TIMES), {"trend": "time"}),
    "6 times in 3 donors": (table(time=_TIMES * 3, donor=sorted("abc" * 6)), {"trend": "time"}),
    "Pseudotime in 4 donors": (
        table(pseudotime=np.linspace(0, 1, 320), donor="abcd" * 80),
        {"trend": "pseudotime"},
    ),
}


def planted_course(samples: pd.DataFrame, how: dict[str, str]) -> np.ndarray:
    """From 0 to 1 for each sample. Along a time it rises and falls again."""
    if "trend" in how:
        place = samples[how["trend"]].rank(method="dense").to_numpy() - 1
        place /= place.max()
        return np.sin(np.pi * place) if how["trend"] == "time" else place
    is_treated = (samples["condition"] == "treated").to_numpy(float)
    return is_treated * (samples["genotype"] == "mutant") if "interaction" in how else is_treated


def simulate(
    samples: pd.DataFrame, how: dict[str, str], rng: np.random.Generator, shift: float = 0
) -> Study:
    """Every label but the tested one moves all activities and genes, and a donor's response too.

    With a column `depth`, the values are normalised sparse counts, and the labels do nothing.
    """
    count, genes = len(samples), [f"g{number:04}" for number in range(GENES)]
    links = np.zeros((GENES, REGULATORS))
    for regulator in range(REGULATORS):
        links[rng.choice(GENES, TARGETS, False), regulator] = rng.choice([1, 1, 1, -1], TARGETS)

    def variation(columns: int) -> np.ndarray:
        return links @ rng.normal(size=(REGULATORS, columns)) + rng.normal(0, 2, (GENES, columns))

    values = variation(count)
    course = planted_course(samples, how)
    others = samples.columns.difference(["condition", "time", "pseudotime"])
    for name in [] if "depth" in samples else others:
        codes, labels = pd.factorize(samples[name])
        values += 1.5 * variation(len(labels))[:, codes]
        if count > 100 and name == "donor":
            values += 0.5 * variation(len(labels))[:, codes] * (course - 0.5)
    values += shift * np.outer(links[:, 0], course)
    values = rng.normal(8, 1, (GENES, 1)) + 0.15 * values
    if "depth" in samples:
        counts = rng.poisson(np.exp(values - 10) * samples["depth"].to_numpy())
        values = sparse.csc_array(np.log1p(counts / counts.sum(axis=0) * 500))
    described = Samples.build([f"s{number}" for number in range(count)])
    dataset = Dataset(tuple(genes), values, replace(described, table=samples))
    targets, regulators = links.nonzero()
    edges = {
        "regulator": [f"tf{number:02}" for number in regulators],
        "target": np.array(genes)[targets],
        "sign": links[targets, regulators],
    }
    return Study("simulated", dataset, Prior(pd.DataFrame(edges)))


def hits(study: Study, **how: Any) -> set[str]:
    return set(grncore.activities(study, **how).effects.query("fdr <= 0.05")["regulator"])


def simulated_hits(title: str, seed: int, shift: float = 0) -> set[str]:
    samples, how = DESIGNS[title]
    return hits(simulate(samples, how, np.random.default_rng(seed), shift), **how)


def real_hits(study: Study, title: str, seed: int, shift: float = 0) -> set[str]:
    """Real samples at random under a design's table. Its pairs are samples of one experiment.

    The planted regulator's targets move by `shift` standard deviations of their own.
    """
    rng, (samples, how) = np.random.default_rng(seed), DESIGNS[title]
    whole = study.dataset
    chosen = rng.permutation(len(whole.samples))[: len(samples)]
    if blocks := samples.columns.intersection(["origin", "patient", "batch"]).tolist():
        pools = whole.sample_table.groupby("experiment").indices.values()
        unused = [rng.permutation(pool) for pool in pools]
        rng.shuffle(unused)
        for rows in samples.groupby(blocks[0]).indices.values():
            place = next(at for at, pool in enumerate(unused) if len(pool) >= len(rows))
            pool = unused.pop(place)
            chosen[rows] = pool[: len(rows)]
            unused.append(pool[len(rows) :])
    values = whole.expression[:, chosen].copy()
    edges = study.prior.pairs.query("regulator == 'lexA' and target in @whole.genes")
    rows = pd.Index(whole.genes).get_indexer(edges["target"])
    sizes = shift * whole.expression[rows].std(axis=1) * edges["sign"].to_numpy()
    values[rows] += np.outer(sizes, planted_course(samples, how))
    described = replace(Samples.build([f"s{row}" for row in chosen]), table=samples)
    dataset = changed(whole, expression=values, samples=described)
    found = hits(replace(study, dataset=dataset), **how)
    return {PLANTED if name == "lexA" else name for name in found}


def _row(title: str, draw: Callable[..., set[str]]) -> tuple[str, ...]:
    alarms = np.mean([bool(draw(seed)) for seed in range(RUNS)])
    planted = [draw(seed, SHIFT) for seed in range(PLANTED_RUNS)]
    found = np.mean([PLANTED in names for names in planted])
    others = np.mean([len(names - {PLANTED}) for names in planted])
    return title, f"{alarms:.1%}", f"{found:.0%}", f"{others:.2f}"


def bystanders(prior: Prior, regulator: str, shift: float, seed: int) -> set[str]:
    """What is reported, 6 against 6, when only this regulator's targets are raised."""
    rng, edges = np.random.default_rng(seed), prior.pairs
    genes = pd.Index(edges["target"].unique().astype(str))
    values = rng.normal(8, 1, (len(genes), 1)) + rng.normal(0, 0.5, (len(genes), 12))
    values[genes.get_indexer(edges["target"][edges["regulator"] == regulator]), 6:] += shift
    samples = Samples.build([f"s{number}" for number in range(12)])
    samples = replace(samples, table=table(condition="cccccctttttt"))
    return hits(Study("planted", Dataset(tuple(genes), values, samples), prior), **GROUPS)


def collectri() -> Prior:
    edges = pd.read_csv(public_folder() / "formats/collectri.csv")
    edges = edges.rename(columns={"source": "regulator", "weight": "sign"})
    return Prior(edges[["regulator", "target", "sign"]])


def main() -> None:
    header = [f"Null runs with a hit, of {RUNS}", "Planted shift found", "Others with it"]
    rows = (_row(title, partial(simulated_hits, title)) for title in DESIGNS)
    print_table(["Simulated", *header], rows)
    ecoli = grncore.load_example("ecoli")
    bulk = [title for title, (samples, _) in DESIGNS.items() if len(samples) < 50]
    rows = (_row(title, partial(real_hits, ecoli, title)) for title in bulk)
    print_table(["PRECISE", *header], rows)
    prior = collectri()
    planted = (
        (name, *(", ".join(sorted(bystanders(prior, name, shift, 0))) for shift in (0.5, 1, 3)))
        for name in ("STAT1", "TP53", "HIF1A")
    )
    print_table(["Targets raised", "Hits at 1 SD", "At 2", "At 6"], planted)
