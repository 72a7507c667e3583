"""Any table, in the forms that people and their programs save."""

import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from grncore.prepare import load
from grncore.read import File, table_reader
from grncore.read.log import Log
from tests.read.helpers import EXPRESSION, is_clean, refused, study, told, upload

HEADER, BODY = EXPRESSION.split("\n", 1)
ROWS = [line.split("\t") for line in EXPRESSION.splitlines()]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


CELLS = [ROWS[0], *([name, *map(float, values)] for name, *values in ROWS[1:])]
FORMS = {
    "commas": EXPRESSION.replace("\t", ","),
    "commas and spaces": EXPRESSION.replace("\t", ", "),
    "semicolons and decimal commas": EXPRESSION.replace("\t", ";").replace(".", ","),
    "tabs and decimal commas": EXPRESSION.replace(".", ","),
    "spaces and decimal commas": EXPRESSION.replace("\t", " ").replace(".", ","),
    "aligned with spaces": "".join(f"  {'   '.join(row)} \n" for row in ROWS),
    "gzip": gzip.compress(EXPRESSION.encode()),
    "zip": zipped(table=EXPRESSION),
    "workbook": workbook(data=CELLS),
    "workbook with a margin": workbook(data=[["My data"], [], *([None, *row] for row in CELLS)]),
    "byte-order mark": EXPRESSION.encode("utf-8-sig"),
    "UTF-16": EXPRESSION.encode("utf-16"),
    "Windows-1252": ("Données à 37 °C\n" + EXPRESSION).encode("cp1252"),
    "typographic minus": EXPRESSION.replace("-", "−"),
    "CRLF": EXPRESSION.replace("\n", "\r\n"),
    "CR": EXPRESSION.replace("\n", "\r"),
    "CR CR LF": EXPRESSION.replace("\n", "\r\r\n"),
    "comments": '# a "note\n#\n' + EXPRESSION + "# the end\n",
    "commented header": "#" + EXPRESSION,
    "title": "Expression, exported in May\n\n" + EXPRESSION,
    "export details": "Exported by\tme\nYear\t2024\n\n" + EXPRESSION,
    "group names above the header": "\tcontrol\tcontrol\theat\theat\n" + EXPRESSION,
    "empty rows": HEADER + "\n\n" + BODY.replace("\n", "\n\t\t\t\t\n   \n"),
    "empty columns": "".join("\t".join([*row[:2], "", *row[2:], ""]) + "\n" for row in ROWS),
    "a delimiter after each row but the header": HEADER + "\n" + BODY.replace("\n", "\t\n"),
    "quotes": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
    "R's short header": EXPRESSION.removeprefix("gene\t"),
    "R's short header, saved by a spreadsheet": "s1\ts2\ts3\ts4\t\n" + BODY,
    "R's row numbers": "".join(f"{n or ''},{','.join(row)}\n" for n, row in enumerate(ROWS)),
    "spaces around names": EXPRESSION.replace("A\t", "A\u00a0 \t").replace("\ts", "\t s"),
    "a row of totals": EXPRESSION + "Total\t4.125\t6.5\t7.5\t9.5\n",
    "no last line end": EXPRESSION.strip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_table(form):
    dataset = study(FORMS[form]).dataset
    assert is_clean(dataset)
    assert dataset.samples.names == ("s1", "s2", "s3", "s4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Müller", "IFN-ß", "µ°±", "5’UTR"])
def test_letters_survive_each_encoding(name, encoding):
    assert name in study(EXPRESSION.replace("lexA", name).encode(encoding)).dataset.genes


def test_the_largest_sheet_is_read_unless_one_is_chosen():
    book = upload(workbook(notes=[["read me"]], data=CELLS, less=CELLS[:3]))
    assert is_clean(load(book).dataset)
    assert "of the sheets data, less, notes" in told(load(book))
    assert load(File(book, sheet="less")).dataset.genes == ("lexA", "recA")
    with refused("no sheet 'more', only notes, data, less"):
        load(File(book, sheet="more"))


