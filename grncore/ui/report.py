"""The button that saves the report, on Explore and on Regulators."""

from collections.abc import Callable
from dataclasses import replace

from grncore.analysis.activities.result import Activities
from grncore.api.reporting import suits_a_network
from grncore.runtime import Run
from grncore.ui.downloads import download_button
from grncore.ui.explore.checks import finished_checks
from grncore.ui.explore.chosen import chosen_regulator
from grncore.ui.exports import Checks, report_bytes
from grncore.ui.latest import LatestResults
from grncore.ui.session import Session
from grncore.ui.stages import fit, make_result

_ABOUT = "The answers, their tables and figures, and a methods paragraph, in one file to send on."


def report_button(
    session: Session, activities: Activities | Callable[[], Activities] | None
) -> None:
    """It takes Explore's network, and makes one only if that is quick and the data suit one."""
    study, request = replace(session.study, prior=session.prior), None
    result, checks = session.result, Checks()
    if session.can_explore:
        request = session.request
    if result is not None and request is not None and result.request.key == request.key:
        checks = finished_checks(session, result)
    else:
        result = None
    regulator = chosen_regulator(session, request.data.regulators) if request else None

    def content() -> bytes:
        shown = result
        if shown is None and request and suits_a_network(study) and not request.is_large:
            latest, run = LatestResults(), Run()
            shown = make_result(latest, request, fit(latest, request, run), run)
        return report_bytes(study, activities, shown, checks, regulator)

    download_button("Report", content, "report.html", _ABOUT, key="report")
