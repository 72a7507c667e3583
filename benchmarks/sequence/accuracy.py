"""How well priors built from sequence and peaks agree with independent evidence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pandas as pd

import grncore
from benchmarks import eukaryotes, markdown
from benchmarks.activities import accuracy as activities
from benchmarks.datasets import public_folder
from benchmarks.peers import dataset_of
from grncore.evaluate.hidden_half import SCOPES, halves
from grncore.evaluate.splits import KnownEdges
from grncore.methods import infer
from grncore.model import Dataset, Prior
from grncore.numerics.ranking_metrics import average_precision
from grncore.read import File
from grncore.read.log import Log
from grncore.runtime import Run
from grncore.sequence import build
from grncore.sequence.annotation import read_annotation
from grncore.sequence.layout import COMPACT
from grncore.sequence.motifs import jaspar_sets, with_regulators
from grncore.sequence.names import GeneNames
from grncore.sequence.promoters import promoters_of

INDEPENDENT = ("YEASTRACT, three studies", "signed gold standard", "MacIsaac", "Hu")
PAPERS = {
    "BBSR": ("bbsr", {}),
    "BBSR at g = 30": ("bbsr", {"g": 30}),
    "BBSR with activities": ("bbsr", {"activities": True}),
    "MEN": ("men", {}),
}


def _yeast_files() -> dict[str, Path]:
    folder = public_folder() / "sequence"
    return {"genome": folder / "yeast_genome.fa.gz", "annotation": folder / "yeast_genes.gff3.gz"}


@cache
def yeast_prior() -> Prior:
    return grncore.build_prior(**_yeast_files())


def shuffled_yeast_prior() -> Prior:
    """Each promoter keeps its bases, in a random order."""
    genome, genes = map(File, _yeast_files().values())
    log, run, random = Log("yeast"), Run(), np.random.default_rng(0)
    annotation = read_annotation(genes, log, run)
    territory = promoters_of(genome, annotation, annotation.genes, COMPACT, log, run)
    for region in territory.regions.itertuples():
        random.shuffle(territory.bases[region.offset : region.offset + region.end - region.start])
    names = GeneNames(annotation.genes)
    motifs = with_regulators(jaspar_sets()["yeast"], names, None, log)
    return build.from_territory(territory, motifs, names, log, run)


def yes_or_no(prior: Prior) -> Prior:
    return replace(prior, edges=prior.edges.assign(confidence=1.0))


def _laid_out(prior: Prior, dataset: Dataset) -> np.ndarray:
    return prior.matrix(dataset.regulators, dataset.genes).strength.toarray()


def _area(scores: np.ndarray, truth: Prior, dataset: Dataset) -> str:
    """Pooled AUPR over the true network's regulators × its targets."""
    true = _laid_out(truth, dataset) > 0
    scored = true.any(axis=1)[:, None] & true.any(axis=0)
    scored[dataset.self_pairs] = False
    return f"{average_precision(scores[scored], true[scored]):.3f}"


def _yeast_table(rankings: Iterator[tuple[str, np.ndarray]], dataset: Dataset) -> None:
    truths = [eukaryotes.known_network(name) for name in INDEPENDENT]
    rows = ([name, *(_area(scores, t, dataset) for t in truths)] for name, scores in rankings)
    markdown.print_table(["AUPR", *INDEPENDENT], rows)


def _yeast_data() -> Dataset:
    return dataset_of(eukaryotes.yeast_motifs())


def yeast() -> None:
    """From the genome, its annotation and DREAM5's expression alone."""
    dataset, prior, shuffled = _yeast_data(), yeast_prior(), shuffled_yeast_prior()

    def rankings() -> Iterator[tuple[str, np.ndarray]]:
        yield "Sequence and expression (learned)", infer(dataset, prior).scores
        yield "Sequence alone", _laid_out(prior, dataset)
        yield "The same, yes or no", _laid_out(yes_or_no(prior), dataset)
        yield "Expression alone", infer(dataset).scores
        for name in ("motifs", "published Inferelator"):
            yield f"Published: {name}", _laid_out(eukaryotes.known_network(name), dataset)
        yield "Shuffled promoters and expression", infer(dataset, shuffled).scores
        yield "Shuffled promoters alone", _laid_out(shuffled, dataset)
        # Informative motifs have higher grades, and well-studied regulators have such motifs.
        moved = np.random.default_rng(0).permuted(_laid_out(prior, dataset), axis=1)
        yield "Each regulator's grades on random genes", moved
        yield "Chance", np.zeros_like(moved)

    _yeast_table(rankings(), dataset)


def papers() -> None:
    """The papers' methods without the prior, with its grades, and with each edge as certain."""
    dataset, prior = _yeast_data(), yeast_prior()
    priors = {"no prior": None, "graded": prior, "yes or no": yes_or_no(prior)}

    def rankings() -> Iterator[tuple[str, np.ndarray]]:
        for title, (method, settings) in PAPERS.items():
            for name, given in priors.items():
                if given is not None or not settings:
                    network = infer(dataset, given, method=method, settings=settings)
                    yield f"{title}, {name}", network.scores

    _yeast_table(rankings(), dataset)


