import io
import re
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
from playwright.sync_api import expect

from grncore.examples import EXAMPLES
from tests.browser.explore import (
    STANDING,
    click_edge,
    click_gene,
    click_slice,
    drawn,
    graph,
    press,
    save,
    table,
    whole,
)

HOSTILE = {
    "tfA": "<img src=x onerror=alert(1)>",
    "tfB": "</script><script>alert(2)</script>",
    "tfC": "**b** [x](/invalid) :red[r] $a$",
    "tfD": "=1+1",
    "tfE": "<a href='/invalid'>%{x}</a>",
    "g1": "g![i](/invalid/i.png)",
    "g2": "constructor",
    "g3": "7157",
    "g4": "NA",
    "g5": ":smile: a -> b",
}


def pairs(edges):
    return set(zip(edges["regulator"], edges["target"], strict=True))


def svg_texts(tab, key):
    content = tab.download(tab.keyed(key).get_by_role("button", name="SVG"))
    root = ElementTree.fromstring(content)
    assert not [node for node in root.iter() if node.tag.endswith(("}script", "}a", "}image"))]
    assert root.find("{http://www.w3.org/2000/svg}desc").text.startswith("grncore ")
    return ["".join(node.itertext()) for node in root.iter("{http://www.w3.org/2000/svg}text")]


def offline(tab, path, content):
    """The saved page in the same browser, where any request at all is a fault."""
    path.write_bytes(content)
    page = tab.context.new_page()
    page.on(
        "request", lambda request: request.url == path.as_uri() or tab.faults.append(request.url)
    )
    page.goto(path.as_uri())
    page.wait_for_selector(".grn-graph[data-drawn]")
    return page


def drawn_offline(page):
    edges = page.evaluate("document.querySelector('.grn-graph').graph.part.drawn")
    return {(edge["regulator"], edge["target"]) for edge in edges if edge["kind"] != "removed"}


