"""How a network is made, as one value. `grncore.pipeline` runs it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NoReturn, Self

from grncore.model.messages import InputError

OUTSIDE = "outside"


class FrozenSettings(dict[str, Any]):
    """A dict that cannot be changed, so that it can be part of a cache's key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A Pipeline cannot be changed. Make a new one, with dataclasses.replace.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


@dataclass(frozen=True)
class Pipeline:
    """The steps that make a network: infer, cut, refine, and cut again.

    Every network keeps the pipeline that made it, as ``network.provenance``. A pipeline cannot be
    changed; ``dataclasses.replace`` makes another.

    Parameters
    ----------
    method : str, optional
        The inference method, or "outside" for a network that is taken as it is. By default,
        "learned" with a prior and "consensus" without.
    settings : dict, optional
        The method's settings, such as ``{"g": 2}``.
    algorithm : {"basic", "advanced"}, optional
        Adds the prior to the network after it is cut.
    refinement : dict, optional
        The algorithm's weights, such as ``{"weight_prior": 1}``.
    top : int, optional
        The method's ranking is cut to this many edges, before any refinement.
    keep : int, optional
        The refined network is cut to this many edges.
    use_prior : bool, default True
        Whether the method is given the prior. The algorithm gets it either way.
    seed : int, default 0
        The same seed gives the same network.

    Examples
    --------
    >>> grncore.Pipeline("bbsr", {"g": 2}, algorithm="advanced", top=300)
    Pipeline(method='bbsr', settings={'g': 2}, algorithm='advanced', top=300)
    """

    method: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    algorithm: str | None = None
    refinement: Mapping[str, Any] = field(default_factory=dict)
    top: int | None = None
    keep: int | None = None
    use_prior: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("settings", "refinement"):
            settings = FrozenSettings(getattr(self, name))
            for key, value in settings.items():
                if not isinstance(value, Hashable):
                    raise InputError(f"The setting {key} takes a single value, not {value!r}.")
            object.__setattr__(self, name, settings)

    def __repr__(self) -> str:
        plain = type(self)()
        names = (f.name for f in fields(self) if getattr(self, f.name) != getattr(plain, f.name))
        return f"Pipeline({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    @property
    def inference(self) -> Self:
        """The first step alone, which ranks every pair."""
        return replace(self, algorithm=None, refinement={}, top=None, keep=None)

    @property
    def normal(self) -> Self:
        """The same method and cut, with no prior at all."""
        return replace(self.inference, top=self.top, use_prior=False)

    @property
    def uncut(self) -> Self:
        """Without the cut at the end. A cut that refinement starts from stays."""
        return replace(self, keep=None) if self.algorithm else self.inference

    def _cut(self, count: int) -> Self:
        if self.algorithm is None:
            return replace(self, top=count if self.top is None else min(count, self.top))
        return replace(self, keep=count if self.keep is None else min(count, self.keep))
