import os

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.cells.counts import Simulation
from benchmarks.driver import Tab, serve
from tests.browser.test_data import TINY, counts, errors


def enter(tab, path, jobs=True):
    box = tab.keyed("path").locator("input")
    box.fill(path)
    box.press("Enter")
    return tab.settle(jobs=jobs)


def test_cells_are_opened_by_their_path_and_survive_a_reload(open_tab, tmp_path):
    anndata = pytest.importorskip("anndata")
    simulation, path = Simulation(60, 8), tmp_path / "my cells.h5ad"
    genes = pd.DataFrame(index=simulation.genes)
    anndata.AnnData(simulation.cells(3000).counts, var=genes).write_h5ad(path)

    tab = enter(open_tab("data"), str(tmp_path / "wrong.h5ad"))
    expect(errors(tab)).to_contain_text("wrong.h5ad: It cannot be opened")
    enter(tab, str(tmp_path / ("x" * 300)))
    expect(errors(tab).filter(has_text="It cannot be opened (File name too long)")).to_be_visible()
    enter(tab, f'"{path}"')
    assert counts(tab)["Genes"] == "60"
    assert counts(tab.reload())["Genes"] == "60"


def test_reading_can_be_cancelled_and_leaves_the_study_as_it_was(open_tab, tmp_path):
    os.mkfifo(path := tmp_path / "slow.tsv")  # its reader waits until it is written to
    tab = open_tab("data")
    before = counts(tab)
    enter(tab, str(path), jobs=False).click("Cancel").settle()
    path.write_text("gene\ta\tb\tc\nx\t1\t2\t4\ny\t3\t1\t2\n")
    expect(tab.keyed("files")).not_to_contain_text("slow.tsv")
    assert counts(tab.reload()) == before


def test_shallow_cells_are_not_offered_as_a_reason_to_drop_edges(open_tab, tmp_path):
    anndata = pytest.importorskip("anndata")
    simulation, path, prior = Simulation(150, 12), tmp_path / "cells.h5ad", tmp_path / "prior.tsv"
    genes = pd.DataFrame(index=simulation.genes)
    anndata.AnnData(simulation.cells(2500).counts, var=genes).write_h5ad(path)
    simulation.study.gold.pairs[["regulator", "target"]].to_csv(prior, sep="\t", index=False)
    tab = enter(open_tab("data"), str(path)).upload("upload-prior", prior).settle()
    tab.go("Prior audit").settle()
    expect(tab.keyed("audit")).to_contain_text("too few or too shallow")
    expect(tab.keyed("drop-doubtful")).to_have_count(0)


def test_an_app_that_others_can_reach_opens_no_path_and_keeps_nothing(browser, tmp_path):
    with serve(tmp_path, STREAMLIT_SERVER_ALLOWED_HOSTS="class.example") as server:
        tab = Tab(browser, server.url).open("data")
        expect(tab.keyed("drop-zone")).to_be_visible()
        expect(tab.keyed("path")).to_have_count(0)
        assert "stays on this computer" not in tab.drop(TINY["expression"]).text()
        assert not tab.close()
