"""All that one browser tab has loaded and chosen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from grncore.knowledge import gene_labels
from grncore.model import InputError, Prior, Study
from grncore.project.archive import project_bytes
from grncore.read.names import number_repeats
from grncore.ui.choices import Choices
from grncore.ui.data.reading import Reading
from grncore.ui.edits import Edit
from grncore.ui.jobs import Jobs
from grncore.ui.latest import LatestResults
from grncore.ui.opening import FIRST_EXAMPLE, example_work
from grncore.ui.pins import CURRENT, MOST_PINS, Pin, short_name
from grncore.ui.project_state import to_project
from grncore.ui.request import ExploreRequest
from grncore.ui.result import ExploreResult
from grncore.ui.waiting import Change, Confirmation
from grncore.ui.work import History, Work, genes_of, same_genes


class Session:
    """`history` holds the work. Every change to it is one step, which `undo` takes back.

    `waiting` is a change to the files that is still being read, and `refusal` says why the last
    one could not be made.

    The rest is the state of the view. `result` is the last result that Explore drew. Its panel
    shows the `selected` gene or pair, or a `tool`. `relative` is a slice of the pie.
    """

    def __init__(self, history: History | None = None) -> None:
        self.jobs = Jobs()
        self.history = history or History(example_work(FIRST_EXAMPLE))
        self.waiting: Change | None = None
        self.refusal: InputError | None = None
        self.confirmation: Confirmation | None = None
        self._clear_view()

    def _clear_view(self) -> None:
        self.jobs.forget_all(but="build-prior")  # that does not depend on the study
        self.latest = LatestResults()
        self.result: ExploreResult | None = None
        self.selected: list[str] | None = None
        self.relative: str | None = None
        self.tool: str | None = None

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def study(self) -> Study:
        """The study as it was read, without the edits."""
        return self.work.study

    @property
    def prior(self) -> Prior | None:
        """The prior with the user's edits."""
        return self.work.prior

    @property
    def choices(self) -> Choices:
        return self.work.choices

    @property
    def pages(self) -> dict[str, Any]:
        """Each page's own settings, as JSON. They may come from a file."""
        return self.choices.pages

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.work.edits

    @property
    def pins(self) -> Mapping[str, Pin]:
        return self.work.pins

    @property
    def annotations(self) -> Mapping[str, Any]:
        return self.work.annotations

    @property
    def example(self) -> str | None:
        return self.work.example

    @property
    def study_id(self) -> str:
        return self.work.study_id

    @property
    def labels(self) -> dict[str, str]:
        """The symbols to show for data that name their genes by ids. A few old symbols stay."""
        labels = self.latest.get("labels", self.study_id, lambda: gene_labels(self.study.dataset))
        return labels if 5 * len(labels) > len(genes_of(self.study)) else {}

    def label(self, gene: str) -> str:
        return self.labels.get(gene, gene)

    @property
    def can_explore(self) -> bool:
        """A table of differential expression gives activities, but no network."""
        return self.study.dataset is not None or self.study.outside is not None

    @property
    def request(self) -> ExploreRequest:
        return ExploreRequest.of(self.study, self.study_id, self.prior, self.choices, self.edits)

    # Steps that bring other data. Each asks first if anything of the user's would go.

    def open_example(self, name: str, values: Mapping[str, Any] | None = None) -> None:
        """`values` are choices by name, as in a link."""
        self.propose(example_work(name, values))

    def take_reading(self, outcome: Reading | InputError) -> None:
        """Make the change that was waiting one step, or else keep the reason why it cannot be."""
        self.waiting = None
        if isinstance(outcome, InputError):
            self.refusal = outcome
        else:
            self.propose(outcome.after(self.work))

    def propose(self, work: Work) -> None:
        if lost := self.work.lost_in(work):
            text = "Going on removes what is listed here. Undo can bring it back."
            if not same_genes(self.study, work.study):
                text = f"These data have other genes. {text}"
            answers = {"Go on": lambda: self._take(work), "Keep my work": lambda: None}
            self.confirmation = Confirmation(text, tuple(lost), answers)
        else:
            self._take(work)

    def reply(self, label: str) -> None:
        asked, self.confirmation = self.confirmation, None
        if asked is not None:
            asked.answers[label]()

    # Steps on the study that is loaded.

    def edit_prior(self, edit: Edit, *, pin_as: str | None = None) -> None:
        """`pin_as` also pins the result before the edit, in the same step."""
        pins = (pin_as and self._pins_with_result(pin_as)) or self.pins
        prior = edit.apply(self.prior, self.study.prior)
        self._step(edit.description, edits=(*self.edits, edit), prior=prior, pins=pins)

    def take_back(self, place: int) -> None:
        """Remove the edit at this place, and keep the later ones."""
        if place < len(edits := list(self.edits)):
            description = f"Took back: {edits.pop(place).description}"
            self._take(self.work.with_edits(description, tuple(edits)))

    def pin(self, label: str | None = None) -> bool:
        """Set the current result aside, if there is one and there is room."""
        if pins := self._pins_with_result(label):
            self._step(f"Pinned {list(pins)[-1]}", pins=pins)
        return bool(pins)

    def _pins_with_result(self, label: str | None) -> dict[str, Pin]:
        result = self.result
        if not result or result.request.key != self.request.key or len(self.pins) >= MOST_PINS:
            return {}
        name = number_repeats([*self.pins, label or short_name(result)])[-1]
        return {**self.pins, name: Pin.of(result)}

    def rename_pin(self, name: str, new: str) -> None:
        if name in self.pins and (new := new.strip()) not in ("", name):
            new = number_repeats([CURRENT, *_without(self.pins, name), new])[-1]
            pins = {new if other == name else other: pin for other, pin in self.pins.items()}
            self._step(f"Renamed {name} to {new}", pins=pins)

    def unpin(self, name: str) -> None:
        if name in self.pins:
            self._step(f"Unpinned {name}", pins=_without(self.pins, name))

    def annotate(self, description: str, name: str, value: Any) -> None:
        """Keep a page's JSON `value` under a plain `name`, such as "groups". None removes it."""
        others = _without(self.annotations, name)
        self._step(description, annotations=others if value is None else {**others, name: value})

    def undo(self) -> None:
        """A change that is still being read is the last thing done, so it goes first."""
        if self.waiting:
            self.waiting = None
        else:
            self._move(self.history.back())

    def redo(self) -> None:
        self._move(self.history.forward())

    def _step(self, description: str, **changes: Any) -> None:
        self._take(replace(self.work, description=description, **changes))

    def _take(self, work: Work) -> None:
        self._move(self.history.then(work))

    def _move(self, history: History) -> None:
        before, self.history = self.work, history
        self.refusal = None
        if self.work.inputs is not before.inputs or self.work.others is not before.others:
            self.waiting = None
        if self.study_id != before.study_id:
            self._clear_view()

    def project_bytes(self) -> bytes:
        return project_bytes(to_project(self.work))

    # The view.

    def select(self, genes: list[str] | None) -> None:
        self.selected, self.tool = genes, None

    def use(self, tool: str) -> None:
        self.selected, self.tool = None, tool if tool != self.tool else None

    def pick(self, relative: str | None) -> None:
        self.relative = relative if relative != self.relative else None


def _without(entries: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {other: value for other, value in entries.items() if other != name}


def current() -> Session:
    """This tab's session, which the router has started."""
    return st.session_state["session"]
