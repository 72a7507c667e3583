"""What a user's work should be after each step, in plain Python, and random sequences of steps.

A player carries the steps out: on a session (test_random_steps.py) or in the browser.
"""

import random
from dataclasses import dataclass, field, replace

from grncore.examples import EXAMPLES, load_example

TINY = load_example("tiny")
FILES = {role: path.read_bytes() for role, path in EXAMPLES["tiny"].files.items()}
PAIRS = [(r, t) for r in TINY.dataset.regulators[:3] for t in TINY.dataset.genes[:8] if r != t]
DAMAGED = b"\x1f\x8b\x08 not the gzip that it claims to be"
GOLD = FILES["gold"].splitlines()
DESIGNS = [{"groups": "experiment"}, {"trend": "time"}, None]
SETTINGS = [
    {"method": "bbsr", "show": "fitted", "g": 5.0, "top": 12},
    {"method": "men", "show": "advanced", "weight_indirect": 1.5, "top": 20},
    {"method": "correlation", "show": "basic", "top": 8},
    {"method": "bbsr", "show": "normal", "top": 15},
    {"method": "learned", "show": "fitted", "top": 14},
]


@dataclass(frozen=True)
class Source:
    """`file` is None once it comes from a project."""

    file: str | None
    edges: dict
    weight: float = 1


@dataclass(frozen=True)
class State:
    """An edit is (action, pairs, sign, the pairs of each source that it was made on)."""

    sources: tuple = ()
    gold: int = len(GOLD) - 1
    edits: tuple = ()
    pins: dict = field(default_factory=dict)
    left_out: int = 0
    from_project: bool = False
    refused: tuple = ()
    design: dict | None = None

    def prior(self):
        """Each edge's sign, and the forbidden pairs."""
        given = [
            (p, s, frozenset(o.edges), o.weight) for o in self.sources for p, s in o.edges.items()
        ]
        rows, forbidden = given, set()
        for action, pairs, sign, audited in self.edits:
            if action == "doubtful":
                rows = [
                    row for row in rows if row[0] not in pairs or row[2] not in (*audited, None)
                ]
                continue
            rows, forbidden = [row for row in rows if row[0] not in pairs], forbidden - {*pairs}
            if action == "forbid":
                forbidden |= {*pairs}
            elif action == "add" and _signs(given).get(pairs[0]) == sign:
                rows += [row for row in given if row[0] in pairs]
            elif action == "add":
                rows.append((pairs[0], sign, None, 1))
        return _signs(rows), forbidden

    def with_sources(self, sources):
        present = {frozenset(source.edges) for source in sources}
        edits = tuple(edit for edit in self.edits if present.issuperset(edit[3]))
        return replace(self, sources=tuple(sources), edits=edits)


def _signs(rows):
    signs = {}
    for pair, sign, _, weight in rows:
        if weight:
            signs.setdefault(pair, set()).add(sign)
    return {pair: sum(each) for pair, each in signs.items()}


def _file(edges):
    rows = [f"{regulator}\t{target}\t{sign}\n" for (regulator, target), sign in edges.items()]
    return ("regulator\ttarget\tsign\n" + "".join(rows)).encode()


