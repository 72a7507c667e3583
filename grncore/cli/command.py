"""The steps that commands share. Their files are checked before any long work begins."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import pandas as pd

from grncore.analysis.provenance import provenance_text
from grncore.api.inputs import Running, report
from grncore.api.saving import check_format
from grncore.cli.output import STANDARD_OUTPUT, Output
from grncore.cli.terminal import showing_progress
from grncore.model import InputError, Study
from grncore.model.input_files import forget_inputs, note_input
from grncore.prepare import Inputs, load_inputs, make_inputs
from grncore.project.archive import is_project
from grncore.read.source import File, is_on_disk, local_path
from grncore.runtime import Run
from grncore.write import check_output


class Command:
    """A command names its inputs and outputs, loads the study, runs, and saves."""

    def __init__(self, *, quiet: bool, threads: int | None, scheduler: str | None) -> None:
        self._quiet = quiet
        self._threads = threads
        self._scheduler = scheduler
        self._outputs: dict[str, str] = {}
        forget_inputs()

    def inputs(
        self,
        *,
        organism: str | None = None,
        read: Sequence[str] | None = None,
        **files: str | list[str] | None,
    ) -> Inputs:
        """`files` are by role. A saved project may be given as the network."""
        given = {role: names for role, names in files.items() if names}
        network = given.get("network")
        if isinstance(network, str) and "expression" not in given and is_project(File(network)):
            given["expression"] = given.pop("network")
        inputs = make_inputs(**given, organism=organism or "auto").with_options(read or ())
        self.reads(*(str(file.source) for _, file in inputs.files()))
        return inputs

    def reads(self, *names: str | None) -> None:
        """Files that will be read, and so may not be an output."""
        for name in filter(None, names):
            note_input(local_path(name))

    def output(self, name: str | None, kind: type, option: str = "--out") -> Output:
        """Once it is clear that a result of this kind can be saved there."""
        if name is None:
            return Output(None)
        for other_option, other in self._outputs.items():
            if _is_same_file(name, other):
                raise InputError(f"{option} and {other_option} name the same file.")
        self._outputs[option] = name
        if name != STANDARD_OUTPUT:
            check_output(name)
            check_format(kind, name)
        return Output(name)

    def load(self, inputs: Inputs, dropped: str | None = None) -> Study:
        """`dropped` names a file for all that reading left out."""
        left_out = self.output(dropped, pd.DataFrame, "--dropped")
        with showing_progress(quiet=self._quiet) as progress:
            study = load_inputs(inputs, Run(self._threads, progress=progress))
        # Only reading shows which other files a project or a 10x matrix rests on.
        for name in set(self._outputs.values()) - {STANDARD_OUTPUT}:
            check_output(name)
        report(study.notices)
        if dropped is not None:
            left_out.save(study.dropped, about=provenance_text(study))
        return study

    @contextmanager
    def running(self) -> Iterator[Running]:
        with ExitStack() as stack:
            executor = None
            if self._scheduler:
                from grncore.runtime.cluster import connect

                executor = stack.enter_context(connect(self._scheduler))
            progress = stack.enter_context(showing_progress(quiet=self._quiet))
            yield Running(threads=self._threads, executor=executor, progress=progress)


def _is_same_file(first: str, second: str) -> bool:
    one, other = local_path(first), local_path(second)
    if is_on_disk(one) and is_on_disk(other):
        return one.samefile(other)
    # Most disks on macOS and Windows do not tell capitals from small letters.
    return os.path.realpath(one).casefold() == os.path.realpath(other).casefold()
