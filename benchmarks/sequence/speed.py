"""Building a mammal's prior, beside the scanners lightmotif, MOODS and memelite.

The peers only list the sites with p < 0.0001, on both strands, and grade no gene.
"""

import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import grncore
from benchmarks import markdown
from benchmarks.process import apart, peak_megabytes
from benchmarks.sequence import made_up
from grncore.read import File
from grncore.read.log import Log
from grncore.runtime import Run
from grncore.sequence.genome import LETTERS
from grncore.sequence.grading import find_matches, odds_of
from grncore.sequence.promoter_files import read_promoters

P_VALUE = 1e-4
FLAT = np.full(4, 0.25)
Scanner = Callable[[list[np.ndarray], np.ndarray], int]


def _seconds(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, and the seconds on the clock and of the CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - clock, time.process_time() - cpu


def lightmotif_sites(odds: list[np.ndarray], bases: np.ndarray) -> int:
    import lightmotif

    striped, found = lightmotif.stripe(LETTERS[bases].tobytes().decode()), 0
    for matrix in odds:
        scores = lightmotif.ScoringMatrix(
            dict(zip("ACGT", np.log2(matrix).T.tolist(), strict=True))
        )
        least = scores.score(P_VALUE)
        for strand in (scores, scores.reverse_complement()):
            found += sum(1 for _ in lightmotif.scan(strand, striped, threshold=least))
    return found


def moods_sites(odds: list[np.ndarray], bases: np.ndarray) -> int:
    from MOODS import scan, tools

    matrices = [np.log(matrix).T.tolist() for matrix in odds]
    least = [tools.threshold_from_p(matrix, list(FLAT), P_VALUE) for matrix in matrices]
    matrices += [tools.reverse_complement(matrix) for matrix in matrices]
    scanner = scan.Scanner(7)
    scanner.set_motifs(matrices, list(FLAT), least * 2)
    return sum(map(len, scanner.scan(LETTERS[bases].tobytes().decode())))


def memelite_sites(odds: list[np.ndarray], bases: np.ndarray) -> int:
    from memelite import fimo

    motifs = {str(number): (matrix * FLAT).T for number, matrix in enumerate(odds)}
    promoters = bases.reshape(-1, made_up.PROMOTER + 1)[:, :-1]
    one_hot = (promoters[:, None] == np.arange(4)[:, None]).view(np.int8)
    return sum(map(len, fimo(motifs, one_hot, threshold=P_VALUE)))


PEERS: dict[str, Scanner] = {
    "memelite": memelite_sites,
    "MOODS": moods_sites,
    "lightmotif": lightmotif_sites,
}


def promoters(peers: list[str]) -> None:
    """20,000 promoters of 2,000 bases × 879 motifs."""

    def rows(folder: Path) -> Iterator[list[str]]:
        fasta, motifs = made_up.write_promoters(folder), made_up.write_motifs(folder)
        _, territory = read_promoters(File(fasta), None, Log(fasta.name), Run())
        counts = [motif.counts for motif in made_up.motifs()]
        find_matches(territory, counts[:1], Run())  # compiles
        _, clock, ours = _seconds(lambda: find_matches(territory, counts, Run()))
        yield ["grncore: search and grade", f"{clock:.1f}", f"{ours:.1f}", "1.0"]
        odds = [odds_of(matrix, FLAT) for matrix in counts]
        for name in filter(find_spec, peers):
            PEERS[name](odds[:20], territory.bases[: 10 * (made_up.PROMOTER + 1)])
            found, clock, cpu = _seconds(lambda name=name: PEERS[name](odds, territory.bases))
            yield [f"{name}: {found:,} sites", f"{clock:.1f}", f"{cpu:.1f}", f"{cpu / ours:.1f}"]
        yield from _whole_route(fasta, motifs, folder)

    with TemporaryDirectory() as folder:
        markdown.print_table(["Step", "Seconds", "CPU seconds", "CPU ÷ ours"], rows(Path(folder)))


def _whole_route(fasta: Path, motifs: Path, folder: Path) -> Iterator[list[str]]:
    prior, clock, cpu = _seconds(lambda: grncore.build_prior(promoters=fasta, motifs=motifs))
    yield [f"build_prior, from files: {len(prior.edges):,} edges", f"{clock:.1f}", f"{cpu:.1f}", ""]
    values = np.random.default_rng(0).normal(8, size=(made_up.GENES, 6))
    data = pd.DataFrame(values, made_up.gene_names(), list("abcdef"))
    table, project = folder / "prior.tsv", folder / "study.grncore"
    steps: dict[str, Callable[[], Any]] = {
        "Save it as TSV": lambda: grncore.save(prior, table),
        "Load that with six samples": lambda: grncore.load(data, prior=table),
        "Save the project": lambda: grncore.save(done["Load that with six samples"], project),
        "Open the project": lambda: grncore.load(project),
        "Activities": lambda: grncore.activities(done["Open the project"]),
    }
    done = {}
    for name, step in steps.items():
        done[name], clock, cpu = _seconds(step)
        yield [name, f"{clock:.1f}", f"{cpu:.1f}", ""]


def _build(files: dict[str, Path]) -> list[str]:
    prior, clock, cpu = _seconds(lambda: grncore.build_prior(**files))
    return [f"{len(prior.edges):,}", f"{clock:.1f}", f"{cpu:.1f}", f"{peak_megabytes():,.0f}"]


def genome() -> None:
    """150,000 open regions of a 3 Gb genome, which is made up and then deleted."""
    with TemporaryDirectory() as folder:
        files = apart(made_up.write_genome, Path(folder))
        row = apart(_build, files | {"motifs": made_up.write_motifs(Path(folder))})
    markdown.print_table(["Edges", "Seconds", "CPU seconds", "Peak MB"], [row])
