"""The settings that the user has chosen, as they are kept, saved and put in a link."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from grncore.api.variants import MOST_EDGES_KEPT, VARIANTS
from grncore.methods import METHODS, get_method
from grncore.model.messages import check_choice
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import build_settings, describe_settings, setting
from grncore.refinement import RefinementSettings


@dataclass(frozen=True)
class ViewSettings:
    top: float | None = setting(
        None,
        label="Edges kept",
        gist="the network's size",
        help="The method ranks every pair; only this many of the best are kept. Normal, Basic "
        "and Advanced all start from the same number.",
        bounds=(1, MOST_EDGES_KEPT),
    )
    by_precision: bool = setting(
        False,
        label="Cut by estimated precision",
        help="Keep edges down to a share of right ones, estimated on hidden prior edges.",
    )
    precision: float = setting(
        0.5,
        label="Estimated precision",
        help="The share of the new edges that should be right. The estimate is too high if the "
        "prior already holds most of the true edges.",
        bounds=(0.01, 0.99),
        usual=(0.05, 0.95),
    )
    count_prior: bool = setting(
        False,
        label="Count the prior's own edges",
        help="The papers count a prior edge that comes back as a right edge. That flatters: left "
        "off, only edges that the prior did not hold are scored.",
    )
    seed: int = setting(
        0,
        label="Seed",
        help="Fixes the random draws. The same seed gives the same network.",
    )


@dataclass
class Choices:
    """Only what differs from the defaults is held. A `method` of None follows the data.

    `pages` holds the other pages' settings, by page.
    """

    method: str | None = None
    variant: str | None = None
    by_method: dict[str, dict[str, Any]] = field(default_factory=dict)
    refinement: dict[str, Any] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)

    def settings_of(self, method: str) -> dict[str, Any]:
        return self.by_method.setdefault(method, {})

    def flat(self, method: str) -> dict[str, Any]:
        """All that bears on this method, by name."""
        values = {"method": method, "show": self.variant}
        values |= self.settings_of(method) | self.refinement | self.view
        return {name: value for name, value in values.items() if value is not None}

    @classmethod
    def from_flat(cls, values: Mapping[str, Any]) -> Self:
        """The reverse of `flat`, for values from a link, which are checked."""
        rest = dict(values)
        saved = {
            "method": (method := str(rest.pop("method", None))),
            "show": rest.pop("show", None),
        }
        for part, declared in (("refinement", RefinementSettings), ("view", ViewSettings)):
            saved[part] = {name: rest.pop(name) for name in _names(declared) if name in rest}
        by_method = {} if method == OUTSIDE else {method: rest}
        return cls.from_json({**saved, "by_method": by_method, "pages": {}})

    def to_json(self) -> dict[str, Any]:
        """Everything, also the settings of methods that are not the one chosen."""
        by_method = {method: values for method, values in self.by_method.items() if values}
        parts = {"by_method": by_method, "refinement": self.refinement, "view": self.view}
        return {"method": self.method, "show": self.variant, **parts, "pages": self.pages}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`, checked."""
        if saved["method"] not in (None, OUTSIDE):
            get_method(saved["method"])
        check_choice("show", saved["show"], (None, *VARIANTS))
        return cls(
            saved["method"],
            saved["show"],
            {
                method: _checked(get_method(method).settings, values, method)
                for method, values in saved["by_method"].items()
            },
            _checked(RefinementSettings, saved["refinement"], "Refinement"),
            _checked(ViewSettings, saved["view"], "Explore"),
            {page: {**values} for page, values in saved["pages"].items()},
        )


def choice_names() -> set[str]:
    """Every name that `Choices.from_flat` can take."""
    declared = (RefinementSettings, ViewSettings, *(method.settings for method in METHODS.values()))
    return {"method", "show"}.union(*map(_names, declared))


def _names(declared: type) -> list[str]:
    return [entry.name for entry in describe_settings(declared)]


def _checked(declared: type, values: Mapping[str, Any], owner: str) -> dict[str, Any]:
    settings: Any = build_settings(declared, values, owner)
    return {name: getattr(settings, name) for name in values}
