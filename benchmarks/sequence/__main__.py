"""Priors built from sequence: accuracy on yeast, E. coli and mouse peaks, and speed."""

import argparse

from benchmarks.sequence import accuracy, speed


def main() -> None:
    parts = {
        "yeast": accuracy.yeast,
        "added": accuracy.added_to_curated,
        "deletions": accuracy.deletions,
        "papers": accuracy.papers,
        "peaks": accuracy.peaks,
        "ecoli": accuracy.ecoli,
        "promoters": lambda: speed.promoters(options.peers),
        "genome": speed.genome,
    }
    parser = argparse.ArgumentParser("python -m benchmarks.sequence", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--peers", nargs="*", choices=speed.PEERS, default=list(speed.PEERS))
    options = parser.parse_args()
    for part in options.parts:
        parts[part]()


if __name__ == "__main__":
    main()
