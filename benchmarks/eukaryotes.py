"""The public yeast, plant, human and mouse data as studies, with one known network as gold.

The candidates are the network's regulators that are measured, unless `unmeasured` adds the rest.
"""

from dataclasses import replace
from functools import cache

import pandas as pd

from benchmarks.datasets import public_folder
from grncore.model import Dataset, Prior, Samples, Study
from grncore.model.pairs import PAIR
from grncore.prepare import load

NETWORKS = {
    "STRING": "human_lcl/string_network.csv.gz",
    "knockdowns": "human_lcl/knockdown_targets.tsv",
    "CollecTRI": "formats/collectri.csv",
    "mouse ChIP": "mouse_esc/chip_network.csv",
    "YEASTRACT matrix": "yeast/yeastract_matrix.tsv.gz",
    "YEASTRACT, three studies": "yeast/yeastract_3_studies.tsv.gz",
    "signed gold standard": "yeast/signed_gold_matrix.tsv.gz",
    "MacIsaac": "yeast/macisaac_chip.tsv.gz",
    "Hu": "yeast/hu_knockouts.tsv.gz",
    "motifs": "yeast/motif_prior.tsv.gz",
    "published Inferelator": "yeast/published_inferelator_network.tsv.gz",
    "signed ChIP": "yeast_knockouts/prior.tsv",
    "Arabidopsis motifs": "arabidopsis/motif_prior.tsv.gz",
    "TARGET assay": "arabidopsis/target_assay.tsv.gz",
    "DAP-seq": "arabidopsis/dap_seq.tsv.gz",
}


@cache
def known_network(name: str) -> Prior:
    path = public_folder() / NETWORKS[name]
    if "matrix" in path.name:
        values = pd.read_csv(path, sep="\t", index_col=0).T.stack()
        edges = values[values != 0].rename_axis(PAIR).reset_index(name="sign")
        return Prior(edges if (edges["sign"] < 0).any() else edges[PAIR])
    comma, signed = ".csv" in path.name, name in ("CollecTRI", "signed ChIP")
    has_header = comma or signed or path.parent.name == "arabidopsis"
    table = pd.read_csv(path, sep="," if comma else "\t", header=0 if has_header else None)
    table.columns = pd.Index([*PAIR, "sign" if signed else "confidence"][: table.shape[1]])
    if "confidence" in table:
        table = table.eval("confidence = confidence / confidence.max()").query("confidence > 0")
    return Prior(table)


def human_lcl(network: str, *, unmeasured: bool = False) -> Study:
    return _study(_read("human_lcl/expression.tsv.gz"), network, unmeasured)


def mouse_esc() -> Study:
    return _study(_read("mouse_esc/expression.csv.gz"), "mouse ChIP")


def pbmc() -> Study:
    """Few regulators of CollecTRI are among its 765 genes."""
    return _study(_read("formats/10x_pbmc68k_reduced.h5ad"), "CollecTRI", unmeasured=True)


def blood_cells() -> Study:
    """All genes of 2,700 cells, as raw counts."""
    return _study(_read("formats/pbmc3k.RData"), "CollecTRI")


def arabidopsis(network: str) -> Study:
    return _study(_read("arabidopsis/expression.tsv.gz"), network)


def arabidopsis_motifs() -> Study:
    """The motifs as the prior, with the published list of regulators."""
    folder = public_folder() / "arabidopsis"
    return load(
        folder / "expression.tsv.gz",
        regulators=folder / "regulators.txt",
        prior=folder / "motif_prior.tsv.gz",
    )


def yeast_knockouts() -> Study:
    """None of its regulators is measured."""
    return _study(_read("yeast_knockouts/expression.tsv.gz"), "signed ChIP", unmeasured=True)


def yeast(network: str) -> Study:
    return _study(_dream5_yeast(), network)


def yeast_motifs() -> Study:
    """The motifs as the prior. The candidates are the regulators of any of the yeast networks."""
    dataset = _dream5_yeast()
    networks = (known_network(name) for name, path in NETWORKS.items() if "yeast/" in path)
    listed = set().union(*(each.pairs["regulator"] for each in networks)) & set(dataset.genes)
    return Study("motifs", replace(dataset, regulator_list=tuple(listed)), known_network("motifs"))


@cache
def _read(path: str) -> Dataset:
    dataset = load(public_folder() / path).dataset
    assert dataset is not None
    return dataset


@cache
def _dream5_yeast() -> Dataset:
    """By locus tag, without the challenge's decoy genes."""
    folder = public_folder() / "dream5" / "net4"
    names = pd.read_csv(folder / "net4_gene_ids.tsv", sep="\t", index_col=0)["Name"]
    table = pd.read_csv(folder / "net4_expression_data.tsv.gz", sep="\t").T.rename(index=names)
    table = table[~table.index.str.contains("decoy", case=False)]
    return Dataset(tuple(table.index), table.to_numpy(), Samples.build(list(map(str, table))))


def _study(dataset: Dataset, network: str, unmeasured: bool = False) -> Study:
    gold, genes = known_network(network), set(dataset.genes)
    regulators = set(gold.pairs["regulator"][gold.pairs["target"].isin(genes)])
    dataset = replace(
        dataset,
        regulator_list=tuple(regulators & genes),
        unmeasured_regulators=tuple(regulators - genes) if unmeasured else (),
    )
    return Study(network, dataset, None, Prior(gold.usable(dataset)))
