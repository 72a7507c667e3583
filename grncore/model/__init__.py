"""The immutable values that every other part of grncore passes around."""

from grncore.model.contrasts import Contrasts
from grncore.model.dataset import Dataset
from grncore.model.design import Design
from grncore.model.messages import InputError, Notice, name_some
from grncore.model.network import Network
from grncore.model.pipeline import Pipeline
from grncore.model.prior import Prior, PriorMatrix
from grncore.model.reference import Reference
from grncore.model.samples import Perturbation, Samples
from grncore.model.score_matrix import ScoreMatrix
from grncore.model.study import Study

__all__ = [
    "Contrasts",
    "Dataset",
    "Design",
    "InputError",
    "Network",
    "Notice",
    "Perturbation",
    "Pipeline",
    "Prior",
    "PriorMatrix",
    "Reference",
    "Samples",
    "ScoreMatrix",
    "Study",
    "name_some",
]
