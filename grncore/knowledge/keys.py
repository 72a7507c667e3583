"""The form in which gene names are compared with an organism's tables."""

import re
import zlib
from collections.abc import Iterable

import numpy as np

from grncore.model.arrays import Array

_ENSEMBL = re.compile(r"ens[a-z]*g\d{11}")
# What follows the name in "TP53|7157" and "TP53 (7157)", and the X that R puts before a digit.
_EXTRAS = re.compile(r"(\|| \().*|^x(?=\d{7}[a-z])")
_PUNCTUATION = re.compile(r"(?<=\d)([\W_]+)(?=\d)|[\W_]+")


def name_key(name: str) -> str:
    """A name without its case, punctuation or Ensembl version.

    Punctuation between digits stays as a hyphen: RPL3.1, a second RPL3, is not RPL31.
    """
    key = name.casefold()
    if key.isalnum() and not key.startswith("x"):
        return key
    if ensembl := _ENSEMBL.search(key):
        return ensembl[0]
    return _PUNCTUATION.sub(lambda found: "-" if found[1] else "", _EXTRAS.sub("", key))


def second_name(name: str) -> str:
    """What follows the bar in StringTie's "MSTRG.1|Sox2", or else the name itself."""
    return name.partition("|")[2] or name


def checksums(names: Iterable[str]) -> Array:
    """A 32-bit number for each name's key."""
    return np.array([zlib.crc32(name_key(name).encode()) for name in names], np.uint32)
