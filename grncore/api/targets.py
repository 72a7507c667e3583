"""What to test at the bench."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.analysis import knockouts
from grncore.analysis.edge_lists import best_new_edges, describe_edges
from grncore.analysis.provenance import marked, provenance_text
from grncore.api.inputs import LOGGER, OnProgress, common_parameters, data_or_network, need_dataset
from grncore.evaluate.precision import can_estimate, estimate_for
from grncore.model import Network, Study
from grncore.model.pairs import flat_indices_of
from grncore.pipeline import run_pipeline
from grncore.prepare import Inputs
from grncore.prepare.batches import study_for_networks
from grncore.prepare.gene_sets import study_matcher
from grncore.runtime import Run


@common_parameters
def new_targets(
    study: Study,
    network: Network,
    regulators: str | Sequence[str] = (),
    *,
    top: int | None = 100,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
) -> pd.DataFrame:
    """List the best edges that the prior lacks, each with its probability, sign and reason.

    The list comes from the method's whole ranking, wherever the network was cut. Known non-edges,
    and edges that Basic or Advanced removed, are left out. Motif matches and peaks are listed.

    Parameters
    ----------
    study : Study
        The study that the network was made from.
    network : Network
        From `infer` or `refine`.
    regulators : str or list of str, optional
        List only these regulators' targets.
    top : int or None, default 100
        How many edges to list. None lists all.
    {running}

    Returns
    -------
    DataFrame
        The most probable first, with the columns of `Network.edges`, and ``probability`` (if there
        is a prior to estimate it from), ``why`` and ``resembles``. ``attrs["note"]`` says what the
        probabilities rest on. They are NaN, and it says why, if the prior is from motifs or peaks,
        or if the data add nothing to it; the order is then the score's.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> targets = grncore.new_targets(study, grncore.infer(study), "TF01", top=5)
    >>> targets[["target", "probability", "sign", "why"]].shape
    (5, 4)
    """
    made, run = network.provenance, Run(threads, executor, progress)
    data, ranking = data_or_network(study, made.method), network
    if made != made.inference:
        ranking = run_pipeline(made.inference, data, network.prior, run)
    ruled_out = np.zeros(0, int)
    if network.removed is not None:
        ruled_out = flat_indices_of(network.removed, ranking)
    elif network.prior is None and study.prior is not None:
        ruled_out = flat_indices_of(study.prior.non_pairs, ranking)
    chosen = [regulators] if isinstance(regulators, str) else list(regulators)
    matched = study_matcher(study, Inputs()).match(chosen)
    chosen = [matched.get(name, name) for name in chosen]
    estimate = estimate_for(data, ranking, run) if can_estimate(data, ranking.prior) else None
    best = best_new_edges(ranking, top, chosen, estimate, ruled_out)
    table = describe_edges(ranking, best, study_for_networks(study).dataset, estimate)
    table = marked(table, provenance_text(replace(study, prior=network.prior), made))
    return table if estimate is None else _with_note(table, estimate.basis)


def predict_response(
    study: Study, network: Network, regulator: str, *, kind: str = "knockout"
) -> pd.DataFrame:
    """Predict how each gene responds when a regulator is knocked out or overexpressed.

    The regulator is held at its lowest or highest level, and the change is followed along the
    network's edges, whose signs give the direction. Genes that vary together with those targets
    follow them, and the mean response to the study's other perturbations is added. Samples in which
    this regulator was perturbed only check the result.

    Parameters
    ----------
    study : Study
        It gives the expression data.
    network : Network
        From any method. Every edge counts, so cut it first, with `Network.top`.
    regulator : str
        The regulator that is changed.
    kind : {"knockout", "overexpression"}, default "knockout"
        Whether it is lowered or raised.

    Returns
    -------
    DataFrame
        A row for each gene, the largest change first: gene, change (in the data's units),
        change_in_sd, direct, and steps (0 if no edges lead to it). The change is NaN for a direct
        target without a sign. ``attrs["note"]`` says how far to trust it, and is logged.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> response = grncore.predict_response(study, grncore.infer(study).top(150), "TF01")
    >>> list(response.columns)
    ['gene', 'change', 'change_in_sd', 'direct', 'steps']
    """
    table, trust = knockouts.predict_response(network, need_dataset(study), regulator, kind)
    made_by = provenance_text(study, network.provenance, **{kind: regulator})
    return _with_note(marked(table, made_by), trust)


def _with_note(table: pd.DataFrame, note: str) -> pd.DataFrame:
    table.attrs["note"] = note
    LOGGER.info("%s", note)
    return table
