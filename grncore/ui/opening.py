"""The settings that each example opens with."""

from collections.abc import Mapping
from typing import Any

from grncore.examples import get_example, load_example
from grncore.methods import METHODS, default_method
from grncore.ui.choices import Choices
from grncore.ui.work import Work

FIRST_EXAMPLE = "demo"
# It opens where the prior helps, and where every weight has edges to decide.
_FIRST_WEIGHTS = {"weight_prior": 1.0, "weight_direct": 0.1, "weight_indirect": 0.6, "top": 320}


def example_work(name: str, values: Mapping[str, Any] | None = None) -> Work:
    """`values` are choices by name, as in a link."""
    study = load_example(name)
    assert study.dataset is not None
    # The simulated examples are for playing with g. Real data get the default method.
    method = "bbsr" if study.gold else default_method(study.dataset, study.prior)
    values = {"method": method, **(values or {})}
    if name != FIRST_EXAMPLE:
        choices = Choices.from_flat(values)
    else:
        choices = Choices.from_flat(_FIRST_WEIGHTS | values)
        # Its regulators are switched as proteins, so every method that can follows activities.
        for other in METHODS.values():
            if hasattr(other.settings, "activities"):
                choices.settings_of(other.name).setdefault("activities", True)
    return Work(f"Opened {study.name}", get_example(name).inputs, study, study.prior, choices, name)
