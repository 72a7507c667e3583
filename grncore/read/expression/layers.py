"""Which of a file's several matrices is read."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from grncore.model import name_some
from grncore.numerics.rows import dense
from grncore.read.log import Log
from grncore.read.source import File

# In order of choice. Other layers, such as unspliced or p-values, measure something else.
_UNSCALED = (r"(raw|umi)?[\W_]?(counts?|umis?)([\W_]raw)?", "raw", r".*(count|norm|log1p).*|data")
_JUDGED = 200  # genes, and cells


def choose_layer(offered: list[str], file: File, log: Log, default: str = "X") -> str:
    layer = file.layer or default
    if layer not in offered:
        advice = (
            f"Its layers are {name_some(offered, 10)}: choose one with the reading option layer."
        )
        cause = f"It has no values in {layer!r}. {advice}" if offered else "It holds no values."
        raise log.error(cause, option="layer" if offered else None)
    others = [name for name in offered if name != layer]
    log.note(f"Read the layer {layer}." + (f" It also has {name_some(others)}." if others else ""))
    return layer


def choose_unscaled(layers: Mapping[str, Any], file: File, log: Log, cell_axis: int = 0) -> str:
    """X, unless it holds z-scores and the values from before scaling are there too."""
    if file.layer or "X" not in layers:
        return choose_layer(list(layers), file, log)
    named = (name for usual in _UNSCALED for name in layers if re.fullmatch(usual, name.lower()))
    unscaled = next((name for name in named if not _has_negatives(layers[name])), None)
    cell_axis = 1 - cell_axis if file.orientation == "rows" else cell_axis
    if unscaled is None or not _is_centred(layers["X"], cell_axis):
        return choose_layer(list(layers), file, log)
    log.note(
        f"Read the layer {unscaled}, since X is scaled to z-scores, which hide how strongly a gene "
        "is expressed. To read X all the same, set the reading option layer to X."
    )
    return unscaled


def _has_negatives(matrix: Any) -> bool:
    """By its first values, since the matrix may be large and still in its file."""
    matrix = getattr(matrix, "group", matrix)
    if sparse.issparse(matrix):
        first = matrix.data[: _JUDGED**2]
    elif hasattr(matrix, "shape"):
        first = matrix[:_JUDGED, :_JUDGED]
    else:
        first = matrix["data"][: _JUDGED**2]
    return bool((np.asarray(first) < 0).any())


def _is_centred(matrix: Any, cell_axis: int) -> bool:
    """Whether most genes lie around 0. Cells that were picked after scaling are a little off."""
    from anndata.io import sparse_dataset

    if not _has_negatives(matrix):
        return False
    matrix = matrix if hasattr(matrix, "shape") else sparse_dataset(matrix)
    rows, columns = (slice(None, None, size // _JUDGED + 1) for size in matrix.shape)
    part = np.nan_to_num(dense(matrix[rows, columns]))
    return bool(np.mean(np.abs(part.mean(cell_axis)) <= 0.5 * part.std(cell_axis)) > 0.5)
