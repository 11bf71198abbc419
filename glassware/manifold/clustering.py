"""Clusters from the slowest modes of a random walk."""

from collections import Counter
from math import sumprod

from glassware.core.indexing import find_maximum_index
from glassware.core.types import Matrix, Row
from glassware.linalg import (
    extract_pivot_triangle,
    multiply_vector,
    pivoted_cholesky,
    solve_upper,
    transpose,
)
from glassware.manifold.graph import NeighbourGraph

MIN_RATE_RATIO = 10.0  # between the decay rates 1 - lambda on the two sides of a spectral gap
# A cluster that is smaller than a neighbourhood loses walkers too fast for that ratio. It shows as
# a drop in lambda, after which every mode decays within a step or two.
MIN_EIGENVALUE_DROP = 0.2
MAX_EIGENVALUE_AFTER_DROP = 0.55
MIN_MEAN_CLUSTER_SIZE = 8
INTERIOR_NEIGHBOUR_COUNT = 5  # nearest points that must share the label of an interior point
MIN_INTERIOR_FRACTION = 0.8


def count_modes_before_gap(eigenvalues: Row) -> int:
    """Return the largest k for which mode k decays MIN_RATE_RATIO times faster than mode k - 1."""
    rates = [max(1.0 - value, 1e-10) for value in eigenvalues]
    gaps = [k for k in range(2, len(rates)) if rates[k] > MIN_RATE_RATIO * rates[k - 1]]
    return max(gaps, default=1)


def count_modes_before_drop(eigenvalues: Row, point_count: int) -> int:
    """Return the k at the largest lambda_{k-1} - lambda_k if small clusters may cause it, or 1.

    One cloud in k - 1 dimensions has such a drop too, which `are_clusters_separate` rejects.
    """
    drops = {k: eigenvalues[k - 1] - eigenvalues[k] for k in range(2, len(eigenvalues))}
    k = max(drops, key=drops.__getitem__, default=1)
    if k == 1 or drops[k] < MIN_EIGENVALUE_DROP or eigenvalues[k] > MAX_EIGENVALUE_AFTER_DROP:
        return 1
    return k if point_count >= MIN_MEAN_CLUSTER_SIZE * k else 1


def are_clusters_separate(graph: NeighbourGraph, labels: list[int]) -> bool:
    """Return whether most points are interior: their nearest neighbours all share their label."""
    interior_count = 0
    for i, neighbours in enumerate(graph.neighbours):
        distances = graph.cloud.measure_distances(i, neighbours)
        nearest = sorted(zip(distances, neighbours, strict=True))[: INTERIOR_NEIGHBOUR_COUNT + 1]
        interior_count += all(labels[j] == labels[i] for _, j in nearest)
    return interior_count >= MIN_INTERIOR_FRACTION * len(labels)


def assign_simplex_labels(psi: Matrix) -> list[int]:
    """Label the points by k slow eigenvectors, in whose space k clusters are a simplex's vertices.

    Each vertex is the point farthest from the span of those before it. Every point is a linear
    combination of the vertices, and gets the label of its largest coefficient.
    """
    rows = transpose(psi)
    vertices, G = pivoted_cholesky(
        [sumprod(x, x) for x in rows], lambda p: multiply_vector(rows, rows[p]), len(psi)
    )
    L = extract_pivot_triangle(vertices, G)
    return [find_maximum_index(solve_upper(L, g)) for g in G]


def renumber_by_size(labels: list[int]) -> list[int]:
    """Return the labels renumbered from 0 for the most frequent."""
    sizes = Counter(labels)
    order = sorted(sizes, key=lambda label: (-sizes[label], label))
    new_labels = {label: k for k, label in enumerate(order)}
    return [new_labels[label] for label in labels]
