from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import grncore
from benchmarks.activities import signatures
from grncore.model import Contrasts, InputError, Prior
from grncore.numerics.listed_targets import evidence, surprise
from grncore.read.source import Pasted, Upload

GENES = [f"g{number:04}" for number in range(2000)]


@cache
def prior(regulators=40):
    rng = np.random.default_rng(0)
    rows = [
        (f"tf{number}", target, -1 if number == 2 else 1)
        for number in range(regulators)
        for target in rng.choice(GENES, 30, replace=False)
    ]
    return Prior(pd.DataFrame(rows, columns=["regulator", "target", "sign"]))


def targets(regulator):
    return prior().pairs.query("regulator == @regulator")["target"].tolist()


def results():
    """The targets of tf0 and of the repressor tf2 rise, and those of tf1 fall."""
    t = pd.Series(np.random.default_rng(1).normal(size=len(GENES)), GENES)
    t[targets("tf0") + targets("tf2")] += 4
    t[targets("tf1")] -= 4
    return pd.DataFrame({"logFC": t / 4, "t": t, "P.Value": 2 * stats.norm.sf(t.abs())})


def hits(found):
    table = found.effects.query("fdr < 0.05")
    return dict(zip(table["regulator"], np.sign(table["effect"]), strict=True))


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ("t == t", {"tf0": 1, "tf1": -1, "tf2": -1}),
        ("`P.Value` < 0.01", {"tf0": 1, "tf1": -1, "tf2": -1}),
        ("abs(logFC) > 0.25", {"tf0": 1, "tf1": -1, "tf2": -1}),
        ("t > 2", {"tf0": 1, "tf2": -1}),
        ("t > 0", {"tf0": 1, "tf2": -1}),
        ("t < -2", {"tf1": -1}),
    ],
)
def test_a_table_gives_the_same_directions_however_it_was_filtered(kept, expected):
    table = results().query(kept)
    assert grncore.load(table).contrasts.complete == (kept == "t == t",)
    assert hits(grncore.activities(table, prior())) == expected


def test_no_activator_falls_in_a_table_of_genes_that_rose():
    for regulators in (3, 40):
        scores = grncore.activities(results().query("t > 2"), prior(regulators)).scores
        assert (scores.drop("tf2") >= 0).all(axis=None) and scores.loc["tf0"].item() > 5


def test_a_regulon_that_leads_among_unchanged_genes_is_no_hit():
    found = grncore.activities(results().assign(**{"P.Value": 0.2}), prior())
    assert not hits(found) and found.scores.iloc[:, 0].idxmax() == "tf0"
    untested = grncore.activities(results()[["logFC"]], prior())
    assert untested.effects["p"].isna().all() and "not tested" in untested.notices[-1].text


@pytest.mark.parametrize("background", [None, GENES])
def test_a_list_ranks_its_regulator_first_whatever_the_sign(background, tmp_path):
    listed = targets("tf2")[:12] + GENES[::50]
    (path := tmp_path / "hits.txt").write_text("\n".join(name.upper() for name in listed))
    pasted = Pasted("Pasted", f"{', '.join(listed[:7])}\n{' '.join(listed[7:])}".encode())
    for genes in (listed, path, pasted):
        found = grncore.activities(genes=genes, background=background, prior=prior())
        assert hits(found) == {"tf2": 1} and found.effects["regulator"][0] == "tf2"
        assert set(found.effects["drivers"][0].lower().split(", ")) <= set(targets("tf2"))


def test_a_small_prior_is_tested_only_against_a_background():
    listed = targets("tf0")[:10] + GENES[::50]
    alone = grncore.activities(genes=listed, prior=prior(1))
    assert alone.effects["p"].isna().all() and "background" in alone.notices[-1].text
    assert hits(grncore.activities(genes=listed, background=GENES, prior=prior(1))) == {"tf0": 1}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"genes": ["x", "y"], "background": GENES}, "None of its genes is in the background"),
        ({"genes": GENES[:9], "background": GENES[:10]}, "Most of its genes are on the list"),
        ({"genes": GENES[:9], "data": results()}, "in the place of expression"),
        ({"genes": ["x", "y"]}, "None of these genes is a target"),
    ],
)
def test_a_list_that_cannot_be_scored_names_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        grncore.activities(prior=prior(), **given)


