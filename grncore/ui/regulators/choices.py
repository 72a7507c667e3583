"""What the user has chosen on this page, with every default filled in, and its sidebar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import streamlit as st

from grncore.ui.session import Session
from grncore.ui.widgets import controlled

# A column's name is kept behind a mark, so that none can be taken for one of these.
NONE, OWN, _COLUMN = "none", "own", ":"
PRIOR, NETWORK = "prior", "network"
_SOURCES = {PRIOR: "The prior", NETWORK: "The network on Explore"}
_CORRECTIONS = (0.0, 0.25, 0.5, 0.75, 1.0)
_TARGET_COUNTS = (0, 1, 2, 3, 5, 10, 20)  # 0 leaves it to the size of the prior


def kept(session: Session) -> dict[str, Any]:
    return session.pages.setdefault("regulators", {})


def chosen(session: Session, name: str, options: Sequence[Any], default: Any = None) -> Any:
    """What is kept under this name, if it is still on offer. By default, the first option."""
    value = kept(session).get(name)
    return value if value in list(options) else default if default in options else options[0]


def choose(
    session: Session,
    name: str,
    label: str,
    options: Sequence[Any],
    default: Any = None,
    widget: Callable[..., Any] = st.selectbox,
    **shown: Any,
) -> Any:
    """A widget for `chosen`."""
    value, change = (
        chosen(session, name, options, default),
        partial(kept(session).__setitem__, name),
    )
    controlled(widget, label, value, change, key=f"regulators-{name}", options=options, **shown)
    return value


def as_option(column: str | None) -> str:
    return NONE if column is None else _COLUMN + column


def as_column(option: str) -> str | None:
    return option[1:] if option.startswith(_COLUMN) else None


@dataclass(frozen=True)
class Choices:
    """How the regulons are made. The design is a choice of its own."""

    source: str
    correction: float
    min_targets: int | None

    @property
    def keywords(self) -> dict[str, Any]:
        """Those of `grncore.activities` that are not at their default."""
        keywords: dict[str, Any] = {}
        if self.correction != 1:
            keywords["correction"] = self.correction
        if self.min_targets is not None:
            keywords["min_targets"] = self.min_targets
        return keywords

    @classmethod
    def of(cls, session: Session, *, show: bool = False) -> Self:
        """With `show`, each choice also gets its widget."""

        def pick(name: str, label: str, options: Sequence[Any], default: Any, **shown: Any) -> Any:
            if show and len(options) > 1:
                return choose(session, name, label, options, default, **shown)
            return chosen(session, name, options, default)

        has_samples = session.study.dataset is not None
        sources = [PRIOR]
        if has_samples:
            sources = [PRIOR, NETWORK] if session.prior and len(session.prior.pairs) else [NETWORK]
        source = pick(
            "source",
            "Regulons from",
            sources,
            PRIOR,
            format_func=_SOURCES.get,
            help="A regulon is a regulator's targets. The network gives each its 50 best.",
        )
        correction = pick(
            "correction",
            "Corrected by the data",
            _CORRECTIONS if has_samples else [1.0],
            1.0,
            widget=st.select_slider,
            format_func=lambda share: f"{share:.0%}" if share else "Raw",
            help="Raw takes the edges as they are given. At 100%, each is weighted by its support "
            "in these data, and an unknown sign is learned. The groups play no part in that.",
        )
        min_targets = pick(
            "targets",
            "Fewest targets",
            _TARGET_COUNTS,
            0,
            format_func=lambda count: str(count or "Automatic"),
            help="A regulator with fewer measured targets is left out.",
        )
        return cls(source, correction, min_targets or None)
