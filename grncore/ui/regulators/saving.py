"""The activities and regulons, as files for other tools."""

from dataclasses import replace

import streamlit as st

from grncore.analysis.activities.result import Activities
from grncore.ui.downloads import download_button, table_buttons
from grncore.write import table_bytes
from grncore.write.h5ad import h5ad_bytes
from grncore.write.regulons import gmt_bytes


def show_saving(activities: Activities) -> None:
    def row(title: str) -> st.delta_generator.DeltaGenerator:
        line = st.container(horizontal=True, vertical_alignment="center")
        line.markdown(title, width=80)
        return line

    with st.popover("Save", icon=":material/download:", key="regulators-download", size="small"):
        with row("Activities"):
            table_buttons("activities", lambda: replace(activities, effects=None).table, about="")
            if activities.dataset is not None:
                download_button(
                    "H5AD",
                    lambda: h5ad_bytes(activities),
                    "activities.h5ad",
                    "The prepared data as AnnData, with the activities in obsm.",
                )
        if activities.effects is not None:
            with row("Effects"):
                table_buttons("effects", activities.effects.copy)
        with row("Regulons"):
            download_button(
                "GMT",
                lambda: gmt_bytes(activities.regulons, activities.symbols),
                "regulons.gmt",
                "As gene sets.",
            )
            download_button(
                "decoupler",
                lambda: table_bytes(activities.to_decoupler(), "csv"),
                "regulons.csv",
                "With the columns source, target and weight, and symbols beside ids.",
            )
