"""Projects that releases saved, in versions 2 and 3 of the format, open whole."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from grncore.project import version2, version3
from grncore.project.archive import project_bytes, read_project
from grncore.project.members import Reader
from tests.project.test_archive import assert_same
from tests.read.helpers import upload

HERE = Path(__file__).parent
EXPECTED = {
    "version2_edges_dropped": {
        "expression": "bc050d475066",
        "samples": "8a3268e89742",
        "prior": "2ee20c71492b",
        "gold": "30ebe0f9566b",
        "networks": "4f53cda18c2b",
        "notices": "723d1ae29cc9",
    },
    "version2_outside_network": {
        "prior": "9d78b881921c",
        "networks": "a2779c750018",
        "notices": "c0609db54d46",
    },
    "version2_with_pins": {
        "expression": "bc050d475066",
        "samples": "8a3268e89742",
        "prior": "23296ad823ec",
        "gold": "30ebe0f9566b",
        "networks": "d218692d43a5",
        "notices": "723d1ae29cc9",
    },
    "version3_with_pins": {
        "expression": "66aaacc6d812",
        "samples": "7dc2c5126b75",
        "prior": "0cccd9b7d1dd",
        "gold": "94da8c6fe1bf",
        "networks": "e07e8918bd1c",
        "notices": "92e822ceaa3a",
    },
    "version3_cells": {
        "expression": "59e619c54b55",
        "samples": "de8e80500c66",
        "prior": "453a39b98df6",
        "networks": "a9ae99738c03",
        "notices": "bd9cc1744866",
    },
    "version3_batch_removed": {
        "expression": "7d18dfd9822b",
        "samples": "a9b11c04272a",
        "networks": "4f53cda18c2b",
        "notices": "ef3d06a5775a",
    },
}
PUBLIC = ("version2_outside_network", "version3_cells")  # the repository does not hold these


def checksum(*parts):
    values = [np.asarray(part).tolist() for part in parts]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def contents(project):
    """A checksum of each part. The expected ones are of the files as the release read them."""
    study, found = project.study, {}
    if data := study.dataset:
        samples = data.samples
        found["expression"] = checksum(data.genes, data.regulators, data.expression)
        design = (samples.experiment, samples.series, samples.time, samples.previous)
        found["samples"] = checksum(samples.names, *design, samples.perturbations)
    columns = ["regulator", "target", "confidence", "sign", "source"]
    for name, prior in {"prior": study.prior, "gold": study.gold}.items():
        if prior is not None:
            tables = prior.edges[columns], prior.non_edges[columns]
            found[name] = checksum(*tables, sorted(prior.regulators), sorted(prior.non_regulators))
    networks = [network for network in (study.outside, *project.networks.values()) if network]
    axes = [part for n in networks for part in (n.regulators, n.genes, n.scores, n.signs)]
    found["networks"] = checksum(*axes, *(n.prior.edges[columns] for n in networks if n.prior))
    found["notices"] = checksum(study.name, [notice.text for notice in study.notices])
    return found


def released_file(name, request):
    folder = HERE
    if name in PUBLIC:
        folder = request.getfixturevalue("public_data").parent / "released"
        if not folder.exists():
            pytest.skip("needs the folder `released` beside GRN_DATA")
    return folder / f"{name}.grncore"


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_file_opens_whole_and_can_be_saved_again(name, request):
    project = read_project(released_file(name, request))
    assert contents(project) == EXPECTED[name]
    assert_same(read_project(upload(project_bytes(project))), project)


def test_pins_keep_how_they_were_made_and_the_app_its_choices():
    project = read_project(HERE / "version2_with_pins.grncore")
    made = project.networks["BBSR, g 1.6, Advanced, top 150"].provenance
    assert (made.method, made.settings["g"], made.seed) == ("bbsr", 1.6, 0)
    assert (made.top, made.algorithm, made.refinement["weight_indirect"]) == (150, "advanced", 0.25)
    assert made.use_prior
    assert not project.networks["BBSR, no prior, top 400"].provenance.use_prior
    assert project.state["choices"]["g"] == 10


@pytest.mark.parametrize(
    ("method", "has_prior", "expected"),
    [("bbsr", True, True), ("bbsr", False, False), ("correlation", False, True)],
)
def test_a_method_that_wants_a_prior_and_has_none_ran_without(method, has_prior, expected):
    archive = zipfile.ZipFile(io.BytesIO((HERE / "version2_with_pins.grncore").read_bytes()))
    manifest = json.loads(archive.read("project.json"))
    name, network = next(iter(manifest["networks"]["items"].items()))
    network["provenance"]["method"] = method
    network["prior"] = network["prior"] if has_prior else None
    upgraded = version2.upgrade(manifest, Reader(archive, most_values=0))
    assert upgraded["networks"][name]["pipeline"]["use_prior"] is expected


def manifest_of(name):
    with zipfile.ZipFile(HERE / f"{name}.grncore") as archive:
        return json.loads(archive.read("project.json"))


def test_version_4_knows_which_batch_version_3_removed():
    expression = version3.upgrade(manifest_of("version3_batch_removed"))["study"]["expression"]
    assert expression["removed_batch"] == "batch"
    assert not any(notice["decision"] for notice in expression["notices"])  # it cannot be undone
    untouched = version3.upgrade(manifest_of("version3_with_pins"))["study"]["expression"]
    assert "removed_batch" not in untouched


@pytest.mark.parametrize("ending", [".", ", keeping those of dose, time."])
def test_the_name_of_a_removed_batch_may_hold_stops_and_commas(ending):
    manifest = manifest_of("version3_batch_removed")
    notice = manifest["study"]["expression"]["notices"][1]
    notice["text"] = notice["text"].partition("column ")[0] + "column seq.run, lane" + ending
    assert version3.upgrade(manifest)["study"]["expression"]["removed_batch"] == "seq.run, lane"
