"""Enrichment against exact arithmetic, and modules against planted ones."""

from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import grncore
from benchmarks.knowledge import expression
from grncore.knowledge.annotation import catalogue_rows
from grncore.knowledge.gene_sets import go_sets

GENES = [f"G{n:03d}" for n in range(200)]


def tail(overlap, size, term_size, total):
    ways = sum(
        comb(term_size, k) * comb(total - term_size, size - k) for k in range(overlap, size + 1)
    )
    return float(Fraction(ways, comb(total, size)))


@pytest.mark.parametrize("seed", range(3))
def test_p_and_fdr_equal_an_independent_test_among_the_measured_genes(seed):
    random, names = np.random.default_rng(seed), [*GENES, *(f"absent{n}" for n in range(100))]

    def draw(pool):
        return set(random.choice(pool, random.integers(3, 40)).tolist())

    sets = {f"set {n}": draw(names) | {GENES[n]} for n in range(30)}
    lists = {"a": draw(names), "b": draw(GENES) | sets["set 1"], "empty": set()}
    table = grncore.enrich(lists, expression(GENES), gene_sets=sets, max_fdr=1)
    for name, genes in lists.items():
        genes = genes & set(GENES)
        p = {t: tail(len(genes & s), len(genes), len(s & set(GENES)), 200) for t, s in sets.items()}
        fdr = dict(zip(p, false_discovery_control(list(p.values())), strict=True))
        rows = table[table["regulator"] == name].set_index("term")
        assert set(rows.index) == {term for term, members in sets.items() if members & genes}
        assert rows["p"].to_dict() == pytest.approx({t: p[t] for t in rows.index}, rel=1e-9, abs=0)
        assert rows["fdr"].to_dict() == pytest.approx(
            {t: fdr[t] for t in rows.index}, rel=1e-9, abs=0
        )
        assert rows["genes"].to_dict() == {
            t: ", ".join(sorted(sets[t] & genes)) for t in rows.index
        }


@pytest.mark.parametrize("example", ["ecoli", "bsubtilis"])
def test_lexa_s_regulon_gives_the_sos_response(example):
    study = grncore.load_example(example)
    table = grncore.enrich(study.prior, study, regulator="LexA")
    assert "SOS response" in table["name"].head(3).tolist()
    best = table.iloc[0]
    assert best["background"] == len(study.dataset.genes)
    assert best["p"] == pytest.approx(
        tail(*best[["overlap", "size", "term_size", "background"]]), rel=1e-9, abs=0
    )


def test_a_gene_is_in_the_ancestors_of_its_terms():
    dataset = grncore.load_example("ecoli").dataset
    sets = go_sets("ecoli", dataset.genes, catalogue_rows(dataset), "process")
    members = dict(zip(sets.terms["name"], sets.members.toarray(), strict=True))
    assert members["mismatch repair"].any()
    assert (members["mismatch repair"] <= members["DNA repair"]).all()


NETWORK = pd.DataFrame(
    [
        (hub, gene)
        for start, hub in ((0, "G000"), (20, "G020"), (40, "G040"))
        for gene in GENES[start + 1 : start + 20]
    ]
    + [("G000", "G021"), ("G020", "G041")],
    columns=["regulator", "target"],
)


@pytest.mark.parametrize("description", ["about\t", "\t", "na\t", ""])
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\t\t\r\n", "utf-16")])
def test_a_gmt_reads_alike_however_it_was_saved(tmp_path, description, ending, encoding):
    sets = {"first": GENES[1:12], "other": GENES[100:120]}
    lines = (
        f"{name}\t{description}" + "\t".join(genes).lower() + ending for name, genes in sets.items()
    )
    (tmp_path / "sets.gmt").write_bytes("".join(lines).encode(encoding))
    table = grncore.enrich(NETWORK, expression(GENES), gene_sets=tmp_path / "sets.gmt")
    assert table[["regulator", "term", "overlap", "term_size"]].to_numpy().tolist() == [
        ["G000", "first", 11, 11]
    ]


def test_new_targets_leave_out_the_prior_s():
    prior = NETWORK.head(5)
    sets = {"first": GENES[1:12]}
    table = grncore.enrich(NETWORK, expression(GENES), of="new", prior=prior, gene_sets=sets)
    assert table[["overlap", "size"]].to_numpy().tolist() == [[6, 15]]


def test_planted_modules_are_found_in_any_order_and_can_be_tested():
    found = grncore.modules(NETWORK)
    assert found.groupby("hub")["gene"].agg(list).tolist() == [
        GENES[:20],
        GENES[20:40],
        GENES[40:60],
    ]
    pd.testing.assert_frame_equal(found, grncore.modules(NETWORK.sample(frac=1, random_state=0)))
    table = grncore.enrich(NETWORK, of="modules", gene_sets={"second": GENES[20:30]})
    assert table[["module", "overlap", "background"]].to_numpy().tolist() == [[2, 10, 60]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "GO terms need an organism"),
        ({"organism": "yeast"}, "No GO term of yeast"),
        ({"gene_sets": {"a": ["lexA"]}}, "None of its genes"),
        ({"gene_sets": {"a": GENES}, "of": "new"}, "needs a prior"),
        ({"gene_sets": {"a": GENES}, "regulator": "G001"}, "no targets"),
        ({"gene_sets": {"a": GENES}, "max_fdr": 5}, "at most 1"),
    ],
)
def test_what_cannot_be_tested_is_explained(options, message):
    with pytest.raises(grncore.InputError, match=message):
        grncore.enrich(NETWORK, **options)


def test_a_gaf_file_gives_any_organism_its_functions(tmp_path):
    genes = [f"AT1G{number:05d}" for number in range(200)]
    sos, photosynthesis = "GO:0009432", "GO:0015979"

    def row(number, term, relation="involved_in"):
        names = f"locus:{number}\tSYM{number}\t{relation}\t{term}\tPMID:1\tIDA\t\tP\t"
        return f'TAIR\t{names}a "name\told{number}|{genes[number]}\tprotein\ttaxon:3702\t2020\tTAIR'

    rows = [row(n, sos) for n in range(1, 11)] + [row(n, photosynthesis) for n in range(50, 70)]
    rows += [row(n, photosynthesis, "NOT|involved_in") for n in range(1, 11)]
    (path := tmp_path / "tair.gaf").write_text(
        "\n".join(["A title", "!gaf-version: 2.2", "!", *rows])
    )
    edges = pd.DataFrame({"regulator": genes[0], "target": genes[1:11]})
    study = grncore.load(expression(genes), network=edges)
    found = grncore.enrich(study.outside, study, gene_sets=path)
    assert {"SOS response", "response to stress"} <= set(found["name"])
    assert "photosynthesis" not in set(found["name"])
