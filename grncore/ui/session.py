"""All that one browser tab has loaded and chosen. No other tab can reach it."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st

from grncore.examples import load_example
from grncore.methods import default_method
from grncore.model import Prior, Study
from grncore.ui.jobs import Jobs

FIRST_EXAMPLE = "small"


@dataclass
class Choices:
    method: str = "bbsr"
    by_method: dict[str, dict[str, Any]] = field(default_factory=dict)
    seed: int = 0

    @property
    def settings(self) -> dict[str, Any]:
        return self.by_method.setdefault(self.method, {})


class Session:
    def __init__(self) -> None:
        self.jobs = Jobs()
        self.pages: dict[str, Any] = {}
        self.open_example(FIRST_EXAMPLE)

    def open(self, study: Study, *, example: str | None = None, recipe: Any = None) -> None:
        self.jobs.forget_all()
        self.study, self.example, self.recipe = study, example, recipe
        self.edits: list[tuple[str, Prior]] = []
        self.choices = Choices()
        if example is None and study.dataset is not None:
            self.choices.method = default_method(study.dataset, study.prior)

    def open_example(self, name: str) -> None:
        self.open(_example(name), example=name)

    @property
    def prior(self) -> Prior | None:
        return self.edits[-1][1] if self.edits else self.study.prior

    def edit_prior(self, description: str, prior: Prior) -> None:
        self.edits.append((description, prior))

    def undo(self) -> None:
        del self.edits[-1:]


_example = cache(load_example)


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    return st.session_state["session"]
