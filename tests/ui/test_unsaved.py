"""Work outlives the server on the user's own machine, and only there."""

import os
import stat

import pytest

from grncore.model import InputError
from grncore.ui import unsaved
from grncore.ui.jobs import Jobs
from grncore.ui.unsaved import UnsavedWork, unsaved_work
from tests.ui.asking import edit, on_example


@pytest.fixture
def folder(tmp_path):
    return UnsavedWork(tmp_path / "unsaved")


@pytest.fixture
def session():
    session = on_example("tiny")
    edit(session, "add", "tfA", "g5", 1)
    return session


def written(folder, session, token="a tab"):
    """What the next start would offer."""
    folder.keep(token, session.work)
    folder.write()
    return UnsavedWork(folder.folder).earlier


def test_work_is_private_and_comes_back_with_its_latest_settings(folder, session):
    written(folder, session)
    (project,) = folder.folder.glob("*.grncore")
    first = project.stat()
    session.choices.settings_of("bbsr")["g"] = 7.0
    (earlier,) = written(folder, session)
    assert project.stat().st_ino == first.st_ino  # a slider does not write the data again
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder.folder, project)] == [
        0o700,
        0o600,
    ]
    assert earlier.summary == "10 simulated genes, 1 edit"
    work = folder.open(earlier)
    assert (work.edits, work.choices.settings_of("bbsr")) == (session.edits, {"g": 7.0})
    folder.delete(earlier)
    assert not list(folder.folder.iterdir())


def test_an_example_alone_is_not_kept(folder, session):
    assert written(folder, session)
    session.undo()
    assert not written(folder, session)


def test_a_reload_leaves_one_copy_and_a_second_tab_has_its_own(folder, session):
    written(folder, session, "first")
    folder.hand_over("first", "second")
    assert len(written(folder, session, "second")) == 1
    assert len(written(folder, session, "first")) == 2


def test_old_work_goes_and_damaged_work_says_so(folder, session):
    (earlier,) = written(folder, session)
    (folder.folder / f"{earlier.name}.grncore").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match="damaged"):
        folder.open(earlier)
    os.utime(folder.folder / f"{earlier.name}.json", (0, 0))
    assert not UnsavedWork(folder.folder).earlier and not list(folder.folder.iterdir())


def test_a_folder_that_cannot_be_written_is_reported(tmp_path, session):
    (tmp_path / "file").touch()
    folder = UnsavedWork(tmp_path / "file" / "unsaved")
    assert not written(folder, session) and folder.problem


@pytest.mark.parametrize(
    ("shared", "setting", "keeps"),
    [(False, "here", True), (True, "here", False), (False, "off", False)],
)
def test_a_shared_server_keeps_nothing(monkeypatch, shared, setting, keeps):
    monkeypatch.setattr(unsaved, "is_shared", lambda: shared)
    monkeypatch.setenv("GRNCORE_UNSAVED_WORK", setting)
    assert (unsaved_work.__wrapped__() is not None) == keeps


def test_a_finished_experiment_is_carried_into_a_reloaded_tab():
    jobs = Jobs()
    for name in ("experiment-noise", "verdict"):
        assert jobs.request(name, "key", lambda run: "result").wait(30)
    kept = jobs.experiments
    del jobs
    reloaded = Jobs(kept)
    assert reloaded.request("experiment-noise", "key", lambda run: "again").result == "result"
    assert reloaded.get("verdict") is None
