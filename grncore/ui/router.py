"""The pages, and what all of them share."""

from pathlib import Path

import streamlit as st

from grncore.plots.scripts import ASSETS
from grncore.resources import APP_ROOT

PAGES = {
    "data": ("Data", ":material/upload_file:"),
    "explore": ("Explore", ":material/hub:"),
    "regulators": ("Regulators", ":material/leaderboard:"),
    "audit": ("Prior audit", ":material/fact_check:"),
    "experiments": ("Experiments", ":material/science:"),
    "learn": ("Learn", ":material/school:"),
}
_OWN_ASSETS = Path(__file__).parent / "assets"
_STYLES = "".join(
    path.read_text(encoding="utf-8") for path in (ASSETS / "views.css", _OWN_ASSETS / "app.css")
)


def page(name: str) -> st.Page:
    """A page by name, for `st.page_link` and `st.switch_page`."""
    title, icon = PAGES[name]
    path = APP_ROOT / "pages" / f"{name}.py"
    return st.Page(path, title=title, icon=icon, default=name == "explore")


def main() -> None:
    # Here, so that the server listens before the library loads.
    from grncore.model import InputError
    from grncore.ui import frame
    from grncore.ui.text import literal

    # An emoji or a Material icon as the page's icon would be fetched from the web.
    logo = str(_OWN_ASSETS / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide", initial_sidebar_state=310)
    st.html(f"<style>{_STYLES}</style>")
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    st.set_page_config(page_title=f"{chosen.title} · grncore")
    session = frame.show_frame()
    if chosen.url_path not in ("data", "regulators", "learn"):  # these infer nothing from the data
        frame.show_signal_warning(session)
    try:
        chosen.run()
    except InputError as error:  # as when the file that cells are read from has gone
        st.error(literal(str(error)))
