"""Tables as spreadsheets save them: reading one, and writing one that is safe to open."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from glassware.core.errors import InputError, LimitError
from glassware.core.types import FilePath

from .cells import (
    MISSING_VALUES,
    are_mostly_numbers,
    choose_decimal_marks,
    detect_file_decimal_marks,
    is_number,
    parse_number,
)
from .files import ENCODING, MAX_LINE_LENGTH, read_lines, write_text
from .layout import (
    SEPARATORS,
    Record,
    count_summary_rows,
    find_layout,
    has_units_row,
    is_header,
    iterate_records,
)
from .text import format_list

MAX_ROWS = 50_000
MAX_COLUMNS = 10_000
MAX_CELLS = 25_000_000
LAYOUT_LINE_COUNT = 200  # lines that decide the separator and the header
LAYOUT_LENGTH = 2_000_000  # characters in those lines


class Table(NamedTuple):
    """Columns of text by name, and the line of the file that each row starts on."""

    path: str
    columns: dict[str, list[str]]
    lines: list[int]
    separator: str
    decimal_marks: str = ""  # as detect_file_decimal_marks returns them

    def find_column(self, name: str) -> str:
        """Return the column that a user means, whatever the letter case."""
        requested = " ".join(name.split())
        matches = [column for column in self.columns if column.casefold() == requested.casefold()]
        if requested in matches or len(matches) == 1:
            return requested if requested in matches else matches[0]
        raise InputError(
            f"{self.path} has no column {name!r}; choose from {format_list(self.columns, 30)}"
        )

    def create_cell_error(self, row: int, column: str, problem: object) -> ValueError:
        """Return an error that names a cell."""
        return InputError(f"{self.path}, line {self.lines[row]}, column {column!r}: {problem}")

    def is_numeric(self, column: str) -> bool:
        """Return whether most of a column's filled cells are numbers."""
        return are_mostly_numbers(self.columns[column])

    def get_texts(self, column: str) -> list[str | None]:
        """Return a column's text, with None where it is missing."""
        return [None if cell in MISSING_VALUES else cell for cell in self.columns[column]]

    def parse_numbers(self, column: str) -> list[float | None]:
        """Return a column's numbers, with None where one is missing."""
        cells = self.columns[column]
        distinct_cells = list(dict.fromkeys(cells))
        marks = choose_decimal_marks(distinct_cells, self.decimal_marks, self.separator)
        value_by_cell = {}
        for cell in distinct_cells:
            try:
                value_by_cell[cell] = parse_number(cell, marks)
            except InputError as problem:
                row, message = cells.index(cell), str(problem)
                if row == 0 and not any(is_number(other[0]) for other in self.columns.values()):
                    message += ". If this line holds units or a second header, remove it"
                raise self.create_cell_error(row, column, message) from None
        return [value_by_cell[cell] for cell in cells]


def _validate_header(header: list[str], rows: list[Record], header_line: int) -> list[str]:
    """Check the header against the rows, and return a name for each column."""
    if not rows:
        raise InputError(
            f"line {header_line + 1}: no rows; give a header, and one row per sample under it"
        )
    if not is_header(header, rows):
        raise InputError(
            f"line {header_line}: these are numbers; add a header that names each column"
        )
    for line, cells in rows:
        if any(cells[len(header) :]) or any(header[len(cells) :]):
            raise InputError(
                f"line {line}: {len(cells)} cells, but the header on line {header_line} has "
                f"{len(header)}. Complete or remove that line, and put quotes around text with a "
                "separator in it"
            )
    names = [name or f"column {j}" for j, name in enumerate(header, 1)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"line {header_line}: {count} columns are called {name!r}; rename one")
    return names


def _read_layout_sample(lines: Iterator[str]) -> list[str]:
    sample, length = [], 0
    for line in islice(lines, LAYOUT_LINE_COUNT):
        sample.append(line)
        length += len(line)
        if length > LAYOUT_LENGTH:
            break
    return sample


def _parse_table(path: str, remaining_lines: Iterator[str], max_rows: int) -> Table:
    sample = _read_layout_sample(remaining_lines)
    separator, header_line = find_layout(sample)
    records = iterate_records(
        chain([""] * (header_line - 1), sample[max(header_line - 1, 0) :], remaining_lines),
        separator,
        True,
    )
    _, header = next(records, (0, [""]))
    row_limit = min(max_rows, MAX_CELLS // len(header))
    if len(header) > MAX_COLUMNS:
        raise LimitError(f"{len(header)} columns are over the limit of {MAX_COLUMNS}; keep fewer")
    rows = list(islice(records, row_limit + 1))
    if len(rows) > row_limit:
        raise LimitError(
            f"more than {row_limit} rows of {len(header)} columns; take a random sample"
        )
    if has_units_row(rows):
        line, _ = rows.pop(0)
        warnings.warn(f"{path}: line {line} holds units, and is not read", stacklevel=3)
    sample_count = len(rows) - count_summary_rows(rows)
    for line, _ in rows[sample_count:]:
        warnings.warn(f"{path}: line {line} is a summary, and is not read", stacklevel=3)
    del rows[sample_count:]
    names = _validate_header(header, rows, header_line)
    for _, cells in rows:
        cells.extend([""] * (len(header) - len(cells)))
    columns = {}
    for j, column in enumerate(
        islice(zip(*[cells for _, cells in rows], strict=False), len(header))
    ):
        if header[j] or any(column):
            columns[names[j]] = list(column)
    if any(line.strip(SEPARATORS + "\n") for line in sample[: header_line - 1]):
        warnings.warn(
            f"{path}: the header is line {header_line}; the text above it is not read", stacklevel=3
        )
    decimal_marks = detect_file_decimal_marks(columns.values(), separator)
    return Table(path, columns, [line for line, _ in rows], separator, decimal_marks)


def read_table(path: FilePath, encoding: str = ENCODING, max_rows: int = MAX_ROWS) -> Table:
    """Read a table with a header. Its separator may be a comma, semicolon, tab, bar or space."""
    if Path(path).suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        raise InputError(f"{path} is a spreadsheet; save it as CSV UTF-8, and give that file")
    lines = read_lines(path, encoding, MAX_LINE_LENGTH)
    try:
        return _parse_table(str(path), lines, max_rows)
    except InputError as error:
        raise type(error)(error if str(path) in str(error) else f"{path}, {error}") from None


def _escape_formula(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) and not is_number(cell)
    return f"'{cell}" if is_formula else cell


def write_table(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a CSV file that Excel opens with the right characters."""
    text = io.StringIO()
    csv.writer(text).writerows([_escape_formula(cell) for cell in row] for row in [header, *rows])
    write_text(path, text.getvalue(), ENCODING)