def test_a_comma_that_may_group_thousands_is_not_guessed():
    text = "gene\ta\tb\tc\nx\t1,234\t2\t3\ny\t4\t5,678\t6\n"
    with refused(r"Row 2 \(x\), column a: '1,234' is not a number.*decimal"):
        study(text)
    for decimal, value in (("point", 1234), ("comma", 1.234)):
        dataset = load(File(upload(text), decimal=decimal), normalise="none").dataset
        assert dataset.expression[0, 0] == pytest.approx(value)


def test_nor_is_a_point_among_counts():
    text = "gene;a;b;c\nx;1.436;950;3\ny;412;5.678;6\n"
    with refused(r"Row 2 \(x\), column a: '1.436' is not clear.*decimal"):
        study(text)
    assert (
        load(File(upload(text), decimal="comma"), normalise="none").dataset.expression[0, 0] == 1436
    )


@pytest.mark.parametrize(
    ("number", "mark"), [("1,200.5", "."), ("1.200,5", ","), ("1\u00a0200,5", ",")]
)
def test_grouped_thousands_with_a_decimal_part_are_clear(number, mark):
    text = EXPRESSION.replace(".", mark).replace(f"2{mark}25", number)
    assert study(text).dataset.expression[0, 1] == 1200.5


def test_the_header_and_the_delimiter_can_be_chosen():
    unheaded = File(upload("a 1 2 3\nb 4.5 2.5 6.5\n"), header=0, delimiter="space")
    assert load(unheaded).dataset.genes == ("a", "b")
    headed = File(upload("x 1 2 3\na 4 2 6\nb 7 9 8\n"), header=1)
    assert load(headed).dataset.samples.names == ("1", "2", "3")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("# only a comment\n", "empty"),
        (HEADER, "empty: it has a header and no rows"),
        (gzip.compress(EXPRESSION.encode())[:-12], "gzip file is damaged or cut short"),
        (workbook(data=CELLS)[:-40], "workbook or zip file is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "This is a picture, not a table"),
        (b"%PDF-1.7\n1 0 obj\n", "This is a PDF"),
        (zipped(**{"word/document.xml": "", "a": ""}), "This is a Word document"),
        (bytes(range(256)), "not a table in text"),
        (EXPRESSION + "uvrA\t1\t2", "Row 5 has fewer cells"),
        (EXPRESSION + "uvrA\t1\t2\t3\t4\t5\n", "Row 5 has 6 cells, but the header has 5"),
        (EXPRESSION.replace("recA", '"recA'), "quotation mark near row 3 is never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_unusable_file_is_refused_by_name_and_cause(content, cause):
    with refused(f"^expression.txt: .*{cause}"):
        study(content)


def test_only_expression_may_be_an_archive_of_several_files():
    with refused("^aliases.txt: .*holds 2 files"):
        study(aliases=zipped(a="1", b="2"))


def test_a_missing_file_is_refused(tmp_path):
    with refused("gone.tsv: It cannot be opened"):
        load(tmp_path / "gone.tsv")


@pytest.mark.parametrize("name", ["#5", "!b"])
@pytest.mark.parametrize("header", [HEADER + "\n", ""])
@pytest.mark.parametrize("gene", ["lexA", "recA"])
def test_a_gene_that_starts_like_a_comment_is_kept(name, header, gene):
    text = header + BODY.replace(gene, name) + "#end\n# a\t1\t2\t3\t4\n#N/A\t1\t2\t3\t4\n"
    assert set(study(text).dataset.genes) == {"lexA", "recA", "sulA", name} - {gene}


def test_any_column_can_be_left_out():
    dataset = load(File(upload(EXPRESSION), skip_columns="s2")).dataset
    assert dataset.samples.names == ("s1", "s3", "s4")
    with refused("no column 's9'") as refusal:
        load(File(upload(EXPRESSION), skip_columns=["s9"]))
    assert (refusal.value.file, refusal.value.option) == ("file.txt", "skip_columns")


def test_a_frame_s_numbers_are_not_turned_into_text():
    frame = pd.DataFrame({"gene": [7157, 1956], "level": [0.1 + 0.2, None]})
    table = table_reader.read_table(File(frame), Log("frame"))
    assert [str(column.type) for column in table.body.columns] == ["int64", "double"]
    assert list(table.names(0)) == ["7157", "1956"]
    assert table.numbers([1])[0][0, 0] == 0.1 + 0.2
