"""The examples in the README and the docs run, and the references leave nothing out.

A page's blocks run in order, in one empty folder. Of a shell block, only the lines that start with
`cd` or `grncore` run. A line `<!-- not run -->` above a block keeps it from running. A
page that names public data finds them in its folder, and is skipped where they are missing.
"""

import os
import re
import shlex
import shutil
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

import grncore
from grncore.cli import main
from grncore.cli.commands import app
from grncore.prepare import Options
from grncore.read import File

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PUBLIC_FILES = {
    "airway_rawcounts.csv": "studies/dexamethasone/counts.csv.gz",
    "airway_metadata.csv": "studies/dexamethasone/samples.csv",
    "interferon.h5ad": "studies/interferon/cells.h5ad",
    "myeloid.h5ad": "studies/myeloid/cells.h5ad",
    "irradiation.csv.gz": "studies/irradiation/counts.csv.gz",
    "irradiation_samples.csv": "studies/irradiation/samples.csv",
    "yeast.fa.gz": "sequence/yeast_genome.fa.gz",
    "yeast.gff3.gz": "sequence/yeast_genes.gff3.gz",
    "E2f4.narrowPeak.gz": "sequence/ERR1088378_E2f4_HPC7.narrowPeak.gz",
    "chip.narrowPeak.gz": "sequence/ERR1088382_Gata2_HPC7.narrowPeak.gz",
    "mouse_starts.bed.gz": "sequence/mm9_tss.bed.gz",
    "collectri": "formats/collectri.csv",  # a file of this name comes before the download
}


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def steps(page):
    """Python code, or a command's words."""
    for skipped, language, code in BLOCK.findall(text(page)):
        if skipped:
            continue
        if language == "python":
            yield code
        elif page != "README.md":
            lines = code.replace("\\\n", " ").replace(" && ", "\n").splitlines()
            commands = (
                shlex.split(line, comments=True)
                for line in lines
                if re.match("(cd|grncore) ", line)
            )
            yield from (words for words in commands if words[1] != "app")


PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]


def fetch_data(page, request):
    code = str(list(steps(page)))
    for name, path in PUBLIC_FILES.items():
        if name in code:
            shutil.copy(request.getfixturevalue("public_data") / path, name)
    if "pymodulon" in code:
        package = find_spec("pymodulon") or pytest.skip("needs the data in pymodulon")
        shutil.copytree(Path(package.origin).parent / "data", "pymodulon/data")


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))])
def test_a_page_s_examples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    fetch_data(page, request)
    variables = {"__name__": "__main__"}
    for step in steps(page):
        if isinstance(step, str):
            exec(compile(step, page, "exec"), variables)
        elif step[0] == "cd":
            os.chdir(step[1])
        else:
            with pytest.raises(SystemExit) as stop:
                main(step[1:])
            assert stop.value.code == 0, step


def test_the_reference_names_every_command_and_option():
    commands = typer.main.get_command(app).commands
    options = {
        name for c in commands.values() for p in c.params for name in p.opts if name[0] == "-"
    }
    page = text("docs/commands.md")
    assert not [name for name in [*commands, *options] if f"`{name}" not in page]


def test_the_reference_names_every_function():
    assert not [name for name in grncore.__all__ if f"`{name}" not in text("docs/commands.md")]


def test_the_reference_names_every_reading_option():
    names = [field.name for field in (*fields(Options), *fields(File)[1:])]
    assert not [name for name in names if f"`{name}`" not in text("docs/formats.md")]
