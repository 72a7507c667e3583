"""After each random step nothing is lost, and every view and export is of the network shown."""

import io
import json
import re

import networkx as nx
import pandas as pd
import pytest

from grncore.analysis.knockouts import predict_response
from grncore.model.pairs import PAIR
from grncore.project.archive import read_project
from grncore.read import Upload
from grncore.ui.choices import Choices
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.summary import study_counts
from grncore.ui.edits import Edit
from grncore.ui.exports import FLATTERS, Checks, exports, report_bytes
from grncore.ui.regulators.design import current_design
from grncore.ui.session import Session
from grncore.ui.unsaved import UnsavedWork
from tests.ui.asking import edit, explore, refused, settle
from tests.ui.model import DAMAGED, TINY, Game

STEPS = [name for name in vars(Game) if not name.startswith("_") and name != "play"]
STEPS += ["add_source", "add_source", "edit", "drop_doubtful"]  # so that edits meet new sources


def signs(table):
    return {(row.regulator, row.target): row.sign for row in table.itertuples()}


def pairs(table):
    return list(table[PAIR].itertuples(index=False, name=None))


class SessionPlayer:
    """Calls what the widgets call. Steps that change files return whether work was asked about."""

    def __init__(self, folder):
        self.session, self.folder = Session(), folder

    @property
    def draft(self):
        return UploadDraft(self.session)

    def _settle(self):
        asked = settle(self.session, "Go on")
        assert self.session.refusal is None
        return asked is not None

    def upload(self, role, name, content, reply=None):
        """Only a damaged file is told its role: the others must be recognised."""
        self.draft.add([Upload(name, content)], role if content is DAMAGED else None)
        assert bool(self.session.confirmation) == bool(reply)
        self.session.reply(reply)
        return self._settle()

    def _source(self, place):
        rows = [row for row in self.draft.files if row.role == "prior" and not row.error]
        return [row for row in rows if row.file.is_stored][place]

    def remove_source(self, place):
        self.draft.remove(self._source(place))
        return self._settle()

    def weigh_source(self, place, weight):
        self.draft.change(self._source(place), weight=weight)
        return self._settle()

    def leave_out(self, names):
        self.draft.set_options(drop_samples=names)
        assert not self._settle()

    def take_out(self, name):
        self.draft.remove(next(row for row in self.draft.files if row.file.name == name))
        assert not self._settle()

    def set_design(self, design):
        self.session.annotate("Changed the design", "design", design)

    def restart(self):
        stopping = UnsavedWork(self.folder)
        stopping.keep("a tab", self.session.work)
        stopping.write()
        started, self.session = UnsavedWork(self.folder), Session()
        (earlier,) = started.earlier
        self.session.propose(started.open(earlier))

    def open_example(self, reply):
        self.session.open_example("small")
        assert settle(self.session, reply)

    def edit(self, action, pair, sign):
        edit(self.session, action, *pair, sign)

    def drop_doubtful(self, dropped):
        doubtful = pd.DataFrame(dropped, columns=PAIR)
        self.session.edit_prior(Edit.drop_doubtful(self.session.study.prior, doubtful))

    def pin(self):
        edges = pairs(explore(self.session).network.pairs())
        assert self.session.pin()
        return list(self.session.pins)[-1], edges

    def choose(self, values):
        chosen, choices = Choices.from_flat(values), self.session.choices
        choices.method, choices.variant, choices.view = chosen.method, chosen.variant, chosen.view
        choices.by_method |= chosen.by_method
        choices.refinement |= chosen.refinement

    def shown(self):
        settings = json.dumps(self.session.choices.to_json())
        return explore(self.session).edges[[*PAIR, "kind", "sign", "score"]].to_csv(), settings

    def save_and_reopen(self):
        self.upload(None, "saved.grncore", self.session.project_bytes())

    def reload(self):
        self.session = Session(self.session.history.copy())

    def __getattr__(self, name):
        return getattr(self.session, name)  # undo, redo, unpin and take_back


