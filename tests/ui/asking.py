from dataclasses import replace

from grncore.examples import load_example
from grncore.read import Upload
from grncore.runtime import Run
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.reading import read_change
from grncore.ui.edits import Edit
from grncore.ui.session import Session
from grncore.ui.stages import fit, make_result
from grncore.ui.work import inputs_of


def explore(session, run=None):
    """What the Explore page would draw."""
    run, request = run or Run(), session.request
    fits = fit(session.latest, request, run)
    session.result = make_result(session.latest, request, fits, run)
    return session.result


def on_example(name="small"):
    session = Session()
    session.open_example(name)
    return session


def take(session, study, inputs=None):
    """As if it had been read from files."""
    session.propose(session.work.with_study("Opened", inputs or inputs_of(study), study))


def opened(**changes):
    """A session on BBSR with the 100-gene example, parts of it replaced."""
    session = on_example()
    take(session, replace(load_example("small"), **changes))
    return session


def edit(session, action, regulator, target, sign=0):
    session.edit_prior(Edit(action, ((regulator, target),), sign))


def settle(session, reply=None):
    """What the next rerun does. Returns what was asked, if any."""
    asked = None
    while session.waiting or (session.confirmation and reply is not None):
        if session.confirmation:
            asked = session.confirmation
            session.reply(reply if reply in asked.answers else "Go on")
        else:
            session.take_reading(read_change(session.waiting, session.work, Run()))
    return asked or session.confirmation


def upload(session, role, name, content, reply=None):
    UploadDraft(session).add([Upload(name, content)], role)
    return settle(session, reply)


def listed(session, role):
    """The first of the Data page's rows that has this role."""
    return next(row for row in UploadDraft(session).files if row.role == role)


def refused(session):
    return [row.file.name for row in session.work.others if row.error]


def reopened(session):
    other = Session()
    upload(other, None, "saved.grncore", session.project_bytes())
    return other
