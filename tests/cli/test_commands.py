import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys

import pandas as pd
import pytest

import grncore
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.examples import EXAMPLES
from grncore.methods import METHODS
from grncore.prepare import load_inputs, make_inputs
from grncore.read import File
from grncore.write.code import as_arguments, as_python

DATA = "expression.tsv --samples samples.tsv --regulators regulators.txt"
QUICK = f"{DATA} --method correlation"


def table(source):
    return pd.read_csv(source, sep="\t", converters={"score": float})


def test_infer_writes_the_network_that_python_gives(run):
    outcome = run(f"infer {DATA} --prior prior.tsv --method bbsr --set g=3 --seed 2 --out n.tsv")
    assert (outcome.status, outcome.out) == (0, "")
    written = table("n.tsv")
    expected = grncore.infer(grncore.load_example("tiny"), method="bbsr", g=3, seed=2).edges()
    columns = ["regulator", "target", "score", "sign"]
    assert list(written.columns[:4]) == columns
    assert written[columns].values.tolist() == expected[columns].values.tolist()
    assert written["why"].str.startswith("In the prior").tolist() == expected["in_prior"].tolist()


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (
            f"infer {DATA} --method clr --top 5 --out n.tsv",
            "Ranked 45 pairs by clr. Kept the best 5.",
        ),
        ("refine gold.tsv --prior prior.tsv --out n.tsv", " edges stand; "),
        (f"audit {DATA} --prior prior.tsv --out a.tsv", "Of 9 prior edges"),
        ("modules gold.tsv --out m.tsv", "Found "),
    ],
)
def test_the_answer_comes_first_and_verbose_lists_the_notes(run, line, answer):
    first, *rest = run(line).err.splitlines()
    assert answer in first
    assert [text.split()[0] for text in rest if not text.startswith("Warning")] == ["Wrote", "Add"]
    assert ".tsv: Read " in run(f"{line} --verbose").err


def test_the_edges_that_infer_names_lead_its_list_and_stages_need_verbose(run):
    line = f"infer {DATA} --prior prior.tsv --method bbsr --new-only --out n.tsv"
    brief = run(line).err
    edges = ", ".join(f"{row.regulator} → {row.target}" for row in table("n.tsv")[:3].itertuples())
    assert f"Best new edges: {edges}." in brief
    assert "...\n" not in brief
    assert "...\n" in run(f"{line} --verbose --seed 77").err


def test_a_report_takes_the_verbose_that_it_offers(run):
    line = f"report {DATA} --out report.html"
    assert "Add --verbose" in run(line).err
    assert "Read 10 genes × 45 samples" in run(f"{line} --verbose").err


def test_top_cuts_and_all_is_every_pair_but_self_pairs(run):
    assert len(table(io.StringIO(run(f"infer {QUICK} --top 7 --out -").out))) == 7
    whole = table(io.StringIO(run(f"infer {QUICK} --top all --out -").out))
    assert (len(whole), "why" in whole) == (5 * 9, False)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "graphml", "sif"])
def test_out_goes_by_extension_and_can_be_scored(run, extension):
    run(f"infer {QUICK} --top 12 --out n.{extension}")
    scores = json.loads(run(f"score n.{extension} --gold gold.tsv --json").out)
    assert scores["tp"] + scores["fp"] == 12


def test_a_page_is_written(run, folder):
    assert run(f"infer {QUICK} --out n.html").status == 0
    assert "tfA" in (folder / "n.html").read_text(encoding="utf-8")


def test_score_counts_edges_and_relatives(run, folder):
    (folder / "n.tsv").write_text("tfA tfB 3\ntfD g1 2\ntfB tfC 1\n")
    scores = json.loads(run("score n.tsv --gold gold.tsv --json").out)
    assert (scores["tp"], scores["fp"], scores["relatives"]["sibling"]) == (2, 1, 1)
    assert json.loads(run("score n.tsv --gold gold.tsv --exclude prior.tsv --json").out)["tp"] == 1
    assert (
        json.loads(run("score n.tsv --gold gold.tsv --exclude gold.tsv --json").out)["aupr"] is None
    )
    assert f"{scores['aupr']:.4f}" in run("score n.tsv --gold gold.tsv").out


def test_refine_writes_the_edges_that_stand(run, folder):
    (folder / "n.tsv").write_text("tfD g1 3\ntfB tfC 1\ng1 g2 1\ntfC g4 1\n")
    (folder / "no.txt").write_text("tfC g4\n")
    (folder / "never.txt").write_text("g1\n")
    known = "--prior prior.tsv --non-edges no.txt --regulators regulators.txt "
    known += "--non-regulators never.txt"
    assert run(f"refine n.tsv {known} --out r.tsv").status == 0
    pairs = {(row.regulator, row.target) for row in table("r.tsv").itertuples()}
    assert {("tfD", "g1"), ("tfA", "tfB")} <= pairs
    assert pairs.isdisjoint({("g1", "g2"), ("tfC", "g4")})


