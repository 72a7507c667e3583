"""Activities as .h5ad, without a second copy of them or of the user's file in memory."""

import io
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from grncore.analysis.activities.result import (
    OBSM_KEY,
    Activities,
    as_anndata,
    by_cell,
    dataset_of,
    uns_tables,
)
from grncore.write.files import write_file

_CHUNK_BYTES = 1 << 24


def write_h5ad(
    path: str | os.PathLike[str], activities: Activities, source: Path | None = None
) -> None:
    """A copy of the .h5ad file `source`, or else the prepared data, with the activities added."""
    start = _bytes(as_anndata(dataset_of(activities))) if source is None else _copy(source)
    write_file(path, start, amend=partial(_add, activities))


def h5ad_bytes(activities: Activities) -> bytes:
    content = io.BytesIO(_bytes(as_anndata(dataset_of(activities))))
    _add(activities, content)
    return content.getvalue()


def _nullable_strings() -> Any:
    """A newer anndata writes them by default, and an older one only if it is told to."""
    import anndata

    return anndata.settings.override(allow_write_nullable_strings=True)


def _bytes(cells: Any) -> bytes:
    import anndata
    import h5py

    content = io.BytesIO()
    with _nullable_strings(), h5py.File(content, "w") as file:
        anndata.io.write_elem(file, "/", cells)
    return content.getvalue()


def _copy(source: Path) -> Iterator[bytes]:
    import anndata
    import h5py

    with h5py.File(source) as file:
        is_current = "encoding-type" in file.attrs
    if is_current:
        with source.open("rb") as stream:
            yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
    else:  # before anndata 0.8 the parts were stored differently, and cannot be added to
        yield _bytes(anndata.read_h5ad(source))


def _add(activities: Activities, target: Path | io.BytesIO) -> None:
    import h5py
    from anndata.io import read_elem, write_elem

    with _nullable_strings(), h5py.File(target, "r+") as file:
        for name in {"obsm", "uns"}.difference(file):
            write_elem(file, name, {})
        cells = read_elem(file["obs"]).index
        write_elem(file["obsm"], OBSM_KEY, pd.DataFrame(index=cells))
        table, titles = file["obsm"][OBSM_KEY], []
        for title, column in by_cell(activities, cells):
            write_elem(table, title, column)
            titles.append(title)
        table.attrs["column-order"] = titles
        for name, part in uns_tables(activities).items():
            write_elem(file["uns"], name, part)
        write_elem(file["uns"], "activities_made_by", activities.made_by)
