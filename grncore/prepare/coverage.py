"""Matches a file's names to the data's, and says what does not match."""

import pandas as pd

from grncore.knowledge.genes import catalogue
from grncore.knowledge.organisms import ORGANISMS
from grncore.model import Dataset, name_some
from grncore.model.arrays import Array, positions
from grncore.model.messages import Dropped, counted
from grncore.model.pairs import PAIR, pair_numbers
from grncore.read.edges import edge_names, edge_texts, renamed
from grncore.read.layout import COMMENT_MARKS
from grncore.read.lists import NameList
from grncore.read.log import LOUD_SHARE, Log
from grncore.read.matching import Matcher

_CHANCE_SHARE = 0.01  # among thousands of names a few coincide, even between species


def match_list(
    listed: NameList, matcher: Matcher, log: Log, also: frozenset[str] = frozenset()
) -> frozenset[str]:
    """A list's names as the study writes them. One of them must be measured, or be in `also`."""
    names = listed.names(matcher.known)
    if names[0] == listed.title:
        log.note(f"Its first line, {listed.title}, was read as the gene of that name.")
    names = [name for name in names if not _is_comment(name, matcher)]
    spelled = matcher.spell(names)
    absent = [n for n in names if spelled[n] not in matcher.known and spelled[n] not in also]
    if len(absent) == len(names):
        raise matcher.mismatch(names, log, "None of its genes is in the data.")
    matcher.note(spelled, log)
    log.note(
        f"{len(names) - len(absent):,} of its {len(names):,} genes are in the data."
        + (f" Not found: {name_some(absent)}." if absent else ""),
        warning=len(absent) > LOUD_SHARE * len(names),
        dropped=Dropped("gene", "not found in the data", tuple(absent)) if absent else None,
    )
    return frozenset(spelled[name] for name in names)


def match_edges(edges: pd.DataFrame, matcher: Matcher, log: Log) -> pd.DataFrame:
    """The edges with their names as the study writes them."""
    comments = [name for name in edges["regulator"].cat.categories if _is_comment(name, matcher)]
    if comments:
        marked = edges["regulator"].isin(comments)
        log.drop("row", edge_texts(edges[marked]), "marked as a comment")
        edges = renamed(edges[~marked], {})
    spelled = matcher.spell(edge_names(edges))
    matcher.note(spelled, log)
    return renamed(edges, spelled)


def _is_comment(name: str, matcher: Matcher) -> bool:
    """#lexA is a gene if the data have one so named, and otherwise a line that was struck out."""
    return name.startswith(COMMENT_MARKS) and name not in matcher.known


def note_unmatched(edges: pd.DataFrame, matcher: Matcher, log: Log) -> None:
    """Say which names are not measured, and refuse a file whose targets are none of the data's."""
    regulator, target = (_is_among(edges[end], tuple(matcher.known)) for end in PAIR)
    unknown = [name for name in edge_names(edges) if name not in matcher.known]
    reached = edges["target"][target].nunique()
    if target.mean() < _CHANCE_SHARE and reached < _CHANCE_SHARE * len(matcher.known):
        amount = "Almost none" if reached else "None"
        raise matcher.mismatch(unknown, log, f"{amount} of its edges end at a measured gene.")
    if regulator.mean() < _CHANCE_SHARE and not _are_regulons(edges):
        amount = "Almost none" if regulator.any() else "None"
        raise matcher.mismatch(unknown, log, f"{amount} of its regulators is a measured gene.")
    if unknown:
        text = f"Not measured: {counted(len(unknown), 'name')} ({name_some(unknown)})."
        if not regulator.any():
            text += " None of its regulators is measured."
        log.note(
            text,
            warning=bool(not regulator.any() or target.mean() < 0.5),
            dropped=Dropped("gene", "not found in the data", tuple(unknown)),
        )


def _are_regulons(edges: pd.DataFrame) -> bool:
    """A regulator has several targets but not all, unlike an alias or a matrix's sample."""
    regulators, targets = (len(edges[end].cat.categories) for end in PAIR)
    return regulators < 3 or 1.5 * regulators <= len(edges) <= 0.7 * regulators * targets


def note_unusable(
    edges: pd.DataFrame, written: pd.DataFrame, dataset: Dataset, genes: tuple[str, ...], log: Log
) -> None:
    """List the edges that no method can use or find. `genes` are all that are measured.

    `written` has the edges under the file's own names, by which a user can look them up.
    """
    listed = (edges["value"] != 0).to_numpy() & ~pd.Index(pair_numbers(edges)).duplicated()
    measured = _is_among(edges["target"], genes)
    candidate = _is_among(edges["regulator"], dataset.regulators)
    total = int(listed.sum())

    def drop(lost: Array, reason: str, harmless: int = 0) -> None:
        names = edge_texts(written.loc[edges.index[listed & lost]])
        log.drop("edge", names, reason, of=total, harmless=harmless)

    # A database always reaches beyond the measured genes. Names that are no genes are the alarm,
    # and `note_unmatched` warns if most targets are lost.
    real_genes = _count_genes(edges["target"][listed & ~measured], dataset.organism)
    drop(~measured, "whose target is not measured", harmless=real_genes)
    drop(measured & ~candidate, "whose regulator is not a candidate")


def _count_genes(names: pd.Series, organism: str | None) -> int:
    """How many of these name a known gene of the organism."""
    if organism is None or organism not in ORGANISMS or names.empty:
        return 0
    counts = names.astype(object).value_counts()
    return int(counts[catalogue(organism).identify(counts.index.tolist()) >= 0].sum())


def _is_among(names: pd.Series, genes: tuple[str, ...]) -> Array:
    return (positions(names.cat.categories, genes) >= 0)[names.cat.codes]
