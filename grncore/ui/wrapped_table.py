"""A table for rows that hold sentences, which Streamlit's grid would cut off."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from grncore.ui.components import mount


class Wrapped(NamedTuple):
    """A column's heading, its tooltip, and the format of its numbers, as for `format`."""

    label: str
    help: str = ""
    form: str = ""


def show_wrapped(
    table: pd.DataFrame,
    columns: Mapping[str, Wrapped],
    *,
    key: str,
    height: int,
    on_open: Callable[[int], None] | None,
) -> None:
    """Those of the `columns` that the table has any value in. `on_open` gets a row's place."""
    names = [name for name in columns if name in table and table[name].notna().any()]
    texts = [[_text(value, columns[name].form) for value in table[name]] for name in names]
    data = {
        "columns": [columns[name]._asdict() for name in names],
        "rows": list(zip(*texts, strict=True)),
        "height": height,
        "opens": on_open is not None,
    }

    def opened() -> None:
        if on_open is not None and (click := st.session_state[key].get("open")):
            on_open(click["place"])

    mount("table", key, data, height="content", on_open_change=opened)


def _text(value: Any, form: str) -> str:
    return "" if pd.isna(value) else format(value, form)
