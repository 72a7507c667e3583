"""Widgets that show a value kept elsewhere, and widgets made from declared settings."""

import math
from collections.abc import Callable, Collection, MutableMapping
from functools import partial
from typing import Any

import streamlit as st

from grncore.model import InputError
from grncore.model.settings import Setting, describe_settings, in_words
from grncore.ui.text import literal

# Round numbers that are evenly spaced on a log scale, ten to a decade (Renard's series).
_DECADE = (1, 1.26, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
CHANGED = ":orange[●]"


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
    # Setting a widget through the session state is lost if that rerun is cut short, and the browser
    # then sends back the old value. So a value changed elsewhere gets a new widget instead.
    generation, shown = st.session_state.get(f"{key} shows", (0, value))
    generation += shown != value
    st.session_state[f"{key} shows"] = (generation, value)
    own_key = f"{key}--{generation}"

    def changed() -> None:
        # After a rerun that was cut short, an untouched widget can report a change. Passing that
        # on would turn a default into the user's choice.
        now = (generation, st.session_state[own_key])
        if now != st.session_state[f"{key} shows"]:
            st.session_state[f"{key} shows"] = now
            change(now[1])

    if widget in (st.selectbox, st.radio):
        options["index"] = None if value is None else list(options["options"]).index(value)
    elif widget in (st.segmented_control, st.pills, st.multiselect):
        options["default"] = value
    else:
        options["value"] = value
    held = widget(label, key=own_key, on_change=changed, **options)
    if held != (list(value) if isinstance(held, list) else value):
        changed()  # the rerun that brought this value was cut short before its callback
        st.rerun()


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
                label_of(entry, is_changed=value != entry.default),
                _as_text(value) if entry.default is None else value,
                partial(_store, values, entry),
                key=f"{key}-{entry.name}",
                help=literal(entry.help + _about_default(entry)),
                disabled=disabled,
                **options,
            )


def label_of(entry: Setting, *, is_changed: bool = False) -> str:
    """The setting's name, its plain words, and a mark if it is not at its default."""
    parts = [f"**{literal(entry.label)}**" if entry.gist else literal(entry.label)]
    if entry.gist:
        parts.append(f":gray[:small[{literal(entry.gist)}]]")
    if is_changed:
        parts.append(CHANGED)
    return " ".join(parts)


def _about_default(entry: Setting) -> str:
    return "" if entry.default is None else f" The default is {in_words(entry.default)}."


def _as_text(value: float | None) -> str:
    return "" if value is None else f"{value:.12g}"


def _store(values: MutableMapping[str, Any], entry: Setting, value: Any) -> None:
    try:
        values[entry.name] = entry.parse("auto" if value == "" else value)
    except InputError:
        text = f"{entry.label} must be {entry.allowed}, not {value!r}."
        st.toast(literal(text), icon=":material/error:")


def _widget_for(entry: Setting, value: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    low, high = entry.usual
    if entry.kind is bool:
        return st.toggle, {}
    if entry.default is None:
        return st.text_input, {"placeholder": "automatic"}
    if math.isinf(high):
        return st.number_input, {
            "min_value": entry.kind(low),
            "format": "%d" if entry.kind is int else "%g",
        }
    if entry.scale == "log":
        steps = dict.fromkeys(map(entry.kind, log_steps(low, high, entry.default, value)))
        return st.select_slider, {"options": list(steps), "format_func": "{:g}".format}
    low, high = entry.kind(min(low, value)), entry.kind(max(high, value))
    step = 1 if entry.kind is int else 5 * 10 ** math.floor(math.log10((high - low) / 50))
    return st.slider, {"min_value": low, "max_value": high, "step": entry.kind(step)}
