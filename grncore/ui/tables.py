"""A table with a search box, a count, and buttons that save exactly the rows that it lists."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from grncore.model.messages import counted
from grncore.model.pairs import PAIR
from grncore.ui.downloads import table_buttons
from grncore.ui.wrapped_table import Wrapped, show_wrapped

MOST_ROWS = 500
ROW_HEIGHT, _WRAPPED_ROW_HEIGHT, _HEADER_HEIGHT = 30, 44, 37
_SYMBOLS = {f"{end}_symbol": f"{end.capitalize()}'s symbol" for end in PAIR}


def show_table(
    table: pd.DataFrame,
    *,
    key: str,
    columns: Mapping[str, Any] | None = None,
    noun: str = "row",
    rows: int = 10,
    most: int = MOST_ROWS,
    search_in: Sequence[str] | None = None,
    complete: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
    readable: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
    on_open: Callable[[pd.Series], None] | None = None,
    wrapped: Mapping[str, Wrapped] | None = None,
    controls: Callable[[], None] | None = None,
) -> pd.DataFrame:
    """Shows the first `most` rows that the search finds, and returns all that it finds.

    `key` also names the saved file. The search looks in `search_in`, or in every column of text;
    give no columns for no search. `complete` adds what is too slow to work out for all rows, to
    those shown or saved, and `readable` changes only those shown. With `on_open`, each row has a
    button that passes it on. A table that holds sentences shows just its `wrapped` columns, whole.
    `controls` draws more widgets above it.
    """
    if search_in is None:
        search_in = list(table.select_dtypes(exclude=["number", "bool"]))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if controls is not None:
            controls()
        found = _search(table, search_in, key) if search_in else table
        st.caption(_count(len(found), len(table), most, noun), width="stretch")
        with st.container(horizontal=True, gap="xxsmall", width="content", wrap=False):
            table_buttons(key, lambda: complete(found))
    shown, settings = readable(complete(found.head(most))), {**_SYMBOLS, **(columns or {})}
    if wrapped is not None:
        opened = None if on_open is None else lambda place: on_open(found.iloc[place])
        height = _HEADER_HEIGHT + _WRAPPED_ROW_HEIGHT * rows
        show_wrapped(_named_once(shown), wrapped, key=key, height=height, on_open=opened)
        return found
    if on_open is not None:
        settings["open"] = st.column_config.ButtonColumn(
            "",
            width=60,
            type="tertiary",
            on_click=lambda: on_open(found.iloc[st.session_state[f"{key}-row"]["row"]]),
            key=f"{key}-row",
        )
        shown = shown.assign(open="Open")[["open", *shown.columns]]
    st.container(key=f"{key}--grid").dataframe(
        shown,
        hide_index=True,
        column_config=settings,
        row_height=ROW_HEIGHT,
        height=_HEADER_HEIGHT + ROW_HEIGHT * min(rows, max(1, len(shown))),
        placeholder="–",
    )
    return found


def with_symbols(table: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    """With a symbol before each regulator's and target's id, if any of them has a label."""
    table = table.copy(deep=False)
    for end in table.columns.intersection(PAIR) if labels else ():
        ids = table[end].astype(object)
        if (symbols := ids.map(labels)).notna().any():
            table.insert(table.columns.get_loc(end), f"{end}_symbol", symbols.fillna(ids))
    return table


def _named_once(table: pd.DataFrame) -> pd.DataFrame:
    """Each regulator and target by its symbol, with its id after it if that differs."""
    for end in PAIR:
        if f"{end}_symbol" in table:
            ids, symbols = table[end].astype(object), table[f"{end}_symbol"].astype(object)
            table = table.assign(**{end: ids.where(ids == symbols, symbols + " (" + ids + ")")})
    return table


def _search(table: pd.DataFrame, columns: Sequence[str], key: str) -> pd.DataFrame:
    text = st.text_input(
        "Search",
        key=f"search-{key}",
        width=150,
        placeholder="Search",
        label_visibility="collapsed",
    ).strip()
    if not text:
        return table
    holds = table[list(columns)].apply(
        lambda column: column.astype("string").str.contains(text, case=False, regex=False, na=False)
    )
    return table[holds.any(axis=1)]


def _count(found: int, total: int, most: int, noun: str) -> str:
    text = counted(total, noun) if found == total else f"{found:,} of {counted(total, noun)}"
    return text + (f"; the first {most:,} are listed, and all are saved." if found > most else ".")
