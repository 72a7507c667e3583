"""Reads a change to the files. Those that are refused are set aside, and the rest are used."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from grncore.model import InputError, Study
from grncore.prepare import Inputs, load_inputs
from grncore.prepare.inputs import ROLES
from grncore.prepare.options import NAME_LISTS
from grncore.project.archive import read_project
from grncore.read import File, Upload
from grncore.runtime import Progress, Run
from grncore.ui.data.adding import (
    ADD_UP,
    DATA_ROLES,
    with_added,
    with_files,
    with_saved_regulators,
    without_files,
)
from grncore.ui.data.roles import PROJECT, UNUSED, with_roles
from grncore.ui.project_state import from_project
from grncore.ui.waiting import Change, ListedFile
from grncore.ui.work import (
    Work,
    data_files,
    has_own_data,
    is_from_example,
    is_from_project,
    same_data_files,
    same_files,
    same_genes,
)

Load = Callable[[Inputs], Study]
_START = 4096  # bytes in which a file's first line is looked for


@dataclass(frozen=True)
class Reading:
    """What came of a change. `study` is None if the study stays, and `project` is one opened."""

    change: Change
    study: Study | None
    project: Work | None

    def after(self, work: Work) -> Work:
        """The work that follows. It may have gained pins or edits while the files were read."""
        work, change = self.project or work, self.change
        if self.study is not None:
            work = work.with_study(change.description, change.inputs, self.study)
        return replace(work, description=change.description, others=change.others)


def read_change(change: Change, before: Work, run: Run) -> Reading | InputError:
    """The error is for a change that fails even with no new file, as a wrong option does."""
    run.report(Progress("Reading the files", 0, 1))
    has_data = has_own_data(change.inputs) and before.study.contrasts is None
    files = _without_superseded(with_roles(change.others, has_data))
    project, files = _open_project(files)
    before, kept = (project, project.inputs) if project else (before, change.inputs)
    try:
        inputs, study, others = _read_what_fits(kept, files, before, run)
    except InputError as error:
        return error
    return Reading(Change(change.description, inputs, others), study, project)


def _read_what_fits(
    loaded: Inputs, brought: Sequence[ListedFile], before: Work, run: Run
) -> tuple[Inputs, Study | None, tuple[ListedFile, ...]]:
    """The inputs, their study, and the files that are not among them.

    Files that were refused earlier are tried again, since another file may have mended them.
    """
    kept, files = with_saved_regulators(loaded, brought), brought
    refused: list[ListedFile] = []
    while True:
        wanted = with_added(kept, files)
        try:
            inputs, study = _read_like(wanted, before, run)
        except InputError as error:
            if not (at_fault := _at_fault(error, files, kept, wanted)):
                raise
        else:
            aside = [listed for listed in files if listed.role not in ROLES]
            return inputs, study, (*refused, *aside, *_displaced(kept, files, inputs))
        is_refused = partial(_is_among, at_fault)
        if at_fault[0].role == "expression":  # the others were judged by these data: start again
            rest = [listed for listed in brought if not is_refused(listed.file)]
            inputs, study, others = _read_what_fits(loaded, rest, before, run)
            return inputs, study, (*at_fault, *others)
        refused += at_fault
        if not any(is_refused(listed.file) for listed in files):
            kept = without_files(kept, is_refused)
        files = [listed for listed in files if not is_refused(listed.file)]


def _is_among(files: Sequence[ListedFile], file: File) -> bool:
    return any(listed.file.source is file.source for listed in files)


def _without_superseded(files: Sequence[ListedFile]) -> list[ListedFile]:
    """A refused file gives way to a new one for the same role, unless that role's files add up."""
    renewed = {listed.role for listed in files if listed.error is None} - {*ADD_UP, UNUSED}
    return [listed for listed in files if listed.error is None or listed.role not in renewed]


def _open_project(files: list[ListedFile]) -> tuple[Work | None, list[ListedFile]]:
    """The first new project that opens, and the files that go on with it."""
    for place, listed in enumerate(files):
        if listed.role == PROJECT and listed.error is None:
            try:
                project = from_project(read_project(listed.file), listed.file.name)
            except InputError as error:
                files[place] = replace(listed, error=error)
            else:
                return project, [f for f in files if f.role != PROJECT and f.error is None]
    return None, files


