from dataclasses import replace

from grncore.examples import load_example
from grncore.methods import Run
from grncore.ui.session import Session


def answer(session, run=None):
    """What the Explore page would draw."""
    run, question = run or Run(), session.question
    fits = session.what_if.fit(question, run)
    session.answer = session.what_if.answer(question, fits, run)
    return session.answer


def opened(study=None, **changes):
    """A session on BBSR with this study, or the 100-gene example with parts of it replaced."""
    session = Session()
    session.open(replace(study or load_example("small"), **changes))
    if session.study.outside is None:
        session.choices.method = "bbsr"
    return session
