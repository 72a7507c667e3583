"""All that the expression files and the sample table say about the samples."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from grncore.model import InputError, Notice, Perturbation, Samples, name_some
from grncore.model.arrays import Array
from grncore.model.samples import earlier_among
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.quantifiers import sample_in_path
from grncore.read.frames import frame_table
from grncore.read.log import Log
from grncore.read.metadata import typed_frame
from grncore.read.names import number_repeats
from grncore.read.samples.design import describe_rows
from grncore.read.samples.matching import match_rows, with_samples_in_rows
from grncore.read.table import Table
from grncore.read.vocabulary import label_key

_GENOTYPE = re.compile(r"(.+)\(([-+])/-\)")


@dataclass
class SampleSheet:
    """A row for each sample of the files, in their order.

    `design` has `describe_rows`'s columns and name. `table` has the users' own columns. `batch`
    is the one of them that names batches.
    """

    design: pd.DataFrame
    table: pd.DataFrame
    embeddings: dict[str, Array]
    batch: str | None = None

    @property
    def names(self) -> list[str]:
        return list(self.design["name"])


def list_samples(parts: list[Measurements], table: Table | None, log: Log) -> SampleSheet:
    labels = number_repeats(sample_in_path(part.file.path) for part in parts)
    stems = number_repeats(part.file.stem for part in parts)
    titles = Counter(name for part in parts if part.one_sample for name in part.samples or ())
    sheets: list[SampleSheet] = []
    for part, label, stem in zip(parts, labels, stems, strict=True):
        names = part.samples
        if part.one_sample and (names is None or titles[names[0]] > 1):
            names = [label]
        experiment = (
            "" if len(parts) == 1 or part.one_sample else label if part.single_cell else stem
        )
        own = _own_sheet(part, names, experiment, log.about(part.file.name))
        before = sum(len(earlier.design) for earlier in sheets)
        own.design["previous"] += (own.design["previous"] >= 0) * before
        sheets.append(own)
    sheet = SampleSheet(
        pd.concat([own.design for own in sheets], ignore_index=True),
        pd.concat([own.table for own in sheets], ignore_index=True),
        sheets[0].embeddings if len(sheets) == 1 else {},  # each file's are in a space of their own
        next((own.batch for own in sheets if own.batch), None),
    )
    if repeated := [name for name, count in Counter(sheet.names).items() if count > 1]:
        log.note(f"Samples that share a name were kept apart and numbered: {name_some(repeated)}.")
        sheet.design["name"] = number_repeats(sheet.names)
    if table is not None:
        table = with_samples_in_rows(table, sheet.names, parts[0].genes)
        _apply_table(sheet, table, named=all(part.samples or part.one_sample for part in parts))
    sheet.embeddings = _coordinates(sheet.table) | sheet.embeddings
    return sheet


def _coordinates(table: pd.DataFrame) -> dict[str, Array]:
    """Columns such as UMAP_1 and UMAP_2, as Seurat writes them, under AnnData's name for them."""
    numbers = {label_key(title): cells for title, cells in table.select_dtypes("number").items()}
    return {
        f"X_{name}": np.column_stack([numbers[f"{name}{axis}"] for axis in "12"]).astype("float32")
        for name in ("umap", "tsne")
        if {f"{name}1", f"{name}2"} <= numbers.keys()
    }


def _own_sheet(part: Measurements, names: list[str] | None, label: str, log: Log) -> SampleSheet:
    """What an expression file itself says about its samples. `label` tells files apart."""
    count = part.values.shape[1]
    names = names or [f"{label or 'sample'} {index + 1}" for index in range(count)]
    facts = (
        pd.DataFrame(index=pd.RangeIndex(count)) if part.sample_table is None else part.sample_table
    )
    if part.design is not None:
        table, (design, used) = part.design, describe_rows(part.design, restarts=True)
        facts = _overlaid(facts, typed_frame(table, [c for c, key in enumerate(table.keys) if key]))
    else:
        table, design, used = _describe_kept_table(part, facts, log)
    design["name"] = names
    for column in ("experiment", "series"):
        design[column] = [f"{label} {own}".strip() for own in design[column]]
    design["perturbed"] = _perturbed_in_turn(part, log) or [
        own or _genotype(name) for own, name in zip(design["perturbed"], names, strict=True)
    ]
    facts = facts.assign(file=label) if label and "file" not in facts else facts
    batch = table.title(used["batch"]) if "batch" in used else None
    return SampleSheet(design, facts, dict(part.embeddings), batch)


