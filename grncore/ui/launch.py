"""Starts the app. Its options are in .streamlit/config.toml, beside app.py."""

from streamlit.web import cli

from grncore.resources import APP_ROOT


def launch(port: int | None = None) -> None:
    """Serve until interrupted, on `port` or else the first free one from 8501."""
    options = [] if port is None else ["--server.port", str(port)]
    cli.main(["run", str(APP_ROOT / "app.py"), *options], prog_name="streamlit")
