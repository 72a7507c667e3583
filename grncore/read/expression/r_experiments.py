"""R's classes that keep a matrix with its genes and samples. Their slots tell them apart.

So a subclass, as DESeqDataSet is of SummarizedExperiment, is read like its parent.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.read.expression.annotated import from_cells
from grncore.read.expression.layers import choose_layer
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.r_objects import RValue
from grncore.read.source import File
from grncore.read.unpack import refusing_damage

_NULL = RValue()


class Experiment(NamedTuple):
    """`layers` are genes × samples, the one to read by default first."""

    layers: dict[str, RValue]
    genes: RValue = _NULL
    samples: RValue = _NULL
    gene_names: RValue = _NULL
    embeddings: RValue | dict[str, RValue] = _NULL
    single_cell: bool = False


def as_experiment(value: RValue) -> Experiment | None:
    if value["colData"]:
        return _summarized_experiment(value)
    if value["meta.data"] and value["assays"]:
        return _seurat(value)
    if value["assayData"]:  # Biobase's ExpressionSet
        layers = _first(value["assayData"].members, "exprs")
        return Experiment(layers, value["featureData"]["data"], value["phenoData"]["data"])
    if value["class"] and (value["counts"] or value["E"]):  # edgeR's DGEList and limma's EList
        layers = {name: value[name] for name in ("counts", "E") if value[name]}
        return Experiment(layers, value["genes"], value["samples"] or value["targets"])
    return (
        Experiment({"X": value}, samples=value if value.members else _NULL, single_cell=True)
        if value["Dim"]
        else None
    )


def _first(layers: dict[str, RValue], name: str) -> dict[str, RValue]:
    return dict(sorted(layers.items(), key=lambda item: item[0] != name))


def _summarized_experiment(value: RValue) -> Experiment:
    assays, ranges = value["assays"], value["rowRanges"]
    layers = (assays["data"] or assays[".xData"]["data"])["listData"].members
    return Experiment(
        _first(layers, "counts"),
        (ranges or value)["elementMetadata"],
        value["colData"],
        value["NAMES"] or (ranges["ranges"] or ranges["partitioning"])["NAMES"],
        value["int_colData"]["listData"]["reducedDims"]["listData"],
        single_cell=bool(value["int_colData"]),
    )


def _seurat(value: RValue) -> Experiment:
    """The RNA assay, as the active one may be integrated and so hold no counts."""
    assays = value["assays"]
    assay = assays["RNA"] or assays[value["active.assay"].texts()[0]]
    if assay["layers"]:  # version 5, where each layer may be split by sample
        layers = {name.partition(".")[0]: assay for name in assay["layers"].members}
    else:
        layers = {name: assay[name] for name in ("counts", "data") if assay[name].names(0)}
    reductions = {k: own["cell.embeddings"] for k, own in value["reductions"].members.items()}
    genes = assay["meta.features"] or assay["meta.data"]
    layers.pop("scale", None)
    return Experiment(_first(layers, "counts"), genes, value["meta.data"], _NULL, reductions, True)


def _joined_layers(assay: RValue, layer: str) -> tuple[Any, list[str] | None, list[str] | None]:
    """Seurat 5's layers have no names: two tables say which features and cells each one has."""
    features, cells = assay["features"].frame(), assay["cells"].frame()
    assert features is not None
    assert cells is not None
    shape, parts = (len(features), len(cells)), []
    for name, own in assay["layers"].members.items():
        if name.partition(".")[0] == layer:
            if (matrix := own.matrix()) is None:
                return None, None, None
            part = sparse.coo_array(matrix)
            rows, columns = np.flatnonzero(features[name]), np.flatnonzero(cells[name])
            parts.append(sparse.csc_array((part.data, (rows[part.row], columns[part.col])), shape))
    return sum(parts[1:], parts[0]), list(features.index), list(cells.index)


def from_experiment(experiment: Experiment, file: File, log: Log) -> Measurements:
    names = list(experiment.layers)
    layer = choose_layer(names, file, log, default=next(iter(names), ""))
    held = experiment.layers[layer]
    with refusing_damage(log, "R file"), log.blaming():
        if held["layers"]:
            matrix, genes, samples = _joined_layers(held, layer)
        else:
            matrix, genes, samples = held.matrix(), held.names(0), held.names(1)
        if matrix is None:
            raise log.error("Its matrix is kept in other files. In R, save it as a sparse matrix.")
        var = _described(experiment.genes, experiment.gene_names.texts() or genes, matrix.shape[0])
        obs = _described(experiment.samples, samples, matrix.shape[1])
        if isinstance(var.index, pd.RangeIndex):
            if var.empty:
                raise log.error("Its matrix names no genes. In R, set its rownames.")
            var = var.set_index(var.columns[0])
        points = experiment.embeddings
        points = points if isinstance(points, dict) else points.members
        obsm = {f"X_{name.lower()}": own.matrix() for name, own in points.items()}
        # `from_cells` takes "rows" for the opposite of the format's own way.
        turned = replace(file, orientation="rows" if file.orientation == "columns" else None)
        is_sparse = sparse.issparse(matrix)
        found = from_cells(lambda: matrix.T, var, obs, obsm, turned, log, is_sparse=is_sparse)
    return replace(found, file=file, single_cell=experiment.single_cell)


def _described(table: RValue, names: list[str] | None, count: int) -> pd.DataFrame:
    """A row for each gene or sample. Where the table names them too, it may have another order."""
    frame = table.frame()
    if frame is None or not len(frame):
        fitting = {name: own for name, own in table.columns().items() if len(own) == count}
        frame = pd.DataFrame(fitting, pd.RangeIndex(count))
    if names and frame.index.is_unique and set(names) <= set(frame.index):
        return frame.loc[names]
    return frame.set_axis(names) if names else frame
