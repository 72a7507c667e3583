import shlex
import shutil
from typing import NamedTuple

import pytest

from grncore.cli import main
from grncore.examples import EXAMPLES


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, holding the 10-gene example's files."""
    shutil.copytree(EXAMPLES["tiny"].folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    def command(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return Outcome(stop.value.code, *capsys.readouterr())

    return command
