"""The report gives the answers that the functions give, and says what made it."""

import html
from dataclasses import replace

import numpy as np
import pandas as pd

import grncore
from grncore.analysis.provenance import provenance_text

SMALL = grncore.load_example("small")


def text_of(report):
    return html.unescape(report.html[report.html.index("<body>") : report.html.index("</footer>")])


def test_it_has_the_verdict_the_targets_and_their_reasons(tmp_path):
    study = replace(SMALL, gold=None)
    network = grncore.infer(study, method="bbsr", g=3).top(200)
    report = grncore.report(study, network, regulators="TF01")
    text = text_of(report)
    assert grncore.hold_out(study, method="bbsr", g=3).verdict in report.summary
    for row in grncore.new_targets(study, network, "TF01", top=3).itertuples():
        assert f"<td>{row.target}</td>" in text and row.why in text
    assert "Unconfirmed edges" in text and "Wrong edges" not in text
    assert "method=bbsr g=3" in text and "top=200" in text
    grncore.save(report, tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.html


def test_a_small_experiment_gets_its_regulators_and_no_network():
    genes, names = [f"g{number}" for number in range(400)], list("abcdefgh")
    values = np.random.default_rng(0).normal(8, 0.3, (400, 8))
    values[:20, 4:] += 2
    prior = pd.DataFrame(
        {"regulator": [f"TF{place // 20}" for place in range(400)], "target": genes}
    )
    samples = pd.DataFrame({"treatment": ["control"] * 4 + ["drug"] * 4}, names)
    study = grncore.load(pd.DataFrame(values, genes, names), prior=prior, samples=samples)
    report = grncore.report(study)
    design, answer, network = report.summary.splitlines()
    assert "drug with control" in design and "TF0 rise" in answer
    assert network.startswith("No network is inferred")
    assert "linear model" in text_of(report) and "The best new targets" not in text_of(report)


def test_it_says_how_the_regulons_were_made_and_what_it_leaves_out():
    study = grncore.load_example("bsubtilis")
    prior = grncore.Prior(study.prior.edges[::2].assign(source="half"))
    found = grncore.activities(study, prior=prior, groups="treatment", correction=0.5)
    report = grncore.report(study, activities=found)
    text = text_of(report)
    assert "(correction 50%)" in text and "correction=0.5" in text
    assert f"The prior held {len(found.prior.pairs):,} edges, from half." in text
    assert "No network was made" in report.summary and "The table has" not in text


def test_provenance_tells_other_data_priors_and_settings_apart():
    dataset, pipeline = SMALL.dataset, grncore.Pipeline("bbsr", {"g": 1.6})
    studies = [
        SMALL,
        replace(SMALL, dataset=replace(dataset, expression=dataset.expression[::-1])),
        replace(SMALL, prior=grncore.Prior(SMALL.prior.edges.assign(sign=1))),
    ]
    texts = {provenance_text(study, pipeline) for study in studies}
    texts.add(provenance_text(SMALL, replace(pipeline, settings={"g": 2.0})))
    assert len(texts) == 4 and max(map(len, texts)) < 160
