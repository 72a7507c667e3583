"""Reading a witness, which is a relative's path as text: "recA ← lexA → uvrA"."""

import re

from grncore.refinement.relatives import ARROWS, RELATIVES


def _split(witness: str) -> tuple[list[str], list[str]]:
    """The genes, and the arrows between them."""
    parts = re.split(f"({'|'.join(ARROWS.values())})", witness)
    return parts[::2], parts[1::2]


def path_edges(witness: str) -> list[tuple[str, str]]:
    """The regulator and the target of each step."""
    genes, arrows = _split(witness)
    steps = zip(genes, arrows, genes[1:], strict=False)
    return [(end, start) if arrow == ARROWS["U"] else (start, end) for start, arrow, end in steps]


def explain_path(relative: str, witness: str) -> str:
    """A witness in plain words, such as "Both are targets of lexA."; "" if there is none."""
    if not witness:
        return ""
    target, *between, regulator = _split(witness)[0]
    steps = RELATIVES.get(relative, "U")
    if steps == "UD":
        return f"Both are targets of {between[0]}."
    if "U" in steps and "D" in steps:
        source = between[min(steps.count("U"), len(between)) - 1]
        return f"Both are downstream of {source}: {witness}."
    route = f", through {' and '.join(between if 'D' in steps else between[::-1])}" * bool(between)
    if "D" in steps:
        return f"The known direction is the opposite: {target} regulates {regulator}{route}."
    return f"{regulator} is known to act on {target}{route}."
