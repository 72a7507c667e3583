"""What `grncore.activities` returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from grncore.analysis.activities.answer import LEADING, answer, evidence, leaders, verbs
from grncore.analysis.activities.curves import activity_curves
from grncore.model import Dataset, Design, InputError, Notice, Prior, name_some
from grncore.model.arrays import Array, positions
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.labels import Labels
from grncore.model.messages import counted
from grncore.model.pairs import PAIR
from grncore.numerics.rows import by_rows
from grncore.read.names import clean_name, number_repeats

OBSM_KEY = "activities"


@dataclass(frozen=True, eq=False, repr=False)
class Activities:
    """How active each regulator is in each sample. `grncore.activities` makes it.

    Parameters
    ----------
    scores : pandas.DataFrame
        Regulators × samples, or × contrasts. Higher is more active, on one scale for all.
    regulons : pandas.DataFrame
        A row for each edge: regulator, target, weight (signed; its size averages 1 in a regulon),
        prior_sign, and the correlation of the target with the activity that the others give.
    effects : pandas.DataFrame, optional
        A row for each regulator and comparison, with the strongest evidence first: group, effect
        (the change in activity), p, fdr, comparison, targets, and the drivers, which add most to
        the effect. A design adds t, reference, replicates, and explained_by: a stronger regulator
        whose targets account for the change. Strata add within, and a trend its shape.
    dataset : Dataset, optional
        The expression data, unless the activities are those of contrasts.
    notices : tuple of Notice
        What was decided or left out.
    design : Design, optional
        What was compared, and how.
    changes : pandas.DataFrame, optional
        Genes × comparisons: each gene's change in RNA.
    symbols : dict of str to str, optional
        The symbols of the genes that go by an id.

    Examples
    --------
    >>> grncore.activities(grncore.load_example("small"))
    <Activities: 15 regulators × 120 samples>
    """

    scores: pd.DataFrame
    regulons: pd.DataFrame
    effects: pd.DataFrame | None = None
    dataset: Dataset | None = None
    notices: tuple[Notice, ...] = ()
    design: Design | None = None
    changes: pd.DataFrame | None = None
    symbols: Mapping[str, str] = field(default_factory=dict)
    prior: Prior | None = None  # what the regulons were made from
    correction: float = 1.0
    made_by: str = ""  # which data and settings, for the file that it is saved in
    _gene_factors: Array | None = field(default=None, kw_only=True)  # what scaled each gene

    def __repr__(self) -> str:
        regulators, columns = self.scores.shape
        across = counted(columns, "contrast" if self.dataset is None else "sample")
        if self.design is not None:
            across += f", with effects for {counted(len(self.comparisons), 'comparison')}"
        return f"<Activities: {counted(regulators, 'regulator')} × {across}>"

    @property
    def table(self) -> pd.DataFrame:
        """What `grncore.save` writes: the effects if there are any, or else the scores."""
        if self.effects is not None:
            return self.effects
        names = self.named(self.scores.index.to_frame(index=False))
        return pd.concat([names, self.scores.reset_index(drop=True)], axis=1)

    @property
    def comparisons(self) -> list[str]:
        """What was compared, with the strongest evidence first."""
        return [] if self.effects is None else self.effects["comparison"].unique().tolist()

    @property
    def sentence(self) -> str:
        """The design in words."""
        if self.dataset is None:
            return f"Scores {name_some(self.comparisons)} by the genes' own results."
        if self.design is None:
            return f"Scores each of {counted(self.scores.shape[1], 'sample')}, and tests nothing."
        return self.design.describe(self.dataset)

    @property
    def answer(self) -> str:
        """The leading regulators in words, with a line for each comparison."""
        if self.effects is None:
            varied = map(self.label, self.ranking()["regulator"].head(LEADING))
            return f"The activities that vary most are those of {', '.join(varied)}."
        return answer(self._for_wording(self.effects))

    def leaders(self, comparison: str | None = None) -> str:
        """One comparison's leading regulators, in words."""
        return leaders(self._for_wording(self.comparison(comparison)))

    def describe(self, regulator: str, comparison: str | None = None) -> str:
        """One regulator's effect and FDR, in words."""
        table = self._for_wording(self.comparison(comparison))
        return evidence(table[table["regulator"] == self.regulator_id(regulator)])

    def directions(self, effects: pd.DataFrame) -> Array:
        """A verb for each of these rows of `effects`: rises, falls, peaks and so on."""
        return verbs(self._for_wording(effects))

    def _for_wording(self, effects: pd.DataFrame) -> pd.DataFrame:
        signed = self.regulons["regulator"][self.regulons["prior_sign"] != 0].unique()
        interaction = self.design is not None and self.design.interaction is not None
        return effects.assign(signed=effects["regulator"].isin(signed), interaction=interaction)

    def label(self, gene: str) -> str:
        return self.symbols.get(gene, gene)

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with a symbol after each regulator's and target's id, where they differ."""
        table = table.copy(deep=False)
        for end in table.columns.intersection(PAIR):
            ids = table[end].astype(object)
            if (symbols := ids.map(self.symbols)).notna().any():
                table.insert(list(table).index(end) + 1, f"{end}_symbol", symbols.fillna(ids))
        return table

    def comparison(self, name: str | None = None) -> pd.DataFrame:
        """One comparison's rows of `effects`: by its name, or by a group or stratum's."""
        effects = self.effects
        if effects is None:
            raise InputError("This needs activities that were computed with groups or a trend.")
        fitting = self.comparisons[:1]
        if name is not None:
            is_named = effects.filter(["comparison", "group", "within"]) == str(name)
            fitting = effects["comparison"][is_named.any(axis=1)].unique().tolist()
        if len(fitting) != 1:
            cause = f"{name!r} is in several comparisons" if fitting else f"There is no {name!r}"
            offered = name_some(map(repr, fitting or self.comparisons), 20)
            raise InputError(f"{cause}. Choose one of {offered}.")
        return effects[effects["comparison"] == fitting[0]]

    def ranking(self, group: str | None = None) -> pd.DataFrame:
        """The regulators in order, from the most raised in a group to the most lowered.

        Parameters
        ----------
        group : str, optional
            A group or comparison or, without any, a sample. By default, the comparison with the
            strongest evidence; samples without groups are ranked by how much each activity varies.

        Returns
        -------
        pandas.DataFrame
            The columns begin with rank and regulator.

        Examples
        --------
        >>> found = grncore.activities(grncore.load_example("bsubtilis"), groups="treatment")
        >>> found.ranking("mitomycin")["regulator"].iloc[-1]  # a repressor, which DNA damage lifts
        'lexA'
        """
        scores, targets = self.scores, self.regulons.groupby("regulator").size()
        if self.effects is not None:
            table = self.comparison(group).set_index("regulator")
        elif group is not None or self.dataset is None:
            table = pd.DataFrame({"activity": scores[_known(group, scores.columns)]})
        else:
            values, names = scores.to_numpy(), scores.columns  # pandas would make copies
            spread = by_rows(values, lambda block: block.std(axis=1, ddof=1, dtype=float))
            ends = {"highest": names[values.argmax(axis=1)], "lowest": names[values.argmin(axis=1)]}
            table = pd.DataFrame({"spread": spread.astype(values.dtype), **ends}, scores.index)
        by = table.columns.intersection(["effect", "activity", "spread"])[0]
        table = table.assign(targets=targets).sort_values(by, ascending=False, kind="stable")
        table = table.reset_index() if self.effects is not None else self.named(table.reset_index())
        return table.set_axis(range(1, len(table) + 1)).reset_index(names="rank")

    def regulon(self, regulator: str) -> pd.DataFrame:
        """One regulator's targets, strongest first.

        Parameters
        ----------
        regulator : str
            Its name or symbol.

        Returns
        -------
        pandas.DataFrame
            Its rows of ``regulons``.

        Examples
        --------
        >>> found = grncore.activities(grncore.load_example("tiny"))
        >>> list(found.regulon("tfE").columns)
        ['regulator', 'target', 'weight', 'prior_sign', 'correlation']
        """
        own = self.regulons["regulator"] == self.regulator_id(regulator)
        return self.regulons[own].reset_index(drop=True)

    def regulator_id(self, name: str) -> str:
        """The row of `scores` that has this id or symbol."""
        ids = {self.label(regulator): regulator for regulator in self.scores.index}
        if name not in self.scores.index and name not in ids:
            raise InputError(f"{name!r} has no activity. The regulators are {name_some(ids)}.")
        return name if name in self.scores.index else ids[name]

    def curves(self, *, time: Labels | None = None, groups: Labels | None = None) -> pd.DataFrame:
        """The mean activities at each time.

        Parameters
        ----------
        time : str or pandas.Series, optional
            A column of numbers, such as a pseudotime. By default, the times of the time series.
        groups : str, dict or pandas.Series, optional
            Gives each group a curve. By default, each time series has one.

        Returns
        -------
        pandas.DataFrame
            The columns are regulator, group, time, activity, activity_sd and samples.

        Examples
        --------
        >>> curves = grncore.activities(grncore.load_example("small")).curves()
        >>> list(curves.columns[:4])
        ['regulator', 'group', 'time', 'activity']
        """
        return activity_curves(self.scores, dataset_of(self).samples, time, groups)

    def to_decoupler(self) -> pd.DataFrame:
        """The regulons as decoupler's ``net``.

        Returns
        -------
        pandas.DataFrame
            The columns are source, target and weight. Where genes go by ids, source_symbol and
            target_symbol follow.

        Examples
        --------
        >>> list(grncore.activities(grncore.load_example("small")).to_decoupler().columns)
        ['source', 'target', 'weight']
        """
        named = self.named(self.regulons)
        net = named.filter([*PAIR, "weight", "regulator_symbol", "target_symbol"])
        return net.rename(columns={"regulator": "source", "regulator_symbol": "source_symbol"})

    def to_anndata(self, cells: Any = None) -> Any:
        """AnnData with the activities as a DataFrame in ``obsm["activities"]``.

        Parameters
        ----------
        cells : AnnData, optional
            Your own object. Its copy keeps all that it holds, in its order; a cell that has no
            activities gets NaN. By default, one is made from the data as they were prepared.

        Returns
        -------
        AnnData
            Its ``uns`` also has "regulons" and, with groups, "activity_effects".

        Examples
        --------
        >>> cells = grncore.activities(grncore.load_example("small")).to_anndata()
        >>> cells.obsm["activities"].shape
        (120, 15)
        """
        cells = as_anndata(dataset_of(self)) if cells is None else cells.copy()
        cells.obsm[OBSM_KEY] = pd.DataFrame(dict(by_cell(self, cells.obs_names)), cells.obs_names)
        cells.uns.update(uns_tables(self))
        return cells


def by_cell(activities: Activities, cells: pd.Index) -> Iterator[tuple[str, Array]]:
    """Each regulator's column in AnnData: its title, and its activity in these cells or NaN."""
    scores, names = activities.scores, number_repeats(clean_name(str(name)) for name in cells)
    places = positions(names, scores.columns)
    if (absent := places < 0).all():
        raise InputError(
            f"These cells are named like {name_some(names)}, but the activities are those of "
            f"{name_some(scores.columns)}."
        )
    for title, row in zip(_storable(scores.index), scores.to_numpy(), strict=True):
        yield title, np.where(absent, np.float32("nan"), row[places])


