"""Groups of cells that differ in nothing but how deeply they were sequenced."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from benchmarks.cells.counts import Simulation, sequence
from grncore.analysis.groups import drawing
from grncore.numerics import activity_model

anndata = pytest.importorskip("anndata")


def two_groups(first, second, cells, deeper):
    random = np.random.default_rng(0)
    rates = first.cells(cells).rates, deeper * second.cells(cells, 1).rates
    counts = sparse.vstack([sequence(each, 0.5, random) for each in rates], format="csr")
    obs = pd.DataFrame({"group": np.repeat(["a", "b"], cells)}, [f"c{n}" for n in range(2 * cells)])
    table = anndata.AnnData(counts, obs, pd.DataFrame(index=first.genes))
    return grncore.load(table, regulators=first.regulators, prior=first.study.gold, organism="none")


def test_depth_makes_no_regulator_differ(monkeypatch):
    tissue = Simulation(1000, 30, tissue=True, seed=1)
    study = two_groups(tissue, tissue, 2000, 4)

    def effects():
        return grncore.activities(study, groups="group", reference="a").effects

    corrected = effects()
    assert corrected["fdr"].min() > 0.05 and corrected["t"].abs().max() < 4
    monkeypatch.setattr(activity_model, "LEVEL_TERMS", 1)
    assert (effects()["t"].abs() > 4).sum() >= 3, "or the correction is not what is tested"


def test_depth_makes_no_edge_differ_and_another_network_still_does(monkeypatch):
    one, other = (Simulation(150, 12, seed=seed) for seed in (1, 2))
    study = two_groups(one, one, 3000, 4)
    found = grncore.compare(study, groups="group")
    assert found.edges.empty and found.regulons.empty
    assert "differ in sequencing depth" in found.notices[0].text
    assert len(grncore.compare(two_groups(one, other, 6000, 2), groups="group").edges) > 10
    monkeypatch.setattr(drawing, "_alike_in_depth", lambda groups, _: groups)
    assert len(grncore.compare(study, groups="group").edges) > 10


def test_groups_of_like_depth_keep_all_their_cells():
    depths = np.random.default_rng(0).poisson(50, 5000)
    groups = np.split(np.arange(5000), [8, 100, 2000])
    matched = drawing._alike_in_depth(groups, depths)
    assert all(set(kept) == set(cells) for kept, cells in zip(matched, groups, strict=True))
