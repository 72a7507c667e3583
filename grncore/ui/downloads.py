"""Buttons that save files. A file is made only when its button is pressed.

Streamlit's own button gets a new address on every rerun, so a click just after a slider has moved
finds nothing. These keep one address, where the newest version of the file is.
"""

import re
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import pandas as pd
import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from grncore.model import InputError
from grncore.ui.components import mount
from grncore.ui.made_by import current_text
from grncore.write import TABLE_FORMATS, table_bytes


class _Offered(dict[str, Callable[[], bytes]]):
    """A tab's files by key. Unlike a plain dict, it can be held weakly."""


_BY_TOKEN: WeakValueDictionary[str, _Offered] = WeakValueDictionary()


def download_button(
    label: str, content: Callable[[], bytes], file: str, help: str, *, key: str | None = None
) -> None:
    """`content` runs outside the page, so it closes over values."""
    key, token = key or f"download-{file_name(file)}", st.session_state["token"]
    offered = _BY_TOKEN[token] = st.session_state.setdefault("offered files", _Offered())
    offered[key] = content
    data = {"label": label, "help": help, "file": file, "address": f"download/{token}/{key}"}
    mount("download", key, data, width="content")


def serve_download(request: Request) -> Response:
    content = _BY_TOKEN.get(request.path_params["token"], {}).get(request.path_params["key"])
    if content is None:
        return PlainTextResponse("This file is no longer there. Reload the page.", 404)
    try:
        headers = {"Cache-Control": "no-store"}
        return Response(content(), headers=headers, media_type="application/octet-stream")
    except InputError as error:
        return PlainTextResponse(str(error), 422)


def table_buttons(name: str, table: Callable[[], pd.DataFrame], about: str | None = None) -> None:
    """A button for each format. `about` says what made the table; give "" for a matrix."""
    about = current_text() if about is None else about

    def content(extension: str) -> bytes:
        return table_bytes(table(), extension, about)

    for extension in TABLE_FORMATS:
        file = f"{name}.{extension}"
        help = f"Saves these rows as {file}."
        download_button(extension.upper(), partial(content, extension), file, help)


def file_name(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
