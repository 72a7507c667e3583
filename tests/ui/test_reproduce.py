"""The code that the app shows is run, and must give the very network that the app has."""

import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from grncore.cli.commands import app
from grncore.examples import EXAMPLES
from grncore.prepare import load_inputs, make_inputs
from grncore.prepare.inputs import ROLES, Inputs
from grncore.read import File
from grncore.ui.regulators import code
from grncore.ui.regulators.choices import Choices
from grncore.ui.regulators.design import current_design
from grncore.ui.regulators.result import activities_task
from grncore.ui.reproduce import OUTPUT, PROJECT_FILE, command_line, python_code, shell_text
from grncore.write import table_bytes
from tests.ui.asking import edit, explore, on_example, take

COLUMNS = ["regulator", "target", "score", "sign"]
FILES = EXAMPLES["small"].files


def run_lines(text, monkeypatch):
    for program, *arguments in map(shlex.split, text.splitlines()):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            result = CliRunner().invoke(app, arguments)
            assert result.exit_code == 0, result.output


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def compare(session):
        shown, origin = explore(session), session.work.origin
        Path(PROJECT_FILE).write_bytes(session.project_bytes())
        expected = shown.network.edges()[COLUMNS]

        def assert_written():
            written = pd.read_csv(OUTPUT, sep="\t", converters={"score": float})
            assert written[COLUMNS].to_numpy().tolist() == expected.to_numpy().tolist()
            Path(OUTPUT).unlink()

        exec(python_code(shown, origin), {})
        assert_written()
        run_lines(command_line(shown, origin), monkeypatch)
        assert_written()

    return compare


def uploaded(**sources):
    for path in FILES.values():
        shutil.copy(path, ".")
    inputs, session = make_inputs(**sources), on_example()
    take(session, load_inputs(inputs), inputs)
    return session


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"show": "normal", "seed": 7, "bootstraps": 4},
        {"show": "fitted", "g": 12.6, "tau": 25.5, "activities": True, "top": 90},
        {"weight_prior": 0.3, "weight_indirect": 1.5, "weight_direct": 0, "top": 400},
        {"method": "clr", "show": "basic"},
        {"by_precision": True, "precision": 0.3},
        {"method": "learned"},
        {"method": "learned", "show": "normal"},
    ],
    ids=str,
)
def test_an_example(check, choices):
    session = on_example()
    session.open_example("small", choices)
    check(session)


def test_an_edited_prior(check):
    session = on_example()
    edit(session, "add", "TF01", "TF15")
    check(session)


def test_the_users_files_with_their_reading_options(check):
    shutil.copy(FILES["prior"], "my prior's.tsv")
    names = {role: path.name for role, path in FILES.items()}
    session = uploaded(**names | {"prior": File("my prior's.tsv", weight=0.5)}, most_variable=60)
    session.choices.method = "bbsr"
    check(session)


@pytest.mark.parametrize("roles", [("prior",), ("expression", "regulators", "prior")])
def test_an_outside_network(check, roles):
    edges = explore(on_example()).network.edges()[COLUMNS]
    Path("other.tsv").write_bytes(table_bytes(edges[::2], "tsv"))
    session = uploaded(network="other.tsv", **{role: FILES[role].name for role in roles})
    session.choices.refinement["weight_indirect"] = 2.0
    check(session)


@pytest.mark.parametrize("design", [{"trend": "time"}, {"groups": "experiment"}], ids=str)
def test_the_regulators_code(design, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = on_example()
    session.annotate("Changed the design", "design", design)
    session.pages["regulators"] = {"correction": 0.5, "targets": 3}
    given = code.keywords(current_design(session), Choices.of(session))
    expected = activities_task(session)().effects

    exec(code.python_code(given, session.work.origin), {})
    written = [pd.read_table(code.OUTPUT)]
    run_lines(code.command_line(given, session.work.origin), monkeypatch)
    for table in [*written, pd.read_table(code.OUTPUT)]:
        assert table["regulator"].tolist() == expected["regulator"].tolist()
        assert table["effect"].tolist() == pytest.approx(expected["effect"].tolist(), abs=1e-4)


@pytest.mark.parametrize("command", ["activities", "infer", "refine"])
@pytest.mark.parametrize("role", ROLES)
def test_no_command_is_shown_with_an_option_that_it_lacks(command, role):
    shown = shell_text(Inputs(**{role: (File("file.tsv"),)}), None, command, []) or ""
    parameters = get_command(app).commands[command].params
    offered = {option for parameter in parameters for option in parameter.opts}
    assert {word for word in shown.split() if word.startswith("--")} <= offered
