"""Finds which of the known genes a name in another file stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse

from grncore.model import InputError, name_some
from grncore.model.messages import counted
from grncore.read.log import Log
from grncore.read.names import gene_key

Lookup = Callable[[list[str]], Mapping[str, str]]
_R_CHANGES = re.compile(r"[\W_]")


class Matcher:
    """Finds the known name that another name stands for.

    The first of these that gives exactly one known name wins: the name itself; an alias pair,
    read in either direction; the name's `key`; an alias pair with that key; the name as R writes
    it (NKX2.1 for NKX2-1); `lookup`, which is given all the names at once.
    """

    def __init__(
        self,
        known: Iterable[str],
        aliases: Sequence[tuple[str, str]] = (),
        key: Callable[[str], str] = gene_key,
        lookup: Lookup | None = None,
    ) -> None:
        self.known = dict.fromkeys(known)
        self._aliases, self._key, self._lookup = aliases, key, lookup
        self._spellings: dict[str, str] = {}

    def match(self, names: Iterable[str], *, merge_case: bool = False) -> dict[str, str]:
        """The known name for each of the names that has one.

        In a list or a file of edges, LexA and lexA are one gene if only one is known: that is
        `merge_case`. As two rows or columns of one matrix they stay apart.
        """
        distinct = list(dict.fromkeys(names))
        spellings = Counter(() if merge_case else map(str.casefold, distinct))
        matched = {}
        for name in distinct:
            if name in self.known:
                matched[name] = name
            elif len(found := self._candidates(name, spellings[name.casefold()] < 2)) == 1:
                [matched[name]] = found
        if self._lookup is not None and len(matched) < len(distinct):
            matched = {**self._lookup(distinct), **matched}
        return matched

    def spell(self, names: Iterable[str]) -> dict[str, str]:
        """Each name as the study writes it: the known name, or else its first spelling here.

        So a regulator that is not measured is still one gene in the prior, the list and the gold
        standard.
        """
        distinct = sorted(set(names))
        spelled = self.match(distinct, merge_case=True)
        for name in distinct:
            if name not in spelled:
                key = self._key(name)
                keys = [key, *map(self._key, self._partners.get(key, ()))]
                earlier = next(filter(None, map(self._spellings.get, keys)), name)
                spelled[name] = self._spellings.setdefault(key, earlier)
        return spelled

    def note(self, spelled: Mapping[str, str], log: Log) -> None:
        """Say which of a file's names were matched to another."""
        if renamed := [f"{name} as {known}" for name, known in spelled.items() if name != known]:
            count = counted(len(renamed), "name")
            log.note(f"Matched {count} by spelling, version or alias: {name_some(renamed, 3)}.")

    def is_ambiguous(self, name: str) -> bool:
        """Whether the alias tables give this name to several known genes, as to a gene's probes."""
        return name not in self.known and len(self._through(self._key(name))) > 1

    def mismatch(self, names: Iterable[str], log: Log, what: str) -> InputError:
        return log.error(
            f"{what} This file has names like {name_some(dict.fromkeys(names))}; the data have "
            f"names like {name_some(self.known)}. If these are two kinds of name for the same "
            "genes, give an alias table with one kind in each of its two columns.",
            option="aliases",
        )

    def _candidates(self, name: str, loosely: bool) -> set[str]:
        key = self._key(name)
        if len(found := self._through(key, name)) == 1 or not loosely:
            return found
        if found := self._by_key.get(key) or self._through(key):
            return found
        if self._key is not gene_key or _is_plain_to_r(key):
            return found
        return self._by_r_name.get(_r_name(key), found)

    def _through(self, key: str, spelling: str | None = None) -> set[str]:
        """The known names that pair with this key, or else that share a row with it."""
        if not self._aliases:
            return set()
        pairs = [pair for pair in self._pairs.get(key, ()) if spelling in (None, pair[0])]
        found = self._known_among(other for _, other, _ in pairs)
        rows = (self._pairs[self._key(other)] for _, other, is_first in pairs if not is_first)
        return found or self._known_among(
            other
            for row in rows
            for _, other, is_first in row
            if is_first and self._key(other) != key
        )

    def _known_among(self, names: Iterable[str]) -> set[str]:
        found = ({n} if n in self.known else self._by_key.get(self._key(n), ()) for n in names)
        return set[str]().union(*found)

    @cached_property
    def _by_key(self) -> dict[str, set[str]]:
        return _grouped(self.known, self._key)

    @cached_property
    def _by_r_name(self) -> dict[str, set[str]]:
        odd = filterfalse(_is_plain_to_r, self.known)
        return _grouped(odd, lambda name: _r_name(gene_key(name)))

    @cached_property
    def _pairs(self) -> dict[str, list[tuple[str, str, bool]]]:
        """By a name's key: the name, its partner, and whether the name is the pair's first."""
        pairs = defaultdict(list)
        for one, other in self._aliases:
            pairs[self._key(one)].append((one, other, True))
            pairs[self._key(other)].append((other, one, False))
        return pairs

    @cached_property
    def _partners(self) -> dict[str, list[str]]:
        """Names that pair with one another alone. A synonym of two genes must not join them."""
        return {
            key: [other for _, other, _ in pairs if len(self._pairs[self._key(other)]) == 1]
            for key, pairs in self._pairs.items()
            if len(pairs) == 1
        }


def _grouped(names: Iterable[str], key: Callable[[str], str]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for name in names:
        groups[key(name)].add(name)
    return groups


def _is_plain_to_r(name: str) -> bool:
    """Whether R leaves the name alone, and could not have made it of another."""
    return name.isalnum() and not name.lstrip("xX")[:1].isdigit()


def _r_name(key: str) -> str:
    """R writes a dot for punctuation, and an X before a first digit."""
    name = key if key.isalnum() else _R_CHANGES.sub(".", key)
    return f"x{name}" if key[:1].isdigit() else name
