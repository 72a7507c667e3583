import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("GRN_DATA")
    if not folder:
        pytest.skip("needs the public benchmark data; set GRN_DATA to its folder")
    return Path(folder)
