"""Users' text stays text. Streamlit reads Markdown in messages, captions, labels and help."""

import re
from collections.abc import Iterable

import streamlit as st

from grncore.model import Notice
from grncore.ui.option_words import in_page_words

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Escaping does not stop links, emoji, icons or arrows, which are found in the parsed text.
_STILL_ACTIVE = re.compile(r"(:(?=[\w+-]+[:/]|//)|www(?=\.)|@(?=\w)|[-<>~](?=[-=>](\s|$)))", re.I)
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Markdown that shows exactly this text."""
    inert = _STILL_ACTIVE.sub(rf"\1{_WORD_JOINER}", str(text).strip())
    return "  \n".join(_PUNCTUATION.sub(r"\\\1", line.strip()) for line in inert.splitlines())


def show_error(error: object) -> None:
    st.error(literal(in_page_words(error)), icon=":material/error:")


def show_notices(notices: Iterable[Notice]) -> None:
    for notice in dict.fromkeys(notices):
        text = literal(in_page_words(notice.text))
        if notice.warning:
            st.warning(text, icon=":material/warning:")
        else:
            st.caption(f":material/info: {text}")
