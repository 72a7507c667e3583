"""The expression files inside a folder, a zip or a tar archive."""

import io
import re
import tarfile
from dataclasses import replace
from pathlib import PurePath

from grncore.read.expression.gene_names import PEAKS
from grncore.read.expression.matrix_market import part_of_10x
from grncore.read.expression.quantifiers import is_quantifier_output
from grncore.read.expression.zarr_store import is_zarr
from grncore.read.formats import START_BYTES, TAR, format_of
from grncore.read.log import Log
from grncore.read.source import File, Upload, local_path
from grncore.read.unpack import (
    check_bytes,
    refusing_damage,
    stored_bytes,
    unpacked_bytes,
    unzipped,
    zip_members,
)

MAX_FILES = 50_000
_HIDDEN = re.compile(r"(^|/)(\.[^/]|__MACOSX|~\$)")
_NO_DATA = re.compile(
    r"(readme|manifest|filelist|license|md5sum)[^/]*$|\.(summary|log|json|html?|pdf|png|md5?)$",
    re.IGNORECASE,
)


def unbundle(file: File, log: Log) -> list[File]:
    """The file itself, or the files in it, each with its reading options."""
    if not file.is_stored or is_zarr(file, log):
        return [file]
    if file.is_folder:
        folder = local_path(file.source)
        with refusing_damage(log, "folder"):
            paths = [path for path in folder.rglob("*") if path.is_file()]
        wanted = _expression_among([path.relative_to(folder).as_posix() for path in paths], log)
        return [replace(file, source=folder / member) for member in wanted]
    members = zip_members(file, log)
    if len(members) > 1:
        uploads = unzipped(file, _expression_among(members, log), log)
    elif format_of(unpacked_bytes(file, log, START_BYTES), log) is TAR:
        uploads = _from_tar(stored_bytes(file, log), log)
    else:
        return [file]
    return [replace(file, source=upload) for upload in uploads]


def _from_tar(data: bytes, log: Log) -> list[Upload]:
    with refusing_damage(log, "tar archive"), tarfile.open(fileobj=io.BytesIO(data)) as archive:
        members, size = {}, 0
        for member in archive:
            size += member.size + tarfile.BLOCKSIZE
            check_bytes(size, log)
            if member.isfile():
                members[member.name.removeprefix("./")] = member
        wanted = _expression_among(list(members), log)
        streams = ((name, archive.extractfile(members[name])) for name in wanted)
        return [Upload(name, stream.read()) for name, stream in streams if stream]


def _expression_among(names: list[str], log: Log) -> list[str]:
    """A tool's folder holds logs and other tables beside its output, which has a known name."""
    names = sorted(name for name in names if not _HIDDEN.search(name))
    if len(names) > MAX_FILES:
        raise log.error(f"It holds {len(names):,} files, past the limit of {MAX_FILES:,}.")
    tables = [name for name in names if not _NO_DATA.search(name)]
    if any(part_of_10x(name) == "matrix" for name in tables):
        has_genes = "genes" in map(part_of_10x, tables)
        if not has_genes and any("peaks.bed" in name for name in tables):
            raise log.error(PEAKS)
        tables = [name for name in tables if part_of_10x(name) and "analysis/" not in name]
        tables = [name for name in tables if "filtered" in name] or tables
    elif known := [name for name in tables if is_quantifier_output(PurePath(name).name)]:
        tables = [name for name in known if "genes" in PurePath(name).name] or known
    if not tables:
        raise log.error("It holds no expression files.")
    others, advice = sorted(set(names) - set(tables)), "To read one, give it by its own name."
    log.drop("file", others, "that were not taken for expression", advice=advice)
    return tables