def test_one_command_infers_cuts_and_refines(run):
    run(
        f"infer {DATA} --prior prior.tsv --method bbsr --no-prior --top 15 "
        "--algorithm basic --set weight_prior=0.3 --out n.tsv"
    )
    study = grncore.load_example("tiny")
    normal = grncore.infer(study, method="bbsr", use_prior=False).top(15)
    expected = grncore.refine(normal, study.prior, algorithm="basic", weight_prior=0.3)
    assert table("n.tsv")["score"].tolist() == expected.edges()["score"].tolist()


def test_a_precision_cuts_the_table(run):
    run("example small --out small")
    files = "small/expression.tsv --regulators small/regulators.txt --prior small/prior.tsv"
    outcome = run(f"infer {files} --method correlation --min-precision 0.2 --out n.tsv")
    assert f"{len(table('n.tsv'))} edges are kept" in outcome.err


def test_audit_has_a_row_for_each_prior_edge(run):
    assert run(f"audit {DATA} --prior prior.tsv --out a.tsv").status == 0
    audit = table("a.tsv")
    assert len(audit.merge(table("prior.tsv"), on=["regulator", "target"])) == len(audit) == 9
    assert audit["support"].between(0, 1).all()


@pytest.mark.parametrize(
    ("line", "said", "column"),
    [
        (f"holdout {DATA} --prior prior.tsv --method bbsr --repeats 2", "prior hidden", "aupr"),
        (f"suggest {DATA} --prior prior.tsv --set bootstraps=3", "g = ", "weight"),
        (f"experiment prior-share {QUICK} --gold gold.tsv --set repeats=2", "prior", "aupr"),
    ],
)
def test_an_analysis_says_what_it_found_and_saves_its_table(run, line, said, column):
    assert said in run(f"{line} --out t.tsv").out
    assert column in table("t.tsv")


def test_methods_lists_every_method_and_experiment(run):
    listing = run("methods").out
    assert all(f"  {name}: " in listing for name in [*METHODS, *EXPERIMENTS])
    assert "g=1.6" in listing


def test_an_example_is_copied_but_never_over_another_file(run, folder):
    assert run("example tiny --out .").status == 0
    outcome = run("example small --out .")
    assert (outcome.status, "differs" in outcome.err) == (2, True)
    assert (folder / "prior.tsv").read_bytes() == EXAMPLES["tiny"].files["prior"].read_bytes()


def test_a_project_stands_for_the_files(run, folder):
    (folder / "n.tsv").write_text("tfD g1 3\ntfB tfC 1\n")
    grncore.save(grncore.load(grncore.load_example("tiny"), network="n.tsv"), "my.grncore")

    def rows(line):
        return run(f"{line} --out -").out.splitlines()

    from_files = rows(f"infer {QUICK} --prior prior.tsv")
    assert rows("infer my.grncore --method correlation") == from_files != []
    assert rows("refine my.grncore") == rows("refine n.tsv --prior my.grncore") != []


