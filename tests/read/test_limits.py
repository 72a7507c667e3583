"""Past a limit the refusal comes before the memory is taken."""

import gzip
import io
import sys
import tracemalloc
from contextlib import contextmanager

import numpy as np
import openpyxl
import pytest
from scipy import sparse

from grncore.model import limits
from grncore.prepare import load
from grncore.project import archive as project
from grncore.read import unpack, workbook
from tests.read.helpers import EXPRESSION, read_network, refused, study, upload
from tests.read.test_tables import zipped


@contextmanager
def refused_within(megabytes, cause):
    tracemalloc.start()
    try:
        with refused(cause):
            yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()


def test_the_limits_are_above_real_use():
    limits.check_network_size(2000, 30_000)
    limits.check_expression_size(30_000, 20_000)


def test_a_gzip_is_measured_without_being_kept(monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 50_000_000)
    monkeypatch.setattr(unpack, "_KEPT_BYTES", 1_000_000)
    bomb = gzip.compress(bytes(1_000_000)) * 300
    with refused_within(25, "Unpacked, it is past the limit of 50 MB"):
        study(bomb)


def test_a_gzip_s_cells_are_counted_without_being_kept(monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 5_000_000)
    monkeypatch.setattr(unpack, "_KEPT_BYTES", 1_000_000)
    with refused_within(25, "past the limit of 5,000,000 cells"):
        study(gzip.compress(b"0,0,0,0,0\n" * 100_000) * 100)


def test_a_gzip_too_large_to_keep_while_measuring_is_read_whole(monkeypatch):
    monkeypatch.setattr(unpack, "_KEPT_BYTES", 16)
    assert len(study(gzip.compress(EXPRESSION.encode())).dataset.genes) == 3


@pytest.mark.parametrize(
    ("module", "limit", "member", "read"),
    [
        (unpack, "MAX_BYTES", "table.tsv", load),
        (workbook, "MAX_WORKBOOK_BYTES", "xl/workbook.xml", load),
        (project, "MAX_PROJECT_BYTES", "project.json", project.read_project),
    ],
)
def test_an_archive_is_refused_by_its_declared_size(monkeypatch, module, limit, member, read):
    monkeypatch.setattr(module, limit, 1_000_000)
    bomb = upload(zipped(**{member: bytes(10_000_000)}))
    with refused_within(5, "past the limit of 1 MB"):
        read(bomb)


def test_a_sheet_with_one_far_cell_is_refused():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "gene", 1
    book.save(content)
    with refused("reaches row 1,048,576 and is past the limit"):
        study(content.getvalue())


def test_too_many_cells_are_refused_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 10)
    with refused("3 rows × 5 columns is past the limit of 10 cells"):
        study(EXPRESSION.replace("lexA", "uncached"))


def test_too_many_columns_are_refused():
    with refused("past the limit of 200,000 columns"):
        study("a," * 300_000)


def test_too_many_samples_are_refused():
    with refused("expression.txt: There are 50,001 samples"):
        study("a,b\n" + "1.5,2\n2,1\n" * 25_000 + "1,1\n")


def test_a_sparse_matrix_is_refused_before_it_is_made_dense(anndata):
    values = sparse.eye(30_000, format="csr") * np.nan  # missing values need a dense matrix
    with refused_within(50, "past the limit of 650,000,000 values"):
        load(anndata.AnnData(values))


def test_an_h5ad_is_refused_by_its_declared_size():
    h5py = pytest.importorskip("h5py", reason="needs anndata")
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.create_group("obs")
        file.create_dataset("X", (100_000, 100_000), "f4", compression="gzip")
    with refused("past the limit of 4,000 MB"):
        study(content.getvalue())


def test_an_outside_network_past_the_limit_is_refused():
    with refused("file.txt: 8,100 regulators × 8,101 genes is past the limit"):
        read_network(upload("".join(f"g{n} g{n + 1}\n" for n in range(8100))))


def test_without_anndata_an_h5ad_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    with refused("x.h5ad: .*pip install anndata"):
        load(upload(b"\x89HDF\r\n\x1a\n", "x.h5ad"))
