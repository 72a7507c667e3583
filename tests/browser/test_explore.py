import re

from playwright.sync_api import expect

from grncore.examples import EXAMPLES
from tests.browser.explore import (
    STANDING,
    click_edge,
    click_gene,
    click_slice,
    drawn,
    figure,
    graph,
    press,
    saved_table,
    table,
    whole,
)

PIE = "wrong-edges-by-relative"


def camera(tab):
    return graph(tab, "[g.network.getScale(), g.network.getViewPosition()]")


def caption(tab):
    return tab.keyed("graph-network").locator(".grn-caption")


def changes(tab):
    return tab.keyed("graph-network").locator(".grn-changes")


def test_a_teachers_slider_changes_the_network_the_pie_and_the_radar_in_sight(open_tab):
    tab = open_tab(size=(1280, 650))
    before = set(drawn(tab, STANDING))
    assert 20 <= len(before) <= 60 < graph(tab, "g.view.total")
    expect(tab.keyed("unseen-changes")).to_contain_text("Regulator activities on")
    expect(tab.keyed("bbsr-g")).to_contain_text("trusts the prior more")
    pie, radar = figure(tab, PIE, ["values"]), figure(tab, "radar", ["r"])
    radii = radar[-1][0]
    assert max(radii) - min(radii) > 0.3  # no regular octagon

    tab.slide("bbsr-g", 0.3)
    expect(changes(tab)).to_contain_text(re.compile(r"[1-9]\d* gained [1-9]\d* lost"))
    tab.settle(jobs=False)
    gained, lost = (set(drawn(tab, f"e.{change}")) for change in ("gained", "lost"))
    assert gained and lost and set(drawn(tab, STANDING)) - before == gained
    assert figure(tab, PIE, ["values"]) != pie and figure(tab, "radar", ["r"]) != radar
    for size in ({"width": 1280, "height": 650}, {"width": 1024, "height": 768}):
        tab.page.set_viewport_size(size)
        for key in ("bbsr-g", "verdict", "graph-network", f"figure-{PIE}", "figure-radar"):
            expect(tab.keyed(key)).to_be_in_viewport(ratio=0.99)
    assert tab.page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop") == 0


def test_from_e_coli_to_ten_targets_of_one_regulator_in_five_clicks(open_tab):
    tab = open_tab("data", size=(1280, 650))
    tab.drop(*EXAMPLES["ecoli"].files.values()).settle()
    tab.page.evaluate("window.clicks = 0; addEventListener('pointerdown', () => clicks++, true)")
    tab.go("Explore").keyed("regulator").wait_for(timeout=120_000)
    tab.select("regulator", "lexA")
    expect(caption(tab)).to_contain_text("of lexA")
    tab.click("New targets", role="radio")
    rows = tab.keyed("new-targets").locator("tbody tr")
    expect(rows).to_have_count(10, timeout=120_000)
    assert tab.page.evaluate("clicks") <= 5
    expect(rows.first).to_be_in_viewport(ratio=1)
    is_whole = "(table) => table.scrollWidth <= table.clientWidth"
    assert tab.keyed("new-targets").locator(".grn-table").evaluate(is_whole)
    saved = saved_table(tab, "new-targets")
    assert set(saved["regulator"]) == {"lexA"}
    assert [
        why in text for why, text in zip(saved["why"], rows.all_inner_texts(), strict=True)
    ] == [True] * 10
    assert "method=learned" in saved["made_by"][0]
    tab.click("Function", role="radio")
    expect(tab.keyed("enrichment")).to_contain_text("SOS response")


