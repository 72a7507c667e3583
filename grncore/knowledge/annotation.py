"""What a data set's genes are: their symbols, their descriptions, and which are regulators."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from grncore.knowledge.genes import Catalogue, catalogue
from grncore.model import Contrasts, Dataset
from grncore.model.arrays import Array, digest
from grncore.runtime.cache import SHARED_CACHE

GENE_COLUMNS = ("regulator", "target", "gene")
ANNOTATED_ID = "annotated_id"
_NAMES: WeakKeyDictionary[Dataset | Contrasts, pd.DataFrame] = WeakKeyDictionary()


def file_column(dataset: Dataset | Contrasts, column: str) -> pd.Series:
    """The symbols or descriptions that came in the user's file, with "" where there is none."""
    table = dataset.gene_table
    if column not in table:
        return pd.Series("", table.index, object)
    return table[column].astype("string").fillna("").astype(object)


def catalogue_rows(dataset: Dataset | Contrasts) -> Array:
    """Each gene's row in its organism's catalogue, by its id or else by the file's own symbol."""
    assert dataset.organism is not None
    known, symbols = catalogue(dataset.organism), file_column(dataset, "symbol").tolist()

    def identify() -> Array:
        rows = known.identify(dataset.genes)
        if any(symbols):
            second = known.identify(symbols)
            rows = np.where((rows >= 0) | np.isin(second, rows), rows, second)
        return rows

    key = ("catalogue rows", dataset.organism, digest(dataset.genes, symbols))
    return SHARED_CACHE.get_or_compute(key, identify)


def own_catalogue(dataset: Dataset | Contrasts) -> Catalogue | None:
    """The measured genes under the names that the user's files give them, if they give others."""
    symbols, ids = file_column(dataset, "symbol"), file_column(dataset, ANNOTATED_ID)
    if not any(symbols):
        return None
    known_as = list(map(list, zip(dataset.genes, ids, strict=True)))
    return Catalogue.of(pd.DataFrame({"symbol": symbols.to_numpy(), "ids": known_as}))


def organism_regulators(dataset: Dataset) -> set[str]:
    """The measured genes that the organism's annotation calls transcription factors."""
    if dataset.organism is None:
        return set()
    rows = catalogue_rows(dataset)
    listed = catalogue(dataset.organism).genes["regulator"].to_numpy()[rows] & (rows >= 0)
    return {dataset.genes[row] for row in np.flatnonzero(listed)}


def gene_names(dataset: Dataset | Contrasts) -> pd.DataFrame:
    """Each gene's `symbol` and `description`, by its id. What the user's file says comes first.

    A gene with no known symbol has its id as one.
    """
    if dataset not in _NAMES:  # the app asks several times for each move of a slider
        _NAMES[dataset] = _look_up_names(dataset)
    return _NAMES[dataset].copy()


def _look_up_names(dataset: Dataset | Contrasts) -> pd.DataFrame:
    table = pd.DataFrame({name: file_column(dataset, name) for name in ("symbol", "description")})
    if dataset.organism is not None:
        known = catalogue(dataset.organism).genes.reindex(catalogue_rows(dataset))
        table = table.where(table != "", known[table.columns].fillna("").set_axis(table.index))
    return table.assign(symbol=table["symbol"].where(table["symbol"] != "", table.index))


def gene_labels(dataset: Dataset | Contrasts | None) -> dict[str, str]:
    """What to show in place of an id, for the genes whose symbol is another name.

    Genes that share a symbol keep their ids beside it, so that no two labels are the same.
    """
    if dataset is None:
        return {}
    symbols = gene_names(dataset)["symbol"]
    labels = symbols.where(~symbols.duplicated(keep=False), symbols + " (" + symbols.index + ")")
    return labels[symbols.str.casefold() != symbols.index.str.casefold()].to_dict()


def with_gene_names(table: pd.DataFrame, dataset: Dataset | Contrasts | None) -> pd.DataFrame:
    """The table with, at its end, a symbol and a description for each of its GENE_COLUMNS.

    Symbols are left out if all are the ids themselves, and descriptions if none is known.
    """
    if dataset is None:
        return table
    names, added = gene_names(dataset), {}
    ends = [column for column in GENE_COLUMNS if column in table]
    if (names["symbol"] != names.index).any():
        for end in ends:
            ids = table[end].astype(object)
            added[f"{end}_symbol"] = ids.map(names["symbol"]).fillna(ids)
    if (names["description"] != "").any():
        for end in ends:
            added[f"{end}_description"] = (
                table[end].astype(object).map(names["description"]).fillna("")
            )
    return table.assign(**added)
