"""Nair and Chetty's figures, on the networks that they used: GENIE3's entries to DREAM5."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.datasets import dream5, public_folder
from benchmarks.markdown import table
from benchmarks.reproduction import beside
from grncore.evaluate.controls import false_edges
from grncore.evaluate.experiments import run_experiment
from grncore.evaluate.paper_test import UNSUPPORTED, three_stage_test
from grncore.model import Study
from grncore.model.arrays import positions
from grncore.model.pairs import PAIR
from grncore.prepare import load

NETWORKS = {1: "Network 1, in silico", 3: "Network 3, E. coli", 4: "Network 4, yeast"}


def _entry(number: int) -> Study:
    folder = public_folder() / "dream5"
    return load(
        network=folder / "predictions" / f"genie3_net{number}.txt.gz",
        known_regulators=folder / f"net{number}" / f"net{number}_transcription_factors.tsv",
        gold=folder / f"net{number}" / f"net{number}_gold_standard.tsv.gz",
    )


def _conduct(name: str, study: Study, *index: str) -> pd.DataFrame:
    return next(iter(run_experiment(name, study).tables.values())).set_index(list(index))


def _figures(study: Study) -> dict[str, float]:
    shares = _conduct("prior-share", study, "algorithm", "prior_percent")
    relatives = _conduct("relatives", study, "relative")
    touched = _conduct("components", study, "component", "prior_percent").loc["relatives"]
    normal, basic, advanced = (shares.loc[name, 10] for name in ("Normal", "Basic", "Advanced"))
    return {
        "Normal: AUPR": normal.aupr,
        "Normal: AUROC": normal.auroc,
        "Normal: right edges": normal.tp,
        "Normal: wrong edges": normal.fp,
        "Wrong edges from relatives": 1 - relatives.loc["stranger", "wrong_edges"] / normal.fp,
        "Siblings' share of those": relatives.loc["sibling", "share_of_relatives"],
        "Basic, 10%: right edges gained": basic.right_gained,
        "Advanced, 10%: wrong edges removed": advanced.wrong_removed,
        "Advanced, 10%: right edges lost against Basic": basic.tp - advanced.tp,
        "Advanced, 10%: rise in AUPR": advanced.aupr / normal.aupr - 1,
        "Advanced, 10%: rise in AUROC": advanced.auroc / normal.auroc - 1,
        "Basic, 10%: AUPR": basic.aupr,
        "Advanced, 10%: AUPR": advanced.aupr,
        "Normal, 10%: AUPR on the edges left out": normal.aupr_left_out,
        "Advanced, 10%: AUPR on the edges left out": advanced.aupr_left_out,
        "Advanced, 50%: right edges gained": shares.loc["Advanced", 50].right_gained,
        "Advanced, 50%: wrong edges removed": shares.loc["Advanced", 50].wrong_removed,
        "Relatives alone: least wrong edges for each right one": (
            touched["wrong_touched"] / touched["right_touched"]
        ).min(),
    }


# For networks 1, 3 and 4. Normal's areas are DREAM5's; the rest are from the paper's text.
PUBLISHED = {
    "Normal: AUPR": ("0.291", "0.093", "0.021"),
    "Normal: AUROC": ("0.815", "0.617", "0.518"),
    "Wrong edges from relatives": ("40%", None, None),
    "Siblings' share of those": ("40%", None, None),
    "Basic, 10%: right edges gained": ("85.4", "148.4", "361"),
    "Advanced, 10%: wrong edges removed": ("700", "90", "170"),
    "Advanced, 10%: right edges lost against Basic": ("17.8", "3.0", "1.6"),
    "Advanced, 10%: rise in AUPR": ("43.3%", None, None),
    "Advanced, 10%: rise in AUROC": ("3.2%", None, None),
    "Relatives alone: least wrong edges for each right one": ("53", "57", "94"),
}


def _written(name: str, value: float) -> str:
    if any(word in name for word in ("rise", "share", "from relatives")):
        return f"{value:.1%}"
    return f"{value:.3f}" if "AU" in name else f"{value:,.{int(value < 100)}f}"


def section() -> Iterator[str]:
    studies = {number: _entry(number) for number in NETWORKS}
    ours = pd.DataFrame({number: _figures(study) for number, study in studies.items()})
    yield "## Nair and Chetty: Basic and Advanced"
    yield (
        "Normal is GENIE3's 100,000-edge entry to DREAM5. A prior is a random share of the gold "
        "standard; figures are means of 10 draws. The prior's own edges count as hits, as in the "
        "paper, except in the two rows that say otherwise."
    )
    rows = [
        [name, *map(beside, (_written(name, v) for v in values), PUBLISHED.get(name, [None] * 3))]
        for name, values in ours.iterrows()
    ]
    yield table(["", *NETWORKS.values()], rows)

    means = ours.mean(axis=1)
    with_non_edges = _conduct("non-edges", studies[1], "algorithm", "prior_percent")
    basic, advanced = (with_non_edges.loc[name, 10] for name in ("Basic", "Advanced"))
    others = [
        (
            "Advanced, 50%, mean of the three: right edges gained",
            means["Advanced, 50%: right edges gained"],
            "970",
        ),
        ("The same: wrong edges removed", means["Advanced, 50%: wrong edges removed"], "1,300"),
        ("Network 1, all non-edges and 10%: wrong edges left by Basic", basic.fp, "12,083"),
        ("The same: left by Advanced", advanced.fp, "12,017"),
        ("The same: right edges lost against Basic", basic.tp - advanced.tp, "40"),
    ]
    yield table(["", "Ours", "Paper"], [(n, f"{value:,.0f}", paper) for n, value, paper in others])
    yield (
        "Normal and Basic differ from the paper only by the random draws. Advanced is partly [our "
        "reading](methods.md#basic-and-advanced), and removes more wrong edges than the paper's. "
        "The last row of the first table counts only inferred edges, where the paper counts all of "
        "ppNEdge. On the real networks the gain is almost all the prior handed back, as the rows "
        "on the edges left out show."
    )

    yield table(
        ["Pairs that pass the paper's test", "Known edges", "Random pairs"], map(_support, (1, 3))
    )
    yield (
        "The paper finds every known edge supported, and we do not. It does not say how it bins "
        "expression; we use three bins of equal count."
    )


def _support(number: int) -> list[str]:
    study = dream5(number)
    dataset, gold = study.dataset, study.gold
    assert dataset is not None and gold is not None
    shares = []
    for pairs in (gold.pairs, false_edges(dataset, gold, 5000, np.random.default_rng(0))):
        stages = three_stage_test(dataset, *(positions(pairs[end], dataset.genes) for end in PAIR))
        shares.append(f"{np.mean(stages != UNSUPPORTED):.0%}")
    return [NETWORKS[number], beside(shares[0], "100%"), shares[1]]
