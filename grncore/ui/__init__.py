"""The app: the only part of grncore that imports streamlit."""
