"""`learned` on yeast, plant, human and mouse data, beside rankings that read no expression."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks import eukaryotes, markdown
from benchmarks.peers import dataset_of
from grncore.evaluate.hidden_half import SCOPES, Split, halves
from grncore.evaluate.splits import KnownEdges
from grncore.examples import load_example
from grncore.methods import infer
from grncore.model import Dataset, Study
from grncore.numerics.ranking_metrics import average_precision, average_precision_by_row
from grncore.runtime import Run

TUNED: dict[str, Callable[[], Study]] = {
    "Human LCL, STRING": lambda: eukaryotes.human_lcl("STRING"),
    "Human LCL, CollecTRI": lambda: eukaryotes.human_lcl("CollecTRI"),
    "Human LCL, knockdowns": lambda: eukaryotes.human_lcl("knockdowns"),
    "Mouse ESC, ChIP": eukaryotes.mouse_esc,
    "Yeast, YEASTRACT matrix": lambda: eukaryotes.yeast("YEASTRACT matrix"),
    "Yeast, MacIsaac": lambda: eukaryotes.yeast("MacIsaac"),
    "Yeast knockouts, ChIP": eukaryotes.yeast_knockouts,
    "E. coli PRECISE": lambda: replace(study := load_example("ecoli"), gold=study.prior),
}
UNTOUCHED: dict[str, Callable[[], Study]] = {  # these played no part in choosing any constant
    "Human, 700 blood cells, CollecTRI": eukaryotes.pbmc,
    "Human, 2,700 blood cells, CollecTRI": eukaryotes.blood_cells,
    "Arabidopsis, TARGET assay": lambda: eukaryotes.arabidopsis("TARGET assay"),
    "Arabidopsis, DAP-seq": lambda: eukaryotes.arabidopsis("DAP-seq"),
}
RANKINGS = ("learned", "Weight 0", "Weight 1", "Degrees", "Ridge", "Chance")


def hidden_edges(repeats: int) -> None:
    """Pooled AUPR (and the mean by regulator), with half of the network hidden."""
    _print_hidden(TUNED, repeats)


def untouched(repeats: int) -> None:
    """The same on data that played no part in the method's design."""
    _print_hidden(UNTOUCHED, repeats)


def hidden_areas(study: Study, split: str, repeats: int) -> np.ndarray:
    """Repeats × `RANKINGS` × the pooled AUPR and that by regulator."""
    dataset = dataset_of(study)
    known = KnownEdges.of(dataset, study.gold, least=2)
    splits = (halves(known, split, 1, seed, Run())[0] for seed in range(repeats))
    return np.array([list(_areas(dataset, half)) for half in splits])


def _print_hidden(studies: dict[str, Callable[[], Study]], repeats: int) -> None:
    def rows() -> Iterator[list[str]]:
        for name, load in studies.items():
            study = load()
            for split in ("edge", "gene"):
                areas = hidden_areas(study, split, repeats)
                cells = [f"{pooled:.3f} ({each:.3f})" for pooled, each in areas.mean(axis=0)]
                yield [name, split, *cells, f"{areas[:, 0, 0].std(ddof=repeats > 1):.3f}"]

    markdown.print_table(["Data, network", "Hidden by", *RANKINGS, "SD of learned"], rows())


def _areas(dataset: Dataset, half: Split) -> Iterator[tuple[float, float]]:
    networks = (
        infer(dataset, half.shown, method="learned", settings={"weight": each})
        for each in (None, 0, 1)
    )
    scored = half.scored_mask(SCOPES[0])
    baselines = half.degrees(), _ridge(dataset, half), half.constant()
    for scores in (*map(half.scores_of, networks), *baselines):
        yield half.pooled(scores, scored).aupr, half.by_regulator(scores, scored)


def _ridge(dataset: Dataset, half: Split) -> np.ndarray:
    """Each regulator's row of the prior, regressed on the other regulators' rows."""
    strength = half.shown.matrix(dataset.regulators, dataset.genes).strength
    shown = strength.toarray()[np.unique(half.known.rows)]
    inverse = np.linalg.inv(shown @ shown.T + 30 * np.eye(len(shown)))
    return shown - inverse @ shown / inverse.diagonal()[:, None]


def motifs(repeats: int) -> None:
    """Motif matches as the prior: pooled AUPR (and by regulator) on independent evidence.

    Yeast's networks were in view when the method was designed, and those of Arabidopsis were not.
    """
    _print_motifs(
        eukaryotes.yeast_motifs(),
        ("motifs", "published Inferelator"),
        ("YEASTRACT, three studies", "signed gold standard", "MacIsaac"),
    )
    _print_motifs(
        eukaryotes.arabidopsis_motifs(), ("Arabidopsis motifs",), ("TARGET assay", "DAP-seq")
    )


def _print_motifs(study: Study, rivals: Sequence[str], independent: Sequence[str]) -> None:
    dataset = dataset_of(study)

    def laid_out(name: str) -> np.ndarray:
        network = eukaryotes.known_network(name)
        return network.matrix(dataset.regulators, dataset.genes).strength.toarray()

    methods = ("learned", "consensus", "correlation")
    rankings = {name: infer(dataset, study.prior, method=name).scores for name in methods}
    rankings |= {name: laid_out(name) for name in rivals}
    rankings["Chance"] = np.zeros_like(rankings["learned"])

    def cell(scores: np.ndarray, true: np.ndarray) -> str:
        scored = np.outer(true.any(axis=1), true.any(axis=0))
        scored[dataset.self_pairs] = False
        each = average_precision_by_row(scores, true, scored)
        return f"{average_precision(scores[scored], true[scored]):.3f} ({np.mean(each):.3f})"

    rows = (
        [name, *(cell(scores, laid_out(name) > 0) for scores in rankings.values())]
        for name in independent
    )
    markdown.print_table(["Scored on", *rankings], rows)
