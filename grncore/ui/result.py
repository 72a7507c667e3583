"""What a request comes to: the network shown, and how it and its variants score."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from grncore.analysis.provenance import provenance_text
from grncore.api.edge_tables import described
from grncore.api.variants import NORMAL, Evaluation, estimate_of
from grncore.evaluate import PrecisionEstimate
from grncore.evaluate.precision import can_estimate
from grncore.model import Network
from grncore.model.arrays import digest
from grncore.plots.graph import edges_by_kind, graph_view
from grncore.plots.scores import score_radar
from grncore.refinement import RelativePath
from grncore.runtime import Run
from grncore.ui.request import ExploreRequest


@dataclass(frozen=True, eq=False)
class ExploreResult:
    """`network` was cut from `ranking`. `weight` is the prior's, also if the method chose it."""

    request: ExploreRequest
    weight: float | None
    network: Network
    ranking: Network
    top: int | None
    cut_note: str
    evaluation: Evaluation | None

    @cached_property
    def edges(self) -> pd.DataFrame:
        edges = edges_by_kind(self.network)
        return edges.assign(rank=(edges.index + 1).where(edges["kind"] != "removed"))

    @cached_property
    def view(self) -> dict[str, Any]:
        request = self.request
        version = digest(request.variant_key(request.variant, self.top))
        return {**graph_view(self.edges, scene=request.study_id), "version": version}

    @cached_property
    def made_by(self) -> str:
        request = self.request
        return provenance_text(request.edited_study, request.pipeline_of(request.variant, self.top))

    @cached_property
    def busiest_regulator(self) -> str:
        """The one with the most edges."""
        busiest = self.edges["regulator"].mode()
        return busiest[0] if len(busiest) else self.network.regulators[0]

    def radar(self, variant: str | None = None, *, height: int) -> go.Figure | None:
        """Every variant against Normal, or one alone. None if there is nothing to compare."""
        request, evaluation = self.request, self.evaluation
        if evaluation is None or len(evaluation.scores) < 2:
            return None
        return score_radar(
            request.labelled(evaluation.scores),
            request.label(NORMAL),
            request.label(variant or request.variant_with_prior),
            alone=variant is not None,
            has_gold=not evaluation.held_out,
            height=height,
        )

    @cached_property
    def has_probabilities(self) -> bool:
        return can_estimate(self.request.data, self.request.prior)

    def estimate(self, run: Run) -> PrecisionEstimate:
        return estimate_of(self.request, self.request.ranking_variant, run)

    @property
    def basis(self) -> str:
        """What the scores are measured against."""
        if self.evaluation is None:
            return "Scores need a gold standard, or a prior with enough edges to hold some out."
        return self.evaluation.basis

    def rows(self, regulator: str, target: str) -> pd.DataFrame:
        """The pair's row of `edges`, if it has one."""
        return self.edges[(self.edges["regulator"] == regulator) & (self.edges["target"] == target)]

    def path(self, regulator: str, target: str) -> list[tuple[str, str]]:
        """The edges along which a removed edge was explained away."""
        removed = self.rows(regulator, target).query("kind == 'removed'")
        return RelativePath.of(removed.iloc[0]).edges if len(removed) else []

    def described(
        self, edges: pd.DataFrame, estimate: PrecisionEstimate | None = None
    ) -> pd.DataFrame:
        return described(edges, self.network, self.ranking, self.request.study.dataset, estimate)
