"""The inference methods, their registry, and the runner that they share."""

from grncore.methods.cache import Cache
from grncore.methods.inference import default_method, infer, infer_normal, obstacle
from grncore.methods.method import Method
from grncore.methods.registry import METHODS, get_method
from grncore.methods.runner import Cancelled, Progress, Rounds, Run

__all__ = [
    "METHODS",
    "Cache",
    "Cancelled",
    "Method",
    "Progress",
    "Rounds",
    "Run",
    "default_method",
    "get_method",
    "infer",
    "infer_normal",
    "obstacle",
]
