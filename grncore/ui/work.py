"""What a user has loaded and done, as one immutable value, and the steps that led to it."""

import copy
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from grncore.model import Contrasts, Dataset, Network, Prior, Study, name_some
from grncore.model.messages import counted
from grncore.prepare import Inputs
from grncore.read import File
from grncore.read.source import Pasted
from grncore.resources import SAMPLE_DATA
from grncore.runtime.cache import size_in_bytes
from grncore.ui.choices import Choices
from grncore.ui.edits import Edit, apply_edits
from grncore.ui.pins import Pin
from grncore.ui.reproduce import Origin
from grncore.ui.waiting import ListedFile

MOST_STEPS = 100
MOST_BYTES = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Work:
    """`study` is as it was read from `inputs`, and `prior` is its prior after the `edits`.

    `description` says which step led here. `annotations` hold what pages let the user add, as
    JSON. `others` are the files that are no part of the study: refused, not used, or for building
    a prior. `study_id` changes whenever the study does. Moving a slider is no step: steps share
    their `choices` until another study is opened.
    """

    description: str
    inputs: Inputs
    study: Study
    prior: Prior | None
    choices: Choices
    example: str | None = None
    edits: tuple[Edit, ...] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict)
    annotations: Mapping[str, Any] = field(default_factory=dict)
    others: tuple[ListedFile, ...] = ()
    study_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def with_edits(self, description: str, edits: tuple[Edit, ...]) -> Self:
        prior = apply_edits(self.study.prior, edits)
        return replace(self, description=description, edits=edits, prior=prior)

    def with_study(self, description: str, inputs: Inputs, study: Study) -> "Work":
        """Mostly the same genes keep all that was done. Other genes start afresh."""
        if not same_genes(self.study, study):
            choices = self.choices if same_data_files(self.inputs, inputs) else Choices()
            return Work(description, inputs, study, study.prior, choices)
        kept = replace(self, inputs=inputs, study=study, example=None, study_id=uuid.uuid4().hex)
        edits = tuple(edit for edit in self.edits if edit.applies_to(study.prior))
        return kept.with_edits(description, edits)

    def lost_in(self, other: "Work") -> list[str]:
        """In words, what the user made or brought that `other` lacks.

        A file that gives way to another version of itself is not lost. A project's expression
        is, since it also holds the sample table.
        """
        lost = []
        if pins := [name for name, pin in self.pins.items() if pin not in other.pins.values()]:
            lost.append(counted(len(pins), "pinned result"))
        if edits := [edit.description for edit in self.edits if edit not in other.edits]:
            lost.append(f"{counted(len(edits), 'edit')} to the prior: {name_some(edits, 3)}")
        lost += [
            f"the {name} that you gave" for name in self.annotations.keys() - other.annotations
        ]
        staying = {id(file.source) for _, file in other.inputs.files()}
        staying.update(id(listed.file.source) for listed in other.others)
        starts_afresh = other.choices is not self.choices
        for role, file in self.inputs.files():
            if id(file.source) in staying or is_from_example(file):
                continue
            if starts_afresh or (role == "expression" and is_from_project(file)):
                lost.append(f"the project's {role}" if is_from_project(file) else file.name)
        return lost

    @property
    def is_own(self) -> bool:
        """Whether the user brought or made anything, and did not only try an example's sliders."""
        files = (file for _, file in self.inputs.files())
        return bool(self.pins or self.edits or self.annotations) or not all(
            map(is_from_example, files)
        )

    @property
    def origin(self) -> Origin:
        """Where code can find these inputs: plain files, with a name each, or else the project."""
        if self.edits:
            return None
        files = [file for _, file in self.inputs.files()]
        are_plain = len({id(file.source) for file in files}) == len({file.name for file in files})
        are_plain &= not any(
            is_from_example(file) or is_from_project(file) or isinstance(file.source, Pasted)
            for file in files
        )
        return self.example or (self.inputs if are_plain else None)

    @cached_property
    def sizes(self) -> dict[int, int]:
        """The bytes of each large part, by its identity, since steps share their parts."""
        uploads = [file.source for _, file in self.inputs.files() if file.is_stored]
        uploads += [listed.file.source for listed in self.others]
        parts = [self.study, self.prior, *self.pins.values(), *uploads]
        return {id(part): size_in_bytes(part) for part in parts}


@dataclass(frozen=True, eq=False)
class History:
    """`past` ends with the step before `now`, and `future` starts with the last one undone."""

    now: Work
    past: tuple[Work, ...] = ()
    future: tuple[Work, ...] = ()

    def then(self, work: Work) -> "History":
        """One more step. The oldest are forgotten to bound the memory, but never the last."""
        history = History(work, (*self.past, self.now)[-MOST_STEPS:])
        while len(history.past) > 1 and history.size > MOST_BYTES:
            history = History(work, history.past[1:])
        return history

    def back(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], self.past[:-1], (self.now, *self.future))

    def forward(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], (*self.past, self.now), self.future[1:])

    def copy(self) -> "History":
        """The same steps with choices of their own, for another tab."""
        copied: dict[int, Any] = {}

        def own(work: Work) -> Work:
            return replace(work, choices=copy.deepcopy(work.choices, copied))

        return History(own(self.now), tuple(map(own, self.past)), tuple(map(own, self.future)))

    @cached_property
    def size(self) -> int:
        steps = (*self.past, self.now, *self.future)
        return sum({part: size for work in steps for part, size in work.sizes.items()}.values())


def inputs_of(study: Study) -> Inputs:
    """A study that is already read, with each part in its role, so that each can be replaced."""
    parts = {
        "expression": study.dataset or study.contrasts,
        "prior": study.prior,
        "gold": study.gold,
        "network": study.outside,
    }
    roles: dict[str, Any] = {role: (File(part),) for role, part in parts.items() if part}
    return Inputs(**roles)


def is_from_example(file: File) -> bool:
    return isinstance(file.source, Path) and file.source.is_relative_to(SAMPLE_DATA)


def is_from_project(file: File) -> bool:
    return isinstance(file.source, Contrasts | Dataset | Prior | Network)


def data_files(inputs: Inputs) -> tuple[File, ...]:
    """The files that give the study its genes."""
    return inputs.expression or inputs.genes or inputs.network


def has_own_data(inputs: Inputs) -> bool:
    return not all(map(is_from_example, data_files(inputs) + inputs.network))


def same_files(one: Inputs, other: Inputs) -> bool:
    """Whether they hold the very same files, read in the same way."""
    ours, theirs = ([(role, id(file)) for role, file in each.files()] for each in (one, other))
    return ours == theirs and one.options == other.options


def same_data_files(one: Inputs, other: Inputs) -> bool:
    ours, theirs = ([id(file.source) for file in data_files(each)] for each in (one, other))
    return ours == theirs


def same_genes(one: Study, other: Study) -> bool:
    """Whether most genes of the smaller study are in the other."""
    ours, theirs = set(genes_of(one)), set(genes_of(other))
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def genes_of(study: Study) -> tuple[str, ...]:
    data = study.dataset or study.contrasts or study.outside
    return data.genes if data else ()
