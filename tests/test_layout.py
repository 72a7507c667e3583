"""Imports point one way, and the app and the command line run analyses through `api`."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import grncore
from grncore.resources import APP_ROOT

PACKAGE = Path(grncore.__file__).parent
LAYERS = [
    {"resources", "model", "__version__"},
    {"runtime"},
    {"numerics"},
    {"read", "methods"},
    {"project", "knowledge"},
    {"sequence"},
    {"prepare", "refinement"},
    {"pipeline"},
    {"evaluate"},
    {"analysis", "examples"},
    {"plots", "write"},
    {"api"},
    {"__init__"},
    {"ui"},
    {"cli"},
    {"__main__"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
ANALYSING = {"numerics", "methods", "refinement", "pipeline", "evaluate", "analysis", "sequence"}
# Functions of those parts that only name, describe or check, and work nothing out from the data.
LOOK_UPS = {
    "can_estimate",
    "check_precision",
    "default_method",
    "get_experiment",
    "get_method",
    "make_pipeline",
    "method_of",
    "provenance_text",
    "title",
    "uses_prior",
    "weight_setting",
    "why_too_large",
    "why_unavailable",
    "with_method",
    "worded",
}


def imports():
    parts = {
        path: path.relative_to(PACKAGE).with_suffix("").parts[0] for path in PACKAGE.rglob("*.py")
    }
    for path, part in (parts | dict.fromkeys((APP_ROOT / "pages").glob("*.py"), "ui")).items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, part, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((path, part, [*node.module.split("."), a.name]) for a in node.names)


def test_each_part_imports_only_from_those_below_it():
    found = [(path, part, [*name, ""][1]) for path, part, name in imports() if name[0] == "grncore"]
    upward = [
        f"{path} imports {other}"
        for path, part, other in found
        if other != part and LEVEL.get(other, LEVEL["__init__"]) >= LEVEL[part]
    ]
    assert found
    assert not upward


def test_only_the_ui_imports_streamlit():
    assert {part for _, part, name in imports() if name[0] == "streamlit"} == {"ui"}


def reaches_round_api(name):
    """Whether this dotted name is a function or module that analyses, however it is passed on."""
    *module, last = name
    is_public = module in (["grncore"], ["grncore", "api"]) and last in grncore.__all__
    if is_public or last in LOOK_UPS:
        return False
    parent = import_module(".".join(module))
    value = getattr(parent, last) if hasattr(parent, last) else import_module(".".join(name))
    if isinstance(value, type) or not (callable(value) or inspect.ismodule(value)):
        return False
    home = value.__name__ if inspect.ismodule(value) else value.__module__
    return [*home.split("."), ""][1] in ANALYSING and home.startswith("grncore.")


def test_the_app_and_the_command_line_run_analyses_through_the_api():
    assert reaches_round_api(["grncore", "evaluate", "hold_out"])
    assert reaches_round_api(["grncore", "api", "variants", "run_pipeline"])
    assert not reaches_round_api(["grncore", "api", "evaluation", "hold_out"])
    breaches = [
        f"{path} imports {'.'.join(name)}"
        for path, part, name in imports()
        if part in ("ui", "cli") and name[0] == "grncore" and name[1:] and reaches_round_api(name)
    ]
    assert not breaches
