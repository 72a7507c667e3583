"""What a project file holds. Each line is a key in the file, the attribute it fills, and its form.

The keys are the format, and never change. When an attribute is renamed, change only the second
word. A new attribute takes one new line, and a default so that older files open.
"""

from typing import Any

import numpy as np

from grncore.model import (
    Contrasts,
    Dataset,
    Network,
    Notice,
    Perturbation,
    Pipeline,
    Prior,
    Reference,
    Samples,
    ScoreMatrix,
    Study,
)
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.messages import Decision, Dropped
from grncore.project.forms import (
    ARRAY,
    FLAG,
    INTEGER,
    NUMBER,
    SCALAR,
    SPARSE,
    TABLE,
    TEXT,
    TEXT_SET,
    TEXTS,
    Form,
    Record,
    list_of,
    map_of,
)
from grncore.project.members import Reader, Writer

DROPPED = Record(
    Dropped, ("kind", "kind", TEXT), ("reason", "reason", TEXT), ("names", "names", TEXTS)
)
OPTION_VALUE = Form(
    lambda value, _: value,
    lambda node, reader: (TEXTS if isinstance(node, list) else SCALAR).load(node, reader),
)
DECISION = Record(
    Decision, ("kind", "kind", TEXT), ("option", "option", TEXT), ("value", "value", OPTION_VALUE)
)
NOTICE = Record(
    Notice,
    ("text", "text", TEXT),
    ("warning", "warning", FLAG),
    ("file", "file", TEXT),
    ("dropped", "dropped", DROPPED),
    ("decision", "decision", DECISION),
)
PERTURBATION = Record(
    Perturbation,
    ("sample", "sample", INTEGER),
    ("gene", "gene", TEXT),
    ("kind", "kind", TEXT),
)
SAMPLES = Record(
    Samples,
    ("names", "names", TEXTS),
    ("experiment", "experiment", TEXTS),
    ("series", "series", TEXTS),
    ("time", "time", ARRAY),
    ("previous", "previous", ARRAY),
    ("perturbations", "perturbations", list_of(PERTURBATION)),
    ("annotations", "table", TABLE),
    ("embeddings", "embeddings", map_of(ARRAY)),
)
DISK_MATRIX = Record(
    DiskMatrix,
    ("path", "path", TEXT),
    ("group", "group", TEXT),
    ("mark", "mark", TEXT),
    ("version", "version", INTEGER),
    ("runs", "runs", ARRAY),
    ("mix", "mix", SPARSE),
    ("factors", "factors", ARRAY),
)


def _save_matrix(values: Any, writer: Writer) -> Any:
    form = DISK_MATRIX if isinstance(values, DiskMatrix) else SPARSE
    return (ARRAY if isinstance(values, np.ndarray) else form).save(values, writer)


def _load_matrix(node: Any, reader: Reader) -> Any:
    form = ARRAY if not isinstance(node, dict) else DISK_MATRIX if "path" in node else SPARSE
    return form.load(node, reader)


MATRIX = Form(_save_matrix, _load_matrix)
DATASET = Record(
    Dataset,
    ("genes", "genes", TEXTS),
    ("values", "expression", MATRIX),
    ("samples", "samples", SAMPLES),
    ("regulators", "regulator_list", TEXTS),
    ("notices", "notices", list_of(NOTICE)),
    ("gene_annotations", "gene_table", TABLE),
    ("unmeasured_regulators", "unmeasured_regulators", TEXTS),
    ("organism", "organism", TEXT),
    ("default_regulators", "default_regulators", FLAG),
    ("mostly_zeros", "mostly_zeros", FLAG),
    ("batch", "batch", TEXT),
    ("removed_batch", "removed_batch", TEXT),
    saved_from={"expression": "values"},
)
CONTRASTS = Record(
    Contrasts,
    ("genes", "genes", TEXTS),
    ("names", "names", TEXTS),
    ("statistic", "statistic", ARRAY),
    ("log_fold_change", "log_fold_change", ARRAY),
    ("p", "p", ARRAY),
    ("measures", "measures", TEXTS),
    ("undirected", "undirected", TEXTS),
    ("regulators", "regulator_list", TEXTS),
    ("gene_annotations", "gene_table", TABLE),
    ("organism", "organism", TEXT),
    ("notices", "notices", list_of(NOTICE)),
)
REFERENCE = Record(
    Reference,
    ("title", "title", TEXT),
    ("version", "version", TEXT),
    ("citation", "citation", TEXT),
    ("terms", "terms", TEXT),
)
PRIOR = Record(
    Prior,
    ("edges", "edges", TABLE),
    ("non_edges", "non_edges", TABLE),
    ("regulators", "regulators", TEXT_SET),
    ("non_regulators", "non_regulators", TEXT_SET),
    ("source_weights", "source_weights", map_of(NUMBER)),
    ("references", "references", list_of(REFERENCE)),
    ("motifs", "motifs", map_of(ARRAY)),
    ("notices", "notices", list_of(NOTICE)),
)
SCORES = Record(
    ScoreMatrix,
    ("shape", "shape", list_of(INTEGER)),
    ("values", "values", ARRAY),
    ("positions", "flat_indices", ARRAY),
)
PIPELINE = Record(
    Pipeline,
    ("method", "method", TEXT),
    ("settings", "settings", map_of(SCALAR)),
    ("seed", "seed", INTEGER),
    ("use_prior", "use_prior", FLAG),
    ("cut_before", "top", INTEGER),
    ("refinement", "algorithm", TEXT),
    ("refinement_settings", "refinement", map_of(SCALAR)),
    ("cut_after", "keep", INTEGER),
)
NETWORK = Record(
    Network,
    ("regulators", "regulators", TEXTS),
    ("genes", "genes", TEXTS),
    ("scores", "matrix", SCORES),
    ("signs", "signs", ARRAY),
    ("evidence", "evidence", map_of(ARRAY)),
    ("prior", "prior", PRIOR),
    ("pipeline", "provenance", PIPELINE),
    ("notices", "notices", list_of(NOTICE)),
    ("removed_edges", "removed", TABLE),
    ("no_signal", "no_signal", FLAG),
)
STUDY = Record(
    Study,
    ("name", "name", TEXT),
    ("expression", "dataset", DATASET),
    ("contrasts", "contrasts", CONTRASTS),
    ("prior", "prior", PRIOR),
    ("gold_standard", "gold", PRIOR),
    ("imported_network", "outside", NETWORK),
)
NETWORKS = map_of(NETWORK)
