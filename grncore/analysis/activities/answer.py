"""What a table of effects says, in words. Its rows have the strongest evidence first.

The column `signed` says whether the prior knows the sign of any of a regulator's edges, and
`interaction` whether the effect is a difference between two responses.
"""

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.model.messages import counted

FDR = 0.05
LEADING = 5
MOST_LINES = 8
# A response that is missing from a mutant is no fall.
_OF_A_RESPONSE = {"rises": "is higher", "falls": "is lower", "peaks": "differs", "dips": "differs"}


def answer(effects: pd.DataFrame) -> str:
    """A line for each comparison."""
    parts = list(effects.groupby("comparison", sort=False))
    lines = [f"{name}: {leaders(table)}" for name, table in parts[:MOST_LINES]]
    if len(parts) > MOST_LINES:
        lines.append(f"The table has {counted(len(parts) - MOST_LINES, 'more comparison')}.")
    return "\n".join(lines)


def leaders(table: pd.DataFrame) -> str:
    """Of one comparison: "NR3C1 rises (FDR 0.002), RELA falls (FDR 0.01)."."""
    if table["effect"].isna().all():
        return "Not tested."
    if table["p"].isna().all():
        return f"Not tested. By size alone, {', '.join(_changes(table.head(3)))}."
    hits = table[table["fdr"] <= FDR]
    if hits.empty:
        return f"No regulator passes an FDR of {FDR}. Nearest: {_changes(table.head(1))[0]}."
    text = ", ".join(_changes(hits.head(LEADING)))
    if len(hits) > LEADING:
        text += f", and {len(hits) - LEADING} more"
    return f"{text}."


def evidence(rows: pd.DataFrame) -> str:
    """Of one regulator in one comparison, which may have no row for it."""
    if rows["effect"].isna().all():
        return "Not tested."
    row = rows.iloc[0]
    text = f"{row['comparison']}: {_phrases(rows)[0]}, effect {row['effect']:+.2f}"
    if pd.isna(row["fdr"]):
        return f"{text}, not tested."
    text += f", FDR {row['fdr']:.2g}."
    if row["fdr"] <= FDR:
        return text
    if row.get("explained_by"):
        return f"{text} The targets that it shares with {row['explained_by']} account for that."
    return f"{text} That is not significant."


def verbs(table: pd.DataFrame) -> Array:
    plain = pd.Series(np.where(table["effect"] > 0, "rises", "falls"), table.index)
    words = table.get("shape", plain).fillna(plain)
    return words.mask(table["interaction"], words.map(_OF_A_RESPONSE)).to_numpy(object)


def _phrases(table: pd.DataFrame) -> list[str]:
    """Without a known sign, rising targets may as well mean that a repressor is off."""
    names = table.get("regulator_symbol", table["regulator"])
    if table["interaction"].any():
        subjects = names.astype(str).where(table["signed"], "the targets of " + names.astype(str))
        return [
            f"the response of {subject} {verb}"
            for subject, verb in zip(subjects, verbs(table), strict=True)
        ]
    return [
        f"{name} {verb}" if signed or verb[-1] != "s" else f"the targets of {name} {verb[:-1]}"
        for name, verb, signed in zip(names, verbs(table), table["signed"], strict=True)
    ]


def _changes(table: pd.DataFrame) -> list[str]:
    return [
        phrase if np.isnan(fdr) else f"{phrase} (FDR {fdr:.2g})"
        for phrase, fdr in zip(_phrases(table), table["fdr"], strict=True)
    ]
