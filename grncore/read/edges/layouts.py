"""The tables of edges that other tools write, where the usual column names do not explain them.

Columns go by their `label_key`. docs/formats.md says what each entry was checked against.
"""

from dataclasses import dataclass

from grncore.read.table import Table


@dataclass(frozen=True)
class EdgeLayout:
    """A table has this layout if its header holds all of the columns `header`.

    `regulator` and `target` are the columns that can serve, and the data choose among them.
    `directed` is a column of true and false. `complex_mark` joins the members of a complex. With
    `negative_is_weak`, a score below 0 is poor evidence, not repression. `second_header` is a
    column whose title stands in it again, in a row that only describes the columns.
    """

    tool: str = ""
    header: str = ""
    regulator: str = ""
    target: str = ""
    score: str = ""
    sign: str = ""
    directed: str = ""
    undirected: bool = False
    complex_mark: str = ""
    negative_is_weak: bool = False
    second_header: str = ""


LAYOUTS = (
    EdgeLayout("PANDA", "tf gene motif force", score="force", negative_is_weak=True),
    EdgeLayout("PANDA", "tf gene motif score", score="score", negative_is_weak=True),
    EdgeLayout("CellOracle", "source target coefmean coefabs", score="coefmean"),
    EdgeLayout("pySCENIC", "tf motifid targetgenes", target="targetgenes", sign="context"),
    EdgeLayout(
        "Harmonizome",
        "source sourcedesc sourceid target targetdesc targetid",
        regulator="target targetid",
        target="source sourceid",
        second_header="weight",
    ),
    EdgeLayout("DoRothEA", "sourcegenesymbol dorothealevel", score="dorothealevel"),
    EdgeLayout(
        "OmniPath",
        "source target isstimulation isinhibition",
        directed="isdirected",
        complex_mark="_",
    ),
    EdgeLayout(
        "RegulonDB",
        "regulatorid regulatorgenename function",
        regulator="regulatorgenename regulatorname",
        sign="function",
        complex_mark=";",
    ),
    EdgeLayout(
        "SubtiWiki",
        "regulon mode",
        regulator="regulator regulatorname regulatorlocustag regulatorlocus",
        target="gene genename locustag genelocus",
        sign="mode",
    ),
    EdgeLayout("ARACNe3", "regulatorvalues mivalues", score="mivalues", sign="sccvalues"),
    EdgeLayout("SCENIC+", "tf gene tf2gimportance", score="tf2gimportance", sign="tf2gregulation"),
    EdgeLayout(
        "SCENIC+",
        "tf gene importancetf2g",
        score="importancetf2g",
        sign="regulationtf2g regulation",
    ),
    # Its score is a mean rank or a p-value, by library, so lower is better.
    EdgeLayout("ChEA3", "tf score overlappinggenes", target="overlappinggenes", score="none"),
    EdgeLayout(
        "FIMO",
        "motifid sequencename matchedsequence",
        regulator="motifaltid motifid",
        target="sequencename",
        negative_is_weak=True,
    ),
    EdgeLayout("FigR", "dorc motif score", regulator="motif", target="dorc"),
    EdgeLayout("SIGNOR", "entitya entityb effect", regulator="entitya ida", target="entityb idb"),
    EdgeLayout(
        "BioGRID",
        "officialsymbolinteractora officialsymbolinteractorb",
        regulator="officialsymbolinteractora systematicnameinteractora entrezgeneinteractora",
        target="officialsymbolinteractorb systematicnameinteractorb entrezgeneinteractorb",
        score="none",  # each of its studies has a scale of its own
        undirected=True,
    ),
    EdgeLayout("STRING", "node1 node2 combinedscore", score="combinedscore", undirected=True),
    EdgeLayout("STRING", "protein1 protein2 combinedscore", score="combinedscore", undirected=True),
)


def known_layout(table: Table) -> EdgeLayout:
    """The table's layout, or one that says nothing."""
    keys = set(table.keys)
    return next((entry for entry in LAYOUTS if keys >= set(entry.header.split())), EdgeLayout())


def columns_named(table: Table, keys: str) -> list[int]:
    return [table.keys.index(key) for key in keys.split() if key in table.keys]
