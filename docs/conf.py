"""Sphinx's settings for the manual as a site. `./run docs` builds it from the project's root."""

import grncore

project, release = "grncore", grncore.__version__
root_doc = "docs/index"
include_patterns = ["*.md", "docs/*.md", "sample_data/README.md", "grncore/*/data/*.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
myst_heading_anchors = 3
autodoc_typehints = "none"  # the docstrings give the types, in plainer words
autodoc_member_order = "bysource"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"
