"""The columns that the page offers, and the bundled files that it offers as samples."""

import warnings
from itertools import islice
from typing import TypedDict

from glassware.io.files import DATA_DIRECTORY, ENCODING, read_lines
from glassware.io.table import read_table

PREVIEW_ROW_COUNT = 3


class Column(TypedDict):
    name: str
    first_cells: list[str]


class TablePreview(TypedDict):
    row_count: int
    columns: list[Column]


def preview_table(path: str, encoding: str) -> TablePreview:
    """Return the columns as the commands read them. An empty `encoding` is their default."""
    with warnings.catch_warnings(action="ignore"):  # the command's report has the same warnings
        table = read_table(path, encoding or ENCODING)
    return {
        "row_count": len(table.lines),
        "columns": [
            {"name": name, "first_cells": cells[:PREVIEW_ROW_COUNT]}
            for name, cells in table.columns.items()
        ],
    }


def read_sample(name: str, line_count: int | None = None) -> str:
    """Return the first lines of a bundled data file, or all of them."""
    return "".join(islice(read_lines(DATA_DIRECTORY / name), line_count))
