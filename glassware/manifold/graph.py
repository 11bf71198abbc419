"""The neighbour graph of a kernel, with its points ordered so that the kernel matrix is banded."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import repeat
from math import exp, log, sqrt
from statistics import median

from glassware.core.errors import InputError
from glassware.core.indexing import find_minimum_index, select_items
from glassware.core.types import Row, Vector
from glassware.learning.point_cloud import Point, PointCloud, merge_duplicates
from glassware.manifold.landmarks import assign_landmarks
from glassware.manifold.ordering import order_into_band
from glassware.manifold.shortcuts import link_neighbours
from glassware.neighbours import find_nearest_index, find_sample_neighbourhoods

type AdjacencyLists = list[list[int]]

MIN_KERNEL_VALUE = 1e-12  # a pair with a smaller one has no edge
MAX_EXPONENT = -log(MIN_KERNEL_VALUE)
WIDTH_RATIO = 1.2  # of a local width to the squared scale
OUTLIER_DISTANCE_RATIO = 2.0  # of a row's distance from the nearest point to that point's scale
MAX_EXACT_POINTS = 6_000
MAX_FACTORIZATION_COST = 6e8  # multiplications


@dataclass(frozen=True, slots=True)
class KernelRow:
    """The kernel between a new row and the points at `indices`. It is zero at all other points."""

    indices: Sequence[int]
    values: Vector
    nearest: int
    is_outlier: bool  # only local widths can tell that a row is remote


@dataclass(frozen=True, slots=True, kw_only=True)
class NeighbourGraph:
    """A kernel on `cloud`, in which no neighbour of point i has an index below `band_starts[i]`.

    If `scales` is empty, K_ij = exp(-d_ij^2 / width). Otherwise the widths are local:

    w_ij = 1.2 ((s_i + s_j) / 2)^2      K_ij = sqrt(width / w_ij) exp(-d_ij^2 / w_ij)

    for j in `neighbours[i]`, and `width` is that of the median scale s. The factor normalises the
    Gaussian, so a sparsely sampled barrier still slows the walk.
    """

    cloud: PointCloud
    band_starts: list[int]
    width: float
    scales: Vector
    neighbours: AdjacencyLists

    def compute_local_kernel(self, i: int, j: int, distance: float, offset: float = 0.0) -> float:
        """Return K_ij for two neighbours at this distance, times exp(offset^2)."""
        length = _compute_kernel_length(self.scales, i, j)
        ratio = distance / length
        return sqrt(self.width) / length * exp((offset - ratio) * (offset + ratio))

    def compute_kernel_row(self, x: Point, nearest: int | None = None) -> KernelRow:
        """Return a multiple of K(x, j) for a new row x. Giving its `nearest` point saves a search.

        x has the scale and the neighbours of its nearest point. The multiple cancels the smallest
        exponent, so that the kernel cannot underflow to 0 at every point.
        """
        points, distance = self.cloud.points, self.cloud.distance
        if not self.scales:
            distances = list(map(distance, repeat(x), points))
            i = find_minimum_index(distances)
            values = [exp((distances[i] - d) * (distances[i] + d) / self.width) for d in distances]
            return KernelRow(range(len(points)), values, nearest=i, is_outlier=False)
        i = find_nearest_index(x, points, distance) if nearest is None else nearest
        by_neighbour = {j: distance(x, points[j]) for j in self.neighbours[i]}
        offset = min(d / _compute_kernel_length(self.scales, i, j) for j, d in by_neighbour.items())
        return KernelRow(
            self.neighbours[i],
            [self.compute_local_kernel(i, j, by_neighbour[j], offset) for j in self.neighbours[i]],
            nearest=i,
            is_outlier=by_neighbour[i] > OUTLIER_DISTANCE_RATIO * self.scales[i],
        )


def _compute_kernel_length(scales: Row, i: int, j: int) -> float:
    """Return sqrt(w_ij), the distance at which the local kernel falls by a factor of e."""
    return sqrt(WIDTH_RATIO) * (scales[i] + scales[j]) / 2.0


def _build_fixed_width_graph(cloud: PointCloud, width: float) -> NeighbourGraph:
    """Return the graph of one width. Its edges are never listed, as there may be n^2 of them."""
    radius = sqrt(width * MAX_EXPONENT)

    def list_neighbours(i: int, candidates: Collection[int]) -> list[int]:
        pairs = zip(cloud.measure_distances(i, candidates), candidates, strict=True)
        return [j for _, j in sorted([pair for pair in pairs if pair[0] <= radius])]

    order, starts = order_into_band(len(cloud), list_neighbours)
    return NeighbourGraph(
        cloud=cloud.select_points(order), band_starts=starts, width=width, scales=[], neighbours=[]
    )


def _build_local_width_graph(cloud: PointCloud) -> NeighbourGraph:
    """Return the graph of nearest neighbours, without replicates, outliers or shortcuts."""
    neighbourhoods = find_sample_neighbourhoods(cloud)
    cloud, scales = neighbourhoods.cloud, neighbourhoods.compute_scales()
    if median(scales) < 1e-150:
        raise InputError("the distances are too small to square; give the data in a smaller unit")
    neighbours = [
        [
            j
            for j, d in zip(adjacent, cloud.measure_distances(i, adjacent), strict=True)
            if d <= sqrt(MAX_EXPONENT) * _compute_kernel_length(scales, i, j)
        ]
        for i, adjacent in enumerate(map(sorted, link_neighbours(neighbourhoods)))
    ]

    def list_neighbours(i: int, candidates: Collection[int]) -> list[int]:
        adjacent = [j for j in neighbours[i] if j in candidates]
        return sorted(adjacent, key=lambda j: len(neighbours[j]))

    order, starts = order_into_band(len(cloud), list_neighbours)
    new_index = {i: k for k, i in enumerate(order)}
    return NeighbourGraph(
        cloud=cloud.select_points(order),
        band_starts=starts,
        width=WIDTH_RATIO * median(scales) ** 2,
        scales=select_items(scales, order),
        neighbours=[sorted(new_index[j] for j in neighbours[i]) for i in order],
    )


def _estimate_factorization_cost(band_starts: list[int]) -> float:
    return sum((i - start) ** 2 for i, start in enumerate(band_starts)) / 2


def build_neighbour_graph(
    cloud: PointCloud, width: float | None
) -> tuple[NeighbourGraph, dict[Point, Point]]:
    """Return the graph, and each point's nearest landmark if all points would cost too much.

    With `width=None`, the widths are local.
    """

    def build_graph(nodes: PointCloud) -> NeighbourGraph:
        if width is None:
            return _build_local_width_graph(nodes)
        return _build_fixed_width_graph(nodes, float(width))

    if len(cloud) <= MAX_EXACT_POINTS:
        graph = build_graph(cloud.tabulate_distances())
        if _estimate_factorization_cost(graph.band_starts) <= MAX_FACTORIZATION_COST:
            return graph, {}
    landmarks = assign_landmarks(cloud)
    nodes = merge_duplicates(landmarks, cloud.weights, cloud.distance).tabulate_distances()
    return build_graph(nodes), dict(zip(cloud.points, landmarks, strict=True))
