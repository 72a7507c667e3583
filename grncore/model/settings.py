"""Settings are declared once, on a frozen dataclass. Widgets, `--set` and the docs follow."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from grncore.model.messages import InputError

S = TypeVar("S")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """One setting. A default of None means that the value is worked out from the data.

    `bounds` are the values allowed, ends included; `usual` is the narrower range of a slider.
    `gist` is a few plain words to stand beside a label that is only a symbol.
    """

    name: str
    default: Any
    kind: type
    label: str
    help: str
    bounds: tuple[float, float]
    usual: tuple[float, float]
    scale: Literal["linear", "log"]
    gist: str

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.kind is bool:
            return "true or false"
        low, high = self.bounds
        what = "a whole number" if self.kind is int else "a number"
        span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"of {low:g} or more"
        return f"{what} {span}"

    def parse(self, value: Any) -> Any:
        """The checked value, from a value of the right type or from its text."""
        text = str(value).strip().lower()
        if self.default is None and text in ("none", "auto"):
            return None
        if self.kind is bool:
            if text not in _TRUTH:
                raise InputError(f"{self.name} must be {self.allowed}, not {value!r}.")
            return _TRUTH[text]
        low, high = self.bounds
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and low <= number <= high and self.kind(number) == number):
            raise InputError(f"{self.name} must be {self.allowed}, not {value!r}.")
        return self.kind(number)


def setting(
    default: Any,
    *,
    label: str,
    help: str,
    gist: str = "",
    bounds: tuple[float, float] = (0, math.inf),
    usual: tuple[float, float] | None = None,
    scale: Literal["linear", "log"] = "linear",
    kind: type = float,
) -> Any:
    """Declare a field of a settings dataclass. `kind` is needed only if the default is None."""
    kind = kind if default is None else type(default)
    details = (default, kind, label, help, bounds, usual or bounds, scale, gist)
    return dataclasses.field(default=default, metadata={"setting": details})


def in_words(value: float | bool) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}"


def describe_settings(settings_type: Any) -> tuple[Setting, ...]:
    fields = dataclasses.fields(settings_type)
    return tuple(Setting(field.name, *field.metadata["setting"]) for field in fields)


def build_settings(settings_type: type[S], values: Mapping[str, Any], owner: str) -> S:
    """Checked settings for `owner` (a method or an algorithm); defaults fill the rest."""
    known = {entry.name: entry for entry in describe_settings(settings_type)}
    if unknown := [name for name in values if name not in known]:
        offer = f"Its settings are {', '.join(known)}." if known else "It has no settings."
        raise InputError(f"{owner} has no setting {unknown[0]!r}. {offer}")
    return settings_type(**{name: known[name].parse(value) for name, value in values.items()})


def split_settings(
    values: Mapping[str, Any], settings_type: type
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values that belong to this type of settings, and the others."""
    names = {entry.name for entry in describe_settings(settings_type)}
    own = {name: value for name, value in values.items() if name in names}
    return own, {name: value for name, value in values.items() if name not in names}
