"""Random DNA of a mammal's size, with genes that are named after JASPAR's motifs."""

from pathlib import Path

import numpy as np
import pandas as pd

from grncore.sequence.motifs import Motif, jaspar_sets

MOTIFS, GENES, PROMOTER = 879, 20_000, 2000
CHROMOSOMES, LARGEST, OPEN_REGIONS, REGION = 24, 240_000_000, 150_000, 500
_LINE = 60
# 41% GC, by the byte that is drawn.
_LETTERS = np.repeat(np.frombuffer(b"ACGT", np.uint8), [75, 53, 53, 75])


def motifs() -> list[Motif]:
    """As many as JASPAR 2024 had for vertebrates, spread over the present set."""
    every = jaspar_sets()["vertebrates"]
    return [every[place] for place in np.linspace(0, len(every) - 1, MOTIFS).astype(int)]


def gene_names() -> list[str]:
    regulators = sorted({name.upper() for motif in motifs() for name in motif.name.split("::")})
    return regulators + [f"GENE{number}" for number in range(GENES - len(regulators))]


def dna(random: np.random.Generator, length: int) -> np.ndarray:
    return _LETTERS[np.frombuffer(random.bytes(length), np.uint8)]


def write_motifs(folder: Path) -> Path:
    lines = []
    for motif in motifs():
        lines.append(f">{motif.id} {motif.name}")
        for base, counts in zip("ACGT", motif.counts.T, strict=True):
            lines.append(f"{base} [ {' '.join(f'{count:.0f}' for count in counts)} ]")
    (path := folder / "motifs.jaspar").write_text("\n".join(lines) + "\n")
    return path


def write_promoters(folder: Path) -> Path:
    random = np.random.default_rng(0)
    records = (f">{name}\n{dna(random, PROMOTER).tobytes().decode()}\n" for name in gene_names())
    (path := folder / "promoters.fa").write_text("".join(records))
    return path


def write_genome(folder: Path) -> dict[str, Path]:
    """3 Gb in lines of 60, a GTF, and open regions that all lie near a gene."""
    random = np.random.default_rng(0)
    paths = {"genome": "genome.fa", "annotation": "genes.gtf", "open_regions": "open.bed"}
    files = {role: folder / name for role, name in paths.items()}
    lengths = np.linspace(LARGEST, 10_000_000, CHROMOSOMES).astype(int) // _LINE * _LINE
    with files["genome"].open("wb") as out:
        for number, length in enumerate(lengths):
            lines = np.full((length // _LINE, _LINE + 1), ord("\n"), np.uint8)
            lines[:, :_LINE] = dna(random, length).reshape(-1, _LINE)
            out.write(b">chr%d\n" % (number + 1))
            out.write(lines.data)
    home = random.choice(CHROMOSOMES, GENES, p=lengths / lengths.sum())
    start = random.integers(200_000, lengths[home] - 200_000)
    names = pd.Series(gene_names())
    genes = {"chromosome": home + 1, "source": ".", "type": "gene", "start": start}
    genes |= {"end": start + 20_000, "score": ".", "strand": random.choice(["+", "-"], GENES)}
    genes |= {"phase": ".", "attributes": 'gene_id "' + names + '";'}
    pd.DataFrame(genes).to_csv(files["annotation"], sep="\t", header=False, index=False, quoting=3)
    near = random.integers(0, GENES, OPEN_REGIONS)
    first = start[near] + random.integers(-75_000, 75_000, OPEN_REGIONS)
    regions = pd.DataFrame({"chromosome": home[near] + 1, "start": first, "end": first + REGION})
    regions.to_csv(files["open_regions"], sep="\t", header=False, index=False)
    return files
