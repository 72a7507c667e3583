"""The samples: a PCA to spot outliers, the sample table, time series and perturbations."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from grncore.model import Samples, name_some
from grncore.plots.samples import grouping_columns, sample_pca
from grncore.read.names import number_repeats
from grncore.ui.data.draft import UploadDraft
from grncore.ui.figures import show_figure
from grncore.ui.tables import show_table
from grncore.ui.widgets import controlled

_TABLE_HEIGHT = 250
_MOST_LISTED = 5000  # every name in a list is sent to the browser at each rerun


def show_samples(draft: UploadDraft) -> None:
    dataset = draft.study.dataset
    if dataset is None:
        st.info("Samples come with expression data, and there are none.")
        return
    table = dataset.sample_table
    drawn, chosen = st.columns([3, 2], gap="large")
    with chosen:
        st.caption(
            "Each point is a sample, placed by its first two principal components. Samples far "
            "from the rest are named. Leave out a failed library, but not an unusual condition: "
            "it may be your most informative sample."
        )
        colour = None
        if groupings := grouping_columns(table):
            colour = st.selectbox(
                "Colour by",
                groupings,
                index=None,
                placeholder="experiment or kind",
                key="colour-by",
            )
        _leave_out_samples(draft, dataset.samples.names)
    with drawn:
        show_figure(draft.keep(("pca", colour), lambda: sample_pca(dataset, colour)), "sample-pca")
    if len(table.columns):
        st.subheader("Sample table", anchor=False)
        named = table.reset_index(names=number_repeats([*table.columns, "sample"])[-1])
        show_table(named, key="sample-table", noun="sample", rows=6)
    series, perturbations = st.columns([3, 2], gap="large")
    with series:
        _show_table(
            "Time series",
            _series_table(dataset.samples),
            "None: every sample is a steady state. They need a Time column in the expression "
            "file, or a sample table with series and time.",
        )
    with perturbations:
        rows = [(dataset.samples.names[row], *rest) for row, *rest in dataset.samples.perturbations]
        _show_table(
            "Perturbations",
            pd.DataFrame(rows, columns=["Sample", "Gene", "Kind"]),
            "None. They need a sample table with a knockout, knockdown or overexpression column.",
        )


def _leave_out_samples(draft: UploadDraft, names: Sequence[str]) -> None:
    chosen, are_listed = draft.inputs.options.drop_samples, len(names) <= _MOST_LISTED
    controlled(
        st.multiselect,
        "Leave out these samples",
        list(chosen),
        lambda names: draft.set_options(drop_samples=tuple(names)),
        options=list(dict.fromkeys([*chosen, *(names if are_listed else ())])),
        accept_new_options=not are_listed,
        placeholder=None if are_listed else "Type a sample's name",
        key="drop-samples",
        disabled=draft.is_project,
        help="They are left out before anything is normalised.",
    )


def _show_table(title: str, table: pd.DataFrame, if_empty: str) -> None:
    st.subheader(title if table.empty else f"{title} ({len(table):,})", anchor=False)
    if table.empty:
        st.caption(if_empty)
    else:
        st.dataframe(table, hide_index=True, height=_TABLE_HEIGHT if len(table) > 6 else "auto")


def _series_table(samples: Samples) -> pd.DataFrame:
    timed = pd.DataFrame({"series": samples.series, "time": samples.time})[~samples.steady]
    rows = [
        (name, len(times), name_some(map("{:g}".format, sorted(times)), 12))
        for name, times in timed.groupby("series", sort=False)["time"]
    ]
    return pd.DataFrame(rows, columns=["Series", "Points", "Times"])
