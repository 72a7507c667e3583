"""The parts of the Experiments page."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from grncore.api.variants import method_title
from grncore.evaluate.experiments import EXPERIMENTS, Experiment, ExperimentResult, run_experiment
from grncore.methods import METHODS
from grncore.model import InputError
from grncore.model.arrays import digest
from grncore.model.settings import build_settings
from grncore.plots.experiments import experiment_figures, experiment_page
from grncore.ui.background import show_job
from grncore.ui.downloads import download_button, file_name, show_downloads
from grncore.ui.figures import show_figure
from grncore.ui.session import Session
from grncore.ui.text import literal, show_notices
from grncore.ui.widgets import controlled, settings_widgets

MOST_ROWS = 5000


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
    """A list of the experiments under their papers."""
    kept = _kept(session)
    chosen = EXPERIMENTS.get(str(kept.get("name")), next(iter(EXPERIMENTS.values())))
    for place, (paper, members) in enumerate(groupby(EXPERIMENTS.values(), lambda e: e.paper)):
        controlled(
            st.radio,
            f"**{paper}**",
            chosen.name if chosen.paper == paper else None,
            partial(kept.__setitem__, "name"),
            key=f"experiment-paper-{place}",
            options=[member.name for member in members],
            index=None,
            format_func=lambda name: EXPERIMENTS[name].title,
            help="This paper's studies, repeated on the data that are loaded.",
        )
    return chosen


def show_controls(session: Session, experiment: Experiment) -> ExperimentResult | None:
    """The settings and the Run button, and then the result of the last run."""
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
    if not experiment.methods:
        st.caption(f"From Explore: {method_title(request.method)}, and the weights of Advanced.")
    densities = _ask_densities() if experiment.takes_densities else []
    options: dict[str, Any] = {
        "pipeline": request.pipeline,
        "methods": tuple(methods),
        "settings": dict(settings),
        "densities": densities,
    }
    study = replace(session.study, prior=session.prior)
    job = f"experiment-{experiment.name}"
    key = digest(options, study.prior and study.prior.fingerprint)
    if started:
        session.jobs.forget(job)
        session.jobs.request(
            job, key, lambda run: run_experiment(experiment.name, study, run=run, **options)
        )
    result: ExperimentResult | None = show_job(job)
    if result is not None and (last := session.jobs.get(job)) and last.key != key:
        st.warning("The settings or the prior have changed since this was run.")
    return result


def _ask_densities() -> list[tuple[str, bytes]]:
    with st.expander("DREAM's densities for the p-values (optional)"):
        files = st.file_uploader(
            "DREAM4's .mat file for this network, or DREAM5's two",
            type="mat",
            accept_multiple_files=True,
            key="upload-densities",
            help="With them the p-values are the challenge's own. Without, they are approximate.",
        )
    return [(file.name, file.getvalue()) for file in files]


def show_result(result: ExperimentResult) -> None:
    st.info(literal(result.text), icon=":material/insights:")
    show_notices(result.notices)
    figures = list(experiment_figures(result).items())
    for start in range(0, len(figures), 2):
        for column, (title, figure) in zip(st.columns(2), figures[start:], strict=False):
            with column:
                st.markdown(f"**{literal(title)}**")
                show_figure(figure, f"{result.name}-{file_name(title)}")
    for tab, table in zip(st.tabs(list(result.tables)), result.tables.values(), strict=True):
        shown = table.head(MOST_ROWS)
        rounded = shown.select_dtypes(float).map(_rounded, na_action="ignore")
        formats = dict.fromkeys(rounded, st.column_config.NumberColumn(format="%g"))
        tab.dataframe(
            shown.assign(**rounded), hide_index=True, column_config=formats, placeholder="–"
        )
    with st.container(horizontal=True):
        show_downloads(result.name, result.tables)
        about = "The figures and the main table in one file that works offline."
        page = partial(experiment_page, result)
        download_button("Report (HTML)", page, f"{result.name}.html", about)


def _rounded(value: float) -> float:
    """Three digits, or the whole part. One column can hold both 0.01 and 10,000."""
    return float(f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}")
