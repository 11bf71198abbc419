"""The factorisation of `pivoted_cholesky`, computed row by row for a large matrix.

`pivoted_cholesky` visits every row at every step, so no row stays in the processor's cache. But a
residual never grows, so an outdated one is an upper bound. Only the row with the largest bound
needs an update, and if its residual is then still the largest, it is the next pivot.
"""

from array import array
from collections.abc import Callable
from heapq import heapify, heappop, heapreplace
from math import sqrt, sumprod

from glassware.core.progress import track_progress
from glassware.core.types import Row, Vector
from glassware.linalg.pivoting import estimate_rounding_error, require_semidefinite

type EntryGetter = Callable[[int, int], float]


class _PartialFactor:
    """G, in which a row may lack its entries for the latest pivots.

    A row grows a few entries at a time. As a list, its floats would be scattered in memory.
    """

    def __init__(self, diagonal: Row, get_entry: EntryGetter) -> None:
        self.get_entry = get_entry
        self.residuals = list(diagonal)
        self.G = [array("d") for _ in diagonal]
        self.steps: list[tuple[int, Vector, float]] = []  # p, G[p] before its step, and the root

    def update_row(self, i: int) -> None:
        """Append (A[i][p] - G[i] . G[p]) / root for each pivot p that row i lacks."""
        row, residual = self.G[i].tolist(), self.residuals[i]
        for p, pivot_row, root in self.steps[len(row) :]:
            g = (self.get_entry(i, p) - sumprod(row, pivot_row)) / root
            row.append(g)
            residual -= g * g
        self.G[i].fromlist(row[len(self.G[i]) :])
        self.residuals[i] = residual

    def add_pivots(self, candidate_count: int, rank: int, min_residual: float) -> None:
        """Pivot on the first `candidate_count` rows, while a residual is above `min_residual`."""
        heap = [(-residual, i) for i, residual in enumerate(self.residuals[:candidate_count])]
        heapify(heap)
        for _ in track_progress(range(min(rank - len(self.steps), len(heap))), "pivots"):
            while self.residuals[p := heap[0][1]] > min_residual:
                if len(self.G[p]) == len(self.steps):
                    break
                self.update_row(p)
                heapreplace(heap, (-self.residuals[p], p))
            else:
                return
            heappop(heap)
            root = sqrt(self.residuals[p])
            self.steps.append((p, self.G[p].tolist(), root))
            self.G[p].append(root)
            self.residuals[p] = 0.0


def lazy_pivoted_cholesky(
    diagonal: Row, get_entry: EntryGetter, rank: int, forced_count: int = 0
) -> tuple[list[int], list[array[float]]]:
    """Return the result of `pivoted_cholesky`, reading A[i][p] as `get_entry(i, p)` for i != p.

    A pivot's row is zero after its own step, which saves r^3 / 3 of the n r^2 / 2 multiply-adds.
    The rows are arrays, which take a fifth of the memory of lists.
    """
    factor = _PartialFactor(diagonal, get_entry)
    for candidate_count in (forced_count, len(diagonal)):
        factor.add_pivots(candidate_count, rank, estimate_rounding_error(diagonal))
    pivots = [p for p, _, _ in factor.steps]
    for p in pivots:
        factor.G[p].fromlist([0.0] * (len(pivots) - len(factor.G[p])))
    for i in track_progress(range(len(diagonal)), "factor rows"):
        factor.update_row(i)
    require_semidefinite(diagonal, factor.residuals)
    return pivots, factor.G
