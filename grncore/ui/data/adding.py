"""How new files join the ones that are loaded: which add up, and which take another's place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from grncore.model import Dataset, Prior
from grncore.prepare import Inputs, Options
from grncore.prepare.inputs import ROLES, SEVERAL
from grncore.prepare.options import NAME_LISTS
from grncore.read import File, Upload
from grncore.read.names import number_repeats
from grncore.read.priors import source_label
from grncore.ui.waiting import ListedFile
from grncore.ui.work import has_own_data, is_from_example

DATA_ROLES = ("expression", "genes", "network")  # each can make a study alone
ADD_UP = set(SEVERAL) - {"expression"}  # in the other roles a new file takes the place of the old


def with_files(inputs: Inputs, role: str, files: Iterable[File]) -> Inputs:
    roles: dict[str, Any] = {role: tuple(files)}
    return replace(inputs, **roles)


def without_files(inputs: Inputs, goes: Callable[[File], bool]) -> Inputs:
    for role in ROLES:
        inputs = with_files(inputs, role, (f for f in getattr(inputs, role) if not goes(f)))
    return inputs


def with_added(inputs: Inputs, files: Sequence[ListedFile]) -> Inputs:
    """A file that is there already is read in its new way, or moves to its new role."""
    loaded = {id(file.source): role for role, file in inputs.files()}
    revised = {id(f.file.source): f.file for f in files if loaded.get(id(f.file.source)) == f.role}
    new = [listed for listed in files if id(listed.file.source) not in revised]
    if not has_own_data(inputs) and any(f.role in DATA_ROLES for f in new):
        inputs = replace(without_files(inputs, is_from_example), options=Options())
    for role in ROLES:
        present = getattr(inputs, role)
        inputs = with_files(inputs, role, (revised.get(id(f.source), f) for f in present))
    moved = {id(listed.file.source) for listed in new}
    inputs = without_files(inputs, lambda file: id(file.source) in moved)
    if expression := [listed.file for listed in new if listed.role == "expression"]:
        inputs = _with_expression(inputs, expression)
    elif any(listed.role == "genes" for listed in new):
        inputs = replace(inputs, expression=(), samples=(), options=Options())
    for listed in new:
        if listed.role in ROLES and listed.role != "expression":
            inputs = _with_file(inputs, listed.role, listed.file, listed.keep_both)
    return inputs


def with_saved_regulators(inputs: Inputs, files: Sequence[ListedFile]) -> Inputs:
    """A project's regulator list is part of its expression data, and should outlive them."""
    is_replaced = any(listed.role == "expression" for listed in files)
    for file in inputs.expression:
        names = isinstance(file.source, Dataset) and file.source.regulator_list
        if names and is_replaced and not inputs.regulators:
            listed = Upload("the project's regulators", "\n".join(names).encode())
            return with_files(inputs, "regulators", [File(listed)])
    return inputs


def _with_expression(inputs: Inputs, files: Sequence[File]) -> Inputs:
    cleared: dict[str, Any] = dict.fromkeys(NAME_LISTS, ())
    options = replace(inputs.options, **cleared)
    return replace(inputs, expression=tuple(files), genes=(), background=(), options=options)


def _with_file(inputs: Inputs, role: str, file: File, keep_both: bool) -> Inputs:
    present = getattr(inputs, role)
    earlier = next((other for other in present if other.name == file.name), None)
    if earlier is not None and file.is_stored and not keep_both:
        if file == File(file.source):
            file = replace(earlier, source=file.source)
        return with_files(inputs, role, (file if other is earlier else other for other in present))
    if role == "prior" and file.is_stored:
        taken = [name for other in present for name in _source_names(other)]
        if source_label(file) in taken:
            file = replace(file, label=number_repeats([*taken, source_label(file)])[-1])
    return with_files(inputs, role, (*present, file) if role in ADD_UP else (file,))


def _source_names(file: File) -> tuple[str, ...]:
    inside = file.source.sources if isinstance(file.source, Prior) else ()
    return (source_label(file), *inside)