def test_search_and_sliders_redraw_the_views_in_place(open_tab):
    tab = whole(open_tab("?example=small")).settle()
    search_for_a_neighbourhood_or_a_regulon(tab)
    before = set(drawn(tab, STANDING))
    expect(caption(tab)).to_contain_text(f"{len(before)} edges, all shown.")
    legend = tab.keyed("graph-network").locator(".grn-legend")
    expect(legend).to_contain_text(re.compile("Prior.*New.*Regulator.*Activates.*Represses"))
    opening = camera(tab)
    tab.keyed("graph-network").locator("canvas").click(position={"x": 4, "y": 4})
    tab.page.mouse.wheel(0, -200)
    tab.page.wait_for_function("document.querySelector('.grn-graph').graph.steered")
    zoomed, places = camera(tab), graph(tab, "g.network.getPositions()")
    assert zoomed != opening
    pie, radar = figure(tab, PIE, ["values"]), figure(tab, "radar", ["r"])

    tab.slide("bbsr-g", 0.5)
    expect(changes(tab)).to_contain_text("Last change")
    tab.settle(jobs=False)
    after = set(drawn(tab, STANDING))
    assert set(drawn(tab, "e.gained")) == after - before != set()
    assert (
        set(drawn(tab, "e.kind === 'lost'")) | set(drawn(tab, "e.kind === 'removed'"))
        >= before - after
    )
    expect(changes(tab)).to_contain_text(f"{len(after - before)} gained {len(before - after)} lost")
    assert figure(tab, PIE, ["values"]) != pie and figure(tab, "radar", ["r"]) != radar

    tab.slide("view-top", 0.8).settle(jobs=False)
    assert len(drawn(tab, STANDING)) > len(after)
    tab.click("Normal", role="radio")
    assert set(drawn(tab, STANDING)) != after
    tab.go("Learn").go("Explore")
    expect(tab.keyed("bbsr-g").get_by_role("slider")).to_have_attribute("aria-valuetext", "10")
    assert camera(tab) == zoomed
    now = graph(tab, "g.network.getPositions()")
    assert all(now[gene] == place for gene, place in places.items() if gene in now)

    tab.select("method", "MEN").click("MEN", role="radio").settle()
    half = len(drawn(tab, "e.kind === 'prior'"))
    tab.slide("men-theta", 0).settle()
    assert len(drawn(tab, "e.kind === 'prior'")) > half


def search_for_a_neighbourhood_or_a_regulon(tab):
    everything = drawn(tab)
    tab.page.get_by_label("Find a gene").fill("tf05")
    tab.page.keyboard.press("Enter")
    expect(caption(tab)).to_contain_text("The neighbourhood of TF05")
    assert {edge for edge in everything if "TF05" in edge} <= set(drawn(tab)) < set(everything)
    tab.page.get_by_label("What to show of the gene").select_option("regulon")
    assert set(drawn(tab)) == {edge for edge in everything if edge[0] == "TF05"}
    tab.page.get_by_label("Find a gene").fill("nothing")
    tab.page.keyboard.press("Enter")
    expect(caption(tab)).to_contain_text("no edge")
    tab.page.get_by_role("button", name="Back").click()
    assert drawn(tab) == everything
    tab.keyed("graph-network").get_by_role("button", name="Prior").click()
    assert drawn(tab, "e.kind === 'prior'") == [] != drawn(tab)
    tab.keyed("graph-network").get_by_role("button", name="Prior").click()


def test_an_edge_explains_itself_and_can_be_added_dropped_or_forbidden(open_tab):
    tab = whole(open_tab("?example=small&top=250&weight_indirect=2&weight_direct=0"))
    details = tab.keyed("details")
    removed = click_edge(tab, "e.kind === 'removed' && e.target.startsWith('G')")
    expect(details).to_contain_text(
        re.compile(f"Removed: indirect.*Path: {removed[1]} ←.*{removed[0]}")
    )

    pair = click_edge(tab, "e.kind === 'new'")
    expect(details).to_contain_text(re.compile(rf"{pair[0]} → {pair[1]}.*New edge.*Stability \d+%"))
    expect(tab.keyed("figure-expression").locator(".xtitle")).to_have_text(pair[0])
    for action, kind in (("add", "prior"), ("forbid", "lost"), ("drop", "new")):
        assert pair in drawn(press(tab, f"edge-{action}"), f"e.kind === '{kind}'")
    assert pair not in drawn(press(tab, "undo"), STANDING)
    press(tab, "close")

    first = table(tab, "edges")[0]
    assert first[4] == "prior"
    tab.keyed("edges").get_by_role("button", name="Open").first.click()
    expect(details).to_contain_text(f"{first[2]} → {first[3]}")
    assert (first[2], first[3]) not in drawn(press(tab, "edge-drop"), "e.kind === 'prior'")

    press(tab, "edit").select("edit-regulator", "TF14").select("edit-target", "G099")
    assert ("TF14", "G099") in drawn(press(tab, "editor-add"), "e.kind === 'prior'")


