"""Starts the app and drives it in Chromium, for the browser benchmark and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import Browser, Locator, Route, expect, sync_playwright

from benchmarks.datasets import bsubtilis
from grncore.evaluate import split_prior
from grncore.ui.data.roles import TITLES

PATIENCE_MS = 120_000  # a first run compiles kernels
expect.set_options(timeout=30_000)

_ELSEWHERE = re.compile(r"^(?!http://127\.0\.0\.1[:/]|file:///)")
_IDLE = """() => document.querySelector('[data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
    && !document.querySelector(BUSY)"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path


@contextmanager
def serve(folder: Path, **environment: str) -> Iterator[Server]:
    """The app as `grncore app` starts it, on a free port, with `folder` as its directory."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = folder / "server.log"
    command = [sys.executable, "-c", f"from grncore.ui.launch import launch; launch({port})"]
    variables = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"}
    variables |= {"GRNCORE_UNSAVED_WORK": str(folder / "unsaved"), **environment}
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
    try:
        while not _listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"The app did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", process.pid, log)
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on the PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Tab:
    """A browser tab at laptop size, with a session of its own. `page` is Playwright's."""

    def __init__(
        self, browser: Browser, url: str, *, dark: bool = False, size: tuple[int, int] = (1366, 800)
    ) -> None:
        self.url = url
        self.faults: list[str] = []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme="dark" if dark else "light"
        )
        self.context.route(_ELSEWHERE, self._refuse)
        self.context.on("weberror", lambda error: self.faults.append(f"error: {error.error}"))
        self.context.on("dialog", self._dismiss)
        self.page = self.context.new_page()
        self.sent = 0  # messages to the server
        self.page.on("websocket", lambda socket: socket.on("framesent", self._count))

    def _count(self, frame: object) -> None:
        self.sent += 1

    def _refuse(self, route: Route) -> None:
        self.faults.append(f"request: {route.request.url}")
        route.abort()

    def _dismiss(self, dialog: Any) -> None:
        self.faults.append(f"alert: {dialog.message}")
        dialog.dismiss()

    def open(self, path: str = "") -> Self:
        """Load an address. The work done so far comes back, unless the address is a link."""
        self.page.goto(f"{self.url}/{path}")
        return self.settle(jobs=False)

    def reload(self) -> Self:
        self.page.reload()
        return self.settle(jobs=False)

    def settle(self, *, jobs: bool = True) -> Self:
        """Wait until the page has stopped rerunning and, with `jobs`, shows no progress bar."""
        idle = _IDLE.replace("BUSY", "'[data-testid=stProgress]'" if jobs else "'none'")
        for pause in (250, 0):  # widgets hold a change back for a moment
            self.page.wait_for_function(idle, timeout=PATIENCE_MS, polling=30)
            self.page.wait_for_timeout(pause)
        return self

    def go(self, title: str) -> Self:
        """Switch page, keeping the session."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        expect(self.page).to_have_title(f"{title} · grncore")
        return self.settle(jobs=False)

    def keyed(self, key: str) -> Locator:
        """The widget, container or figure that has this key."""
        return self.page.locator(f".st-key-{key}, [class*='st-key-{key}--']")

    def click(self, name: str, role: Any = "button") -> Self:
        self.page.get_by_role(role, name=name).first.click()
        return self.settle(jobs=False)

    def select(self, key: str, option: str) -> Self:
        box = self.keyed(key).get_by_role("combobox")
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle(jobs=False)
        if self.keyed(key).get_by_test_id("stMultiSelect").count():
            expect(self.keyed(key)).to_contain_text(option)
        else:
            expect(box).to_have_value(re.compile(re.escape(option), re.IGNORECASE))
        return self

    def slide(self, key: str, share: float) -> Self:
        """Press and release a slider at this share of its length. It does not wait."""
        slider = self.keyed(key)
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        thumb = slider.get_by_role("slider").bounding_box()
        assert box and thumb
        across = box["x"] + 8 + share * (box["width"] - 16)
        self.page.mouse.click(across, thumb["y"] + thumb["height"] / 2)
        return self

    def upload(self, key: str, *paths: Path) -> Self:
        """Give files to the uploader with this key.

        "upload-ROLE" drops them on the Data page, and corrects one that is taken for another role.
        """
        role = key.removeprefix("upload-")
        if role not in TITLES:
            with self.page.expect_response("**/upload_file/**", timeout=PATIENCE_MS):
                self.keyed(key).locator("input[type=file]").set_input_files(paths)
            return self.settle(jobs=False)
        self.drop(*paths)
        for path in paths:
            row = self.file_row(path.name)
            is_listed = row.count() and not self.page.get_by_role("dialog").count()
            if is_listed and row.get_by_role("combobox").first.input_value() != TITLES[role]:
                self.take_for(path.name, role)
        return self

    def drop(self, *paths: Path) -> Self:
        """Drop files on the Data page, and wait until they are read."""
        field = self.keyed("drop-zone").locator("input[type=file]")
        field.evaluate("(input) => (input.dataset.used = true)")
        field.set_input_files(paths)
        fresh = self.keyed("drop-zone").locator("input[type=file]:not([data-used])")
        fresh.wait_for(state="attached", timeout=PATIENCE_MS)  # it is renewed once it has them all
        return self.settle()

    def file_row(self, name: str) -> Locator:
        """A file's row in the Data page's list, which an example's file of that name is not."""
        text = self.page.get_by_text(re.compile(f"^{re.escape(name)}$"))
        return self.page.locator("[class*='st-key-file-']").filter(has=text).first

    def take_for(self, name: str, role: str) -> Self:
        box = self.file_row(name).get_by_role("combobox").first
        box.click()
        box.fill(TITLES[role])
        self.page.get_by_role("option", name=TITLES[role], exact=True).click()
        return self.settle()

    def reply(self, label: str = "Go on") -> Self:
        """Answer the question that the app asks before anything goes."""
        dialog = self.page.get_by_role("dialog", name="Before you go on")
        dialog.get_by_role("button", name=label).click()
        expect(dialog).to_have_count(0)
        return self.settle(jobs=False)

    def download(self, button: Locator) -> bytes:
        with self.page.expect_download(timeout=PATIENCE_MS) as started:
            button.click()
        return Path(started.value.path()).read_bytes()

    def text(self) -> str:
        return self.page.locator("body").inner_text().replace("\u2060", "")

    def close(self) -> list[str]:
        """Close the tab, and list what went wrong in it."""
        self.faults += self.page.get_by_test_id("stException").all_inner_texts()
        if self.page.locator("[data-test-connection-state=DISCONNECTED_FOREVER]").count():
            self.faults.append("The connection was lost.")
        self.context.close()
        return self.faults


def upload_bsubtilis(tab: Tab, public_data: Path, scratch: Path) -> None:
    """On the Data page, its four files and a random half of its gold standard as the prior."""
    folder, prior = public_data / "bsubtilis", scratch / "prior.tsv"
    study = bsubtilis()
    half, _ = split_prior(study.gold, study.dataset, seed=1)
    half.pairs[["regulator", "target", "sign"]].to_csv(prior, sep="\t", index=False)
    names = ("expression.tsv.gz", "meta_data.tsv", "tf_names.tsv", "gold_standard.tsv.gz")
    tab.drop(*(folder / name for name in names), prior)
