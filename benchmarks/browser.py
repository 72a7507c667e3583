"""From a slider's release to the repainted page, in Chromium; and from a cold start to a network.

    python -m benchmarks.browser [start] [small] [bsubtilis] [genome] [cells]

B. subtilis needs GRN_DATA. A repaint is over when the network, the pie, the radar and the tables
have all been drawn. Each slider takes 20 values that it has not had before.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, expect

from benchmarks.datasets import public_folder
from benchmarks.driver import PATIENCE_MS, Tab, chromium, serve, upload_bsubtilis
from benchmarks.scale import FILES, write_study

MOVES = 20
WEIGHTS = ("weight_prior", "weight_infer", "weight_direct", "weight_indirect")

_STOPWATCH = """() => {
  const graph = document.querySelector(".grn-graph"), before = graph.dataset.drawn;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const pause = (time) => new Promise((done) => setTimeout(done, time));
  const idle = () => document.querySelector("[data-test-script-state=notRunning]");
  let released, painted;
  const paint = async () => { await frame(); painted = performance.now(); };
  const once = { capture: true, once: true };
  addEventListener("pointerup", (event) => (released = event.timeStamp), once);
  const figures = new MutationObserver(paint);
  for (const figure of document.querySelectorAll(".grn-figure [data-drawn]"))
    figures.observe(figure, { attributeFilter: ["data-drawn"] });
  window.lap = (async () => {
    while (graph.dataset.drawn === before || !idle()) await pause(4);
    await paint();
    await pause(400);
    figures.disconnect();
    return (painted - released) / 1000;
  })();
}"""


def time_slider(tab: Tab, key: str) -> list[float]:
    """Seconds for each of MOVES places along the slider, in a random order."""
    slider, laps = tab.keyed(key).get_by_role("slider"), []
    low, high, step, start = (
        float(slider.get_attribute(name) or 0) for name in ("min", "max", "step", "value")
    )
    places = np.linspace(low, high, round((high - low) / step) + 1)
    fresh = np.random.default_rng(0).permutation(places[~np.isclose(places, start)])[:MOVES]
    for place in fresh:
        tab.page.evaluate(_STOPWATCH)
        tab.slide(key, (place - low) / (high - low))
        laps.append(tab.page.evaluate("window.lap"))
    tab.slide(key, (start - low) / (high - low)).settle(jobs=False)
    return laps


def time_sliders(tab: Tab, name: str) -> None:
    def report(label: str, key: str) -> None:
        laps = time_slider(tab, key)
        print(f"| {name} | {label} | {statistics.median(laps):.2f} | {max(laps):.2f} |", flush=True)

    tab.select("method", "BBSR").click("Advanced", role="radio").settle()
    report("g", "bbsr-g")
    for weight in WEIGHTS:
        report(weight, f"refine-{weight}")
    report("edges kept", "view-top")
    tab.select("method", "MEN").settle()
    report("θ", "men-theta")


def time_start(browser: Browser, folder: Path) -> None:
    """The first start has no compiled kernels, as after an install; the second has the first's."""
    print("| Start | First drawing (s) | Inferred network (s) | Verdict (s) | Audit (s) |")
    print("|---|---|---|---|---|")
    parts = (
        ".grn-graph[data-drawn]",
        ".st-key-graph-network [data-drawn]",
        ".st-key-verdict strong",
    )
    for name in ("fresh install", "later"):
        started, laps = time.perf_counter(), []
        with serve(folder, NUMBA_CACHE_DIR=str(folder / "kernels")) as server:
            tab = Tab(browser, server.url)
            tab.page.goto(server.url)
            for drawn in parts:
                tab.page.wait_for_selector(drawn, timeout=PATIENCE_MS)
                laps.append(time.perf_counter() - started)
            tab.settle()
            laps.append(time.perf_counter() - started)
            tab.close()
        print(f"| {name} | " + " | ".join(f"{lap:.1f}" for lap in laps) + " |", flush=True)
    print()


def time_largest(browser: Browser, size: str, folder: Path) -> None:
    """From the uploads to a drawn network by each method, and the server's peak memory (Linux)."""
    write_study(size, folder)
    with serve(folder) as server:
        tab = Tab(browser, server.url).open("data")
        for role, name in FILES.items():
            tab.upload(f"upload-{role}", folder / name).settle()
        laps = []
        for method in ("Learned", "Consensus", "BBSR"):
            started = time.perf_counter()
            tab.select("method", method) if laps else tab.go("Explore")
            expect(tab.keyed("method").get_by_role("combobox")).to_have_value(method)
            expect(tab.page.get_by_test_id("stProgress")).to_have_count(0, timeout=10 * PATIENCE_MS)
            tab.page.wait_for_selector(".st-key-graph-network [data-drawn]")
            laps.append(f"{method} {time.perf_counter() - started:.0f} s")
        moves = time_slider(tab.click("Advanced", role="radio").settle(), "refine-weight_prior")
        status = Path(f"/proc/{server.pid}/status").read_text(encoding="utf-8")
        peak = int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
        assert not tab.close()
    print(f"{size}: {', '.join(laps)}; weightPrior {statistics.median(moves):.2f} s; {peak:.1f} GB")


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        if "start" in parts:
            time_start(browser, folder)
        for size in ("genome", "cells"):
            if size in parts:
                time_largest(browser, size, folder)
        if not {"small", "bsubtilis"}.intersection(parts):
            return
        print("| Data | Slider | Median (s) | Worst (s) |\n|---|---|---|---|")
        with serve(folder) as server:
            if "small" in parts:
                tab = Tab(browser, server.url).open("?example=small")
                time_sliders(tab, "100 genes")
                tab.close()
            if "bsubtilis" in parts:
                tab = Tab(browser, server.url).open("data")
                upload_bsubtilis(tab, public_folder(), folder)
                time_sliders(tab.go("Explore"), "B. subtilis")


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", "small", "bsubtilis"])
