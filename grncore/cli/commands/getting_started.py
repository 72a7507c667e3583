"""The commands that read no data."""

from typing import Annotated

import typer

from grncore.cli.options import (
    option,
)
from grncore.cli.start import start


def serve(
    port: Annotated[int | None, option("N", "Default: 8501 or the next.", min=1, max=65535)] = None,
) -> None:
    """Start the app, on this machine only."""
    from grncore.ui.launch import launch

    launch(port)


def example(
    name: Annotated[str, typer.Argument(help="demo, tiny, small, ecoli, pbmc or bsubtilis.")],
    folder: Annotated[str, option("DIR", "Made if it is not there.", "--out")],
) -> None:
    """Copy an example's files, to try out or as templates."""
    with start():
        from grncore.cli.example_files import copy_example

        copy_example(name, folder)


def catalogue() -> None:
    """List the methods and experiments, with their settings."""
    with start():
        from grncore.cli.listings import show_methods

        show_methods()