class Game:
    """Each public method is a step. It returns False if it does not apply just now."""

    def __init__(self, player, seed):
        self.player, self.random = player, random.Random(seed)
        for role in ("expression", "samples", "regulators", "gold"):
            player.upload(role, f"{role}.tsv", FILES[role])
        self.state, self.past, self.future = State(), [], []
        self.add_source()

    def play(self, steps, names):
        """Yields after each step. No kind of step comes again before all have been tried."""
        waiting = []
        while steps:
            waiting = waiting or self.random.sample(names, len(names))
            if getattr(self, name := waiting.pop())() is not False:
                steps -= 1
                yield name

    def _step(self, state):
        self.state, self.past, self.future = state, [*self.past, self.state], []

    def _change_sources(self, sources, asked):
        after = self.state.with_sources(sources)
        assert asked == (after.edits != self.state.edits), "edits went without a question"
        self._step(after)

    def _own_sources(self):
        return [source for source in self.state.sources if source.file]

    def add_source(self):
        """It lists the pairs that were edited, so that it meets the edits."""
        pairs = self.random.sample(PAIRS, 7) + [p for edit in self.state.edits for p in edit[1]]
        edges = {pair: self.random.choice([1, -1]) for pair in pairs}
        name, sources = self.random.choice(["prior.tsv", "more.tsv"]), list(self.state.sources)
        earlier = next((source for source in sources if source.file == name), None)
        reply = earlier and self.random.choice(["Replace it", "Keep both"])
        if reply == "Replace it":
            sources[sources.index(earlier)] = replace(earlier, edges=edges)
        else:
            sources.append(Source(name, edges))
        self._change_sources(sources, self.player.upload("prior", name, _file(edges), reply))

    def remove_source(self):
        if not (own := self._own_sources()):
            return False
        place = self.random.randrange(len(own))
        rest = [source for source in self.state.sources if source is not own[place]]
        return self._change_sources(rest, self.player.remove_source(place))

    def weigh_source(self):
        if not (own := self._own_sources()):
            return False
        place, weight = self.random.randrange(len(own)), self.random.choice([0, 0.5, 2])
        sources = [replace(s, weight=weight) if s is own[place] else s for s in self.state.sources]
        return self._change_sources(sources, self.player.weigh_source(place, weight))

    def replace_gold(self):
        count = self.random.randrange(5, len(GOLD))
        assert not self.player.upload("gold", "gold.tsv", b"\n".join(GOLD[: count + 1]))
        self._step(replace(self.state, gold=count))

    def leave_out_samples(self):
        if self.state.from_project:
            return False
        count = self.random.randrange(1, 4)
        self.player.leave_out(TINY.dataset.samples.names[:count])
        return self._step(replace(self.state, left_out=count))

    def damaged_file(self):
        """It stays on the list, and holds up no later step."""
        name = f"damaged{len(self.state.refused)}.tsv"
        if name in self.state.refused:
            return False
        assert not self.player.upload(self.random.choice([None, "prior"]), name, DAMAGED)
        return self._step(replace(self.state, refused=(*self.state.refused, name)))

    def take_out_damaged(self):
        if not self.state.refused:
            return False
        first, *rest = self.state.refused
        self.player.take_out(first)
        return self._step(replace(self.state, refused=tuple(rest)))

    def undo_damaged_file(self):
        return self.damaged_file() is not False and self.undo()

    def replace_expression(self):
        if self.state.from_project:
            return False
        assert not self.player.upload("expression", "again.tsv", FILES["expression"])
        return self._step(self.state)

    def other_data(self):
        """It is always asked about. Either it is declined, or it is undone."""
        goes_on = self.random.random() < 0.5
        self.player.open_example("Go on" if goes_on else "Keep my work")
        if goes_on:
            self.player.undo()
            self.future = []

    def edit(self):
        edges, forbidden = self.state.prior()
        pair = self.random.choice([*edges, *forbidden, *self.random.sample(PAIRS, 4)])
        sign = self.random.choice([1, -1, 0])
        useful = {"add": edges.get(pair) != sign, "drop": pair in {*edges, *forbidden}}
        useful["forbid"] = pair not in forbidden
        action = self.random.choice([action for action in useful if useful[action]])
        self.player.edit(action, pair, sign * (action == "add"))
        self._step(replace(self.state, edits=(*self.state.edits, (action, [pair], sign, ()))))

    def drop_doubtful(self):
        if len(edges := self.state.prior()[0]) < 2:
            return False
        pairs = self.random.sample(sorted(edges), 2)
        audited = [frozenset(s.edges) for s in self.state.sources if s.edges.keys() & pairs]
        self.player.drop_doubtful(pairs)
        edit = ("doubtful", pairs, 0, tuple(audited))
        return self._step(replace(self.state, edits=(*self.state.edits, edit)))

    def take_back(self):
        if not (edits := list(self.state.edits)):
            return False
        edits.pop(place := self.random.randrange(len(edits)))
        self.player.take_back(place)
        return self._step(replace(self.state, edits=tuple(edits)))

    def pin(self):
        if len(self.state.pins) == 6:
            return False
        name, edges = self.player.pin()
        assert name not in self.state.pins
        return self._step(replace(self.state, pins={**self.state.pins, name: edges}))

    def unpin(self):
        if not (pins := dict(self.state.pins)):
            return False
        del pins[name := self.random.choice(list(pins))]
        self.player.unpin(name)
        return self._step(replace(self.state, pins=pins))

    def choose(self):
        self.player.choose(self.random.choice(SETTINGS))

    def undo(self):
        if not self.past:
            return False
        self.player.undo()
        self.state, self.future = self.past.pop(), [self.state, *self.future]
        return True

    def redo(self):
        if not self.future and not self.undo():
            return False
        self.player.redo()
        self.state, self.past = self.future.pop(0), [*self.past, self.state]
        return True

    def save_and_reopen(self):
        before = self.player.shown()
        self.player.save_and_reopen()
        assert self.player.shown() == before
        self._step(self._as_project())

    def restart(self):
        """The server stops, and the next one offers the work. The steps behind it are gone."""
        before = self.player.shown()
        self.player.restart()
        assert self.player.shown() == before
        self.state, self.past, self.future = self._as_project(), [], []

    def _as_project(self):
        sources = tuple(replace(source, file=None) for source in self.state.sources)
        return replace(self.state, sources=sources, from_project=True, refused=())

    def set_design(self):
        design = self.random.choice(DESIGNS)
        self.player.set_design(design)
        self._step(replace(self.state, design=design))

    def reload(self):
        before = self.player.shown()
        self.player.reload()
        assert self.player.shown() == before
