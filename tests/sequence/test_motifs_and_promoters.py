"""The formats of motifs, whose they are, and the genes in promoters' headers."""

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore import InputError
from grncore.read import File
from grncore.read.log import Log
from grncore.read.source import Upload
from grncore.sequence.motifs import fitting_jaspar_set, jaspar_sets, read_motifs
from grncore.sequence.names import GeneNames
from tests.sequence import toy

COUNTS = toy.counts_of("GATAAG")


def lines(matrix, numbered=False):
    rows = ["\t".join(map(str, row)) for row in matrix]
    return "".join(f"{n + 1:02} {r} N\n" if numbered else f"{r}\n" for n, r in enumerate(rows))


MEME_MATRIX = f"letter-probability matrix: alength= 4 w= 6\n{lines(COUNTS / 100)}"
FORMATS = {
    "JASPAR": toy.jaspar_text({"Gata1": "GATAAG"}),
    "JASPAR, bare": f">M0\tGata1\n{lines(COUNTS.T)}",
    "MEME": f"MEME version 4\n\nALPHABET= ACGT\n\nMOTIF M0 Gata1\n\n{MEME_MATRIX}\nURL x\n",
    "MEME, from Windows": f"MEME version 4\nMOTIF GATA1_MOUSE.H11MO.0.A\n{MEME_MATRIX}".replace(
        "\n", "\r\n"
    ),
    "HOMER": f">GATAAG\tGata1(Zf)/K562-ChIP-Seq(GSE1)/Homer\t6.1\t-20\n{lines(COUNTS / 100)}",
    "TRANSFAC": f"AC  M0\nXX\nID  V$GATA1_01\nXX\nP0 A C G T\n{lines(COUNTS, True)}XX\n//\n",
}


def read(text):
    return read_motifs(File(Upload("motifs", text.encode())), Log("motifs"))


def names_of(*symbols):
    return GeneNames(pd.DataFrame({"id": symbols, "symbol": symbols, "aliases": ""}))


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_gives_the_counts_and_the_gene(form):
    first, second = read(FORMATS[form] * 2)
    np.testing.assert_allclose([first.counts, second.counts], [COUNTS] * 2)
    assert first.id != second.id
    assert names_of("GATA1", "K562").named_by_motif(first.name or first.id) == ["GATA1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">chr1\nACGT\n", "not motifs in the format"),
        (FORMATS["HOMER"].replace("0.02", "-2.5"), "not log odds"),
        (FORMATS["MEME"].replace("0.94", "0.47\t0.47"), "not a motif of DNA"),
        (FORMATS["MEME"].replace("w= 6", "w= 9"), "6 of its 9 rows"),
        (FORMATS["JASPAR"][:-25], "damaged or cut short"),
        (toy.jaspar_text({"long": "A" * 101}), "limit of 100"),
    ],
)
def test_bad_motifs_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_names_of_motifs_lead_to_their_genes():
    names = names_of("FOS", "JUN", "dl", "Dl", "Su(H)", "H", "gata1a", "gata1b", "NKX2-5", "1")
    cases = {
        "FOS::JUN": ["FOS", "JUN"],
        "dl": ["dl"],
        "Su(H)": ["Su(H)"],
        "GATA1": ["gata1a", "gata1b"],
        "Nkx2-5(var.2)": ["NKX2-5"],
        "1-ATGAC,BestGuess:Jun(bZIP)/FOS-ChIP": ["JUN"],
        "motif_1": [],
    }
    assert {name: names.named_by_motif(name) for name in cases} == cases


@pytest.mark.parametrize("title", ["vertebrates", "fly", "arabidopsis", "yeast", "pombe", "worm"])
def test_the_jaspar_set_is_the_one_whose_regulators_are_among_the_genes(title):
    symbols = {motif.name for motif in jaspar_sets()[title] if "::" not in motif.name}
    assert fitting_jaspar_set(names_of(*sorted(symbols))) == title


def test_genes_that_no_jaspar_set_fits_are_said_to_be_that(files):
    with pytest.raises(InputError, match="No set of JASPAR's motifs fits these genes"):
        grncore.build_prior(**files | {"motifs": None})


