"""The lessons of the Learn page, in order, each with the terms that it explains."""

from grncore.ui.learn import indirect, priors, scoring

LESSONS = {
    "Why indirect edges arise": (indirect.why_they_arise, ("Edge", "Correlation", "Relative")),
    "How a prior removes them": (
        indirect.how_a_prior_removes_them,
        ("Prior", "Advanced", "Relative"),
    ),
    "What g and θ do": (priors.what_the_weights_do, ("BBSR", "MEN", "Bootstrap")),
    "What a wrong prior does": (priors.what_a_wrong_prior_does, ("BBSR", "AUPR")),
    "Why scoring on your own prior flatters": (scoring.why_it_flatters, ("Prior", "BBSR", "AUPR")),
}