def test_a_slice_lists_its_edges_and_results_can_be_compared_and_perturbed(open_tab):
    tab = whole(open_tab("?example=small"))
    ((labels, values),) = figure(tab, PIE, ["labels", "values"])
    click_slice(tab)
    expect(tab.keyed("evaluation")).to_contain_text(f"{values[0]} {labels[0]} edges")
    picked = drawn(tab, "e.picked")
    assert len(picked) == values[0]
    assert {tuple(row[1:3]) for row in table(tab, "slice")} <= set(picked)
    press(tab, "close-slice")

    pinned = set(drawn(tab, STANDING))
    press(tab, "pin").slide("bbsr-g", 0.5).settle(jobs=False)
    current = set(drawn(tab, STANDING))
    assert table(tab, "overlap")[1][:4] == [
        "BBSR, g 1.6, Advanced",
        "120",
        str(len(pinned)),
        str(len(pinned & current)),
    ]
    assert f"{len(pinned ^ current)} edges in only one" in tab.text()
    for name in ("radar", "precision-recall", "roc"):
        assert len(figure(tab, f"comparison-{name}", ["name"])) == 2

    tab.click("Scores", role="tab")
    assert [row[0] for row in table(tab, "scores")] == ["Normal", "BBSR", "Basic", "Advanced"]
    left_out = int(table(tab, "scores")[3][1])
    tab.keyed("view-count_prior").get_by_text("Count").click()
    expect(tab.keyed("evaluation")).to_contain_text("prior edges counted")
    assert int(table(tab.settle(jobs=False), "scores")[3][1]) > left_out

    tab.click("Knock out", role="radio")
    bars = tab.keyed("figure-tab-response").locator(".bars .point")
    expect(bars).to_have_count(20)
    knocked_out = figure(tab, "tab-response", ["x"])
    tab.click("Overexpress", role="radio")
    assert figure(tab, "tab-response", ["x"]) != knocked_out
    click_gene(tab.click("Network", role="radio"), "TF01")
    expect(tab.keyed("figure-gene-response").locator(".bars .point")).to_have_count(20)


def test_the_verdict_the_audit_a_suggested_weight_and_a_cut_by_precision(open_tab):
    tab = whole(open_tab("?example=small&g=50")).settle()
    expect(tab.keyed("verdict")).to_contain_text(re.compile(r"(Yes|No).*\d+ of the best \d+ new"))
    assert "AUPR of 0." not in tab.text()
    assert "AUPR of 0." in press(tab, "verdict-figures").text()
    tab.page.keyboard.press("Escape")
    assert float(table(tab, "unsupported-edges")[0][4]) < 0.5
    press(tab, "suggest").settle()
    best = tab.keyed("use-weight").inner_text().split("= ")[1].strip()
    assert float(best) < 50
    press(tab, "use-weight")
    expect(tab.keyed("bbsr-g").get_by_role("slider")).to_have_attribute("aria-valuetext", best)

    tab.keyed("view-by_precision").get_by_text("Cut by").click()
    expect(tab.keyed("cut-note")).to_contain_text("an estimated 50% or more are right")
    tab.slide("view-precision", 0).settle(jobs=False)
    many = len(drawn(tab, "e.kind === 'new'"))
    tab.slide("view-precision", 1).settle(jobs=False)
    assert len(drawn(tab, "e.kind === 'new'")) < many


def test_long_work_shows_progress_survives_a_page_change_and_can_be_cancelled(open_tab):
    tab = open_tab("?example=small&method=genie3&trees=100000")
    work = tab.keyed("work")
    expect(work).to_contain_text(re.compile(r"about \d+ (s|min) left"), timeout=120_000)
    expect(tab.keyed("graph-prior").locator("[data-drawn]")).to_be_visible()
    done = int(work.get_by_role("progressbar").get_attribute("aria-valuenow"))
    tab.go("Learn").go("Explore")
    assert int(work.get_by_role("progressbar").get_attribute("aria-valuenow")) >= max(1, done)
    press(tab, "cancel-fit")
    expect(work).to_contain_text("Cancelled")
    press(tab, "again-fit")
    expect(work.get_by_role("progressbar")).to_be_visible()
    tab.select("method", "Correlation")
    assert drawn(tab, "e.kind === 'new'")
    expect(work).to_be_hidden()
