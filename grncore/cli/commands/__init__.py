"""The commands. Each imports what it needs when it runs, so that help shows at once."""

import typer

from grncore.cli.commands import (
    evaluation,
    getting_started,
    groups,
    infer_and_refine,
    knowledge,
    sequence,
)

app = typer.Typer(
    help="Infer gene regulatory networks with prior knowledge, and see whether the prior helped.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("app")(getting_started.serve)
app.command()(infer_and_refine.infer)
app.command()(infer_and_refine.refine)
app.command()(groups.activities)
app.command()(groups.compare)
app.command()(groups.report)
app.command()(knowledge.enrich)
app.command()(knowledge.modules)
app.command()(knowledge.priors)
app.command("build-prior")(sequence.build_prior)
app.command()(evaluation.audit)
app.command()(evaluation.score)
app.command()(evaluation.holdout)
app.command()(evaluation.suggest)
app.command()(evaluation.experiment)
app.command()(getting_started.example)
app.command("methods")(getting_started.catalogue)
