"""What a user does and sees in the app, where the network and the tables are canvases."""

import io
import json

import pandas as pd

STANDING = "e.kind === 'prior' || e.kind === 'new'"
_GRAPH = "document.querySelector('.st-key-graph-network .grn-graph').graph"


def graph(tab, expression):
    """Evaluate `expression` with `g` as the drawn graph."""
    tab.page.wait_for_selector(".st-key-graph-network [data-drawn]", timeout=120_000)
    return tab.page.evaluate(f"(() => {{ const g = {_GRAPH}; return {expression}; }})()")


def drawn(tab, condition="true"):
    """The drawn edges `e` that meet the condition, as (regulator, target)."""
    found = graph(
        tab, f"g.part.drawn.filter((e) => {condition}).map((e) => [e.regulator, e.target])"
    )
    return [tuple(pair) for pair in found]


def whole(tab):
    """Press More, which draws all of a small network."""
    graph(tab, "true")
    tab.keyed("graph-network").get_by_role("button", name="More").click()
    return tab


def _click_canvas(tab, point):
    canvas = tab.keyed("graph-network").locator("canvas")
    canvas.click(position=point)
    tab.settle(jobs=False)


def click_gene(tab, gene):
    node = json.dumps(f"gene {gene}")
    _click_canvas(tab, graph(tab, f"g.network.canvasToDOM(g.network.getPosition({node}))"))


def click_edge(tab, condition):
    """Click the first such edge that has a stretch clear of all else, and return it."""
    pair, point = graph(
        tab,
        f"""g.part.drawn.filter((e) => {condition}).flatMap((e) =>
          [0.5, 0.4, 0.6, 0.3, 0.7].map((share) => {{
            const at = g.network.canvasToDOM(g.network.body.edges[e.id].edgeType.getPoint(share));
            return [e.id, {{ x: Math.round(at.x), y: Math.round(at.y) }}];
          }})).find(([id, at]) => !g.network.getNodeAt(at) && [[0, 0], [1, 1], [-1, -1]].every(
            ([dx, dy]) => g.network.getEdgeAt({{ x: at.x + dx, y: at.y + dy }}) === id))""",
    )
    _click_canvas(tab, point)
    return tuple(json.loads(pair))


def click_slice(tab):
    """Click the pie's first slice, which begins at the top."""
    pie = tab.keyed("figure-wrong-edges-by-relative").locator(".pielayer .trace")
    pie.click(position={"x": pie.bounding_box()["width"] / 2 + 7, "y": 25}, delay=30)
    tab.settle(jobs=False)


def figure(tab, name, fields):
    """These fields of each of a figure's traces."""
    plot = tab.keyed(f"figure-{name}").locator("[data-drawn]")
    return plot.evaluate("(plot, fields) => plot.data.map((t) => fields.map((f) => t[f]))", fields)


def table(tab, key):
    """The rows in view, from the copy that the table keeps for screen readers."""
    rows = tab.keyed(key).locator("tbody tr")
    tab.keyed(key).scroll_into_view_if_needed()
    rows.first.wait_for(state="attached")
    tab.page.wait_for_timeout(300)  # that copy lags
    return rows.evaluate_all("rows => rows.map((r) => [...r.cells].map((c) => c.textContent))")


def press(tab, key):
    tab.keyed(key).locator("button:visible").last.click()
    return tab.settle(jobs=False)


def save(tab, file):
    """The content of a file from the Save menu, or of the report."""
    if file == "report.html":
        return tab.download(tab.keyed("report").get_by_role("button"))
    press(tab, "menu-download")
    content = tab.download(tab.keyed("download-" + file.replace(".", "-")).get_by_role("button"))
    tab.page.keyboard.press("Escape")
    tab.settle(jobs=False)
    return content


def counts(tab):
    """On the Data page, the figures of the study in use."""
    texts = tab.settle().keyed("loaded").get_by_test_id("stMetric").all_inner_texts()
    return {text.strip().split("\n")[0]: text.split()[-1] for text in texts}


def saved_table(tab, key):
    content = tab.download(tab.keyed(f"download-{key}-tsv").get_by_role("button"))
    return pd.read_csv(io.BytesIO(content), sep="\t")
