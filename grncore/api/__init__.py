"""What `import grncore` offers; `grncore.__all__` lists it."""

# ruff: noqa: F401

from grncore.analysis.activities.result import Activities
from grncore.analysis.comparison import NetworkComparison, compare_networks
from grncore.analysis.groups.differences import GroupDifferences
from grncore.api.design import propose_design
from grncore.api.enrichment import enrich, modules
from grncore.api.evaluation import audit, hold_out, precision_cut, score, suggest_weight
from grncore.api.experiments import experiment
from grncore.api.groups import activities, compare, infer_by_group
from grncore.api.inferring import infer, refine, run_pipeline
from grncore.api.knowledge import compare_priors, gene_names, public_priors
from grncore.api.loading import load
from grncore.api.reporting import Report, report
from grncore.api.saving import save
from grncore.api.sequence import build_prior
from grncore.api.targets import new_targets, predict_response
from grncore.evaluate import Audit, Cut, HoldOut, Scores, WeightCurve
from grncore.evaluate.experiments import ExperimentResult
from grncore.evaluate.prior_fit import PriorComparison
from grncore.examples import load_example
from grncore.examples.simulator import simulate
from grncore.model import (
    Contrasts,
    Dataset,
    Design,
    InputError,
    Network,
    Notice,
    Pipeline,
    Prior,
    Samples,
    Study,
)
from grncore.prepare.proposal import Proposal
from grncore.read import File
from grncore.read.kinds import FileKind, identify
from grncore.runtime.cluster import connect
