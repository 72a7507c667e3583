"""No work is lost in the browser: questions, Undo, reloads, links and random steps."""

import io
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driver import Tab, serve
from grncore.examples import EXAMPLES
from tests.browser.explore import STANDING, counts, drawn, graph, press, save
from tests.ui.model import DAMAGED, Game

TINY = EXAMPLES["tiny"].files
STEPS = [
    "add_source",
    "damaged_file",
    "undo_damaged_file",
    "other_data",
    "edit",
    "pin",
    "undo",
    "save_and_reopen",
    "reload",
]


class BrowserPlayer:
    def __init__(self, tab, folder):
        self.tab, self.folder, self.pinned = tab, folder, 0

    def _on(self, title):
        return self.tab if self.tab.page.title().startswith(title) else self.tab.go(title)

    def _go_on(self):
        asked = self.tab.settle(jobs=False).page.get_by_role("dialog").count() > 0
        return bool(asked and self.tab.reply())

    def upload(self, role, name, content, reply=None):
        (self.folder / name).write_bytes(content)
        tab = self._on("Data").drop(self.folder / name)
        if reply:
            tab.reply(reply)
        asked = self._go_on()
        if role != "project":
            alerts = tab.file_row(name).get_by_test_id("stAlertContentError")
            expect(alerts).to_have_count(int(content is DAMAGED))
        return asked

    def open_example(self, reply):
        self._on("Data").click("100 simulated genes").reply(reply)

    def edit(self, action, pair, sign):
        tab = press(self._on("Explore"), "edit")
        tab.select("edit-regulator", pair[0]).select("edit-target", pair[1])
        if action == "add":
            tab.click({1: "Activates", -1: "Represses", 0: "Unknown"}[sign], role="radio")
        press(press(tab, f"editor-{action}"), "close")

    def pin(self):
        edges, self.pinned = self.shown(), self.pinned + 1
        press(self.tab, "pin")
        return self.pinned, edges

    def undo(self):
        press(self.tab, "undo").page.mouse.move(0, 0)  # or its tooltip stays over Save

    def shown(self):
        """The edges drawn, once they are those of the current settings."""
        tab = self._on("Explore")
        expect(tab.keyed("pin").get_by_role("button").first).to_be_enabled(timeout=120_000)
        return set(drawn(tab.settle(jobs=False), STANDING))

    def save_and_reopen(self):
        self.upload("project", "saved.grncore", save(self._on("Explore"), "project.grncore"))

    def reload(self):
        self.tab.reload()


def test_random_steps(open_tab, tmp_path):
    game = Game(player := BrowserPlayer(open_tab("data"), tmp_path), seed=1)
    tab = player.tab.go("Explore").select("method", "Correlation")
    for step in game.play(len(STEPS), STEPS):
        print(step)  # shown if the test fails
        (known, forbidden), pins = game.state.prior(), len(game.state.pins)
        shown = player.shown()
        assert set(drawn(tab, "e.kind === 'prior'")) == known.keys() and not shown & forbidden
        expect(tab.keyed("pin")).to_contain_text(
            f"Pin ({pins})" if pins else re.compile("Pin(?! )")
        )
        saved = pd.read_csv(io.BytesIO(save(tab, "network.tsv")), sep="\t")
        signs = saved.set_index(["regulator", "target"])["sign"].to_dict()
        assert signs.keys() == shown and all(known[pair] in (0, signs[pair]) for pair in known)
    assert counts(tab.go("Data"))["Prior edges"] == str(len(known))


def test_a_reload_brings_back_a_links_settings_and_the_work_in_this_browser_only(open_tab):
    tab = open_tab("?g=10&utm_source=mail")
    slider = tab.keyed("bbsr-g").get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", "10")
    expect(tab.page.get_by_test_id("stToast")).to_have_count(0)
    graph(tab, "true")
    press(tab, "pin").go("Data").reload().go("Explore")
    expect(slider).to_have_attribute("aria-valuetext", "10")
    expect(tab.keyed("pin")).to_contain_text("Pin (1)")

    beside = tab.context.new_page()
    beside.goto(f"{tab.url}/?example=tiny")
    beside.get_by_role("dialog").get_by_role("button", name="Go on").click()
    expect(beside.locator(".st-key-heading")).to_contain_text("10 simulated genes")
    expect(tab.reload().keyed("pin")).to_contain_text("Pin (1)")
    expect(press(tab, "undo").keyed("pin")).not_to_contain_text("(1)")

    stranger = open_tab(tab.page.url.removeprefix(f"{tab.url}/"))
    expect(stranger.keyed("bbsr-g").get_by_role("slider")).to_have_attribute(
        "aria-valuetext", "1.6"
    )
    expect(stranger.keyed("undo").get_by_role("button").first).to_be_disabled()


def test_a_wrong_sheet_is_asked_about_and_dropping_every_edge_can_be_undone(open_tab, tmp_path):
    tab = open_tab("data").upload("upload-expression", TINY["expression"])
    (sheet := tmp_path / "other.tsv").write_bytes(
        EXAMPLES["small"].files["expression"].read_bytes()
    )
    tab.upload("upload-expression", sheet)
    expect(tab.page.get_by_role("dialog")).to_contain_text("expression.tsv")
    assert counts(tab.reply("Keep my work"))["Genes"] == "10"
    sheet.write_bytes(DAMAGED)
    tab.drop(sheet).reload()
    expect(tab.page.get_by_test_id("stAlertContentError")).to_contain_text("other.tsv")
    tab.file_row("other.tsv").get_by_role("button", name="Take out").first.click()
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(0)

    (prior := tmp_path / "one.tsv").write_text("regulator\ttarget\ntfA\tg1\n")
    player = BrowserPlayer(tab.upload("upload-prior", prior), tmp_path)
    tab.go("Explore").select("method", "Correlation")
    player.edit("drop", ("tfA", "g1"), 0)
    assert counts(tab.go("Data"))["Prior edges"] == "0"
    assert "needs a prior" in tab.go("Prior audit").text()
    assert "needs a prior" not in press(tab, "undo").text()
    assert "needs a prior" in press(tab, "redo").text()


@pytest.mark.browser
def test_work_is_offered_after_the_server_was_killed_and_can_be_deleted(browser, tmp_path):
    with serve(tmp_path) as server:
        tab = Tab(browser, server.url).open("data").drop(TINY["expression"], TINY["prior"])
        for _ in range(300):
            if list(tmp_path.glob("unsaved/*.json")):
                break
            tab.page.wait_for_timeout(100)
        assert not tab.close()
    for path in tmp_path.glob("unsaved/*"):  # as if a second tab had been open
        shutil.copy(path, path.with_stem("unsaved-other"))
    with serve(tmp_path) as server:
        tab = Tab(browser, server.url).open("data")
        expect(tab.keyed("earlier-work")).to_contain_text("expression.tsv")
        tab.click("Delete it").click("Open it")
        assert counts(tab).items() >= {"Genes": "10", "Prior edges": "9"}.items()
        assert len(list(tmp_path.glob("unsaved/*.grncore"))) == 1
        assert not tab.close()
