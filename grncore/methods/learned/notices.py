"""What `learned` tells the user about their prior."""

from grncore.methods.learned.models import LEAST_EDGES
from grncore.methods.learned.parts import Parts
from grncore.methods.learned.trust import CHANCE_Z
from grncore.methods.learned.weight import LISTED
from grncore.model import Notice


def describe(parts: Parts, weight: float, edges: int) -> tuple[Notice, ...]:
    trust = parts.trust
    used = f"The prior's weight is {weight:g}, "
    used += "as the method chose." if weight == parts.weight else f"and not {parts.weight:g}."
    if parts.kind == "too small" or not trust.fits_data:
        return (_cannot_teach(parts, weight, edges, used),)
    texts = [
        f"{used} Its {edges:,} edges fit these data {trust.z:.0f} standard errors better than if "
        "their targets were shuffled."
    ]
    if parts.kind == "sites":
        texts.append(
            "The prior lists far more edges than can be real, as motif matches do. So an edge "
            "ranks by its own grade, and by how the regulator's matches gather among genes with "
            "similar expression. A match that nearly every gene has counts for nothing."
        )
    elif parts.from_sequence is not None:
        texts.append("The curated edges show how much the motif matches or peaks are worth.")
    weights = (parts.source_weights or {}).items()
    if weaker := [f"{name} {value:.2f}" for name, value in weights if value < 0.95]:
        texts.append(
            f"The data back some sources less, so they count for less: {', '.join(weaker)}."
        )
    notices = [Notice(text) for text in texts]
    if trust.by_data.z <= CHANCE_Z / 2:
        text = (
            "The regulators' own expression does not follow their listed targets, as happens when "
            "they are controlled as proteins. So the data cannot confirm that each set of targets "
            "has the right regulator's name."
        )
        notices.append(Notice(text, warning=True))
    return tuple(notices)


def _cannot_teach(parts: Parts, weight: float, edges: int, used: str) -> Notice:
    why = f"here its {edges:,} edges do no better than if their targets were shuffled"
    if parts.kind == "too small":
        why = f"it needs at least {LEAST_EDGES} edges from regulators with several targets"
    if parts.kind == "sites":
        effect = "Edges follow the consensus, and the prior's own are lifted by their grades."
    elif weight <= LISTED:
        effect = (
            "New edges follow the consensus alone. A higher weight brings in the prior's own shape."
        )
    else:
        effect = f"{used} New edges then rest on its own shape, not on the data."
    return Notice(f"The prior cannot teach the ranking: {why}. {effect}", warning=True)
