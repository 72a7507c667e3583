"""The hold-out: its choices, its verdict and its figures."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from grncore.api.evaluation import hold_out
from grncore.api.inputs import keywords_of
from grncore.api.variants import method_title
from grncore.evaluate import SPLITS, HoldOut
from grncore.evaluate.hidden_half import SCOPES
from grncore.evaluate.holdout import MEASURES
from grncore.model import Pipeline
from grncore.plots.evaluation import hold_out_figure
from grncore.plots.experiments import readable_table
from grncore.refinement import ALGORITHMS
from grncore.runtime import Progress, Run
from grncore.ui.background import in_background
from grncore.ui.figures import show_figure
from grncore.ui.request import ExploreRequest, offered_methods
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal
from grncore.ui.widgets import controlled

_BOXES = {"helped": st.success, "harmed": st.error}


class HoldOutChoices(NamedTuple):
    """`request` is Explore's with this page's method, and `pipeline` adds this page's algorithm."""

    request: ExploreRequest
    pipeline: Pipeline
    split: str
    repeats: int
    measure: str


def _choose(
    chosen: dict[str, Any],
    name: str,
    default: Any,
    options: Mapping[Any, str],
    label: str,
    help: str,
) -> Any:
    value = chosen[name] if chosen.get(name, ...) in list(options) else default
    change: Callable[[Any], None] = partial(chosen.__setitem__, name)
    shown = {"options": list(options), "format_func": options.get, "help": help}
    controlled(st.selectbox, label, value, change, key=f"holdout-{name}", **shown)
    return value


def show_choices(session: Session) -> HoldOutChoices:
    """Explore's choices are the defaults."""
    request, study = session.request, session.study
    choose = partial(_choose, session.pages.setdefault("hold-out", {}))
    st.subheader("Did the prior help?", anchor=False)
    st.caption("These choices are for the first question, and for comparing after a drop.")
    method = choose(
        "method",
        request.method,
        {name: method_title(name) for name in offered_methods(study)},
        "Method",
        "The method that is given half of the prior. Its settings are those on Explore.",
    )
    algorithm = choose(
        "algorithm",
        request.variant if request.variant in ALGORITHMS else "",
        {"": "Nothing"} | {name: name.title() for name in ALGORITHMS},
        "Followed by",
        "Whether the prior is also added after inference.",
    )
    split = choose(
        "split",
        "edge",
        {name: f"Half of the {what}" for name, what in SPLITS.items()},
        "Hide",
        "Hiding edges asks about genes that the prior partly knows, hiding genes about new genes. "
        "Clusters are the hardest: a hidden gene's operon mates are hidden with it.",
    )
    repeats = choose(
        "repeats",
        5,
        {count: str(count) for count in (3, 5, 10, 20)},
        "Repeats",
        "How many random halves are tried. Error bars are their standard deviation.",
    )
    measure = choose(
        "measure",
        "aupr",
        MEASURES,
        "Measure drawn",
        "AUPR pools all pairs, so regulators with many targets dominate. By regulator, each "
        "counts the same.",
    )
    choices = replace(session.choices, method=method)
    asked = ExploreRequest.of(study, session.study_id, session.prior, choices, session.edits)
    return HoldOutChoices(asked, asked.pipeline_of(algorithm, asked.top), split, repeats, measure)


def show_verdict(session: Session, chosen: HoldOutChoices) -> HoldOut | None:
    request, pipeline, split, repeats, _ = chosen
    assert request.prior is not None
    job, key = (
        session.jobs.get("hold-out"),
        (request.prior.fingerprint, pipeline.uncut, split, repeats),
    )
    about = (
        "It fits the method up to three times for each repeat, which takes a while on large data."
    )
    if (
        request.is_large
        and (job is None or job.key != key)
        and not st.button("Run the hold-out", help=about)
    ):
        return None
    study, audit = request.edited_study, session.jobs.get("audit")

    def work(run: Run) -> HoldOut:
        # The audit is one fit and this is many, so sharing the cores would only keep both back.
        while audit is not None and not audit.wait(0.05):
            run.report(Progress("Waiting for the audit", 0, 1))
        return hold_out(
            study, **keywords_of(pipeline), split=split, repeats=repeats, progress=run.report
        )

    result = in_background("hold-out", key, work)
    if result is not None:
        verdict = f"**{literal(result.headline)}**: {literal(f'{result.counts} {result.advice}')}"
        _BOXES.get(result.outcome, st.info)(verdict, icon=":material/rule:")
    return result


def show_details(result: HoldOut, measure: str) -> None:
    with st.expander("The figures", key="hold-out-details"):
        st.markdown(literal(result.figures))
        with st.container(horizontal=True, key="hold-out-figures"):
            for scope in SCOPES:
                with st.container():
                    figure = hold_out_figure(result, scope, measure)
                    show_figure(figure, f"hold-out-{scope.split()[0]}")
        readable = partial(readable_table, has_gold=False)
        show_table(result.summary, key="hold-out-summary", search_in=(), readable=readable)
        show_table(result.runs, key="hold-out-runs", noun="run", rows=5, readable=readable)
