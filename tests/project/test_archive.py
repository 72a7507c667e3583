import dataclasses
import io
import json
import zipfile
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest

from grncore.examples import load_example
from grncore.methods import infer
from grncore.model import Study
from grncore.prepare import load
from grncore.project.archive import Project, project_bytes, read_project
from grncore.read import File
from grncore.refinement import refine
from tests.read.helpers import edges, read_network, refused, upload


@pytest.fixture(scope="module")
def project():
    study = load(
        load_example("tiny"),
        prior=[File(upload("tfA tfB 0.5\ntfA tfC -1\ntfA gone"), label="<b>", weight=2.0)],
        non_edges=upload("tfB tfC"),
        non_regulators=["g1"],
    )
    study = dataclasses.replace(study, outside=read_network(upload("tfA g1 3")))
    network = refine(infer(study.dataset, study.prior, method="correlation").top(20), study.prior)
    assert len(network.removed)
    return Project(study, {"choices": {"g": 2.5}, "list": [1, None]}, {"pinned": network})


def assert_same(first, second):
    assert type(first) is type(second)
    if dataclasses.is_dataclass(first):
        for field in dataclasses.fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, Mapping):
        assert list(first) == list(second)
        for key in first:
            assert_same(first[key], second[key])
    elif isinstance(first, pd.DataFrame):
        assert repr(first.to_dict("list")) == repr(second.to_dict("list"))  # NaN is not NaN
    elif isinstance(first, np.ndarray):
        np.testing.assert_array_equal(first, second, strict=True)
    else:
        assert first == second


def test_everything_comes_back(project):
    back = read_project(upload(project_bytes(project)))
    assert_same(back, project)
    assert back.study.dataset.fingerprint == project.study.dataset.fingerprint
    assert back.study.prior.fingerprint == project.study.prior.fingerprint


def test_a_project_stands_for_all_the_inputs(project):
    saved = upload(project_bytes(project), "my.grncore")
    assert_same(load(saved), project.study)
    assert list(edges(load(saved, prior=upload("TFA G1")).prior)) == [("tfA", "g1")]
    with refused("are final"):
        load(saved, normalise="log")


def test_tables_of_every_type_and_embeddings_come_back(project):
    dataset = project.study.dataset.subset(project.study.dataset.samples.names[:3])
    table = pd.DataFrame(
        {
            "text": ["007", None, "é=\n"],
            "stage": pd.Categorical(["late", None, "early"], ["late", "unused", "early"], True),
            "cluster": pd.Categorical([3, 1, 3]),
            "bins": pd.cut([1, 2, 3], 2),
            "count": pd.array([1, None, 2**60], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "string": pd.array(["a", None, ""], "string"),
            "small": np.array([0.1, np.nan, np.inf], np.float32),
            "day": pd.to_datetime(["2020-01-02", None, "2021-03-04"], utc=True),
            "wait": pd.to_timedelta([1, 2, 3], "h"),
            "path": [("a", "b"), (), None],
            "nothing": [None] * 3,
            7: [True, False, True],
        }
    ).rename(columns={"wait": "day"})
    umap = {"X_umap": np.arange(6, dtype=np.float32).reshape(2, 3).T}
    dataset = dataclasses.replace(
        dataset,
        samples=dataclasses.replace(dataset.samples, table=table, embeddings=umap),
        gene_table=pd.DataFrame({"id": [f"ENSG{gene}" for gene in dataset.genes]}),
    )
    back = reopened(Study("tables", dataset)).dataset
    pd.testing.assert_frame_equal(back.sample_table, dataset.sample_table)
    pd.testing.assert_frame_equal(back.gene_table, dataset.gene_table)
    assert_same(back.samples.embeddings, umap)


def test_a_column_that_mixes_numbers_and_words_comes_back_as_text(project):
    dataset = project.study.dataset.subset(project.study.dataset.samples.names[:3])
    samples = dataclasses.replace(dataset.samples, table=pd.DataFrame({"dose": [5, "high", None]}))
    back = reopened(Study("mixed", dataclasses.replace(dataset, samples=samples)))
    assert back.dataset.sample_table["dose"].dropna().tolist() == ["5", "high"]


def reopened(study):
    return read_project(upload(project_bytes(Project(study)))).study


def test_the_same_project_gives_the_same_bytes(project):
    archive = zipfile.ZipFile(io.BytesIO(project_bytes(project)))
    assert {member.date_time[0] for member in archive.infolist()} == {1980}
    assert project_bytes(project) == project_bytes(project)


def with_member(project, folder, content):
    source, changed = zipfile.ZipFile(io.BytesIO(project_bytes(project))), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, content if name.startswith(folder) else source.read(name))
    return upload(changed.getvalue(), "my.grncore")


@pytest.mark.parametrize(("dtype", "cause"), [(object, "allow_pickle"), (str, "hold numbers")])
def test_an_array_must_hold_numbers(project, dtype, cause):
    np.save(content := io.BytesIO(), np.array(["a"], dtype))
    with refused(cause):
        read_project(with_member(project, "arrays/", content.getvalue()))


def test_a_table_cannot_hide_its_size_behind_compression_of_its_own(project):
    content = pd.DataFrame({"0": np.zeros(1000)}).to_parquet(compression="gzip")
    with refused("more than the limit"):
        read_project(with_member(project, "tables/", content))


def with_manifest(project, change):
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(project_bytes(project))).read("project.json"))
    change(manifest)
    return with_member(project, "project.json", json.dumps(manifest))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(version=5), "newer grncore, in version 5"),
        (lambda m: m.update(format="other"), "not a project"),
        (lambda m: m.pop("study"), "damaged"),
        (lambda m: m["study"].update(name=[1]), "damaged"),
        (lambda m: m["study"].update(gold_standard=m["study"]["prior"]), "damaged"),
        (lambda m: m.update(version=1), "not a project"),
        (lambda m: m["study"]["expression"]["genes"].pop(), "damaged"),
        (lambda m: m["study"]["expression"]["samples"]["series"].pop(), "do not fit together"),
        (lambda m: m["study"]["imported_network"]["genes"].pop(), "do not fit its names"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_by_cause(project, change, cause):
    with refused(f"my.grncore: .*{cause}"):
        read_project(with_manifest(project, change))


def test_another_file_or_half_of_one_is_refused(project):
    with refused("not a project"):
        read_project(upload("gene,a,b"))
    with refused("damaged or cut short"):
        read_project(upload(project_bytes(project)[:-100]))
