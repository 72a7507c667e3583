"""What a method is given, what it returns, and how it is declared."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grncore.model import Dataset, Notice, PriorMatrix
from grncore.model.arrays import Array
from grncore.runtime.runner import Run

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    """`prior` lies over the dataset's regulators × genes, and is empty when there is none."""

    dataset: Dataset
    prior: PriorMatrix
    seed: int
    run: Run

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep a result that depends on the dataset, the seed and `key` alone. It is shared."""
        return self.run.cached(self.cache_key(key), compute)

    def cache_key(self, key: Hashable) -> Hashable:
        return (self.dataset.fingerprint, self.seed, key)


@dataclass(frozen=True)
class Ranking:
    """Finite scores of 0 or more over regulators × genes; the self-pairs' are ignored.

    `signs` is 0 where the method has no real evidence of a sign. There, or if it is None, an edge
    takes the sign of its two genes' correlation, if that is clear. `chosen` holds the settings
    that were left unset and that the method chose. A method `proves_signal` if its own
    cross-validation shows that the data are more than noise. If `scores_are_spare`, they are
    float64 and in no cache, so the network can take them without a copy.
    """

    scores: Array
    signs: Array | None = None
    evidence: Mapping[str, Array] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    chosen: Mapping[str, Any] = field(default_factory=dict)
    proves_signal: bool = False
    scores_are_spare: bool = False


def always_available(dataset: Dataset, prior: PriorMatrix) -> str | None:
    return None


@dataclass(frozen=True)
class Method:
    """A method, declared once.

    `weight` names the setting that says how far the prior is trusted. `why_unavailable` says why
    the method cannot run on these data, if it cannot. `normal` names the method that stands for
    this one when there is no prior, if that is another. Only a method that `ranks_unmeasured`
    is given the regulators whose own RNA is not measured. At the weight `prior_alone`, if there is
    one, the method reads no expression. Of more cells than a dense matrix holds, a method gets a
    sample, unless it `sums_cells`.
    """

    name: str
    title: str
    summary: str
    citation: str
    settings: type
    fit: Callable[[Problem, Any], Ranking]
    uses_prior: bool = False
    weight: str | None = None
    why_unavailable: Callable[[Dataset, PriorMatrix], str | None] = always_available
    normal: str | None = None
    ranks_unmeasured: bool = False
    prior_alone: float | None = None
    sums_cells: bool = False
