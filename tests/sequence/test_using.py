"""A built prior in a file, in a study and in a project."""

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore import InputError
from grncore.cli import main
from grncore.plots.sites import letter_heights, site_distances
from tests.sequence import toy

COUNTS, SAMPLES = toy.toy_counts()


@pytest.mark.parametrize("extension", ["tsv", "csv", "xlsx"])
def test_a_saved_prior_reads_back_whole(extension, prior, tmp_path):
    grncore.save(prior, path := tmp_path / f"motifs.{extension}")
    by_id = COUNTS.set_axis(toy.toy_genome()[1]["id"])
    again = grncore.load(by_id, prior=path).prior
    pd.testing.assert_frame_equal(again.edges, prior.edges)
    np.testing.assert_allclose(again.motifs["M1"], prior.motifs["M1"], atol=0.005)


def test_it_fits_counts_by_symbol_and_outlasts_a_project(prior, tmp_path):
    study = grncore.load(COUNTS, prior=prior)
    assert study.prior.edges["target"].tolist() == prior.edges["target_symbol"].tolist()
    assert study.dataset.regulators == tuple(toy.CONSENSUS)
    grncore.save(study, tmp_path / "study.grncore")
    again = grncore.load(tmp_path / "study.grncore").prior
    pd.testing.assert_frame_equal(again.sites, study.prior.sites)
    assert again.motifs.keys() == prior.motifs.keys()


def test_counts_of_other_genes_are_refused(prior):
    with pytest.raises(InputError, match="Almost none of its targets"):
        grncore.load(COUNTS.rename(index="other-{}".format), prior=prior)


def test_the_command_writes_what_the_function_gives(files, prior, tmp_path):
    options = [text for role, path in files.items() for text in (f"--{role}", str(path))]
    with pytest.raises(SystemExit, match="0"):
        main(["build-prior", *options, "--out", str(tmp_path / "prior.tsv")])
    table = pd.read_table(tmp_path / "prior.tsv")
    assert list(table.columns[:3]) == ["regulator", "target", "score"]
    assert table["score"].tolist() == prior.edges["confidence"].tolist()


def test_the_command_takes_several_files_after_peaks(files, tmp_path):
    for name in ("Alpha", "unnamed"):
        (tmp_path / f"{name}.bed").write_text("chr1\t3600\t3700\n")
    peaks = ["--peaks", str(tmp_path / "Alpha.bed"), f"Beta={tmp_path / 'unnamed.bed'}"]
    rest = ["--annotation", str(files["annotation"]), "--out", str(tmp_path / "prior.tsv")]
    with pytest.raises(SystemExit, match="0"):
        main(["build-prior", *peaks, *rest])
    assert set(pd.read_table(tmp_path / "prior.tsv")["regulator_symbol"]) == {"Alpha", "Beta"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give a genome"),
        ({"genome": "a", "promoters": "b"}, "one of these at a time"),
        ({"genome": "a"}, "An annotation must say"),
        ({"promoters": "a", "open_regions": "b"}, "need a genome"),
        ({"peaks": "a", "motifs": "b"}, "uses no motifs"),
    ],
)
def test_files_that_do_not_go_together_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        grncore.build_prior(**given)


def test_yeasts_own_prior_has_gal4_at_its_known_sites():
    genes = ["GAL4", "GAL1", "GAL7", "GAL10", "ACT1", "PHO5"]
    data = pd.DataFrame(np.random.default_rng(0).normal(8, size=(6, 4)), genes, list("abcd"))
    prior = grncore.load(data, prior="yeast-motifs", organism="yeast").prior
    best = prior.sites.query("regulator == 'GAL4'").head(8).set_index("target")["site_sequence"]
    assert best[["GAL1", "GAL10", "GAL7"]].str.contains("CG.{12}C").all()
    assert "JASPAR" in prior.references[0].citation


def test_a_logo_has_two_bits_for_a_fixed_base_and_none_for_any():
    heights = letter_heights(np.array([[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0.25] * 4]))
    np.testing.assert_allclose(heights, [[2, 0, 0, 0], [0.5, 0, 0.5, 0], [0] * 4], atol=1e-6)
    edge = pd.Series({"site_distance": -20.0, "other_sites": "[-310 95]"})
    assert site_distances(edge) == [-20, -310, 95]


@pytest.mark.parametrize(
    "how",
    [
        {"method": "bbsr", "g": 1000},
        {"method": "bbsr", "g": 1, "activities": True},
        {"method": "men", "theta": 0.05},
    ],
)
def test_the_papers_methods_trust_a_faint_match_less_than_a_certain_one(how):
    """Each regulator is given all the others' targets too, but faintly."""
    genes = toy.toy_genome()[1].dropna()
    edges = genes.merge(pd.Series(list(toy.CONSENSUS), name="listed"), how="cross")
    is_true = edges["regulator"] == edges["listed"]
    edges = edges.assign(regulator=edges["listed"], target=edges["symbol"], evidence="motifs")
    areas = []
    for grades in (np.where(is_true, 0.9, 0.1), 1.0):
        prior = grncore.Prior(edges.assign(confidence=grades))
        network = grncore.infer(COUNTS.iloc[:, :6], prior, bootstraps=3, **how)
        areas.append(grncore.score(network, grncore.Prior(edges[is_true])).aupr)
    assert areas[0] > areas[1] + 0.05, areas


def test_regulators_with_one_motif_are_parted_by_expression_and_said_to_be_alike(files):
    table = pd.DataFrame({"motif": ["M1", "M1"], "gene": ["Beta", "sym5"]})
    study = grncore.load(COUNTS, prior=grncore.build_prior(**files, motif_genes=table))
    targets = grncore.new_targets(study, grncore.infer(study), ["Beta", "sym5"], top=10)
    said = targets[["regulator", "site_sequence", "alike_motifs"]].drop_duplicates()
    assert said.to_numpy().tolist() == [["Beta", toy.CONSENSUS["Beta"], "sym5"]]
