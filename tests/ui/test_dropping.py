"""Files dropped in one place: what each is taken for, and what becomes of a refused one."""

import pytest

from grncore.model import InputError, Prior
from grncore.read import Upload
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.files import awaits_data
from grncore.ui.data.next_step import what_can_be_answered, what_the_prior_lacks
from grncore.ui.option_words import in_page_words
from grncore.ui.session import Session
from grncore.write.code import as_arguments
from tests.ui.asking import edit, listed, on_example, refused, reopened, settle, upload
from tests.ui.model import DAMAGED, FILES, TINY

OTHER_NAMES = b"regulator\ttarget\nfirst\tsecond\nfirst\tthird\n"
OTHER_GENES = b"gene\ta\tb\tc\td\nx\t1.5\t2\t3\t1\ny\t2\t5\t1\t2\nz\t1\t2\t4\t8\n"
ALIASES = b"first\ttfA\nsecond\tg1\nthird\tg2\n"


def drop(session, files, reply=None):
    UploadDraft(session).add([Upload(name, content) for name, content in files.items()])
    return settle(session, reply)


def roles(session):
    return {row.file.name: row.role for row in UploadDraft(session).files}


@pytest.fixture
def session():
    session = Session()
    drop(session, {f"{role}.tsv": content for role, content in FILES.items()})
    return session


def test_files_dropped_together_are_each_recognised_in_one_step(session):
    assert roles(session) == {f"{role}.tsv": role for role in FILES}
    assert session.study.dataset.fingerprint == TINY.dataset.fingerprint
    assert session.prior.pairs.equals(TINY.prior.pairs)
    assert len(session.history.past) == 1


@pytest.mark.parametrize("role", FILES)
def test_a_damaged_file_leaves_the_good_one_in_use(session, role):
    before = session.work
    upload(session, role, f"{role}.tsv", DAMAGED, "Replace it")
    assert (refused(session), session.study_id) == ([f"{role}.tsv"], before.study_id)
    UploadDraft(session).remove(listed(session, role))
    settle(session)
    assert (session.work.others, session.work.inputs) == ((), before.inputs)


def test_undo_takes_back_a_refused_file_and_nothing_else(session):
    edit(session, "add", "tfA", "g5", 1)
    before = session.work
    drop(session, {"bad.tsv": DAMAGED})
    session.undo()
    assert session.work is before and session.edits


def test_a_good_file_is_used_beside_and_after_a_refused_one(session):
    drop(session, {"names.tsv": OTHER_NAMES, "one.tsv": b"TF\ttarget\ntfA\tg5\n", "x": DAMAGED})
    drop(session, {"two.tsv": b"TF\ttarget\ntfB\tg5\n"})
    assert session.prior.sources == ("prior", "one", "two")
    assert sorted(refused(session)) == ["names.tsv", "x"]


def test_aliases_bring_in_a_file_whose_names_did_not_match(session):
    drop(session, {"names.tsv": OTHER_NAMES})
    assert listed(session, "prior").error.option == "aliases"
    upload(session, "aliases", "table.tsv", ALIASES)
    assert not refused(session) and "names" in session.prior.sources


def test_files_that_come_before_their_expression_wait_for_it():
    session = Session()
    drop(session, {"prior.tsv": FILES["prior"], "design.tsv": FILES["samples"]})
    draft = UploadDraft(session)
    assert awaits_data(draft, listed(session, "prior"))
    drop(session, {"data.tsv": FILES["expression"]})
    assert roles(session) == {
        "data.tsv": "expression",
        "design.tsv": "samples",
        "prior.tsv": "prior",
    }
    assert not refused(session)


def test_a_wrong_proposal_can_be_changed_and_the_file_that_it_displaced_is_still_there(session):
    drop(session, {"tfs.txt": b"g1\ng2\n"})
    assert (roles(session)["tfs.txt"], roles(session)["regulators.tsv"]) == (
        "regulators",
        "unused",
    )
    draft = UploadDraft(session)
    draft.set_role(listed(session, "regulators"), "non_regulators")
    draft.set_role(listed(session, "unused"), "regulators")
    assert settle(session) is None
    assert session.study.dataset.regulators == TINY.dataset.regulators
    assert session.prior.non_regulators == {"g1", "g2"}
    draft.set_role(listed(session, "gold"), "unused")
    settle(session)
    assert session.study.gold is None and roles(session)["gold.tsv"] == "unused"


def test_a_list_alone_leads_to_regulators_and_beside_expression_is_asked_about(session):
    alone = Session()
    drop(alone, {"up.txt": b"g1\ng2\ntfB\n", "prior.tsv": FILES["prior"]})
    assert alone.study.contrasts.is_list and what_can_be_answered(alone)[1] == ["regulators"]

    before = session.study_id
    drop(session, {"up.txt": b"g1\ng2\ntfB\n"})
    assert (refused(session), session.study_id) == (["up.txt"], before)
    UploadDraft(session).set_role(listed(session, "unused"), "genes")
    settle(session)
    assert session.study.contrasts.genes == ("g1", "g2", "tfB")
    assert roles(session)["expression.tsv"] == roles(session)["samples.tsv"] == "unused"


def test_expression_files_are_refused_together_until_the_bad_one_is_out(session):
    lines = [line.split(b"\t") for line in FILES["expression"].splitlines()]
    part = b"\n".join(b"\t".join(cells[:21]) for cells in lines)
    draft = UploadDraft(session)
    draft.remove(listed(session, "samples"))
    draft.add([Upload("bad.tsv", DAMAGED * 100), Upload("part.tsv", part)], "expression")
    settle(session)
    assert (refused(session), len(session.study.dataset.samples)) == (["bad.tsv", "part.tsv"], 45)
    draft.remove(listed(session, "expression"))
    settle(session)
    assert (refused(session), len(session.study.dataset.samples)) == ([], 20)


