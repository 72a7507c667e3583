"""Brings the JSON of a version 3 project to version 4. It names keys of files, never classes."""

import re
from typing import Any

# Version 3 names the column only in this sentence.
_REMOVED_BATCH = re.compile(r"batches of the column (.+?)(, keeping those of .*)?\.$", re.DOTALL)


def upgrade(manifest: dict[str, Any]) -> dict[str, Any]:
    """Version 3 removed a batch as it loaded the values, and a later test has to know that."""
    expression = manifest["study"].get("expression") or {}
    for notice in expression.get("notices", ()):
        decision = notice.get("decision") or {}
        if decision.get("kind") == "batch_removed":
            expression["removed_batch"] = _REMOVED_BATCH.findall(notice["text"])[0][0]
        if decision.get("option") == "batches":
            notice["decision"] = None
    _upgrade_design(manifest.get("state") or {})
    return manifest


def _upgrade_design(state: dict[str, Any]) -> None:
    """The groups, reference and unit were settings of a page, with a colon before a column."""
    page = state.get("settings", {}).get("pages", {}).get("regulators", {})
    design = {}
    for part in ("groups", "reference", "unit"):
        option = str(page.pop(part, ""))
        if option == "none" or option.startswith(":"):
            design[part] = None if option == "none" else option[1:]
    if design.get("groups", "") is None:
        design = {"groups": None}
    if design:
        state.setdefault("annotations", {})["design"] = design
