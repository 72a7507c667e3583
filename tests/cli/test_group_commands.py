from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from benchmarks.activities.error_rates import simulate
from grncore.prepare import make_inputs
from grncore.ui.regulators import code
from grncore.ui.regulators.choices import Choices
from grncore.ui.regulators.design import Designed

INPUTS = "e.tsv --samples s.tsv --prior p.tsv"


@pytest.fixture
def study(folder):
    study, _ = simulate(np.random.default_rng(0), donors=100, shift=2, rewired=True)
    study.dataset.to_frame().to_csv("e.tsv", sep="\t")
    study.dataset.sample_table.to_csv("s.tsv", sep="\t")
    study.prior.pairs[["regulator", "target", "sign"]].to_csv("p.tsv", sep="\t", index=False)
    return study


def test_activities_writes_a_column_a_sample_and_regulons_that_read_back(run, study):
    assert run(f"activities {INPUTS} --out a.tsv --regulons r.gmt").status == 0
    expected = grncore.activities(study)
    scores = pd.read_table("a.tsv", index_col="regulator")
    pd.testing.assert_frame_equal(scores, expected.scores, atol=1e-3, check_dtype=False)
    pairs = grncore.load("e.tsv", prior="r.gmt").prior.pairs
    assert pairs[["regulator", "target"]].equals(study.prior.pairs[["regulator", "target"]])
    assert run(f"activities {INPUTS} --groups group --out a.csv --regulons r.csv").status == 0
    assert list(pd.read_csv("a.csv"))[:5] == ["regulator", "group", "effect", "p", "fdr"]
    assert list(pd.read_csv("r.csv")) == ["source", "target", "weight"]


def test_an_h5ad_file_comes_back_whole_with_activities(run, study):
    frame = study.dataset.to_frame().T.iloc[::-1]
    obs, var = study.dataset.sample_table.iloc[::-1], pd.DataFrame(index=frame.columns)
    counts = sparse.csr_matrix(np.maximum(frame.to_numpy() - 8, 0).round())
    anndata.AnnData(counts, obs=obs, var=var, uns={"mine": 1}).write_h5ad("in.h5ad")
    assert run("activities in.h5ad --prior p.tsv --groups group --out out.h5ad").status == 0
    back = anndata.read_h5ad("out.h5ad")
    assert (counts != back.X).nnz == 0 and back.uns["mine"] == 1
    assert list(back.obsm["activities"].index) == list(frame.index)
    assert len(back.uns["activity_effects"]) == 40
    assert run("activities out.h5ad --prior p.tsv --min-targets 3 --out again.h5ad").status == 0
    assert anndata.read_h5ad("again.h5ad").obsm["activities"].shape[0] == 200
    assert run(f"activities {INPUTS} --out made.h5ad").status == 0
    assert anndata.read_h5ad("made.h5ad").obsm["activities"].shape == (200, 20)


def test_compare_and_infer_agree_on_the_edges_that_differ(run, study):
    how = f"{INPUTS} --groups group --reference a"
    assert run(f"compare {how} --out c.tsv --regulons r.tsv").status == 0
    assert run(f"infer {how} --method correlation --top 400 --out n.tsv").status == 0
    differing, networks = pd.read_table("c.tsv"), pd.read_table("n.tsv")
    assert pd.read_table("r.tsv")["regulator"][0] == "g000" and set(differing["group"]) == {"b"}
    assert networks.groupby("group").size().to_dict() == {"a": 400, "b": 400}
    marked = networks[networks["differs"]]
    assert len(marked.merge(differing, on=["regulator", "target", "fdr"])) == len(marked) > 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("activities e.tsv --out a.tsv", "needs a prior"),
        (f"activities {INPUTS} --unit donor --out a.tsv", "needs --groups"),
        (f"activities {INPUTS} --out a.tsv --regulons a.tsv", "the same file"),
        (f"activities {INPUTS} --out a.tsv --regulons p.tsv", "one of the inputs"),
        ("compare e.tsv --groups group --out c.tsv", "no sample table"),
        (f"compare {INPUTS} --groups group --permutations 9 --out c.tsv", "at least 59"),
    ],
)
def test_bad_arguments_name_their_cause(run, study, line, message):
    outcome = run(line)
    assert outcome.status != 0 and message in outcome.err


def test_a_list_of_genes_gives_ranked_regulators(run, study):
    targets = study.prior.pairs.query("regulator == 'g003'")["target"]
    Path("list.txt").write_text("\n".join(targets))
    Path("all.txt").write_text("\n".join(study.dataset.genes))
    outcome = run("activities --genes list.txt --background all.txt --prior p.tsv --out a.tsv")
    assert "g003 is enriched" in outcome.out and pd.read_table("a.tsv")["regulator"][0] == "g003"


def test_without_groups_the_command_says_how_to_test_and_verbose_lists_the_notes(run, study):
    brief, full = (run(f"activities {INPUTS} --out a.tsv {more}") for more in ("", "--verbose"))
    assert "add --groups group" in brief.out
    assert "Read 300 genes" in full.err and "Read 300 genes" not in brief.err


def test_the_pages_code_gives_the_pages_design(run, study):
    dataset = grncore.load("e.tsv", samples="s.tsv").dataset
    proposal = grncore.propose_design(dataset, groups="group", reference=None)
    given = code.keywords(Designed(dataset, proposal, {}), Choices("prior", 0.5, 3))
    inputs = make_inputs(expression="e.tsv", samples="s.tsv", prior="p.tsv")
    assert run(code.command_line(given, inputs, []).removeprefix("grncore ")).status == 0
    by_command = pd.read_table(code.OUTPUT)
    exec(code.python_code(given, inputs), {})
    pd.testing.assert_frame_equal(pd.read_table(code.OUTPUT), by_command)
    expected = grncore.activities(study, groups="group", correction=0.5).effects
    np.testing.assert_allclose(by_command["effect"], expected["effect"], atol=1e-3)
