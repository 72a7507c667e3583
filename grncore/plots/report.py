"""The one-file report: the answers first, then their tables and figures, then the methods."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from grncore.analysis.activities.answer import FDR
from grncore.analysis.activities.result import Activities
from grncore.analysis.provenance import provenance_text
from grncore.evaluate import METRICS, SCOPES, Audit, HoldOut, Scores
from grncore.evaluate.wording import worded
from grncore.knowledge import gene_labels
from grncore.model import Network, Study
from grncore.model.limits import FEW_SAMPLES
from grncore.model.messages import counted
from grncore.plots.activities import activity_volcano
from grncore.plots.evaluation import hold_out_figure
from grncore.plots.methods_text import (
    HOLD_OUT_METHODS,
    activity_methods,
    methods_paragraph,
    preparation_methods,
    settings_table,
)
from grncore.plots.pages import Content, Folded, Section, html_page
from grncore.plots.scores import precision_recall, relatives_pie, roc, score_radar

LISTED_REGULATORS, LISTED_DOUBTFUL, MOST_COMPARISONS = 10, 10, 8
_EFFECTS = {1: "activates", -1: "represses", 0: ""}
ABOUT_ACTIVITY = (
    "What rises or falls is a regulator's activity, as read from its known targets. Its own RNA "
    "need not change."
)
_ABOUT_EFFECTS = (
    f"Change is the difference in activity. An FDR (false discovery rate) above {FDR} is no "
    "finding. In the figure, each point is a regulator."
)
_FORMATS = {"effect": "{:+.2f}", "fdr": "{:.2g}", "probability": "{:.0%}"}
_HEADINGS = {
    "regulator": "Regulator",
    "target": "Target",
    "effect": "Change",
    "fdr": "FDR",
    "targets": "Targets",
    "drivers": "Targets that show it most",
    "sign": "Effect",
    "probability": "Probability",
    "why": "Why",
    "site": "Site",
    "site_sequence": "Its sequence",
    "target_description": "The target",
}


class Scored(NamedTuple):
    """Each variant's scores and curves, by name, and the wrong edges of the network itself."""

    scores: Mapping[str, Scores]
    curves: Mapping[str, pd.DataFrame]
    baseline: str
    featured: str
    wrong: pd.DataFrame
    has_gold: bool
    basis: str


class NetworkFindings(NamedTuple):
    """`held` is the hold-out, or why there is none. `caveats` go with it, `remarks` in Methods."""

    network: Network
    targets: pd.DataFrame | None
    held: HoldOut | str | None
    audit: Audit | None
    scored: Scored | None
    caveats: Sequence[str]
    remarks: Sequence[str]


def summary_lines(
    study: Study, activities: Activities | str | None, findings: NetworkFindings | None
) -> list[str]:
    lines = [activities] if isinstance(activities, str) else []
    if isinstance(activities, Activities):
        lines += [activities.sentence, *_answers(activities)]
    if findings is None:
        samples = 0 if study.dataset is None else len(study.dataset.samples)
        if 0 < samples < FEW_SAMPLES:
            lines.append(f"No network is inferred: {samples} samples say little of new edges.")
        elif samples:
            lines.append("No network was made for this report.")
        return lines
    network, held = findings.network, findings.held
    if network.no_signal:
        lines.append(network.notices[0].text)
    size = f"The network has {counted(network.edge_count, 'edge')}"
    if network.prior is None:
        lines.append(f"{size}. No prior was given.")
    else:
        new = (~network.edges()["in_prior"]).sum() if network.edge_count else 0
        lines.append(f"{size}, of which the prior lacks {new:,}.")
        verdict = held.verdict if isinstance(held, HoldOut) else held
        lines.append(verdict or "Whether the prior helped was not checked.")
    lines += findings.caveats
    if findings.audit is not None:
        lines.append(findings.audit.summary)
    return lines


def _answers(activities: Activities) -> list[str]:
    names = activities.comparisons
    lines = [f"{name}: {activities.leaders(name)}" for name in names[:MOST_COMPARISONS]]
    if rest := names[MOST_COMPARISONS:]:
        lines.append(f"This report leaves out {counted(len(rest), 'weaker comparison')}.")
    return lines or [activities.answer]


