"""Every part of the Explore page, and every export, on studies that lack one thing or another."""

from dataclasses import replace
from itertools import cycle

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import grncore
from grncore.examples import load_example
from grncore.model import Prior
from grncore.model.pairs import PAIR
from grncore.ui.choices import Choices
from grncore.ui.explore.chosen import choose_view
from grncore.ui.explore.views import VIEWS
from grncore.ui.exports import Checks, exports, report_bytes
from grncore.ui.session import Session
from grncore.ui.work import History
from tests.read.helpers import read_network
from tests.ui.asking import explore, reopened, take

TINY = load_example("tiny")
OUTSIDE = read_network(Prior([("tfA", "tfB"), ("tfB", "g2"), ("x", "y")]).pairs[PAIR])

CASES = {
    "no prior": ({"prior": None}, {"method": "bbsr"}),
    "no prior or gold": ({"prior": None, "gold": None}, {"method": "clr"}),
    "one prior edge": ({"prior": Prior([("tfA", "tfB")]), "gold": None}, {"method": "men"}),
    "non-edges alone": ({"prior": Prior(non_edges=[("tfA", "tfB")])}, {"method": "bbsr"}),
    "the prior is the gold standard": ({"prior": TINY.gold}, {"method": "bbsr", "top": 1}),
    "nothing passes the cut": (
        {},
        {"method": "correlation", "show": "normal", "by_precision": True, "precision": 0.99},
    ),
    "outside network alone": ({"dataset": None, "gold": None, "outside": OUTSIDE}, {}),
    "outside network with data": ({"outside": OUTSIDE}, {}),
}


def script():
    from grncore.ui.router import main

    main()


@pytest.mark.parametrize("case", CASES)
def test_the_page_and_its_exports(case):
    changes, choices = CASES[case]
    session = Session()
    take(session, replace(TINY, **changes))
    if choices:
        session.history = History(replace(session.work, choices=Choices.from_flat(choices)))
    files = {name: make() for name, make in exports(explore(session), Checks()).items()}
    assert files["network.tsv"].count(b"\n") == 1 + session.result.network.edge_count
    assert b"In short" in report_bytes(session.study, None, session.result, Checks())
    assert session.pin()
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["session"] = session
    app.run()
    views = {
        "Edges": (["tfA", "tfB"], None),
        "Scores": (["tfB"], None),
        "Compare": (["x", "y"], None),
        "Notices": (None, "suggest"),
    }
    for tab, (session.selected, session.tool) in views.items():
        app.session_state["tab"] = tab
        app.session_state["menu-code"] = app.session_state["menu-download"] = True
        app.run()
        assert not app.exception, (tab, app.exception[0].value)
        assert [each.label for each in app.tabs if each.children] == [tab]
    for view, session.tool in zip(VIEWS[1:], cycle(["more", "edit"])):
        choose_view(session, view)
        assert not app.run().exception, (view, app.exception[0].value)
    session.jobs.forget_all()


def test_a_table_of_contrasts_has_no_network_and_every_page_says_so():
    results = pd.DataFrame({"logFC": 1.0, "t": range(10)}, TINY.dataset.genes)
    session = Session()
    take(session, replace(grncore.load(results), prior=TINY.prior))
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["session"] = reopened(session)
    assert "no samples to infer a network from" in app.run().info[0].value
    for page in ("audit", "experiments", "data"):
        app._page_hash = calc_hash(page)
        assert not app.run().exception, page
        assert app.header[0].value != session.study.name
    assert [metric.value for metric in app.metric] == ["10", "1", "9"]
