"""The arguments and options that several commands take."""

from typing import Annotated, Any

import typer


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


_EXPRESSION = typer.Argument(help="Expression tables over the same genes, or one saved project.")
Expression = Annotated[list[str], _EXPRESSION]
AnyExpression = Annotated[list[str] | None, _EXPRESSION]
Network = Annotated[str, typer.Argument(help="An edge table from any tool, or a saved project.")]
Outside = Annotated[
    str | None, option("FILE", "A network from another tool, in place of a method.")
]
Samples = Annotated[str | None, option("FILE", "The samples' groups, times and perturbed genes.")]
Regulators = Annotated[str | None, option("FILE", "The genes that regulate, one a line.")]
Prior = Annotated[
    list[str] | None,
    option("FILE|NAME", "Known edges, or a public network such as collectri. Repeatable."),
]
Organism = Annotated[
    str | None,
    option("NAME", "Such as human, fly or ecoli, or none. Default: from the gene names."),
]
NonEdges = Annotated[str | None, option("FILE", "Pairs that are known not to be edges.")]
Known = Annotated[str | None, option("FILE", "Genes that are known to regulate, for Advanced.")]
NonRegulators = Annotated[str | None, option("FILE", "Genes that are known not to regulate.")]
Gold = Annotated[str | None, option("FILE", "A gold standard to score against.")]
Annotation = Annotated[
    str | None, option("FILE", "A GTF or GFF3 file, for the genes' symbols and descriptions.")
]
Aliases = Annotated[
    list[str] | None, option("FILE", "Names for the same genes. Repeat for several tables.")
]
Read = Annotated[
    list[str] | None,
    option(
        "[FILE:]NAME=VALUE",
        "A reading option, such as orientation=columns, normalise=none, most_variable=2000, "
        "prior:target=Gene2 or chip.tsv:weight=0.5. Repeatable.",
    ),
]
Method = Annotated[
    str | None,
    option("NAME", "See `grncore methods`. Default: learned with a prior, else consensus."),
]
Algorithm = Annotated[
    str | None, option("basic|advanced", "Add the prior to the --top edges after inference.")
]
Settings = Annotated[
    list[str] | None,
    option("NAME=VALUE", "A setting; see `grncore methods`. Repeatable.", "--set"),
]
Cut = Annotated[str, option("N|all", "How many of the best edges --algorithm starts from.")]
Precision = Annotated[
    float | None,
    option("SHARE", "Keep as many new edges as reach this estimated precision."),
]
Seed = Annotated[int, option("N", "The same seed gives the same result.", min=0, max=2**32 - 1)]
Threads = Annotated[int | None, option("N", "Default: all cores.", min=1)]
Scheduler = Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")]
Repeats = Annotated[int, option("N", "How many times a part of the prior is hidden.", min=2)]
Quiet = Annotated[bool, typer.Option("--quiet", help="Show warnings and errors only.")]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="List each stage, and all that was decided or left out.")
]
EdgesOut = Annotated[
    str, option("FILE", ".tsv, .csv, .xlsx, .graphml, .sif or .html; - for standard output.")
]
Dropped = Annotated[str | None, option("FILE", "Also save a table of all that reading left out.")]
TableOut = Annotated[str | None, option("FILE", "Also save the table: .tsv, .csv or .xlsx.")]
Groups = Annotated[str | None, option("COLUMN", "Compare the groups in this column of --samples.")]
Reference = Annotated[
    str | None,
    option("VALUE|rest", "The group to compare the others with. Default: a control, or the rest."),
]
Unit = Annotated[
    str | None,
    option(
        "COLUMN|none",
        "The donor, animal or pair, within which samples are not independent. Default: found in "
        "the sample table.",
    ),
]
Within = Annotated[
    str | None, option("COLUMN|none", "Compare inside each of its values, such as the cell type.")
]
Adjust = Annotated[
    list[str] | None,
    option("COLUMN|none", "A batch or covariate to allow for. Repeatable. Default: the batch."),
]
TOP = "100000"
