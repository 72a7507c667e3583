import io
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
from playwright.sync_api import expect

import grncore
from benchmarks.activities.error_rates import simulate
from grncore.model import Contrasts, Prior, Study
from grncore.model.dataset import changed
from grncore.project.archive import Project, project_bytes

HOSTILE = "<img src=http://example.invalid/x onerror=alert(1)> ![a](//example.invalid) **b**"


def open_study(open_tab, study, folder):
    path = folder / "study.grncore"
    path.write_bytes(project_bytes(Project(study, {}, {})))
    return open_tab("data").upload("upload-project", path).go("Regulators").settle()


def view(tab, name):
    tab.keyed("regulators-view").get_by_text(name).click()
    return tab.settle()


def saved(tab, file):
    return io.BytesIO(tab.download(tab.keyed(f"download-{file}").get_by_role("button")))


def test_from_the_ranking_to_one_regulator_its_files_and_the_edges_that_differ(open_tab, tmp_path):
    study, _ = simulate(np.random.default_rng(0), donors=100, shift=2)
    table = study.dataset.sample_table.replace({"group": {"a": "control", "b": HOSTILE}})
    samples = replace(study.dataset.samples, table=table.assign(time=np.arange(200) % 5))
    study = replace(study, dataset=changed(study.dataset, samples=samples))
    tab = open_study(open_tab, study, tmp_path)

    expect(tab.keyed("figure-volcano").locator(".xtitle")).to_have_text(
        f"Change in activity: {HOSTILE} against control"
    )
    for share in (1, 0):
        tab.slide("regulators-correction", share).settle()
        how = {"groups": "group", "reference": "control", "correction": share}
        expected = grncore.activities(study, **how).effects
        shown = pd.read_table(saved(tab, "regulators-tsv"))
        assert shown["regulator"].tolist() == expected["regulator"].tolist()
        np.testing.assert_allclose(shown["effect"], expected["effect"], atol=1e-4)

    tab.keyed("regulators-download").get_by_role("button").first.click()
    assert anndata.read_h5ad(saved(tab, "activities-h5ad")).obsm["activities"].shape == (200, 20)
    assert len(saved(tab, "regulons-gmt").readlines()) == 20
    tab.page.keyboard.press("Escape")

    expect(view(tab, "Heatmap").keyed("figure-heatmap")).to_contain_text("g000")
    view(tab, "One regulator").select("regulators-regulator", "g003").settle()
    expect(tab.keyed("figure-by-group")).to_contain_text("Activity of g003")
    expect(tab.keyed("regulator-effect")).to_contain_text("That is not significant.")
    expect(tab.keyed("figure-embedding")).to_contain_text("PCA 1")
    expect(tab.keyed("figure-activity-and-rna")).to_contain_text("g003 RNA")
    expect(tab.keyed("figure-curves").locator(".xtitle")).to_have_text("time")
    assert set(pd.read_table(saved(tab, "new-targets-tsv"))["regulator"]) == {"g003"}

    tab.open("regulators").settle()
    expect(tab.keyed("figure-activity-and-rna")).to_contain_text("g003 RNA")
    expect(tab.keyed("regulators-correction")).to_contain_text("Raw")
    view(tab, "Networks by group").click("Compare the networks").settle()
    assert "0 edges and 0 regulons differ" in tab.text()


def test_groups_of_ones_own_colour_explore_and_can_be_undone(open_tab):
    tab = view(open_tab("regulators?example=tiny").settle(), "My groups")
    first, second = grncore.load_example("tiny").dataset.samples.names[:2]
    for name in (first, second):
        tab.select("own-samples", name).page.keyboard.press("Escape")
    tab.keyed("own-name").get_by_role("textbox").fill("mine")
    tab.keyed("own-assign").get_by_role("button").dblclick(delay=300)
    expect(tab.settle().keyed("own-assign").get_by_role("button")).to_be_disabled()
    assert "Compares mine with (blank)" in tab.text()
    expect(view(tab, "Ranking").keyed("figure-volcano")).to_contain_text("mine against (blank)")
    tab.select("regulators-source", "The network").settle()
    expect(view(tab, "One regulator").keyed("new-targets")).to_be_visible()
    tab.go("Explore").settle().keyed("colour-by").get_by_text("Contrast").click()
    expect(tab.settle().keyed("colouring")).to_contain_text("mine against (blank)")
    tab.click("Undo").settle()
    expect(tab.keyed("colouring")).not_to_contain_text("mine against")


def test_a_table_of_results_is_ranked_without_p_values(open_tab, tmp_path):
    values = np.array([[3.0], [2], [-5], [-6], [0]])
    contrasts = Contrasts(tuple("abcde"), ("treated",), values, values)
    prior = Prior([("up", "a"), ("up", "b"), ("down", "c"), ("down", "d")])
    tab = open_study(open_tab, Study("results", prior=prior, contrasts=contrasts), tmp_path)
    assert pd.read_table(saved(tab, "regulators-tsv"))["regulator"].tolist() == ["down", "up"]
    assert (
        "Not tested. By size alone, the targets of down fall, the targets of up rise." in tab.text()
    )
    view(tab, "One regulator").select("regulators-regulator", "up").settle()
    expect(tab.keyed("figure-regulon")).to_contain_text("regulon of up")
    expect(tab.keyed("figure-target-changes")).to_contain_text("activated by it")


def test_the_dexamethasone_files_open_on_the_answer_and_its_design_can_be_changed(
    open_tab, public_data
):
    folder = public_data / "studies/dexamethasone"
    files = folder / "counts.csv.gz", folder / "samples.csv", public_data / "formats/collectri.csv"
    tab = open_tab("data").drop(*files).go("Regulators").settle()
    expect(tab.keyed("answer")).to_contain_text("NR3C1 rises")
    expect(tab.keyed("design")).to_contain_text("paired by celltype")
    first = pd.read_table(saved(tab, "regulators-tsv")).head(3)
    assert "NR3C1" in set(first["regulator_symbol"])
    assert set(first["comparison"]) == {"treated against control"}

    tab.keyed("design-change").get_by_role("button").first.click()
    tab.select("design-unit", "Nothing").settle().page.keyboard.press("Escape")
    expect(tab.keyed("design")).to_contain_text("8 independent samples.")
    tab.keyed("regulators-code").get_by_role("button").first.click()
    expect(tab.keyed("code-shell")).to_contain_text("--groups dex --reference control --unit none")
    tab.page.keyboard.press("Escape")
    expect(tab.click("Undo").settle().keyed("design")).to_contain_text("paired by celltype")
