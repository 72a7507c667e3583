"""Predicted knockouts against real ones: Pearson's r over all genes but the deleted one.

The network never sees the deletion that is predicted. "Alone" has no labelled deletion at all, and
"with others" may use those of the study's other regulators. Yeast was left untouched until the
method was final. It has no unperturbed samples, so its networks come from the strains that lack
none of the prior's regulators.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import grncore
from benchmarks.datasets import DREAM4_NETWORKS, dream4, dream5, public_folder
from benchmarks.eukaryotes import yeast_knockouts
from benchmarks.markdown import print_table
from grncore.model import Dataset, Network, Perturbation, Prior, Study
from grncore.model.arrays import Array
from grncore.model.pairs import is_listed

EDGES_A_PRIOR_EDGE = 1.5
COLUMNS = ("Data", "Deletions", "Alone", "Prior's signs", "With others", "Mean of others")
COLUMNS += ("Direction, known", "Direction, other")  # type: ignore[assignment]


class Case(NamedTuple):
    """`study` has all samples. `responses` is genes × deleted genes; `shown` marks the samples that
    the network is made from."""

    study: Study
    responses: pd.DataFrame
    shown: Array


def _against_controls(study: Study) -> Case:
    """Each deletion against the two nearest unperturbed samples of its experiment."""
    assert study.dataset is not None
    samples, values = study.dataset.samples, study.dataset.to_frame()
    shown = ~np.isin(np.arange(len(samples)), [each.sample for each in samples.perturbations])
    changes: dict[str, list[pd.Series]] = {}
    for sample, gene, kind in samples.perturbations:
        controls = values.loc[
            :, shown & (np.array(samples.experiment) == samples.experiment[sample])
        ]
        if kind == "knockout" and controls.shape[1]:
            apart = controls.rsub(values.iloc[:, sample], axis=0)
            nearest = (apart**2).sum().nsmallest(2).index
            changes.setdefault(gene, []).append(apart[nearest].mean(axis=1))
    responses = pd.DataFrame({gene: sum(each) / len(each) for gene, each in changes.items()})
    return Case(study, responses, shown)


def _dream4() -> Iterator[Case]:
    """From the time series and half of the true edges, without their signs."""
    for number in DREAM4_NETWORKS:
        study = dream4(number, knockouts=True)
        assert study.dataset is not None and study.gold is not None
        samples, values = study.dataset.samples, study.dataset.to_frame()
        perturbed = np.isin(np.arange(len(samples)), [p.sample for p in samples.perturbations])
        wild_type = values.loc[:, samples.steady].median(axis=1)  # its own sample is noisy
        prior = Prior(study.gold.pairs.sample(frac=0.5, random_state=0))
        responses = {
            gene: values.iloc[:, sample] - wild_type
            for sample, gene, kind in samples.perturbations
            if kind == "knockout" and gene in set(study.gold.pairs["regulator"])
        }
        yield Case(replace(study, prior=prior), pd.DataFrame(responses), ~perturbed)


def _dream5_ecoli() -> Case:
    """On arrays. The prior is the gold standard, which has no signs."""
    study = dream5(3)
    assert study.gold is not None
    return _against_controls(replace(study, prior=Prior(study.gold.edges)))


def _yeast() -> Case:
    """The values are log ratios to the wild type."""
    study = yeast_knockouts()
    assert study.dataset is not None
    dataset = study.dataset
    answers = pd.read_csv(public_folder() / "yeast_knockouts/answers.tsv", sep="\t", index_col=0)
    deleted = answers["knockout"].loc[list(dataset.samples.names)]
    labels = tuple(Perturbation(row, gene, "knockout") for row, gene in enumerate(deleted))
    labelled = replace(dataset, samples=replace(dataset.samples, perturbations=labels))
    responses = dataset.to_frame().T.groupby(deleted.to_numpy()).mean().T
    shown = ~deleted.isin(dataset.regulators).to_numpy()
    return Case(replace(study, dataset=labelled, prior=study.gold), responses, shown)


CASES: dict[str, Callable[[], list[Case]]] = {
    "precise": lambda: [_against_controls(grncore.load_example("ecoli"))],
    "dream5-3": lambda: [_dream5_ecoli()],
    "dream4": lambda: list(_dream4()),
    "yeast": lambda: [_yeast()],
}


def unlabelled(case: Case) -> Dataset:
    assert case.study.dataset is not None
    shown = case.study.dataset.subset(case.shown)
    return replace(shown, samples=replace(shown.samples, perturbations=()))


def network_of(case: Case) -> Network:
    assert case.study.prior is not None
    network = grncore.infer(replace(case.study, dataset=unlabelled(case)))
    return network.top(round(EDGES_A_PRIOR_EDGE * len(case.study.prior.pairs)))


def _correlation(predicted: pd.Series, measured: pd.Series) -> float:
    predicted = predicted.reindex(measured.index).fillna(0)
    return float(predicted.corr(measured)) if predicted.std() > 0 else 0.0


def compare(case: Case, network: Network) -> pd.DataFrame:
    """A row for each deleted regulator. The directions are of direct targets that really moved."""
    study, dataset, alone = case.study, case.study.dataset, unlabelled(case)
    assert dataset is not None and study.prior is not None
    spread, signed = alone.to_frame().std(axis=1), study.prior.pairs.query("sign != 0")
    elsewhere = case.responses.mask(
        np.equal.outer(dataset.genes, case.responses.columns.to_numpy())
    )
    rows = []
    for regulator in case.responses.columns.intersection(list(network.regulators)):
        measured = case.responses[regulator].drop(regulator, errors="ignore")
        own = [each.sample for each in dataset.samples.perturbations if each.gene == regulator]
        others = dataset.subset(~np.isin(np.arange(len(dataset.samples)), own))
        first, second = (
            grncore.predict_response(replace(study, dataset=each), network, regulator)
            for each in (alone, others)
        )
        signs = signed[signed["regulator"] == regulator].set_index("target")["sign"]
        direct = first.query("direct").dropna().rename(columns={"gene": "target"})
        direct = direct[(measured.abs() > spread[measured.index])[direct["target"]].to_numpy()]
        right = np.sign(direct["change"]) == np.sign(measured[direct["target"]].to_numpy())
        known = is_listed(direct.assign(regulator=regulator), signed)
        rows.append(
            (
                _correlation(first.set_index("gene")["change"], measured),
                _correlation(-signs * spread, measured),
                _correlation(second.set_index("gene")["change"], measured),
                _correlation(elsewhere.drop(columns=regulator).mean(axis=1), measured),
                right[known].mean(),
                right[~known].mean(),
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS[2:])


def measure(name: str) -> list[str]:
    table = pd.concat(compare(case, network_of(case)) for case in CASES[name]())
    return [name, str(len(table)), *(f"{mean:.3f}".replace("nan", "") for mean in table.mean())]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.knockouts", description=__doc__)
    parser.add_argument("data", nargs="*", help=f"any of {', '.join(CASES)} (default: all)")
    names = parser.parse_args().data or CASES
    if unknown := [name for name in names if name not in CASES]:
        parser.error(f"There are no data {unknown[0]!r}. Choose from {', '.join(CASES)}.")
    print_table(COLUMNS, map(measure, names))


if __name__ == "__main__":
    main()
