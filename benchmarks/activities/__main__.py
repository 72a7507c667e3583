"""Regulator activities and group tests, as Markdown tables. decoupler runs if it is installed."""

import argparse
import logging
import warnings

from benchmarks.activities import accuracy, designs, error_rates, signatures, speed
from benchmarks.datasets import public_folder
from grncore.model import InputError

PARTS = {
    "accuracy": accuracy.perturbations,
    "lists": signatures.lists,
    "deletion-lists": signatures.deletion_lists,
    "ablation": signatures.ablation,
    "bystanders": signatures.bystanders,
    "tables": signatures.null_tables,
    "pbmc": accuracy.b_cells,
    "errors": error_rates.regulators,
    "designs": designs.main,
    "edges": error_rates.edges,
    "speed": speed.main,
    "answer": speed.files_to_answer,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.activities", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"There is no part {unknown[0]!r}. The parts are {', '.join(PARTS)}.")
    try:
        public_folder()
    except InputError as error:
        parser.error(str(error))
    logging.getLogger("grncore").setLevel(logging.ERROR)
    warnings.simplefilter("ignore")
    for name in names:
        PARTS[name]()


if __name__ == "__main__":
    main()