def test_a_link_and_a_project_bring_the_result_back(open_tab, tmp_path):
    tab = whole(open_tab("?example=small"))
    tab.slide("bbsr-g", 0.3).settle(jobs=False).click("Basic", role="radio")
    linked = set(drawn(tab, STANDING))
    press(tab, "menu-code")
    expect(tab.keyed("code-shell")).to_contain_text(re.compile("g=4.0.*--algorithm basic"))
    expect(tab.keyed("code-python")).to_contain_text("g=4.0")
    tab.page.keyboard.press("Escape")
    press(tab, "pin")
    forbidden = click_edge(tab, "e.kind === 'new'")
    edited = set(drawn(press(tab, "edge-forbid"), STANDING))
    assert forbidden in linked - edited
    (tmp_path / "saved.grncore").write_bytes(project := save(tab, "project.grncore"))
    (tmp_path / "damaged.grncore").write_bytes(project[: len(project) // 2])
    link = press(tab, "menu-download").keyed("link").locator("code").inner_text()

    tab = whole(open_tab(link.removeprefix(f"{tab.url}/")))
    assert set(drawn(tab, STANDING)) == linked
    tab.go("Data").upload("upload-project", tmp_path / "saved.grncore").settle()
    tab.upload("upload-project", tmp_path / "damaged.grncore").settle()
    assert re.search("damaged.grncore.*damaged", tab.text())
    assert set(drawn(whole(tab.go("Explore")), STANDING)) == edited
    expect(tab.keyed("pin")).to_contain_text("Pin (1)")

    tab.open("?example=small&g=**nonsense**")
    expect(tab.page.get_by_test_id("stToast")).to_contain_text("not '**nonsense**'")
    assert drawn(tab)


def test_hostile_names_stay_text_in_every_view_and_export(open_tab, tmp_path):
    tab = open_tab("data")
    for role, path in EXAMPLES["tiny"].files.items():
        name = "_x_ [y](z).tsv" if role == "expression" else path.name
        text = re.sub(r"\b(tf[A-E]|g\d)\b", lambda match: HOSTILE[match[0]], path.read_text())
        (tmp_path / name).write_text(text.replace("\n", "\tTF\n") if role == "regulators" else text)
        tab.upload(f"upload-{role}", tmp_path / name).settle()
    tab.go("Explore").select("method", "BBSR").slide("view-top", 0.9).settle()
    expect(tab.keyed("heading").get_by_role("heading")).to_contain_text("_x_ [y](z)")
    shown, names = set(drawn(tab, STANDING)), set(HOSTILE.values())
    assert {gene for pair in shown for gene in pair} == names
    assert {cell for row in table(tab, "edges") for cell in row[2:4]} <= names

    details = tab.keyed("details")
    for gene in HOSTILE.values():
        click_gene(tab, gene)
        assert details.get_by_role("heading").inner_text().replace("\u2060", "") == gene
        assert (
            tab.page.locator("[data-testid=stMain] :is(a[href*=invalid], img, .katex)").count() == 0
        )
    click_gene(tab, HOSTILE["tfA"])
    assert names & set(svg_texts(tab, "figure-gene-response"))
    graph(tab, f"g.focusOn({HOSTILE['tfE']!r})")
    regulator, target = click_edge(tab, f"e.regulator === {HOSTILE['tfE']!r}")
    assert {regulator, target} <= set(svg_texts(tab, "figure-expression"))
    press(tab, "edge-forbid")
    tab.keyed("undo").hover()
    expect(tab.page.get_by_test_id("stTooltipContent")).to_contain_text(regulator)
    press(tab, "undo")
    press(tab, "close").page.get_by_role("button", name="Back").click()
    at = graph(tab, f"g.network.canvasToDOM(g.network.getPosition('gene ' + {HOSTILE['tfA']!r}))")
    tab.keyed("graph-network").locator("canvas").hover(position=at)
    expect(tab.page.locator(".vis-tooltip")).to_have_text(HOSTILE["tfA"])
    click_slice(tab)
    assert {row[1] for row in table(tab, "slice")} <= names
    press(tab, "close-slice").settle()
    assert {"constructor", "=1+1"} <= set(svg_texts(tab, "graph-network"))
    assert any(re.match(r"Precision\d", text) for text in svg_texts(tab, "figure-radar"))

    as_text = {"dtype": str, "keep_default_na": False}
    sheet = pd.read_excel(io.BytesIO(save(tab, "network.xlsx")), engine="openpyxl", **as_text)
    assert pairs(sheet) == shown
    for extension, separator in (("tsv", "\t"), ("csv", ",")):
        edges = pd.read_csv(io.BytesIO(save(tab, f"network.{extension}")), sep=separator, **as_text)
        assert not edges["regulator"].str.startswith("=").any()
        assert pairs(edges.replace("'=1+1", "=1+1")) == shown
    assert set(nx.read_graphml(io.BytesIO(save(tab, "network.graphml"))).edges) == shown
    sif = save(tab, "network.sif").decode()
    assert {tuple(line.split("\t")[::2]) for line in sif.splitlines()} == shown
    assert (
        drawn_offline(offline(tab, tmp_path / "network.html", save(tab, "network.html"))) == shown
    )
    report = offline(tab, tmp_path / "report.html", save(tab, "report.html"))
    assert drawn_offline(report) == shown
    figures = report.locator("section.figure").count()
    assert figures >= 5  # the hold-out, the pie, the radar and the two curves
    expect(report.locator(".grn-figure [data-drawn]")).to_have_count(figures)
    expect(report.locator("body")).to_contain_text(
        re.compile(
            "In short.*best new targets.*Greenfield.*Nair and Chetty.*Settings.*Notices", re.S
        )
    )
    assert names & set(report.locator("td").all_inner_texts())
    assert report.locator("img, a[href]").count() == 0
