"""Sphinx settings for `make site`. The source is the repository, so relative links hold."""

project = "tensorlab"
extensions = ["myst_nb"]
root_doc = "docs/site/contents"
include_patterns = ["README.md", "docs/*.md", "docs/site/*.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "build"]

myst_heading_anchors = 3
nb_execution_mode = "off"  # the lessons carry their outputs, which the tests keep true

html_theme = "furo"
html_title = "tensorlab"
html_extra_path = ["index.html"]
html_show_copyright = False
