"""The edges and regulons that differ between groups by more than shuffled labels make them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from grncore.analysis.groups.grouping import Groups, make_groups
from grncore.analysis.groups.selection import Selection, select
from grncore.model import Dataset, Design, InputError, Notice, Prior
from grncore.model.arrays import Array
from grncore.model.messages import counted
from grncore.model.pairs import PAIR, is_listed
from grncore.numerics.coexpression import (
    CAUTION,
    LEAST_Z,
    Summary,
    differences,
    overall_p,
    permutation_fdr,
    summarise,
    z_bins,
)
from grncore.runtime import Run
from grncore.runtime.blas import single_threaded_blas
from grncore.runtime.runner import Rounds

FDR = 0.05
PERMUTATIONS = 199
MAX_PAIRS = 2_000_000
_FIRST_LOOK, _HOPELESS = 40, 0.25
_EDGE_COLUMNS = [*PAIR, "group", "fdr", "z", "correlation", "reference_correlation", "reference"]
_REGULON_COLUMNS = ["regulator", "group", "fdr", "change", "targets", "edges", "reference"]


@dataclass(frozen=True, eq=False, repr=False)
class GroupDifferences:
    """What differs between the networks of groups. `grncore.compare` makes it.

    Parameters
    ----------
    edges : pandas.DataFrame
        A row for each edge and group that differ: regulator, target, group, fdr, z, correlation,
        reference_correlation, reference, and in_prior if there is a prior.
    regulons : pandas.DataFrame
        A row for each regulator and group whose edges differ as a whole: fdr, change (their mean
        z², over that with shuffled labels), how many targets that covers, and how many of the
        regulator's edges differ by themselves.
    notices : tuple of Notice
        What was tested, and what was left out.
    design : Design, optional
        What was compared, and how. With strata, both tables also have the column within.
    tested : bool, default True
        False if there were too few replicates for any difference to be found.

    Examples
    --------
    >>> found = grncore.compare(grncore.load_example("pbmc"), groups="cell_type")
    >>> list(found.edges.columns[:4])
    ['regulator', 'target', 'group', 'fdr']
    """

    edges: pd.DataFrame
    regulons: pd.DataFrame
    notices: tuple[Notice, ...] = ()
    design: Design | None = None
    tested: bool = True
    made_by: str = ""  # which data and settings, for the file that it is saved in

    def __repr__(self) -> str:
        if not self.tested:
            return "<GroupDifferences: not tested>"
        counts = counted(len(self.edges), "edge"), counted(len(self.regulons), "regulon")
        return "<GroupDifferences: {} and {}>".format(*counts)


def compare_groups(
    dataset: Dataset,
    prior: Prior | None,
    design: Design,
    *,
    fdr: float = FDR,
    permutations: int = PERMUTATIONS,
    max_pairs: int = MAX_PAIRS,
    seed: int = 0,
    run: Run | None = None,
) -> GroupDifferences:
    if not 0 < fdr < 1:
        raise InputError(f"fdr must be between 0 and 1, not {fdr}.")
    if CAUTION / (max(permutations, 0) + 1) > fdr:
        needed = np.ceil(CAUTION / fdr) - 1
        raise InputError(f"An fdr of {fdr} needs at least {needed:.0f} permutations.")
    groups = make_groups(dataset.samples, design.tested, design.reference)

    def compared(groups: Groups) -> GroupDifferences:
        rng = np.random.default_rng(seed)
        chosen, notices = select(dataset, prior, design, groups, max_pairs, rng, run)
        labellings = []
        if chosen is not None:
            labellings = [chosen.codes, *(chosen.shuffled(rng) for _ in range(permutations))]
        found = _differences(chosen, labellings, groups.against, fdr, run)
        if prior is not None:
            found.edges["in_prior"] = is_listed(found.edges, prior.pairs)
        return replace(found, notices=(*notices, *found.notices))

    if design.within is None:
        found = compared(groups)
    else:
        strata = make_groups(dataset.samples, design.within)
        inside = {name: np.where(strata.members(name), groups.codes, -1) for name in strata.names}
        found = _joined({name: compared(replace(groups, codes=c)) for name, c in inside.items()})
    return replace(found, notices=(*groups.notices, *found.notices), design=design)


def _differences(
    chosen: Selection | None, labellings: list[Array], against: str, fdr: float, run: Run | None
) -> GroupDifferences:
    edges, regulons = pd.DataFrame(columns=_EDGE_COLUMNS), pd.DataFrame(columns=_REGULON_COLUMNS)
    if chosen is None:
        text = "Not tested: the groups have too few samples for their edges to be compared."
        return GroupDifferences(edges, regulons, (Notice(text, warning=True),), tested=False)
    if CAUTION * np.mean([chosen.splits_alike(codes) for codes in labellings]) > fdr:
        text = (
            "Not tested: there are too few independent units, such as donors, for any edge to "
            "pass. About six a group are needed."
        )
        return GroupDifferences(edges, regulons, (Notice(text, warning=True),), tested=False)
    if summaries := _summaries(chosen, labellings, fdr, run):
        edges = _edges(chosen, summaries, fdr).assign(reference=against)
        regulons = _regulons(chosen, summaries, edges, fdr).assign(reference=against)
    found = f"{counted(len(edges), 'edge')} and {counted(len(regulons), 'regulon')}"
    text = f"{found} differ beyond shuffled labels, at an FDR of {fdr:g}."
    return GroupDifferences(edges, regulons, (Notice(text),))


def _joined(strata: Mapping[str, GroupDifferences]) -> GroupDifferences:
    """Each stratum has an FDR of its own."""

    def joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
        named = [table.assign(within=name) for name, table in zip(strata, tables, strict=True)]
        table = pd.concat([table for table in named if len(table)] or named)
        return table.sort_values("fdr", kind="stable", ignore_index=True)

    return GroupDifferences(
        joined([found.edges for found in strata.values()]),
        joined([found.regulons for found in strata.values()]),
        tuple(
            replace(notice, text=f"In {name}: {notice.text}")
            for name, found in strata.items()
            for notice in found.notices
        ),
        tested=any(found.tested for found in strata.values()),
    )


def edges_by_group(tables: Mapping[str, pd.DataFrame], found: GroupDifferences) -> pd.DataFrame:
    """The groups' edge tables as one, with the FDR of each edge that differs in its group.

    A reference group's edge has the least FDR that any group has against it.
    """
    parts = []
    for group, table in tables.items():
        own = found.edges[(found.edges["group"] == group) | (found.edges["reference"] == group)]
        table = table.merge(own.groupby(PAIR, as_index=False)["fdr"].min(), how="left", on=PAIR)
        table.insert(2, "group", group)
        table.insert(3, "differs", table["fdr"].notna())
        table.insert(4, "fdr", table.pop("fdr").astype(float))
        parts.append(table)
    return pd.concat(parts, ignore_index=True)


def _summaries(
    chosen: Selection, labellings: list[Array], fdr: float, run: Run | None
) -> list[Summary]:
    """None at all, if a first look shows that the true labels are like any others."""
    rounds, summaries = Rounds(run, "Shuffling labels"), []
    for start in rounds.over(range(0, len(labellings), _FIRST_LOOK // 2)):
        batch = labellings[start : start + _FIRST_LOOK // 2]
        summaries += rounds.run.map("Shuffling labels", summarise, chosen.design, batch)
        if len(summaries) == _FIRST_LOOK:
            tests = _edge_counts(summaries), _regulon_counts(summaries)[0]
            if min(map(overall_p, tests)) >= max(_HOPELESS, fdr):
                return []
    return summaries


def _edge_counts(summaries: list[Summary]) -> Array:
    """Labellings × bins: how many |z| are in that bin or a higher one."""
    return np.array([summary.large[::-1].cumsum()[::-1] for summary in summaries])


def _regulon_counts(summaries: list[Summary]) -> tuple[Array, Array, Array]:
    """How many regulons reach each of the true scores, the regulons in that order, and the change.

    Regulons differ in size and in how alike their targets are, so each is set against itself.
    """
    logs = np.log(np.array([summary.regulons.ravel() for summary in summaries]) + 1e-9)
    logs -= np.median(logs, axis=0)
    scores = logs / (np.abs(logs).mean(axis=0) + 0.01)
    order = np.argsort(scores[0])
    below = [np.searchsorted(np.sort(row), scores[0, order] - 1e-6) for row in scores]
    return len(order) - np.array(below), order, np.exp(logs[0, order])


def _edges(chosen: Selection, summaries: list[Summary], fdr: float) -> pd.DataFrame:
    rates, parts = permutation_fdr(_edge_counts(summaries)), []
    with single_threaded_blas():
        for group, genes, z, correlations in differences(chosen.design, chosen.codes):
            rows, columns = np.nonzero(np.abs(z) > LEAST_Z)
            own_rates = rates[z_bins(np.abs(z[rows, columns]))]
            rows, columns = rows[own_rates <= fdr], columns[own_rates <= fdr]
            names = chosen.genes[chosen.design.regulators[rows]], chosen.genes[genes][columns]
            values = (
                own_rates[own_rates <= fdr],
                z[rows, columns],
                *correlations[:, rows, columns],
            )
            content = (*names, chosen.names[group], *values)
            parts.append(pd.DataFrame(dict(zip(_EDGE_COLUMNS, content, strict=False))))
    table = pd.concat(parts).sort_values("z", key=np.abs, ascending=False, kind="stable")
    return table.reset_index(drop=True)


def _regulons(
    chosen: Selection, summaries: list[Summary], edges: pd.DataFrame, fdr: float
) -> pd.DataFrame:
    reaching, order, change = _regulon_counts(summaries)
    group, row = np.divmod(order, len(chosen.design.regulators))
    table = pd.DataFrame(
        {
            "regulator": chosen.genes[chosen.design.regulators[row]],
            "group": np.array(chosen.names, object)[group],
            "fdr": permutation_fdr(reaching),
            "change": change,
            "targets": chosen.design.regulons.sum(axis=1)[row].astype(int),
        }
    )
    table = table[(table["fdr"] <= fdr) & (table["change"] > 1)][::-1].reset_index(drop=True)
    counts = edges.groupby(["regulator", "group"]).size()
    keys = zip(table["regulator"], table["group"], strict=True)
    return table.assign(edges=[counts.get(key, 0) for key in keys])
