"""The reading options of a study as a whole."""

from dataclasses import dataclass

from grncore.knowledge.organisms import AUTO, NONE, get_organism
from grncore.model import InputError
from grncore.model.messages import check_choice

CHOICES = {
    "normalise": ("auto", "counts", "log", "none"),
    "duplicates": ("auto", "mean", "sum", "first"),
    "missing": ("impute", "zero", "drop"),
    "batches": ("auto", "remove", "keep"),
}
NAME_LISTS = ("drop_samples", "keep_samples", "keep_genes")


@dataclass(frozen=True)
class Options:
    """Reading options for the study as a whole. docs/formats.md describes each."""

    normalise: str = "auto"
    duplicates: str = "auto"
    missing: str = "impute"
    batches: str = "auto"
    keep_scales: bool = False
    keep_constant: bool = False
    most_variable: int | None = None
    drop_samples: tuple[str, ...] = ()
    keep_samples: tuple[str, ...] = ()
    keep_genes: tuple[str, ...] = ()
    ignore_time: bool = False
    ignore_perturbations: bool = False
    exact_names: bool = False
    rename_genes: bool | None = None
    regulators_from_prior: bool | None = None
    organism: str = AUTO

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            check_choice(option, getattr(self, option), choices)
        if self.most_variable is not None and self.most_variable < 2:
            cause = f"most_variable must be 2 or more, not {self.most_variable}."
            raise InputError(cause, option="most_variable")
        organism = str(self.organism).lower()  # None turns it off too
        if organism not in (AUTO, NONE):
            organism = get_organism(organism).name
        object.__setattr__(self, "organism", organism)
        for option in NAME_LISTS:
            names = getattr(self, option)
            object.__setattr__(self, option, (names,) if isinstance(names, str) else tuple(names))
