"""No output takes the place of a file that a study rests on."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from grncore.cli import main
from grncore.project.archive import Project, project_bytes
from grncore.read.expression import annotated
from tests.read.helpers import refused

GENES = [f"g{number}" for number in range(40)]
PRIOR = pd.DataFrame([(f"g{n % 4}", gene) for n, gene in enumerate(GENES[4:])])
COUNTS = np.random.default_rng(0).poisson(20, (6, 40))
TABLE = pd.DataFrame({"regulator": ["a"], "target": ["b"]})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PRIOR.to_csv("prior.tsv", sep="\t", header=["regulator", "target"], index=False)
    (tmp_path / "counts").mkdir()
    for number, counts in enumerate(COUNTS):
        pd.Series(counts, GENES).to_csv(f"counts/s{number}.tsv", sep="\t", header=False)
    return tmp_path


def command(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    return stop.value.code


def write_cells(path, names_type=object):
    counts = np.random.default_rng(0).poisson(0.4, (2500, 40)).astype("f")
    obs = pd.DataFrame(index=pd.Index([f"c{n}" for n in range(2500)], dtype=names_type))
    cells = anndata.AnnData(sparse.csr_matrix(counts), var=pd.DataFrame(index=GENES))
    cells.write_h5ad(path)
    strings = anndata.settings.override(allow_write_nullable_strings=True)
    with strings, h5py.File(path, "r+") as file:
        anndata.io.write_elem(file, "obs", obs)


def test_python_refuses_an_input_by_any_of_its_names(folder):
    grncore.load("counts", prior="prior.tsv")
    os.link("prior.tsv", "hard.tsv")
    (folder / "soft.tsv").symlink_to("counts/s1.tsv")
    for name in ("prior.tsv", "hard.tsv", "soft.tsv", "counts/../counts/s0.tsv"):
        before = (folder / name).read_bytes()
        with refused("one of the inputs"):
            grncore.save(TABLE, name)
        assert (folder / name).read_bytes() == before


def test_a_script_may_save_again_what_it_saved():
    for _ in range(2):
        grncore.save(TABLE, "network.tsv")
        study = grncore.load(network="network.tsv")
    for _ in range(2):
        grncore.save(study, "study.grncore")
        study = grncore.load("study.grncore")
    assert study.outside.edge_count == 1


def test_an_opened_project_keeps_the_pins_that_its_study_lacks(folder):
    saved = project_bytes(Project(grncore.load("counts"), state={"pins": [{"name": "mine"}]}))
    Path("study.grncore").write_bytes(saved)
    (folder / "link.tsv").symlink_to("study.grncore")
    study = grncore.load("study.grncore")
    for result, name in ((study, "study.grncore"), (TABLE, "link.tsv")):
        with refused("one of the inputs"):
            grncore.save(result, name)
    assert Path("study.grncore").read_bytes() == saved


def test_the_command_refuses_a_file_in_an_input_folder_and_two_names_of_one_output(folder, capsys):
    assert command("activities counts --prior prior.tsv --out counts/s0.tsv") == 2
    assert "one of the inputs" in capsys.readouterr().err
    (folder / "here").symlink_to(folder)
    assert command("activities counts --prior prior.tsv --out a.tsv --regulons here/a.tsv") == 2
    assert "the same file" in capsys.readouterr().err


def test_the_cells_that_a_project_reads_from_disk_are_kept(folder, monkeypatch, capsys):
    monkeypatch.setattr(annotated, "MOST_HELD_VALUES", 0)
    write_cells("atlas.h5ad")
    before = (folder / "atlas.h5ad").read_bytes()
    grncore.save(grncore.load("atlas.h5ad", prior="prior.tsv"), "atlas.grncore")
    assert command("activities atlas.grncore --out atlas.h5ad") == 2
    assert "one of the inputs" in capsys.readouterr().err
    assert (folder / "atlas.h5ad").read_bytes() == before


def test_activities_are_added_to_cells_whose_names_are_nullable_strings():
    write_cells("cells.h5ad", "string")
    assert command("activities cells.h5ad --prior prior.tsv --out out.h5ad") == 0
    assert anndata.read_h5ad("out.h5ad").obsm["activities"].shape == (2500, 4)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_hang_up_leaves_no_unfinished_file(folder):
    code = (
        "import signal; from grncore.write import write_file\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "def chunks(): yield b'half'; signal.raise_signal(signal.SIGHUP)\n"
        "write_file('out.tsv', chunks())"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGHUP
    assert sorted(path.name for path in folder.iterdir()) == ["counts", "prior.tsv"]
