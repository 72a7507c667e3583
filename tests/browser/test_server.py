import re

import psutil
from playwright.sync_api import expect

from benchmarks.driver import upload_bsubtilis
from grncore.examples import EXAMPLES
from grncore.ui.router import PAGES
from tests.browser.explore import drawn, figure, graph, press, table


def test_the_server_talks_to_this_machine_alone(open_tab, server):
    open_tab()
    sockets = psutil.Process(server.pid).net_connections()
    assert any(socket.status == psutil.CONN_LISTEN for socket in sockets)
    assert {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end} == {
        "127.0.0.1"
    }


def test_every_setting_on_every_page_has_help(open_tab):
    tab = press(open_tab(), "more")
    for title, _ in PAGES.values():
        labels = tab.go(title).settle().page.get_by_test_id("stWidgetLabel")
        bare = labels.filter(visible=True, has_not=tab.page.get_by_test_id("stTooltipIcon"))
        assert bare.all_inner_texts() == [], title
    assert tab.go("Explore").page.get_by_test_id("stWidgetLabel").count() > 10


def test_two_tabs_never_see_each_other_and_fifty_moves_leave_no_work(open_tab, server, tmp_path):
    mine, theirs = open_tab("data"), open_tab("?example=small")
    files = EXAMPLES["tiny"].files
    steady = [line.split("\t")[:21] for line in files["expression"].read_text().splitlines()]
    (tmp_path / "private.tsv").write_text("\n".join(map("\t".join, steady)))
    mine.upload("upload-expression", tmp_path / "private.tsv").settle().go("Explore")
    expect(mine.keyed("evaluation")).to_contain_text("need a gold standard", timeout=120_000)
    mine.select("method", "KFLR")
    expect(mine.page.get_by_test_id("stAlert")).to_contain_text(re.compile("KFLR cannot run.*time"))
    mine.go("Data").upload("upload-prior", files["prior"]).settle().go("Explore")
    mine.select("method", "BBSR")
    expect(mine.keyed("evaluation")).to_contain_text("held-out prior edges")

    process = psutil.Process(server.pid)
    threads = process.num_threads()
    track = theirs.keyed("bbsr-g").bounding_box()
    thumb = theirs.keyed("bbsr-g").get_by_role("slider").bounding_box()
    for move in range(50):
        across = track["x"] + track["width"] * (move * 7 % 19 + 0.5) / 19
        sent = theirs.sent
        theirs.page.mouse.click(across, thumb["y"] + thumb["height"] / 2)
        for _ in range(100):  # quicker clicks would be sent as one
            if theirs.sent == sent:
                theirs.page.wait_for_timeout(10)
        if move % 25 == 0:
            mine.slide("bbsr-g", 0.2 + move / 50)
        assert process.num_threads() < threads + 15
    assert theirs.sent > 50
    theirs.slide("bbsr-g", 0.5).settle()
    mine.settle()
    assert process.cpu_percent(interval=0.5) < 25
    assert {gene[0] for pair in drawn(mine) for gene in pair} == {"t", "g"}
    assert {gene[0] for pair in drawn(theirs) for gene in pair} == {"T", "G"}
    assert "private" in mine.text() and "private" not in theirs.go("Data").text()
    edges = "g.all.filter((e) => e.kind !== 'lost').map((e) => e.id)"
    assert graph(theirs.go("Explore"), edges) == graph(open_tab("?example=small&g=10"), edges)


def test_an_outside_network_is_refined(open_tab):
    files = EXAMPLES["tiny"].files
    tab = open_tab("data").upload("upload-network", files["gold"]).settle()
    tab.upload("upload-prior", files["prior"]).settle().go("Explore")
    expect(tab.keyed("method").get_by_role("combobox")).to_have_value("Outside network")
    false_edge = ("tfE", "g1")
    assert false_edge in drawn(tab, "e.kind === 'prior'")
    assert false_edge in drawn(tab.click("Normal", role="radio"), "e.kind === 'lost'")


def test_the_whole_job_on_bsubtilis(open_tab, public_data, tmp_path):
    tab = open_tab("data")
    upload_bsubtilis(tab, public_data, tmp_path)
    tab.go("Explore").select("method", "BBSR").click("Advanced", role="radio")
    expect(tab.keyed("verdict")).to_contain_text("half of the prior hidden", timeout=120_000)
    tab.settle()
    caption = tab.keyed("graph-network").locator(".grn-caption")
    expect(caption).to_contain_text(re.compile(r"largest regulons: \d+ of \d,\d+ edges"))

    def views():
        return {
            "network": graph(
                tab, "g.all.filter((e) => e.kind !== 'lost').map((e) => [e.id, e.kind])"
            ),
            "pie": figure(tab, "wrong-edges-by-relative", ["labels", "values"]),
            "radar": figure(tab, "radar", ["r"]),
            "unsupported priors": table(tab, "unsupported-edges"),
        }

    before = views()
    # No edge here runs against a prior edge, so weightPrior moves only the prior edges' scores.
    moves = {
        "bbsr-g": (0.5, list(before)),
        "refine-weight_indirect": (0.6, ["network", "pie", "radar"]),
        "refine-weight_prior": (0.05, ["unsupported priors"]),
    }
    for slider, (share, changing) in moves.items():
        version = graph(tab, "g.view.version")
        tab.slide(slider, share)
        while graph(tab.settle(jobs=False), "g.view.version") == version:
            assert tab.keyed("work").is_visible()
        after = views()
        assert [name for name in changing if before[name] == after[name]] == [], slider
        before = after
