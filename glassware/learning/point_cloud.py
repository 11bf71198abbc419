"""Distinct weighted points, and the distances between them by index."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from math import dist, fsum, inf
from typing import Any

from glassware.core.errors import InputError
from glassware.core.indexing import group_indices_by_label, select_items
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import convert_to_vector, require_positive
from glassware.learning.kernels import compute_gram_matrix
from glassware.linalg import normalize_vector

type Point = tuple[float, ...]
type Distance = Callable[[Row, Row], float]

MAX_TABLE_POINTS = 3000
MIN_TABLE_DIMENSION = 40  # with fewer coordinates, math.dist is faster than a table


@dataclass(frozen=True, slots=True)
class PointCloud:
    """Points with positive weights. `table`, if present, caches the distance of every pair."""

    points: list[Point]
    weights: Vector
    distance: Distance
    table: Matrix | None = None

    def __len__(self) -> int:
        return len(self.points)

    def measure_distances(self, i: int, indices: Iterable[int]) -> Iterator[float]:
        """Return the distance from point i to each of the points at `indices`."""
        if self.table:
            return map(self.table[i].__getitem__, indices)
        return map(self.distance, repeat(self.points[i]), map(self.points.__getitem__, indices))

    def measure_all_distances(self, i: int) -> Vector:
        """Return the distance from point i to every point."""
        if self.table:
            return self.table[i][:]
        return list(map(self.distance, repeat(self.points[i]), self.points))

    def select_points(self, indices: Sequence[int]) -> PointCloud:
        """Return the cloud of the points at `indices`, in that order."""
        table = self.table and [select_items(self.table[i], indices) for i in indices]
        points, weights = select_items(self.points, indices), select_items(self.weights, indices)
        return PointCloud(points, weights, self.distance, table)

    def tabulate_distances(self) -> PointCloud:
        """Return the cloud with a table of distances, if lookups are faster than computing them."""
        is_cheap = self.distance is dist and len(self.points[0]) < MIN_TABLE_DIMENSION
        if is_cheap or len(self) > MAX_TABLE_POINTS:
            return self
        return replace(self, table=compute_gram_matrix(self.distance, self.points))


def merge_duplicates(points: Sequence[Point], weights: Row, distance: Distance) -> PointCloud:
    """Sum the weights of equal points. They are sorted, so no result depends on row order."""
    groups = group_indices_by_label(points)
    totals = {point: fsum(select_items(weights, indices)) for point, indices in groups.items()}
    distinct_points = sorted(point for point, total in totals.items() if total > 0.0)
    return PointCloud(distinct_points, [totals[point] for point in distinct_points], distance)


def validate_distance(distance: Distance | None) -> Distance:
    """Return the Euclidean distance for None, or a user's function with its results checked."""
    if distance is None:
        return dist
    if not callable(distance):
        raise InputError(f"distance must be a function of two rows, got {distance!r}")

    def measure_distance(x: Row, z: Row) -> float:
        value = distance(x, z)
        if type(value) is float and 0.0 <= value < inf:  # the usual case, without the full check
            return value
        require_positive("a distance", value, allow_zero=True)
        return float(value)

    return measure_distance


def validate_sample_weight(sample_weight: Any, row_count: int) -> Vector:
    """Return one non-negative weight for each row, scaled so that no sum can overflow."""
    if sample_weight is None:
        sample_weight = [1.0] * row_count
    weights = convert_to_vector(sample_weight, "sample_weight", row_count)
    require_positive("the smallest sample_weight", min(weights), allow_zero=True)
    if max(weights) == 0.0:
        raise InputError("every sample_weight is zero; give at least one row a positive weight")
    return normalize_vector(weights)