def _describe_kept_table(
    part: Measurements, facts: pd.DataFrame, log: Log
) -> tuple[Table, pd.DataFrame, dict[str, int]]:
    """The table inside a file is hard to correct, so a time that cannot be read refuses nothing."""
    file = part.file if len(facts.columns) else replace(part.file, columns={})
    table = frame_table(facts.assign(**{"": ""}), file, log)  # a table needs a column
    try:
        design, used = describe_rows(table)
    except InputError as error:
        if file.columns:
            raise
        log.notices.append(Notice(f"{error} All is steady state.", True, error.file))
        design, used = describe_rows(replace(table, file=replace(file, columns={"time": "none"})))
    _note_roles(table, used)
    return table, design, used


def _perturbed_in_turn(part: Measurements, log: Log) -> list[tuple[tuple[str, str], ...]]:
    """DREAM's files of knockouts, whose i-th row perturbs the i-th gene."""
    count = part.values.shape[1]
    if part.samples is not None or count != len(part.genes):
        return []
    kind = re.search("knock-?(out|down)", part.file.name.lower())
    if not kind and (part.values.diagonal().any() or (part.values == 0).mean() >= 2 / count):
        return []
    name = "knock" + (kind[1] if kind else "out")
    log.note(f"Each row is a {name}: of the first gene in the first row, and so on.")
    return [((gene, name),) for gene in part.genes]


def _genotype(name: str) -> tuple[tuple[str, str], ...]:
    match = _GENOTYPE.fullmatch(name)
    return ((match[1], "knockout" if match[2] == "-" else "knockdown"),) if match else ()


def _overlaid(under: pd.DataFrame, over: pd.DataFrame) -> pd.DataFrame:
    return under.drop(columns=over.columns, errors="ignore").join(over)


def _note_roles(table: Table, used: dict[str, int]) -> None:
    if used:
        roles = (
            table.title(column) + ("" if table.keys[column] == role else f" as {role}")
            for role, column in used.items()
        )
        table.log.note(f"Used these columns for the design: {name_some(roles, 10)}.")


def _apply_table(sheet: SampleSheet, table: Table, *, named: bool) -> None:
    """Let the sample table override what the expression files said."""
    design = sheet.design
    described, used = describe_rows(table)
    rows, name_column = match_rows(sheet.names, described, table, used, named=named)
    if name_column is not None and not named:
        design["name"] = number_repeats(table.names(name_column))
    _note_roles(table, used)
    # Only the samples' own rows say whether a column has numbers, not a row of units.
    columns = [c for c, key in enumerate(table.keys) if key and c != name_column]
    is_matched = np.isin(np.arange(len(table)), rows)
    facts = typed_frame(table.rows(is_matched), columns).set_axis(np.flatnonzero(is_matched))
    sheet.table = _overlaid(sheet.table, facts.reindex(rows).reset_index(drop=True))
    if "batch" in used:
        sheet.batch = table.title(used["batch"])

    found = np.flatnonzero(rows >= 0)
    given = described.iloc[rows[found]].set_axis(found)
    given["previous"] = earlier_among(rows, described["previous"].to_numpy())[found]
    roles = {
        "experiment": {"experiment", "batch"},
        "series": {"series", "time"},
        "time": {"time"},
        "previous": {"time"},
    }
    for column in (column for column, sources in roles.items() if sources & used.keys()):
        design.loc[found, column] = given[column]
    stated = given["perturbed"].to_dict()
    design["perturbed"] = [stated.get(row) or own for row, own in enumerate(design["perturbed"])]


def build_samples(sheet: SampleSheet, kept: Array, perturbations: list[Perturbation]) -> Samples:
    """The samples at the rows `kept`, linked by series and time, or as the table linked them."""
    design = sheet.design
    chosen = design.iloc[kept]
    samples = Samples.build(
        chosen["name"].tolist(),
        experiment=chosen["experiment"].tolist(),
        series=chosen["series"].tolist(),
        time=chosen["time"].to_numpy(),
        perturbations=perturbations,
    )
    embeddings = {name: points[kept] for name, points in sheet.embeddings.items()}
    samples = replace(samples, table=sheet.table.iloc[kept], embeddings=embeddings)
    if (design["previous"] < 0).all():
        return samples
    stated = chosen["series"].isin(design["series"][design["previous"] >= 0])
    previous = np.where(
        stated, earlier_among(kept, design["previous"].to_numpy()), samples.previous
    )
    linked = (previous >= 0) | np.isin(np.arange(len(kept)), previous)
    series = tuple(np.where(linked, chosen["series"], "").tolist())
    return replace(
        samples, previous=previous, series=series, time=np.where(linked, chosen["time"], np.nan)
    )
