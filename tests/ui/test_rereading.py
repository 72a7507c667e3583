"""A change to one file in the app reads no other again, and gives what a fresh reading does."""

import gzip
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import grncore
from benchmarks.cells.counts import Simulation
from grncore.model.disk_matrix import DiskMatrix
from grncore.numerics.rows import dense
from grncore.prepare import edge_files, expression_files, load_inputs
from grncore.read import lists, table_reader
from grncore.read.expression import annotated, reader
from grncore.read.table import Table
from grncore.runtime import Cancelled, Run
from grncore.runtime.cache import SHARED_CACHE
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.reading import read_change
from grncore.ui.session import Session
from grncore.write.code import as_arguments
from tests.ui.asking import listed, refused, settle, upload

STUDY = grncore.simulate(60, 8, 30)
FRAME = STUDY.dataset.to_frame()


def text(table, **options):
    return table.to_csv(sep="\t", **{"index": False, **options}).encode()


def edges(prior, **options):
    return text(prior.pairs[["regulator", "target"]], **options)


GOLD = pd.crosstab(STUDY.gold.pairs["target"], STUDY.gold.pairs["regulator"])
FILES = {
    "expression": ("e.tsv.gz", gzip.compress(text(2**FRAME, index=True))),
    "prior": ("p.tsv", edges(STUDY.prior, header=False)),
    "gold": ("g.tsv", text(GOLD, index=True)),
    "regulators": ("r.txt", "\n".join(STUDY.dataset.regulators).encode()),
    "samples": ("s.tsv", text(pd.DataFrame({"sample": FRAME.columns, "diet": ["a", "b"] * 15}))),
    "aliases": ("a.tsv", b"name\tother\nG020\tabcA\n"),
}


@pytest.fixture
def reads(monkeypatch):
    """How often each file was split, parsed or made sense of, by its name."""
    SHARED_CACHE.clear()
    counts = Counter()

    def count(owner, name):
        real = getattr(owner, name)

        def counted(first, *rest, **more):
            counts[getattr(first, "file", first).name] += 1
            return real(first, *rest, **more)

        monkeypatch.setattr(owner, name, counted)

    for owner, name in (
        (table_reader, "_read_stored"),
        (Table, "numbers"),
        (reader, "_read_file"),
        (edge_files, "edge_table"),
        (edge_files, "read_edges"),
        (lists, "read_table"),
        (expression_files, "read_sample_table"),
    ):
        count(owner, name)
    counts.files = lambda: {name for name in counts if not name.startswith("the ")}
    return counts


def assert_as_if_read_afresh(session):
    found, fresh = session.study, load_inputs(session.work.inputs)
    assert not refused(session) and session.refusal is None
    assert found.notices == fresh.notices
    assert found.dataset.fingerprint == fresh.dataset.fingerprint
    pd.testing.assert_frame_equal(found.dataset.sample_table, fresh.dataset.sample_table)
    for ours, theirs in ((found.prior, fresh.prior), (found.gold, fresh.gold)):
        assert (ours and ours.fingerprint) == (theirs and theirs.fingerprint)


@pytest.mark.parametrize("step", [1, -1])
def test_adding_replacing_or_removing_a_file_reads_no_other(reads, step):
    session, (_, *others) = Session(), FILES
    for role in ("expression", *others[::step]):
        reads.clear()
        upload(session, role, *FILES[role], "Go on")
        assert reads.files() == {FILES[role][0]}
        assert_as_if_read_afresh(session)
    replacements = {
        "expression": ("e2.tsv", text(FRAME + 1, index=True)),
        "prior": ("p.tsv", edges(STUDY.gold)),
    }
    for role, (name, content) in replacements.items():
        reads.clear()
        upload(session, role, name, content, "Replace it")
        assert reads.files() == {name}
        assert_as_if_read_afresh(session)
    for role in others:
        reads.clear()
        UploadDraft(session).remove(listed(session, role))
        settle(session, "Go on")
        assert not reads.files()
        assert_as_if_read_afresh(session)


def test_a_file_is_read_again_if_another_shows_that_it_was_misread(reads):
    session, centred = Session(), FRAME.T - FRAME.T.mean()  # so that no level shows the genes
    upload(session, "expression", "e.tsv", text(centred.rename_axis(None), index=True))
    assert len(session.study.dataset.genes) == 30
    upload(session, "prior", *FILES["prior"], "Go on")
    assert session.study.dataset.genes == STUDY.dataset.genes
    assert_as_if_read_afresh(session)


def test_a_file_that_changed_on_disk_is_read_again(tmp_path):
    session, path = Session(), tmp_path / "e.tsv"
    path.write_bytes(text(FRAME, index=True))
    UploadDraft(session).add([path])
    settle(session)
    path.write_bytes(text(FRAME.iloc[:, :20], index=True))
    upload(session, "prior", *FILES["prior"])
    assert len(session.study.dataset.samples) == 20


def test_a_path_can_follow_an_upload_with_options_and_is_kept_in_the_code(tmp_path):
    session, path = Session(), tmp_path / "e.tsv"
    path.write_bytes(text(FRAME, index=True))
    upload(session, "expression", *FILES["expression"])
    draft = UploadDraft(session)
    draft.change(listed(session, "expression"), orientation="rows")
    settle(session)
    draft.add([path])
    settle(session)
    assert session.study.name == "e.tsv"
    assert as_arguments(session.work.origin) == [str(path)]


@pytest.fixture
def cells(tmp_path, monkeypatch):
    """A session that is about to open cells which stay on disk."""
    anndata = pytest.importorskip("anndata")
    monkeypatch.setattr(annotated, "MOST_HELD_VALUES", 0)
    simulation, path, session = Simulation(60, 8), tmp_path / "cells.h5ad", Session()
    genes = pd.DataFrame(index=simulation.genes)
    anndata.AnnData(simulation.cells(3000).counts, var=genes).write_h5ad(path)
    UploadDraft(session).add([path])
    return session


def test_cells_on_disk_are_passed_over_once(reads, cells, monkeypatch):
    settle(cells)
    before, widths, real = cells.study.dataset, [], DiskMatrix.read
    monkeypatch.setattr(DiskMatrix, "read", lambda part: widths.append(part.shape[1]) or real(part))
    reads.clear()
    upload(cells, "prior", *FILES["prior"])
    assert not widths
    table = pd.DataFrame({"sample": [str(n) for n in range(3000)], "diet": ["a", "b"] * 1500})
    upload(cells, "samples", "s.tsv", text(table))
    assert max(widths) <= 100  # the few by which the scale is judged
    assert reads.files() == {"p.tsv", "s.tsv"}
    assert "diet" in cells.study.dataset.sample_table
    np.testing.assert_array_equal(dense(cells.study.dataset.values), dense(before.values))


def test_reading_cells_shows_progress_and_can_be_cancelled(cells):
    before, cancel, stages = cells.work, threading.Event(), []

    def follow(progress):
        stages.append(progress.stage)
        if "cell" in progress.stage:
            cancel.set()

    with pytest.raises(Cancelled):
        read_change(cells.waiting, cells.work, Run(progress=follow, cancel=cancel))
    assert stages[0] == "Reading the files"
    assert cells.work is before
    settle(cells)
    assert cells.study.name == "cells.h5ad"
