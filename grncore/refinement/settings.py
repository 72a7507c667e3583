"""The two algorithms, and their weights (Nair and Chetty, section 3.6)."""

from dataclasses import dataclass

from grncore.model.settings import setting


@dataclass(frozen=True)
class RefinementSettings:
    weight_prior: float = setting(
        2.0,
        label="weightPrior",
        gist="lifts prior edges",
        help="Added to a prior edge, where the best inferred edge scores 1. Advanced also takes it "
        "from an edge that runs against a prior edge. A known non-edge falls at any weight.",
        bounds=(0, 1000),
        usual=(0, 4),
    )
    weight_infer: float = setting(
        0.5,
        label="weightInfer",
        gist="trusts inferred paths",
        help="Advanced only. How far an inferred edge is trusted to complete the path to a niece. "
        "Its own score grows by this share, and the niece's edge loses at most this much.",
        bounds=(0, 1000),
        usual=(0, 1),
    )
    weight_direct: float = setting(
        0.5,
        label="weightDirect",
        gist="lifts known regulators",
        help="Advanced only. Added to each inferred edge from a regulator with targets in the "
        "prior. The more such targets, the more the edge's own score grows too.",
        bounds=(0, 1000),
        usual=(0, 2),
    )
    weight_indirect: float = setting(
        0.25,
        label="weightIndirect",
        gist="cuts indirect edges",
        help="Advanced only. Taken from an edge between relatives, such as two targets of one "
        "regulator, once for each prior edge at its target that leads to the other gene.",
        bounds=(0, 1000),
        usual=(0, 2),
    )


# Each algorithm, and the settings that act in it.
ALGORITHMS = {
    "basic": ("weight_prior",),
    "advanced": ("weight_prior", "weight_infer", "weight_direct", "weight_indirect"),
}
# The parts of Advanced that can be used alone (section 4.3).
COMPONENTS = ("interactions", "regulators", "relatives")
