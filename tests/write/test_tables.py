import csv
import io

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from grncore.model import Network, ScoreMatrix
from grncore.write import EDGE_FORMATS, as_text, table_bytes
from grncore.write import tables as export
from tests.read.helpers import read_network, refused, upload

NAMES = sorted(
    [
        "=cmd|' /C calc'!A0",
        "+x",
        "-y",
        "@z",
        "'a",
        "<script>&",
        'a"b',
        "a,b",
        "x;=1",
        "NA",
        "7157",
        "é",
    ]
)


@pytest.fixture(scope="module")
def network():
    random, shape = np.random.default_rng(0), (len(NAMES), len(NAMES))
    scores = 1 + random.integers(60, size=shape) * 2.0**-40
    return Network(
        tuple(NAMES), tuple(NAMES), ScoreMatrix.whole(scores), random.integers(-1, 2, shape)
    )


@pytest.mark.parametrize("extension", EDGE_FORMATS)
def test_an_edge_table_reads_back_with_its_names_order_and_signs(network, extension, monkeypatch):
    monkeypatch.setattr(as_text, "CHUNK_ROWS", 50)
    back = read_network(upload(table_bytes(network.edges(), extension), f"x.{extension}"))
    assert back.genes == network.genes
    np.testing.assert_array_equal(back.signs, network.signs)
    if extension != "sif":
        np.testing.assert_array_equal(back.matrix.best(), network.matrix.best())


@pytest.mark.parametrize(("extension", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_no_cell_of_text_starts_a_formula(network, extension, delimiter):
    text = table_bytes(network.edges(), extension).decode()
    header, *rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    assert header == ["regulator", "target", "score", "sign"]
    assert not [row for row in rows if row[0][0] in "=+-@"]
    assert {"'=cmd|' /C calc'!A0", "NA", "a,b"} < {row[0] for row in rows}
    assert {row[3] for row in rows} == {"-1", "0", "1"}


def test_names_like_comments_or_apostrophes_survive_text():
    table = pd.DataFrame({"regulator": ["!b", "#1", "'=a"], "target": "x"})
    assert read_network(upload(table_bytes(table, "tsv"))).regulators == ("!b", "#1", "'=a")


def test_a_workbook_holds_names_as_text(network):
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(network.edges(), "xlsx"))).active
    names = sheet["A"][1:]
    assert {cell.data_type for cell in names} == {"s"}
    assert sorted({cell.value for cell in names}) == NAMES


def test_graphml_has_typed_attributes_and_marks_regulators():
    table = pd.DataFrame(
        {"regulator": "a", "target": ["<b>", "c"], "score": [0.5, np.nan], "in_prior": True}
    )
    graph = nx.read_graphml(io.BytesIO(table_bytes(table, "graphml")))
    assert dict(graph["a"]) == {"<b>": {"score": 0.5, "in_prior": True}, "c": {"in_prior": True}}
    assert dict(graph.nodes(data="is_regulator")) == {"a": True, "<b>": False, "c": False}


def test_missing_values_are_empty_cells():
    table = pd.DataFrame({"x": [np.nan, 1.5], "y": pd.array([True, None]), "z": [None, "t"]})
    assert table_bytes(table, "csv") == b"x,y,z\n,true,\n1.5,,t\n"
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    assert list(sheet.values)[1:] == [(None, True, None), (1.5, None, "t")]


@pytest.mark.parametrize("extension", ["tsv", "xlsx", "graphml"])
def test_a_table_without_rows_is_written(network, extension):
    assert table_bytes(network.edges().head(0), extension)


def test_a_format_that_cannot_hold_the_table_is_refused(network, monkeypatch):
    with refused("tsv, csv, xlsx, not as 'sif'"):
        table_bytes(pd.DataFrame({"x": [1]}), "sif")
    monkeypatch.setattr(export, "MAX_SHEET_ROWS", 10)
    with refused("A sheet holds 10 rows"):
        table_bytes(network.edges(), "xlsx")


@pytest.mark.parametrize(
    ("text", "extension", "line"),
    [
        ("a b", "csv", "a b,c,1"),
        ("a, b", "tsv", "a, b\tc\t1"),
        ("a, b", "csv", '"a, b","c",1'),
        ('a"b', "tsv", '"a""b"\t"c"\t1'),
        ("a\nb", "tsv", '"a\nb"\t"c"\t1'),
        ("a\rb", "csv", '"a\rb","c",1'),
        ("x;=1", "csv", '"x;=1","c",1'),
        ("=a,b", "csv", '"\'=a,b","c",1'),
    ],
)
def test_text_is_quoted_only_if_some_of_it_must_be(text, extension, line):
    written = table_bytes(pd.DataFrame({"x": [text], "y": "c", "z": 1}), extension).decode()
    assert written.partition("\n")[2] == line + "\n"


def test_sif_holds_names_as_they_are(network):
    lines = [line.split("\t") for line in table_bytes(network.edges(), "sif").decode().splitlines()]
    assert [line[::2] for line in lines] == network.pairs().to_numpy().tolist()
    table = pd.DataFrame({"regulator": ["a b"], "target": "c\td"})
    assert table_bytes(table, "sif") == b"a b\tregulates\tc d\n"


def test_graphml_stays_readable_with_numbers_for_names_and_control_characters():
    table = pd.DataFrame({"regulator": [7157], "target": "a\x01", "why\x02": "b\x00 & c"})
    graph = nx.read_graphml(io.BytesIO(table_bytes(table, "graphml")))
    assert list(graph.edges(data=True)) == [("7157", "a", {"why": "b & c"})]


def test_a_file_says_what_made_it_where_no_reader_trips():
    table, about = pd.DataFrame({"regulator": ["a", "b"], "target": ["c", "d"]}), "=demo, <g> 2"
    as_csv = pd.read_csv(io.BytesIO(table_bytes(table, "csv", about)))
    assert as_csv.pop("made_by").tolist() == [f"'{about}"] * 2
    pd.testing.assert_frame_equal(as_csv, table)
    book = io.BytesIO(table_bytes(table, "xlsx", about))
    pd.testing.assert_frame_equal(pd.read_excel(book), table)
    assert openpyxl.load_workbook(book).active["A1"].comment.text == about
    graph = nx.read_graphml(io.BytesIO(table_bytes(table, "graphml", about)))
    assert graph.graph["made_by"] == about
