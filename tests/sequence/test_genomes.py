"""Priors from a genome: where sites are looked for, the forms of its files, and bad ones."""

import gzip
import re
import struct
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore import InputError
from grncore.read import File
from grncore.read.log import Log
from grncore.read.source import Upload
from grncore.runtime import Cancelled
from grncore.sequence.annotation import read_genes
from tests.sequence import toy

GENOME, GENES = toy.toy_genome()


def upload(text, name="file"):
    return Upload(name, text if isinstance(text, bytes) else text.encode())


def build(files, **texts):
    return grncore.build_prior(**files | {role: upload(text) for role, text in texts.items()})


def test_planted_sites_lead_each_regulators_targets(prior):
    for regulator, planted in GENES.groupby("regulator"):
        sites = prior.sites.query("regulator_symbol == @regulator").set_index("target")
        assert set(planted["id"]) <= set(sites.index[: len(planted) + 3])
        assert (sites.loc[planted["id"], "site_sequence"] == toy.CONSENSUS[regulator]).all()
        middle = len(toy.CONSENSUS[regulator]) / 2 - toy.PLANTED_AT
        assert (abs(sites.loc[planted["id"], "site_distance"] - middle) <= 1).all()
    assert prior.source_kinds == {"motifs": "motifs"}


def assert_sites_are_in_the_genome(prior, genome):
    for edge in prior.sites.itertuples():
        chromosome, first, last, strand = re.fullmatch(
            r"(\w+):(\d+)-(\d+)\((.)\)", edge.site
        ).groups()
        letters = genome[chromosome][int(first) - 1 : int(last)]
        assert edge.site_sequence == (letters if strand == "+" else toy.reverse_complement(letters))


def test_every_site_reads_as_the_genome_does_there(prior):
    assert_sites_are_in_the_genome(prior, GENOME)


def test_sites_are_found_at_both_ends_of_a_short_contig(files):
    site = toy.CONSENSUS["Alpha"]
    contigs = {"tiny": site + "N" * 20 + toy.random_dna(300) + toy.reverse_complement(site)}
    ends = [("L", "L", "tiny", 100, 150, "+"), ("R", "R", "tiny", 160, 240, "-")]
    genes = pd.concat([GENES, pd.DataFrame(ends, columns=GENES.columns[:6])])
    prior = build(files, genome=toy.fasta_text(GENOME | contigs), annotation=toy.gff_text(genes))
    sites = prior.sites.query("regulator == 'G000'").set_index("target")["site"]
    assert sites[["L", "R"]].tolist() == ["tiny:1-10(+)", "tiny:331-340(-)"]


def two_bit(genome):
    names = b"".join(bytes([len(name)]) + name.encode() + b"0000" for name in genome)
    index, records = b"", b""
    for name, letters in genome.items():
        index += bytes([len(name)]) + name.encode()
        index += struct.pack("<I", 16 + len(names) + len(records))
        bases = np.array(["TCAG".index(base) for base in letters]).reshape(-1, 4)
        records += struct.pack("<4I", len(letters), 0, 0, 0)
        records += (bases @ [64, 16, 4, 1]).astype(np.uint8).tobytes()
    return struct.pack("<4I", 0x1A412743, 0, len(genome), 0) + index + records


GENOMES = {
    "gzip": lambda: gzip.compress(toy.fasta_text(GENOME).encode(), 1),
    "2bit": lambda: two_bit(GENOME),
    "lower case, from Windows": lambda: (
        "\ufeff" + toy.fasta_text(GENOME).lower().replace("\n", "\r\n")
    ),
    "without chr": lambda: toy.fasta_text(
        {f"{k[3:]} dna:chromosome": v for k, v in GENOME.items()}
    ),
}


@pytest.mark.parametrize("form", GENOMES)
def test_any_form_of_the_genome_gives_the_same_prior(form, files, prior):
    pd.testing.assert_frame_equal(build(files, genome=GENOMES[form]()).edges, prior.edges)


def rows_of(*makers):
    return "".join(make(gene) for gene in GENES.itertuples() for make in makers)


def gtf(kind, extra="", transcript="1", **span):
    def row(g):
        names = f'gene_id "{g.id}"; transcript_id "{g.id}.{transcript}"; gene_name "{g.symbol}";'
        return toy.gff_row(g, kind, names + extra, **{key: at(g) for key, at in span.items()})

    return row


