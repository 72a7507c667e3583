"""Reads the file that `build_prior` saves, and matches a built prior's genes to the data's."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model import Prior
from grncore.model.binding import CURATED, MATRIX_COLUMN, MOTIFS, PEAKS, SITE_COLUMNS, TEXT
from grncore.model.messages import counted
from grncore.model.pairs import PAIR
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.table import Table

_CHANCE_SHARE = 0.01  # among thousands of names a few coincide, even between species


def built_prior(table: Table) -> Prior | None:
    """The prior, if this is such a file. Its rows may have been filtered, and its sites removed."""
    column = {title.casefold(): place for place, title in enumerate(table.header or ())}
    if not {*PAIR, "score", "evidence"} <= column.keys() or table.file.columns:
        return None
    if not set(table.names(column["evidence"]).categories) <= {MOTIFS, PEAKS} or not len(table):
        return None
    edges = pd.DataFrame({end: np.asarray(table.names(column[end])) for end in PAIR})
    for title, kind in (SITE_COLUMNS | {MATRIX_COLUMN: TEXT}).items():
        if title in column:
            place = column[title]
            edges[title] = _texts(table, place) if kind is TEXT else table.numbers([place])[0][0]
    [scores], _ = table.numbers([column["score"]])
    if (unusable := ~((scores > 0) & (scores <= 1))).any():
        raise table.not_a_number(column["score"], unusable, "a number above 0 and at most 1")
    with table.log.blaming():
        return Prior(edges.assign(confidence=scores))


def _texts(table: Table, column: int) -> Any:
    cells = table.text(column)
    return pd.array(pc.if_else(pc.equal(cells, ""), pa.scalar(None, pa.string()), cells), TEXT)


def is_built(prior: Prior) -> bool:
    return len(prior.source_kinds) == 1 and CURATED not in prior.source_kinds.values()


def matched(
    prior: Prior, label: str | None, weight: float | None, names: Matcher, log: Log
) -> Prior:
    """The prior knows its genes by id and by symbol. The kind that the data use is matched."""
    edges = prior.edges
    own = {end: pd.factorize(edges[end]) for end in PAIR}
    ids = [name for _, distinct in own.values() for name in distinct]
    symbols = []
    for end, (codes, distinct) in own.items():
        first = np.unique(codes, return_index=True)[1]
        given = edges[f"{end}_symbol"].iloc[first].fillna("")
        symbols += [symbol or name for symbol, name in zip(given, distinct, strict=True)]
    as_is = [len(names.known.keys() & written) for written in (ids, symbols)]
    written = symbols if as_is[1] > as_is[0] and len(names.match(ids)) < as_is[1] else ids
    spelled = names.spell(written)
    spelling = dict(zip(ids, map(spelled.get, written), strict=True))

    measured = {}
    for end, (codes, distinct) in own.items():
        renamed = distinct.map(spelling)
        edges[end], measured[end] = renamed.to_numpy()[codes], renamed.isin(names.known)
    targets = measured["target"]
    if targets.sum() < _CHANCE_SHARE * min(len(targets), len(names.known)):
        raise names.mismatch(written, log, "Almost none of its targets is a measured gene.")
    [(source, kind)] = prior.source_kinds.items()
    if label is None and weight is None and all(old == new for old, new in spelling.items()):
        return prior
    log.note(
        f"It has {counted(len(edges), 'graded edge')} from the {kind} of "
        f"{counted(len(measured['regulator']), 'regulator')}. The data have {targets.sum():,} of "
        f"its {counted(len(targets), 'target')}."
    )
    weight = prior.source_weights.get(source) if weight is None else weight
    source = label or source
    weights = {} if weight is None else {source: weight}
    return replace(prior, edges=edges.assign(source=source), source_weights=weights)
