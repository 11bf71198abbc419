"""The build of the site: its pages, notebooks and Python archive."""
