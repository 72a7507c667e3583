"""The sidebar: method, weights and cut. Every change takes effect at once."""

from functools import partial

import streamlit as st

from grncore.api.variants import NORMAL, default_top, method_title
from grncore.evaluate.weight import weight_setting
from grncore.methods import METHODS, why_unavailable
from grncore.model import Dataset
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import describe_settings
from grncore.refinement import ALGORITHMS, RefinementSettings
from grncore.ui.choices import ViewSettings
from grncore.ui.explore.editing import show_editor
from grncore.ui.explore.suggestion import show_suggestion
from grncore.ui.pins import changed_settings
from grncore.ui.request import ExploreRequest, max_top, offered_methods
from grncore.ui.session import Session
from grncore.ui.text import literal
from grncore.ui.widgets import CHANGED, controlled, label_of, log_steps, settings_widgets

_VARIANTS_HELP = """Which network is drawn and listed.

- **Normal**: the method with no prior at all.
- **The method's name**: the method using the prior as it fits.
- **Basic**: then prior edges are added and known non-edges removed.
- **Advanced**: edges that the prior explains as indirect are removed as well."""


def show_controls(session: Session, request: ExploreRequest) -> None:
    view_widgets = partial(settings_widgets, ViewSettings, session.choices.view, key="view")
    _method(session, request)
    _unseen_changes(request)
    if request.weight:
        _weight(session, request, request.weight)
    if request.prior is None:
        st.caption("There is no prior, so this is the Normal network. Add one on the Data page.")
    else:
        _refinement(session, request)
    if isinstance(request.data, Dataset):
        if request.view.by_precision:
            view_widgets(names=["precision"])
        else:
            _cut(session, request, request.data)
        view_widgets(names=["by_precision"], disabled=request.prior is None)
    if request.prior is not None and request.study.gold is not None:
        view_widgets(names=["count_prior"])
    with st.container(horizontal=True, gap="xsmall"):
        for name, (label, about, _) in TOOLS.items():
            if name != "suggest" or (request.weight and request.prior):
                st.button(
                    label, key=name, on_click=session.use, args=(name,), size="small", help=about
                )
        _offer_defaults(session, request)


def _unseen_changes(request: ExploreRequest) -> None:
    """The settings that are not at their defaults, and have no widget in sight."""
    changed = [f"Seed {request.view.seed}"] if request.view.seed else []
    if request.method != OUTSIDE:
        others = {k: v for k, v in request.pipeline.settings.items() if k != request.weight}
        changed = changed_settings(METHODS[request.method].settings, others) + changed
    with st.container(key="unseen-changes"):
        if changed:
            st.caption(f"{CHANGED} {literal(', '.join(changed))}, under More settings")


def _offer_defaults(session: Session, request: ExploreRequest) -> None:
    choices = session.choices
    parts = (choices.settings_of(request.method), choices.refinement, choices.view)

    def reset() -> None:
        for values in parts:
            values.clear()

    if any(parts):
        about = "Puts every setting that is marked with a dot back to its default."
        st.button(f"{CHANGED} Defaults", key="defaults", on_click=reset, size="small", help=about)


def unavailable_methods(session: Session) -> dict[str, str | None]:
    """Why each method cannot run on this study, where it cannot."""
    dataset, prior = session.study.dataset, session.prior
    return session.latest.get(
        "unavailable_methods",
        prior and prior.fingerprint,
        lambda: (
            {name: why_unavailable(name, dataset, prior) for name in METHODS} if dataset else {}
        ),
    )


def _method(session: Session, request: ExploreRequest) -> None:
    blocked = unavailable_methods(session)
    method = METHODS.get(request.method)
    about = "The network that you brought from another tool, taken whole."

    def title(name: str) -> str:
        return f"{method_title(name)} (cannot run)" if blocked.get(name) else method_title(name)

    controlled(
        st.selectbox,
        "Method",
        request.method,
        partial(setattr, session.choices, "method"),
        key="method",
        options=offered_methods(session.study),
        format_func=title,
        help=literal(f"{method.summary}\n{method.citation}." if method else about),
    )


