"""A whole project as one file: a zip of JSON, arrays and tables. See docs/architecture.md.

Nothing in it is run: only the values that `schema.py` lists can be built from it.
"""

import io
import json
import zipfile
from collections.abc import Mapping, Sized
from dataclasses import dataclass, field
from typing import Any

from grncore.model import InputError, Network, Study
from grncore.project import schema, version2, version3
from grncore.project.members import Reader, Writer
from grncore.read.log import Log
from grncore.read.source import File, Source, as_file
from grncore.read.unpack import ZIP_MAGIC, check_bytes, refusing_damage, stored_bytes

EXTENSION = "grncore"
FORMAT, VERSION = "grncore project", 4
MAX_PROJECT_BYTES = 4_000_000_000
MAX_MANIFEST_BYTES = 50_000_000
_MANIFEST = "project.json"


@dataclass(frozen=True, eq=False)
class Project:
    """`state` is whatever the app wants back, in the types of JSON."""

    study: Study
    state: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, Network] = field(default_factory=dict)


def is_project(file: File) -> bool:
    return file.is_stored and file.extension == EXTENSION


def project_bytes(project: Project) -> bytes:
    writer = Writer()
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "state": project.state,
        "study": schema.STUDY.save(project.study, writer),
        "networks": schema.NETWORKS.save(project.networks, writer),
    }
    text = json.dumps(manifest).encode()
    size = writer.size + len(text)
    if size > MAX_PROJECT_BYTES or len(text) > MAX_MANIFEST_BYTES:
        raise InputError(
            f"The project takes {size / 1e6:,.0f} MB, too much to be reopened. Unpin some results."
        )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compresslevel=1) as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED)
        writer.write_to(archive)
    return content.getvalue()


def read_project(source: Source) -> Project:
    file = as_file(source)
    log = Log(file.name)
    data = stored_bytes(file, log, MAX_PROJECT_BYTES)
    not_ours = log.error("This is not a project saved by grncore.")
    if not data.startswith(ZIP_MAGIC):
        raise not_ours
    with refusing_damage(log, "project file"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if _MANIFEST not in archive.namelist():
            raise not_ours
        check_bytes(sum(member.file_size for member in archive.infolist()), log, MAX_PROJECT_BYTES)
        check_bytes(archive.getinfo(_MANIFEST).file_size, log, MAX_MANIFEST_BYTES)
        reader = Reader(archive, most_values=MAX_PROJECT_BYTES // 8)
        manifest = json.loads(reader.content(_MANIFEST))
        if manifest.get("format") != FORMAT:
            raise not_ours
        if manifest["version"] > VERSION:
            raise log.error(
                f"It was saved by a newer grncore, in version {manifest['version']} of the format; "
                f"this one reads up to version {VERSION}. Upgrade grncore to open it."
            )
        if manifest["version"] == 2:
            manifest = version3.upgrade(version2.upgrade(manifest, reader))
        elif manifest["version"] == 3:
            manifest = version3.upgrade(manifest)
        elif manifest["version"] != VERSION:
            raise not_ours
        try:
            study = schema.STUDY.load(manifest["study"], reader)
            networks = schema.NETWORKS.load(manifest["networks"], reader)
        except InputError as error:
            raise ValueError(error) from error
        _check(study, networks)
        return Project(study, dict(manifest["state"]), networks)


def _check(study: Study, networks: Mapping[str, Network]) -> None:
    """The kernels trust these shapes and indices, so a file must not be able to break them."""
    for network in filter(None, [study.outside, *networks.values()]):
        shape = (len(network.regulators), len(network.genes))
        arrays = (network.signs, *network.evidence.values())
        if {network.matrix.shape, *(array.shape for array in arrays)} != {shape}:
            raise ValueError("a network's arrays do not fit its names")
    if study.dataset is not None:
        samples = study.dataset.samples
        columns: list[Sized] = [samples.experiment, samples.series, samples.time, samples.previous]
        columns += samples.embeddings.values()
        perturbed = all(0 <= entry.sample < len(samples) for entry in samples.perturbations)
        if {len(c) for c in columns} != {len(samples)} or not (
            perturbed and all(samples.steps > 0)
        ):
            raise ValueError("the samples do not fit together")
