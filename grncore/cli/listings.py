"""What commands print as text: the methods, the public priors, and a network's scores."""

import json
import math
import textwrap
from dataclasses import asdict

import pandas as pd

from grncore.api.evaluation import score, wrong_by_relative
from grncore.api.inputs import need_network
from grncore.cli.terminal import show
from grncore.evaluate import METRICS
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.methods import METHODS
from grncore.model import Study
from grncore.model.settings import describe_settings
from grncore.refinement import RefinementSettings


def show_methods() -> None:
    explained: set[tuple[str, str]] = set()

    def entry(name: str, summary: str, settings: type) -> None:
        _paragraph(f"{name}: {summary}", 2)
        for setting in describe_settings(settings):
            default = "auto" if setting.default is None else str(setting.default).lower()
            meaning = "" if (setting.name, setting.help) in explained else setting.help
            _paragraph(f"{setting.name}={default}  ({setting.allowed})  {meaning}", 6)
            explained.add((setting.name, setting.help))

    show("Methods (--method NAME), with their settings (--set NAME=VALUE), defaults and ranges")
    for method in METHODS.values():
        entry(method.name, method.summary, method.settings)
    show("\nAfter inference (refine, or --algorithm)")
    entry("basic, advanced", "Basic has the first weight only.", RefinementSettings)
    show("\nExperiments (grncore experiment NAME)")
    for experiment in EXPERIMENTS.values():
        entry(experiment.name, experiment.summary, experiment.settings)


def show_priors(priors: pd.DataFrame) -> None:
    for prior in priors.itertuples():
        state = "on this machine" if prior.on_disk else "downloaded when first used"
        show(f"{prior.Index}: {prior.title}, {prior.organism} ({state})")
        for text in (prior.summary, f"Cite {prior.citation}.", f"Terms: {prior.terms}"):
            _paragraph(text, 2)


def show_scores(study: Study, *, as_json: bool) -> None:
    network, gold = need_network(study), study.gold
    assert gold is not None
    scores = score(network, gold, exclude=study.prior)
    relatives = wrong_by_relative(study)
    figures = asdict(scores) | {"chance": scores.chance}
    if as_json:
        defined = {name: None if math.isnan(value) else value for name, value in figures.items()}
        show(json.dumps(defined | {"relatives": relatives}))
        return
    for name, label in (METRICS | {"chance": "AUPR by chance"}).items():
        value = figures[name]
        show(f"{label:<16}{value:,}" if isinstance(value, int) else f"{label:<16}{value:.4f}")
    if counts := [f"{name} {count:,}" for name, count in relatives.items() if count]:
        show(f"Wrong edges by relative: {', '.join(counts)}")


def _paragraph(text: str, indent: int) -> None:
    first, later = " " * indent, " " * (indent + 4)
    show(textwrap.fill(text, 100, initial_indent=first, subsequent_indent=later))
