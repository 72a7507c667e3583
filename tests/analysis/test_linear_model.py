"""The test beyond the replicates, against the stored output of limma 3.54."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from grncore.analysis.activities import effects, replicates
from grncore.analysis.activities.result import Activities
from grncore.api.groups import with_design
from grncore.model import Dataset, Design, Samples

FOLDER = Path(__file__).parent / "limma"
DESIGNS = {
    "groups": Design("group", "a"),
    "pairs": Design("group", "a", unit="donor"),
    "covariates": Design("group", "a", adjust=("batch", "age")),
    "interaction": Design("group", "a", interaction="genotype"),
    "trend": Design(trend="time"),
    "partial pairs": Design("group", "a", unit="partner"),
}


def as_activities(values, table):
    """Each regulator has one target, whose values are its activities."""
    samples = replace(Samples.build(values.columns), table=table)
    dataset = Dataset(tuple(values.index), values.to_numpy(), samples)
    edges = {"regulator": values.index, "target": values.index, "weight": 1.0, "prior_sign": 1}
    scores = values.rename_axis("regulator")
    return Activities(scores, pd.DataFrame(edges), dataset=dataset, _gene_factors=np.ones(30))


@pytest.fixture
def stored(monkeypatch):
    monkeypatch.setattr(effects, "beyond_others", lambda terms, _: np.zeros(len(terms)))
    monkeypatch.setattr(effects, "beyond_stronger", lambda p, *_: (p, np.full(len(p), -1)))
    return (pd.read_csv(FOLDER / name, index_col=0) for name in ("values.csv", "samples.csv"))


@pytest.mark.parametrize("name", DESIGNS)
def test_effects_and_p_values_are_limmas(name, stored, monkeypatch):
    monkeypatch.setattr(replicates, "shared_correlation", lambda *_: 0.4)
    if name in ("covariates", "partial pairs"):  # limma has no guard for unbalanced designs
        monkeypatch.setattr(replicates, "FEW_REPLICATES", 0)
    values, table = stored
    expected = pd.read_csv(FOLDER / "results.csv").query("design == @name")
    found = with_design(as_activities(values, table), DESIGNS[name]).effects
    found = found.set_index("regulator").loc[values.index]
    np.testing.assert_allclose(found["p"], expected["p"], rtol=1e-3)
    if name != "trend":
        np.testing.assert_allclose(found["effect"], expected["effect"], atol=1e-4)


def test_a_units_cells_count_as_their_mean_whatever_their_types(stored):
    values, table = stored
    rng, rows = np.random.default_rng(0), np.repeat(np.arange(16), 4)
    is_b = np.where(table["group"].iloc[rows] == "b", [1, 1, 1, 0] * 16, [1, 0, 0, 0] * 16)
    cells = values.iloc[:, rows] + np.outer(rng.normal(0, 5, 30), is_b)
    cells.columns = [f"c{number}" for number in range(64)]
    described = table.iloc[rows].assign(type=np.where(is_b, "B", "T"))
    design = Design("group", "a", unit="donor", adjust=("type",))
    found = with_design(as_activities(cells, described), design).effects
    expected = with_design(as_activities(values, table), DESIGNS["pairs"]).effects
    np.testing.assert_allclose(found[["effect", "p"]], expected[["effect", "p"]], atol=1e-4)


def test_an_outlier_in_a_small_group_does_not_hide_in_a_large_groups_variance(stored):
    values, table = stored
    values.iloc[0] = [30, 0, 1, *np.random.default_rng(0).normal(size=13)]
    table["group"] = ["b"] * 3 + ["a"] * 13
    found = with_design(as_activities(values, table), DESIGNS["groups"]).effects
    assert found.set_index("regulator").loc["r1", "p"] > 0.1
