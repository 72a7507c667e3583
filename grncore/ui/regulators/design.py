"""The design as a sentence, and the controls that change it.

The session keeps only the parts that the user has stated, so the rest stays proposed.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from grncore.api.design import propose_design, with_labels
from grncore.model import Dataset, Design, InputError
from grncore.model.design import MOST_GROUPS
from grncore.model.labels import group_labels
from grncore.prepare.proposal import Proposal
from grncore.read.samples.times import are_quantities
from grncore.ui.regulators.choices import NONE, OWN, as_column, as_option
from grncore.ui.session import Session
from grncore.ui.text import literal
from grncore.ui.widgets import controlled

STATED, ASSIGNED = "design", "groups"  # the session's annotations
_TREND = "~"  # marks a column among the options as a trend
_COLUMN_PARTS = ("unit", "within", "interaction")
# Each part's label, what stands for none, and its help.
_PARTS = {
    "reference": ("Compared with", "The rest", "Such as the control or the wild type."),
    "unit": (
        "Paired or pooled by",
        "Nothing",
        "The donor, animal or cell line. Its cells or samples in a group count as one replicate, "
        "and one that is in several groups is compared with itself.",
    ),
    "within": ("Within each", "Nothing", "Compares inside each cell type or genotype."),
    "interaction": (
        "Response may depend on",
        "Nothing",
        "Asks whether the response differs, as between a mutant and the wild type.",
    ),
}


@dataclass(frozen=True, eq=False)
class Designed:
    """`dataset` has the user's own groups as a column, if they are the ones compared."""

    dataset: Dataset | None
    proposal: Proposal
    own_groups: dict[str, str]

    @property
    def design(self) -> Design | None:
        return self.proposal.design


def assigned(session: Session) -> dict[str, str]:
    """The groups that the user made here, of samples that are still there."""
    labels, dataset = session.annotations.get(ASSIGNED), session.study.dataset
    if not isinstance(labels, dict) or dataset is None:
        return {}
    return {name: str(labels[name]) for name in dataset.samples.names if name in labels}


def stated(session: Session) -> dict[str, Any]:
    parts = session.annotations.get(STATED)
    known = ("groups", "trend", "adjust", *_PARTS)
    return {part: parts[part] for part in known if part in parts} if isinstance(parts, dict) else {}


def current_design(session: Session) -> Designed:
    parts, own = stated(session), assigned(session)
    key = session.study_id, json.dumps([parts, own])
    return session.latest.get("design", key, lambda: _design(session.study.dataset, parts, own))


def _design(dataset: Dataset | None, parts: dict[str, Any], own: dict[str, str]) -> Designed:
    """What was stated of other data, or of groups that have since been changed, is passed over."""
    if dataset is None or parts == {"groups": None}:
        return Designed(dataset, Proposal(), {})
    first: dict[str, Any] = {part: parts[part] for part in ("groups", "trend") if part in parts}
    own = {} if first else own
    if own:
        dataset, first = with_labels(dataset, groups=own)
    for attempt in (parts | first, first):
        try:
            return Designed(dataset, propose_design(dataset, **attempt), own)
        except (InputError, TypeError):
            continue
    return Designed(dataset, Proposal() if own else propose_design(dataset), own)