def check_nothing_is_lost(session, state):
    edges, forbidden = state.prior()
    prior = session.prior
    assert (signs(prior.pairs) if prior else {}) == edges
    assert {*(pairs(prior.non_pairs) if prior else ())} == forbidden
    assert len(session.edits) == len(state.edits)
    assert {name: pairs(pin.network.pairs()) for name, pin in session.pins.items()} == state.pins
    counts = study_counts(session.study, prior)
    assert (counts["Prior edges"] or 0, counts["Gold edges"]) == (len(edges), state.gold)
    assert (counts["Regulators"], counts["Samples"]) == (5, 45 - state.left_out)
    assert sorted(refused(session)) == sorted(state.refused)
    assert session.annotations.get("design") == state.design
    if state.design:
        assert current_design(session).design.keywords.items() >= state.design.items()
    saved = read_project(Upload("saved.grncore", session.project_bytes())).study.prior
    assert (signs(saved.pairs) if saved else {}) == edges


def check_views_and_exports(session, state, with_pages):
    result, (known, forbidden) = explore(session), state.prior()
    shown = result.edges[result.edges["kind"] != "removed"]
    kinds = {pair: "prior" if pair in known else "new" for pair in pairs(shown)}
    assert drawn(result.view) == kinds
    if result.request.variant != "normal":
        assert not forbidden & kinds.keys()
        assert all(known[pair] in (0, sign) for pair, sign in signs(shown).items() if pair in known)
    scores = result.evaluation.scores[result.request.variant]
    assert scores.tp + scores.fp <= list(kinds.values()).count("new")
    assert {*pairs(result.evaluation.wrong)} <= kinds.keys() - known.keys()

    files = exports(result, Checks())
    table = pd.read_csv(io.BytesIO(files["network.tsv"]()), sep="\t")
    assert signs(table) == signs(shown) and pairs(table) == pairs(shown)
    is_known = [pair in known for pair in pairs(table)]
    assert table.get("source", pd.Series(index=table.index)).notna().tolist() == is_known
    if "probability" in table and table["probability"].notna().any():  # none, if data add nothing
        assert table["probability"].isna().tolist() == is_known
    sif = files["network.sif"]().decode().splitlines()
    assert {tuple(line.split("\t")[::2]) for line in sif} == kinds.keys()

    response = predict_response(result.network, session.study.dataset, "tfA").table.query("direct")
    moves = {
        ("tfA", row.gene): (row.change < 0) - (row.change > 0) for row in response.itertuples()
    }
    assert moves == {pair: sign for pair, sign in signs(shown).items() if pair[0] == "tfA"}
    if with_pages:
        assert set(nx.read_graphml(io.BytesIO(files["network.graphml"]())).edges) == kinds.keys()
        report = report_bytes(session.study, None, result, Checks(verdict="-")).decode()
        for page in (report, files["network.html"]().decode()):
            start = re.search(r'\{"about": ', page).start()
            assert drawn(json.JSONDecoder().raw_decode(page, start)[0]) == kinds
        assert (FLATTERS in report) == any(edit[0] == "doubtful" for edit in state.edits)


def drawn(view):
    columns = [view["edges"][name] for name in (*PAIR, "kind")]
    return {
        (view["genes"][regulator], view["genes"][target]): kind
        for regulator, target, kind in zip(*columns, strict=True)
        if kind != "removed"
    }


@pytest.mark.parametrize("seed", range(3))
def test_random_steps(seed, tmp_path):
    game = Game(player := SessionPlayer(tmp_path), seed)
    assert player.session.study.dataset.genes == TINY.dataset.genes
    for count, step in enumerate(game.play(32, STEPS)):
        print(step)  # shown if the test fails
        check_nothing_is_lost(player.session, game.state)
        check_views_and_exports(player.session, game.state, with_pages=count % 8 == 7)
