"""Adding a prior after inference: the Basic and Advanced algorithms of Nair and Chetty."""

from grncore.refinement.algorithms import refine
from grncore.refinement.relatives import RELATIVES, STRANGER
from grncore.refinement.settings import ALGORITHMS, COMPONENTS, RefinementSettings
from grncore.refinement.witness import explain_path, path_edges

__all__ = [
    "ALGORITHMS",
    "COMPONENTS",
    "RELATIVES",
    "STRANGER",
    "RefinementSettings",
    "explain_path",
    "path_edges",
    "refine",
]
