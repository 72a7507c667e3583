"""Public priors by name. Every request goes to a server on this machine."""

import json
import os
from datetime import date
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
import requests
from sklearn.metrics import roc_auc_score

import grncore
from benchmarks.knowledge import expression
from grncore.evaluate.prior_fit import hidden_auroc
from grncore.knowledge import download
from grncore.knowledge.public_priors import PUBLIC_PRIORS
from grncore.plots.methods_text import methods_paragraph
from tests.knowledge.publisher import publishing
from tests.knowledge.studies import pairs, symbols, texts

GENES = [*symbols("human", 60), "TP53", "MYC", "CDKN1A", "TERT"]
COLLECTRI = (
    b"source,target,weight,resources,references,sign_decision\n"
    + b"".join(
        f"{regulator},{gene},{sign},ExTRI;HTRI,,PMID\n".encode()
        for regulator, sign in (("TP53", 1.0), ("MYC", -1.0), ("NFKB", 1.0))
        for gene in GENES
    )
    * 225
)  # as many lines as the real file


@pytest.fixture
def server(monkeypatch, tmp_path):
    with publishing({"CollecTRI_regulons.csv": COLLECTRI}) as running:
        monkeypatch.setenv("GRNCORE_DOWNLOADS", running.url)
        monkeypatch.setenv("GRNCORE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running


def load(name="collectri", genes=GENES, **options):
    return grncore.load(expression(genes), prior=name, **options)


def test_the_tests_can_download_nothing_and_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(
        "requests.Session.request", lambda *_, **__: pytest.fail("A request was made.")
    )
    assert os.environ["GRNCORE_DOWNLOADS"] == "off"
    with pytest.raises(grncore.InputError, match=r"off\)\. Get the file from https://zenodo\.org"):
        load()


def test_a_prior_is_downloaded_once_and_only_by_name_and_nothing_is_sent(server):
    grncore.load(expression(GENES))
    assert not grncore.public_priors().loc["collectri", "on_disk"]
    assert not server.requests
    assert pairs(load().prior) == pairs(load("CollecTRI").prior)
    [(method, path, headers, sent)] = server.requests
    assert (method, path, sent) == ("GET", "/CollecTRI_regulons.csv", b"")
    assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert headers["User-Agent"] == f"grncore/{grncore.__version__}"
    assert grncore.public_priors().loc["collectri", "on_disk"]


def test_its_version_goes_into_the_project_and_the_methods(server, tmp_path):
    study = load()
    assert study.prior.sources == ("CollecTRI",)
    assert study.prior.pairs.groupby("regulator")["sign"].mean().tolist() == [-1, 1, 1]
    assert "commercial use" in texts(study)
    assert not any(
        notice.warning for notice in load(genes=GENES[40:], organism="human").prior.notices
    )
    grncore.save(study, tmp_path / "study.grncore")
    again = grncore.load(tmp_path / "study.grncore")
    network = grncore.run_pipeline(grncore.Pipeline("correlation", algorithm="basic"), again)
    said = f"CollecTRI (version 2.0, downloaded on {date.today()}; Müller-Dott et al. 2023"
    assert said in methods_paragraph(network, again)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("error", "error 503"),
        ("silence", "did not answer"),
        ("stall", "broke off"),
        ("cut", "broke off"),
        ("cut with no length", "of at least 43,176 lines"),
        ("drip", "did not come to an end"),
        ("web page", "not the expected table"),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(server, monkeypatch, fault, cause):
    server.fault = fault
    with monkeypatch.context() as patch, pytest.raises(grncore.InputError) as refusal:
        patch.setattr(download, "SILENCE_SECONDS", 0.5 if fault in ("silence", "stall") else 30)
        patch.setattr(download, "TOTAL_SECONDS", 0.5 if fault == "drip" else 60)
        load()
    assert cause in str(refusal.value)
    assert PUBLIC_PRIORS["collectri"].page in str(refusal.value)
    assert not PUBLIC_PRIORS["collectri"].is_on_disk
    server.fault = None
    assert len(load().prior.pairs) == 3 * len(GENES)


def test_a_busy_server_is_asked_again(server):
    server.fault = "busy"
    assert len(load().prior.pairs) == 3 * len(GENES)
    assert len(server.requests) == 2


def test_a_fixed_release_must_come_from_its_publisher_with_its_checksum(server, monkeypatch):
    monkeypatch.delenv("GRNCORE_DOWNLOADS")
    url = f"{server.url}/CollecTRI_regulons.csv"
    with pytest.raises(download.DownloadError, match="checksum"):
        download.Download(url, "file", sha256=sha256(b"other").hexdigest()).get(len)
    fixed = download.Download(url, "file", sha256=sha256(COLLECTRI).hexdigest())
    assert fixed.get(len)[0] == len(COLLECTRI)


def test_a_certificate_that_cannot_be_verified_is_named_with_the_file_to_get(server, monkeypatch):
    def refuse(*_, **__):
        raise requests.exceptions.SSLError("verify failed: unable to get local issuer certificate")

    monkeypatch.setattr("requests.Session.request", refuse)
    said = r"intermediate certificate\. Get the file NetworkRegulatorGene from https://regulondb"
    with pytest.raises(grncore.InputError, match=said):
        load("regulondb", symbols("ecoli"))


def test_a_damaged_or_unwritable_cache_is_no_obstacle(server, monkeypatch, tmp_path):
    load()
    for damaged in (b"\0\0", b"".join(COLLECTRI.splitlines(keepends=True)[:20])):
        PUBLIC_PRIORS["collectri"].origin.path.write_bytes(damaged)
        assert len(load().prior.pairs) == 3 * len(GENES)
    (tmp_path / "a file").touch()
    monkeypatch.setenv("GRNCORE_CACHE", str(tmp_path / "a file"))
    assert len(load().prior.pairs) == 3 * len(GENES)


def test_no_output_takes_the_place_of_a_download_that_was_read(server):
    study = load()
    with pytest.raises(grncore.InputError, match="one of the inputs"):
        grncore.save(study.prior.pairs, PUBLIC_PRIORS["collectri"].path)


def test_a_file_of_that_name_comes_first(server, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "collectri").write_text("TP53\tTERT\n")
    assert pairs(load().prior) == {("TP53", "TERT")}
    assert not server.requests


def test_another_organism_s_prior_is_refused():
    with pytest.raises(grncore.InputError, match=r"of E\. coli, .* B\. subtilis are: subtiwiki"):
        load("precise", symbols("bsubtilis"))


def test_collectri_s_default_activation_is_no_known_sign(server):
    server.files["CollecTRI_regulons.csv"] += b"JUN,TERT,1,ExTRI,,default activation\n"
    assert load().prior.pairs.set_index("regulator").loc["JUN", "sign"] == 0


def test_dorothea_s_levels_and_signs(server):
    rows = [
        "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation\t"
        "is_inhibition\tconsensus_direction\tconsensus_stimulation\tconsensus_inhibition\t"
        "dorothea_level",
        "P01106\tP38936\tMYC\tCDKN1A\tTrue\tTrue\tTrue\tTrue\tFalse\tTrue\tA;D",
        "P01106\tO14746\tMYC\tTERT\t1\t1\t0\t1\t1\t0\tB",
        "P04637\tO14746\tTP53\tTERT\tTrue\tFalse\tFalse\tFalse\tFalse\tFalse\tC",
    ]
    server.files["dorothea_ABC.tsv"] = "\n".join(rows + rows[1:] * 9000).encode()
    edges = load("dorothea").prior.pairs
    assert edges["sign"].tolist() == [-1, 1, 0]
    assert edges["strength"].tolist() == pytest.approx([1, 1 / 2, 1 / 3])


def regulondb_answer(rows):
    header = "1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t5)regulatedName"
    content = "\n".join([f"# License\n{header}\t6)function\t7)confidenceLevel ", *rows])
    return json.dumps(
        {"data": {"getDataOfFile": {"content": content, "rdbVersion": "12.0"}}}
    ).encode()


def test_regulondb_s_complexes_give_an_edge_from_each_gene(server):
    rows = ["R1\tIHF\tihfA, ihfB\tG1\tglnA\t+\tC ", "R2\tppGpp\t\tG1\tglnA\t-\tW "]
    server.files["NetworkRegulatorGene.json"] = regulondb_answer(rows)
    prior = load("regulondb", ["b1712", "b0912", "b3870", "b4043"]).prior
    assert pairs(prior) == {("b1712", "b3870"), ("b0912", "b3870")}
    assert prior.references[0].version.startswith("12.0")
    server.files["NetworkRegulatorGene.json"] = b'{"errors": [], "data": null}'
    PUBLIC_PRIORS["regulondb"].origin.path.unlink()
    with pytest.raises(grncore.InputError, match="not the expected table"):
        load("regulondb")


@pytest.mark.parametrize(
    ("name", "served", "file"),
    [
        ("collectri", "CollecTRI_regulons.csv", "collectri.csv"),
        ("trrust", "trrust_rawdata.human.tsv", "trrust_rawdata.human.tsv"),
    ],
)
def test_the_real_files_give_what_they_give_as_uploads(server, public_data, name, served, file):
    path = public_data / "formats" / file
    server.files[served] = path.read_bytes()
    data = grncore.load(public_data / "mouse_esc/expression.csv.gz")
    by_name, uploaded = (grncore.load(data, prior=source) for source in (name, path))
    assert len(by_name.prior.usable(by_name.dataset)) > 200
    pd.testing.assert_frame_equal(by_name.prior.pairs, uploaded.prior.pairs)


def test_a_shipped_prior_needs_no_download_and_states_its_terms():
    study = load("precise", [f"b{number:04d}" for number in range(4001, 4100)])
    assert ("b4043", "b4058") in pairs(study.prior)  # lexA represses uvrA
    assert "RegulonDB is free for academic and non-commercial use" in texts(study)


def test_the_prior_that_made_the_data_fits_and_an_unrelated_one_does_not():
    study = grncore.load_example("small")
    genes, regulators = study.dataset.genes, study.dataset.regulators
    blocks = [(r, g) for i, r in enumerate(regulators) for g in genes[i % 5 :: 5]]
    priors = {"blocks": grncore.Prior(blocks), "true": study.gold, "few": grncore.Prior(blocks[:5])}
    result = grncore.compare_priors(study, priors)
    table = result.table.set_index("prior")
    assert table["fits"].to_dict() == {"true": True, "blocks": False, "few": False}
    assert result.verdict.startswith("true fits best")


def test_the_hidden_targets_auroc_equals_scikit_learn_s():
    random = np.random.default_rng(0)
    likeness = random.integers(0, 4, (30, 30)).astype(np.float32)  # with many ties
    rows, columns = np.nonzero(random.random((5, 30)) < 0.4)
    hidden = random.random(len(rows)) < 0.5
    areas, weights = [], []
    for row in range(5):
        shown, sought = (columns[(rows == row) & part] for part in (~hidden, hidden))
        scored = np.setdiff1d(range(30), shown)
        areas.append(roc_auc_score(np.isin(scored, sought), likeness[shown].sum(axis=0)[scored]))
        weights.append(len(sought))
    expected = np.average(areas, weights=weights)
    assert hidden_auroc(likeness, rows, columns, hidden) == pytest.approx(expected)
