"""Exact Gaussian elimination, modulo a prime.

Rounding makes a floating-point rank unreliable, and arithmetic modulo a prime has no rounding.
A packed row is one integer with 64 bits for each entry, so `a + c * b` adds a multiple of a whole
row in one operation. An entry can accumulate 65,536 such additions before it must be reduced.
"""

import struct
from collections.abc import Iterable, Mapping
from math import sumprod
from typing import cast

type PackedRow = int

PRIME = 2**24 - 3
ENTRY_BITS = 64
ENTRY_MASK = (1 << ENTRY_BITS) - 1


def create_unit_row(column: int) -> PackedRow:
    """Return the row with a 1 in `column`, and zeros elsewhere."""
    return 1 << (ENTRY_BITS * column)


def pack_row(entries: Iterable[int]) -> PackedRow:
    """Return the row with these entries, each reduced modulo the prime."""
    reduced = [entry % PRIME for entry in entries]
    return int.from_bytes(struct.pack(f"<{len(reduced)}Q", *reduced), "little")


def unpack_row(row: PackedRow) -> tuple[int, ...]:
    """Return a row's entries, up to the last that is not zero."""
    entry_count = (row.bit_length() + ENTRY_BITS - 1) // ENTRY_BITS
    return struct.unpack(f"<{entry_count}Q", row.to_bytes(8 * entry_count, "little"))


def combine_rows(coefficients: Iterable[int], rows: Iterable[PackedRow]) -> PackedRow:
    """Return sum_k coefficients[k] rows[k], with each entry reduced modulo the prime."""
    return pack_row(unpack_row(cast(int, sumprod(coefficients, rows))))  # exact for integers


def subtract_rows(a: PackedRow, b: PackedRow) -> PackedRow:
    """Return a - b, where b has reduced entries. No entry may be negative, so -1 is PRIME - 1."""
    return a + (PRIME - 1) * b


class Echelon:
    """Independent rows, each of which expresses its last column, the pivot, by earlier columns."""

    def __init__(self) -> None:
        self.row_by_pivot: dict[int, PackedRow] = {}

    @property
    def rank(self) -> int:
        return len(self.row_by_pivot)

    def copy(self) -> Echelon:
        duplicate = Echelon()
        duplicate.row_by_pivot = self.row_by_pivot.copy()
        return duplicate

    def add_rows(self, rows: Iterable[PackedRow], max_rank: int) -> None:
        """Add rows until the rank is `max_rank`. The remaining rows are not computed."""
        for row in rows:
            self.add_row(row)
            if self.rank == max_rank:
                return

    def add_row(self, row: PackedRow) -> bool:
        """Add the equation row = 0, and return whether it is independent of the earlier rows."""
        while row:
            column = (row.bit_length() - 1) // ENTRY_BITS
            last_entry = row >> (ENTRY_BITS * column)
            row -= last_entry << (ENTRY_BITS * column)
            last_entry %= PRIME
            if last_entry == 0:
                continue
            if column not in self.row_by_pivot:
                factor = -pow(last_entry, -1, PRIME)
                self.row_by_pivot[column] = pack_row([factor * entry for entry in unpack_row(row)])
                return True
            row += last_entry * self.row_by_pivot[column]
        return False

    def reduce_row(self, row: PackedRow) -> dict[int, int]:
        """Return a row's non-zero entries by column, after every pivot column is eliminated."""
        for column in sorted(self.row_by_pivot, reverse=True):
            entry = ((row >> (ENTRY_BITS * column)) & ENTRY_MASK) % PRIME
            if entry:
                row += entry * self.row_by_pivot[column]
        entries = enumerate(entry % PRIME for entry in unpack_row(row))
        return {k: entry for k, entry in entries if entry and k not in self.row_by_pivot}


def find_pivot_columns(rows: Iterable[Mapping[int, int]]) -> set[int]:
    """Return the pivot columns of an integer matrix, whose rows map a column to its entry."""
    echelon = Echelon()
    for row in rows:
        echelon.add_row(sum(entry * create_unit_row(column) for column, entry in row.items()))
    return set(echelon.row_by_pivot)
