"""Can a plane separate two classes? Exactly when their convex hulls do not meet.

Wolfe's method finds the point of a hull that is nearest to the origin. It runs here in decimal
arithmetic with 80 digits or more, so that a sample exactly on the boundary is seen to be on it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Context, Decimal, getcontext, localcontext
from math import fsum, inf, log10, sumprod
from operator import mul, truediv
from typing import Any

from glassware.core.indexing import select_items
from glassware.core.progress import report_task
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import (
    convert_to_labels,
    convert_to_matrix,
    convert_to_signs,
    find_classes,
)
from glassware.linalg import EPSILON

type DecimalVector = list[Decimal]
type Vertex = tuple[DecimalVector, tuple[int, ...]]  # a point, and the samples that it comes from


@dataclass(frozen=True, slots=True, kw_only=True)
class Separability:
    """The answer, with its proof.

    If `separable`, coef . x + intercept = 0 is the plane with the widest `margin`, and |coef| = 1.
    A perceptron then makes at most `mistake_bound` = (radius / gamma)^2 mistakes (Novikoff).
    If not, `point` lies in both hulls. In both cases `weights` maps sample indices to weights
    that add up to 1 in each class, and combine them into each hull's nearest point to the other.
    """

    separable: bool
    weights: dict[int, float]
    point: Vector | None = None
    margin: float = 0.0
    coef: Vector | None = None
    intercept: float | None = None
    radius: float | None = None
    gamma: float | None = None
    mistake_bound: float = inf


def _dot(a: DecimalVector, b: DecimalVector) -> Decimal:
    return sum(map(mul, a, b, strict=True), Decimal(0))


def _combine_points(weights: DecimalVector, points: list[DecimalVector]) -> DecimalVector:
    return [_dot(weights, list(column)) for column in zip(*points, strict=True)]


class _ActiveSet:
    """Vertices P, and the Cholesky factor L of P P^T + 1, which a change updates in k^2 steps."""

    def __init__(self) -> None:
        self.vertices: list[Vertex] = []
        self.L: list[DecimalVector] = []

    def _solve_lower(self, b: DecimalVector) -> DecimalVector:
        x: DecimalVector = []
        for row, b_i in zip(self.L, b, strict=True):
            x.append((b_i - _dot(row[:-1], x)) / row[-1])
        return x

    def add_vertex(self, vertex: Vertex) -> bool:
        """Add a vertex. Return False instead if it is in the affine hull, within rounding."""
        p = vertex[0]
        row = self._solve_lower([_dot(p, q) + 1 for q, _ in self.vertices])
        pivot = _dot(p, p) + 1 - _dot(row, row)
        if pivot > 0:
            self.vertices.append(vertex)
            self.L.append([*row, pivot.sqrt()])
        return pivot > 0

    def remove_vertex(self, index: int) -> None:
        """Remove a vertex's row of L. Givens rotations make the later rows triangular again."""
        del self.vertices[index], self.L[index]
        for j in range(index, len(self.L)):
            a, b = self.L[j][j], self.L[j].pop()
            self.L[j][j] = length = (a * a + b * b).sqrt()
            c, s = a / length, b / length
            for row in self.L[j + 1 :]:
                row[j], row[j + 1] = c * row[j] + s * row[j + 1], c * row[j + 1] - s * row[j]

    def minimize_on_affine_hull(self) -> DecimalVector:
        """Return the weights, of sum 1 and any sign, of the shortest combination: L L^T w ~ 1."""
        w = self._solve_lower([Decimal(1)] * len(self.L))
        for i in reversed(range(len(w))):
            column = [row[i] for row in self.L[i + 1 :]]
            w[i] = (w[i] - _dot(column, w[i + 1 :])) / self.L[i][i]
        total = sum(w)
        return [w_i / total for w_i in w]


class _PointSet:
    """Decimal points, with copies in floats that narrow a search down to a few of them."""

    def __init__(self, points: list[DecimalVector]) -> None:
        self.points = points
        self.rounded_points = [list(map(float, p)) for p in points]
        self.magnitudes = [max(map(abs, c)) for c in zip(*self.rounded_points, strict=True)]

    def find_lowest_index(self, x: DecimalVector) -> int:
        """Return the index of the first point p with the least x . p."""
        scale = max(map(abs, x)) or 1
        direction = [float(x_j / scale) for x_j in x]
        heights = [sumprod(direction, p) for p in self.rounded_points]
        rounding = 8.0 * EPSILON * sumprod(map(abs, direction), self.magnitudes)
        limit = min(heights) + rounding + 1e-300 * (1.0 + max(self.magnitudes))  # and underflow
        candidates = [i for i, height in enumerate(heights) if height <= limit]
        return min(candidates, key=lambda i: _dot(x, self.points[i]))


def _reduce_active_set(active_set: _ActiveSet, weights: DecimalVector) -> DecimalVector:
    """Move the weights towards the plane's nearest point, and drop each one that reaches zero."""
    while True:
        target_weights = active_set.minimize_on_affine_hull()
        if min(target_weights) > 0:
            return target_weights
        step, blocking_index = min(
            (w / (w - g) if w else w, i)
            for i, (w, g) in enumerate(zip(weights, target_weights, strict=True))
            if g <= 0
        )
        weights = [w + step * (g - w) for w, g in zip(weights, target_weights, strict=True)]
        active_set.remove_vertex(blocking_index)
        del weights[blocking_index]


