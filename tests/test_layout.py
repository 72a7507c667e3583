"""Imports point one way."""

import ast
from pathlib import Path

import grncore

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


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).with_suffix("").parts[0]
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
