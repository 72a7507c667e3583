"""What Explore is asked to show: a study and the choices, frozen, with every default filled in."""

from collections.abc import Hashable
from dataclasses import asdict, dataclass, replace
from typing import Self

from grncore.api.variants import FITTED, MOST_EDGES_KEPT, Plan, default_top, possible_variants
from grncore.evaluate.precision import DEPTH_PER_PRIOR_EDGE
from grncore.evaluate.weight import weight_setting
from grncore.methods import METHODS, default_method
from grncore.model import Dataset, Network, Pipeline, Prior, Study
from grncore.model.pipeline import OUTSIDE
from grncore.prepare.batches import study_for_networks
from grncore.refinement import RefinementSettings
from grncore.ui.choices import Choices, ViewSettings
from grncore.ui.edits import Edit

MOST_PAIRS_UNASKED, USUAL_SAMPLES = 5_000_000, 1000


def max_top(study: Study) -> int:
    """The end of the cut's slider."""
    return min(max(10 * default_top(study), 100_000), MOST_EDGES_KEPT)


def offered_methods(study: Study) -> list[str]:
    outside = [] if study.outside is None else [OUTSIDE]
    return outside if study.dataset is None else [*outside, *METHODS]


@dataclass(frozen=True, eq=False)
class ExploreRequest(Plan):
    """`study_id` names the study as it was opened, and `prior` has the `edits`."""

    view: ViewSettings
    edits: tuple[Edit, ...]

    @classmethod
    def of(
        cls,
        study: Study,
        study_id: str,
        prior: Prior | None,
        choices: Choices,
        edits: tuple[Edit, ...] = (),
    ) -> Self:
        study = study_for_networks(study)
        data: Dataset | Network
        if study.outside is not None and (not study.dataset or choices.method in (None, OUTSIDE)):
            data, method, settings = study.outside, OUTSIDE, {}
        else:
            assert study.dataset is not None
            data = study.dataset
            method = choices.method if choices.method in METHODS else default_method(data, prior)
            settings = asdict(METHODS[method].settings(**choices.settings_of(method)))
        variants = possible_variants(method, prior)
        # `learned` weighs each prior edge itself; Advanced would put them all back on top.
        usual = FITTED if method == "learned" and prior else variants[-1]
        view = dict(choices.view)
        if prior is None or method == OUTSIDE:
            view["by_precision"] = False
        shown, weights = ViewSettings(**view), asdict(RefinementSettings(**choices.refinement))
        pipeline = Pipeline(method, settings, refinement=weights, seed=shown.seed)
        variant = choices.variant if choices.variant in variants else usual
        top = depth = None  # an outside network is taken whole
        if method != OUTSIDE:
            top = int(shown.top or default_top(study))
            known = len(prior.pairs) if prior and shown.by_precision else 0
            depth = max(max_top(study), top, (DEPTH_PER_PRIOR_EDGE + 1) * known + 1)
        return cls(
            study,
            study_id,
            data,
            prior,
            pipeline,
            variants,
            variant,
            top,
            depth,
            precision=shown.precision if shown.by_precision else None,
            count_prior=shown.count_prior,
            view=shown,
            edits=edits,
        )

    @property
    def edited_study(self) -> Study:
        return replace(self.study, prior=self.prior)

    @property
    def dropped_doubtful(self) -> bool:
        """Whether the data chose the prior's edges, so that a hold-out on them flatters."""
        return any(edit.action == "drop doubtful" for edit in self.edits)

    @property
    def is_large(self) -> bool:
        """Whether a check of the prior takes so long that it waits to be asked for."""
        data, cost = self.data, 1.0
        if isinstance(data, Dataset) and not (data.many_cells and METHODS[self.method].sums_cells):
            cost = max(1, len(data.samples) / USUAL_SAMPLES)
        return cost * len(data.regulators) * len(data.genes) > MOST_PAIRS_UNASKED

    @property
    def weight_label(self) -> str:
        return weight_setting(METHODS[self.method]).label

    @property
    def key(self) -> Hashable:
        return (self.fit_key, self.variant, self.pipeline, self.view, self.edits)
