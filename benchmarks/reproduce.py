"""Regenerates docs/reproduction.md: our figures beside the published ones, from the public data."""

import argparse
import sys
import time
from pathlib import Path

from benchmarks.datasets import public_folder
from benchmarks.reproduction import greenfield, nair_chetty, peers, pirgazi
from grncore.model import InputError
from grncore.write import write_file

PAGE = Path(__file__).parents[1] / "docs" / "reproduction.md"
OPENING = """\
# The papers, reproduced

Our figures stand beside the published ones, which are in brackets. `python -m benchmarks.reproduce`
writes this page from the [public data](benchmarks.md#the-data), in a few minutes on two cores.
Settings are the defaults unless a section says otherwise."""


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.reproduce", description=__doc__)
    parser.add_argument("--out", type=Path, default=PAGE, help="where the page is written")
    options = parser.parse_args()
    try:
        public_folder()
    except InputError as error:
        parser.error(str(error))
    blocks = [OPENING]
    for part in (nair_chetty, greenfield, pirgazi, peers):
        started = time.monotonic()
        blocks += part.section()
        print(f"{part.__name__}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    write_file(options.out, ("\n\n".join(blocks) + "\n").encode())


if __name__ == "__main__":
    main()
