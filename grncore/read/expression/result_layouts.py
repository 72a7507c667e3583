"""Tools whose tables of results need more than the usual words for columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grncore.read.vocabulary import title_words


@dataclass(frozen=True)
class ResultLayout:
    """Columns go by their words run together, in lower case. `header` identifies the tool.

    With `roles`, no other column is read, even as a sample. `rows` is a column, and the value
    that the rows to be read have in it. Signed columns before `changes_before` are fold changes.
    """

    tool: str = ""
    header: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    rows: tuple[str, str] | None = None
    changes_before: str = ""


LAYOUTS = (
    ResultLayout("Cuffdiff", "sample1 sample2 status teststat", rows=("status", "OK")),
    ResultLayout("sleuth", "pval b seb", {"b": "change", "pval": "p"}),
    ResultLayout("sleuth", "pval teststat degreesfree", {"pval": "p"}),
    ResultLayout(
        "MAST",
        "primerid component coef z",
        {"coef": "change", "z": "signed"},
        ("component", "logFC"),
    ),
    ResultLayout("NOISeq", "m d prob", {"m": "change"}),
    ResultLayout("NOISeq", "theta prob log2fc", {"log2fc": "change", "theta": "signed"}),
    ResultLayout("EBSeq", "ppee ppde postfc", {"postfc": "ratio"}),
    ResultLayout("scvi-tools", "probade lfcmean", {"lfcmean": "change"}),
    ResultLayout("scran", "summarylogfc pvalue", {"summarylogfc": "change", "pvalue": "p"}),
    ResultLayout("scran", "selfaverage meanlogfccohen", {"meanlogfccohen": "change"}),
    ResultLayout(
        "Monocle 3",
        "term estimate testval pvalue",
        {"estimate": "change", "testval": "signed", "pvalue": "p"},
    ),
    ResultLayout(
        "scanpy",
        "names scores",
        {"scores": "signed", "logfoldchanges": "change", "pvals": "p", "pvalsadj": "adjusted_p"},
    ),
    ResultLayout(
        "muscat",
        "clusterid padjloc",
        {"logfc": "change", "log2foldchange": "change", "beta": "change", "pval": "p"},
    ),
    ResultLayout("SCDE", "lb mle ub z", {"mle": "change", "z": "signed"}),
    ResultLayout("ALDEx2", "diffbtw diffwin", {"diffbtw": "change", "weep": "p"}),
    ResultLayout("GFOLD", "efdr log2fdc", {"log2fdc": "change"}),
    ResultLayout("limma", "aveexpr f pvalue", changes_before="aveexpr"),
)
# Galaxy's DESeq2 writes these columns with no header.
GALAXY_HEADER = ("gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj")


# scanpy's tutorial heads each group's columns with their first letters: 0_n, 0_s, 0_p.
_SCANPY_INITIALS = {"n": "names", "s": "scores", "p": "pvals", "l": "logfoldchanges"}


def spelled_out(titles: list[str]) -> list[str]:
    if not any(title.endswith("_n") for title in titles[:2]):
        return titles
    parts = [title.rpartition("_") for title in titles]
    if not all(last in _SCANPY_INITIALS for _, _, last in parts[1:]):
        return titles
    return [f"{group}{mark}{_SCANPY_INITIALS.get(last, last)}" for group, mark, last in parts]


def layout_keys(titles: Sequence[str]) -> list[str]:
    return ["".join(title_words(title)).casefold() for title in titles]


def result_layout(titles: Sequence[str]) -> ResultLayout:
    """The table's layout, or one that says nothing."""
    keys = set(layout_keys(titles))
    return next((entry for entry in LAYOUTS if keys >= set(entry.header.split())), ResultLayout())
