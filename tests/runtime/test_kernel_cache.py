"""Each test has a small package of its own, which it imports afresh as a new process would."""

import importlib
import sys

import numba
import pytest

from grncore.runtime import kernel_cache

FILES = {
    "__init__": "",
    "constants": "FACTOR = 2",
    "steps": """
from grncore.runtime.kernel import step
from toy import constants

@step
def scale(x):
    return constants.FACTOR * x
""",
    "kernels": """
from grncore.runtime.kernel import kernel
from toy.steps import (
    scale as scaled,
)

@kernel
def run(x):
    return scaled(x) + 1
""",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    folder = tmp_path / "toy"
    folder.mkdir()
    for name, source in FILES.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    return folder


def start():
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    kernel_cache._checksum_of_sources.cache_clear()
    return importlib.import_module("toy.kernels").run


def run():
    """The kernel's result, and where its code came from."""
    kernel = start()
    return kernel(10), "disk" if kernel.stats.cache_hits else "compiled"


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_kernel_is_compiled_once(toy):
    assert [run(), run()] == [(21, "compiled"), (21, "disk")]


@pytest.mark.parametrize(
    ("file", "old", "new"), [("steps.py", "* x", "* x + 10"), ("constants.py", "2", "3")]
)
def test_a_change_in_another_file_is_noticed(toy, file, old, new):
    run()
    edit(toy / file, old, new)
    assert [run(), run()] == [(31, "compiled"), (31, "disk")]


def test_a_change_while_the_old_code_is_loaded_does_not_poison_the_cache(toy):
    loaded = start()
    edit(toy / "constants.py", "2", "3")
    assert loaded(10) == 21
    assert run() == (31, "compiled")


@pytest.mark.parametrize("file", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("bytes_left", [0, 100])
def test_a_damaged_file_is_replaced(toy, file, bytes_left):
    run()
    (path,) = toy.glob(f"__pycache__/{file}")
    path.write_bytes(path.read_bytes()[:bytes_left])
    assert [run(), run()] == [(21, "compiled"), (21, "disk")]


def test_a_read_only_install_uses_the_home_folder(toy):
    (toy / "__pycache__").touch()  # unlike permissions, a file in the way also stops root
    assert [run(), run()] == [(21, "compiled"), (21, "disk")]


def test_with_nowhere_to_write_a_kernel_still_runs(toy):
    (toy / "__pycache__").touch()
    (toy.parent / "home").touch()
    assert [run(), run()] == [(21, "compiled"), (21, "compiled")]
