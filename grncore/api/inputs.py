"""What the public functions share: finding their inputs, and passing on notices."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, TypedDict, TypeVar

from grncore import prepare
from grncore.model import Dataset, InputError, Network, Notice, Pipeline, Prior, Study
from grncore.model.messages import check_choice
from grncore.model.pipeline import OUTSIDE
from grncore.prepare.batches import for_networks
from grncore.prepare.inputs import KEYWORDS
from grncore.read import Source
from grncore.runtime import Progress

LOGGER = logging.getLogger("grncore")
OnProgress = Callable[[Progress], None]
F = TypeVar("F", bound=Callable[..., Any])

_COMMON_PARAMETERS = {
    "data": """data : Study, path, DataFrame or AnnData
        A study, or expression data in any form that `load` takes.""",
    "prior": """prior : Prior, path, DataFrame or graph, optional
        Known edges. By default, the study's.""",
    "samples": """samples : path or DataFrame, optional
        The sample table, if `data` is not a study.""",
    "regulators": """regulators : path or list of str, optional
        The genes that an edge may start from.""",
    "groups": """groups : str, dict or pandas.Series, optional
        A column of the sample table, or a label for each sample's name.
    reference : str or None, default "auto"
        The group that the others are compared with. "auto" takes the one that is named like a
        control. With "rest" or None, or if none is so named, each is compared with the rest.
    unit : str, dict, pandas.Series or None, default "auto"
        The donor, animal or pair, within which samples are not independent. "auto" finds it in
        the sample table. With None, every sample or cell is a replicate.
    within : str or None, default "auto"
        Compare inside each value of this column. "auto" takes a second factor that has replicates
        in the groups, such as the cell type or the genotype.
    adjust : str, list of str or None, default "auto"
        Batches and covariates to allow for. "auto" takes the batch, and other labels that the
        groups share.""",
    "trend": """interaction : str, optional
        Ask whether the response differs between the values of this column, such as genotypes.
    trend : str, optional
        In place of groups: a column of doses, times or pseudotimes to test along.""",
    "seed": """seed : int, default 0
        The same seed gives the same result, on any number of cores.""",
    "running": """threads : int, optional
        How many cores to use. By default, all.
    executor : concurrent.futures.Executor, optional
        Does the work in place of local threads. `connect` gives one for a cluster.
    progress : callable, optional
        Called now and then with how far the work has come.""",
}


class Running(TypedDict):
    """The keywords that tell a public function how to run."""

    threads: int | None
    executor: Executor | None
    progress: OnProgress | None


def common_parameters(function: F) -> F:
    """Fills lines such as `{seed}` in a docstring with that parameter's description."""
    text = inspect.cleandoc(function.__doc__ or "")
    for name, description in _COMMON_PARAMETERS.items():
        text = text.replace(f"{{{name}}}", description.replace("\n    ", "\n"))
    function.__doc__ = text
    return function


def study_and_settings(
    data: Source, keywords: Mapping[str, Any], **sources: Source
) -> tuple[Study, dict[str, Any]]:
    """The study, and the keywords that are neither its sources nor its reading options."""
    reading = sources | {name: value for name, value in keywords.items() if name in KEYWORDS}
    study = prepare.load(data, **reading)
    # Values that were loaded before have had their notices reported already.
    loaded = (type(None), Study, Dataset, Prior, Network)
    if not all(isinstance(source, loaded) for source in (data, *reading.values())):
        report(study.notices)
    return study, {name: value for name, value in keywords.items() if name not in KEYWORDS}


def study_alone(data: Source, keywords: Mapping[str, Any], **sources: Source) -> Study:
    """The same for a function that has no settings."""
    study, unknown = study_and_settings(data, keywords, **sources)
    for name in unknown:
        check_choice("A source or reading option", name, KEYWORDS)
    return study


def keywords_of(pipeline: Pipeline) -> dict[str, Any]:
    """The pipeline as the keywords of `hold_out` or, without an algorithm, `suggest_weight`."""
    keywords = {"method": pipeline.method, **pipeline.settings, "seed": pipeline.seed}
    if pipeline.algorithm is None:
        return keywords
    return keywords | {"algorithm": pipeline.algorithm, "top": pipeline.top, **pipeline.refinement}


def report(notices: Iterable[Notice]) -> None:
    """Each record has its `notice`, by which a command tells it from its answer."""
    for notice in dict.fromkeys(notices):
        level = logging.WARNING if notice.warning else logging.INFO
        LOGGER.log(level, "%s", notice.text, extra={"notice": notice})


def data_or_network(study: Study, method: str | None) -> Dataset | Network:
    """The outside network, unless there is none or an inference method is named."""
    if study.outside is not None and method in (None, OUTSIDE):
        return study.outside
    return need_network(study) if method == OUTSIDE else need_dataset(study)


def need_dataset(study: Study) -> Dataset:
    """The expression data as networks see them, with their batches allowed for."""
    return for_networks(need_samples(study))


def need_samples(study: Study) -> Dataset:
    """The expression data as they were loaded."""
    if study.contrasts is not None and study.contrasts.is_list:
        raise InputError(
            "This needs each sample's expression. A list of genes gives only ranked regulators."
        )
    if study.contrasts is not None:
        raise InputError(
            "This needs each sample's expression, but the file is a table of differential "
            "expression results. Give the counts that it was made from, or ask for the "
            "regulators' activities."
        )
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
