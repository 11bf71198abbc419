"""The Python functions that the site calls in its Web Worker."""
