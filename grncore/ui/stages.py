"""The two jobs behind Explore, with each stage's latest result kept in the session."""

from grncore.api.variants import Fits, finish_variants, fit_variants
from grncore.runtime import Run
from grncore.ui.latest import LatestResults
from grncore.ui.request import ExploreRequest
from grncore.ui.result import ExploreResult


def fit(latest: LatestResults, request: ExploreRequest, run: Run) -> Fits:
    return fit_variants(request, run, latest.get)


def make_result(
    latest: LatestResults, request: ExploreRequest, fits: Fits, run: Run
) -> ExploreResult:
    weight = fits.fitted.provenance.settings.get(request.weight or "")
    result = ExploreResult(request, weight, *finish_variants(request, fits, run, latest.get))
    result.view  # noqa: B018  (built here, in the background, rather than on the page)
    return result
