"""Each feature as a user reaches it in the app. A method gives the seconds from click to result."""

import re
import time
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from playwright.sync_api import Locator

from benchmarks.driver import PATIENCE_MS, Tab
from benchmarks.process import timed
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.examples import EXAMPLES
from grncore.model import Study
from grncore.project.archive import project_bytes
from grncore.ui.choices import Choices
from grncore.ui.project_state import to_project
from grncore.ui.work import Work, inputs_of

LONGEST_MS = 10 * PATIENCE_MS
GRAPH = ".st-key-graph-network [data-drawn]"
FIGURE = ".grn-figure [data-drawn]"
TABLE = "[data-testid=stDataFrame]"
RANKING = "[class*=st-key-download-regulators]"
_PAINTED = """(selector) => document.querySelector(selector)
    && document.querySelector('[data-test-script-state=notRunning]')"""


class AppUser:
    """Every feature starts from the study reopened under a new seed, so nothing is in the cache."""

    def __init__(self, tab: Tab, study: Study, top: int) -> None:
        self.tab, self.page, self.study, self.top = tab, tab.page, study, top
        self._seeds = count(1)
        self._exploring = False

    def read(self, files: Iterable[str]) -> float:
        self._exploring = False
        self.tab.go("Data").click(EXAMPLES["tiny"].title)
        self._go_on()
        return self._upload(*map(Path, files))

    def reopen(self) -> float:
        return self._open()

    def infer(self, method: str) -> float:
        self._open(method=method)
        return self._until(self._link("Explore").click, GRAPH)

    def refine(self, algorithm: str) -> float:
        self._explore()
        self.tab.click("Normal", role="radio").settle()
        drawn = self.page.locator(GRAPH).get_attribute("data-drawn")
        choice = self.page.get_by_role("radio", name=algorithm.title())
        return self._until(choice.click, f"{GRAPH}:not([data-drawn='{drawn}'])")

    def score(self) -> float:
        return self.open_tab("Scores", ".st-key-figure-scores-roc [data-drawn]")

    def open_tab(self, name: str, result: str) -> float:
        self._explore()
        tab = self.page.get_by_role("tab", name=name)
        seconds = self._until(tab.click, f"[role=tabpanel] {result}")
        self.tab.click("Edges", role="tab")
        return seconds

    def open_view(self, name: str, result: str) -> float:
        self._explore()
        view = self.page.get_by_role("radio", name=name)
        seconds = self._until(view.click, f".st-key-shown {result}")
        self.tab.click("Network", role="radio")
        return seconds

    def modules(self) -> float:
        self._explore()
        self.tab.click("Function", role="radio").settle()
        box = self.tab.keyed("function-genes").get_by_role("combobox")
        box.click()
        box.fill("A module")
        module = self.page.get_by_role("option", name="A module")
        self._exploring = False
        return self._until(module.click, ".st-key-graph-module [data-drawn]")

    def new_targets(self) -> float:
        seconds = self.infer("learned")
        view = self.page.get_by_role("radio", name="New targets")
        return seconds + self._until(view.click, ".st-key-new-targets .grn-table")

    def activities(self) -> float:
        self._open()
        return self._until(self._link("Regulators").click, ".st-key-figure-volcano [data-drawn]")

    def regulators_of(self, *files: str) -> float:
        """From dropping these files to the ranked regulators."""
        reading = self.read(files)
        return reading + self._until(self._link("Regulators").click, RANKING)

    def build_prior(self, *files: str) -> float:
        self.read(files)
        button = self.page.get_by_role("button", name="Build the prior")
        return self._until(button.click, "[class*=st-key-download-built-prior]")

    def compare_groups(self) -> float:
        self.activities()
        self.tab.keyed("regulators-view").get_by_text("Networks by group").click()
        button = self.tab.settle().page.get_by_role("button", name="Compare the networks")
        result = self.page.get_by_text(re.compile(r"regulons? differs?")).first
        return timed(button.click)[1] + timed(result.wait_for)[1]

    def check_prior(self, part: str) -> float:
        """The page starts the "audit" and the "holdout" together, so they share the cores."""
        self._open(method="learned")
        return self._until(self._link("Prior audit").click, f".st-key-{part} {FIGURE}")

    def suggest(self) -> float:
        self.infer("bbsr")
        button = self.tab.settle().keyed("suggest").locator("button:visible")
        return self._until(button.click, ".st-key-figure-weight-curve [data-drawn]")

    def experiment(self, name: str) -> float:
        self._open(method="consensus")
        self.tab.go("Experiments")
        self.page.get_by_test_id("stSidebar").get_by_text(EXPERIMENTS[name].title).click()
        if self.tab.settle().keyed(repeats := f"experiment-{name}-repeats").count():
            self.tab.slide(repeats, 0).settle()
        return self._until(self.page.get_by_role("button", name="Run").click, FIGURE)

    def download(self, file: str) -> float:
        self._explore()
        if file == "report.html":
            report = self.tab.keyed("report").get_by_role("button")
            return timed(lambda: self.tab.download(report))[1]
        self.tab.keyed("menu-download").locator("button:visible").click()
        button = self.tab.settle().keyed(f"download-{file.replace('.', '-')}")
        seconds = timed(lambda: self.tab.download(button.locator("button:visible")))[1]
        self.page.keyboard.press("Escape")
        self.tab.settle()
        return seconds

    def _explore(self) -> None:
        """Be on Explore, with CLR's best edges shown and the checks of the prior finished."""
        if not self._exploring:
            self._open(method="clr", top=self.top)
            self.tab.go("Explore").settle()
            self._exploring = True

    def _open(self, **choices: object) -> float:
        chosen = Choices.from_flat({"method": "clr", **choices, "seed": next(self._seeds)})
        path = Path("opened.grncore")
        work = Work("", inputs_of(self.study), self.study, self.study.prior, chosen)
        path.write_bytes(project_bytes(to_project(work)))
        self._exploring = False
        self.tab.go("Data")
        return self._upload(path)

    def _upload(self, *paths: Path) -> float:
        """An uploader is replaced by a new one once its file has been read."""
        field = self.tab.keyed("drop-zone").locator("input[type=file]")
        field.evaluate("(input) => (input.dataset.used = true)")
        fresh = "[class*=st-key-drop-zone] input[type=file]:not([data-used])"
        seconds = self._until(lambda: field.set_input_files(paths), fresh)
        self._go_on()
        return seconds

    def _go_on(self) -> None:
        if self.tab.settle().page.get_by_role("dialog").count():
            self.tab.reply().settle()

    def _link(self, title: str) -> Locator:
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first

    def _until(self, act: Callable[[], object], selector: str) -> float:
        started = time.perf_counter()
        act()
        self.page.wait_for_function(_PAINTED, arg=selector, timeout=LONGEST_MS, polling=20)
        return time.perf_counter() - started
