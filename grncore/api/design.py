"""The design of an experiment, from what the user states and what the sample table shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grncore.api.inputs import common_parameters, study_alone
from grncore.model import Dataset, Design, InputError, Study
from grncore.model.dataset import changed
from grncore.model.design import AUTO
from grncore.model.labels import Labels, column
from grncore.prepare.proposal import Proposal, propose
from grncore.read import Source


@common_parameters
def propose_design(
    data: Source,
    *,
    samples: Source = None,
    groups: Labels | None = None,
    reference: object = AUTO,
    unit: Labels | None = AUTO,
    within: str | None = AUTO,
    adjust: str | Sequence[str] | None = AUTO,
    interaction: str | None = None,
    trend: str | None = None,
    **options: Any,
) -> Proposal:
    """Propose what to compare, and how, from the sample table. What is stated is kept.

    The table's structure counts first: a column with one sample of each group under each label
    pairs the samples, whatever it is called. Names such as treatment, control and donor count
    second. No expression value is read.

    Parameters
    ----------
    {data}
    {samples}
    {groups}
    {trend}
    **options
        The other keywords of `load`.

    Returns
    -------
    Proposal
        Its ``design`` is None if the table shows nothing to compare.

    Examples
    --------
    >>> grncore.propose_design(grncore.load_example("bsubtilis")).sentence
    'Compares each treatment with control within each medium, over 53 independent samples.'
    """
    if not isinstance(data, Dataset) or samples is not None or options:
        data = study_alone(data, options, samples=samples).dataset
    if data is None:
        return Proposal()
    dataset, columns = with_labels(data, groups=groups, unit=unit)
    return propose(
        dataset,
        reference=reference,
        within=within,
        adjust=adjust,
        interaction=interaction,
        trend=trend,
        **columns,
    )


def stated_design(study: Study, **parts: Any) -> tuple[Study, Design | None]:
    """The design that these keywords ask for, if any. An unclear one is an error that asks."""
    if parts["groups"] is None and parts.get("trend") is None:
        for part, value in parts.items():
            if not (value is None or (isinstance(value, str | tuple) and value in (AUTO, ()))):
                raise InputError(f"{part} needs groups or a trend.")
        return study, None
    if study.contrasts is not None:
        raise InputError("Groups need expression data. A table of results is a comparison already.")
    if study.dataset is None:
        raise InputError("Groups need expression data, and there are none.")
    dataset, columns = with_labels(study.dataset, groups=parts["groups"], unit=parts["unit"])
    return replace(study, dataset=dataset), propose(dataset, **parts | columns).settled()


def with_labels(dataset: Dataset, **parts: Labels | None) -> tuple[Dataset, dict[str, Any]]:
    """Labels by sample name become columns of the sample table. Gives each part's column."""
    table, columns = dataset.sample_table, dict[str, Any]()
    for part, labels in parts.items():
        if labels is None or isinstance(labels, str):
            columns[part] = labels
            continue
        title = part.removesuffix("s")
        while title in table:
            title = f"given {title}"
        table[title] = column(dataset.samples, labels)
        columns[part] = title
    if table.shape != dataset.sample_table.shape:
        dataset = changed(dataset, samples=replace(dataset.samples, table=table))
    return dataset, columns
