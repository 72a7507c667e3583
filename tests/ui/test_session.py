"""No work is lost: steps, questions, projects and links."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grncore.examples import EXAMPLES, load_example
from grncore.model import Prior
from grncore.project.archive import Project, project_bytes, read_project
from grncore.read import Upload
from grncore.ui import work
from grncore.ui.data.draft import UploadDraft
from grncore.ui.edits import Edit, listed_as, sign_in
from grncore.ui.reloading import follow_link
from grncore.ui.session import Session
from tests.project.test_released import EXPECTED, released_file
from tests.ui.asking import edit, explore, listed, opened, refused, reopened, settle, upload
from tests.ui.model import DAMAGED, FILES, TINY

SMALL = load_example("small")
UNRELATED = b"gene\ta\tb\tc\td\nx\t1.5\t2\t3\t1\ny\t2\t5\t1\t2\nz\t1\t2\t4\t8\n"


def uploaded(*roles):
    session = Session()
    for role in roles or FILES:
        upload(session, role, f"{role}.tsv", FILES[role])
    assert not refused(session)
    session.choices.method = "bbsr"
    return session


def worked_on(session):
    edit(session, "forbid", *session.prior.pairs.iloc[0, :2])
    explore(session)
    assert session.pin("Mine")
    return session


def test_the_default_cut_counts_only_the_prior_edges_that_the_data_can_hold():
    elsewhere = Prior([("TF01", f"unmeasured{number}") for number in range(1000)])
    assert opened(prior=Prior.combine([SMALL.prior, elsewhere])).request.top == 150


@pytest.mark.parametrize("name", ["turned.csv", "corrected.csv"])
def test_reading_choices_outlast_a_damaged_file(name):
    table = pd.read_csv(EXAMPLES["tiny"].files["expression"], sep="\t", index_col=0).T
    session = Session()
    draft = UploadDraft(session)
    upload(session, "expression", "turned.csv", table.to_csv().encode())
    draft.change(listed(session, "expression"), orientation="columns")
    draft.set_options(drop_samples=tuple(table.index[-2:]))
    settle(session)
    upload(session, "expression", "damaged.csv", DAMAGED)
    assert upload(session, "expression", name, table[:-1].to_csv().encode()) is None
    assert session.study.dataset.samples.names == tuple(table.index[:-2])
    assert draft.inputs.expression[0].orientation == "columns"


def test_a_source_keeps_its_label_and_weight_and_a_namesake_is_asked_about():
    session = uploaded()
    draft = UploadDraft(session)
    draft.change(listed(session, "prior"), label="mine", weight=0.5)
    settle(session)
    assert upload(session, "prior", "prior.tsv", FILES["prior"]) is None
    assert upload(session, "prior", "prior.tsv", b"tfA\tg5\n", "Replace it")
    assert (len(session.prior.pairs), dict(session.prior.source_weights)) == (1, {"mine": 0.5})
    session.undo()
    upload(session, "prior", "prior.tsv", b"tfA\tg5\n", "Keep both")
    assert (len(session.prior.pairs), session.prior.sources) == (10, ("mine", "prior"))


ELSEWHERE = {
    "an unrelated sheet": lambda s: UploadDraft(s).add([Upload("x.tsv", UNRELATED)]),
    "a project": lambda s: UploadDraft(s).add([Upload("x.grncore", project_bytes(Project(SMALL)))]),
    "an example": lambda s: s.open_example("small"),
    "a link": lambda s: follow_link(s, {"g": "3"}),
}


@pytest.mark.parametrize("way", ELSEWHERE)
@pytest.mark.parametrize("start", ["pins and edits", "uploads alone"])
def test_other_data_are_asked_about_and_can_be_undone(way, start):
    session = uploaded("expression")
    if start == "pins and edits":
        session.open_example("tiny")
        settle(session, "Go on")
        worked_on(session)
    before = session.work
    ELSEWHERE[way](session)
    assert settle(session, "Keep my work").items
    assert (session.work, UploadDraft(session).inputs) == (before, before.inputs)
    ELSEWHERE[way](session)
    settle(session, "Go on")
    assert not session.pins and session.study is not before.study
    session.undo()
    assert session.work is before


def test_expression_joins_a_project_that_had_none():
    session = reopened(uploaded("prior", "gold", "expression", "regulators"))
    upload(session, "expression", "again.tsv", FILES["expression"], "Go on")
    assert session.study.dataset.regulators == TINY.dataset.regulators
    session = Session()
    upload(session, "network", "other.tsv", FILES["gold"])
    upload(session, "prior", "prior.tsv", FILES["prior"])
    session = reopened(session)
    assert upload(session, "expression", "expression.tsv", FILES["expression"]) is None
    assert session.study.dataset and session.study.outside.edge_count == 10
    assert session.prior.pairs.equals(TINY.prior.pairs)


def test_doubtful_edges_leave_only_the_source_that_was_audited():
    session = uploaded()
    doubtful = session.prior.pairs.head(3)
    session.edit_prior(Edit.drop_doubtful(session.study.prior, doubtful))
    upload(session, "gold", "gold.tsv", FILES["gold"] + b"\n")
    for each in (session, reopened(session)):
        assert each.request.dropped_doubtful and len(each.prior.pairs) == 6
        upload(each, "prior", "second.tsv", FILES["prior"] + b"tfA\tg5\n")
        assert each.request.dropped_doubtful and len(each.prior.pairs) == 10
        assert each.prior.edges["source"].value_counts()["prior"] == 6
    session.undo()
    asked = upload(session, "prior", "prior.tsv", FILES["gold"], "Replace it")
    assert "Dropped 3 doubtful edges" in asked.items[0]
    assert not session.request.dropped_doubtful and session.prior.pairs.equals(TINY.gold.pairs)


def test_drop_then_add_brings_the_edge_back_as_it_was_and_add_takes_a_sign():
    session = opened()
    regulator, target, _, sign = SMALL.prior.pairs.query("sign < 0").iloc[0]
    edit(session, "drop", regulator, target)
    edit(session, "add", regulator, target, sign)
    assert session.prior.pairs.equals(SMALL.prior.pairs)
    assert session.prior.sources == SMALL.prior.sources
    edit(session, "add", regulator, target, 1)
    assert sign_in(session.prior, regulator, target) == 1


def test_a_project_keeps_every_setting_edit_and_pin():
    session = worked_on(opened(gold=None))
    session.rename_pin("Mine", "Mine (held out)")
    session.choices.settings_of("bbsr").update(g=4.0, bootstraps=5, tau=30.0)
    session.choices.settings_of("men")["theta"] = 0.3
    session.choices.refinement["weight_prior"], session.choices.variant = 0.4, "basic"
    session.pages["hold-out"] = {"split": "gene"}
    session.annotate("Assigned groups", "groups", {"a": "treated"})
    edit(session, "add", "TF01", "TF15", -1)
    other = reopened(session)
    assert explore(other).edges.equals(explore(session).edges)
    assert other.choices.to_json() == session.choices.to_json()
    assert (other.edits, other.annotations) == (session.edits, session.annotations)
    assert list(other.pins) == ["Mine (held out)"]
    for ours, theirs in zip(other.pins.values(), session.pins.values(), strict=True):
        assert ours.network.edges().equals(theirs.network.edges())
        assert np.array_equal(ours.held_out.scores, theirs.held_out.scores)
    other.take_back(0)
    assert listed_as(other.prior, *session.edits[0].pairs[0]) == "edge"
    assert other.study.prior.pairs.equals(SMALL.prior.pairs)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"choices": "text"}, "damaged"),
        ({"choices": {"method": "bbsr", "g": -1}}, "g must be"),
        ({"choices": {"method": "magic"}}, "no method"),
        ({"choices": {"method": "bbsr", "show": []}}, "show must be"),
        ({"settings": [], "edits": [], "pins": []}, "damaged"),
        ({"settings": {}, "edits": [{"action": "add"}]}, "damaged"),
    ],
)
def test_a_project_with_bad_settings_is_refused_and_nothing_is_lost(state, cause):
    session = Session()
    before = session.work
    upload(session, None, "saved.grncore", project_bytes(Project(TINY, state)))
    (refused,) = session.work.others
    assert re.search(f"saved.grncore.*{cause}", str(refused.error))
    assert session.study is before.study and session.choices is before.choices


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_project_opens_whole(name, request):
    path = released_file(name, request)
    project, session = read_project(path), Session()
    state = project.state
    upload(session, None, path.name, path.read_bytes())
    for each in (session, reopened(session)):
        if "choices" in state:  # version 2
            assert each.choices.flat(each.choices.method) == state["choices"]
            assert list(each.pins) == list(project.networks)
        elif state:
            assert each.choices.to_json() == state["settings"]
            assert list(each.pins) == [pin["name"] for pin in state["pins"]]
            assert [edit.action for edit in each.edits] == [e["action"] for e in state["edits"]]
        if project.study.prior is not None:
            assert each.prior.pairs.equals(project.study.prior.pairs)
    assert explore(each).network.edge_count


def test_choices_come_back_from_a_link_whatever_else_it_carries():
    session = Session()
    session.choices.method, session.choices.variant = "men", "basic"
    session.choices.settings_of("men").update(theta=0.05, activities=True, tau=None)
    session.choices.view.update(top=80, count_prior=True, seed=3)
    followed = Session()
    link = {name: str(value) for name, value in session.choices.flat("men").items()}
    follow_link(followed, {**link, "utm_source": "mail"})
    assert replace(followed.request, study_id=session.study_id).key == session.request.key


def test_another_tab_starts_from_the_same_work_and_goes_its_own_way():
    session = worked_on(opened())
    other = Session(session.history.copy())
    other.choices.view["top"] = 10
    other.undo()
    assert (other.choices.view, list(other.pins)) == ({"top": 10}, [])
    assert (session.choices.view, list(session.pins)) == ({}, ["Mine"])


def test_old_steps_give_way_when_they_take_too_much_memory(monkeypatch):
    session = uploaded()
    monkeypatch.setattr(work, "MOST_BYTES", 1)
    before = session.work
    upload(session, "prior", "more.tsv", b"tfA\tg5\n")
    assert session.history.past == (before,)


def test_a_result_that_is_out_of_date_is_not_pinned():
    session = Session()
    explore(session)
    session.choices.view["top"] = 10
    assert not session.pin()
