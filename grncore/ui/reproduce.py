"""The command line and the Python that give exactly what the app has made."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grncore.api.variants import NORMAL
from grncore.examples import EXAMPLES
from grncore.methods import METHODS
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import describe_settings
from grncore.prepare import Inputs
from grncore.project.archive import EXTENSION
from grncore.refinement import ALGORITHMS, RefinementSettings
from grncore.ui.result import ExploreResult
from grncore.write.code import as_arguments, as_python

PROJECT_FILE = f"project.{EXTENSION}"
OUTPUT = "network.tsv"
_NO_OPTION_FOR = {
    "activities": ("non_edges", "known_regulators", "non_regulators"),
    "infer": ("genes", "background"),
    "refine": ("genes", "background", "annotation"),
}

# An example's name, the user's own files, or None for the saved project.
Origin = str | Inputs | None


def shell_text(origin: Origin, python: str | None, command: str, options: list[str]) -> str | None:
    """None if the command has no option for one of the files.

    `python` is the interpreter that has grncore, which need not be on the user's PATH.
    """
    program = [python, "-m", "grncore"] if python else ["grncore"]
    lines = []
    if isinstance(origin, str):
        lines = [shlex.join([*program, "example", origin, "--out", origin]), f"cd {origin}"]
        origin = EXAMPLES[origin].inputs
    if origin and any(getattr(origin, role) for role in _NO_OPTION_FOR[command]):
        return None
    if origin and command == "activities":
        origin = replace(origin, gold=())  # it plays no part in them
    files = as_arguments(origin, command) if origin else [PROJECT_FILE]
    return "\n".join([*lines, shlex.join([*program, command, *files, *options])])


def python_text(origin: Origin, python: str | None, analysis: list[str]) -> str:
    """The lines of the `analysis`, after those that load `study`."""
    if isinstance(origin, str):
        loading = f"grncore.load_example({origin!r})"
    else:
        loading = as_python(origin) if origin else f"grncore.load({PROJECT_FILE!r})"
    lines = [f"# Run this with {python}"] if python else []
    return "\n".join([*lines, "import grncore", "", f"study = {loading}", *analysis])


def command_line(result: ExploreResult, origin: Origin, python: str | None = None) -> str | None:
    """None where there is nothing to make: an outside network as it came, or a cut to nothing."""
    request, options = result.request, []
    command = "refine" if request.method == OUTSIDE else "infer"
    if (command == "refine" and request.variant == NORMAL) or result.top == 0:
        return None
    if command == "infer":
        options += ["--method", request.method, *_assignments(_settings(result))]
        options += ["--seed", str(request.view.seed), "--top", str(result.top)]
        if request.prior is not None:
            options.append("--strict-top")
            if request.variant == NORMAL:
                options.append("--no-prior")
    if request.variant in ALGORITHMS:
        options += ["--algorithm", request.variant, *_assignments(_weights(result))]
    return shell_text(origin, python, command, [*options, "--out", OUTPUT])


def python_code(result: ExploreResult, origin: Origin, python: str | None = None) -> str:
    request, lines = result.request, []
    if request.method == OUTSIDE:
        lines.append("network = study.outside")
    else:
        arguments = {"method": request.method, **_settings(result), "seed": request.view.seed}
        if request.variant == NORMAL and request.prior is not None:
            arguments["use_prior"] = False
        lines.append(f"network = grncore.infer(study, {_keywords(arguments)}).top({result.top})")
    if request.variant in ALGORITHMS:
        keywords = _keywords({"algorithm": request.variant, **_weights(result)})
        lines.append(f"network = grncore.refine(network, study.prior, {keywords})")
    return python_text(origin, python, [*lines, f"grncore.save(network, {OUTPUT!r})"])


def _settings(result: ExploreResult) -> dict[str, Any]:
    request = result.request
    return _changed(
        METHODS[request.method].settings, request.pipeline.settings, always=request.weight
    )


def _weights(result: ExploreResult) -> dict[str, Any]:
    request = result.request
    changed = _changed(RefinementSettings, request.pipeline.refinement, always="weight_prior")
    return {name: value for name, value in changed.items() if name in ALGORITHMS[request.variant]}


def _changed(settings_type: type, values: Mapping[str, Any], always: str | None) -> dict[str, Any]:
    return {
        entry.name: values[entry.name]
        for entry in describe_settings(settings_type)
        if values[entry.name] != entry.default
        or (entry.name == always and entry.default is not None)
    }


def _assignments(values: Mapping[str, Any]) -> list[str]:
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


def _keywords(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())
