"""The path of known edges that makes an edge's two genes relatives."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple, Self

ARROWS = {"U": " ← ", "D": " → ", "I": " ⇢ "}
VIA = ("via_1", "via_2", "via_3")


class RelativePath(NamedTuple):
    """`genes` run from the edge's target to its regulator.

    Each of `steps` is U (up to a parent), D (down to a child) or I (down an inferred edge). A
    stranger has no steps.
    """

    genes: tuple[str, ...]
    steps: str

    @classmethod
    def of(cls, edge: Mapping[str, Any]) -> Self:
        """From a row of a table of removed or wrong edges."""
        between = (edge[column] for column in VIA[: max(len(edge["steps"]) - 1, 0)])
        return cls((edge["target"], *between, edge["regulator"]), edge["steps"])

    @property
    def text(self) -> str:
        """Such as "recA ← lexA → uvrA"."""
        onward = zip(self.steps, self.genes[1:], strict=False)
        return self.genes[0] + "".join(ARROWS[step] + gene for step, gene in onward)

    @property
    def edges(self) -> list[tuple[str, str]]:
        """The regulator and the target of each step."""
        steps = zip(self.steps, pairwise(self.genes), strict=False)
        return [(end, start) if step == "U" else (start, end) for step, (start, end) in steps]

    @property
    def in_words(self) -> str:
        """Such as "Both are targets of lexA."; empty for a stranger."""
        (target, *between, regulator), ups = self.genes, self.steps.count("U")
        if not self.steps:
            return ""
        if self.steps == "UD":
            return f"Both are targets of {between[0]}."
        if 0 < ups < len(self.steps):
            return f"Both are downstream of {between[ups - 1]}: {self.text}."
        route = f", through {' and '.join(between[::-1] if ups else between)}" if between else ""
        if ups:
            return f"{regulator} is known to act on {target}{route}."
        return f"The known direction is the opposite: {target} regulates {regulator}{route}."
