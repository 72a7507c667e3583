"""One made-up network in the layouts of peer tools and databases.

Its edges are, from the strongest: SOX2 activates ALB, SOX2 represses APOE, GATA1 activates FN1.
"""

from typing import NamedTuple

import pytest

from grncore.prepare import load
from tests.read.helpers import edges, upload
from tests.read.test_edge_cases import DATA

SIGNS = {("SOX2", "ALB"): 1, ("SOX2", "APOE"): -1, ("GATA1", "FN1"): 1}


class Sample(NamedTuple):
    text: str
    signed: bool = False
    ranked: bool = False
    undirected: bool = False


def tabs(*lines):
    return "".join(line.replace(" | ", "\t") + "\n" for line in lines)


SAMPLES = {
    "ARACNe3": Sample(
        tabs(
            "regulator.values | target.values | mi.values | scc.values | count.values | "
            "log.p.values",
            "SOX2 | ALB | 0.9 | 0.8 | 5 | -30.5",
            "SOX2 | APOE | 0.5 | -0.6 | 5 | -30.5",
            "GATA1 | FN1 | 0.2 | 0.3 | 2 | -4.1",
        ),
        signed=True,
        ranked=True,
    ),
    "ChEA3": Sample(
        tabs(
            "Query Name | Rank | TF | Score | Library | Overlapping_Genes",
            "query | 1 | SOX2 | 4.5 | ARCHS4 Coexpression,3 | ALB,APOE",
            "query | 2 | GATA1 | 31.0 | ARCHS4 Coexpression,40 | FN1",
        )
    ),
    "VIPER": Sample(
        tabs(
            "Regulator | Target | MoA | likelihood",
            "SOX2 | ALB | 0.97 | 0.9",
            "SOX2 | APOE | -0.41 | 0.5",
            "GATA1 | FN1 | 0.99 | 0.2",
        ),
        signed=True,
        ranked=True,
    ),
    "SCENIC+": Sample(
        ",TF,is_extended,Region,Gene,R2G_importance,R2G_rho,TF2G_importance,TF2G_regulation,TF2G_rho\n"
        "0,SOX2,False,chr4:1-500,ALB,0.01,0.2,3.1,1,0.6\n"
        "1,SOX2,False,chr19:1-500,APOE,0.05,0.3,1.4,-1,-0.3\n"
        "2,GATA1,True,chr2:1-500,FN1,0.09,0.1,0.6,1,0.2\n",
        signed=True,
        ranked=True,
    ),
    "SCENIC in R": Sample(
        tabs(
            "TF | gene | highConfAnnot | nMotifs | bestMotif | NES | CoexWeight | spearCor",
            "SOX2 | ALB | TRUE | 3 | m1 | 3.2 | 0.09 | 0.5",
            "SOX2 | APOE | FALSE | 9 | m2 | 4.4 | 0.05 | 0.3",
            "GATA1 | FN1 | TRUE | 1 | m3 | 5.1 | 0.02 | 0.2",
        ),
        ranked=True,
    ),
    "pySCENIC's adjacencies": Sample(
        "TF,target,importance,regulation,rho\n"
        "SOX2,ALB,31.5,1,0.2\nSOX2,APOE,12.25,-1,-0.4\nGATA1,FN1,3.5,1,0.6\n",
        signed=True,
        ranked=True,
    ),
    "GENIE3 in R": Sample(
        '"regulatoryGene" "targetGene" "weight"\n'
        '"17" "SOX2" "ALB" 0.3\n"4" "SOX2" "APOE" 0.2\n"9" "GATA1" "FN1" 0.1\n',
        ranked=True,
    ),
    "Pando": Sample(
        "tf,target,region,term,estimate,std_err,statistic,pval,padj,corr\n"
        "SOX2,ALB,chr4-1-500,chr4_1_500:SOX2,0.9,0.04,9.1,1e-19,2e-18,0.12\n"
        "SOX2,APOE,chr19-1-500,chr19_1_500:SOX2,-0.5,0.1,-5,1e-6,1e-5,0.3\n"
        "GATA1,FN1,chr2-1-500,chr2_1_500:GATA1,0.2,0.1,2,0.04,0.2,0.4\n",
        signed=True,
        ranked=True,
    ),
    "FigR": Sample(
        "DORC,Motif,Enrichment.Z,Enrichment.P,Enrichment.log10P,Corr.log10P,Score\n"
        "ALB,SOX2,3.1,0.002,2.7,2.5,2.2\nAPOE,SOX2,2.4,0.02,1.7,-2,-1.5\nFN1,GATA1,2,0.05,1.3,1,0.8\n",
        signed=True,
        ranked=True,
    ),
    "TFLink": Sample(
        tabs(
            "UniprotID.TF | UniprotID.Target | NCBI.GeneID.TF | NCBI.GeneID.Target | Name.TF | "
            "Name.Target | Detection.method | PubmedID | Organism | Source.database | "
            "Small-scale.evidence",
            "P48431 | P02768 | 6657 | 213 | SOX2 | ALB | ChIP | 1;2 | Homo sapiens | GTRD | No",
            "P48431 | P02649 | 6657 | 348 | SOX2 | APOE | ChIP | 3 | Homo sapiens | GTRD | Yes",
            "P15976 | P02751 | 2623 | 2335 | GATA1 | FN1 | ChIP | 4 | Homo sapiens | ReMap | No",
        )
    ),
    "SIGNOR": Sample(
        tabs(
            "ENTITYA | TYPEA | IDA | DATABASEA | ENTITYB | TYPEB | IDB | DATABASEB | EFFECT | "
            "MECHANISM | TAX_ID | PMID | DIRECT",
            *(
                f"{a} | protein | P1 | UNIPROT | {b} | protein | P2 | UNIPROT | {effect}-regulates "
                f"quantity by {how} | transcriptional regulation | 9606 | 123 | NO"
                for a, b, effect, how in [
                    ("SOX2", "ALB", "up", "expression"),
                    ("SOX2", "APOE", "down", "repression"),
                    ("GATA1", "FN1", "up", "expression"),
                ]
            ),
        ),
        signed=True,
    ),
    "BioGRID": Sample(
        tabs(
            "#BioGRID Interaction ID | Entrez Gene Interactor A | Entrez Gene Interactor B | "
            "Systematic Name Interactor A | Systematic Name Interactor B | "
            "Official Symbol Interactor A | Official Symbol Interactor B | Throughput | Score",
            "103 | 6657 | 213 | - | - | SOX2 | ALB | Low Throughput | -",
            "117 | 348 | 6657 | - | - | APOE | SOX2 | High Throughput | -0.2",
            "183 | 2623 | 2335 | - | - | GATA1 | FN1 | High Throughput | 310",
        ),
        undirected=True,
    ),
    "YEASTRACT": Sample("SOX2;ALB\nSOX2;APOE\nGATA1;FN1\n"),
    "Cytoscape's edge table": Sample(
        '"interaction","name","selected","shared interaction","shared name"\n'
        + "".join(
            f'"{how}","{a} ({how}) {b}","false","{how}","{a} ({how}) {b}"\n'
            for (a, b), how in zip(SIGNS, ["activates", "represses", "activates"], strict=True)
        ),
        signed=True,
    ),
}


