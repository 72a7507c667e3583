"""A design laid over the samples: each one's group, unit, stratum and covariates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from grncore.model import Design, InputError, Notice, Samples
from grncore.model.arrays import Array, positions
from grncore.model.design import MOST_GROUPS, REST
from grncore.model.labels import BLANK, as_labels, column, group_labels
from grncore.model.messages import counted
from grncore.read.vocabulary import sample_kind

MOST_NUMBERED_LEVELS = 12  # a column of so few whole numbers holds labels, not a measurement


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` has each sample's place in `names`, or -1 for a sample that is left out.

    `reference` is a place in `names`, or None to set each group against the rest.
    """

    names: tuple[str, ...]
    codes: Array
    reference: int | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def against(self) -> str:
        return REST if self.reference is None else self.names[self.reference]

    def members(self, name: str) -> Array:
        return np.asarray(self.codes == self.names.index(name))


def make_groups(samples: Samples, title: str, reference: str | None = None) -> Groups:
    """Samples without a label are left out, unless they are the reference or the only others."""
    labels, notices = group_labels(samples, title)
    names = [name for name in labels.categories if name != BLANK]
    if blanks := int((labels == BLANK).sum()):
        if reference == BLANK or len(names) == 1:
            names.append(BLANK)
        else:
            notices.append(Notice(f"Left out {counted(blanks, 'sample')} with no {title}."))
    if not names:
        raise InputError(f"No sample has a {title}.")
    codes = positions(labels.categories, names)[labels.codes]
    place = None if reference is None else names.index(reference)
    return Groups(tuple(names), codes, place, tuple(notices))


def unit_codes(samples: Samples, design: Design) -> Array:
    """A number for each sample's unit. A sample that has none is a unit by itself."""
    alone = np.arange(len(samples))
    if design.unit is None:
        return alone
    labels = as_labels(column(samples, design.unit))
    return np.where(labels == BLANK, len(labels.categories) + alone, labels.codes)


def is_measurement(values: pd.Series) -> bool:
    """Whether a covariate acts by its size, as an age does, and not by its label."""
    if values.dtype.kind not in "iuf":
        return False
    if sample_kind(str(values.name)) in ("batch", "technical", "subject", "replicate", "cell type"):
        return False
    distinct = values.dropna().unique()
    return len(distinct) > min(MOST_NUMBERED_LEVELS, len(values) / 2) or bool((distinct % 1).any())


def covariate_basis(values: pd.Series) -> Array:
    """Orthonormal columns about zero that span a covariate. A missing value is a level too."""
    if is_measurement(values):
        numbers = values.astype(float).where(np.isfinite)
        scaled = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
        columns = np.column_stack([scaled, numbers.isna()])
    else:
        codes = pd.factorize(values, use_na_sentinel=False)[0]
        if codes.max() >= MOST_GROUPS:
            raise InputError(
                f"{values.name} has {codes.max() + 1:,} labels, and at most {MOST_GROUPS} can be "
                "allowed for. If they are donors, name the column as the unit."
            )
        columns = np.eye(codes.max() + 1)[codes]
    columns = columns - columns.mean(axis=0)
    sizes, directions = np.linalg.eigh(columns.T @ columns)
    return columns @ (directions[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6]))


def confounded(covariate: str, compared: str) -> Notice:
    text = (
        f"{compared} cannot be told apart from {covariate}: they change together. Any difference "
        f"may come from {covariate}."
    )
    return Notice(text, warning=True)
