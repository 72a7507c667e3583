"""Every public file loads in its role, with no option given."""

import pytest

from grncore.examples import EXAMPLES
from grncore.prepare import load
from grncore.read.aliases import read_aliases
from grncore.read.log import Log
from grncore.read.source import File
from tests.read.helpers import read_names, read_network, read_prior, refused


def shape(dataset):
    """Genes, regulators, samples, time steps, perturbations."""
    samples = dataset.samples
    counts = (dataset.genes, dataset.regulators, samples, samples.steps, samples.perturbations)
    return tuple(map(len, counts))


DREAM4_EDGES = {10: (15, 16, 15, 13, 12), 100: (176, 249, 195, 211, 193)}


@pytest.mark.parametrize("size", [10, 100])
@pytest.mark.parametrize("number", range(1, 6))
def test_dream4(public_data, size, number):
    folder = public_data / f"dream4/size{size}"
    files = sorted(folder.glob(f"insilico_size{size}_{number}_*"))
    study = load(files, gold=folder / f"DREAM4_GoldStandard_InSilico_Size{size}_{number}.tsv")
    series, samples = (5, 136) if size == 10 else (10, 411)
    assert shape(study.dataset) == (size, size, samples, 20 * series, 2 * size)
    assert len(set(study.dataset.samples.experiment)) == len(files)
    assert len(study.gold.pairs) == DREAM4_EDGES[size][number - 1]
    assert len(study.gold.pairs) + len(study.gold.non_pairs) == size * (size - 1)


@pytest.mark.parametrize(
    ("folder", "packed", "expected", "edges"),
    [
        ("bsubtilis", ".gz", (4218, 239, 266, 130, 0), 3148),
        ("dream4_net1_inferelator_layout", "", (100, 100, 421, 200, 200), 176),
    ],
)
def test_inferelator_layout(public_data, folder, packed, expected, edges):
    files = public_data / folder
    study = load(
        files / f"expression.tsv{packed}",
        samples=files / "meta_data.tsv",
        regulators=files / "tf_names.tsv",
        gold=files / f"gold_standard.tsv{packed}",
    )
    assert shape(study.dataset) == expected
    assert len(study.gold.pairs) == edges
    assert set(study.gold.pairs["regulator"]) <= set(study.dataset.regulators)


def test_the_square_gold_standard_is_the_right_way_round(public_data):
    matrix = read_prior(public_data / "dream4_net1_inferelator_layout/gold_standard.tsv")
    listed = read_prior(public_data / "dream4/size100/DREAM4_GoldStandard_InSilico_Size100_1.tsv")
    assert matrix.pairs.equals(listed.pairs)


@pytest.mark.parametrize(
    ("number", "genes", "regulators", "edges"),
    [(1, 1643, 195, 4012), (3, 4511, 334, 2066), (4, 5950, 333, 3940)],
)
def test_dream5(public_data, number, genes, regulators, edges):
    def file(name):
        return public_data / f"dream5/net{number}/net{number}_{name}"

    assert len(read_prior(file("gold_standard.tsv.gz")).pairs) == edges
    assert len(read_names(file("transcription_factors.tsv"))) == regulators
    assert len(read_aliases(File(file("gene_ids.tsv")), Log(""))) == genes
    entry = read_network(public_data / f"dream5/predictions/genie3_net{number}.txt.gz")
    assert entry.edge_count == 100_000
    if number != 4:
        dataset = load(file("expression_data.tsv.gz"), samples=file("chip_features.tsv")).dataset
        assert shape(dataset)[:3] == (genes, genes, 805)
        assert len(dataset.samples.steps) > 300
        assert {p.kind for p in dataset.samples.perturbations} == {"knockout", "overexpression"}


def test_irma(public_data):
    folder = public_data / "irma"
    study = load(sorted(folder.glob("*.tsv")), gold=folder / "irma_gold_signed.csv")
    assert shape(study.dataset) == (5, 5, 37, 35, 0)
    assert study.gold.pairs["sign"].abs().tolist() == [1] * 8


def test_beeline(public_data):
    folder = public_data / "formats/beeline_gsd"
    study = load(
        folder / "ExpressionData.csv",
        samples=folder / "PseudoTime.csv",
        gold=folder / "refNetwork.csv",
    )
    assert (shape(study.dataset), len(study.gold.pairs)) == ((19, 19, 2000, 1998, 0), 79)
    alone = load(folder / "ExpressionData.csv")
    assert not any("option orientation" in notice.text for notice in alone.notices)


@pytest.mark.parametrize(
    ("name", "genes", "samples"),
    [
        ("10x_pbmc68k_reduced.h5ad", 765, 700),
        ("GSE42872_series_matrix.txt.gz", 33297 - 1, 6),
        ("featureCounts.txt", 1378 - 352, 6),
    ],
)
def test_expression_formats_less_their_constant_genes(public_data, name, genes, samples):
    if name.endswith(".h5ad"):
        pytest.importorskip("anndata", reason="needs anndata")
    assert load(public_data / "formats" / name).dataset.expression.shape == (genes, samples)


def test_the_empty_geo_file_is_refused(public_data):
    with refused("GSE99709_series_matrix.txt.gz: The table is empty"):
        load(public_data / "formats/GSE99709_series_matrix.txt.gz")


@pytest.mark.parametrize(
    ("name", "edges", "repressing"),
    [
        ("collectri.csv", 43178, 5818),
        ("galFiltered.sif", 609, 0),
        ("string_interactions.tsv", 3456, 0),
        ("trrust_rawdata.human.tsv", 8427, 1715),
        ("network_tf_gene.txt", 4439, 1983),
    ],
)
def test_databases(public_data, name, edges, repressing):
    prior = read_prior(public_data / "formats" / name)
    assert (len(prior.pairs), (prior.pairs["sign"] < 0).sum()) == (edges, repressing)
    assert prior.non_edges.empty


def test_regulondb_is_a_prior_for_the_e_coli_example_and_a_human_database_is_not(public_data):
    expression = EXAMPLES["ecoli"].files["expression"]
    study = load(expression, prior=public_data / "formats/network_tf_gene.txt")
    assert study.prior.matrix(study.dataset.regulators, study.dataset.genes).strength.nnz > 3200
    with refused("Its genes are those of human"):
        load(expression, prior=public_data / "formats/trrust_rawdata.human.tsv")
