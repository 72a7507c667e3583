"""Widgets that show a value kept elsewhere, and widgets made from declared settings."""

import math
from collections.abc import Callable, Collection, MutableMapping
from functools import partial
from typing import Any

import streamlit as st

from grncore.model import InputError
from grncore.model.settings import Setting, describe_settings
from grncore.ui.text import literal

# Round numbers that are evenly spaced on a log scale, ten to a decade (Renard's series).
_DECADE = (1, 1.26, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)


def controlled(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    change: Callable[[Any], None],
    /,
    *,
    key: str,
    **options: Any,
) -> None:
    """`widget` shows `value`, and calls `change` with a new one before the page reruns.

    The value lives with the caller, so it survives a page change and follows a loaded project.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: change(st.session_state[key]), **options)


def log_steps(low: float, high: float, *also: float) -> list[float]:
    """Round values from `low` to `high` for a slider on a log scale, with the values in `also`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (float(f"{step}e{power}") for power in powers for step in _DECADE)
    return sorted({low, high, *also, *(step for step in steps if low < step < high)})


def settings_widgets(
    settings_type: type,
    values: MutableMapping[str, Any],
    *,
    key: str,
    names: Collection[str] | None = None,
    disabled: bool = False,
) -> None:
    """A widget for each declared setting, or for those in `names`. Changes land in `values`."""
    for entry in describe_settings(settings_type):
        if names is None or entry.name in names:
            value = values.get(entry.name, entry.default)
            widget, options = _widget_for(entry, value)
            controlled(
                widget,
                entry.label,
                value,
                partial(_store, values, entry),
                key=f"{key}-{entry.name}",
                help=literal(entry.help),
                disabled=disabled,
                **options,
            )


def _store(values: MutableMapping[str, Any], entry: Setting, value: Any) -> None:
    try:
        values[entry.name] = entry.parse(value)
    except InputError as error:
        st.toast(literal(error), icon=":material/error:")


def _widget_for(entry: Setting, value: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    low, high = entry.usual
    if entry.kind is bool:
        return st.toggle, {}
    if entry.default is None:
        return st.number_input, {"value": None, "placeholder": "automatic", "format": "%g"}
    if math.isinf(high):
        return st.number_input, {"min_value": entry.kind(low), "format": "%g"}
    if entry.scale == "log":
        steps = dict.fromkeys(map(entry.kind, log_steps(low, high, entry.default, value)))
        return st.select_slider, {"options": list(steps), "format_func": "{:g}".format}
    low, high = entry.kind(min(low, value)), entry.kind(max(high, value))
    step = 1 if entry.kind is int else 10 ** math.floor(math.log10((high - low) / 20))
    return st.slider, {"min_value": low, "max_value": high, "step": entry.kind(step)}
