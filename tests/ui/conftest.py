import sys

import pytest


@pytest.fixture(autouse=True)
def _restore_main(monkeypatch):
    """AppTest leaves its script as `__main__`, which processes spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
