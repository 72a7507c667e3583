"""Extracts JASPAR's CORE motifs from the database in its makers' package, pyjaspar.

Run as: python -m scripts.jaspar path/to/pyjaspar/data/JASPAR2026.sqlite
"""

import sqlite3
import sys
from contextlib import closing

import pandas as pd

from grncore.sequence.motifs import JASPAR_FILE

# Outside the vertebrates, one symbol means different genes in different species.
SETS_BY_GROUP = {"vertebrates": "vertebrates", "insects": "fly", "nematodes": "worm"}
SETS_BY_SPECIES = {
    "4932": "yeast",
    "559292": "yeast",
    "4896": "pombe",
    "5141": "neurospora",
    "7719": "ciona",
    "3702": "arabidopsis",
    "4577": "maize",
    "4081": "tomato",
    "3847": "soybean",
    "3483": "hemp",
    "39947": "rice",
    "4530": "rice",
}
_MOTIFS = """
    select MATRIX.ID as key, BASE_ID || '.' || max(VERSION) as id, NAME as name, VAL as taxon,
        (select TAX_ID from MATRIX_SPECIES where MATRIX_SPECIES.ID = MATRIX.ID) as species
    from MATRIX join MATRIX_ANNOTATION using (ID)
    where COLLECTION = 'CORE' and TAG = 'tax_group' group by BASE_ID order by BASE_ID
"""


def main(database: str) -> None:
    with closing(sqlite3.connect(database)) as connection:
        motifs = pd.read_sql(_MOTIFS, connection)
        cells = pd.read_sql("select ID, val from MATRIX_DATA order by ID, col, row", connection)
    motifs["counts"] = motifs["key"].map(cells.groupby("ID")["val"].agg(list))
    species = motifs["species"].map(SETS_BY_SPECIES)
    motifs["set"] = motifs["taxon"].map(SETS_BY_GROUP).fillna(species)
    motifs["set"] = motifs["set"].fillna("other-" + motifs["taxon"])
    motifs[["set", "id", "name", "counts"]].to_parquet(JASPAR_FILE, compression="zstd", index=False)
    print(motifs["set"].value_counts().to_string())


if __name__ == "__main__":
    main(sys.argv[1])
