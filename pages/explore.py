import streamlit as st

from grncore.ui.session import current
from grncore.ui.text import literal

st.title(literal(current().study.name))
