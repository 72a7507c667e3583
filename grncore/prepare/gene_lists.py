"""A list of genes, and its background, as a study's one contrast."""

from collections.abc import Set

import numpy as np

from grncore.model import Contrasts, InputError, Prior
from grncore.model.contrasts import LISTED
from grncore.prepare.loading import Loading
from grncore.read.lists import read_list
from grncore.read.log import Log
from grncore.read.names import gene_key
from grncore.read.source import File, Pasted
from grncore.read.table_reader import read_table


def listed_contrast(loading: Loading, mentioned: Set[str]) -> Contrasts:
    """`mentioned` are the other files' names, which choose the column of a table."""
    inputs = loading.inputs
    if inputs.expression or inputs.samples or not inputs.genes:
        raise InputError(
            "A list of genes stands in the place of expression data and their samples, and a "
            "background goes with such a list. Give one or the other.",
            (inputs.genes or inputs.background)[0].name,
        )
    [file] = inputs.genes
    listed = set(loading.read("genes", file, read_list).names(mentioned))
    _refuse_several_columns(file, listed, mentioned, loading.log("genes", file))
    genes = set(listed)
    for other in inputs.background:
        names = loading.matcher(loading.read("background", other, read_list).names(listed))
        log, matched = loading.log("genes", file), names.match(sorted(listed), merge_case=True)
        if not matched:
            raise names.mismatch(sorted(listed), log, "None of its genes is in the background.")
        log.drop("gene", sorted(listed - set(matched)), "not in the background", of=len(listed))
        listed, genes = set(matched.values()), set(names.known)
        if 2 * len(listed) > len(genes):
            raise loading.log("background", other).error(
                "Most of its genes are on the list. A background has all genes that were "
                "measured, changed or not."
            )
    spelled = _as_in_priors(loading, genes)
    listed, genes = ({spelled.get(name, name) for name in names} for names in (listed, genes))
    name, rows = file.stem if file.is_stored else "list", tuple(sorted(genes))
    statistic = np.array([[gene in listed] for gene in rows], float)
    return Contrasts(rows, (name,), statistic, measures=(LISTED,), undirected=(name,))


def _refuse_several_columns(file: File, listed: Set[str], mentioned: Set[str], log: Log) -> None:
    """Only one column is read, which must not lose the genes of others."""
    if not file.is_stored or isinstance(file.source, Pasted) or file.columns:
        return
    table = read_table(file, Log(file.name))
    cells = {name for column in range(table.width) for name in table.names(column).categories}
    known, own = set(map(gene_key, mentioned)), set(map(gene_key, listed))
    if len(known.intersection(map(gene_key, cells)) - own) > len(known & own) / 4:
        raise log.error(
            "It has genes in several columns. Put one gene on each line, or choose a column with "
            "the reading option gene.",
            option="gene",
        )


def _as_in_priors(loading: Loading, genes: Set[str]) -> dict[str, str]:
    """A `Prior` keeps its names, so the list takes them. A prior's file takes the list's."""
    priors = [file.source for file in loading.inputs.prior if isinstance(file.source, Prior)]
    targets = {target for prior in priors for target in prior.edges["target"].unique()}
    return loading.matcher(sorted(targets)).match(sorted(genes), merge_case=True) if targets else {}