def uns_tables(activities: Activities) -> dict[str, pd.DataFrame]:
    tables = {"regulons": activities.regulons, "activity_effects": activities.effects}
    return {name: table.copy() for name, table in tables.items() if table is not None}


def _known(name: str | None, names: Any) -> str:
    if name is not None and str(name) not in list(names):
        raise InputError(f"There is no {name!r} to rank by, only {name_some(names, 20)}.")
    return str(names[0] if name is None else name)


def dataset_of(activities: Activities) -> Dataset:
    if activities.dataset is None:
        raise InputError("This needs samples, and a table of contrasts has none.")
    return activities.dataset


def as_anndata(dataset: Dataset) -> Any:
    try:
        from anndata import AnnData
    except ImportError:
        raise InputError("Writing AnnData needs anndata: pip install anndata") from None

    def annotations(table: pd.DataFrame) -> pd.DataFrame:
        texts = table.select_dtypes(["object", "string"]).columns
        table[texts] = table[texts].astype("string").fillna("").astype(object)
        return table.set_axis(_storable(table.columns), axis=1).rename_axis(None)

    obs, var = annotations(dataset.sample_table), annotations(dataset.gene_table)
    embeddings = {name: np.array(points) for name, points in dataset.samples.embeddings.items()}
    matrix = None if isinstance(dataset.values, DiskMatrix) else dataset.values.T.copy()
    return AnnData(matrix, obs=obs, var=var, obsm=embeddings)


def _storable(names: pd.Index) -> list[str]:
    """HDF5 reads a slash in a column's name as a folder."""
    return number_repeats(str(name).replace("/", "_") for name in names)
