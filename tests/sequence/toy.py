"""A small genome in which three regulators' sites were planted before known genes."""

import numpy as np
import pandas as pd

CONSENSUS = {"Alpha": "TGACCTAGTC", "Beta": "GGATTAGCCAT", "Gamma": "CCGCGAAT"}
GENES, SPACING, LENGTH, PLANTED_AT = 120, 2500, 700, 200


def reverse_complement(letters):
    return letters[::-1].translate(str.maketrans("ACGT", "TGCA"))


def random_dna(length, seed=0, chances=None):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length, p=chances))


def counts_of(consensus):
    return np.array([[94 if base == letter else 2 for base in "ACGT"] for letter in consensus])


def jaspar_text(motifs=CONSENSUS):
    lines = []
    for number, (name, consensus) in enumerate(motifs.items()):
        rows = zip("ACGT", counts_of(consensus).T, strict=True)
        lines += [f">M{number} {name}", *(f"{b} [ {' '.join(map(str, r))} ]" for b, r in rows)]
    return "\n".join(lines) + "\n"


def fasta_text(records, width=60):
    lines = []
    for name, letters in records.items():
        lines += [f">{name}", *(letters[at : at + width] for at in range(0, len(letters), width))]
    return "\n".join(lines) + "\n"


def toy_genome():
    """Two chromosomes, and their genes with the regulator whose site lies before each, if any."""
    half = GENES // 2
    genome = {f"chr{n}": list(random_dna(SPACING * (half + 1), n)) for n in (1, 2)}
    rows = []
    for number in range(GENES):
        chromosome, start = f"chr{number // half + 1}", SPACING * (number % half) + 1200
        strand = "+" if number % 3 else "-"
        regulator = [*CONSENSUS, *[None] * 5][number % 8] if number >= 8 else None
        if regulator:
            site = CONSENSUS[regulator]
            site = site if number % 16 < 8 else reverse_complement(site)
            at = start - PLANTED_AT if strand == "+" else start + LENGTH + PLANTED_AT - len(site)
            genome[chromosome][at : at + len(site)] = site
        symbol = [*CONSENSUS][number] if number < 3 else f"sym{number}"
        rows.append((f"G{number:03}", symbol, chromosome, start, start + LENGTH, strand, regulator))
    columns = ["id", "symbol", "chromosome", "start", "end", "strand", "regulator"]
    return {name: "".join(bases) for name, bases in genome.items()}, pd.DataFrame(
        rows, None, columns
    )


def gff_row(gene, kind, attributes, start=None, end=None):
    span = f"{(gene.start if start is None else start) + 1}\t{end or gene.end}"
    return f"{gene.chromosome}\t.\t{kind}\t{span}\t.\t{gene.strand}\t.\t{attributes}\n"


def gff_text(genes):
    rows = (gff_row(g, "gene", f"ID={g.id};Name={g.symbol}") for g in genes.itertuples())
    return "##gff-version 3\n" + "".join(rows)


def write_toy(folder):
    genome, genes = toy_genome()
    files = {"genome": "genome.fa", "annotation": "genes.gff3", "motifs": "motifs.jaspar"}
    for name, text in zip(
        files.values(), (fasta_text(genome), gff_text(genes), jaspar_text()), strict=True
    ):
        (folder / name).write_text(text)
    return {role: folder / name for role, name in files.items()}


def toy_counts(samples=40):
    """Counts by symbol, and a sample table. The treatment raises Beta and its targets."""
    random, genes = np.random.default_rng(0), toy_genome()[1]
    treated = np.arange(samples) % 2
    logs = random.normal(6, 0.25, (GENES, samples))
    for number, regulator in enumerate(CONSENSUS):
        activity = random.normal(0, 0.4, samples) + 1.5 * treated * (regulator == "Beta")
        logs[(genes["regulator"] == regulator) | (genes.index == number)] += activity
    names = [f"s{number}" for number in range(samples)]
    counts = pd.DataFrame(random.poisson(np.exp(logs)), genes["symbol"].rename("gene"), names)
    condition = np.where(treated, "heat", "control")
    return counts, pd.DataFrame({"sample": names, "condition": condition})
