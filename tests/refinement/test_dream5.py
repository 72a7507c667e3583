"""Nair and Chetty's figures, on the networks that they used: GENIE3's entries to DREAM5."""

from functools import cache

import numpy as np
import pytest

from grncore.evaluate import count_relatives, score
from grncore.model import Prior
from grncore.refinement import STRANGER, refine
from tests.read.helpers import read_names, read_network, read_prior


@pytest.fixture(scope="module")
def entry(public_data):
    @cache
    def read(number):
        folder = public_data / "dream5" / f"net{number}"
        return (
            read_network(folder.parent / "predictions" / f"genie3_net{number}.txt.gz"),
            read_prior(folder / f"net{number}_gold_standard.tsv.gz"),
            frozenset(read_names(folder / f"net{number}_transcription_factors.tsv")),
        )

    return read


@pytest.mark.parametrize(
    ("number", "right", "aupr", "auroc"),
    [(1, 3152, 0.291, 0.815), (3, 614, 0.093, 0.617), (4, 332, 0.021, 0.518)],
)
def test_the_published_scores(entry, number, right, aupr, auroc):
    result = score(*entry(number)[:2])
    assert (result.tp, result.fp) == (right, 100_000 - right)
    assert (result.aupr, result.auroc) == pytest.approx((aupr, auroc), abs=0.002)


@pytest.mark.parametrize("number", [1, 3, 4])
def test_siblings_aunts_and_nieces_lead_the_relatives(entry, number):
    counts = count_relatives(*entry(number)[:2])
    strangers = counts.pop(STRANGER)
    assert sorted(counts, key=counts.get, reverse=True)[:3] == ["sibling", "aunt", "niece"]
    if number == 1:
        related = sum(counts.values())
        shares = related / (related + strangers), counts["sibling"] / related
        assert shares == pytest.approx((0.4, 0.4), abs=0.02)


def test_basic_with_all_non_edges_leaves_the_papers_wrong_edges(entry):
    network, gold, _ = entry(1)
    refined = refine(network, Prior(non_edges=gold.non_edges), algorithm="basic")
    assert score(refined, gold).fp == 12_083


@pytest.mark.parametrize(
    ("number", "gained", "removed"), [(1, 85, 700), (3, 148, 90), (4, 361, 170)]
)
def test_a_tenth_of_the_prior(entry, number, gained, removed):
    network, gold, regulators = entry(number)
    normal, results = score(network, gold), []
    for repeat in range(10):
        prior = Prior(gold.edges.sample(frac=0.1, random_state=repeat), regulators=regulators)
        basic = score(refine(network, prior, algorithm="basic"), gold)
        advanced = score(refine(network, prior), gold)
        results.append((basic.tp - normal.tp, basic.fp - advanced.fp, basic.tp - advanced.tp))
        assert number != 1 or advanced.aupr >= 0.39
    right_gained, wrong_removed, right_lost = np.mean(results, axis=0)
    assert right_gained == pytest.approx(gained, rel=0.1)
    assert wrong_removed >= max(removed, 30 * right_lost)
