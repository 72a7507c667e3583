import grncore
from grncore.api.dropping import compare_dropping
from grncore.model.pairs import is_listed
from grncore.runtime import Run

STUDY = grncore.load_example("small")
PIPELINE = grncore.Pipeline("correlation", algorithm="basic", top=150)
FALSE = STUDY.prior.pairs[~is_listed(STUDY.prior.pairs, STUDY.gold.pairs)]


def dropped(gold):
    after = STUDY.prior.without(FALSE)
    return compare_dropping(STUDY.dataset, STUDY.prior, after, PIPELINE, gold, Run())


def test_prior_edges_that_leave_are_not_taken_for_a_gain_in_new_ones():
    compared = dropped(STUDY.gold)
    lost = len(compared.edges)  # Basic only adds the prior, so nothing else can change
    assert lost and f"loses {lost} (the dropped prior edges are {lost} of those)" in compared.change
    assert compared.verdict.startswith("The new edges are about as good")
    assert f"lacks {len(FALSE)} of the {len(FALSE)} dropped edges" in compared.verdict


def test_without_a_gold_standard_it_claims_nothing():
    compared = dropped(None)
    assert compared.verdict.startswith("Only a gold standard could tell")
    assert list(compared.table) == ["Network", "Prior edges", "Edges"]
