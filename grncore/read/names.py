"""Names: tidying them, and matching one file's to another's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from grncore.model import name_some
from grncore.model.messages import counted
from grncore.read.log import Log

# A spreadsheet runs text that starts so as a formula, and we would skip it as a comment. Such
# text is written behind an apostrophe, which is taken off again on reading.
NEEDS_APOSTROPHE = r"'*([=+\-@#!]|```)."
_ESCAPED = re.compile("'" + NEEDS_APOSTROPHE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_ENSEMBL_VERSION = re.compile(r"^(ens[a-z]*\d{6,})\.\d+$")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_DATE = re.compile(
    r"(?=\d|...?.-)"  # which rules out most names at once
    rf"(\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d([ T][\d:]+)?|\d\d?/\d\d?/\d+)",
    re.IGNORECASE,
)


def clean_name(text: str) -> str:
    if text.isalnum() and text.isascii():
        return text
    name = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if text.startswith(' "') and name.endswith('"'):
        name = name[1:-1]  # after ", " a parser leaves the quotes on
    return name[1:] if _ESCAPED.match(name) else name


def is_date(name: str) -> bool:
    return _DATE.fullmatch(name) is not None


def note_dates(names: Iterable[str], log: Log) -> None:
    if dates := list(filter(_DATE.fullmatch, names)):
        log.note(
            f"Kept {counted(len(dates), 'gene name')} in the form of a date: {name_some(dates)}. "
            "A spreadsheet such as Excel converts names like MARCH1 and SEPT2 to dates. Restore "
            "them, or give an alias table.",
            warning=True,
        )


def number_repeats(names: Iterable[str], only: Callable[[str], bool] = bool) -> list[str]:
    """Distinct names: a second "wt" becomes "wt (2)"."""
    result = list(names)
    taken, copies = set(result), Counter[str]()
    for index, name in enumerate(result):
        copies[name] += 1
        if copies[name] > 1 and only(name):
            while (numbered := f"{name} ({copies[name]})") in taken:
                copies[name] += 1
            result[index] = numbered
    return result


def gene_key(name: str) -> str:
    """A gene's name without its case or an Ensembl version."""
    key = name.lower() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()
    return _ENSEMBL_VERSION.sub(r"\1", key) if key.startswith("ens") else key


def sample_key(name: str) -> str:
    """A sample's name without what featureCounts adds to it and R changes in it."""
    name = re.sub(r"^.*[/\\](?=.*\.[bs]am$)|(\.sorted)?\.[bs]am$|^X(?=\d)", "", name)
    return re.sub(r"[-_ ]", ".", name.casefold())
