"""The figures of the Regulators page, which `grncore.plot` offers."""

from collections.abc import Sequence

import plotly.graph_objects as go

from grncore.analysis.activities.result import Activities, dataset_of
from grncore.model.labels import Labels
from grncore.plots import activities as overview
from grncore.plots import regulator as single
from grncore.plots import regulator_response as response


def activity_heatmap(
    activities: Activities, regulators: Sequence[str] | None = None, *, top: int = 25
) -> go.Figure:
    """Draw regulators × groups, with a dot where the FDR is at most 0.05; or else × samples.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`.
    regulators : list of str, optional
        The rows. By default, those that stand out in each column.
    top : int, default 25
        How many rows are chosen so.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("bsubtilis"), groups="treatment")
    >>> figure = grncore.plot.activity_heatmap(found, top=20)
    """
    return overview.activity_heatmap(activities, regulators, top)


def activity_volcano(activities: Activities, group: str | None = None) -> go.Figure:
    """Draw each regulator's effect in one group against its p-value.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`, with groups or a trend, or of a table of results.
    group : str, optional
        A group or comparison. By default, the one with the strongest evidence.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("bsubtilis"), groups="treatment")
    >>> figure = grncore.plot.activity_volcano(found, "mitomycin")
    """
    return overview.activity_volcano(activities, group)


def activity_by_group(activities: Activities, regulator: str) -> go.Figure:
    """Draw one regulator's activity in each replicate, with those of one unit joined.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`, with groups. With a trend, its curve is drawn.
    regulator : str
        Its name or symbol.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("bsubtilis"), groups="treatment")
    >>> figure = grncore.plot.activity_by_group(found, "lexA")
    """
    return response.activity_by_design(activities, regulator)


def target_changes(
    activities: Activities, regulator: str, group: str | None = None, *, top: int = 30
) -> go.Figure:
    """Draw how a regulator's targets changed, coloured by whether it activates or represses them.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`, with groups or a trend, or of a table of results.
    regulator : str
        Its name or symbol.
    group : str, optional
        A group or comparison. By default, the one with the strongest evidence.
    top : int, default 30
        How many of the most changed targets are drawn.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("bsubtilis"), groups="treatment")
    >>> figure = grncore.plot.target_changes(found, "lexA", "mitomycin")
    """
    return response.target_changes(activities, regulator, group, top)


def activity_embedding(
    activities: Activities,
    regulator: str,
    *,
    embedding: str | None = None,
    groups: Labels | None = None,
) -> go.Figure:
    """Colour the samples on their embedding by one regulator's activity.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`.
    regulator : str
        Its name.
    embedding : str, optional
        A key of the file's ``obsm``, or "PCA". By default, the file's UMAP, its t-SNE, its first
        embedding, or else PCA.
    groups : str, dict or pandas.Series, optional
        Writes each group's name at its middle.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("small"))
    >>> figure = grncore.plot.activity_embedding(found, "TF01")
    """
    dataset = dataset_of(activities)
    name = embedding or single.embedding_names(dataset)[0]
    points = single.embedding_points(dataset, name)
    return single.activity_embedding(activities, regulator, name, points, groups)


def activity_rna(
    activities: Activities, regulator: str, *, groups: Labels | None = None
) -> go.Figure:
    """Draw a regulator's activity against its own RNA, which played no part in it.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`.
    regulator : str
        One whose RNA is measured.
    groups : str, dict or pandas.Series, optional
        Colours the samples.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("small"))
    >>> figure = grncore.plot.activity_rna(found, "TF01")
    """
    return single.activity_against_rna(activities, regulator, groups)


def activity_curves(
    activities: Activities,
    regulators: str | Sequence[str],
    *,
    time: Labels | None = None,
    groups: Labels | None = None,
) -> go.Figure:
    """Draw activities over time, with the standard error of each mean.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`.
    regulators : str or list of str
        Their names.
    time : str or pandas.Series, optional
        A column of numbers, such as a pseudotime. By default, the times of the time series.
    groups : str, dict or pandas.Series, optional
        Gives each group a curve. By default, each time series has one.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = grncore.activities(grncore.load_example("small"))
    >>> figure = grncore.plot.activity_curves(found, ["TF01", "TF02"])
    """
    return overview.activity_curves(activities, regulators, time, groups)


def regulon(activities: Activities, regulator: str, *, top: int = 30) -> go.Figure:
    """Draw the weights of a regulator's targets: above zero if activated, below if repressed.

    Parameters
    ----------
    activities : Activities
        From `grncore.activities`.
    regulator : str
        Its name.
    top : int, default 30
        How many of the strongest targets are drawn.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = grncore.plot.regulon(grncore.activities(grncore.load_example("small")), "TF01")
    """
    return single.regulon_figure(activities, regulator, top)
