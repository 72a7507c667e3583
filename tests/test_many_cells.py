"""Many sparse cells: summed over in blocks, in memory or from disk."""

import shutil
import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from benchmarks.cells.counts import Simulation
from grncore.analysis.activities import estimate, replicates
from grncore.analysis.reasons import explain
from grncore.api.groups import with_design
from grncore.cli import main
from grncore.evaluate.prior_audit import INCONCLUSIVE
from grncore.methods import infer
from grncore.methods.shared import cells as cell_summary
from grncore.model import Dataset, InputError, Samples, limits
from grncore.model.disk_matrix import DiskMatrix
from grncore.numerics import cell_sums
from grncore.numerics.cell_types import fit_cell_types
from grncore.numerics.components import principal_components
from grncore.numerics.rows import dense
from grncore.plots.regulator import activity_against_rna
from grncore.project.archive import Project, project_bytes, read_project
from grncore.read import Upload
from grncore.read.expression import annotated
from grncore.runtime.cache import Cache, size_in_bytes
from grncore.runtime.runner import Cancelled, Run

anndata = pytest.importorskip("anndata")
CELLS = 13_000


@pytest.fixture(scope="module")
def simulation():
    return Simulation(150, 12, tissue=True)


@pytest.fixture(scope="module")
def path(simulation, tmp_path_factory):
    """With a repeated gene, a rare one, a silent one and an empty cell."""
    counts = simulation.cells(CELLS).counts
    counts = sparse.hstack([counts, counts[:, [20]], sparse.eye(CELLS, 1), np.zeros((CELLS, 1))])
    counts = sparse.csr_matrix(sparse.diags(1.0 * (np.arange(CELLS) != 7)) @ counts, dtype="f")
    var = pd.DataFrame(index=[*simulation.genes, simulation.genes[20], "rare", "silent"])
    obs = pd.DataFrame({"side": ["a", "b"] * (CELLS // 2)}, [f"c{n}" for n in range(CELLS)])
    path = tmp_path_factory.mktemp("cells") / "cells.h5ad"
    with pytest.warns(UserWarning, match="not unique"):
        anndata.AnnData(counts, obs, var).write_h5ad(path)
    return path


def read(path, simulation, *, on_disk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(annotated, "MOST_HELD_VALUES", 0 if on_disk else 10**9)
        return grncore.load(path, regulators=simulation.regulators, prior=simulation.study.gold)


@pytest.fixture(scope="module")
def held(path, simulation):
    return read(path, simulation, on_disk=False)


@pytest.fixture
def stored(path, simulation, monkeypatch):
    """On disk, and too large to be made dense."""
    monkeypatch.setattr(limits, "MAX_SAMPLES", 2500)
    return read(path, simulation, on_disk=True)


def dataset_of(counts, regulators=10):
    names = [f"g{n:03}" for n in range(counts.shape[1])]
    cells = anndata.AnnData(sparse.csr_matrix(counts, dtype="f"), var=pd.DataFrame(index=names))
    return grncore.load(cells, regulators=names[:regulators], normalise="counts").dataset


def test_cells_on_disk_read_as_those_in_memory(held, stored):
    values, expected = stored.dataset.values, dense(held.dataset.values)
    assert isinstance(values, DiskMatrix)
    assert stored.dataset.genes == held.dataset.genes
    assert {"rare", "silent", "c7"} <= set(stored.dropped["name"])
    np.testing.assert_allclose(dense(values), expected, rtol=1e-5)
    for cells in ([5000, 3, 4, 4, 12_000], np.arange(0, 9000, 7), slice(10, 20), slice(0)):
        np.testing.assert_allclose(
            dense(values[[9, 2]][:, cells]), expected[[9, 2]][:, cells], 1e-5
        )
    with pytest.raises(InputError, match="too many to hold"):
        stored.dataset.to_frame()


@pytest.mark.parametrize("within", [False, True])
def test_the_sums_give_the_correlations_of_a_plain_regression(held, within):
    values = held.dataset.values[:, :4000]
    levels, types = dense(values).astype(float), fit_cell_types(values)
    weights = sparse.random_array((70, len(levels)), density=0.1, format="csr", dtype="f", rng=0)
    batches = np.arange(4000) % 3
    scoring = cell_sums.Scoring(values, weights, types, batches)
    sums = cell_sums.untile(cell_sums.sum_cells(scoring, slice(0, 4000)))
    found = cell_sums.correlations(sums, within=within, without=weights)

    depth, _, kinds = types.describe(levels.T @ types.axes)
    given = np.hstack([depth, *[pd.get_dummies(each) for each in (kinds, batches) if within]])
    left = levels - (given @ np.linalg.lstsq(given, levels.T)[0]).T
    for score in (0, 69):
        own = weights[[score]].toarray()[0]
        others = own @ left - own[:, None] * left
        expected = [np.corrcoef(*pair)[0, 1] for pair in zip(others, left, strict=True)]
        np.testing.assert_allclose(found[score], expected, atol=2e-4)


def test_disk_and_threads_do_not_change_the_network(held, stored):
    one, two = (infer(stored.dataset, run=Run(n, cache=Cache())).scores for n in (1, 3))
    np.testing.assert_array_equal(one, two)
    assert np.corrcoef(np.ravel(one), np.ravel(infer(held.dataset).scores))[0, 1] > 0.99


def test_a_cluster_gives_the_same_network(stored):
    distributed = pytest.importorskip("distributed")
    local = {"processes": False, "protocol": "tcp", "dashboard_address": None, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(n_workers=1, **local) as cluster,
        grncore.connect(cluster.scheduler_address) as executor,
    ):
        found = infer(stored.dataset, run=Run(executor=executor, cache=Cache()))
    np.testing.assert_array_equal(found.scores, infer(stored.dataset).scores)


def test_a_pass_over_the_cells_shows_progress_and_can_be_cancelled(stored):
    cancel, stages = threading.Event(), []

    def follow(progress):
        stages.append(progress.stage)
        cancel.set()

    with pytest.raises(Cancelled):
        infer(stored.dataset, run=Run(progress=follow, cancel=cancel, cache=Cache()))
    assert stages == ["Correlating genes over all cells"]


def test_everything_works_without_a_dense_matrix(held, stored):
    network = grncore.infer(stored)
    assert "why" in explain(network, stored.dataset, network.edges(5))
    assert len(grncore.audit(stored).edges) == len(stored.prior.usable(stored.dataset))
    grncore.hold_out(stored, split="cluster", repeats=2)
    grncore.compare(stored, groups="side", permutations=59)
    assert len(grncore.predict_response(stored, network.top(100), "TF01"))
    found, expected = (grncore.activities(study, groups="side").scores for study in (stored, held))
    np.testing.assert_allclose(found, expected, atol=1e-2)
    assert principal_components(stored.dataset.values)[0].shape == (len(held.dataset.samples), 2)
    assert size_in_bytes(stored) < 10_000_000
    notices = infer(stored.dataset, method="clr").notices
    assert any(notice.warning and "a random 2,500 of" in notice.text for notice in notices)


def test_the_command_adds_activities_to_a_file_without_loading_it(
    path, simulation, stored, monkeypatch, tmp_path
):
    prior, out = tmp_path / "prior.tsv", tmp_path / "out.h5ad"
    grncore.save(simulation.study.gold.pairs[["regulator", "target", "sign"]], prior)
    with monkeypatch.context() as patch:
        patch.setattr(annotated, "MOST_HELD_VALUES", 0)
        patch.delattr(anndata, "read_h5ad")
        with pytest.raises(SystemExit, match="0"):
            main(["activities", str(path), "--prior", str(prior), "--out", str(out)])
    with pytest.warns(UserWarning, match="not unique"):
        given, back = anndata.read_h5ad(path), anndata.read_h5ad(out)
    assert (given.X != back.X).nnz == 0
    expected = grncore.activities(stored).scores.T.reindex(given.obs_names)
    assert expected.loc["c7"].isna().all()
    pd.testing.assert_frame_equal(back.obsm["activities"], expected, check_names=False, atol=1e-4)


def test_activities_are_compared_and_saved_without_a_second_copy(monkeypatch, tmp_path):
    random, cells, genes = np.random.default_rng(0), 60_000, [f"g{n:03}" for n in range(300)]
    values = sparse.random_array((300, cells), density=0.02, format="csc", dtype="f", rng=0)
    dataset = Dataset(tuple(genes), values, Samples.build([f"c{n}" for n in range(cells)]))
    prior = [(gene, target) for gene in genes for target in random.choice(genes, 6, replace=False)]
    study = grncore.load(dataset, prior=prior)
    sides = pd.Series(random.choice(["a", "b"], cells), dataset.samples.names)
    whole = grncore.activities(study, groups=sides)
    monkeypatch.setattr(replicates, "_BLOCK_SCORES", 1)
    monkeypatch.setattr(estimate, "FITTED_VALUES", 1)
    tracemalloc.start()
    try:
        found = grncore.activities(study, groups=sides, threads=1)
        grncore.save(found, tmp_path / "a.h5ad")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.7 * found.scores.to_numpy().nbytes
    in_blocks = with_design(replace(whole, effects=None), whole.design)
    pd.testing.assert_frame_equal(in_blocks.effects, whole.effects)


def test_the_correlation_of_activity_and_rna_is_that_of_the_cells_drawn(held):
    figure = activity_against_rna(grncore.activities(held), "TF01", None)
    (points,) = figure.data
    assert len(points.x) < CELLS / 2
    assert figure.layout.title.text.endswith(f"r = {np.corrcoef(points.x, points.y)[0, 1]:.2f}")


@pytest.mark.parametrize(("cells", "is_enough"), [(2500, False), (50_000, True)])
def test_the_audit_says_when_cells_are_too_few_to_doubt_a_true_prior(cells, is_enough):
    simulation = Simulation(150, 12)
    counts = anndata.AnnData(
        simulation.cells(cells).counts, var=pd.DataFrame(index=simulation.genes)
    )
    audit = grncore.audit(counts, simulation.study.gold)
    assert (len(audit.doubtful) < 0.2 * len(audit.edges)) == is_enough
    assert audit.is_conclusive == is_enough
    assert ("cannot tell" not in audit.summary) == is_enough
    assert (audit.notices != (INCONCLUSIVE,)) == is_enough


def test_depth_and_rare_genes_make_no_edges():
    random = np.random.default_rng(0)
    rates = np.exp(random.normal(0, 0.6, (6000, 1))) * np.geomspace(0.003, 2, 200)
    dataset = dataset_of(random.poisson(rates), regulators=200)
    plain = np.corrcoef(dataset.expression) - np.eye(len(dataset.genes))
    assert np.abs(plain).max() * np.sqrt(6000) > 8
    assert infer(dataset).no_signal


def test_an_edge_stands_out_from_the_markers_of_a_cell_type():
    random = np.random.default_rng(0)
    rates = np.full((6000, 120), 0.5)
    rates[:3000, :20] = rates[3000:, 20:40] = 1.5
    rates[:, [100, 101]] *= np.exp(random.normal(0, 0.5, (6000, 1)))
    summary = cell_summary.summarise_cells(dataset_of(random.poisson(rates), 120), Run())
    markers = np.abs(summary.overall[:40, :40]).max(), np.abs(summary.within[:40, :40]).max()
    assert markers[0] > summary.overall[100, 101]
    assert markers[1] < summary.within[100, 101]
    assert summary.has_signal


def test_only_many_cells_of_mostly_zeros_are_summed_over(held):
    dataset = held.dataset
    as_table = Dataset(dataset.genes, dense(dataset.values), dataset.samples)
    assert dataset.many_cells
    assert as_table.many_cells
    assert not dataset.subset(dataset.samples.names[:2000]).many_cells
    assert not Dataset(dataset.genes, as_table.expression + 1, dataset.samples).many_cells
    timed = Samples.build(dataset.samples.names, time=np.arange(len(dataset.samples)))
    assert not replace(as_table, samples=timed).many_cells


def reopened(study):
    return read_project(Upload("a.grncore", project_bytes(Project(study)))).study


def test_a_project_keeps_cells_sparse_or_on_disk(held, stored):
    for study in (held, stored):
        again = reopened(study).dataset
        assert type(again.values) is type(study.dataset.values)
        assert again.fingerprint == study.dataset.fingerprint


def test_a_project_outlives_its_file_and_says_what_became_of_it(path, simulation, tmp_path):
    own = shutil.copy(path, tmp_path / "own.h5ad")
    study = read(own, simulation, on_disk=True)
    own.unlink()
    again = reopened(study)
    assert len(again.prior.pairs) == len(study.prior.pairs)
    with pytest.raises(InputError, match=r"own\.h5ad, which has moved.*not there"):
        again.dataset.values.read()
    anndata.AnnData(sparse.eye(5, format="csr")).write_h5ad(own)
    with pytest.raises(InputError, match="other values"):
        again.dataset.values.read()
    shutil.copy(path, own)
    assert again.dataset.values.read().nnz


def test_a_shared_server_follows_no_path_in_a_project(stored, monkeypatch):
    monkeypatch.setattr(DiskMatrix, "is_allowed", False)
    with pytest.raises(InputError, match="shared server"):
        infer(reopened(stored).dataset, run=Run(cache=Cache()))
