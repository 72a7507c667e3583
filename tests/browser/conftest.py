"""One server and one Chromium for the whole test session, and a fresh tab for each test."""

import pytest

from benchmarks.driver import Tab, chromium, serve


def pytest_collection_modifyitems(items):
    for item in items:
        if "open_tab" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_tab(server, browser):
    """Opens tabs. A test fails if one asks another machine for anything, or shows an exception."""
    tabs = []

    def open_at(path="", **options):
        tabs.append(Tab(browser, server.url, **options))
        return tabs[-1].open(path)

    logged = len(server.log.read_text())
    yield open_at
    faults = [fault for tab in tabs for fault in tab.close()]
    assert not faults
    assert "Traceback" not in server.log.read_text()[logged:]
