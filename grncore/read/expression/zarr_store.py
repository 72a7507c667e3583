"""AnnData in zarr's format: a folder, or a zip of one."""

import warnings
from pathlib import PurePosixPath

from grncore.model.input_files import note_input
from grncore.read.expression.hdf5 import MAX_HDF5_BYTES, from_anndata_group
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.source import File, is_on_disk, local_path
from grncore.read.unpack import check_bytes, refusing_damage, unzipped, zip_members

_MARKS = (".zgroup", "zarr.json")


def is_zarr(file: File, log: Log) -> bool:
    if file.is_folder:
        return any(is_on_disk(local_path(file.source) / mark) for mark in _MARKS)
    return file.is_stored and any(PurePosixPath(n).name in _MARKS for n in zip_members(file, log))


def from_zarr(file: File, log: Log) -> Measurements:
    try:
        import anndata  # noqa: F401
        import zarr
        from zarr.buffer.cpu import Buffer
    except ImportError:
        raise log.error("Reading zarr needs anndata: pip install anndata") from None
    with refusing_damage(log, "zarr store"), warnings.catch_warnings(action="ignore"):
        if file.is_folder:
            group = zarr.open_group(
                note_input(local_path(file.source)), mode="r", use_consolidated=False
            )
        else:
            stored = unzipped(file, zip_members(file, log), log)
            members = {member.name: Buffer.from_bytes(member.data) for member in stored}
            top = min((n for n in members if PurePosixPath(n).name in _MARKS), key=len)
            group = zarr.open_group(
                members, mode="r", path=top.rpartition("/")[0], use_consolidated=False
            )
        sizes = {}
        for name, item in group.members(max_depth=None):
            if isinstance(item, zarr.Array):
                if "pickle" in str(item.metadata.to_dict()).lower():  # reading it would run code
                    raise log.error(f"Its array {name} is pickled, which is not safe to read.")
                sizes[name] = item.nbytes
        check_bytes(sum(sizes.values()), log, MAX_HDF5_BYTES)
        if "obs" not in group:
            raise log.error(
                "This zarr store is not AnnData. Of SpatialData, give a table's folder."
            )
        return from_anndata_group(group, file, log)
