"""Which gene sets hold more of a list of genes than chance would give."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from grncore.knowledge.gene_sets import GeneSets, membership
from grncore.model import InputError
from grncore.model.arrays import Array
from grncore.numerics.hypergeometric import overlap_p
from grncore.numerics.moderated_t import false_discovery_rates

MAX_FDR = 0.05


def enrichment(
    lists: Mapping[str, Collection[str]] | Mapping[int, Collection[str]],
    sets: GeneSets,
    *,
    by: str,
    max_fdr: float = MAX_FDR,
    labels: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A one-sided hypergeometric test of each list against each set, among `sets.genes`.

    There is a row for each list and set that share a gene and pass `max_fdr`, with the list's name
    in the column `by`. The FDR is Benjamini and Hochberg's, over all of the sets for one list.
    """
    if not 0 < max_fdr <= 1:
        raise InputError(f"The largest FDR must be above 0 and at most 1, not {max_fdr}.")
    chosen, total = membership(list(lists.values()), sets.genes), len(sets.genes)
    shared = (chosen @ sets.members.T).tocoo()
    counts = shared.data, chosen.sum(axis=1)[shared.row], sets.members.sum(axis=1)[shared.col]
    table = pd.DataFrame(dict(zip(("overlap", "size", "term_size"), counts, strict=True)))
    table = table.assign(p=overlap_p(*counts, total), list=shared.row, set=shared.col)
    table = table.sort_values(["list", "p", "term_size", "set"])
    table = table.assign(fdr=_adjusted(table, len(sets.terms))).query("fdr <= @max_fdr")

    rows, columns = table["list"].to_numpy(), table["set"].to_numpy()
    names = np.array([(labels or {}).get(gene, gene) for gene in sets.genes], object)
    found = sets.terms.iloc[columns].set_axis(table.index)
    found.insert(0, by, pd.Index(list(lists))[rows])
    return found.assign(
        **table[["overlap", "size", "term_size"]],
        background=total,
        fold=table["overlap"] * total / (table["size"] * table["term_size"]),
        **table[["p", "fdr"]],
        genes=_shared_genes(chosen, sets.members, rows, columns, names),
    ).reset_index(drop=True)


def _adjusted(table: pd.DataFrame, tests: int) -> pd.Series:
    """The sets without a row have p = 1, and count as tests too."""

    def rates(p: pd.Series) -> Array:
        return false_discovery_rates(np.append(p, np.ones(tests - len(p))))[: len(p)]

    return table.groupby("list")["p"].transform(rates)


def _shared_genes(
    lists: sparse.csr_array, sets: sparse.csr_array, rows: Array, columns: Array, names: Array
) -> list[str]:
    """For each of the lists in `rows`, which are in order, the genes that it shares with a set."""
    by_gene, texts = sets.T.tocsr(), []
    for row, places in pd.Series(rows).groupby(rows).indices.items():
        genes = lists[[row]].indices
        genes = genes[np.argsort(names[genes], kind="stable")]
        shared = by_gene[genes].T.tocsr()[columns[places]].sorted_indices()
        members = pa.ListArray.from_arrays(
            shared.indptr, pa.array(names[genes]).take(shared.indices)
        )
        texts += pc.binary_join(members, ", ").to_pylist()
    return texts
