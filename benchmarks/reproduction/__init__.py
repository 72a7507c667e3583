"""The sections of docs/reproduction.md. Each is a function that yields blocks of Markdown."""


def beside(ours: str, published: object) -> str:
    """Our figure, with the published one in brackets if there is one."""
    return ours if published is None else f"{ours} ({published})"
