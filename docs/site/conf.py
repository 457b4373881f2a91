"""Sphinx's settings for the pages that build_site.py has staged."""

project = "Aether"
extensions = ["myst_parser"]
myst_heading_anchors = 3
smartquotes = False
highlight_language = "none"
html_theme = "furo"
html_title = "Aether"
html_show_copyright = False
html_show_sourcelink = False
html_static_path = ["static"]
html_css_files = ["style.css"]
