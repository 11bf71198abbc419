"""Nearest neighbours in a point cloud, and what they reveal: scales, replicates and outliers."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heapify, heappop
from itertools import repeat
from math import fsum, isqrt
from statistics import median

from glassware.core.indexing import find_minimum_index, select_items
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Vector
from glassware.learning.point_cloud import Distance, Point, PointCloud, merge_duplicates

MIN_NEIGHBOUR_COUNT = 5
MAX_SCALE_RANK = 7  # a point's scale is the distance to the neighbour of at most this rank
REPLICATE_DISTANCE_RATIO = 4.0  # of the nearest other sample to the farthest replicate
MIN_REPLICATED_FRACTION = 0.25  # of the points
OUTLIER_SCALE_RATIO = 3.0  # of a point's scale to the median scale of its neighbours
MAX_OUTLIER_WEIGHT_FRACTION = 0.02


@dataclass(frozen=True, slots=True)
class Neighbourhoods:
    """For each point of `cloud`, the indices of its nearest other points and their distances."""

    cloud: PointCloud
    indices: list[list[int]]
    distances: Matrix

    def compute_scales(self) -> Vector:
        """Return each point's distance to a near neighbour, which is short where data are dense."""
        if len(self.cloud) == 1:
            return [1.0]
        rank = min(MAX_SCALE_RANK, (len(self.indices[0]) + 3) // 2, (len(self.cloud) - 1) // 2)
        return [row[max(rank, 1) - 1] for row in self.distances]


def find_nearest_index(x: Point, points: Sequence[Point], distance: Distance) -> int:
    """Return the index of the point that is nearest to x."""
    return find_minimum_index(list(map(distance, repeat(x), points)))


def _choose_neighbour_count(cloud: PointCloud) -> int:
    return min(max(MIN_NEIGHBOUR_COUNT, isqrt(len(cloud))), len(cloud) - 1)


def _find_nearest_points(cloud: PointCloud, i: int, count: int) -> tuple[list[int], Vector]:
    """Return the indices of the `count` points nearest to point i, and their distances."""
    row = cloud.measure_all_distances(i)
    heap, radius = row[:], 0.0
    heapify(heap)
    for _ in range(count + 1):
        radius = heappop(heap)
    candidates = [j for j, d in enumerate(row) if d <= radius and j != i]
    indices = sorted(candidates, key=row.__getitem__)[:count]
    return indices, select_items(row, indices)


def find_neighbourhoods(cloud: PointCloud) -> Neighbourhoods:
    """Return about sqrt(n) nearest neighbours for each of the n points, the nearest first."""
    count = _choose_neighbour_count(cloud)
    rows = [
        _find_nearest_points(cloud, i, count)
        for i in track_progress(range(len(cloud)), "nearest neighbours")
    ]
    return Neighbourhoods(cloud, [row[0] for row in rows], [row[1] for row in rows])


def select_neighbourhoods(neighbourhoods: Neighbourhoods, retained: list[int]) -> Neighbourhoods:
    """Return the neighbourhoods among `retained`. Only those that lost a point are searched."""
    cloud = neighbourhoods.cloud.select_points(retained)
    count, new_index = _choose_neighbour_count(cloud), {i: k for k, i in enumerate(retained)}
    selected = Neighbourhoods(cloud, [], [])
    for k, i in enumerate(retained):
        indices = [new_index[j] for j in neighbourhoods.indices[i][:count] if j in new_index]
        distances = neighbourhoods.distances[i][:count]
        if len(indices) < count:
            indices, distances = _find_nearest_points(cloud, k, count)
        selected.indices.append(indices)
        selected.distances.append(distances)
    return selected


def estimate_replicate_radius(neighbourhoods: Neighbourhoods) -> float:
    """Return the distance within which points are measurements of one sample, or 0.

    The sorted distances from a replicated point jump after its last replicate. Those from a tight
    cluster jump too, so groups count as replicates only if they are small and numerous: with at
    most sqrt(n / 2) points each, there are at least twice as many groups as points in a group.
    """
    point_count = len(neighbourhoods.cloud)
    ranks = range(isqrt(point_count // 2) - 1)
    diameters = []
    for row in neighbourhoods.distances:
        jumps = [row[k] for k in ranks if row[k + 1] > REPLICATE_DISTANCE_RATIO * row[k]]
        if jumps:
            diameters.append(max(jumps))
    if len(diameters) < MIN_REPLICATED_FRACTION * point_count:
        return 0.0
    return 2.0 * median(diameters)


def merge_replicates(cloud: PointCloud, radius: float) -> PointCloud:
    """Merge each point into an earlier one within `radius`, which receives its weight."""
    retained: list[int] = []
    representatives = []
    for i in track_progress(range(len(cloud)), "merging replicates"):
        distances = list(cloud.measure_distances(i, retained))
        if distances and min(distances) <= radius:
            representatives.append(cloud.points[retained[find_minimum_index(distances)]])
        else:
            retained.append(i)
            representatives.append(cloud.points[i])
    return merge_duplicates(representatives, cloud.weights, cloud.distance)


def find_inliers(neighbourhoods: Neighbourhoods) -> list[int]:
    """Return all points but those of little weight whose scale far exceeds their neighbours'."""
    weights, scales = neighbourhoods.cloud.weights, neighbourhoods.compute_scales()
    max_outlier_weight = max(MAX_OUTLIER_WEIGHT_FRACTION * fsum(weights), median(weights))
    return [
        i
        for i, neighbours in enumerate(neighbourhoods.indices)
        if weights[i] > max_outlier_weight
        or scales[i] <= OUTLIER_SCALE_RATIO * median(select_items(scales, neighbours or [i]))
    ]


def find_sample_neighbourhoods(cloud: PointCloud) -> Neighbourhoods:
    """Return the neighbourhoods that remain after merging replicates and removing outliers."""
    neighbourhoods = find_neighbourhoods(cloud)
    radius = estimate_replicate_radius(neighbourhoods)
    if any(row[0] <= radius for row in neighbourhoods.distances if row):
        neighbourhoods = find_neighbourhoods(merge_replicates(cloud, radius))
    inliers = find_inliers(neighbourhoods)
    if len(inliers) < len(neighbourhoods.cloud):
        neighbourhoods = select_neighbourhoods(neighbourhoods, inliers)
    return neighbourhoods
