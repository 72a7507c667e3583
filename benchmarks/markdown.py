"""Tables in Markdown."""

from collections.abc import Iterable, Sequence


def row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(header: Sequence[str], rows: Iterable[Iterable[object]] = ()) -> str:
    return "\n".join(map(row, [header, ["---"] * len(header), *rows]))


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Each row is printed as soon as it has been measured."""
    print(table(header), flush=True)
    for cells in rows:
        print(row(cells), flush=True)
    print()
