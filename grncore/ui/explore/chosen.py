"""The view at the top of Explore, and the one regulator that Explore and Regulators share."""

from collections.abc import Sequence

from grncore.ui.session import Session

NETWORK, NEW_TARGETS = "Network", "New targets"


def chosen_regulator(session: Session, offered: Sequence[str]) -> str | None:
    name = session.pages.get("regulators", {}).get("regulator")
    return name if name in offered else None


def choose_regulator(session: Session, name: str | None) -> None:
    session.pages.setdefault("regulators", {})["regulator"] = name


def choose_view(session: Session, view: str) -> None:
    session.pages.setdefault("drawing", {})["view"] = view


def go_to_targets(session: Session, regulator: str) -> None:
    choose_regulator(session, regulator)
    choose_view(session, NEW_TARGETS)
    session.select(None)
