"""The commands and their options. Each hands its arguments to its namesake in `actions`."""

from typing import Annotated, Any

import typer

app = typer.Typer(
    help="Infer gene regulatory networks with prior knowledge, and see whether the prior helped.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


_EXPRESSION = typer.Argument(
    metavar="EXPRESSION...", help="Expression tables over the same genes, or one saved project."
)
Expression = Annotated[list[str], _EXPRESSION]
AnyExpression = Annotated[list[str] | None, _EXPRESSION]
Network = Annotated[str, typer.Argument(help="An edge table from any tool, or a saved project.")]
Outside = Annotated[
    str | None, _option("FILE", "A network from another tool, in place of a method.")
]
Samples = Annotated[str | None, _option("FILE", "The samples' series, times and perturbed genes.")]
Regulators = Annotated[str | None, _option("FILE", "The genes that regulate, one a line.")]
Prior = Annotated[list[str] | None, _option("FILE", "Known edges. Repeat for several sources.")]
NonEdges = Annotated[str | None, _option("FILE", "Pairs that are known not to be edges.")]
Known = Annotated[str | None, _option("FILE", "Genes that are known to regulate, for Advanced.")]
NonRegulators = Annotated[str | None, _option("FILE", "Genes that are known not to regulate.")]
Gold = Annotated[str | None, _option("FILE", "A gold standard to score against.")]
Aliases = Annotated[str | None, _option("FILE", "Two columns of names for the same genes.")]
Read = Annotated[
    list[str] | None,
    _option(
        "[FILE:]NAME=VALUE",
        "A reading option, such as orientation=columns, normalise=none, most_variable=2000, "
        "prior:target=Gene2 or chip.tsv:weight=0.5. Repeatable.",
    ),
]
Method = Annotated[
    str | None,
    _option("NAME", "See `grncore methods`. Default: learned with a prior, else consensus."),
]
Algorithm = Annotated[
    str | None, _option("basic|advanced", "Add the prior to the --top edges after inference.")
]
Settings = Annotated[
    list[str] | None,
    _option("NAME=VALUE", "A setting; see `grncore methods`. Repeatable.", "--set"),
]
Cut = Annotated[str, _option("N|all", "How many of the best edges --algorithm starts from.")]
Precision = Annotated[
    float | None,
    _option("SHARE", "Keep edges down to this precision, estimated on hidden prior edges."),
]
Seed = Annotated[int, _option("N", "The same seed gives the same result.", min=0, max=2**32 - 1)]
Threads = Annotated[int | None, _option("N", "Default: all cores.", min=1)]
Scheduler = Annotated[str | None, _option("ADDRESS", "Run on this Dask cluster.")]
Repeats = Annotated[int, _option("N", "How many times a part of the prior is hidden.", min=2)]
Quiet = Annotated[bool, typer.Option("--quiet", help="Show warnings and errors only.")]
EdgesOut = Annotated[
    str, _option("FILE", ".tsv, .csv, .xlsx, .graphml, .sif or .html; - for standard output.")
]
TableOut = Annotated[str | None, _option("FILE", "Also save the table: .tsv, .csv or .xlsx.")]
TOP = "100000"


def _hand_over(command: str, arguments: dict[str, Any]) -> None:
    from grncore.cli.actions import perform

    raise typer.Exit(perform(command, arguments))


@app.command("app")
def serve(
    port: Annotated[
        int | None, _option("N", "Default: 8501 or the next.", min=1, max=65535)
    ] = None,
) -> None:
    """Start the app, on this machine only."""
    from grncore.ui.launch import launch

    launch(port)


@app.command()
def infer(
    expression: Expression,
    out: EdgesOut,
    samples: Samples = None,
    regulators: Regulators = None,
    prior: Prior = None,
    method: Method = None,
    settings: Settings = None,
    seed: Seed = 0,
    top: Annotated[str, _option("N|all", "How many of the best edges to keep.")] = TOP,
    min_precision: Precision = None,
    algorithm: Algorithm = None,
    no_prior: Annotated[
        bool, typer.Option("--no-prior", help="Keep the prior from the method: Normal.")
    ] = False,
    non_edges: NonEdges = None,
    known_regulators: Known = None,
    non_regulators: NonRegulators = None,
    gold: Gold = None,
    aliases: Aliases = None,
    read: Read = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Infer a network from expression data, with or without a prior."""
    _hand_over("infer", locals())


@app.command()
def refine(
    network: Network,
    out: EdgesOut,
    prior: Prior = None,
    non_edges: NonEdges = None,
    regulators: Regulators = None,
    non_regulators: NonRegulators = None,
    algorithm: Annotated[str, _option("basic|advanced", "Nair and Chetty's.")] = "advanced",
    settings: Settings = None,
    top: Cut = "all",
    min_precision: Precision = None,
    seed: Seed = 0,
    expression: Annotated[
        list[str] | None, _option("FILE", "Expression data to match all names to.")
    ] = None,
    samples: Samples = None,
    known_regulators: Known = None,
    gold: Gold = None,
    aliases: Aliases = None,
    read: Read = None,
    quiet: Quiet = False,
) -> None:
    """Add a prior to any network, and remove its indirect edges."""
    _hand_over("refine", locals())


@app.command()
def audit(
    expression: Expression,
    out: Annotated[str, _option("FILE", ".tsv, .csv or .xlsx; - for standard output.")],
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Say how well the data support each of the prior's edges."""
    _hand_over("audit", locals())


@app.command()
def score(
    network: Network,
    gold: Annotated[str, _option("FILE", "The true edges, and any known non-edges.")],
    prior: Annotated[
        list[str] | None, _option("PRIOR", "Leave these pairs out of the scores.", "--exclude")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    aliases: Aliases = None,
    read: Read = None,
    quiet: Quiet = False,
) -> None:
    """Score a network against a gold standard. Every row counts as a predicted edge."""
    _hand_over("score", locals())


@app.command()
def holdout(
    expression: AnyExpression = None,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    network: Outside = None,
    method: Method = None,
    settings: Settings = None,
    algorithm: Algorithm = None,
    top: Cut = TOP,
    split: Annotated[str, _option("edge|gene|cluster", "What is hidden together.")] = "edge",
    repeats: Repeats = 5,
    out: TableOut = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Say whether the prior helps to find edges that it lacks."""
    _hand_over("holdout", locals())


@app.command()
def suggest(
    expression: Expression,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    method: Annotated[str, _option("NAME", "A method with a prior weight.")] = "bbsr",
    settings: Settings = None,
    repeats: Repeats = 3,
    out: TableOut = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Choose the prior's weight, g or theta, by hold-out."""
    _hand_over("suggest", locals())


@app.command()
def experiment(
    name: Annotated[str, typer.Argument(help="See `grncore methods`.")],
    expression: AnyExpression = None,
    gold: Gold = None,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    network: Outside = None,
    methods: Annotated[
        list[str] | None, _option("NAME", "Repeat to compare. --set is for the first.", "--method")
    ] = None,
    settings: Settings = None,
    top: Annotated[str | None, _option("N|all", "How many inferred edges are refined.")] = None,
    densities: Annotated[list[str] | None, _option("FILE", "DREAM's .mat files.")] = None,
    out: Annotated[
        str | None,
        _option("FILE", ".html for figures and tables; .tsv, .csv, .xlsx for the main one."),
    ] = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Repeat one of the papers' studies on your data."""
    _hand_over("experiment", locals())


@app.command()
def example(
    name: Annotated[str, typer.Argument(help="tiny, small or ecoli.")],
    folder: Annotated[str, _option("DIR", "Made if it is not there.", "--out")],
) -> None:
    """Copy an example's files, to try out or as templates."""
    _hand_over("example", locals())


@app.command("methods")
def catalogue() -> None:
    """List the methods and experiments, with their settings."""
    _hand_over("catalogue", {})
