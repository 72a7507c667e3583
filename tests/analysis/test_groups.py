from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import grncore
from benchmarks.activities.error_rates import simulate
from grncore.analysis.groups.grouping import make_groups
from grncore.analysis.groups.selection import select
from grncore.model import Samples
from grncore.model.dataset import changed
from grncore.model.labels import group_labels
from grncore.numerics.coexpression import Design, differences


def draw(seed=0, **design):
    return simulate(np.random.default_rng(seed), **design)


def reported(study, how):
    return set(grncore.activities(study, **how).effects.query("fdr <= 0.05")["regulator"])


def samples_with(**columns):
    table = pd.DataFrame(columns)
    return replace(Samples.build([f"s{row}" for row in table.index]), table=table)


def test_three_against_three_find_a_planted_shift_and_name_its_drivers():
    study, how = draw(donors=3, shift=8)
    effects = grncore.activities(study, **how).effects
    top, targets = effects.iloc[0], study.prior.pairs.query("regulator == 'g000'")["target"]
    assert (top["regulator"], top["group"], top["reference"]) == ("g000", "b", "a")
    assert top["fdr"] < 0.05 and top["replicates"] == 3
    assert len(set(top["drivers"].split(", ")) & set(targets)) == 5
    scores = grncore.activities(study).scores.loc["g000"]
    assert top["effect"] == pytest.approx(scores[1::2].mean() - scores[::2].mean(), rel=1e-4)


def test_cells_of_one_donor_are_not_independent_unless_the_user_says_so():
    runs = [draw(seed, donors=4, cells=30) for seed in range(10)]
    assert sum(bool(reported(study, how)) for study, how in runs) <= 1
    study, how = runs[0]
    by_donor, by_cell = (grncore.activities(study, **how, unit=u).effects for u in ("auto", None))
    assert set(by_donor["replicates"]) == {4} and set(by_cell["replicates"]) == {120}
    assert by_cell["t"].abs().median() > 2 * by_donor["t"].abs().median()
    assert "g000" in reported(*draw(donors=4, cells=30, shift=4))


def test_donors_in_both_groups_are_compared_with_themselves():
    study, how = draw(donors=4, cells=100, paired=True, shift=0.8)
    assert "g000" in reported(study, how)
    table = study.dataset.sample_table
    assert "g000" not in reported(study, how | {"unit": table["donor"] + table["group"]})


def test_one_donor_a_group_has_effects_but_no_p():
    study, how = draw(donors=1, cells=20)
    found = grncore.activities(study, **how)
    assert found.effects["effect"].notna().all() and found.effects["fdr"].isna().all()
    assert found.notices[-1].warning and "cannot be told apart" in found.notices[-1].text
    assert found.answer.startswith("b against a: Not tested.")


def test_labels_of_any_kind():
    samples = samples_with(
        dose=[10.0, 2.0, np.nan] * 6, strain=["ko", "", None] * 6, age=np.arange(18) / 3
    )
    dose = make_groups(samples, "dose", reference="2")
    assert (dose.names, dose.against, dose.codes[:3].tolist()) == (("2", "10"), "2", [1, 0, -1])
    assert make_groups(samples, "dose", reference="(blank)").codes.min() == 0
    assert make_groups(samples, "strain").names == ("ko", "(blank)")
    assert make_groups(samples, "strain", reference="ko").against == "ko"
    assert make_groups(samples, "age").codes.tolist() == [0] * 6 + [1] * 6 + [2] * 6
    assert list(group_labels(samples, {"s1": "x", "s0": "y"})[0][:3]) == ["y", "x", "(blank)"]


def test_z_is_fishers_on_normal_values():
    rng, codes = np.random.default_rng(0), np.arange(4000) % 2
    values = rng.normal(size=(4000, 6))
    values[codes == 1, 3] += 0.3 * values[codes == 1, 0]
    design = Design(values.astype("f"), np.array([0, 1]), np.ones((2, 6), "f"), 2, 0)
    (found,) = differences(design, codes)
    expected = np.array([np.corrcoef(values[codes == code].T)[:2] for code in (1, 0)])
    np.testing.assert_allclose(found.correlations, expected, atol=1e-4)
    z = -np.diff(np.arctanh(expected[..., 2:]), axis=0)[0] / np.sqrt(2 / 1997)
    np.testing.assert_allclose(found.z[:, 2:], z, rtol=0.08, atol=0.01)


def test_a_lost_regulon_is_found_and_little_else():
    study, how = draw(donors=100, rewired=True)
    found = grncore.compare(study, **how)
    assert len(found.edges) >= 6 and found.edges["fdr"].max() <= 0.05
    assert (found.edges["in_prior"] & (found.edges["regulator"] == "g000")).mean() > 0.8
    assert found.regulons.iloc[0][["regulator", "group"]].tolist() == ["g000", "b"]
    assert grncore.compare(study, threads=1, **how).edges.equals(found.edges)


def test_a_change_of_levels_is_no_change_of_edges():
    found = []
    for seed in range(8):
        study, how = draw(seed, donors=30)
        shifts = np.outer(np.random.default_rng(seed).normal(0, 4, 300), np.arange(60) % 2)
        shifted = changed(study.dataset, expression=study.dataset.expression + shifts)
        found.append(grncore.compare(shifted, **how))
    assert sum(len(run.edges) + len(run.regulons) > 0 for run in found) <= 1


@pytest.mark.parametrize("is_paired", [False, True])
def test_a_donors_cells_are_shuffled_together(is_paired):
    study, _ = draw(donors=6, cells=5, paired=is_paired)
    rng = np.random.default_rng(0)
    groups = make_groups(study.dataset.samples, "group")
    design = grncore.Design("group", unit="donor")
    chosen, _ = select(study.dataset, None, design, groups, 10**5, rng, None)
    codes = pd.Series(chosen.shuffled(rng))
    assert (codes != chosen.codes).any() and codes.sum() == 30
    assert (codes.groupby(chosen.blocks).nunique() == 1).all()
    assert codes.groupby(chosen.strata[chosen.blocks]).mean().tolist() == [0.5] * (
        6 if is_paired else 1
    )


@pytest.mark.parametrize(
    ("design", "message"),
    [({"donors": 3}, "fewer than 6 samples"), ({"donors": 3, "cells": 20}, "too few independent")],
)
def test_too_little_to_compare_says_so_and_reports_nothing(design, message):
    study, how = draw(**design, rewired=True)
    found = grncore.compare(study, **how)
    assert not found.tested and "0 edges" not in " ".join(notice.text for notice in found.notices)
    assert found.edges.empty and {"regulator", "target", "group", "fdr"} <= set(found.edges)
    assert any(notice.warning and message in notice.text for notice in found.notices)


def test_past_the_limit_the_most_variable_genes_are_compared():
    study, how = draw(donors=10)
    texts = [notice.text for notice in grncore.compare(study, max_pairs=2000, **how).notices]
    assert any("20 regulators × 100 genes, the most variable of 300" in text for text in texts)
