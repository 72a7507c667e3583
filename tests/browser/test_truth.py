"""What Explore says, counts and saves is what it shows."""

import io
import os
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.explore import (
    STANDING,
    click_edge,
    drawn,
    figure,
    graph,
    press,
    save,
    saved_table,
    table,
    whole,
)


def search(tab, key, text):
    tab.keyed(f"search-{key}").locator("input").fill(text)
    tab.page.keyboard.press("Enter")
    return tab.settle(jobs=False)


def pairs(edges):
    return list(zip(edges["regulator"], edges["target"], strict=True))


def idle_sliders(tab):
    sliders = tab.page.get_by_test_id("stSidebar").get_by_role("slider", disabled=True)
    labels = sliders.evaluate_all("(all) => all.map((slider) => slider.ariaLabel)")
    return [re.search(r"\w+", label)[0] for label in labels]


def test_it_opens_where_the_prior_helps_and_only_live_sliders_look_live(open_tab):
    tab = whole(open_tab())
    expect(tab.keyed("verdict")).to_contain_text("Yes, the prior helped", timeout=120_000)
    expect(tab.keyed("figure-radar")).to_contain_text(re.compile(r"AUPR0\.\d+ → 0\.\d+"))
    assert idle_sliders(tab) == []
    assert len(idle_sliders(tab.click("Basic", role="radio"))) == 3
    assert idle_sliders(tab.click("Normal", role="radio"))[:2] == ["g", "weightPrior"]

    tab.select("method", "Learned").click("Learned", role="radio")
    weight = tab.keyed("learned-weight")
    expect(weight.get_by_role("slider")).to_be_enabled(timeout=120_000)
    expect(weight).to_contain_text("its own choice")
    own = set(drawn(tab.settle(jobs=False), STANDING))
    tab.slide("learned-weight", 1).settle()
    assert set(drawn(tab, STANDING)) != own
    assert set(drawn(press(tab, "own-weight").settle(), STANDING)) == own


def test_tables_count_and_save_what_they_list(open_tab):
    tab = whole(open_tab()).settle().click("New (", role="button")
    listed = {pair for pair in drawn(tab, "e.kind === 'new'") if "TF02" in pair}
    assert re.search(rf"\b{len(listed)} of \d+ edges", search(tab, "edges", "tf02").text())
    saved = saved_table(tab, "edges")
    assert set(pairs(saved)) == listed and saved["probability"].between(0, 1).all()
    assert [tuple(row[2:4]) for row in table(tab, "edges")[:3]] == pairs(saved)[:3]

    doubted = saved_table(search(tab, "unsupported-edges", "TF01"), "unsupported-edges")
    assert len(doubted) and all("TF01" in pair for pair in pairs(doubted))

    known = set(drawn(tab, "e.kind === 'prior'"))
    tab.slide("view-top", 0).click("New targets", role="radio").select("regulator", "TF03")
    tab.click("Best 25", role="radio")
    targets = saved_table(tab.settle(), "new-targets")
    assert set(targets["regulator"]) == {"TF03"} and len(targets) == 25
    assert not set(pairs(targets)) & known
    assert targets["rank"].isna().any() and targets["why"].str.match("New.*: .").all()


def test_an_edge_keeps_its_sign_and_source_and_pins_keep_their_colours(open_tab):
    tab = whole(open_tab("?example=small&show=fitted"))
    press(tab, "pin")
    pair = click_edge(tab, "e.kind === 'prior' && e.sign < 0")
    expect(tab.keyed("details")).to_contain_text("Source: prior.")
    press(press(tab, "edge-drop"), "edge-add")
    assert pair in drawn(tab, "e.kind === 'prior' && e.sign < 0")
    press(tab.click("Activates", role="radio"), "edge-add")
    assert pair in drawn(tab, "e.kind === 'prior' && e.sign > 0")
    assert pair not in drawn(press(tab, "edge-forbid"), STANDING)
    assert pair not in pairs(pd.read_csv(io.BytesIO(save(tab, "network.tsv")), sep="\t"))

    press(tab, "pin").keyed("pin-name-2").locator("input").fill("Without it")
    tab.page.keyboard.press("Enter")
    tab.settle(jobs=False).select("against", "Without it")
    radar, curves = (
        {name: line["color"] for name, line in figure(tab, f"comparison-{kind}", ["name", "line"])}
        for kind in ("radar", "roc")
    )
    assert radar == curves and len(set(radar.values())) == 3 and "Without it" in radar


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1280, 650)])
def test_the_panel_covers_no_result_and_nothing_is_cut_off(open_tab, width, height):
    tab = open_tab(size=(width, height))
    click_edge(tab, "e.kind === 'new'")
    panel, main = tab.keyed("details").bounding_box(), tab.keyed("overview").bounding_box()
    assert panel["x"] + panel["width"] <= main["x"] and panel["y"] + panel["height"] <= height
    last_page = tab.page.get_by_test_id("stTopNavLink").filter(has_text="Learn").first
    last_page.click(trial=True, timeout=5000)
    legend = tab.keyed("graph-network").locator(".grn-legend")
    assert legend.evaluate("(legend) => legend.scrollWidth <= legend.clientWidth")
    radar = tab.keyed("figure-radar")
    frame, labels = radar.bounding_box(), radar.locator(".angularaxistick text").all()
    for box in (label.bounding_box() for label in labels):
        assert frame["x"] <= box["x"] and box["x"] + box["width"] <= frame["x"] + frame["width"]
    assert len(labels) == 8 and radar.locator(".plotbg").bounding_box()["width"] > 130
    tab.keyed("more").get_by_role("button").first.click()  # the sidebar scrolls clear of the panel
    expect(tab.keyed("details")).to_contain_text("More settings")


def test_the_code_runs_as_pasted_and_a_download_outlasts_a_rerun(open_tab, tmp_path):
    tab = open_tab("?example=tiny")
    graph(tab, "true")
    button = tab.keyed("download-edges-tsv").get_by_role("button")
    stale = button.evaluate_handle("(button) => button.onclick")
    tab.slide("bbsr-g", 0.7).settle(jobs=False)
    with tab.page.expect_download():
        stale.evaluate("(click) => click()")

    code = press(tab, "menu-code").keyed("code-shell").locator("code").inner_text()
    subprocess.run(
        ["/bin/sh", "-ec", code], cwd=tmp_path, env=os.environ | {"PATH": ""}, check=True
    )
    made = pd.read_csv(tmp_path / "tiny" / "network.tsv", sep="\t")
    assert set(pairs(made)) == set(drawn(tab, STANDING))


def test_too_little_data_is_said_first_on_every_page_and_export(open_tab, tmp_path):
    noise = np.random.default_rng(0).normal(8, 1, (40, 6))
    genes = [f"gene{number}" for number in range(40)]
    pd.DataFrame(noise, genes, list("abcdef")).to_csv(tmp_path / "noise.csv")
    tab = open_tab("data").upload("upload-expression", tmp_path / "noise.csv")
    warning = "These data cannot support new edges"
    assert "6 samples are few for a network" in tab.text()
    for title in ("Prior audit", "Experiments", "Explore"):
        assert warning in tab.go(title).page.get_by_test_id("stMain").inner_text()[:120]
    graph(tab.select("method", "Correlation").settle(), "true")
    saved = pd.read_csv(io.BytesIO(save(tab, "network.tsv")), sep="\t")
    assert saved["why"].str.startswith(warning).all()
    for page in ("network.html", "report.html"):
        assert re.search(rf"</h1>\W*.{{0,120}}{warning}", save(tab, page).decode(), re.S)
