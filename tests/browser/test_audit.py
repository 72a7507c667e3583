import io
import re
from dataclasses import replace

import openpyxl
import pandas as pd
from playwright.sync_api import expect

from grncore.evaluate import audit, hold_out
from grncore.examples import load_example
from grncore.model import Pipeline, Prior, Study
from grncore.project.archive import Project, project_bytes
from tests.browser.explore import table
from tests.toy import linear_data


def download_table(tab, key, extension):
    return tab.download(tab.keyed(f"download-{key}-{extension}").get_by_role("button"))


def open_study(open_tab, study, folder):
    path = folder / "study.grncore"
    path.write_bytes(project_bytes(Project(study, {}, {})))
    tab = open_tab("data")
    return tab.upload("upload-project", path)


def test_verdict_click_download_drop_and_undo(open_tab):
    study = load_example("small")
    expected = audit(study.dataset, study.prior)
    tab = open_tab("audit?example=small").settle()
    expect(tab.keyed("audit")).to_contain_text(expected.summary)

    listed = tab.keyed("audit-edges")
    listed.get_by_role("button", name="Support").dblclick()
    supports = [float(row[4]) for row in table(tab, "audit-edges")]
    assert supports == sorted(supports, reverse=True) and supports[0] > supports[-1]
    listed.get_by_role("row").filter(has_text=expected.edges["why"].iloc[3]).filter(
        has_text=expected.edges["target"].iloc[3]
    ).get_by_role("button", name="Open").click()
    edge = expected.edges.iloc[3]
    expect(tab.keyed("audit")).to_contain_text(f"{edge.regulator} → {edge.target}: {edge.verdict}")
    expect(tab.keyed("figure-audit-edge").locator(".ytitle")).to_have_text(edge.target)
    saved = pd.read_csv(io.BytesIO(download_table(tab, "audit-edges", "tsv")), sep="\t")
    assert saved["target"].tolist() == expected.edges["target"].tolist()

    tab.select("holdout-algorithm", "Nothing").select("holdout-split", "target genes").settle()
    verdict = hold_out(study.dataset, study.prior, Pipeline("bbsr"), split="gene").verdict
    assert verdict in tab.text()
    tab.keyed("hold-out-details").get_by_text("The figures").click()
    expect(tab.keyed("figure-hold-out-all")).to_contain_text("Shuffled prior")

    tab.click(f"Drop the {len(expected.doubtful)} doubtful").settle()
    assert f"Of {len(expected.edges) - len(expected.doubtful)} prior edges" in tab.text()
    expect(tab.keyed("dropped")).to_contain_text(re.compile(r"loses [1-9]"))
    expect(tab.keyed("dropped")).to_contain_text("BBSR keeps")  # this page's choice, not Explore's
    expect(tab.keyed("dropped")).to_contain_text("The new edges are")
    assert "a hold-out on the rest flatters" in tab.text()
    tab.click("Undo").settle()
    assert expected.summary in tab.text()


def test_hostile_names_stay_text_on_the_audit_and_in_an_experiment(open_tab, tmp_path):
    dataset, prior = linear_data(genes=20, regulators=4)
    hostile = "=<img src=http://example.invalid/x onerror=alert(1)> ![a](//example.invalid) **{}**"
    rename = hostile.format
    dataset = replace(
        dataset,
        genes=tuple(map(rename, dataset.genes)),
        regulator_list=tuple(map(rename, dataset.regulators)),
    )
    prior = Prior(prior.edges[["regulator", "target"]].map(rename).assign(source=rename("source")))
    tab = open_study(open_tab, Study(rename("study"), dataset, prior), tmp_path)

    tab.go("Prior audit").settle()
    edge = audit(dataset, prior).edges.iloc[0]
    assert f"{edge.regulator} → {edge.target}" in tab.text()
    expect(tab.keyed("figure-audit-edge").locator(".ytitle")).to_have_text(edge.target)
    workbook = openpyxl.load_workbook(io.BytesIO(download_table(tab, "audit-edges", "xlsx")))
    assert (workbook.active["A2"].value, workbook.active["A2"].data_type) == (edge.regulator, "s")

    tab.go("Experiments").page.get_by_text("Signal of high-").click()
    tab.settle().click("Run").settle()
    assert rename("study") in tab.text() and "the prior stands in" in tab.text()
    assert tab.page.locator("img[src*='example.invalid']").count() == 0


def test_without_a_prior_both_pages_say_what_they_need(open_tab, tmp_path):
    tab = open_study(open_tab, Study("bare", linear_data()[0]), tmp_path)
    assert "needs a prior" in tab.go("Prior audit").text()
    assert "needs a gold standard" in tab.go("Experiments").text()