def _at_fault(
    error: InputError, files: Sequence[ListedFile], kept: Inputs, wanted: Inputs
) -> list[ListedFile]:
    """The files to set aside after this error, each with the error to show beside it."""
    loaded = {id(file.source) for _, file in kept.files()}
    tried = [f for f in files if f.role in ROLES or id(f.file.source) in loaded]
    expression = [listed for listed in tried if listed.role == "expression"]
    named = [listed for listed in tried if listed.file.name == error.file]
    if not named and not same_data_files(kept, wanted):  # an old file may not fit the new data
        named = [
            ListedFile(role, file)
            for role, file in kept.files()
            if file.name == error.file and role not in DATA_ROLES
        ]
    if named:
        culprit, cause = named[-1], error
    elif tried:
        culprit = ([listed for listed in tried if listed.error] or expression or tried)[-1]
        cause = culprit.error or error
    else:
        return []
    if culprit not in expression:
        return [replace(culprit, error=cause)]
    # Expression files are joined, so they fail together, unless a small one has strayed among them.
    if named and not cause.option and 2 * _size(culprit) < max(map(_size, expression)):
        return [replace(culprit, role=UNUSED, error=cause)]
    return [replace(listed, error=cause) for listed in expression]


def _size(listed: ListedFile) -> int:
    return len(listed.file.source.data) if isinstance(listed.file.source, Upload) else 0


def _displaced(kept: Inputs, files: Sequence[ListedFile], inputs: Inputs) -> list[ListedFile]:
    """A file that lost its role to another stays listed, as the proposal may have been wrong."""
    brought = [*kept.files(), *((f.role, f.file) for f in files if f.role in ROLES)]
    staying = {file.name for _, file in inputs.files()}
    staying.update(listed.file.name for listed in files if listed.role not in ROLES)
    return [
        ListedFile(UNUSED, file)
        for role, file in brought
        if not (role == "expression" and inputs.expression)
        and file.name not in staying
        and file.is_stored
        and not is_from_example(file)
    ]


def _read_like(inputs: Inputs, before: Work, run: Run) -> tuple[Inputs, Study | None]:
    """The study, if it changes, and the inputs that give it.

    New expression data of the same genes are read as the earlier ones were, and without the
    samples that were left out. Data of other genes leave a project's parts behind.
    """
    load = partial(load_inputs, run=run, reuse=True)
    if same_files(inputs, before.inputs):
        return before.inputs, None
    if same_data_files(inputs, before.inputs):
        study = load(inputs)
    else:
        inputs, study = _read_new_data(inputs, before, load)
    first = data_files(inputs)[0]
    is_own = not (is_from_example(first) or is_from_project(first))
    return inputs, replace(study, name=first.name if is_own else before.study.name)


def _read_new_data(inputs: Inputs, before: Work, load: Load) -> tuple[Inputs, Study]:
    as_before = [_with_earlier_options(file, before.inputs) for file in inputs.expression]
    if any(new is not file for new, file in zip(as_before, inputs.expression, strict=True)):
        carried = with_files(inputs, "expression", as_before)
        with suppress(InputError):
            if same_genes(study := load(carried), before.study):
                return _with_earlier_samples(carried, study, before, load)
    if same_genes(study := load(inputs), before.study):
        return _with_earlier_samples(inputs, study, before, load)
    saved = {id(file) for _, file in before.inputs.files() if is_from_project(file)}
    was_project = any(map(is_from_project, data_files(before.inputs)))
    if was_project and any(id(file) in saved for _, file in inputs.files()):
        inputs = without_files(inputs, lambda file: id(file) in saved)
        study = load(inputs)
    return inputs, study


def _with_earlier_options(file: File, earlier: Inputs) -> File:
    """With the reading options of the file that had its name or its first line, if it has none."""
    for other in () if _has_options(file) else filter(_has_options, earlier.expression):
        if other.name == file.name or _first_line(other) == _first_line(file):
            return replace(other, source=file.source)
    return file


def _has_options(file: File) -> bool:
    return isinstance(file.source, Upload) and file != File(file.source)


def _first_line(file: File) -> bytes | None:
    is_held = isinstance(file.source, Upload)
    return file.source.data[:_START].partition(b"\n")[0] if is_held else None


def _with_earlier_samples(
    inputs: Inputs, study: Study, before: Work, load: Load
) -> tuple[Inputs, Study]:
    present = {*(study.dataset.samples.names if study.dataset else ())}
    present.update(study.dropped.query("kind == 'sample'")["name"])
    again: dict[str, Any] = {
        option: (*getattr(inputs.options, option), *names)
        for option in NAME_LISTS
        if (names := [name for name in getattr(before.inputs.options, option) if name in present])
    }
    if again:
        inputs = replace(inputs, options=replace(inputs.options, **again))
        study = load(inputs)
    return inputs, study
