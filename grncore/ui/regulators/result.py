"""The activities that the page's choices come to, worked out in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from grncore.analysis.activities.result import Activities
from grncore.api.groups import activities, with_design
from grncore.model import Network
from grncore.runtime import Run
from grncore.ui.background import in_background
from grncore.ui.regulators.choices import NETWORK, Choices, chosen
from grncore.ui.regulators.design import current_design
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session


def current_result(session: Session, shown: ExploreResult | None) -> Activities | None:
    """None while it is being worked out, or after an error. Either is shown here.

    `shown` is Explore's result, in case the regulons are to come from its network. The scores do
    not depend on the design, so a new design only tests them again.
    """
    choices, designed = Choices.of(session), current_design(session)
    network = shown.network if shown is not None and choices.source == NETWORK else None
    if network is None and (choices.source == NETWORK or session.prior is None):
        return None
    score = _scoring(session, choices, network)
    key = (session.study_id, network or (session.prior and session.prior.fingerprint), choices)
    found = in_background("activities", key, lambda run: score(progress=run.report), patience=2)
    if found is None or designed.design is None:
        return found
    scored, design = replace(found, dataset=designed.dataset), designed.design

    def test(run: Run) -> Activities:
        return with_design(scored, design, progress=run.report)

    return in_background(
        "effects", (key, design, tuple(designed.own_groups.items())), test, patience=2
    )


def activities_task(session: Session) -> Callable[[], Activities] | None:
    """Works out the same away from the page, if there are a prior and something to compare."""
    designed = current_design(session)
    if session.prior is None or (designed.design is None and session.study.contrasts is None):
        return None
    keywords = {} if designed.design is None else designed.design.keywords
    return partial(_scoring(session, Choices.of(session), None), **keywords)


def _scoring(session: Session, choices: Choices, network: Network | None) -> partial[Activities]:
    study = replace(session.study, dataset=current_design(session).dataset, prior=session.prior)
    return partial(activities, study, network, **choices.keywords)


def chosen_comparison(session: Session, found: Activities) -> str | None:
    """By default, the one with the strongest evidence."""
    return chosen(session, "group", found.comparisons) if found.comparisons else None


def by_contrast(session: Session, shown: ExploreResult) -> tuple[str, pd.Series | None]:
    """For Explore's colours: what to say of them, and from −1 to 1 for each gene."""
    if current_design(session).design is None:
        return "Choose groups on the Regulators page first.", None
    found = current_result(session, shown)
    if found is None or found.changes is None:
        return "", None
    name = chosen_comparison(session, found)
    effects = found.comparison(name).set_index("regulator")["effect"].dropna()
    values = _within_one(effects).combine_first(_within_one(found.changes[name]))
    about = "as chosen on Regulators. Regulators show their activity, and other genes their RNA."
    return f"{name}, {about}", values


def _within_one(values: pd.Series) -> pd.Series:
    return (values / (values.abs().quantile(0.98) or 1)).clip(-1, 1)
