"""The publishers' files of public priors, as tables of regulator, target, sign and confidence.

Each function gives the table, and the release if the file names one. It raises a ValueError for
bytes that are not that publisher's file.
"""

import io
import json
from typing import Any

import numpy as np
import pandas as pd

Parsed = tuple[pd.DataFrame, str | None]
_DOROTHEA_LEVELS = {"A": 1.0, "B": 1 / 2, "C": 1 / 3}  # the weights that decoupler gives them
_TRRUST_SIGNS = {"Activation": 1, "Repression": -1, "Unknown": 0}
_REGULONDB_SIGNS = {"+": 1, "activator": 1, "-": -1, "repressor": -1}
_REGULONDB_LEVELS = {"C": 1.0, "S": 2 / 3, "W": 1 / 3}


def _read(data: bytes, **how: Any) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), **{"sep": "\t", "dtype": str, "na_filter": False, **how})


def _edges(
    regulator: pd.Series, target: pd.Series, sign: Any, confidence: Any = 1.0
) -> pd.DataFrame:
    """A row for each pair. Opposite signs give an unknown one."""
    columns = {"regulator": regulator, "target": target, "sign": sign, "confidence": confidence}
    table = pd.DataFrame(columns)
    if table.empty or table.isna().any(axis=None):
        raise ValueError("rows are missing or incomplete")
    pairs = table.query("regulator != '' and target != ''").groupby(["regulator", "target"])
    signs = np.sign(pairs["sign"].min() + pairs["sign"].max()).astype(int)
    return pd.DataFrame({"sign": signs, "confidence": pairs["confidence"].max()}).reset_index()


def shipped(data: bytes) -> Parsed:
    table = _read(data)
    return _edges(table["regulator"], table["target"], table["sign"].astype(int)), None


def collectri(data: bytes) -> Parsed:
    """Where nothing is known of an edge's sign, CollecTRI writes +1 as "default activation"."""
    table = _read(data, sep=",").reindex(columns=["source", "target", "weight", "sign_decision"])
    sign = np.sign(table["weight"].astype(float))
    known = sign.where(table["sign_decision"] != "default activation", 0)
    return _edges(table["source"], table["target"], known), None


def dorothea(data: bytes) -> Parsed:
    """From OmniPath. An edge that is said both to stimulate and to inhibit has its consensus."""
    ends = ["source_genesymbol", "target_genesymbol"]
    flags = [
        f"{kind}_{way}" for kind in ("is", "consensus") for way in ("stimulation", "inhibition")
    ]
    table = _read(data, usecols=[*ends, *flags, "dorothea_level"])
    up, down, mostly_up, mostly_down = (table[f].isin(["1", "True"]).astype(int) for f in flags)
    sign = (up - down).where(up != down, (mostly_up - mostly_down) * up)
    best = table["dorothea_level"].str.split(";").map(min)
    return _edges(table[ends[0]], table[ends[1]], sign, best.map(_DOROTHEA_LEVELS)), None


def trrust(data: bytes) -> Parsed:
    table = _read(data, header=None, usecols=[0, 1, 2])
    return _edges(table[0], table[1], table[2].map(_TRRUST_SIGNS)), None


def regulondb(data: bytes) -> Parsed:
    """The service's answer holds NetworkRegulatorGene. A complex gives an edge from each gene.

    The columns are the regulator's id, name and genes, the target's id and name, the effect, and
    the confidence. Their titles change between releases, and their order does not.
    """
    try:
        answer = json.loads(data)["data"]["getDataOfFile"]
        content, release = answer["content"].encode(), answer["rdbVersion"]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("the answer holds no file") from error
    table = _read(content, comment="#", usecols=range(7)).set_axis(range(7), axis=1)
    table = table.apply(lambda column: column.str.strip())
    table[2] = table[2].str.split(r"\s*[;,]\s*")
    table = table.explode(2, ignore_index=True)
    confidence = table[6].str[:1].map(_REGULONDB_LEVELS).fillna(_REGULONDB_LEVELS["W"])
    sign = table[5].map(_REGULONDB_SIGNS).fillna(0)
    return _edges(table[2], table[4], sign, confidence), release and str(release)


def built(data: bytes) -> Parsed:
    """As `build_prior` writes it, with its sites."""
    return pd.read_parquet(io.BytesIO(data)), None
