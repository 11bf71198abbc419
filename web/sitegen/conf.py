"""Sphinx's configuration."""

project = html_title = "glassware"
extensions = ["myst_parser", "sphinx.ext.githubpages", "web.sitegen.equations"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
smartquotes = False  # it would turn --seed into a dash

html_theme = "furo"
html_math_renderer = "katex"
html_logo = html_favicon = "../logo.svg"
html_static_path = ["../.build/static"]
html_css_files = ["app/site.css"]
html_js_files = [("app/main.js", {"type": "module"})]
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options: dict[str, object] = {"top_of_page_buttons": []}
