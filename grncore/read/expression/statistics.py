"""Which columns are the statistics of a differential expression test, by their titles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grncore.read.expression.result_layouts import layout_keys, result_layout
from grncore.read.vocabulary import (
    QUALIFIER,
    SHORT_STATISTICS,
    STATISTICS,
    SUMMARY_WORD,
    title_words,
)

CHANGES = ("change", "ratio")
P_VALUES = ("p", "log_p", "adjusted_p")
_HINT = re.compile(
    r"log|l2?fc|fc|fold|[pq][\W_]?val|raw.?p|adj|fdr|mean|expr|se_b|var|sigma|pr\W|prob|stat|score|mle|diff",
    re.IGNORECASE,
)
_LONGEST_NAME = 5  # words


class Statistic(NamedTuple):
    """`role` is a key of the vocabulary's `STATISTICS`. `contrast` is the rest of the title."""

    role: str
    contrast: str = ""


def find_statistics(titles: Sequence[str]) -> dict[int, Statistic]:
    """The columns that are no samples. Three fold changes with no p-value may well be samples."""
    found = statistic_columns(titles)
    roles = [role for role, _ in found.values()]
    if sum(role in CHANGES for role in roles) > 2 and set(roles).isdisjoint(P_VALUES):
        return {}
    return found


def statistic_columns(titles: Sequence[str]) -> dict[int, Statistic]:
    hinted = [column for column, title in enumerate(titles) if _HINT.search(title)]
    if not hinted:
        return {}
    if roles := result_layout(titles).roles:
        keys = layout_keys(titles)
        others = dict.fromkeys(_by_words(titles, hinted), Statistic("other"))
        return others | {c: Statistic(roles[key]) for c, key in enumerate(keys) if key in roles}
    return _by_words(titles, hinted)


def _by_words(titles: Sequence[str], hinted: list[int]) -> dict[int, Statistic]:
    readings = ((column, next(_readings(titles[column], STATISTICS), None)) for column in hinted)
    found = {column: reading for column, reading in readings if reading}
    contrasts = {contrast for role, contrast in found.values() if role != "other"}
    if not contrasts:
        return found
    roles = [role for role, _ in found.values()]
    if "p" in roles or sum(role in CHANGES for role in roles) == 1:
        contrasts.add("")
    for column, title in enumerate(titles):
        if column in found:
            continue
        own = (short for short in _readings(title, SHORT_STATISTICS) if short.contrast in contrasts)
        if reading := next(own, None):
            found[column] = reading
    if any(role in CHANGES for role, _ in found.values()):
        for column, title in enumerate(titles):
            if any(SUMMARY_WORD.fullmatch(word.casefold()) for word in title_words(title)):
                found.setdefault(column, Statistic("other"))
    return _numbered(titles, dict(sorted(found.items())))


def _numbered(titles: Sequence[str], found: dict[int, Statistic]) -> dict[int, Statistic]:
    """Tables that were pasted side by side repeat their titles, and are contrasts of their own."""
    counts, seen = Counter(titles[column] for column in found), Counter[str]()
    if not any(counts[titles[c]] > 1 and role in CHANGES for c, (role, _) in found.items()):
        return found
    for column, (role, contrast) in found.items():
        seen[titles[column]] += 1
        found[column] = Statistic(role, f"{contrast} {seen[titles[column]]}".strip())
    return found


def _readings(title: str, roles: Mapping[str, re.Pattern[str]]) -> Iterator[Statistic]:
    """The role of each run of words that has one, the longest first, with the words around it."""
    words = title_words(title)
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        for start in range(len(words) - length + 1):
            name = "".join(words[start : start + length]).casefold()
            for role, pattern in roles.items():
                if pattern.fullmatch(name):
                    rest = words[:start] + words[start + length :]
                    named = (word for word in rest if not QUALIFIER.fullmatch(word.casefold()))
                    is_log = role == "p" and "log" in map(str.casefold, rest)  # as Perseus has it
                    yield Statistic("log_p" if is_log else role, "_".join(named))