def test_genes_in_a_second_column_are_not_lost():
    two = Upload("two.csv", b"up,down\na,b\nc,d\n")
    with pytest.raises(InputError, match="genes in several columns"):
        grncore.activities(genes=two, prior=[("tf", gene) for gene in "abcd"])


def test_the_tail_is_near_the_exact_one():
    sizes, shared = np.array([5, 5, 20, 100, 400]), np.array([2, 5, 4, 9, 30])
    regulons = sparse.csr_array(sparse.block_diag([np.ones((size, 1)) for size in sizes]))
    values = np.concatenate([np.arange(n) < k for n, k in zip(sizes, shared, strict=True)])
    z = surprise(regulons, values.astype(float), np.full(len(values), 0.02))
    exact = stats.binom.sf(shared - 1, sizes, 0.02)
    assert (np.abs(np.log10(stats.norm.sf(z) / exact)) < 0.6).all()


def test_the_evidence_is_a_ratio_of_binomial_likelihoods():
    listed, odds = np.arange(50) < 9, 0.05 / 0.95 * np.exp([0.5, 1.5, 3])
    ratios = stats.binom.pmf(9, 50, odds / (1 + odds)) / stats.binom.pmf(9, 50, 0.05)
    found = evidence(sparse.csr_array(np.ones((50, 1))), listed, np.full(50, 0.05))
    assert found == pytest.approx([np.log1p(ratios @ np.exp([0, -4, -6]))])


def test_grades_count_in_tables_and_in_lists():
    own = targets("tf0")
    rows = [("good", gene, 1 if gene in own else 0.1) for gene in {*own, *GENES[:60]}]
    rows += [("poor", gene, 1.1 - grade) for _, gene, grade in rows]
    graded = Prior(pd.DataFrame(rows, columns=["regulator", "target", "confidence"]))
    for source in ({"data": results()}, {"genes": own + GENES[::50], "background": GENES}):
        scores = grncore.activities(prior=graded, **source).scores.iloc[:, 0]
        assert scores["good"] > 3 * abs(scores["poor"])


def test_a_motif_s_grades_count_by_their_squares():
    edges = pd.DataFrame({"regulator": "tf", "target": GENES[:2], "confidence": [0.8, 0.4]})
    for evidence_of_edges, ratio in (("motifs", 4), ("peaks", 2)):
        graded = Prior(edges.assign(evidence=evidence_of_edges))
        strong, weak = grncore.activities(results(), graded).regulons["weight"]
        assert strong / weak == pytest.approx(ratio)


def test_thin_regulons_are_left_out_of_a_large_prior_only():
    thin = [("thin", gene) for gene in targets("tf0")[:3]]
    for regulators, is_scored in ((40, True), (120, False)):
        scores = grncore.activities(results(), prior(regulators).with_edges(thin)).scores
        assert ("thin" in scores.index) == is_scored


def test_a_regulator_that_shares_targets_with_the_one_that_moved_is_a_bystander():
    shared = [("near", gene) for gene in targets("tf0")[:15] + GENES[:15]]
    t = results()["t"] + 4 * results().index.isin(targets("tf0"))
    contrasts = Contrasts(tuple(GENES), ("test",), t.to_numpy()[:, None])
    scores = grncore.activities(contrasts, prior().with_edges(shared)).scores["test"]
    assert abs(scores["near"]) < scores["tf0"] / 10


def test_a_planted_regulon_of_collectri_brings_at_most_two_others(public_data):
    found = signatures.planted("TP53", 2).query("fdr < 0.05")
    assert "TP53" in found.index and len(found) <= 3


@pytest.mark.parametrize("as_list", [False, True])
def test_a_regulator_list_narrows_the_answer_and_changes_no_score(as_list, tmp_path):
    given = {"genes": targets("tf0")} if as_list else {"expression": results()}
    every = grncore.activities(grncore.load(**given, prior=prior())).effects.set_index("regulator")
    study = grncore.load(**given, prior=prior(), regulators=["tf0", "tf7"])
    grncore.save(study, tmp_path / "study.grncore")
    found = grncore.activities(tmp_path / "study.grncore")
    assert set(found.scores.index) == set(found.regulons["regulator"]) == {"tf0", "tf7"}
    own = found.effects.set_index("regulator")[["effect", "p"]]
    pd.testing.assert_frame_equal(own, every.loc[["tf0", "tf7"], ["effect", "p"]])
    with pytest.raises(InputError, match="None of the listed regulators"):
        grncore.activities(study, regulators=targets("tf0")[:2])
