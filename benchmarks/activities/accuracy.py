"""How high the perturbed regulator ranks, with its own RNA hidden and no label shown."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import grncore
from benchmarks.datasets import dream5, public_folder
from benchmarks.markdown import print_table

LEAST_TARGETS = 3
PEERS = ("ulm", "mlm", "viper", "zscore")
Scorer = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


class Case(NamedTuple):
    """`ratios` is genes × samples. `answers` has sample, regulator and direction."""

    ratios: pd.DataFrame
    prior: pd.DataFrame
    answers: pd.DataFrame


def yeast() -> Case:
    folder = public_folder() / "yeast_knockouts"
    prior = pd.read_table(folder / "prior.tsv")
    answers = pd.read_table(folder / "answers.tsv").rename(columns={"knockout": "regulator"})
    answers = answers[answers["regulator"].isin(prior["regulator"])].assign(direction=-1)
    return Case(pd.read_table(folder / "expression.tsv.gz", index_col=0), prior, answers)


def precise() -> Case:
    dataset = grncore.load_example("ecoli").dataset
    table = dataset.sample_table
    design = table.assign(gene=table["knockout"].astype(object).fillna(""), direction=-1)
    return _against_controls(dataset.to_frame(), design, _ecoli_prior(), fallback="control")


def dream5_ecoli() -> Case:
    """Microarrays, nearly all of deletions. The method was final before it saw them."""
    return _against_controls(*_dream5(3), _ecoli_prior())


def simulated_overexpression() -> Case:
    """DREAM5's network 1. The prior has half of the true edges, and as many false ones.

    Its gold standard has no signs, so the unperturbed samples' correlations give them.
    """
    values, design = _dream5(1)
    gold, rng = dream5(1).gold.pairs[["regulator", "target"]], np.random.default_rng(0)
    true = gold.sample(frac=0.5, random_state=rng)
    prior = pd.concat([true, true.assign(target=rng.choice(values.index, len(true)))])
    plain = values.loc[:, design["gene"] == ""]
    plain, prior = plain.sub(plain.mean(axis=1), axis=0), prior.drop_duplicates()
    together = np.vecdot(*(plain.loc[prior[end]].to_numpy() for end in ("regulator", "target")))
    case = _against_controls(values, design, prior.assign(sign=np.sign(together)))
    return case._replace(answers=case.answers[case.answers["direction"] > 0])


def _dream5(network: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The values, and each sample's experiment, perturbed gene and direction."""
    stem = public_folder() / "dream5" / f"net{network}" / f"net{network}"
    names = dict(pd.read_table(f"{stem}_gene_ids.tsv").to_numpy()) if network > 1 else {}
    values = pd.read_table(f"{stem}_expression_data.tsv.gz").rename(columns=names).T
    chips = pd.read_table(f"{stem}_chip_features.tsv")
    deleted, raised = (chips[name].fillna("") for name in ("DeletedGenes", "OverexpressedGenes"))
    design = pd.DataFrame(
        {
            "experiment": chips["#Experiment"],
            "gene": (deleted + raised).map(lambda gene: names.get(gene, gene)),
            "direction": np.where(raised == "", -1, 1),
        }
    )
    return values[~values.index.duplicated()], design


def _ecoli_prior() -> pd.DataFrame:
    return grncore.load_example("ecoli").prior.pairs[["regulator", "target", "sign"]]