def test_reading_options_make_the_same_study_as_a_command_and_as_python(run):
    inputs = make_inputs(
        expression=File("expression.tsv", orientation="rows", header=1),
        samples=File("samples.tsv", columns={"knockout": "none"}),
        prior=[File("prior.tsv", label="it's: a=b", weight=0.5), "gold.tsv"],
        drop_samples=["condition1", "condition2"],
        most_variable=7,
        ignore_time=True,
        normalise="log",
    )
    study, again = load_inputs(inputs), eval(as_python(inputs))
    assert again.dataset.fingerprint == study.dataset.fingerprint
    assert again.prior.fingerprint == study.prior.fingerprint
    assert run(f"infer {shlex.join(as_arguments(inputs))} --method bbsr --out n.tsv").status == 0
    assert (
        table("n.tsv")["score"].tolist()
        == grncore.infer(study, method="bbsr").edges()["score"].tolist()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("infer gone.tsv --out old.tsv", "gone.tsv: It cannot be opened"),
        (f"infer {'x' * 300}.tsv --out old.tsv", "name too long"),
        (f"infer expression.tsv --prior {'x' * 300}.tsv --out old.tsv", "name too long"),
        ("infer prior.tsv --out old.tsv", "prior.tsv: This is a table of edges"),
        ("infer '[/bold] :smile:.tsv' --out old.tsv", "[/bold] :smile:.tsv: It cannot be opened"),
        ("infer gone.tsv --out n.doc", "must be one of .tsv"),
        ("infer gone.tsv --out no/n.tsv", "folder does not exist"),
        ("infer gone.tsv --out .", "is a folder"),
        ("infer gone.tsv --prior old.tsv --out ./old.tsv", "one of the inputs"),
        ("infer gone.tsv --method best --out old.tsv", "no method 'best'"),
        ("infer gone.tsv --method bbsr --set g=0 --out old.tsv", "g must be a number from 1"),
        ("infer gone.tsv --set g --out old.tsv", "NAME=VALUE"),
        ("infer gone.tsv --set weight_prior=1 --out old.tsv", "choose an algorithm"),
        ("infer gone.tsv --top 0 --out old.tsv", "--top must be"),
        ("infer gone.tsv --min-precision 50 --out old.tsv", "below 1"),
        ("infer gone.tsv --read colour=red --out old.tsv", "reading option must be one of"),
        ("infer gone.tsv --read other.tsv:header=1 --out old.tsv", "not one of the files"),
        ("infer gone.tsv --read header=top --out old.tsv", "whole number"),
        ("infer expression.tsv --algorithm basic --out old.tsv", "needs a prior"),
        ("refine gone.tsv --set g=2 --out old.tsv", "no setting 'g'"),
        ("refine gold.tsv --out old.tsv", "needs a prior"),
        ("holdout --prior prior.tsv", "Give expression data"),
        ("experiment magic expression.tsv", "no experiment 'magic'"),
        ("example huge --out x", "no example 'huge'"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_the_output_untouched(run, folder, arguments, cause):
    (folder / "old.tsv").write_text("old")
    status, out, err = run(arguments)
    assert (status, out, err.count("Error: ")) == (2, "", 1)
    assert cause in err.splitlines()[-1]
    assert (folder / "old.tsv").read_text() == "old"


def test_too_many_pairs_are_refused_with_the_options_that_help(run, folder):
    (folder / "big.txt").write_text("".join(f"g{n} 0.5 1 {n}\n" for n in range(8100)))
    (folder / "known.txt").write_text("g1 g2\n")
    line = "infer big.txt --prior known.txt --method correlation --top 5 --out -"
    assert re.search("prior's 1 .*regulators_from_prior.*--read most_variable=", run(line).err)
    assert run(f"{line} --read regulators_from_prior=true").status == 0


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "grncore", "infer", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--regulators" in result.stdout
    assert "numpy" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_run_that_is_compiling_and_leaves_no_output(folder):
    command = [sys.executable, "-m", "grncore", *f"infer {DATA} --method men --out n.tsv".split()]
    command.append("--verbose")
    cold = os.environ | dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"], str(folder / "cache"))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=cold) as process:
        assert any("compiling" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == -signal.SIGINT
    assert not [path for path in folder.iterdir() if path.name == "n.tsv" or path.suffix == ".part"]


def test_a_list_for_the_bench_is_one_regulators_new_targets_with_probabilities(run):
    line = f"infer {DATA} --prior prior.tsv --method bbsr"
    run(f"{line} --top all --out all.tsv")
    run(f"{line} --new-only --regulator tfB --top 3 --out n.tsv")
    new = table("all.tsv").query("regulator == 'tfB' and not in_prior")
    assert len(table("n.tsv")) == 3 and table("n.tsv")["target"].isin(new["target"]).all()
    assert table("n.tsv")["probability"].is_monotonic_decreasing
    assert table("n.tsv")["probability"].between(0, 1).all()


def test_top_leaves_room_for_new_edges_unless_it_is_strict(run):
    line = f"infer {DATA} --prior prior.tsv --method bbsr --set g=100 --top 4 --out n.tsv"
    run(line)
    assert table("n.tsv")["in_prior"].tolist() == [True, True, True, False]
    run(f"{line} --strict-top")
    assert table("n.tsv")["in_prior"].all()


def test_gold_scores_the_whole_ranking_beside_chance_however_few_rows_are_written(run):
    line = f"infer {DATA} --gold gold.tsv --method clr --out n.tsv --top"
    few, every = (re.search(r"AUPR .*chance.*", run(f"{line} {top}").err)[0] for top in (2, "all"))
    assert few == every


def test_what_reading_left_out_can_be_saved(run):
    sample = table("samples.tsv").iloc[0, 0]
    run(f"infer {DATA} --method clr --read drop_samples={sample} --dropped d.tsv --out n.tsv")
    assert table("d.tsv")["name"].tolist() == [sample]


def test_methods_lists_each_settings_range(run):
    assert re.search(r"g=1.6 +\(a number from 1 to 1e\+06\)", run("methods").out)


def test_a_report_and_a_graph_say_which_data_made_them(run, folder):
    answer = run(f"report {DATA} --prior prior.tsv --out report.html")
    assert answer.status == 0
    assert "prior" in answer.out
    run(f"infer {DATA} --prior prior.tsv --method bbsr --set g=3 --out n.graphml")
    assert "data: expression [" in (folder / "report.html").read_text(encoding="utf-8")
    assert "method=bbsr g=3" in (folder / "n.graphml").read_text(encoding="utf-8")
