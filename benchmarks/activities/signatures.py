"""Lists of genes, tables of results, and what each step of the estimator is worth.

The signatures are ChEA3's: the genes that rose and fell after a regulator was perturbed. Those of
a third of the regulators were held out while the estimator was chosen. The score of a list was
chosen with all of them in view.
"""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import stats

import grncore
from benchmarks.activities import accuracy
from benchmarks.activities.accuracy import Case, reciprocal_rank
from benchmarks.datasets import public_folder
from benchmarks.markdown import print_table
from grncore.api.inputs import need_dataset, need_prior
from grncore.model import Contrasts, Prior
from grncore.model.contrasts import LISTED
from grncore.numerics import activity_model, regulon_fit
from grncore.numerics.hypergeometric import overlap_p

RAISED = ["OE", "ACTIVATION", "ACTVATION", "INDUCTION", "INDUCED", "HYPERACTIVE"]
LOWERED = [
    "KO",
    "KD",
    "SIRNA",
    "SHRNA",
    "DEFICIENCY",
    "DEFICIENT",
    "DEPLETION",
    "INACTIVATION",
    "DELETION",
    "INHIBITION",
    "SILENCING",
    "KNOCKOUT",
]
# Each step is turned off by a constant of its module, or by a keyword.
STEPS: dict[str, tuple[Any, ...] | dict[str, Any]] = {
    "All steps": {},
    "No correction of the prior": {"correction": 0},
    "No shrinking of shared trends": (regulon_fit, "COMPONENT_PENALTY", 0),
    "No discount on shared targets": (activity_model, "SHARED_TARGET_POWER", 0.0),
    "One penalty for all regulators": (regulon_fit, "RIDGE_ROUNDS", 0),
    "At least 2 targets": {"min_targets": 2},
    "At least 3 targets": {"min_targets": 3},
    "At least 5 targets": {"min_targets": 5},
    "At least 10 targets": {"min_targets": 10},
}


def collectri() -> pd.DataFrame:
    edges = pd.read_csv(public_folder() / "formats" / "collectri.csv")
    return edges.rename(columns={"source": "regulator", "weight": "sign"})


def signatures() -> Case:
    """Genes are 1, -1 or 0, without the regulator's own. The regulator has five such targets."""
    columns: dict[str, dict[str, int]] = {}
    with gzip.open(public_folder() / "signatures" / "perturbations.gmt.gz", "rt") as lines:
        for line in lines:
            title, *genes = line.split()
            name, side = title.rsplit("_", 1)
            others = (gene for gene in genes if gene != name.split("_")[0])
            columns.setdefault(name, {}).update(dict.fromkeys(others, 1 if side == "UP" else -1))
    values = pd.DataFrame(columns).fillna(0).sort_index()
    # The prior's names are matched to the lists' older symbols, once for all tools.
    prior = need_prior(grncore.load(genes=list(values.index), prior=collectri())).pairs
    prior = prior.query("regulator != target")[["regulator", "target", "sign"]]
    sizes = prior[prior["target"].isin(values.index)].groupby("regulator").size()
    words = values.columns.str.split("_")
    direction = words.str[1].isin(RAISED).astype(int) - words.str[1].isin(LOWERED)
    answers = pd.DataFrame({"sample": values.columns, "regulator": words.str[0]})
    answers = answers.assign(direction=direction)
    answers["held_out"] = [zlib.crc32(name.encode()) % 3 == 0 for name in answers["regulator"]]
    answers = answers[answers["regulator"].map(sizes) >= 5]
    return Case(values[answers["sample"]], prior, answers)


def score_lists(values: pd.DataFrame, prior: pd.DataFrame, background: bool) -> pd.DataFrame:
    """Each column's genes as one list. The background is all genes that are on any list."""
    names, listed = tuple(values.columns), np.where(values != 0, 1, 0 if background else np.nan)
    measures = (LISTED,) * len(names)
    contrasts = Contrasts(tuple(values.index), names, listed, measures=measures, undirected=names)
    return grncore.activities(contrasts, Prior(prior), organism="none").scores


def overlap(values: pd.DataFrame, prior: pd.DataFrame) -> pd.DataFrame:
    """Fisher's test, over all genes that are on any list."""
    prior = prior[prior["target"].isin(values.index)]
    prior = prior[prior.groupby("regulator")["target"].transform("size") >= 5]
    listed, sizes = values != 0, prior.groupby("regulator").size()
    shared = listed.loc[prior["target"]].groupby(prior["regulator"].to_numpy()).sum()
    counts = np.broadcast_arrays(
        shared.to_numpy(), sizes.to_numpy()[:, None], listed.sum().to_numpy()
    )
    both, first, second = (count.ravel() for count in counts)
    p = overlap_p(both, first, second, len(values))
    return pd.DataFrame(-p.reshape(shared.shape), shared.index, shared.columns)


def lists() -> None:
    values, prior, answers = signatures()
    either = answers.assign(direction=1)
    shuffled = np.random.default_rng(0).permutation(either["regulator"])
    parts = {
        "All": either,
        "Overexpressions": either[answers["direction"] > 0],
        "Answers shuffled": either.assign(regulator=shuffled),
    }
    sizes = prior.groupby("regulator").size()
    tools = {
        "grncore": score_lists(values, prior, background=False),
        "grncore, with the background": score_lists(values, prior, background=True),
        "Overlap, with the background": overlap(values, prior),
        "Largest regulon first": pd.DataFrame(dict.fromkeys(values.columns, sizes)),
    }
    print_table(
        ["Mean reciprocal rank", *(f"{title} ({len(part)})" for title, part in parts.items())],
        (
            (tool, *(f"{reciprocal_rank(scores, part):.3f}" for part in parts.values()))
            for tool, scores in tools.items()
        ),
    )


