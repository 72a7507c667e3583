"""The user's work as a project, and back. docs/architecture.md describes the state."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from grncore.model import InputError, Network, Prior
from grncore.model.pairs import is_listed
from grncore.project.archive import Project
from grncore.ui.choices import Choices
from grncore.ui.edits import Edit, edited_pairs
from grncore.ui.pins import Pin
from grncore.ui.work import Work, inputs_of

_HELD_OUT = " (held out)"


def to_project(work: Work) -> Project:
    """Its study has the edited prior, so that a command on the file gives what the app shows."""
    networks: dict[str, Network] = {}
    pins = []
    for place, (name, pin) in enumerate(work.pins.items(), 1):
        entry = {"name": name, "network": f"pin {place}"}
        networks[entry["network"]] = pin.network
        if pin.held_out is not None:
            entry["held_out"] = entry["network"] + _HELD_OUT
            networks[entry["held_out"]] = pin.held_out
        pins.append(entry)
    state = {
        "settings": work.choices.to_json(),
        "pins": pins,
        "edits": [
            {"action": edit.action, "pairs": edit.pairs, "sign": edit.sign, "sources": edit.sources}
            for edit in work.edits
        ],
        "before_edits": _before_edits(work),
        "annotations": dict(work.annotations),
    }
    return Project(replace(work.study, prior=work.prior), state, networks)


def from_project(project: Project, name: str) -> Work:
    """`name` is that of the project's file."""
    try:
        return _read_state(project, f"Opened {name}")
    except InputError as error:
        raise InputError(f"{name}: {error}", file=name) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        message = f"{name}: The project is damaged: its settings cannot be read."
        raise InputError(message, file=name) from error


def _read_state(project: Project, description: str) -> Work:
    study, networks = project.study, project.networks
    state = project.state if "settings" in project.state else _upgraded(project)
    edits = tuple(
        Edit(
            edit["action"],
            tuple((str(regulator), str(target)) for regulator, target in edit["pairs"]),
            edit["sign"],
            tuple(edit["sources"]),
        )
        for edit in state["edits"]
    )
    if not all(edit.pairs for edit in edits):
        raise ValueError("an edit has no pair")
    if edits:
        study = replace(study, prior=_original(study.prior, edits, state["before_edits"]))
    pins = {
        str(pin["name"]): Pin(
            networks[pin["network"]], networks[pin["held_out"]] if "held_out" in pin else None
        )
        for pin in state["pins"]
    }
    return Work(
        description,
        inputs_of(study),
        study,
        project.study.prior,
        Choices.from_json(state["settings"]),
        edits=edits,
        pins=pins,
        annotations=dict(state["annotations"]),
    )


def _upgraded(project: Project) -> dict[str, Any]:
    """Version 2 held one method's settings, and told the pins by the names of their networks."""
    flat, networks = project.state.get("choices"), project.networks
    pins = [
        {"name": name, "network": name}
        | ({"held_out": name + _HELD_OUT} if name + _HELD_OUT in networks else {})
        for name in networks
        if not name.endswith(_HELD_OUT)
    ]
    choices = Choices.from_flat({**flat}) if flat else Choices()
    return {"settings": choices.to_json(), "pins": pins, "edits": [], "annotations": {}}


def _before_edits(work: Work) -> dict[str, Any] | None:
    """What the prior said of the edited pairs, or None if there was no prior."""
    if (original := work.study.prior) is None:
        return None
    touched = edited_pairs(work.edits)
    tables = {"edges": original.edges, "non_edges": original.non_edges}
    return {name: rows[is_listed(rows, touched)].to_dict("list") for name, rows in tables.items()}


def _original(prior: Any, edits: tuple[Edit, ...], rows: Mapping[str, Any] | None) -> Prior | None:
    if rows is None:
        return None
    rest = prior.without(edited_pairs(edits))
    replaced = Prior(pd.DataFrame(rows["edges"]), pd.DataFrame(rows["non_edges"]))
    return Prior.combine([rest, replaced])
