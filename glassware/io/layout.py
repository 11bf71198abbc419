"""The layout of a table file: its separator, its header, its units and its summary rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, zip_longest
from unicodedata import normalize

from glassware.core.errors import InputError
from glassware.core.types import Vector

from .cells import are_mostly_numbers, detect_decimal_marks, is_blank, is_number, parse_number

type Record = tuple[int, list[str]]  # a row's first line number, and its cells

SEPARATORS = "\t;|, "  # of two that fit equally well, the first is taken
HEADER_SAMPLE_ROW_COUNT = 20  # rows that a header of numbers is compared with
_STATISTIC = (
    r"(grand )?totals?|sum(me)?|mean|average|avg|median|sd|s\.d|std|st(d|and)?\.? ?(dev|abw)"
    r"|standard (deviation|error)|variance|sem|%? ?rsd|min(imum)?|max(imum)?|count"
    r"|gesamt|mittelwert|standardabweichung|anzahl|[合总]计|平均值?|标准偏?差|最[大小]值|中位数"
)
_SUMMARY = re.compile(rf"(?i)({_STATISTIC})\.?( ?(±|\+/-) ?\w+| ?\([^()]*\))?:?")
# These may also name a sample, as N and Se do, so they count only below another summary.
_POSSIBLE_SUMMARY = re.compile(r"(?i)(n|se|cv|var|range|mw|[257][05]%)( ?\(?%\)?)?:?")
_UNIT = re.compile(
    r"[GMkcdmµμunpf]?(eV|Eh|J|cal|g|mol|M|[Llm]|s|K|Pa|bar|Hz|[VAWNSΩ]|Da)"
    r"|(?i:ev|ha|hartree|ry|angstrom|bohr|debye|amu|a\.?u\.?|atm|torr|pp[mb]|deg(rees?)?|min|hr?)"
    r"|[ÅD°℃]|°?[CF]|(wt|at|mol|vol)?\.?%"
)
_EXPONENT = re.compile(r"\^?[-−⁻]?[\d¹²³]")


@lru_cache(maxsize=4096)  # repeated cells, such as bits, also share one string
def _normalize_cell(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def iterate_records(lines: Iterable[str], separator: str, strict: bool) -> Iterator[Record]:
    """Yield the first line and the cells of each row that is not empty."""
    lines = (line.strip() + "\n" if separator == " " else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            if any(cells) and any(cells := list(map(_normalize_cell, cells))):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start}: {error}; check the quotation marks there") from None


def _count_filled_cells(cells: list[str], next_cells: list[str]) -> int:
    """Count a row's filled cells, and the unnamed index columns that pandas puts before them."""
    filled_count = sum(map(bool, cells))
    has_index_columns = filled_count < len(cells) == len(next_cells) and all(cells[-filled_count:])
    if has_index_columns and (filled_count > 1 or any(map(is_number, next_cells))):
        return len(cells)
    return filled_count


