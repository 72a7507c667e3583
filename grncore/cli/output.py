"""Where one of a command's results goes: a file, standard output, or nowhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from grncore.api.saving import content, save
from grncore.cli.terminal import LOGGER, show
from grncore.model import Study
from grncore.write import write_standard_output

STANDARD_OUTPUT = "-"


@dataclass(frozen=True)
class Output:
    """`name` is None if the option was not given."""

    name: str | None

    @property
    def extension(self) -> str:
        return Path(self.name or "").suffix.lower()

    @property
    def is_drawing(self) -> bool:
        return self.extension in (".html", ".sif")

    def save(self, result: Any, study: Study | None = None, *, about: str | None = None) -> None:
        """As `grncore.save`."""
        if self.name == STANDARD_OUTPUT:
            write_standard_output(content(result, "tsv", None, study, about))
        elif self.name is not None:
            with self.writing() as name:
                save(result, name, study=study, about=about)

    def present(self, result: Any, text: str, table: pd.DataFrame) -> None:
        """Print what was found and its table, and save the result."""
        if self.name == STANDARD_OUTPUT:
            LOGGER.info("%s", text)
        else:
            show(f"{text}\n\n{table.to_string(index=False, float_format='{:.4g}'.format)}")
        self.save(result)

    @contextmanager
    def writing(self) -> Iterator[str]:
        yield str(self.name)
        LOGGER.info("Wrote %s.", self.name)