def show_design(session: Session, designed: Designed) -> None:
    dataset, design = designed.dataset, designed.design
    if dataset is None:
        return
    sentence = designed.proposal.sentence or "Nothing is compared. Choose groups, or make your own."
    with st.container(key="design", horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(literal(sentence), width="stretch")
        with st.popover("Change", icon=":material/edit:", key="design-change"):
            _show_controls(session, designed, dataset)
    for question in designed.proposal.questions:
        with st.container(key=f"question-{question.part}", border=True):
            asked = question.text.partition("?")[0]
            st.markdown(literal(f"{asked}? Until you choose, it is {question.choices[0]}."))
            with st.container(horizontal=True):
                for choice in question.choices:
                    st.button(
                        literal(choice),
                        key=f"answer-{question.part}-{choice}",
                        on_click=_state,
                        args=(session, designed, question.part, choice),
                    )
    if design is None and designed.own_groups:
        st.info("All samples are in one of your groups. Give some of them another.")


def _show_controls(session: Session, designed: Designed, dataset: Dataset) -> None:
    design, table = designed.design, dataset.sample_table
    columns = [str(name) for name in table if table[name].nunique(dropna=False) > 1]
    if designed.own_groups and design is not None:
        columns.remove(design.tested)
    with st.container(width=460, gap="xsmall"):
        _show_question(session, designed, columns)
        if design is None:
            return
        others = [name for name in columns if name != design.tested]
        with st.container(horizontal=True):
            for part in _PARTS:
                if part in _COLUMN_PARTS:
                    _show_part(session, designed, part, others)
                elif design.groups is not None:
                    names = group_labels(dataset.samples, design.groups)[0].categories
                    _show_part(session, designed, part, names[:MOST_GROUPS].tolist())
        controlled(
            st.multiselect,
            "Allowing for",
            list(design.adjust),
            partial(_state, session, designed, "adjust"),
            key="design-adjust",
            options=list(dict.fromkeys([*design.adjust, *others])),
            placeholder="Nothing",
            help="Batches, and covariates such as sex or age.",
        )
        if stated(session):
            step = "Went back to the proposed design", STATED, None
            st.button("Back to the proposal", on_click=session.annotate, args=step)


def _show_question(session: Session, designed: Designed, columns: list[str]) -> None:
    """The groups or the trend. Choosing another lets the other parts be proposed anew."""
    assert designed.dataset is not None
    design, table = designed.design, designed.dataset.sample_table
    trends = [name for name in columns if are_quantities(table[name])]
    options = {NONE: "Nothing"} | ({OWN: "My own groups"} if assigned(session) else {})
    options |= {as_option(name): f"The groups of {name}" for name in columns}
    options |= {_TREND + name: f"The trend along {name}" for name in trends}
    value = NONE
    if design is not None:
        value = as_option(design.groups) if design.trend is None else _TREND + design.trend
        value = OWN if designed.own_groups else value

    def change(option: str) -> None:
        parts = {"trend": option[1:]} if option[0] == _TREND else {"groups": as_column(option)}
        session.annotate("Changed what is compared", STATED, None if option == OWN else parts)

    shown: dict[str, Any] = {"options": list(options), "format_func": options.get}
    controlled(st.selectbox, "Compare", value, change, key="design-groups", **shown)


def _show_part(session: Session, designed: Designed, part: str, names: Sequence[str]) -> None:
    label, none, about = _PARTS[part]
    value = as_option(getattr(designed.design, part))
    controlled(
        st.selectbox,
        label,
        value,
        lambda option: _state(session, designed, part, as_column(option)),
        key=f"design-{part}",
        options=list(dict.fromkeys([NONE, *map(as_option, names), value])),
        format_func=lambda option: as_column(option) or none,
        help=about,
        width=220,
    )


def _state(session: Session, designed: Designed, part: str, value: Any) -> None:
    """A column that takes this part gives up any other."""
    design, parts = designed.design, stated(session)
    if design is None:
        return
    if not designed.own_groups:
        parts.pop("groups", None)
        parts.pop("trend", None)
        parts["groups" if design.trend is None else "trend"] = design.tested
    if part != "reference":
        taken = value if part == "adjust" else [value]
        parts = {
            p: v for p, v in parts.items() if p not in _COLUMN_PARTS or v not in taken or not v
        }
        if isinstance(parts.get("adjust"), list):
            parts["adjust"] = [name for name in parts["adjust"] if name not in taken]
    parts[part] = value
    try:
        keywords = {"groups": design.groups, "trend": design.trend} | parts
        propose_design(designed.dataset, **keywords)
    except InputError as error:
        st.toast(literal(error), icon=":material/error:")
    else:
        session.annotate("Changed the design", STATED, parts)
