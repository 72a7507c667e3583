"""Reading a study."""

from collections.abc import Sequence
from typing import Any

from grncore import prepare
from grncore.api.inputs import report
from grncore.model import InputError, Study
from grncore.read import Source
from grncore.read.expression.in_memory import named_array
from grncore.read.log import Log
from grncore.read.source import as_file


def load(
    expression: Source = None,
    *,
    samples: Source = None,
    regulators: Source = None,
    prior: Source = None,
    gold: Source = None,
    network: Source = None,
    aliases: Source = None,
    annotation: Source = None,
    non_edges: Source = None,
    known_regulators: Source = None,
    non_regulators: Source = None,
    genes: Source = None,
    background: Source = None,
    organism: str = "auto",
    gene_names: Sequence[str] | None = None,
    sample_names: Sequence[str] | None = None,
    **options: Any,
) -> Study:
    """Read a study, and match the gene names of all its parts to one another.

    Expression, a list of genes or a network must be given. Wrap any source in `File` to say how
    it is read.

    Parameters
    ----------
    expression : path, DataFrame, AnnData or array, or a list of them, optional
        Genes and samples, either way round. A saved project or a study can stand in its place.
    samples : path or DataFrame, optional
        A row for each sample, with columns such as condition, time, donor or knockout.
    regulators : path or list of str, optional
        The genes that an edge may start from. The default is the organism's transcription factors
        and the prior's regulators.
    prior : path, DataFrame, networkx graph or list of pairs, optional
        Known edges, or the name of a public network such as "collectri", which is downloaded once.
        Give a list of these for several sources.
    gold : path, DataFrame, networkx graph or list of pairs, optional
        The true edges. They only score results.
    network : path, DataFrame or networkx graph, optional
        A ranked network from another tool, to refine or to score.
    aliases : path, DataFrame or dict, optional
        Pairs of names for the same genes. Give a list of these for several tables.
    annotation : path, optional
        A genome's GTF or GFF3 file. It gives any organism's genes their symbols and descriptions,
        and matches a file of symbols to one of ids.
    non_edges : path, DataFrame or list of pairs, optional
        Pairs that are known not to be edges.
    known_regulators, non_regulators : path or list of str, optional
        Genes that are known to regulate, and known not to. Advanced uses them.
    genes, background : path or list of str, optional
        In place of expression: a list of genes, such as those that changed, and all genes that
        could have been on it.
    organism : str, default "auto"
        "human", "mouse", "yeast", "ecoli" or "bsubtilis". By default it is recognised from the
        gene names. "none" turns off all that is known of organisms.
    gene_names, sample_names : list of str, optional
        For expression in a NumPy array or a sparse matrix, which has no names of its own.
    **options
        Reading options, such as ``normalise="log"`` or ``most_variable=2000``. The manual's page
        on formats lists them.

    Returns
    -------
    Study
        Its ``notices`` say what was decided or left out. They also go to the logger "grncore".

    Examples
    --------
    >>> import pandas as pd
    >>> expression = pd.DataFrame(
    ...     [[5.1, 6.3, 7.2, 5.5], [3.2, 4.1, 5.6, 3.3], [6.5, 5.2, 4.4, 6.1]],
    ...     index=["tfA", "geneB", "geneC"],
    ...     columns=["s1", "s2", "s3", "s4"],
    ... )
    >>> study = grncore.load(expression, prior=[("tfA", "geneB")])
    >>> study.prior
    <Prior: 1 edge from 1 regulator>
    """
    if gene_names is not None:
        file = as_file(expression)
        expression = named_array(file, gene_names, sample_names, Log(file.name))
    elif sample_names is not None:
        raise InputError("sample_names are for an array, and need its gene_names too.")
    study = prepare.load(
        expression,
        samples=samples,
        regulators=regulators,
        prior=prior,
        gold=gold,
        network=network,
        aliases=aliases,
        annotation=annotation,
        non_edges=non_edges,
        known_regulators=known_regulators,
        non_regulators=non_regulators,
        genes=genes,
        background=background,
        organism=organism,
        **options,
    )
    report(study.notices)
    return study
