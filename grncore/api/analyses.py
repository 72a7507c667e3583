"""Each analysis, on a study or straight from files, DataFrames, AnnData or graphs.

Keywords that a function does not name itself are sorted by name: sources and reading options go
to `load`; `threads`, `executor` and `progress` say how the work is run; the rest are settings.
Notices go to the logger "grncore", so warnings show unless logging is set up otherwise.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grncore import evaluate, io, methods, refinement
from grncore.evaluate import Audit, Cut, HoldOut, Recipe, Scores, WeightCurve
from grncore.evaluate.experiments import Result, get_experiment, run_experiment
from grncore.io import Source
from grncore.io.inputs import KEYWORDS
from grncore.io.source import Log, as_file, check_choice
from grncore.io.unpack import stored_bytes
from grncore.methods import Run
from grncore.model import Dataset, InputError, Network, Notice, Prior, Study
from grncore.model.settings import build_settings, describe_settings
from grncore.refinement import ALGORITHMS, RefinementSettings

LOGGER = logging.getLogger("grncore")


def load(expression: Source = None, **sources_and_options: Any) -> Study:
    """Read a study, with the names of all its parts matched to one another.

    The sources are `expression` (one or a list), `samples`, `regulators`, `prior` (one or a
    list), `non_edges`, `known_regulators`, `non_regulators`, `gold`, `network` and `aliases`.
    Expression or a network must be given; a saved project or a study can stand for either. Other
    keywords are reading options. `study.notices` lists what was decided.
    """
    study = io.load(expression, **sources_and_options)
    report(study.notices)
    return study


def infer(
    data: Source,
    prior: Source = None,
    *,
    method: str | None = None,
    seed: int = 0,
    use_prior: bool = True,
    **keywords: Any,
) -> Network:
    """Rank every regulator-gene pair. `use_prior=False` gives the method's Normal network."""
    study, run, settings = _sort_keywords(data, prior, keywords)
    return follow(study, Recipe(method, settings), seed, run, use_prior=use_prior)


def refine(
    network: Source, prior: Source, *, algorithm: str = "advanced", **keywords: Any
) -> Network:
    """Add a prior to a network by Basic or Advanced. Cut the network first, with `top`."""
    study, run, weights = _sort_keywords(None, prior, keywords | {"network": network})
    return refinement.refine(
        need_network(study), need_prior(study), algorithm=algorithm, settings=weights, run=run
    )


def score(network: Source, gold: Source, *, exclude: Source = None, **options: Any) -> Scores:
    """Score a network against a gold standard, leaving out the pairs that `exclude` lists."""
    study = _load_unless_ours(None, {"network": network, "gold": gold, "prior": exclude} | options)
    if study.gold is None:
        raise InputError("Scoring needs a gold standard.")
    return evaluate.score(need_network(study), study.gold, exclude=study.prior)


def audit(data: Source, prior: Source = None, *, seed: int = 0, **keywords: Any) -> Audit:
    """How well the data support each of the prior's edges."""
    study, run, unknown = _sort_keywords(data, prior, keywords)
    if unknown:
        raise InputError(f"audit has no setting {next(iter(unknown))!r}. It has no settings.")
    result = evaluate.audit(need_dataset(study), need_prior(study), seed=seed, run=run)
    report(result.notices)
    return result


def hold_out(
    data: Source = None,
    prior: Source = None,
    *,
    method: str | None = None,
    algorithm: str | None = None,
    top: int | None = None,
    split: str = "edge",
    repeats: int = 5,
    seed: int = 0,
    **keywords: Any,
) -> HoldOut:
    """Did the prior help to find edges that it did not contain? See `.verdict` and `.summary`."""
    study, run, settings = _sort_keywords(data, prior, keywords)
    recipe = make_recipe(method, algorithm, top, settings)
    return evaluate.hold_out(
        subject(study, method),
        need_prior(study),
        recipe,
        split=split,
        repeats=repeats,
        seed=seed,
        run=run,
    )


def suggest_weight(
    data: Source,
    prior: Source = None,
    *,
    method: str = "bbsr",
    repeats: int = 3,
    seed: int = 0,
    **keywords: Any,
) -> WeightCurve:
    """The g or θ that finds hidden prior edges best. See `.best` and `.curve`."""
    study, run, settings = _sort_keywords(data, prior, keywords)
    dataset, recipe = need_dataset(study), Recipe(method, settings)
    return evaluate.suggest_weight(
        dataset, need_prior(study), recipe, repeats=repeats, seed=seed, run=run
    )


def precision_cut(study: Study, network: Network, precision: float = 0.5, **running: Any) -> Cut:
    """How many edges of a network made from this study to keep, for an estimated precision."""
    outside = network.provenance.method == "outside"
    data = need_network(study) if outside else need_dataset(study)
    return evaluate.precision_cut(data, network, precision, run=Run(**running))


