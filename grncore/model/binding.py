"""What a prior built from motifs or peaks knows besides its edges: their kind and their sites."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model.arrays import Array
from grncore.model.messages import InputError
from grncore.model.pairs import PAIR

CURATED, MOTIFS, PEAKS = "curated", "motifs", "peaks"
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)  # quick to copy, and an empty cell stays one
# Further columns of such a prior's edges. They are empty in the rows of other sources.
SITE_COLUMNS = {
    "regulator_symbol": TEXT,
    "target_symbol": TEXT,
    "evidence": TEXT,  # MOTIFS or PEAKS
    "motif": TEXT,
    "site": TEXT,  # the best one, as chrIV:1201-1208(+), counted from 1
    "site_distance": float,  # of its middle from the gene's start; negative is upstream
    "site_sequence": TEXT,  # as the motif reads it
    "other_sites": TEXT,  # the distances of the next best, as [-310 -95]
}
# In a file, the first row of each motif also holds its matrix.
MATRIX_COLUMN = "motif_matrix"
ALIKE_COSINE = 0.6


def matrix_text(matrix: Array) -> str:
    """A motif's positions × ACGT in percent, as 97:1:1:1;0:50:0:50."""
    percent = np.rint(100 * matrix).astype(int)
    return ";".join(":".join(map(str, position)) for position in percent)


def matrices_in(table: pd.DataFrame) -> dict[str, Array]:
    """The motifs whose matrices a table of edges holds as text."""
    if MATRIX_COLUMN not in table or "motif" not in table:
        return {}
    texts = table[MATRIX_COLUMN].astype(TEXT)
    rows = table[texts.notna() & (texts != "")]
    matrices = {}
    for motif, text in zip(rows["motif"], rows[MATRIX_COLUMN], strict=True):
        try:
            percent = np.array([position.split(":") for position in text.split(";")], float)
            matrices[str(motif)] = percent.reshape(len(percent), 4) / 100
        except ValueError:
            raise InputError(f"The {MATRIX_COLUMN} of {motif} is damaged.") from None
    return matrices


def as_written(edges: pd.DataFrame, motifs: Mapping[str, Array]) -> pd.DataFrame:
    """A built prior's edges with the columns of its file, from which it can be read back whole."""
    if "evidence" not in edges or edges["source"].nunique() > 1:
        raise InputError("Only a prior from build_prior is saved as such. Save another's `edges`.")
    table = edges[[*PAIR, "confidence", *SITE_COLUMNS]].rename(columns={"confidence": "score"})
    firsts = table["motif"].drop_duplicates()
    matrices = {row: matrix_text(motifs[name]) for row, name in firsts.items() if name in motifs}
    return table.assign(**{MATRIX_COLUMN: pd.Series(matrices, dtype=TEXT)})


def alike_regulators(edges: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """For each regulator, the others whose graded targets are much the same, most alike first."""
    rows, names = pd.factorize(edges["regulator"])
    columns, targets = pd.factorize(edges["target"])
    shape = len(names), len(targets)
    grades = sparse.csr_array((edges["confidence"].to_numpy(), (rows, columns)), shape=shape)
    products = (grades @ grades.T).toarray()
    lengths = np.sqrt(products.diagonal())
    cosine = products / np.outer(lengths, lengths)
    np.fill_diagonal(cosine, 0)
    alike = {}
    for name, row in zip(names, cosine, strict=True):
        close = np.flatnonzero(row >= ALIKE_COSINE)
        if len(close):
            alike[name] = tuple(names[close[np.argsort(-row[close], kind="stable")]])
    return alike


def with_sites(
    table: pd.DataFrame, sites: pd.DataFrame, alike: Mapping[str, tuple[str, ...]]
) -> pd.DataFrame:
    """A table of edges with each one's best site, and the regulators that it may equally be for."""
    if sites.empty:
        return table
    symbols = sites.drop_duplicates("regulator").set_index("regulator")["regulator_symbol"].dropna()
    sites = sites[sites["regulator"].isin(table["regulator"].unique())]
    best = sites.sort_values("confidence", ascending=False, kind="stable").drop_duplicates(PAIR)
    shown = best.set_index(PAIR)[["site", "site_distance", "site_sequence"]]
    table = table.join(shown, on=PAIR)
    if not alike:
        return table
    named = {
        one: ", ".join(symbols.get(name, name) for name in rest) for one, rest in alike.items()
    }
    return table.assign(alike_motifs=table["regulator"].map(named).where(table["site"].notna()))
