"""Values to plotly figures, network drawings and HTML pages."""
