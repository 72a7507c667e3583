"""The parts of the Experiments page."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from grncore.analysis.provenance import provenance_text
from grncore.api.experiments import run_named_experiment
from grncore.api.variants import method_title
from grncore.evaluate.experiments import EXPERIMENTS, Experiment, ExperimentResult
from grncore.evaluate.wording import worded
from grncore.methods import METHODS
from grncore.model import InputError, Study
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import build_settings
from grncore.plots.experiments import experiment_figures, experiment_page, readable_table
from grncore.read import Upload
from grncore.refinement import RefinementSettings
from grncore.runtime import Run
from grncore.ui.background import show_job
from grncore.ui.downloads import download_button, file_name
from grncore.ui.figures import show_figure
from grncore.ui.pins import changed_settings
from grncore.ui.request import ExploreRequest
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal, show_notices
from grncore.ui.widgets import controlled, settings_widgets

QUESTIONS = {
    "Does a prior help?": ("leave-out", "prior-share", "non-edges", "components"),
    "How far should I trust it?": ("weight", "false-priors", "signal"),
    "Why are edges wrong?": ("relatives",),
    "Which method suits these data?": ("methods",),
}
SUGGESTED = "leave-out"  # it alone scores only edges that were not given


def _kept(session: Session) -> dict[str, Any]:
    """The chosen experiment under "name", and each one's methods and settings under its name."""
    return session.pages.setdefault("experiments", {})


def _kept_for(session: Session, experiment: Experiment) -> dict[str, Any]:
    """Its methods and settings. They may come from a file, and are reset if they do not fit."""
    kept: Any = _kept(session).get(experiment.name)
    try:
        settings: Any = build_settings(experiment.settings, kept["settings"], experiment.name)
        kept["settings"] = {name: getattr(settings, name) for name in kept["settings"]}
        kept["methods"] = [name for name in kept["methods"] if name in _offered(experiment)]
    except (InputError, KeyError, TypeError, AttributeError):
        kept = {"methods": list(experiment.methods), "settings": {}}
    _kept(session)[experiment.name] = kept
    return kept


def _offered(experiment: Experiment) -> list[str]:
    return [name for name, method in METHODS.items() if experiment.accepts(method)]


def choose_experiment(session: Session) -> Experiment:
    """A list of the experiments under their questions."""
    kept, has_gold = _kept(session), _has_gold(session)
    chosen = EXPERIMENTS.get(str(kept.get("name")), EXPERIMENTS[SUGGESTED])

    def label(name: str) -> str:
        title = worded(EXPERIMENTS[name].title, has_gold)
        return f"{title} :blue-badge[Suggested]" if name == SUGGESTED else title

    for place, (question, names) in enumerate(QUESTIONS.items()):
        controlled(
            st.radio,
            f"**{worded(question, has_gold)}**",
            chosen.name if chosen.name in names else None,
            partial(kept.__setitem__, "name"),
            key=f"experiment-question-{place}",
            options=names,
            format_func=label,
            help="Each of these answers the question on the data that are loaded.",
        )
    return chosen


def _has_gold(session: Session) -> bool:
    prefers_prior = session.prior is not None and _kept(session).get("known") == "prior"
    return session.study.gold is not None and not prefers_prior


def choose_study(session: Session) -> Study:
    """The study to run on. Where there are both, the user says whose edges are the known ones."""
    if session.study.gold is not None and session.prior is not None:
        controlled(
            st.segmented_control,
            "Take the known edges from",
            "gold" if _has_gold(session) else "prior",
            partial(_kept(session).__setitem__, "known"),
            key="experiment-known",
            options=["gold", "prior"],
            format_func={"gold": "The gold standard", "prior": "Your prior"}.get,
            required=True,
            size="small",
            help="An experiment draws its priors from these edges, and scores against them.",
        )
    gold = session.study.gold if _has_gold(session) else None
    return replace(session.study, prior=session.prior, gold=gold)


