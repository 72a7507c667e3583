"""The sections of docs/reproduction.md. Each is a function that yields blocks of Markdown."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def beside(ours: str, published: object) -> str:
    """Our figure, with the published one in brackets if there is one."""
    return ours if published is None else f"{ours} ({published})"
