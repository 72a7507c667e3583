"""Gene regulatory network inference with prior knowledge.

The names below are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from grncore.api import *  # noqa: F403
    from grncore.api import plot

__all__ = [  # noqa: F405
    "Activities",
    "Audit",
    "Contrasts",
    "Cut",
    "Dataset",
    "Design",
    "ExperimentResult",
    "File",
    "FileKind",
    "GroupDifferences",
    "HoldOut",
    "InputError",
    "Network",
    "NetworkComparison",
    "Notice",
    "Pipeline",
    "Prior",
    "PriorComparison",
    "Proposal",
    "Report",
    "Samples",
    "Scores",
    "Study",
    "WeightCurve",
    "activities",
    "audit",
    "build_prior",
    "compare",
    "compare_networks",
    "compare_priors",
    "connect",
    "enrich",
    "experiment",
    "gene_names",
    "hold_out",
    "identify",
    "infer",
    "infer_by_group",
    "load",
    "load_example",
    "modules",
    "new_targets",
    "plot",
    "precision_cut",
    "predict_response",
    "propose_design",
    "public_priors",
    "refine",
    "report",
    "run_pipeline",
    "save",
    "score",
    "simulate",
    "suggest_weight",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'grncore' has no attribute {name!r}")
    if name == "plot":
        return import_module("grncore.api.plot")
    return getattr(import_module("grncore.api"), name)


def __dir__() -> list[str]:
    return __all__
