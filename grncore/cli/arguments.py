"""Options whose text has to be parsed."""

from collections.abc import Sequence
from typing import Any

import grncore


def parse_settings(assignments: Sequence[str] | None) -> dict[str, Any]:
    pairs = [text.partition("=") for text in assignments or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise grncore.InputError(f"--set takes NAME=VALUE, such as g=2, not {name!r}.")
    return {name.strip(): value for name, _, value in pairs}


def method_settings(
    assignments: Sequence[str] | None, method: str | None, algorithm: str | None = None
) -> dict[str, Any]:
    """The settings, once it is clear that the method or the algorithm has each of them."""
    from grncore.pipeline import make_pipeline

    settings = parse_settings(assignments)
    make_pipeline(method or "learned", algorithm, settings)
    return settings


def parse_top(text: str | None) -> int | None:
    if text is None or text.lower() == "all":
        return None
    if not text.isdecimal() or int(text) == 0:
        raise grncore.InputError(f"--top must be a whole number above 0, or all, not {text!r}.")
    return int(text)


def parse_grouping(
    groups: str | None, reference: str | None, unit: str | None, **others: str | list[str] | None
) -> dict[str, Any]:
    """The keywords of a design. What is not given is left to be proposed, and none stops that."""
    given = {"reference": reference, "unit": unit, **others}
    given = {part: value for part, value in given.items() if value}
    if given and groups is None and "trend" not in given:
        raise grncore.InputError(f"--{next(iter(given))} needs --groups.")
    for part in given.keys() & {"unit", "within", "adjust"}:
        if given[part] in ("none", ["none"]):
            given[part] = None
    return {"groups": groups, **given}
