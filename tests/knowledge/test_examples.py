"""The two examples that start from an organism show what is known to be true."""

import pytest

import grncore


@pytest.mark.parametrize(("name", "organism"), [("pbmc", "human"), ("bsubtilis", "bsubtilis")])
def test_it_loads_offline_with_its_organism_s_regulators(name, organism):
    study = grncore.load_example(name)
    assert (study.dataset.organism, study.dataset.default_regulators) == (organism, True)
    assert not any(notice.warning for notice in study.notices)


def test_each_stress_shows_its_known_regulator():
    found = grncore.activities(
        grncore.load_example("bsubtilis"), groups="treatment", reference="control"
    )
    rows = found.table.set_index(["group", "regulator"])
    # LexA and CtsR are repressors that their stresses switch off. SigB is switched on.
    known = {("mitomycin", "lexA"): -1, ("heat", "ctsR"): -1, ("salt", "sigB"): 1}
    for key, direction in known.items():
        assert rows.loc[key, "t"] * direction > 10
    # Heat also raises SigB, which shares most of CtsR's targets, so CtsR is no finding of its own.
    assert (rows.loc[[("mitomycin", "lexA"), ("salt", "sigB")], "fdr"] < 0.05).all()


def test_the_e_coli_prior_credits_regulondb_and_states_its_terms():
    [reference] = grncore.load_example("ecoli").prior.references
    assert "RegulonDB" in reference.citation
    assert "non-commercial" in reference.terms