def report_page(
    study: Study, activities: Activities | str | None, findings: NetworkFindings | None
) -> bytes:
    labels = gene_labels(study.dataset)
    summary = summary_lines(study, activities, findings)
    notices, methods = list(study.notices), preparation_methods(study.dataset)
    sections: list[Section] = []
    about, remarks = [], []
    if isinstance(activities, Activities):
        sections += _regulators(activities)
        notices += activities.notices
        methods.append(activity_methods(activities))
        about += activities.made_by.split("; ")
        remarks.append(ABOUT_ACTIVITY)
    if findings is not None:
        sections += _network(findings, labels)
        notices += findings.network.notices
        methods += [methods_paragraph(findings.network, study), *findings.remarks]
        if isinstance(findings.held, HoldOut):
            methods.append(HOLD_OUT_METHODS)
        about += provenance_text(study, findings.network.provenance).split("; ")
    sections.append(("Methods", methods))
    if findings is not None:
        sections.append(("Settings", settings_table(findings.network)))
    distinct = list(dict.fromkeys(notices))
    opening: list[Section] = [("In short", summary + remarks)]
    if warnings := [each.text for each in distinct if each.warning and each.text not in summary]:
        opening.append(("Bear in mind", warnings))
    texts = [notice.text for notice in distinct] or ["Nothing was dropped or decided unasked."]
    sections.append(("Notices: how the files were read", Folded(texts)))
    made_by = "; ".join(dict.fromkeys(about)) or provenance_text(study)
    return html_page(f"Report: {study.name}", opening + sections, labels, made_by)


def _regulators(activities: Activities) -> list[Section]:
    sections: list[Section] = []
    listed = LISTED_REGULATORS if len(activities.comparisons) < 3 else LISTED_REGULATORS // 2
    for name in activities.comparisons[:MOST_COMPARISONS]:
        effects = activities.comparison(name)
        columns = ["regulator", "effect", "fdr", "targets", "drivers"]
        table = _readable(effects.head(listed), columns, activities.symbols)
        sections.append((f"Leading regulators: {name}", table))
        if name == activities.comparisons[0] and effects["p"].notna().any():
            sections.append(("", [_ABOUT_EFFECTS]))
            sections.append(("", activity_volcano(activities, name)))
    return sections


def _network(findings: NetworkFindings, labels: Mapping[str, str]) -> list[Section]:
    sections: list[Section] = []
    if (targets := findings.targets) is not None and len(targets):
        columns = ["regulator", "target", "sign", "probability", "why"]
        columns += ["site", "site_sequence", "target_description"]
        first, *others = targets["regulator"].unique()
        whose = "" if others else f" of {labels.get(first, first)}"
        sections.append((f"The best new targets{whose}", _readable(targets, columns, labels)))
        sections.append(("", [targets.attrs.get("note", "")]))
    sections.append(("The network", findings.network))
    if isinstance(held := findings.held, HoldOut):
        sections.append(("Did the prior help?", [held.verdict, held.figures]))
        sections.append(("", hold_out_figure(held, SCOPES[0])))
    if findings.scored is not None:
        sections += _scores(findings.scored).items()
    if findings.audit is not None and len(doubtful := findings.audit.doubtful):
        table = _readable(doubtful.head(LISTED_DOUBTFUL), ["regulator", "target", "why"], labels)
        sections.append(("The most doubtful prior edges", table))
    return sections


def _scores(scored: Scored) -> dict[str, Content]:
    has_gold = scored.has_gold
    sections: dict[str, Content] = {
        "Scores": [scored.basis],
        "": score_table(scored.scores, has_gold).astype(object).map(str),
        worded("Wrong edges, by relative", has_gold): relatives_pie(
            scored.wrong, has_gold=has_gold
        ),
    }
    if len(scored.scores) > 1:
        sections["Times better than with no prior (Normal)"] = score_radar(
            scored.scores, scored.baseline, scored.featured, has_gold=has_gold, height=340
        )
    curves = {"Precision and recall": precision_recall(scored.curves), "ROC": roc(scored.curves)}
    return sections | curves


def _readable(table: pd.DataFrame, columns: list[str], labels: Mapping[str, str]) -> pd.DataFrame:
    """Those of the columns that hold anything, with symbols beside ids and headings in words."""

    def named(gene: str) -> str:
        return gene if labels.get(gene, gene) == gene else f"{labels[gene]} ({gene})"

    table = table.filter(columns).dropna(axis=1, how="all")
    in_words = {"regulator": named, "target": named, "sign": _EFFECTS.get}
    for name in table.columns.intersection(list(in_words)):
        table[name] = table[name].astype(object).map(in_words[name])
    for name in table.columns.intersection(list(_FORMATS)):
        table[name] = table[name].map(_FORMATS[name].format, na_action="ignore")
    return table.rename(columns=_HEADINGS)


def score_table(scores: Mapping[str, Scores], has_gold: bool = True) -> pd.DataFrame:
    rows = [[name, *(getattr(row, metric) for metric in METRICS)] for name, row in scores.items()]
    table = pd.DataFrame(rows, columns=["Result", *METRICS.values()])
    table = table.round(dict.fromkeys(METRICS.values(), 3) | {METRICS["specificity"]: 5})
    return table.rename(columns=lambda name: worded(name, has_gold))
