"""What is proposed for a sample table, and what a design then finds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import grncore
from benchmarks.activities import designs
from benchmarks.activities.designs import DESIGNS, GROUPS, PLANTED, of_cells, table
from grncore import Design, InputError
from grncore.model.dataset import changed
from grncore.prepare.batches import for_networks
from grncore.prepare.proposal import controls
from grncore.project import version3


def study_of(samples, shift=0, how=GROUPS):
    return designs.simulate(samples, how, np.random.default_rng(0), shift)


def proposal(samples, *, cells=False, **stated):
    described = replace(grncore.Samples.build(list(map(str, samples.index))), table=samples)
    values = np.ones((2, len(samples)))
    dataset = grncore.Dataset(("a", "b"), values, described, mostly_zeros=cells)
    return grncore.propose_design(dataset, **stated)


@pytest.mark.parametrize(
    ("columns", "parts"),
    [
        ({"celltype": "abcdabcd"}, {"unit": "celltype"}),
        ({"sex": "mmffmmff"}, {"adjust": ("sex",)}),
        ({"genotype": "wwkkwwkk"}, {"within": "genotype"}),
        ({"batch": [1, 1, 1, 2, 1, 2, 2, 2]}, {"adjust": ("batch",)}),
        ({"anything": "aabbccdd"}, {"unit": "anything"}),
        ({"patient_no": [1, 2, 3, 4, 1, 5, 6, 7]}, {"unit": "patient_no"}),
        ({"age": [30, 41, 52, 63, 30, 41, 55, 70], "sample": "xxxxyyyy"}, {}),
        ({"isTs": [True, False] * 4}, {}),
        ({"replicate": [1, 2, 3, 4] * 2}, {}),
        ({"replicate": "abcdabcd"}, {"unit": "replicate"}),
        ({"bio_rep": [1, 1, 2, 2] * 2}, {"unit": "bio_rep"}),
        ({"rep": [1, 1, 2, 2] * 2, "sex": "mfmfmfmf"}, {"adjust": ("sex",)}),
        ({"experiment": [1, 1, 2, 2] * 2}, {"adjust": ("experiment",)}),
        ({"DATASTORE provider": "ggssggss", "well": "aabbccdd"}, {}),
    ],
    ids=lambda columns: next(iter(columns), "nothing"),
)
def test_a_bulk_tables_structure_gives_its_design(columns, parts):
    found = proposal(table(**columns, condition="cccctttt"))
    assert found.design == Design("condition", "control", **parts) and not found.questions


@pytest.mark.parametrize(
    ("columns", "unit"),
    [
        ({"replicate": "abcdefgh"}, "replicate"),
        ({"code": "abcdefgh"}, "code"),
        ({"orig.ident": "xyxyxyxy", "patient_no": range(8)}, "patient_no"),
        ({"sample": "abcdefgh", "person": "pqrspqrs"}, "person"),
        ({"orig.ident": "xxxxyyyy"}, "orig.ident"),
        ({"high_mito": "ynynynyn"}, None),
        ({"leiden": "01230123", "phase": "ggssggss"}, None),
        ({"cell_type": "BTBTBTBT", "joined": ["Bc", "Tc"] * 2 + ["Bt", "Tt"] * 2}, None),
    ],
    ids=lambda value: str(value if not isinstance(value, dict) else next(iter(value))),
)
def test_cells_are_replicates_only_if_nothing_could_be_a_unit(columns, unit):
    found = proposal(of_cells(table(**columns, condition="cccctttt")), cells=True)
    assert found.design.unit == unit and not found.questions
    assert ("each taken as a replicate" in found.sentence) == (unit is None)


@pytest.mark.parametrize(
    ("labels", "control"),
    [
        (["Control 24h", "Dex 24h"], ["Control 24h"]),
        (["trt", "untrt"], ["untrt"]),
        (["WT_mock", "WT_IR", "KO_mock"], ["WT_mock"]),
        (["ctrl_0h", "ctrl_6h", "drug_6h"], ["ctrl_0h"]),
        (["Primary Tumor", "Solid Tissue Normal"], ["Solid Tissue Normal"]),
        (["Basal", "LP", "ML", "abnormal"], []),
        (["naive T", "pre-B", "controlled"], []),
    ],
)
def test_a_control_is_known_by_its_words(labels, control):
    assert controls(labels) == control


def test_a_treatment_is_the_first_question_and_a_time_is_a_trend():
    samples = table(sex="mfmfmfmf", cell_line="aabbaabb", dex=["untrt"] * 4 + ["trt"] * 4)
    assert (
        proposal(samples).design.keywords.items() >= {"groups": "dex", "reference": "untrt"}.items()
    )
    assert proposal(table(time=[0, 1, 2, 4] * 2, sex="mmmmffff")).design.trend == "time"
    assert proposal(table(name="abcd")).design is None


@pytest.mark.parametrize(
    "other",
    [
        {"characteristics_ch1": ["genotype: WT"] * 4 + ["genotype: KO"] * 4},
        {"orig.ident": ["WT1", "WT1", "WT2", "WT2", "KO1", "KO1", "KO2", "KO2"]},
        {"fasted": [True, False] * 4},
    ],
    ids=lambda other: next(iter(other)),
)
def test_the_plainest_column_gives_the_groups_wherever_it_stands(other):
    samples = table(**other, genotype=["WT"] * 4 + ["KO"] * 4)
    design = proposal(samples).design
    assert (design.groups, design.reference) == ("genotype", "WT")
    assert proposal(samples.iloc[:, ::-1]).design == design


def test_a_column_called_label_that_has_a_control_is_a_treatment():
    samples = of_cells(table(label=["ctrl", "stim"] * 2, cell_type="BBTT", leiden="0011"))
    assert proposal(samples, cells=True).design == Design("label", "ctrl", within="cell_type")


def test_a_score_inside_the_groups_pools_no_samples_unasked():
    found = proposal(table(condition="cccccttttt", braak=[0, 0, 0, 1, 1, 5, 5, 5, 6, 6]))
    assert [question.choices for question in found.questions] == [("braak",)]


@pytest.mark.parametrize(
    ("columns", "asked", "answer"),
    [
        (
            {"condition": ["mock 2h", "mock 8h", "IR 2h", "IR 8h"] * 2},
            "is the control",
            "reference",
        ),
        ({"condition": "cccctttt", "x": "abcdabcd", "y": "abcdbadc"}, "names the donor", "unit"),
    ],
)
def test_two_readings_are_asked_about(columns, asked, answer):
    study = study_of(table(**columns))
    with pytest.raises(InputError, match=asked):
        grncore.activities(study, **GROUPS)
    (question,) = grncore.propose_design(study, **GROUPS).questions
    found = grncore.activities(study, **GROUPS, **{answer: question.choices[1]})
    assert getattr(found.design, answer) == question.choices[1]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"trend": "time"}, "not both"),
        ({"unit": "condition"}, "only one part"),
        ({"adjust": ["lane"]}, "no column 'lane'"),
        ({"within": "side"}, "no side has samples on both sides"),
        ({"groups": None, "trend": "side"}, "needs numbers, and side has 'l'"),
    ],
)
def test_a_design_that_cannot_be_is_refused(how, message):
    study = study_of(table(condition="cccttt", time=range(6), side="lllrrr"))
    with pytest.raises(InputError, match=message):
        grncore.activities(study, **GROUPS | how)


@pytest.mark.parametrize("title", DESIGNS)
def test_each_design_finds_a_planted_shift_and_little_else(title):
    found = designs.simulated_hits(title, 0, shift=24 if title == "2 against 2" else 12)
    assert PLANTED in found and len(found) <= 3


def test_null_designs_seldom_report_anything():
    runs = [designs.simulated_hits(title, seed) for title in DESIGNS for seed in (1, 2)]
    assert sum(map(bool, runs)) <= 3  # of 40


def test_a_curve_that_rises_and_falls_is_said_to_peak():
    samples, how = DESIGNS["6 times in 3 donors"]
    samples = samples.assign(written=samples["time"].map(lambda h: f"{h} h" if h != 24 else "1 d"))
    study = study_of(samples.drop(columns="written"), 8, how)
    dataset = changed(study.dataset, samples=replace(study.dataset.samples, table=samples))
    found = grncore.activities(replace(study, dataset=dataset), trend="written", adjust=None)
    assert found.answer.startswith(f"along written: {PLANTED} peaks")


@pytest.mark.parametrize("part", ["within", "interaction"])
def test_a_genotype_without_controls_is_said_to_be_untested(part):
    study = study_of(table(condition="cccctttttt", genotype="aabbaabbxx"))
    found = grncore.activities(study, **GROUPS, **{part: "genotype"})
    (warning,) = (notice.text for notice in found.notices if notice.warning)
    assert warning.startswith("Not tested") and "in x" in warning


@pytest.mark.parametrize(
    ("case", "expected"), [("unit-not-found", []), ("within-cell-type", [["TFC", "Mono"]])]
)
def test_neither_donors_nor_a_changed_mix_of_types_are_a_response(case, expected):
    folder = Path(__file__).parent / "cases" / case
    effects = grncore.activities(folder / "cells.h5ad", folder / "prior.csv", **GROUPS).effects
    assert effects.query("fdr <= 0.05").filter(["regulator", "within"]).values.tolist() == expected


def test_no_sample_is_left_out_for_lacking_a_partner():
    study = study_of(DESIGNS["40 against 3, two matched"][0], 4)
    found = grncore.activities(study, **GROUPS)
    assert found.design.unit == "patient" and set(found.effects["replicates"]) == {40}


@pytest.mark.parametrize("groups", ["dose", "sample", "protocol", dict.fromkeys(range(8))])
def test_groups_that_coincide_with_batches_keep_their_effect_and_say_so(groups):
    frame = study_of(table(condition="cccctttt"), 10)
    labels = [0] * 4 + [5] * 4 if groups == "dose" else [*"aaaabbbb"]
    names = frame.dataset.samples.names
    samples = pd.DataFrame({"name": names, "batch": [*"xxxxyyyy"]})
    if isinstance(groups, str):
        samples[groups] = labels
    else:
        groups = dict(zip(names, labels, strict=True))
    found = grncore.activities(
        frame.dataset.to_frame(), frame.prior, samples=samples, groups=groups
    )
    first = found.effects.iloc[0]
    assert first["regulator"] == PLANTED and first["fdr"] < 0.05
    assert any(n.warning and "cannot be told apart from batch" in n.text for n in found.notices)


def test_values_without_their_batch_are_tested_as_if_they_had_it():
    study = study_of(DESIGNS["3 against 3 in three batches"][0])
    removed = replace(study, dataset=for_networks(changed(study.dataset, batch="batch")))
    assert grncore.activities(removed, **GROUPS, adjust=None).design.adjust == ("batch",)
    lost = dict(zip(study.dataset.samples.names, "abbabb", strict=True))
    found = grncore.activities(removed, groups=lost)
    assert found.effects["effect"].isna().all() and "original files" in found.notices[-1].text


def test_a_version_3_project_counts_the_batch_that_it_removed():
    study = grncore.load(Path(__file__).parents[1] / "project/version3_batch_removed.grncore")
    assert for_networks(study.dataset) is study.dataset
    assert "batch" in grncore.propose_design(study, adjust=None).design.adjust


def test_the_groups_chosen_in_a_version_3_project_become_its_design():
    page = {"groups": ":dex", "reference": "none", "unit": ":line", "view": "Heatmap"}
    manifest = {"study": {}, "state": {"settings": {"pages": {"regulators": page}}}}
    state = version3.upgrade(manifest)["state"]
    assert state["annotations"]["design"] == {"groups": "dex", "reference": None, "unit": "line"}
    assert state["settings"]["pages"]["regulators"] == {"view": "Heatmap"}


def test_compare_shuffles_inside_batches_and_works_within_strata():
    rng, count = np.random.default_rng(0), 120
    samples = table(condition="c" * 60 + "t" * 60, batch="x" * 50 + "y" * 10 + "x" * 10 + "y" * 50)
    values = rng.normal(8, 1, (30, count))
    values[1:12] += 2 * (values[0] - 8) * (samples["batch"] == "y").to_numpy()
    frame = pd.DataFrame(values, [f"g{n}" for n in range(30)], [f"s{n}" for n in range(count)])
    study = grncore.load(frame, samples=samples.set_axis(frame.columns))
    assert len(grncore.compare(study, **GROUPS, adjust=None).edges) > 10
    assert grncore.compare(study, **GROUPS).edges.empty
    inside = grncore.compare(study, **GROUPS, within="batch")
    assert inside.tested and "within" in inside.edges and len(inside.edges) < 3


@pytest.mark.parametrize("regulator", ["STAT1", "TP53", "HIF1A"])
def test_one_planted_regulon_of_collectri_brings_few_bystanders(regulator, public_data):
    found = designs.bystanders(designs.collectri(), regulator, 1.5, 0)
    assert regulator in found and len(found) <= 3
