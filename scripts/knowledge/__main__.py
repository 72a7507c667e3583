"""python -m scripts.knowledge FOLDER, where FOLDER holds the packages that the README names."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from grncore.knowledge.genes import name_table
from grncore.knowledge.keys import checksums, name_key
from grncore.knowledge.organisms import DATA, ORGANISMS, Organism
from scripts.knowledge import animals, mammals, microbes
from scripts.knowledge.ontology import Ontology
from scripts.knowledge.packages import Packages

# Frog, chicken, platypus, dog, cat, horse, pig, cow, opossum and lizard. Apes and monkeys use
# nearly all human symbols, and are told apart by their own genes alone.
OTHER_VERTEBRATES = (8364, 9031, 9258, 9615, 9685, 9796, 9823, 9913, 13616, 28377)


def write(table: pd.DataFrame, name: str) -> None:
    table.to_parquet(
        DATA / f"{name}.parquet", index=False, compression="zstd", compression_level=19
    )


def shared_keys(
    organism: Organism, tables: dict[str, pd.DataFrame], packages: Packages
) -> set[str]:
    """The names that a near relative could have too."""
    genes = tables[organism.name]
    if (
        organism.relative is None
    ):  # its relatives are not listed, so only its ids are surely its own
        return set(name_table(genes)["key"]) - set(genes["ids"].explode().dropna().map(name_key))
    others = packages.orthologues()
    others = others[others["taxon_id"].isin(OTHER_VERTEBRATES)]["symbol"].dropna()
    symbols = [
        tables[other.name]["symbol"]
        for other in ORGANISMS.values()
        if other.relative and other != organism
    ]
    return set(pd.concat([others, *symbols]).map(name_key))


def main(folder: str) -> None:
    packages = Packages(Path(folder))
    ontology = Ontology(packages)
    human, ecoli = mammals.human(packages, ontology), microbes.ecoli(packages, ontology)
    tables = {
        "human": human,
        "mouse": mammals.mouse(packages, human),
        "rat": animals.rat(packages, human),
        "zebrafish": animals.zebrafish(packages, ontology, human),
        "fly": animals.fly(packages, human),
        "worm": animals.worm(packages, human),
        "yeast": microbes.yeast(packages, ontology),
        "ecoli": ecoli,
        "bsubtilis": microbes.bsubtilis(packages, ontology, ecoli),
    }
    for organism in ORGANISMS.values():
        genes = tables[organism.name]
        names = name_table(genes)
        columns = ["symbol", "description", "regulator", "go", "orthologue"]
        write(genes.filter(columns), f"{organism.name}_genes")
        write(names, f"{organism.name}_names")
        # A mammal's aliases are so many that they would take in other organisms' symbols.
        telling = names[~names["alias"]] if organism.relative else names
        np.save(DATA / f"{organism.name}_checksums.npy", np.unique(checksums(telling["key"])))
        shared = shared_keys(organism, tables, packages).intersection(telling["key"])
        np.save(DATA / f"{organism.name}_shared.npy", np.unique(checksums(shared)))
    write(ontology.terms, "go")
    (DATA / "LICENSES.txt").write_text(packages.licences() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
