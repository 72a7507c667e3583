import io
import re

import pandas as pd
from playwright.sync_api import expect

from grncore.evaluate.experiments import run_experiment
from grncore.examples import load_example
from grncore.model import Pipeline


def test_run_download_and_come_back(open_tab):
    expected = run_experiment("prior-share", load_example("small"), pipeline=Pipeline("bbsr"))
    tab = open_tab("experiments?example=small", size=(1024, 768)).settle()
    tab.page.get_by_text("From 0 to 100%").click()
    tab.settle().click("Run").settle()
    assert "the known edges are the gold standard's" in tab.text()
    assert expected.text in tab.text()

    radar = tab.keyed("figure-prior-share-basic-and-advanced")
    expect(radar).to_contain_text("Advanced 100%")
    check_it_is_large_and_its_legend_whole(radar)
    assert b"Advanced 100%" in tab.download(radar.get_by_role("button", name="SVG"))
    report = tab.download(tab.keyed("download-prior-share-html").get_by_role("button").first)
    assert expected.text in report.decode()
    button = tab.keyed("download-prior-share-scores-csv").get_by_role("button").first
    saved = pd.read_csv(io.BytesIO(tab.download(button)))
    pd.testing.assert_series_equal(saved["aupr"], expected.tables["Scores"]["aupr"])
    assert "experiment=prior-share" in saved["made_by"][0] and "_sd" not in tab.text()

    tab.page.get_by_text("AUPR against the weight").click()
    assert expected.text not in tab.settle().text()
    tab.click("Run").go("Learn").go("Experiments").settle().reload()
    expect(tab.keyed("figure-weight-bbsr-aupr-against-g")).to_contain_text("Half given")

    tab.page.get_by_text("From 0 to 100%").click()
    tab.settle().slide("experiment-prior-share-repeats", 0).settle()
    assert expected.text in tab.text() and "have changed since" in tab.text()
    tab.click("Your prior", role="radio").click("Run").settle()
    assert "unconfirmed ones" in tab.text() and not re.search(r"\b[Ww]rong\b", tab.text())


def check_it_is_large_and_its_legend_whole(radar):
    assert radar.locator(".polar .plotbg").bounding_box()["width"] > 150
    frame = radar.bounding_box()
    for entry in radar.locator(".legendtext").all():
        box = entry.bounding_box()
        assert box["x"] + box["width"] <= frame["x"] + frame["width"]
        assert box["y"] + box["height"] <= frame["y"] + frame["height"]
    assert radar.locator(".legend .scrollbar").get_attribute("height") == "0"
