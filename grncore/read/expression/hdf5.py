"""Expression from an HDF5 file: AnnData's .h5ad, Cell Ranger's .h5, or loom."""

import io
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import sparse

from grncore.read.expression.annotated import from_anndata, from_cells, left_on_disk
from grncore.read.expression.layers import choose_layer, choose_unscaled
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.source import File, Upload, local_path
from grncore.read.unpack import check_bytes, open_stored, refusing_damage, unpacked_bytes

MAX_HDF5_BYTES = 4_000_000_000
_MATRICES = ("X", "layers/", "raw/X", "obsp/", "varp/", "matrix/data", "matrix/indices")
_LOOM_GENES = ("Gene", "var_names", "gene_name", "GeneName", "gene_names", "Accession")
_LOOM_CELLS = ("CellID", "obs_names", "cell_names", "CellName", "cell_id")


def from_hdf5(file: File, log: Log) -> Measurements:
    """Of a file on disk, only the parts in use are read."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise log.error("Reading HDF5 files needs anndata: pip install anndata") from None
    with open_stored(file, log) as stream:
        is_packed = stream.read(4) != b"\x89HDF"
    in_memory = is_packed or isinstance(file.source, Upload)
    source = io.BytesIO(unpacked_bytes(file, log)) if in_memory else local_path(file.source)
    with (
        refusing_damage(log, "HDF5 file"),
        warnings.catch_warnings(action="ignore"),
        h5py.File(source) as content,
    ):
        sizes = _sizes(content, log)
        if isinstance(source, Path) and (
            "encoding-type" in content.attrs or "matrix/indptr" in sizes
        ):
            # Only one of its matrices is used, and that is checked if it is to be held.
            sizes = {name: size for name, size in sizes.items() if not name.startswith(_MATRICES)}
        check_bytes(sum(sizes.values()), log, MAX_HDF5_BYTES)
        if "row_attrs" in content:
            return _from_loom(content, file, log)
        groups = [item for item in content.values() if isinstance(item, h5py.Group)]
        if counts := [group for group in groups if "barcodes" in group and "indptr" in group]:
            return _from_cell_ranger(counts, file, log)
        if "obs" not in content:
            raise log.error("This HDF5 file is not AnnData, loom or a Cell Ranger matrix.")
        if "encoding-type" not in content.attrs:  # before anndata 0.8, the parts depend on uns
            return from_anndata(anndata.read_h5ad(source), file, log)
        return from_anndata_group(content, file, log)


def _sizes(content: Any, log: Log) -> dict[str, int]:
    """The bytes that each array in a group takes, unpacked."""
    import h5py

    sizes = {}

    def measure(name: str, link: Any) -> None:
        item = content[name] if isinstance(link, h5py.HardLink) else link
        stored = isinstance(item, h5py.Dataset)
        if isinstance(link, h5py.ExternalLink) or (stored and (item.external or item.is_virtual)):
            raise log.error("It points to data in other files. Save it whole.")
        sizes[name] = item.nbytes if stored else 0

    content.visititems_links(measure)
    return sizes


def _reader(
    item: Any, read: Callable[[], Any], genes: int, file: File, log: Log
) -> Callable[[], Any]:
    """`read`, unless the matrix stays on disk or is too large to hold."""
    if matrix := left_on_disk(item, genes, file):
        return lambda: matrix
    arrays = [item] if hasattr(item, "shape") else [item["data"], item["indices"]]
    if sum(array.nbytes for array in arrays) > MAX_HDF5_BYTES:
        raise log.error(
            f"Unpacked, its matrix is past the limit of {MAX_HDF5_BYTES / 1e6:,.0f} MB. Save it "
            "as a sparse matrix in CSR format, which is read from disk in blocks."
        )
    return read


def from_anndata_group(content: Any, file: File, log: Log) -> Measurements:
    """Only the parts that are used are read, so that no odd entry elsewhere can stop it."""
    from anndata.io import read_elem

    layers = {name: f"layers/{name}" for name in content.get("layers", ())}
    paths = {"X": "X", **layers, "raw": "raw/X"}
    offered = {name: content[path] for name, path in paths.items() if path in content}
    layer = choose_unscaled(offered, file, log)
    var = read_elem(content["raw/var" if layer == "raw" else "var"])
    obsm = content.get("obsm", {})
    arrays = {name: obsm[name][()] for name in obsm if hasattr(obsm[name], "shape")}
    item = offered[layer]
    read = _reader(item, lambda: read_elem(item), len(var), file, log)
    obs = read_elem(content["obs"])
    found = from_cells(read, var, obs, arrays, file, log, is_sparse=not hasattr(item, "shape"))
    return replace(found, unit="log" if layer == "X" and "uns/log1p" in content else None)


def _from_cell_ranger(groups: list[Any], file: File, log: Log) -> Measurements:
    """Version 3 has one group with features. Before it, each genome had a group of its own."""
    matrices = {group.name.lstrip("/"): group for group in groups}
    group = groups[0] if len(groups) == 1 else matrices[choose_layer(list(matrices), file, log)]
    paths = {"symbol": "gene_names", "id": "genes"}
    if "features" in group:
        paths = {"symbol": "name", "id": "id", "feature_type": "feature_type"}
    names = group.get("features", group)
    var = pd.DataFrame({title: _column(names[path]) for title, path in paths.items()})
    obs = pd.DataFrame(index=_column(group["barcodes"]))

    def read() -> Any:
        parts = tuple(group[name][()] for name in ("data", "indices", "indptr"))
        return sparse.csr_array(parts, shape=(len(obs), len(var)))

    reader = _reader(group, read, len(var), file, log)
    found = from_cells(reader, var.set_index("symbol"), obs, {}, file, log, is_sparse=True)
    return replace(found, unit="counts")


def _from_loom(content: Any, file: File, log: Log) -> Measurements:
    layers = {"X": content["matrix"], **content.get("layers", {})}
    matrix = layers[choose_unscaled(layers, file, log, cell_axis=1)]
    var = _attributes(content["row_attrs"], _LOOM_GENES, log)
    obs = _attributes(content["col_attrs"], _LOOM_CELLS, log)
    arrays = {name: item[()] for name, item in content["col_attrs"].items() if item.ndim == 2}
    return from_cells(lambda: matrix[()].T, var, obs, arrays, file, log)


def _attributes(group: Any, usual_names: tuple[str, ...], log: Log) -> pd.DataFrame:
    """A loom's row or column attributes, under the one that holds the names."""
    plain = {k: item for k, item in group.items() if item.ndim == 1 and not item.dtype.names}
    table = pd.DataFrame({title: _column(item) for title, item in plain.items()})
    distinct = [
        title for title, cells in table.items() if cells.dtype.kind == "O" and cells.is_unique
    ]
    for title in (*usual_names, *distinct):
        if title in table:
            return table.set_index(title)
    raise log.error(f"This loom file has no attribute of names, such as {usual_names[0]}.")


def _column(item: Any) -> Any:
    return item.asstr("utf-8", "replace")[()] if item.dtype.kind in "OS" else item[()]