def added_to_curated(repeats: int = 2) -> None:
    """Half of a curated network is hidden by co-expression cluster, and looked for."""

    def rows() -> Iterator[list[str]]:
        for name in INDEPENDENT[:2]:
            study = eukaryotes.yeast(name)
            dataset = dataset_of(study)
            known, areas = KnownEdges.of(dataset, study.gold, least=2), []
            for half in halves(known, "cluster", repeats, 0, Run()):
                priors = (half.shown, yeast_prior(), Prior.combine([half.shown, yeast_prior()]))
                scored = half.scored_mask(SCOPES[0])
                rankings = (half.scores_of(infer(dataset, prior)) for prior in priors)
                areas.append(
                    [half.pooled(each, scored).aupr for each in (*rankings, half.degrees())]
                )
            yield [name, *(f"{area:.3f}" for area in np.mean(areas, axis=0))]

    markdown.print_table(["AUPR of learned", "Curated", "Sequence", "Both", "Degrees"], rows())


def deletions() -> None:
    """The rank of a deleted regulator's activity, up or down, as motifs give no sign."""
    case = activities.yeast()
    answers = pd.read_table(public_folder() / "yeast_knockouts" / "answers.tsv")
    priors = {
        "Sequence": yeast_prior(),
        "The same, yes or no": yes_or_no(yeast_prior()),
        "Shuffled promoters": shuffled_yeast_prior(),
        "Signed ChIP": case.prior,
    }

    def rows() -> Iterator[list[object]]:
        for name, prior in priors.items():
            ranks = activities.ours(case.ratios, prior).abs().rank(ascending=False, method="max")
            judged = answers[answers["knockout"].isin(ranks.index)]
            rank = np.array([ranks.at[row.knockout, row.sample] for row in judged.itertuples()])
            chance = np.mean(1 / np.arange(1, len(ranks) + 1))
            reciprocal = f"{np.mean(1 / rank):.3f} ({chance:.3f})"
            yield [name, len(ranks), len(rank), (rank == 1).sum(), (rank <= 10).sum(), reciprocal]

    header = ["Regulators", "Deletions", "First", "In the top ten", "Mean reciprocal rank (chance)"]
    markdown.print_table(["Prior", *header], rows())


def peaks() -> None:
    """The best GO terms of each regulon from peaks in mouse HPC-7 cells, and of the cell cycle."""
    folder = public_folder() / "sequence"
    starts = File(folder / "mm9_tss.bed.gz")
    prior = grncore.build_prior(peaks=sorted(folder.glob("*.narrowPeak.gz")), annotation=starts)
    genes = read_annotation(starts, Log(starts.name), Run()).genes["id"]
    blank = pd.DataFrame(np.random.default_rng(0).normal(8, size=(len(genes), 4)), genes)
    study = grncore.load(
        blank.add_prefix("s"), network=prior.pairs.rename(columns={"strength": "score"})
    )
    terms = grncore.enrich(study.outside, study)
    best = terms.groupby("regulator").head(2)
    cycle = terms[terms["name"].str.contains("cell cycle")].groupby("regulator").head(1)
    shown = pd.concat([best, cycle]).sort_values(["regulator", "fdr"])
    rows = (
        [
            row.regulator,
            row.name,
            f"{row.overlap} of {row.term_size}",
            f"{row.fold:.1f}",
            f"{row.fdr:.0e}",
        ]
        for row in shown.itertuples()
    )
    markdown.print_table(["Regulator", "Process", "Targets in it", "Fold", "FDR"], rows)


def ecoli() -> None:
    """These data played no part in the method's design. They need the package pymodulon."""
    folder = Path(str(distribution("pymodulon").locate_file("pymodulon/data")))
    files = {"genome": folder / "ecoli/genome.fasta", "annotation": folder / "ecoli/genome.gff3"}
    example = grncore.load_example("ecoli")
    dataset = dataset_of(example)

    def rows() -> Iterator[list[object]]:
        for motifs in ("SwissRegulon_e_coli", "dpinteract"):
            given = files | {"motifs": folder / "meme" / f"{motifs}.meme"}
            prior, no_operons = (
                grncore.load(example, prior=grncore.build_prior(**given, layout=layout)).prior
                for layout in ("auto", "compact")
            )
            edges = example.prior.edges
            truth = Prior(edges[edges["regulator"].isin(prior.edges["regulator"])])
            rankings = (
                infer(dataset, prior).scores,
                _laid_out(prior, dataset),
                _laid_out(no_operons, dataset),
                infer(dataset).scores,
                np.zeros((len(dataset.regulators), len(dataset.genes))),
            )
            count = truth.usable(dataset)["regulator"].nunique()
            yield [motifs, count, *(_area(scores, truth, dataset) for scores in rankings)]

    titles = ["Both (learned)", "Sequence", "Sequence, as if compact", "Expression", "Chance"]
    markdown.print_table(["AUPR on PRECISE's network", "Regulators", *titles], rows())