INNER = {"start": lambda g: g.start + 300, "end": lambda g: g.end - 300}
ANNOTATIONS = {
    "GTF": lambda: "#!genome-build toy\n" + rows_of(gtf("gene"), gtf("transcript"), gtf("exon")),
    "GTF of exons": lambda: rows_of(
        gtf("exon", end=lambda g: g.start + 50), gtf("exon", start=lambda g: g.end - 50)
    ),
    "a canonical transcript among others": lambda: rows_of(
        gtf("gene", start=lambda g: g.start - 400, end=lambda g: g.end + 400),
        gtf("transcript", ' tag "Ensembl_canonical";'),
        gtf("transcript", transcript="2", **INNER),
        gtf("transcript", transcript="3", **INNER),
    ),
    "Ensembl's GFF3": lambda: rows_of(
        lambda g: toy.gff_row(g, "gene", f"ID=gene:{g.id};Name={g.symbol};biotype=protein_coding"),
        lambda g: toy.gff_row(g, "mRNA", f"ID=transcript:T{g.id};Parent=gene:{g.id}"),
        lambda _: "###\n",
    ),
    "Latin-1": lambda: toy.gff_text(GENES).replace(";", ";Note=café;").encode("latin-1"),
    "NCBI's GFF3": lambda: rows_of(
        lambda g: toy.gff_row(g, "gene", f"ID=gene-x{g.id};gene={g.symbol};locus_tag={g.id}")
    ),
    "GFF3 with its sequence, gzipped, from Windows": lambda: gzip.compress(
        (toy.gff_text(GENES) + "##FASTA\n>chr1\nACGT\n").replace("\n", "\r\n").encode()
    ),
}


@pytest.mark.parametrize("form", ANNOTATIONS)
def test_any_form_of_the_annotation_gives_the_same_prior(form, files, prior):
    other = build(files, annotation=ANNOTATIONS[form]())
    pd.testing.assert_frame_equal(other.edges, prior.edges)


def test_a_bed_of_starts_gives_the_same_sites(files, prior):
    starts = GENES.assign(start=GENES["start"].where(GENES["strand"] == "+", GENES["end"] - 1))
    bed = starts.eval("end = start + 1").assign(score=".")
    text = bed[["chromosome", "start", "end", "symbol", "score", "strand"]].to_csv(
        sep="\t", header=False, index=False
    )
    found = build(files, annotation="track name=starts\n" + text).sites
    strong = prior.sites.query("confidence > 0.5")
    assert (
        len(strong.merge(found, on=["target_symbol", "site", "site_distance"])) == len(strong) > 30
    )


def test_the_annotation_gives_symbols_and_descriptions():
    about = "ID=gene:A;Name=abc1;description=heat%2C shock [Source:SGD%3BAcc:1];Alias=x,y"
    text = toy.gff_row(next(GENES.itertuples()), "gene", about)
    assert read_genes(File(upload(text)), Log("")).to_numpy().tolist() == [
        ["A", "abc1", "heat, shock", "x,y"]
    ]


def test_genes_that_code_for_nothing_are_searched_only_if_asked(files):
    text = toy.gff_text(GENES).replace("ID=G008;", "ID=G008;biotype=lncRNA;")
    assert "G008" not in set(build(files, annotation=text).edges["target"])
    assert "G008" in set(build(files | {"all_genes": True}, annotation=text).edges["target"])


def test_a_bacterial_gene_shares_its_operons_promoter(files):
    """Each gene is cut into three that nearly touch."""
    thirds = [
        GENES.assign(id=GENES["id"] + tag, start=GENES["start"] + at, end=GENES["start"] + at + 220)
        for tag, at in (("", 0), ("b", 240), ("c", 480))
    ]
    genes = pd.concat([thirds[0], *(third.assign(symbol=third["id"]) for third in thirds[1:])])
    prior = build(files, annotation=toy.gff_text(genes))
    assert any("bacterial genome" in notice.text for notice in prior.notices)
    sites = prior.sites.query("regulator == 'G000'").set_index("target")
    assert sites.loc[["G008", "G008b", "G008c"], "site_distance"].tolist() == [-195, -435, -675]
    assert sites.loc[["G024", "G024b", "G024c"], "site"].nunique() == 1  # on the other strand
    with pytest.raises(InputError, match="no motifs of bacteria"):
        build(files | {"motifs": None}, annotation=toy.gff_text(genes))


def test_genes_far_apart_get_a_large_genomes_promoters(files):
    prior = build(files, annotation=toy.gff_text(pd.concat([GENES[:3], GENES[8::8]])))
    assert any("large genome: from 1,500 bases before" in notice.text for notice in prior.notices)


