import os
import tempfile
from pathlib import Path

import pytest

# No test, and no process that one starts, may call a publisher or use the user's own folders.
CACHE = tempfile.TemporaryDirectory(prefix="grncore-tests-")
os.environ.update(GRNCORE_DOWNLOADS="off", GRNCORE_CACHE=CACHE.name)
os.environ["GRNCORE_UNSAVED_WORK"] = str(Path(CACHE.name) / "unsaved")


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("GRN_DATA")
    if not folder:
        pytest.skip("needs the public benchmark data; set GRN_DATA to its folder")
    return Path(folder)
