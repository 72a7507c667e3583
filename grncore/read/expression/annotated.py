"""Matrices that come with a table of genes and a table of cells, as AnnData's do."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model import name_some
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.limits import check_expression_size
from grncore.read.expression.layers import choose_unscaled
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.names import clean_name, number_repeats
from grncore.read.source import File

MOST_HELD_VALUES = 100_000_000  # which take 800 MB
_MOST_DIMENSIONS = 100  # of an embedding; anything wider is a second data set


def from_anndata(cells: Any, file: File, log: Log) -> Measurements:
    layers = {"X": cells.X, **cells.layers, "raw": None if cells.raw is None else cells.raw.X}
    layers = {name: matrix for name, matrix in layers.items() if name and matrix is not None}
    layer = choose_unscaled(layers, file, log)
    matrix, var = layers[layer], cells.raw.var if layer == "raw" else cells.var

    def read() -> Any:
        if hasattr(matrix, "to_memory"):
            return left_on_disk(matrix.group, len(var), file) or matrix.to_memory()
        return matrix.copy() if sparse.issparse(matrix) else np.asarray(matrix)

    is_sparse = sparse.issparse(matrix) or hasattr(matrix, "to_memory")
    found = from_cells(read, var, cells.obs, dict(cells.obsm), file, log, is_sparse=is_sparse)
    return replace(found, unit="log" if layer == "X" and "log1p" in cells.uns else None)


def left_on_disk(item: Any, genes: int, file: File) -> DiskMatrix | None:
    """A large sparse matrix that an HDF5 file on disk stores cell by cell."""
    import h5py

    if not isinstance(item, h5py.Group) or item.file.driver == "fileobj":
        return None
    by_cell = item.attrs.get("encoding-type") == "csr_matrix" or "barcodes" in item
    if not by_cell or file.orientation == "rows" or len(item["data"]) <= MOST_HELD_VALUES:
        return None
    path = Path(item.file.filename).resolve()
    return DiskMatrix.of(item, genes, str(path), path.stat().st_mtime_ns)


def from_cells(
    read: Callable[[], Any],
    var: pd.DataFrame,
    obs: pd.DataFrame,
    obsm: Mapping[str, Any],
    file: File,
    log: Log,
    *,
    is_sparse: bool = False,
) -> Measurements:
    """`read` gives cells × genes, if that size is allowed, or a `DiskMatrix` of genes × cells.

    A sparse matrix may be changed.
    """
    if file.orientation == "rows":
        var, obs, obsm = obs, var, {}
    if not (len(var) and len(obs)):
        raise log.error("It is empty: it has no genes or no cells.")
    with log.blaming():
        if not is_sparse:
            check_expression_size(len(var), len(obs))
    matrix = read()
    if isinstance(matrix, DiskMatrix):
        log.note(f"Its cells stay on disk and are read in blocks, so leave it at {matrix.path}.")
    elif file.orientation != "rows":
        matrix = matrix.T
    if matrix.shape != (len(var), len(obs)):
        raise log.error(
            f"Its matrix is {matrix.shape[0]:,} × {matrix.shape[1]:,}, but it names "
            f"{len(var):,} genes and {len(obs):,} cells."
        )
    var, obs = _plain(var), _plain(obs)
    if unknown := [name for name in file.skip_columns if name not in {*var, *obs}]:
        raise log.error(f"It has no column {unknown[0]!r}.", option="skip_columns")
    var, obs = (t.drop(columns=list(file.skip_columns), errors="ignore") for t in (var, obs))
    found = Measurements(
        file,
        [clean_name(str(name)) for name in var.index],
        [clean_name(str(name)) for name in obs.index],
        _as_float32(matrix, log),
        sample_table=obs.reset_index(drop=True),
        gene_table=var.reset_index(drop=True),
        embeddings=_embeddings(obsm),
        single_cell=True,
        gene_title=str(var.index.name or "id"),
    )
    if (chosen := file.columns.get("gene")) and chosen not in var:
        raise log.error(
            f"It has no column {chosen!r} of genes, only {name_some(var)}.", option="gene"
        )
    # Cell Ranger counts antibodies, guides and peaks in the same matrix.
    for kinds in var.filter(["feature_type", "feature_types"]).to_numpy().T[:1]:
        if (others := kinds != "Gene Expression").sum() < len(var):
            return found.without_genes(
                log.set_aside("feature", found.genes, others, "that are not genes")
            )
    return found


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(number_repeats(map(str, table.columns)), axis=1)


def _as_float32(matrix: Any, log: Log) -> Any:
    if isinstance(matrix, DiskMatrix):
        return matrix
    if not sparse.issparse(matrix):
        return np.array(matrix, np.float32, order="C")
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # the indices of a damaged file would be followed blindly
    matrix = sparse.csc_array(matrix, dtype=np.float32)
    matrix.sum_duplicates()
    if np.isfinite(matrix.data).all():
        return matrix
    with log.blaming():
        check_expression_size(*matrix.shape)
    return matrix.toarray("C")


def _embeddings(obsm: Mapping[str, Any]) -> dict[str, Any]:
    arrays = {name: np.asarray(points) for name, points in obsm.items()}
    return {
        name: points.astype(np.float32)
        for name, points in arrays.items()
        if points.ndim == 2 and points.dtype.kind in "iuf" and points.shape[1] <= _MOST_DIMENSIONS
    }