@pytest.mark.parametrize("tool", SAMPLES)
def test_a_layout_reads_as_a_prior_and_as_a_ranking(tool):
    sample = SAMPLES[tool]
    right = {pair: sign * sample.signed for pair, sign in SIGNS.items()}
    right |= {pair[::-1]: 0 for pair in SIGNS if sample.undirected}
    study = load(DATA, prior=upload(sample.text), network=upload(sample.text))
    ranking = study.outside.edges().set_index(["regulator", "target"])
    assert study.prior.non_edges.empty
    for found in (edges(study.prior), dict(ranking[["score", "sign"]].iterrows())):
        assert {pair: list(values)[1] for pair, values in found.items()} == right
        first, second, third = (next(iter(found[pair])) for pair in SIGNS)
        assert first > second > third if sample.ranked else first == second == third


def test_chip_atlas_names_its_regulator_in_the_header():
    text = tabs(
        "Target_genes | SOX2|Average | SRX1|hESC | SRX2|NPC | STRING",
        "ALB | 800.5 | 1601 | 0 | 0",
        "APOE | 400.25 | 0 | 800 | 410",
    )
    found = edges(load(DATA, prior=upload(text)).prior)
    assert found == {("SOX2", "ALB"): (1, 0), ("SOX2", "APOE"): (0.5, 0)}


def test_mirtarbase():
    text = tabs(
        "miRTarBase ID | miRNA | Species (miRNA) | Target Gene | Target Gene (Entrez Gene ID) | "
        "Species (Target Gene) | Experiments | Support Type | References (PMID)",
        "MIRT1 | hsa-miR-20a-5p | Homo sapiens | ALB | 213 | Homo sapiens | qPCR | MTI | 1",
        "MIRT2 | hsa-miR-20a-5p | Homo sapiens | FN1 | 2335 | Homo sapiens | qPCR | MTI | 2",
    )
    found = edges(load(DATA, prior=upload(text)).prior)
    assert set(found) == {("hsa-miR-20a-5p", "ALB"), ("hsa-miR-20a-5p", "FN1")}


LISTS = {
    "AnimalTFDB": tabs(
        "Species | Symbol | Ensembl | Family | Protein | Entrez_ID",
        "Homo_sapiens | SOX2 | ENSG00000181449 | HMG | ENSP00000323588; | 6657",
        "Homo_sapiens | GATA1 | ENSG00000102145 | zf-GATA | ENSP00000365858; | 2623",
    ),
    "cisTarget's motif annotations": tabs(
        "#motif_id | motif_name | motif_description | source_name | source_version | gene_name | "
        "motif_similarity_qvalue",
        "bergman__Abd-B | Abd-B | Abd-B | bergman | 1.1 | SOX2 | 0.0006",
        "jaspar__MA0035.4 | MA0035.4 | GATA1 | jaspar | 2020 | GATA1 | 0",
    ),
}


@pytest.mark.parametrize("source", LISTS)
def test_a_list_of_regulators(source):
    assert load(DATA, regulators=upload(LISTS[source])).dataset.regulators == ("GATA1", "SOX2")


@pytest.mark.parametrize(
    "text",
    [
        "{0}\tregulates\t{1}\tmotif\tAth\t-\t-",  # PlantRegMap
        "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\n{0}\tcontrols-expression-of\t{1}",
        "motif_id\tmotif_alt_id\tsequence_name\tstrand\tscore\tp-value\tmatched_sequence\n"
        "MA1\t{0}\t{1}\t-\t12.5\t1e-5\tACGT",
        "TF,Gene,Mean Expr.,FC,Log2FC,P_value\n{0},{1},1.5,0.25,-2,0.001",
        "TF,target,motif_score\n{0},{1},-3.5",
    ],
)
def test_further_columns_add_no_target_and_no_sign(text):
    *header, row = text.split("\n")
    lines = header + [row.format(*pair) for pair in SIGNS]
    assert edges(load(DATA, prior=upload("\n".join(lines))).prior) == dict.fromkeys(SIGNS, (1, 0))