def find_minimum_norm_point(
    find_support_vertex: Callable[[DecimalVector], Vertex], d: int
) -> tuple[DecimalVector, dict[int, float]]:
    """Return a hull's nearest point x to the origin, and the weights of the samples that make it.

    `find_support_vertex(x)` gives the vertex p with the least x . p. If x . p = x . x, then x is
    the minimum. Otherwise p joins the active set, of which x is a convex combination.
    """
    active_set, weights = _ActiveSet(), [Decimal(1)]
    active_set.add_vertex(find_support_vertex([Decimal(1)] * d))
    x, rounding = active_set.vertices[0][0], Decimal(10) ** (-getcontext().prec // 2)
    while True:
        vertex = find_support_vertex(x)
        if _dot(x, x) - _dot(x, vertex[0]) <= rounding * _dot(vertex[0], vertex[0]):
            break
        if not active_set.add_vertex(vertex):
            break
        weights = _reduce_active_set(active_set, [*weights, Decimal(0)])
        x, previous = _combine_points(weights, [point for point, _ in active_set.vertices]), x
        if _dot(x, x) >= _dot(previous, previous) or _dot(x, x) <= rounding**2:
            break
    sample_weights: dict[int, float] = {}
    for weight, (_, samples) in zip(weights, active_set.vertices, strict=True):
        for i in samples:
            sample_weights[i] = sample_weights.get(i, 0.0) + float(weight)
    return x, {i: sample_weights[i] for i in sorted(sample_weights) if sample_weights[i] > rounding}


def _choose_precision(X: Matrix) -> int:
    """Return a precision that also resolves the narrowest feature beside the largest value."""
    narrowest = min(max(column) - min(column) or 1.0 for column in zip(*X, strict=True))
    largest = max(max(map(abs, x)) for x in X)
    return 80 + round(6 * (log10(max(largest, 1.0)) - log10(min(narrowest, 1.0))))


def _compute_novikoff_bound(points: list[DecimalVector], y: Vector) -> tuple[float, float, float]:
    """Return R, gamma and (R / gamma)^2. Gamma is the distance to the hull of all y (x, 1)."""
    Z = [[int(sign) * c for c in [*p, Decimal(1)]] for p, sign in zip(points, y, strict=True)]
    hull = _PointSet(Z)
    x, _ = find_minimum_norm_point(lambda x: (Z[hull.find_lowest_index(x)], ()), len(Z[0]))
    R2, gamma2 = max(_dot(z, z) for z in Z), _dot(x, x)
    return float(R2.sqrt()), float(gamma2.sqrt()), float(R2 / gamma2)


def _is_separating(w: Vector, b: float, X: Matrix, y: Vector) -> bool:
    """Return whether every sample is on its own side by more than the rounding of its digits."""
    for x, sign in zip(X, y, strict=True):
        terms = [*map(mul, w, x, strict=True), b]
        if sign * fsum(terms) <= 2.0 * EPSILON * fsum(map(abs, terms)):
            return False
    return True


def _find_shortest_difference(
    points: list[DecimalVector], y: Vector
) -> tuple[DecimalVector, dict[int, float]]:
    """Return the shortest u - v, with u in the positive class's hull and v in the negative's."""
    sides = [[i for i, sign in enumerate(y) if sign == side] for side in (1.0, -1.0)]
    positives, negatives = (_PointSet(select_items(points, side)) for side in sides)

    def find_support_vertex(x: DecimalVector) -> Vertex:
        i = sides[0][positives.find_lowest_index(x)]
        j = sides[1][negatives.find_lowest_index([-x_j for x_j in x])]
        return [u - v for u, v in zip(points[i], points[j], strict=True)], (i, j)

    return find_minimum_norm_point(find_support_vertex, len(points[0]))


def _convert_to_decimals(X: Matrix) -> list[DecimalVector]:
    return [[Decimal(repr(x_j)) for x_j in x] for x in X]


def find_widest_plane(X: Matrix, y: Vector, units: Row) -> Separability:
    """Return `separability` without Novikoff's bound, for labels y of -1 and +1.

    The margin and `coef` refer to the features x_j / units_j. Scaling them here, in decimal
    arithmetic, keeps a sample that is exactly on the boundary on it.
    """
    scaled_rows = [list(map(truediv, x, units, strict=True)) for x in X]
    with localcontext(Context(prec=_choose_precision(scaled_rows))), report_task("separability"):
        scales = [Context(prec=17).divide(1, Decimal(unit)) for unit in units]  # exact products
        points = [list(map(mul, p, scales, strict=True)) for p in _convert_to_decimals(X)]
        gap, weights = _find_shortest_difference(points, y)
        width = _dot(gap, gap).sqrt()
        normal = [c / width if width else c for c in gap]
        projections = [(sign, _dot(normal, p)) for p, sign in zip(points, y, strict=True)]
        middle = (
            min(h for s, h in projections if s > 0) + max(h for s, h in projections if s < 0)
        ) / 2
        w, b, margin = list(map(float, normal)), float(-middle), float(width / 2)
    if _is_separating(w, b, scaled_rows, y):
        return Separability(separable=True, weights=weights, margin=margin, coef=w, intercept=b)
    common_point = [
        fsum(c[i] * weight / 2.0 for i, weight in weights.items()) for c in zip(*X, strict=True)
    ]
    return Separability(separable=False, weights=weights, point=common_point)


def separability(X: Any, y: Any) -> Separability:
    """Decide whether a plane separates two classes, and return the proof either way."""
    rows = convert_to_matrix(X)
    labels = convert_to_labels(y, len(rows))
    signs = convert_to_signs(labels, find_classes(labels))
    result = find_widest_plane(rows, signs, [1.0] * len(rows[0]))
    if not result.separable:
        return result
    with localcontext(Context(prec=_choose_precision(rows))), report_task("Novikoff's bound"):
        radius, gamma, mistake_bound = _compute_novikoff_bound(_convert_to_decimals(rows), signs)
    return replace(result, radius=radius, gamma=gamma, mistake_bound=mistake_bound)