def _against_controls(
    values: pd.DataFrame, design: pd.DataFrame, prior: pd.DataFrame, fallback: str | None = None
) -> Case:
    """Each perturbed sample, less the two nearest unperturbed ones of its experiment."""
    ratios, answers, controls = {}, [], design[design["gene"] == ""]
    for name, row in design[design["gene"].isin(prior["regulator"])].iterrows():
        own = controls["experiment"] == row["experiment"]
        near = values[controls.index[own if own.any() else controls["experiment"] == fallback]]
        near = values[controls.index] if near.empty else near
        nearest = near.sub(values[name], axis=0).pow(2).sum().nsmallest(2).index
        ratio = values[name] - near[nearest].mean(axis=1)
        ratios[f"s{len(ratios)}"] = ratio.where(ratio.index != row["gene"], 0)
        answers.append((f"s{len(answers)}", row["gene"], row["direction"]))
    prior = measured_edges(prior, values.index)
    table = pd.DataFrame(answers, columns=["sample", "regulator", "direction"])
    return Case(pd.DataFrame(ratios), prior, table[table["regulator"].isin(prior["regulator"])])


def measured_edges(prior: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
    """Every tool is given the same edges, and so ranks the same regulators."""
    prior = prior[prior["target"].isin(genes) & (prior["regulator"] != prior["target"])]
    return prior[prior.groupby("regulator")["target"].transform("size") >= LEAST_TARGETS]


def ours(values: pd.DataFrame, prior: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    return grncore.activities(grncore.File(values, orientation="rows"), prior, **settings).scores


def decoupler(method: str, values: pd.DataFrame, prior: pd.DataFrame) -> pd.DataFrame:
    import decoupler

    net = prior.rename(columns={"regulator": "source"}).assign(weight=prior["sign"].replace(0, 1))
    score = getattr(decoupler.mt, method)
    return score(values.T.astype(float), net[["source", "target", "weight"]], tmin=1)[0].T


def scorers() -> dict[str, Scorer]:
    peers = {f"decoupler {name}": partial(decoupler, name) for name in PEERS}
    own = {"grncore": ours, "grncore, raw prior": partial(ours, correction=0)}
    return own | (peers if find_spec("decoupler") else {})


def reciprocal_rank(scores: pd.DataFrame, answers: pd.DataFrame) -> float:
    """The mean, in each perturbation's direction. Ties count against it, and no score as 0."""
    ranks = []
    for row in answers.itertuples():
        column = scores[row.sample] * row.direction
        ranks.append((column >= column[row.regulator]).sum() if row.regulator in column else np.inf)
    return float(np.mean(1 / np.array(ranks)))


def _rows(score: Scorer, cases: dict[str, Case]) -> Iterator[str]:
    for case in cases.values():
        try:
            rank = reciprocal_rank(score(case.ratios, case.prior), case.answers)
        except np.linalg.LinAlgError:
            rank = np.nan
        # MLM fails, or leaves regulators without a score, when two regulons are the same.
        yield f"{rank:.3f}" if np.isfinite(rank) else "no result"


def perturbations() -> None:
    cases = {
        "Yeast": yeast(),
        "PRECISE": precise(),
        "Simulated overexpression": simulated_overexpression(),
        "DREAM5 E. coli": dream5_ecoli(),
    }
    header = [f"{title} ({len(case.answers)})" for title, case in cases.items()]
    rows = ((tool, *_rows(score, cases)) for tool, score in scorers().items())
    print_table(["Mean reciprocal rank", *header], rows)


def b_cells() -> None:
    """The leading regulators of B cells against the other cells, with CollecTRI."""
    folder = public_folder() / "formats"
    study = grncore.load(folder / "10x_pbmc68k_reduced.h5ad", prior=folder / "collectri.csv")
    effects = grncore.activities(study, groups="bulk_labels").effects
    leading = {"grncore": effects[effects["group"] == "CD19+ B"]["regulator"].head(5)}
    if find_spec("decoupler"):
        values = study.dataset.to_frame()
        scores = decoupler("ulm", values, measured_edges(study.prior.pairs, values.index))
        b = study.dataset.sample_table["bulk_labels"] == "CD19+ B"
        change = scores.loc[:, b].mean(axis=1) - scores.loc[:, ~b].mean(axis=1)
        leading["decoupler ulm"] = change.nlargest(5).index
    print_table(["B cells", "Top five"], ((tool, ", ".join(top)) for tool, top in leading.items()))
