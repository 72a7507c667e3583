import pytest

import grncore
from tests.sequence.toy import write_toy


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_toy(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="session")
def prior(files):
    return grncore.build_prior(**files)
