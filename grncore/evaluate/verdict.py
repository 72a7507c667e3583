"""What a hold-out's figures mean: what the prior adds, and what the data add."""

from typing import NamedTuple

import pandas as pd

from grncore.evaluate.repeats import LEAST_GAIN, clearly_above
from grncore.model.messages import counted

WITH_PRIOR, NO_PRIOR, CHANCE = "with the prior", "no prior", "chance"
SHUFFLED_PRIOR = "shuffled prior"
WITHOUT_DATA = ("shuffled expression", "prior alone", "degrees alone", "out-degree alone")
SHUFFLED_EXPRESSION, PRIOR_ALONE, DEGREES, OUT_DEGREE = WITHOUT_DATA
NEAR_CHANCE = 1.5  # times its AUPR

_IN_WORDS = {
    NO_PRIOR: "with no prior",
    SHUFFLED_PRIOR: "with a shuffled prior",
    OUT_DEGREE: "from counting each regulator's targets",
    SHUFFLED_EXPRESSION: "with the expression shuffled",
    PRIOR_ALONE: "from the prior alone",
    DEGREES: "from counting each gene's known edges",
    CHANCE: "by chance",
}
_NO_MORE_THAN = {
    SHUFFLED_PRIOR: "No more than a shuffled prior would",
    OUT_DEGREE: "No more than counting each regulator's targets would",
}
_ADVICE = {
    "unused": "Choose a method that reads the prior, such as Learned, or add Basic or Advanced.",
    "harmed": "Trust the prior less, or use one that was made for this organism and tissue.",
    "at chance": "Check that the prior is for this organism and tissue, or add samples in which "
    "its regulators are at work.",
    "unclear": "Try another method or weight, a larger prior, or more varied samples.",
    "degree only": "Try a prior that is more specific about each regulator's targets, or more "
    "varied samples.",
    "prior only": "Add samples from more conditions before you trust the new edges.",
}


class Finding(NamedTuple):
    outcome: str
    decided_by: str
    headline: str

    @property
    def advice(self) -> str:
        """What to try, unless the answer is yes."""
        return _ADVICE.get(self.outcome, "")


class Comparison:
    """One scope's runs, with each control set against the result with the prior, split by split."""

    def __init__(self, runs: pd.DataFrame) -> None:
        self.pooled, self.by_regulator = (
            runs.pivot(index="repeat", columns="ranking", values=measure)
            for measure in ("aupr", "aupr_by_regulator")
        )
        self.mean = self.pooled.mean()
        self.best = round(runs.loc[runs["ranking"] == WITH_PRIOR, "best"].mean())
        self.confirmed = runs.groupby("ranking")["right_of_best"].mean().round().astype(int)

    def beats(self, control: str) -> bool:
        return clearly_above(self.pooled[WITH_PRIOR].to_numpy(), self.pooled[control].to_numpy())

    def strongest_first(self, *controls: str) -> list[str]:
        return list(self.mean.filter(controls).sort_values(ascending=False, kind="stable").index)

    def gain_over(self, *controls: str) -> float:
        return float(self.mean[WITH_PRIOR] - self.mean.filter(controls).max())

    def finding(self, prior_is_used: bool) -> Finding:
        if not prior_is_used:
            return Finding("unused", NO_PRIOR, "No, the prior is not used")
        if clearly_above(self.pooled[NO_PRIOR].to_numpy(), self.pooled[WITH_PRIOR].to_numpy()):
            return Finding("harmed", NO_PRIOR, "No, the prior did harm")
        if not self.beats(NO_PRIOR):
            return self._without_gain()
        for control in self.strongest_first(SHUFFLED_PRIOR, OUT_DEGREE):
            if not self.beats(control):
                return Finding("degree only", control, _NO_MORE_THAN[control])
        # Hubs decide the pooled figure, so the data may show their worth by regulator alone.
        for control in self.strongest_first(*WITHOUT_DATA):
            areas = self.by_regulator[[WITH_PRIOR, control]].to_numpy().T
            if not (self.beats(control) or clearly_above(*areas)):
                headline = "The prior predicts itself, and these data add nothing clear to it"
                return Finding("prior only", control, headline)
        return Finding("helped", NO_PRIOR, "Yes, the prior helped")

    def _without_gain(self) -> Finding:
        if self.mean[WITH_PRIOR] < NEAR_CHANCE * self.mean[CHANCE]:
            return Finding("at chance", CHANCE, "No, its edges are found hardly better than chance")
        return Finding("unclear", NO_PRIOR, "No clear gain")

    def counts(self, finding: Finding, of_sites: bool = False) -> str:
        """The finding as a count of edges, and why the count alone does not settle it.

        A prior `of_sites` lists motifs or peaks, which confirm no regulation.
        """
        verb = "had a site for" if of_sites else "confirmed"
        found = self.confirmed[WITH_PRIOR]
        text = (
            f"with half of the prior hidden, that half {verb} {found} of the best "
            f"{counted(self.best, 'new edge')}, against "
        )
        if finding.outcome == "unused":
            return f"{text}{self.confirmed[CHANCE]} by chance."
        other = CHANCE if finding.outcome == "unclear" else finding.decided_by
        controls = dict.fromkeys((NO_PRIOR, other))
        text += " and ".join(f"{self.confirmed[name]} {_IN_WORDS[name]}" for name in controls)
        return f"{text}{self._reservation(finding)}."

    def _reservation(self, finding: Finding) -> str:
        """The whole ranking decides, so the best edges alone can seem to say otherwise."""
        rival = NO_PRIOR if finding.outcome == "at chance" else finding.decided_by
        more = self.confirmed[WITH_PRIOR] - self.confirmed[rival]
        if finding.outcome == "helped":
            return "" if more > 0 else "; the gain is further down the list"
        if finding.outcome == "harmed":
            return "" if more < 0 else "; the harm is further down the list"
        if self.gain_over(rival) > LEAST_GAIN * self.mean[rival]:
            gain = ", but the gain" if more > 0 else "; a gain further down the list"
            return f"{gain} varied too much over {len(self.pooled)} tries to rule out luck"
        return ", but further down the list the gain is lost" if more > 0 else ""

    def figures(self, finding: Finding, what: str) -> str:
        """`what` says what was hidden, and what looked for it."""
        text = (
            f"{what} finds the hidden edges with an AUPR of {self.mean[WITH_PRIOR]:.3f} ± "
            f"{self.pooled[WITH_PRIOR].std():.3f} ({self.by_regulator[WITH_PRIOR].mean():.3f} by "
            f"regulator), against {self._said(CHANCE)}."
        )
        if finding.outcome == "unused":
            return text
        text += f" The prior adds {self._added(NO_PRIOR)}."
        if SHUFFLED_EXPRESSION in self.mean:
            text += f" The data add {self._added(*WITHOUT_DATA)}."
        if finding.outcome == "degree only":
            text += f" It is {self._said(finding.decided_by)}."
        return text

    def _added(self, *controls: str) -> str:
        strongest = self.strongest_first(*controls)[0]
        return f"{self.gain_over(*controls):z.3f} to the {self._said(strongest)}"

    def _said(self, control: str) -> str:
        return f"{self.mean[control]:.3f} {_IN_WORDS[control]}"
