"""How an experiment was designed: what is compared, and which samples belong together."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from grncore.model.dataset import Dataset
from grncore.model.labels import BLANK, as_label, as_labels, column, group_labels
from grncore.model.messages import InputError, counted, name_some
from grncore.model.samples import Samples

AUTO = "auto"
REST = "rest"
MOST_GROUPS = 500
LEAST_CELLS = 100


def are_cells(dataset: Dataset) -> bool:
    """Bulk counts of every annotated gene are mostly zeros too, but their samples are few."""
    samples = dataset.samples
    return len(samples) >= LEAST_CELLS and bool(dataset.mostly_zeros or samples.embeddings)


@dataclass(frozen=True)
class Design:
    """What is compared, in columns of the sample table. `propose_design` proposes one.

    Parameters
    ----------
    groups : str, optional
        The column whose values are compared. A design has this or a trend.
    reference : str, optional
        The group that the others are compared with. Without it, each is compared with the rest.
    unit : str, optional
        The donor, animal or pair. Its samples or cells in one group count as one replicate, and a
        unit in several groups is compared with itself.
    within : str, optional
        The comparison is made inside each value of this column, such as the cell type.
    interaction : str, optional
        Asks whether the response differs between the values of this column, such as genotypes.
    adjust : tuple of str, optional
        Batches and covariates to allow for.
    trend : str, optional
        A column of doses, times or pseudotimes to test along.

    Examples
    --------
    >>> grncore.Design("treatment", reference="mock", unit="donor")
    Design(groups='treatment', reference='mock', unit='donor')
    """

    groups: str | None = None
    reference: str | None = None
    unit: str | None = None
    within: str | None = None
    interaction: str | None = None
    adjust: tuple[str, ...] = ()
    trend: str | None = None

    def __post_init__(self) -> None:
        adjust = [self.adjust] if isinstance(self.adjust, str) else self.adjust or ()
        object.__setattr__(self, "adjust", tuple(dict.fromkeys(adjust)))
        if self.reference is not None:
            object.__setattr__(self, "reference", as_label(self.reference))
        if self.groups is None and self.trend is None:
            raise InputError("A design needs groups or a trend.")
        if self.groups is not None and self.trend is not None:
            raise InputError(
                f"Give groups or a trend, not both. To follow {self.trend} in each "
                f"{self.groups}, test within {self.groups}."
            )
        if self.trend is not None and self.reference is not None:
            raise InputError("A trend has no reference: it is measured from its lowest value.")
        columns = self.columns
        if repeated := [name for name in columns if columns.count(name) > 1]:
            raise InputError(f"The column {repeated[0]} can play only one part in the design.")

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self.keywords.items() if value)
        return f"Design({', '.join(given)})"

    @property
    def keywords(self) -> dict[str, Any]:
        """The design as keywords of `activities`, which then proposes nothing of its own."""
        return asdict(self)

    @property
    def tested(self) -> str:
        """The column of the groups, or of the trend."""
        return str(self.trend if self.groups is None else self.groups)

    @property
    def columns(self) -> list[str]:
        """Every column that the design reads."""
        named = (self.tested, self.unit, self.within, self.interaction, *self.adjust)
        return [name for name in named if name is not None]

    def check(self, samples: Samples) -> None:
        """Refuse a design that does not fit the sample table."""
        for title in self.columns:
            column(samples, title)
        for name in (self.groups, self.within, self.interaction):
            count = 0 if name is None else len(group_labels(samples, name)[0].categories)
            if count > MOST_GROUPS:
                raise InputError(f"{name} has {count:,} values. At most {MOST_GROUPS} are used.")
            if count == 1 and name != self.within:
                cause = f"All samples have the same {name}, so there is nothing to compare."
                raise InputError(cause)
        if self.groups is not None and self.reference is not None:
            names = group_labels(samples, self.groups)[0].categories
            if self.reference not in names:
                raise InputError(
                    f"{self.groups} has no value {self.reference!r}. It has {name_some(names, 20)}."
                )

    def describe(self, dataset: Dataset) -> str:
        """Say the design in a sentence.

        Parameters
        ----------
        dataset : Dataset
            The samples that it is for.

        Returns
        -------
        str

        Examples
        --------
        >>> dataset = grncore.load_example("bsubtilis").dataset
        >>> grncore.Design("treatment", reference="control").describe(dataset)
        'Compares each treatment with control, over 53 independent samples.'
        """
        table = dataset.sample_table
        if self.groups is None:
            used = table[self.trend].notna().to_numpy()
            text = f"Follows the trend along {self.trend}"
        else:
            labels = group_labels(dataset.samples, self.groups)[0]
            used = (labels != BLANK) | (self.reference == BLANK)
            text = f"Compares {self._sides(labels[used].unique().tolist())}"
        if self.within is not None:
            text += f" within each {self.within}"
        if self.interaction is not None:
            text += f", and asks whether that response depends on {self.interaction}"
        text += f", over {self._replicates(table[used], are_cells(dataset))}"
        if self.adjust:
            text += f", allowing for {' and '.join(self.adjust)}"
        return f"{text}."

    def _sides(self, names: list[str]) -> str:
        others = sorted(name for name in names if name != self.reference)
        if self.reference is None and len(others) == 2:
            return f"{others[0]} and {others[1]} ({self.groups})"
        if len(others) == 1:
            return f"{others[0]} with {self.reference} ({self.groups})"
        return f"each {self.groups} with {self.reference or 'the rest'}"

    def _replicates(self, table: pd.DataFrame, cells: bool) -> str:
        if self.unit is None:
            if cells:
                return f"{counted(len(table), 'cell')}, each taken as a replicate"
            return counted(len(table), "independent sample")
        units, tested = as_labels(table[self.unit]), as_labels(table[self.tested])
        named = pd.DataFrame({"unit": units.codes, "tested": tested.codes})[units != BLANK]
        is_paired = named.drop_duplicates()["unit"].duplicated().any()
        text = counted(len(table), "cell" if cells else "sample")
        how = "paired" if is_paired else "pooled"
        return f"{text} {how} by {self.unit} ({counted(named['unit'].nunique(), 'unit')})"
