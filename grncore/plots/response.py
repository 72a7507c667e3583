"""The predicted response to a knockout or an overexpression."""

import pandas as pd
import plotly.graph_objects as go

from grncore.plots.look import BLUE, SKY, new_figure, plain

MOST_GENES = 20


def response_bars(response: pd.DataFrame) -> go.Figure:
    """The genes that change most, from `predict_response`'s table."""
    largest = response.loc[response["change_in_sd"].dropna().abs().nlargest(MOST_GENES).index]
    largest = largest.sort_values("change_in_sd", ignore_index=True)
    traces = [
        go.Bar(
            x=genes["change_in_sd"],
            y=genes.index,
            orientation="h",
            name=name,
            marker={"color": colour},
            hovertemplate="%{x:+.2f}<extra></extra>",
        )
        for direct, name, colour in ((True, "Direct target", BLUE), (False, "Other gene", SKY))
        if len(genes := largest[largest["direct"] == direct])
    ]
    return new_figure(
        *traces,
        xaxis={"title": {"text": "Predicted change (standard deviations)"}},
        yaxis={"tickvals": largest.index, "ticktext": largest["gene"].map(plain).tolist()},
        barmode="overlay",
        showlegend=True,
        height=140 + 20 * len(largest),
    )
