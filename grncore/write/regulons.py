"""Regulons as GMT."""

import re
from collections.abc import Mapping

import pandas as pd

from grncore.read.names import NEEDS_APOSTROPHE


def gmt_bytes(regulons: pd.DataFrame, symbols: Mapping[str, str]) -> bytes:
    """A line for each regulator: its name, a description, and its targets in the table's order."""

    def field(name: str) -> str:
        return re.sub("^" + NEEDS_APOSTROPHE, r"'\g<0>", " ".join(name.split()))

    lines = []
    for regulator, targets in regulons.groupby("regulator", sort=False)["target"]:
        about = f"{len(targets)} targets"
        if str(regulator) in symbols:
            about += f" of {symbols[str(regulator)]}"
        lines.append("\t".join(map(field, [str(regulator), about, *targets])) + "\n")
    return "".join(lines).encode()
