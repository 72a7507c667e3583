"""Time, peak memory and accuracy of our methods beside their peers, as a Markdown table."""

import argparse
import math

from joblib import cpu_count

from benchmarks.cases import CASES
from benchmarks.datasets import public_folder
from benchmarks.markdown import print_table
from benchmarks.measure import COLUMNS, LEGEND, case_rows
from grncore.model import InputError


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--cores", type=int, default=cpu_count(), help="for us and for the peers")
    parser.add_argument(
        "--sample", type=float, default=1, help="multiplies the number of genes that peers run on"
    )
    parser.add_argument("--whole", action="store_true", help="run the peers on all genes (hours)")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"There is no case {unknown[0]!r}. The cases are {', '.join(CASES)}.")
    if not (options.cores >= 1 and options.sample > 0):
        parser.error("--cores and --sample must be above 0.")
    try:
        public_folder()
    except InputError as error:
        parser.error(str(error))

    names, sample = options.cases or CASES, math.inf if options.whole else options.sample
    print_table(COLUMNS, (row for name in names for row in case_rows(name, options.cores, sample)))
    print(f"Cores: {options.cores}. {LEGEND}")


if __name__ == "__main__":
    main()
