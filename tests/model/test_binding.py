import numpy as np
import pandas as pd
import pytest

from grncore.model import InputError, Prior
from grncore.model.binding import matrix_text

MATRIX = np.array([[0.97, 0.01, 0.01, 0.01], [0, 0.5, 0, 0.5]])


def from_motifs(matrix_cell=None):
    pairs = [("A", "x"), ("A", "y"), ("B", "x"), ("B", "y"), ("C", "z")]
    edges = pd.DataFrame(pairs, columns=["regulator", "target"])
    edges = edges.assign(evidence="motifs", source="scan", motif="M1", site_sequence="AC")
    return Prior(edges.assign(motif_matrix=[matrix_cell or matrix_text(MATRIX), "", "", "", None]))


def test_kinds_sites_and_motifs_outlast_combining_and_editing():
    prior = Prior.combine([Prior([("A", "z")]), from_motifs()]).without([("A", "x")])
    assert prior.source_kinds == {"prior": "curated", "scan": "motifs"}
    assert prior.matrix(["A"], ["y", "z"]).source_kinds == prior.source_kinds
    assert prior.sites["site_sequence"].tolist() == ["AC"] * 4
    assert len(prior.of_kind("curated").edges) == 1
    np.testing.assert_allclose(prior.motifs["M1"], MATRIX)


def test_a_curated_prior_has_no_sites():
    edges = pd.DataFrame({"regulator": ["A"], "target": ["x"], "evidence": ["strong"]})
    assert Prior(edges).source_kinds == {"prior": "curated"}
    assert Prior(edges).sites.empty
    assert Prior(edges).alike == {}


def test_regulators_with_the_same_matches_are_alike():
    assert from_motifs().alike == {"A": ("B",), "B": ("A",)}


def test_a_damaged_matrix_is_named():
    with pytest.raises(InputError, match="motif_matrix of M1"):
        from_motifs("1:2:3")