def show_controls(
    session: Session, experiment: Experiment, study: Study
) -> ExperimentResult | None:
    """The settings and the Run button, and then the last run's result."""
    request, kept = session.request, _kept_for(session, experiment)
    settings, methods = kept["settings"], kept["methods"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if experiment.methods:
            controlled(
                st.multiselect,
                "Methods",
                list(methods),
                partial(kept.__setitem__, "methods"),
                key=f"experiment-{experiment.name}-methods",
                options=_offered(experiment),
                format_func=method_title,
                wrap=True,
                help="The method chosen on Explore keeps its settings; the others use defaults.",
            )
        settings_widgets(experiment.settings, settings, key=f"experiment-{experiment.name}")
        started = st.button(
            "Run",
            key="run-experiment",
            type="primary",
            icon=":material/play_arrow:",
            disabled=bool(experiment.methods) and not methods,
            help="It runs in the background, and carries on if you change page.",
        )
    used, given = _from_explore(request, experiment, methods)
    _show_borrowed(request, given)
    densities = _ask_densities() if experiment.takes_densities else []
    given |= settings
    name, seed = f"experiment-{experiment.name}", request.view.seed
    about = provenance_text(study, **given, methods=used, seed=seed)
    key = about, *(upload.name for upload in densities)

    def work(run: Run) -> ExperimentResult:
        return run_named_experiment(experiment.name, study, used, given, None, densities, seed, run)

    # Run takes the settings as they are now, so a cancelled run is not offered again.
    if (last := session.jobs.get(name)) and (started or last.cancelled):
        session.jobs.forget(name)
    if started:
        session.jobs.request(name, key, work)
    finished: ExperimentResult | None = show_job(name)
    if finished is not None and (last := session.jobs.get(name)) and last.key != key:
        st.warning("The settings or the known edges have changed since this was run.")
    return finished


def _from_explore(
    request: ExploreRequest, experiment: Experiment, methods: list[str]
) -> tuple[list[str], dict[str, Any]]:
    """The methods, with Explore's first, and the settings that Explore gives to that one."""
    pipeline = request.pipeline
    if not experiment.methods:
        method = [] if request.method == OUTSIDE else [request.method]
        return method, {**pipeline.settings, **pipeline.refinement}
    if request.method not in methods:
        return list(methods), {}
    return list(dict.fromkeys([request.method, *methods])), dict(pipeline.settings)


def _show_borrowed(request: ExploreRequest, given: dict[str, Any]) -> None:
    """A setting from Explore can put one method far ahead of the rest, so it is in sight."""
    changed = changed_settings(RefinementSettings, given)
    if request.method != OUTSIDE:
        changed = changed_settings(METHODS[request.method].settings, given) + changed
    if given:
        how = f"with {', '.join(changed)}" if changed else "at its defaults"
        st.caption(literal(f"From Explore: {method_title(request.method)}, {how}."))


def _ask_densities() -> list[Upload]:
    with st.expander("DREAM's densities for the p-values (optional)"):
        files = st.file_uploader(
            "DREAM4's .mat file for this network, or DREAM5's two",
            type="mat",
            accept_multiple_files=True,
            key="upload-densities",
            help="With them the p-values are the challenge's own. Without, they are approximate.",
        )
    return [Upload(file.name, file.getvalue()) for file in files]


def show_result(result: ExperimentResult) -> None:
    st.info(literal(result.text), icon=":material/insights:")
    show_notices(result.notices)
    figures = list(experiment_figures(result).items())
    for start in range(0, len(figures), 2):
        for column, (title, figure) in zip(st.columns(2), figures[start:], strict=False):
            with column:
                st.markdown(f"**{literal(title)}**")
                show_figure(figure, f"{result.name}-{file_name(title)}")
    readable = partial(readable_table, has_gold=result.has_gold)
    for tab, (title, table) in zip(
        st.tabs(list(result.tables)), result.tables.items(), strict=True
    ):
        with tab:
            key = f"{result.name}-{file_name(title)}"
            show_table(table, key=key, search_in=(), readable=readable)
    page = partial(experiment_page, result, result.made_by)
    help = "The figures and the main table in one file that works offline."
    download_button("Report (HTML)", page, f"{result.name}.html", help)