def test_a_table_says_whose_the_motifs_are(files, prior):
    nameless = dict(zip("xyz", toy.CONSENSUS.values(), strict=True))
    table = pd.DataFrame({"family": "bZIP", "TF": ["Alpha", "G001", "Gamma", "sym5"]})
    table["motif"] = ["M0", "M1", "M2", "M2"]
    given = files | {"motifs": Upload("motifs", toy.jaspar_text(nameless).encode())}
    other = grncore.build_prior(**given, motif_genes=table)
    pd.testing.assert_frame_equal(other.edges.query("regulator != 'G005'"), prior.edges)
    assert other.alike == {"G002": ("G005",), "G005": ("G002",)}
    assert "same sites as another (Gamma and sym5)" in other.notices[-1].text


HEADERS = {
    "plain": ("{symbol}", "{symbol}"),
    "bedtools": ("{symbol}::chr1:{n}-900(+)", "{symbol}"),
    "BioMart": ("ENST{n:011}|ENSG{n:011}|{symbol}|1|{n}", "ENSG{n:011}"),
    "Ensembl": ("ENST{n:011}.1 cdna gene:ENSG{n:011}.2 gene_symbol:{symbol}", "ENSG{n:011}.2"),
    "TAIR": ("AT1G{n:05} | Symbols: {symbol}, X{n} | chr1:{n}-900 FORWARD", "AT1G{n:05}"),
    "EPD": ("FP{n:06} {symbol}_1  :+U  EU:NC; range  -499 to   100.", "{symbol}"),
    "UCSC": ("hg38_refGene_{symbol} range=chr1:{n}-900 5'pad=0 strand=+", "{symbol}"),
    "UCSC's upstream": ("{symbol}_up_1000_chr1_{n}_f chr1:{n}-900", "{symbol}"),
}


def promoters_under(header):
    symbols = [*toy.CONSENSUS, *(f"sym{n}" for n in range(3, 30))]
    letters = [toy.random_dna(600, n) for n in range(30)]
    letters[7] = letters[7][:400] + toy.CONSENSUS["Alpha"] + letters[7][410:]
    records = {header.format(n=n, symbol=symbols[n]): letters[n] for n in range(30)}
    return Upload("promoters.fa", toy.fasta_text(records).encode())


@pytest.mark.parametrize("source", HEADERS)
def test_the_gene_is_found_in_each_kind_of_header(source, files):
    header, gene = HEADERS[source]
    prior = grncore.build_prior(promoters=promoters_under(header), motifs=files["motifs"])
    best = prior.sites.query("regulator_symbol == 'Alpha'").iloc[0]
    assert (best["target"], best["target_symbol"]) == (gene.format(n=7, symbol="sym7"), "sym7")
    assert best["site_distance"] == (-94 if source == "EPD" else -195)


def test_an_annotation_turns_transcripts_into_genes(files):
    rows = (
        toy.gff_row(g, "exon", f'gene_id "{g.symbol}"; transcript_id "NM_{g.Index:06}.3";')
        for g in toy.toy_genome()[1].itertuples()
    )
    prior = grncore.build_prior(
        promoters=promoters_under("NM_{n:06}_up_1000_chr1_{n}_f"),
        annotation=Upload("genes.gtf", "".join(rows).encode()),
        motifs=files["motifs"],
    )
    assert prior.edges.loc[0, ["regulator", "target"]].tolist() == ["Alpha", "sym7"]


def test_a_genome_is_not_taken_for_promoters(files):
    with pytest.raises(InputError, match="If this is a genome"):
        grncore.build_prior(promoters=files["genome"])


def test_a_regulator_need_not_be_among_the_promoters_if_the_user_names_it(files):
    promoters = promoters_under("gene{n}")
    table = pd.DataFrame({"motif": ["M0"], "gene": ["Omega"]})
    prior = grncore.build_prior(promoters=promoters, motifs=files["motifs"], motif_genes=table)
    assert prior.edges.loc[0, ["regulator", "target"]].tolist() == ["Omega", "gene7"]
    assert any(notice.warning and "2 of 3 motifs" in notice.text for notice in prior.notices)
    by_set = grncore.build_prior(promoters=promoters, motifs="pombe")
    assert "ste11" in set(by_set.edges["regulator"])
