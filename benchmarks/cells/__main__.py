"""Single cells: accuracy, 100,000 and a million cells, and GRNBoost2. It writes up to 17 GB."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.cells import accuracy, peer, scale
from benchmarks.process import apart

PARTS = ("accuracy", "atlas", "grnboost2", "million")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.cells", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--keep", type=Path, help="where to keep the 100,000 cells between runs")
    given = parser.parse_args()
    parts = given.parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if "accuracy" in parts:
        accuracy.accuracy()
    if "atlas" in parts:
        with tempfile.TemporaryDirectory() as folder:
            path = given.keep or Path(folder, "atlas.h5ad")
            if not path.exists():
                apart(scale.write_cells, path, *scale.ATLAS)
            scale.atlas(path)
    if "grnboost2" in parts:
        peer.grnboost2()
    if "million" in parts:
        scale.million()


if __name__ == "__main__":
    main()