def test_a_small_file_that_strayed_among_the_expression_holds_up_nothing():
    session = Session()
    stray = b"cell\ta\tb\tc\nx\t1.5\t2\t3\ny\t2\t5\t1\n"
    files = [Upload("data.tsv", FILES["expression"]), Upload("stray.tsv", stray)]
    UploadDraft(session).add(files, "expression")
    settle(session)
    drop(session, {"prior.tsv": FILES["prior"]})
    assert (session.study.dataset.genes, refused(session)) == (TINY.dataset.genes, ["stray.tsv"])


def test_data_of_other_genes_can_follow_a_project(session):
    session = reopened(session)
    assert drop(session, {"other.tsv": OTHER_GENES}, "Go on")
    assert session.study.dataset.genes == ("x", "y", "z") and session.study.gold is None


def test_old_files_stay_in_use_if_the_new_data_are_refused_after_all(session):
    before = session.work
    upload(session, "expression", "flat.tsv", b"gene\ta\tb\tc\nx\t1\t1\t1\ny\t2\t2\t2\n")
    assert (refused(session), session.work.inputs) == (["flat.tsv"], before.inputs)


def test_old_files_that_do_not_fit_new_data_are_set_aside(session):
    asked = drop(session, {"other.tsv": OTHER_GENES}, "Go on")
    assert asked.items == ("expression.tsv",)
    assert session.study.dataset.genes == ("x", "y", "z")
    assert sorted(refused(session)) == ["gold.tsv", "prior.tsv", "regulators.tsv", "samples.tsv"]


def test_an_option_that_cannot_work_changes_nothing_and_blames_no_file(session):
    drop(session, {"names.tsv": OTHER_NAMES})
    before = session.work
    UploadDraft(session).set_options(drop_samples=TINY.dataset.samples.names)
    settle(session)
    assert isinstance(session.refusal, InputError) and session.work is before


def test_a_genome_is_listed_for_building_a_prior_and_leaves_the_study_alone(session):
    before = session.study_id
    drop(session, {"genome.fa": b">chr1\nACGTACGTACGTACGT\n"})
    assert (roles(session)["genome.fa"], session.study_id) == ("genome", before)


def test_an_annotation_waits_for_its_data_and_then_names_their_genes():
    row = "chr1\tx\tgene\t{0}00\t{0}90\t.\t+\t.\tID=g{0};Name=abc{0}\n"
    text = "##gff-version 3\n" + "".join(map(row.format, range(1, 6)))
    session = Session()
    drop(session, {"genes.gff3": text.encode()})
    assert awaits_data(UploadDraft(session), listed(session, "annotation"))
    drop(session, {"data.tsv": FILES["expression"]})
    assert session.label("g1") == "abc1"
    assert as_arguments(session.work.origin) == ["data.tsv", "--annotation", "genes.gff3"]
    UploadDraft(session).remove(listed(session, "annotation"))
    settle(session)
    assert session.label("g1") == "g1"
    session.undo()
    assert session.label("g1") == "abc1"


def test_a_built_prior_waits_for_its_data_and_replaces_the_one_built_before():
    session = Session()
    draft = UploadDraft(session)
    draft.use_built_prior(Prior(TINY.prior.edges.assign(source="motifs")))
    settle(session)
    drop(session, {"data.tsv": FILES["expression"]})
    assert (session.prior.sources, len(session.prior.pairs)) == (("motifs",), 9)
    draft.use_built_prior(Prior(TINY.prior.edges.assign(source="motifs").head(4)))
    settle(session)
    assert len(session.prior.pairs) == 4


def test_a_small_experiment_leads_to_regulators_and_a_compendium_to_explore():
    session = Session()
    lines = [line.split(b"\t") for line in FILES["expression"].splitlines()]
    names = [f"s{number}".encode() for number in range(8)]
    rows = [[b"gene", *names], *(cells[:9] for cells in lines[1:])]
    drop(session, {"counts.tsv": b"\n".join(map(b"\t".join, rows))})
    assert "Drop a sample table" in what_can_be_answered(session)[0]
    table = [b"%s\t%s" % pair for pair in zip(names, [b"control", b"heat"] * 4, strict=True)]
    drop(session, {"design.tsv": b"\n".join([b"sample\ttreatment", *table])})
    sentence, pages = what_can_be_answered(session)
    assert "heat with control" in sentence and pages[0] == "regulators"
    assert what_the_prior_lacks(session) == "No prior yet."
    drop(session, {"one.tsv": b"TF\ttarget\ntfA\tg5\n"})
    assert "only 1 edge" in what_the_prior_lacks(session)
    assert what_the_prior_lacks(on_example("small")) is None
    assert what_can_be_answered(on_example("small"))[1][0] == "explore"


def test_a_message_names_the_control_and_not_the_option():
    said = in_page_words(
        "Keep fewer (the reading option most_variable). Set the reading option score."
    )
    assert "“Most variable genes”" in said and "“Score column”" in said and "option " not in said
    assert in_page_words("most_variable.csv: Empty.") == "most_variable.csv: Empty."
    assert in_page_words("regulators_from_prior needs one.").startswith(
        "“Regulators from the prior”"
    )