def find_layout(lines: list[str]) -> tuple[str, int]:
    """Return the separator and the header's line number.

    The separator is the one that cuts most lines into equally many cells. The header is the
    first of those lines that is filled about as well as the rest; a title above it is not.
    """
    best_score, layout = 0.0, (",", next((i for i, line in enumerate(lines, 1) if line.strip()), 0))
    for separator in SEPARATORS:
        rows = [
            (header_line, cells)
            for header_line, cells in iterate_records(lines, separator, False)
            if len(cells) > 1
        ]
        if not rows:
            continue
        width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
        filled = [_count_filled_cells(a, b) for (_, a), (_, b) in pairwise([*rows, (0, [])])]
        median_filled = sorted(filled)[len(filled) // 2]
        start = next(
            i for i, n in enumerate(filled) if n >= min(median_filled, max(2, 0.7 * median_filled))
        )
        match_score = sum(len(cells) == width for _, cells in rows[start:]) / (
            1 + (separator == " ")
        )
        if (
            match_score > best_score
            and len(rows) > sum(bool(line.strip(SEPARATORS + "\n")) for line in lines) / 4
        ):
            best_score, layout = match_score, (separator, rows[start][0])
    return layout


def _parse_sample_numbers(cells: list[str]) -> Vector:
    """Return the values of the cells that are numbers, with the likeliest decimal mark."""
    numbers = [cell for cell in cells if is_number(cell)]
    return [parse_number(cell, detect_decimal_marks([cell])[:1] or ".") or 0.0 for cell in numbers]


def _is_monotonic(values: Vector) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _is_axis(values: Vector) -> bool:
    """Return whether values are too orderly for measurements: evenly spaced, or many and sorted."""
    if len(values) < 3 or not _is_monotonic(values):
        return False
    steps = [abs(b - a) for a, b in pairwise(values)]
    return len(values) >= 8 or max(steps) <= 1.01 * min(steps)


def _is_far_outside(value: float, others: Vector) -> bool:
    """Return whether `value` is further from the others than three times their range."""
    if len(others) < 3:
        return False
    margin = 3 * (max(others) - min(others))
    return not min(others) - margin <= value <= max(others) + margin


def is_header(cells: list[str], records: list[Record]) -> bool:
    """Return whether a first row names the columns, as opposed to holding a sample.

    Numbers are names, such as wavelengths, if they are in order and unlike the rows below them.
    """
    rows = [row + [""] * len(cells) for _, row in records[:HEADER_SAMPLE_ROW_COUNT]]
    indices = [j for j, cell in enumerate(cells) if is_number(cell)]
    if not indices or any(
        not is_number(a) and is_number(b) for a, b in zip(cells, rows[0], strict=False)
    ):
        return True
    if any(
        cell and not is_number(cell) and cell == row[j]
        for row in rows
        for j, cell in enumerate(cells)
    ):
        return False  # a class label
    names = _parse_sample_numbers(cells)
    if len(names) < 2 or not _is_monotonic(names):
        return False
    samples = [_parse_sample_numbers([row[j] for j in indices]) for row in rows]
    has_fractions = any(not value.is_integer() for sample in samples for value in sample)
    is_distinctive = len(names) >= 5 or (has_fractions and all(x.is_integer() for x in names))
    if is_distinctive and _is_axis(names) and 2 * sum(map(_is_axis, samples)) < len(samples):
        return True
    columns = [_parse_sample_numbers([row[j] for row in rows]) for j in indices]
    return all(map(_is_far_outside, names, columns, strict=True))


def _is_unit(cell: str) -> bool:
    """Return whether a cell is in brackets, or is a product of units, such as J/(mol K) or cm-1."""
    if re.fullmatch(r"[\[(](?![-−\d.,]+[\])]).+[\])]", cell):
        return True
    if re.match(r"(?!1/)[-−+]?[\d.,]", cell):  # a value with its unit, such as 5 eV
        return False
    factors = re.findall(r"[^ /*·⋅()]+", _EXPONENT.sub(" ", cell))
    return bool(factors) and all(map(_UNIT.fullmatch, factors))


def has_units_row(records: list[Record]) -> bool:
    """Return whether the first row has units, and no number but 1, above the numeric columns."""
    rows = [cells for _, cells in records[: HEADER_SAMPLE_ROW_COUNT + 1]]
    cells = [
        cell
        for cell, *below in zip_longest(*rows, fillvalue="")
        if not is_blank(cell) and cell != "1" and are_mostly_numbers(below)
    ]
    return any(map(_is_unit, cells)) and not any(map(is_number, cells))


def count_summary_rows(records: list[Record]) -> int:
    """Return how many of the last rows are statistics, such as a mean and a standard deviation."""
    labels = [next(filter(None, cells)) for _, cells in records]
    summary_count = 0
    for count, label in enumerate(reversed(labels), 1):
        if _SUMMARY.fullmatch(label):
            summary_count = count
        elif not _POSSIBLE_SUMMARY.fullmatch(label):
            break
    sample_labels = set(labels[: len(labels) - summary_count])
    while summary_count and labels[-summary_count] in sample_labels:  # a class such as "average"
        summary_count -= 1
    return summary_count