def experiment(
    name: str,
    data: Source = None,
    *,
    methods: Sequence[str] = (),
    algorithm: str | None = None,
    top: int | None = None,
    densities: Sequence[Source] = (),
    seed: int = 0,
    **keywords: Any,
) -> Result:
    """One of the papers' studies on these data. See `.text` and `.tables`."""
    study, run, settings = _sort_keywords(data, None, keywords)
    return conduct(
        name, study, methods, Recipe(None, settings, algorithm, top=top), densities, seed, run
    )


def conduct(
    name: str,
    study: Study,
    names: Sequence[str],
    unsorted: Recipe,
    densities: Sequence[Source],
    seed: int,
    run: Run,
) -> Result:
    """`unsorted.settings` holds the experiment's, the refinement's and the first method's."""
    own, others = _split(unsorted.settings, get_experiment(name).settings)
    weights, settings = _split(others, RefinementSettings)
    if settings and not names:
        build_settings(get_experiment(name).settings, settings, f"With no method named, {name}")
    recipe = replace(
        unsorted, method=names[0] if names else None, settings=settings, refinement=weights
    )
    files = [(file.name, stored_bytes(file, Log(file.name))) for file in map(as_file, densities)]
    result = run_experiment(
        name, study, recipe=recipe, methods=names, settings=own, densities=files, seed=seed, run=run
    )
    report(result.notices)
    return result


def make_recipe(
    method: str | None, algorithm: str | None, top: int | None, settings: Mapping[str, Any]
) -> Recipe:
    """Tell the refinement's weights from the method's settings, and check what can be, early."""
    check_choice("The algorithm", algorithm, (None, *ALGORITHMS))
    weights, others = _split(settings, RefinementSettings)
    if weights and algorithm is None:
        raise InputError(f"{next(iter(weights))} acts after inference, so choose an algorithm.")
    build_settings(RefinementSettings, weights, "Refinement")
    if method is not None:
        build_settings(methods.get_method(method).settings, others, method)
    return Recipe(method, others, algorithm, weights, top)


def follow(study: Study, recipe: Recipe, seed: int, run: Run, *, use_prior: bool = True) -> Network:
    """Infer, and refine the best edges if the recipe names an algorithm."""
    dataset = need_dataset(study)
    prior = need_prior(study) if recipe.algorithm else study.prior
    how: dict[str, Any] = {"settings": recipe.settings, "seed": seed, "run": run}
    if use_prior:
        network = methods.infer(dataset, prior, method=recipe.method, **how)
    else:
        method = recipe.method or methods.default_method(dataset, None)
        network = replace(methods.infer_normal(dataset, method=method, **how), prior=prior)
    report(network.notices)
    if recipe.algorithm is None or prior is None:
        return network
    network = network.top(recipe.top) if recipe.top else network
    return refinement.refine(
        network, prior, algorithm=recipe.algorithm, settings=recipe.refinement, run=run
    )


def report(notices: Iterable[Notice]) -> None:
    for notice in dict.fromkeys(notices):
        LOGGER.log(logging.WARNING if notice.warning else logging.INFO, "%s", notice.text)


def subject(study: Study, method: str | None) -> Dataset | Network:
    """The outside network, unless there is none or a method is named."""
    return need_dataset(study) if method or study.outside is None else study.outside


def need_dataset(study: Study) -> Dataset:
    if study.dataset is None:
        raise InputError("This needs expression data, and there are none.")
    return study.dataset


def need_prior(study: Study) -> Prior:
    if study.prior is None:
        raise InputError("This needs a prior, and there is none.")
    return study.prior


def need_network(study: Study) -> Network:
    if study.outside is None:
        raise InputError("This needs a network, and there is none.")
    return study.outside


def _split(values: Mapping[str, Any], settings_type: type) -> tuple[dict[str, Any], dict[str, Any]]:
    names = {entry.name for entry in describe_settings(settings_type)}
    own = {name: value for name, value in values.items() if name in names}
    return own, {name: value for name, value in values.items() if name not in names}


def _sort_keywords(
    data: Source, prior: Source, keywords: Mapping[str, Any]
) -> tuple[Study, Run, dict[str, Any]]:
    rest = dict(keywords)
    run = Run(
        **{name: rest.pop(name) for name in ("threads", "executor", "progress") if name in rest}
    )
    reading = {name: rest.pop(name) for name in KEYWORDS if name in rest}
    return _load_unless_ours(data, {"prior": prior} | reading), run, rest


def _load_unless_ours(data: Source, reading: Mapping[str, Any]) -> Study:
    """Values that were loaded before have had their notices reported already."""
    ours = (type(None), Study, Dataset, Prior, Network)
    loaded = all(isinstance(source, ours) for source in (data, *reading.values()))
    return (io.load if loaded else load)(data, **reading)
