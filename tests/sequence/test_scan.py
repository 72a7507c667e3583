"""The scan and the grades, against slow ways of getting them."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from Bio.motifs.matrix import PositionSpecificScoringMatrix

import grncore
from grncore.numerics import motif_scan
from grncore.read.source import Upload
from grncore.sequence.genome import encode
from grncore.sequence.grading import odds_of
from tests.sequence import toy

FLAT = np.full(4, 0.25)


def slow_sites(odds, letters):
    """Each site's start, whether it is reversed, and its odds. None may hold an unknown base."""
    for start in range(len(letters) - len(odds) + 1):
        word = letters[start : start + len(odds)].upper()
        if set(word) <= set("ACGT"):
            for reverse, read in enumerate((word, toy.reverse_complement(word))):
                yield (
                    start,
                    reverse,
                    math.prod(o["ACGT".index(b)] for o, b in zip(odds, read, strict=True)),
                )


def scanned(motifs, letters, tile):
    starts = np.r_[0 : len(letters) : tile, len(letters)]
    words = motif_scan.words_of(encode(letters), 100)
    return motif_scan.scan_tiles(motif_scan.word_table(motifs), words, starts)


def random_odds(widths):
    random = np.random.default_rng(1)
    return [odds_of(100 * random.dirichlet([0.4] * 4, width), FLAT) for width in widths]


@pytest.mark.parametrize("tile", [7, motif_scan.MAX_TILE])
def test_sums_and_best_sites_equal_a_slow_scan(tile):
    motifs = random_odds([1, 4, 5, 6, 9, 10, 11, 15, 16, 24, 33])
    letters = (
        f"{toy.random_dna(150)}NNRY{toy.random_dna(60, 1).lower()}NACGTTGN{toy.random_dna(45)}"
    )
    sums, best = scanned(motifs, letters, tile)
    top, into, reverse = motif_scan.unpack_sites(best)
    for lane, odds in enumerate(motifs):
        sites = pd.DataFrame(slow_sites(odds, letters), columns=["start", "reverse", "odds"])
        by_tile = sites.groupby(sites["start"] // tile)["odds"]
        expected = by_tile.sum().reindex(range(len(sums)), fill_value=0)
        np.testing.assert_allclose(sums[:, lane], expected, rtol=1e-5)
        first = sites.loc[by_tile.idxmax()].set_index(by_tile.idxmax().index)
        np.testing.assert_allclose(top[first.index, lane], first["odds"], rtol=1e-4)
        assert (first.index * tile + into[first.index, lane]).tolist() == first["start"].tolist()
        assert reverse[first.index, lane].tolist() == first["reverse"].astype(bool).tolist()


def test_scores_agree_with_biopython():
    [odds], letters = random_odds([12]), toy.random_dna(500)
    scores = dict(zip("ACGT", np.log2(odds).T.tolist(), strict=True))
    matrix = PositionSpecificScoringMatrix("ACGT", scores)
    theirs = np.maximum(matrix.calculate(letters), matrix.reverse_complement().calculate(letters))
    ours = motif_scan.unpack_sites(scanned([odds], letters, 1)[1])[0][: len(theirs), 0]
    np.testing.assert_allclose(np.log2(ours), theirs, atol=1e-3)


def test_the_longest_and_sharpest_motif_has_finite_odds():
    consensus = toy.random_dna(100)
    odds = odds_of(toy.counts_of(consensus) ** 3, np.array([0.45, 0.05, 0.05, 0.45]))
    assert 1e20 < scanned([odds], consensus, 100)[0][0, 0] < np.inf


def from_promoters(promoters, motifs):
    fasta = Upload("promoters.fa", toy.fasta_text(promoters).encode())
    return grncore.build_prior(
        promoters=fasta, motifs=Upload("m", toy.jaspar_text(motifs).encode())
    )


def test_grades_equal_the_formula_worked_slowly():
    consensus, random = "TGACGTA", np.random.default_rng(0)
    promoters = {f"g{n}": toy.random_dna(random.integers(30, 260), n) for n in range(60)}
    promoters["g1"] += consensus
    promoters["g2"] = toy.reverse_complement(consensus) + promoters["g2"]
    promoters["g3"] = "TGA"
    length = np.array([len(letters) for letters in promoters.values()])
    gc = np.array([len(re.findall("[CG]", letters)) for letters in promoters.values()]) / length
    share = gc @ length / length.sum()
    odds = odds_of(toy.counts_of(consensus), np.array([1 - share, share, share, 1 - share]) / 2)
    summed = [sum(site[2] for site in slow_sites(odds, each)) for each in promoters.values()]
    by_chance = [np.prod(odds @ [1 - own, own, own, 1 - own] / 2) for own in gc.clip(0.1, 0.9)]
    match = np.log1p(4 * np.array(summed) / by_chance / (2 * np.median(length)))
    x = np.c_[np.log(length), gc, (gc - gc.mean()) ** 2]
    x = (x - x.mean(axis=0)) / [0.5, 0.05, 0.005]
    slopes = np.linalg.lstsq(np.r_[x, np.sqrt(30) * np.eye(3)], np.r_[match, 0, 0, 0])[0]
    grade = pd.Series(match - np.maximum(match.mean() + x @ slopes, 0), list(promoters))

    sites = from_promoters(promoters, {"g0": consensus}).sites.set_index("target")
    expected = np.tanh(grade[grade >= 0.3] / 6).to_dict()
    assert sites["confidence"].to_dict() == pytest.approx(expected, abs=2e-4)
    assert sites.loc["g1", "site"] == f"g1:{length[1] - 6}-{length[1]}(+)"
    assert sites.loc["g2", "site"] == "g2:1-7(-)"
    assert sites.loc[["g1", "g2"], "site_sequence"].tolist() == [consensus] * 2


def test_neither_length_nor_gc_content_makes_a_target():
    random = np.random.default_rng(0)
    gc, length = random.uniform(0.3, 0.7, 1500), random.integers(200, 1500, 1500)
    promoters = {
        f"g{n}": toy.random_dna(length[n], n, np.array([1 - gc[n], gc[n], gc[n], 1 - gc[n]]) / 2)
        for n in range(1500)
    }
    edges = from_promoters(promoters, {"g0": "GGCGCG"}).edges
    grade = edges.set_index("target")["confidence"].reindex(promoters, fill_value=0)
    count = [letters.count("GGCGCG") + letters.count("CGCGCC") for letters in promoters.values()]
    for covariate in (gc, length):
        assert np.corrcoef(count, covariate)[0, 1] > 0.25
        assert abs(np.corrcoef(grade, covariate)[0, 1]) < 0.1