def deletion_lists(size: int = 100) -> None:
    """The genes that changed most after each deletion, as a list."""
    cases = {"PRECISE": accuracy.precise(), "DREAM5 E. coli": accuracy.dream5_ecoli()}
    rows = []
    for title, (ratios, prior, answers) in cases.items():
        listed, either = ratios.abs().rank(ascending=False) <= size, answers.assign(direction=1)
        tools = score_lists(listed, prior, background=True), overlap(listed, prior)
        rows.append([title, *(f"{reciprocal_rank(scores, either):.3f}" for scores in tools)])
    print_table([f"Mean reciprocal rank, {size} genes", "grncore", "Overlap"], rows)


def _as_samples(case: Case, **settings: Any) -> pd.DataFrame:
    dataset = grncore.load(grncore.File(case.ratios, orientation="rows"), organism="none").dataset
    return grncore.activities(dataset, Prior(case.prior), **settings).scores


def ablation() -> None:
    """The signatures go in together here, as samples, so that every step has data to work on."""
    cases = {
        "Yeast": accuracy.yeast(),
        "PRECISE": accuracy.precise(),
        "Simulated overexpression": accuracy.simulated_overexpression(),
        "DREAM5 E. coli": accuracy.dream5_ecoli(),
    }
    signed = signatures()
    answers = signed.answers[signed.answers["direction"] != 0]
    parts = {
        "Signatures, lowered": answers[answers["direction"] < 0],
        "raised": answers[answers["direction"] > 0],
        "held out": answers[answers["held_out"]],
    }

    def rows() -> Iterator[list[str]]:
        for title, step in STEPS.items():
            settings = step if isinstance(step, dict) else {}
            with nullcontext() if isinstance(step, dict) else patch.object(*step):
                ranks = [
                    reciprocal_rank(accuracy.ours(ratios, prior, **settings), known)
                    for ratios, prior, known in cases.values()
                ]
                scores = _as_samples(signed, **settings)
            ranks += [reciprocal_rank(scores, part) for part in parts.values()]
            yield [title, *(f"{rank:.3f}" for rank in ranks)]

    titles = [f"{title} ({len(part)})" for title, part in parts.items()]
    print_table(["Mean reciprocal rank", *cases, *titles], rows())


def planted(regulator: str, shift: float, seed: int = 0) -> pd.DataFrame:
    """The effects, in 6 against 6 samples of noise in which one regulon has moved."""
    edges = collectri()
    genes, own = sorted(set(edges["target"])), edges[edges["regulator"] == regulator]
    names = [f"s{number}" for number in range(12)]
    values = pd.DataFrame(np.random.default_rng(seed).normal(8, 1, (len(genes), 12)), genes, names)
    values.loc[own["target"], names[6:]] += shift * own[["sign"]].to_numpy()
    groups = {name: "treated" if at >= 6 else "control" for at, name in enumerate(names)}
    found = grncore.activities(
        values, Prior(edges), groups=groups, reference="control", organism="none"
    )
    return found.table.set_index("regulator")


def bystanders() -> None:
    shifts = 0.5, 1, 2, 4

    def outcome(regulator: str, shift: float) -> str:
        hits = planted(regulator, shift).query("fdr < 0.05").index
        return str(len(hits) - 1) if regulator in hits else f"{len(hits)}, and it is missed"

    print_table(
        ["Other hits, at a shift of", *(f"{shift} SD" for shift in shifts)],
        (
            (regulator, *(outcome(regulator, shift) for shift in shifts))
            for regulator in ("STAT1", "TP53", "HIF1A", "MYC", "NR3C1", "SREBF2")
        ),
    )


def null_tables(runs: int = 100) -> None:
    """Results of t tests between PRECISE samples dealt at random, and random lists of genes."""
    study, rng = grncore.load_example("ecoli"), np.random.default_rng(0)
    values, genes, rows = (
        need_dataset(study).expression.astype(float),
        need_dataset(study).genes,
        [],
    )

    def share_with_a_hit(sources: Iterator[dict[str, Any]]) -> str:
        tables = (grncore.activities(prior=study.prior, **source).table for source in sources)
        return f"{np.mean([(table['fdr'] < 0.05).any() for table in tables]):.0%}"

    def results(size: int) -> dict[str, Any]:
        first, second = np.split(rng.permutation(values.shape[1])[: 2 * size], 2)
        t, p = stats.ttest_ind(values[:, first], values[:, second], axis=1)
        return {"data": Contrasts(genes, ("test",), t[:, None], p=p[:, None])}

    for size in (3, 10):
        share = share_with_a_hit(results(size) for _ in range(runs))
        rows.append((f"t tests, {size} against {size}", share))
    for size in (30, 300):
        drawn = ({"genes": rng.choice(genes, size, replace=False).tolist()} for _ in range(runs))
        rows.append((f"Lists of {size} genes", share_with_a_hit(drawn)))
    print_table([f"Nothing differs, {runs} runs each", "Report any"], rows)
