"""Starts the app. Its options are in .streamlit/config.toml, beside app.py."""

import runpy
import sys

from grncore.resources import APP_ROOT


def launch(port: int | None = None) -> None:
    """Serve until interrupted, on `port` or else the first free one from 8501."""
    options = [] if port is None else ["--server.port", str(port)]
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")  # as `python -m streamlit` does