def test_only_open_regions_are_searched_and_near_ones_count_more(files):
    site, genome = toy.CONSENSUS["Beta"], dict(GENOME)
    near, far = (GENES["start"][number] - away for number, away in ((4, 100), (13, 850)))
    for at in (near, far):
        genome["chr1"] = genome["chr1"][:at] + site + genome["chr1"][at + len(site) :]
    bodies = [f"{g.chromosome[3:]}\t{g.start + 200}\t{g.start + 500}" for g in GENES.itertuples()]
    regions = [*bodies, *(f"1\t{at - 50}\t{at + 50}" for at in (near, far))]
    prior = build(files, genome=toy.fasta_text(genome), open_regions="\n".join(regions))
    grades = prior.sites.query("site_sequence == @site").set_index("target")["confidence"]
    assert grades["G004"] > grades["G013"]
    assert "G009" not in grades  # its planted site is closed
    assert_sites_are_in_the_genome(prior, {name[3:]: letters for name, letters in genome.items()})
    twice = build(files, genome=toy.fasta_text(genome), open_regions="\n".join(regions * 2))
    pd.testing.assert_frame_equal(twice.edges, prior.edges)


def with_frames(shift):
    """Genes that are reading frames of different lengths, and the genome with their codons."""
    genes = GENES.assign(strand="+", end=GENES["start"] + 300 + 3 * GENES.index)
    genome = {name: list(letters) for name, letters in GENOME.items()}
    for gene in genes.itertuples():
        genome[gene.chromosome][gene.start : gene.start + 3] = "ATG"
    fasta = toy.fasta_text({name: "A" * shift + "".join(bases) for name, bases in genome.items()})
    return {"genome": fasta, "annotation": toy.gff_text(genes)}


def test_promoters_end_before_a_start_codon(files):
    assert any("to 20 before it" in n.text for n in build(files, **with_frames(0)).notices)


BAD = {
    "begin with a start codon in this genome. So the two are of different": lambda: with_frames(
        500
    ),
    "past the end of a chromosome, such as": lambda: {
        "genome": toy.fasta_text({name: letters[:100_000] for name, letters in GENOME.items()})
    },
    "1 region past the end": lambda: {"open_regions": "chr1\t900\t1500\nchr1\t900000\t900100"},
    "none of the annotation's chromosomes. It has NC_1": lambda: {"genome": ">NC_1\nACGTACGT\n"},
    "holds proteins": lambda: {"genome": ">chr1\nMSEQPLIFKKLAEGHWTYRDN*\n"},
    "not DNA as FASTA": lambda: {"genome": toy.jaspar_text()},
    "damaged or cut short": lambda: {"genome": GENOMES["gzip"]()[:-3000]},
    "not an annotation: GTF": lambda: {"annotation": toy.fasta_text(GENOME)},
    "not an annotation": lambda: {"annotation": toy.gff_text(GENES)[:-30]},
    "no genes, transcripts or exons": lambda: {"annotation": "##gff-version 3\n"},
    "need a strand": lambda: {"annotation": "chr1\t100\t900\tAlpha"},
    "name none of the genes": lambda: {"motifs": toy.jaspar_text({"Omega": "ACGTAC"})},
    "None of its rows is within 3,000 bases": lambda: {"open_regions": "chr9\t1\t500"},
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_named_for_what_it_is(message, files):
    with pytest.raises(InputError, match=message):
        build(files, **BAD[message]())


def test_genes_on_a_missing_chromosome_are_left_out_with_a_warning(files):
    prior = build(files, genome=toy.fasta_text({"chr1": GENOME["chr1"]}))
    [warning] = [notice for notice in prior.notices if notice.warning]
    assert set(warning.dropped.names) == set(GENES.query("chromosome == 'chr2'")["id"])
    assert set(prior.edges["target"]).isdisjoint(warning.dropped.names)


@pytest.mark.parametrize(
    "stage", ["Reading genome.fa", "Reading genes.gff3", "Searching for motifs"]
)
def test_each_stage_can_be_cancelled(stage, files):
    def cancel(progress):
        if progress.stage == stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        grncore.build_prior(**files, progress=cancel)


def test_the_order_of_the_genes_and_the_threads_change_nothing(files, prior):
    other = build(files | {"threads": 1}, annotation=toy.gff_text(GENES[::-1]))
    assert replace(other, notices=()).fingerprint == prior.fingerprint