def _method_settings(
    session: Session, request: ExploreRequest, names: list[str], disabled: bool = False
) -> None:
    values = session.choices.settings_of(request.method)
    declared = METHODS[request.method].settings
    settings_widgets(declared, values, key=request.method, names=names, disabled=disabled)


def own_weight(session: Session, request: ExploreRequest) -> float | None:
    """The weight that the method last chose for itself, if it is left to choose."""
    result, is_left = session.result, request.pipeline.settings.get(request.weight or "", 0) is None
    return result.weight if is_left and result and result.request.method == request.method else None


def _weight(session: Session, request: ExploreRequest, name: str) -> None:
    entry, is_idle = weight_setting(METHODS[request.method]), request.variant == NORMAL
    if entry.default is not None:
        _method_settings(session, request, [name], disabled=is_idle)
        return
    values, own = session.choices.settings_of(request.method), own_weight(session, request)
    value, (low, high) = values.get(name) if own is None else own, map(float, entry.usual)
    is_own = values.get(name) is None
    controlled(
        st.slider,
        f"**{entry.label}** :gray[:small[its own choice]]"
        if is_own
        else label_of(entry, is_changed=True),
        (low + high) / 2 if value is None else float(value),
        partial(values.__setitem__, name),
        key=f"{request.method}-{name}",
        min_value=low,
        max_value=high,
        step=(high - low) / 20,
        disabled=is_idle or value is None,
        help=literal(entry.help),
    )
    with st.container():
        if not is_own:
            forget = partial(values.pop, name, None)
            st.button("Let it choose", key="own-weight", type="tertiary", on_click=forget)


def _refinement(session: Session, request: ExploreRequest) -> None:
    controlled(
        st.segmented_control,
        "Network shown",
        request.variant,
        partial(setattr, session.choices, "variant"),
        key=f"variant-{request.method}",
        options=request.variants,
        format_func=request.label,
        required=True,
        size="small",
        width="stretch",
        wrap=False,
        help=_VARIANTS_HELP,
    )
    acting, weights = ALGORITHMS.get(request.variant, ()), session.choices.refinement
    if idle := [name for name in request.pipeline.refinement if name not in acting]:
        st.caption("The grey weights act in " + ("Advanced." if acting else "Basic and Advanced."))
    else:
        st.empty()
    for name in request.pipeline.refinement:
        settings_widgets(
            RefinementSettings, weights, key="refine", names=[name], disabled=name in idle
        )


def _cut(session: Session, request: ExploreRequest, dataset: Dataset) -> None:
    entry = describe_settings(ViewSettings)[0]
    usual, pairs = default_top(request.study), len(dataset.regulators) * (len(dataset.genes) - 1)
    most = min(pairs, max_top(request.study))
    steps = log_steps(min(max(1, usual // 100), most), most, min(usual, most), request.top or 1)
    controlled(
        st.select_slider,
        label_of(entry, is_changed=request.top != usual),
        request.top,
        partial(session.choices.view.__setitem__, "top"),
        key="view-top",
        options=sorted({round(step) for step in steps}),
        format_func="{:,}".format,
        help=entry.help,
    )


def _more(session: Session, request: ExploreRequest) -> None:
    if request.method != OUTSIDE:
        others = [name for name in request.pipeline.settings if name != request.weight]
        _method_settings(session, request, others)
    settings_widgets(ViewSettings, session.choices.view, key="view", names=["seed"])


# What the buttons at the foot of the sidebar open in the panel: label, help, content.
TOOLS = {
    "suggest": (
        "Suggest a weight",
        "Hides part of the prior, and looks for the weight that finds it again best.",
        show_suggestion,
    ),
    "edit": (
        "Edit the prior",
        "Add, drop or forbid any pair, also one that is not in the network.",
        show_editor,
    ),
    "more": ("More settings", "The method's other settings, and the seed.", _more),
}
