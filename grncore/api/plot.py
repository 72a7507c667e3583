"""The app's figures, as `grncore.plot`. Call `.show()` or `.write_html()` on a Plotly figure."""

from collections.abc import Mapping

import plotly.graph_objects as go
from pandas import DataFrame

from grncore import evaluate
from grncore.analysis.comparison import NetworkComparison
from grncore.api.activity_plots import (
    activity_by_group,
    activity_curves,
    activity_embedding,
    activity_heatmap,
    activity_rna,
    activity_volcano,
    regulon,
    target_changes,
)
from grncore.api.inputs import need_dataset
from grncore.evaluate import Audit, HoldOut, WeightCurve
from grncore.evaluate.experiments import ExperimentResult
from grncore.model import InputError, Network, Prior, Study, name_some
from grncore.model.messages import check_choice, check_known
from grncore.plots import evaluation, experiments, scores
from grncore.plots.expression import expression_plot
from grncore.plots.pages import NetworkPage, network_page
from grncore.plots.response import response_bars
from grncore.plots.samples import sample_pca

__all__ = [
    "activity_by_group",
    "activity_curves",
    "activity_embedding",
    "activity_heatmap",
    "activity_rna",
    "activity_volcano",
    "audit",
    "edge",
    "experiment",
    "hold_out",
    "network",
    "precision_recall",
    "radar",
    "regulon",
    "relatives",
    "response",
    "roc",
    "samples",
    "target_changes",
    "weight_curve",
]


def network(network: Network, *, top: int | None = 2000) -> NetworkPage:
    """Draw the interactive network. A notebook shows it; `grncore.save` writes it as .html.

    Parameters
    ----------
    network : Network
        Prior, new and removed edges get different colours.
    top : int or None, default 2000
        How many of the best edges are drawn.

    Returns
    -------
    NetworkPage
        Its ``html`` is a page that works offline.

    Examples
    --------
    >>> page = grncore.plot.network(grncore.infer(grncore.load_example("tiny")), top=10)
    """
    return NetworkPage(network_page(network.top(top)).decode())


def relatives(network: Network, gold: Prior, *, exclude: Prior | None = None) -> go.Figure:
    """Draw the pie of wrong edges, by what each one's regulator really is to its target.

    Parameters
    ----------
    network : Network
        Cut it first, with `Network.top`.
    gold : Prior
        The true edges.
    exclude : Prior, optional
        Edges to leave out, such as the network's prior.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> figure = grncore.plot.relatives(grncore.infer(study).top(200), study.gold)
    """
    return scores.relatives_pie(evaluate.wrong_edges(network, gold, exclude))


def radar(comparison: NetworkComparison) -> go.Figure:
    """Draw each network's scores as changes from the first network's. Outward is better.

    All spokes have one scale, the times better, and give the first and the last one's values.

    Parameters
    ----------
    comparison : NetworkComparison
        From `compare_networks`, with a gold standard.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> normal = grncore.infer(study, use_prior=False).top(200)
    >>> both = {"Normal": normal, "Advanced": grncore.refine(normal, study.prior)}
    >>> figure = grncore.plot.radar(grncore.compare_networks(both, study.gold))
    """
    names = list(scored := _scored(comparison).scores)
    return scores.score_radar(scored, names[0], names[-1], height=400)


def precision_recall(comparison: NetworkComparison) -> go.Figure:
    """Draw each network's precision against its recall.

    Parameters
    ----------
    comparison : NetworkComparison
        From `compare_networks`, with a gold standard.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> compared = grncore.compare_networks({"Learned": grncore.infer(study)}, study.gold)
    >>> figure = grncore.plot.precision_recall(compared)
    """
    return scores.precision_recall(_scored(comparison).curves)


def roc(comparison: NetworkComparison) -> go.Figure:
    """Draw each network's recall against its false positive rate.

    Parameters
    ----------
    comparison : NetworkComparison
        From `compare_networks`, with a gold standard.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> compared = grncore.compare_networks({"Learned": grncore.infer(study)}, study.gold)
    >>> figure = grncore.plot.roc(compared)
    """
    return scores.roc(_scored(comparison).curves)


def hold_out(result: HoldOut, *, scope: str = "annotated", measure: str = "aupr") -> go.Figure:
    """Draw a hold-out's result beside its controls.

    Parameters
    ----------
    result : HoldOut
        From `grncore.hold_out`.
    scope : {"annotated", "all genes"}, default "annotated"
        Whether pairs into the genes that the prior covers are scored, or into all genes.
    measure : {"aupr", "aupr_by_regulator", "auroc"}, default "aupr"
        What the bars show.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> result = grncore.hold_out(grncore.load_example("small"), method="clr", repeats=2)
    >>> figure = grncore.plot.hold_out(result)
    """
    check_choice("scope", scope, evaluate.SCOPES)
    check_known("measure", measure, evaluate.MEASURES)
    return evaluation.hold_out_figure(result, scope, measure)


def weight_curve(result: WeightCurve) -> go.Figure:
    """Draw how well hidden prior edges are found at each weight of the prior.

    Parameters
    ----------
    result : WeightCurve
        From `suggest_weight`.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> result = grncore.suggest_weight(grncore.load_example("tiny"), bootstraps=2)
    >>> figure = grncore.plot.weight_curve(result)
    """
    return evaluation.weight_figure(result)


def audit(result: Audit) -> go.Figure:
    """Draw a histogram of the data's support for the prior's edges.

    Parameters
    ----------
    result : Audit
        From `grncore.audit`.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = grncore.plot.audit(grncore.audit(grncore.load_example("small")))
    """
    return evaluation.support_figure(result)


def edge(study: Study, regulator: str, target: str) -> go.Figure:
    """Draw a target's expression against its regulator's, with a point for each sample.

    Parameters
    ----------
    study : Study
        It gives the expression data.
    regulator, target : str
        Two measured genes.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = grncore.plot.edge(grncore.load_example("small"), "TF01", "G085")
    """
    dataset = need_dataset(study)
    if absent := [gene for gene in (regulator, target) if gene not in dataset.genes]:
        raise InputError(f"These genes are not measured: {name_some(absent)}.")
    return expression_plot(dataset, regulator, target)


def samples(study: Study) -> go.Figure:
    """Draw the samples on their first two principal components, with outliers named.

    Parameters
    ----------
    study : Study
        It gives the expression data.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = grncore.plot.samples(grncore.load_example("small"))
    """
    return sample_pca(need_dataset(study))


def response(table: DataFrame) -> go.Figure:
    """Draw the genes that are predicted to change most.

    Parameters
    ----------
    table : DataFrame
        From `predict_response`.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> table = grncore.predict_response(study, grncore.infer(study).top(150), "TF01")
    >>> figure = grncore.plot.response(table)
    """
    return response_bars(table)


def experiment(result: ExperimentResult) -> Mapping[str, go.Figure]:
    """Draw the figures of one of the papers' studies.

    Parameters
    ----------
    result : ExperimentResult
        From `grncore.experiment`.

    Returns
    -------
    dict of plotly.graph_objects.Figure
        By title.

    Examples
    --------
    >>> result = grncore.experiment("relatives", grncore.load_example("small"), methods=["clr"])
    >>> figures = grncore.plot.experiment(result)
    """
    return experiments.experiment_figures(result)


def _scored(comparison: NetworkComparison) -> NetworkComparison:
    if not comparison.scores:
        raise InputError("This figure needs scores. Give compare_networks a gold standard.")
    return comparison
