"""Lesson 3: the diffusion map, with PCA and MDS to compare.

A random walker steps between nearby samples. Two samples are similar if walkers that start from
them have similar distributions later. The walk's slowest eigenvectors are coordinates for that.

    K_ij = exp(-d_ij^2 / width)      P = D^-1 K      P psi = lambda psi      x -> lambda^t psi(x)

The first three functions are the whole method, and `solver="jacobi"` calls them. The default
solver, in glassware/manifold, gets the same result faster by skipping negligible entries of K.
If no width is given, each pair of neighbours gets its own, from the spacing of the data there.
"""

import warnings
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from math import dist, exp, fsum, sqrt, sumprod
from operator import mul, truediv
from statistics import fmean
from typing import Any, Self

from glassware.core.errors import InputError, LimitError
from glassware.core.indexing import select_items
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import require_choice, require_count, require_positive
from glassware.eigen import find_leading_eigenpairs, jacobi, normalize_sign
from glassware.eigen.deflation import deflate_matrix
from glassware.learning.embedding import Embedding
from glassware.learning.kernels import compute_gram_matrix
from glassware.learning.point_cloud import (
    Distance,
    Point,
    PointCloud,
    merge_duplicates,
    validate_distance,
    validate_sample_weight,
)
from glassware.linalg import (
    add_scaled,
    compute_inner_products,
    multiply_vector,
    normalize_vector,
    transpose,
)
from glassware.manifold.clustering import (
    MIN_RATE_RATIO,
    are_clusters_separate,
    assign_simplex_labels,
    count_modes_before_drop,
    count_modes_before_gap,
    renumber_by_size,
)
from glassware.manifold.graph import KernelRow, NeighbourGraph, build_neighbour_graph
from glassware.manifold.ordering import label_connected_components
from glassware.manifold.shortcuts import MAX_NEIGHBOUR_COUNT
from glassware.manifold.sparse_walk import (
    SparseWalk,
    build_sparse_walk,
    compute_banded_kernel,
    estimate_spectrum,
    find_sparse_modes,
)

CLUSTER_THRESHOLD = 1.0 - 10.0**-2.5  # each eigenvalue above this counts as a cluster
MAX_ROWS = 50_000
MAX_JACOBI_POINTS = 500
MAX_CLUSTERS = 30  # that get labels
MAX_DENSE_SIZE = 3_000  # rows for MDS, and columns for PCA


def gaussian_kernel(points: Sequence[Row], width: float, distance: Distance = dist) -> Matrix:
    """Return K_ij = exp(-d_ij^2 / width)."""
    return [[exp(-(distance(x, z) ** 2) / width) for z in points] for x in points]


def random_walk(K: Matrix, weights: Row, alpha: float = 0.0) -> tuple[Matrix, Vector]:
    """Return the transition probabilities P, and the stationary distribution pi, with pi P = pi.

    A point of weight w counts w times. Dividing by the density q, to a power alpha from 0 to 1,
    reduces the influence of how densely each region is sampled.

    q_i = sum_j K_ij w_j      A_ij = K_ij w_i w_j / (q_i q_j)^alpha
    D_i = sum_j A_ij          P_ij = A_ij / D_i          pi_i = D_i / sum_j D_j
    """
    n = len(K)
    q = [sumprod(K[i], weights) for i in range(n)]
    A = [
        [K[i][j] * weights[i] * weights[j] / (q[i] * q[j]) ** alpha for j in range(n)]
        for i in range(n)
    ]
    D = [fsum(A[i]) for i in range(n)]
    P = [[A[i][j] / D[i] for j in range(n)] for i in range(n)]
    return P, [D_i / fsum(D) for D_i in D]


def slowest_modes(P: Matrix, pi: Row, mode_count: int) -> tuple[Vector, Matrix]:
    """Return the largest eigenvalues of P, and their eigenvectors psi.

    Q_ij = sqrt(pi_i) P_ij / sqrt(pi_j) is symmetric, so Jacobi's method finds its eigenvectors v.
    P has the same eigenvalues, with psi_i = v_i / sqrt(pi_i).

    The first mode is known: v = sqrt(pi) gives psi = 1 and lambda = 1. It is removed from Q, so
    that it cannot mix with the other modes of eigenvalue 1 that a disconnected graph has.
    """
    n = len(P)
    root_pi = [sqrt(pi_i) for pi_i in pi]
    Q = [[root_pi[i] * P[i][j] / root_pi[j] for j in range(n)] for i in range(n)]
    values, vectors = jacobi(deflate_matrix(Q, [root_pi]))
    psi = [[1.0] * n]
    for v in vectors[: mode_count - 1]:
        psi.append(normalize_sign([v[i] / root_pi[i] for i in range(n)]))
    return [1.0, *values[: mode_count - 1]], psi


class DiffusionMap(Embedding):
    """Coordinates in which Euclidean distance is the diffusion distance after t steps.

    With `width=None` the walker steps only between near neighbours, whose kernel has a local width
    that follows from their `scales_`; `width_` is its median. Replicates are then merged, and
    `outliers_` lists the rows that are too remote to be part of the walk.
    `pieces_` gives each row's connected component of the graph.
    `distance` is any symmetric function of two rows; the default is Euclidean.
    """

    saved_fields = {
        "width_": float,
        "uses_landmarks_": bool,
        "points_": list[Point],
        "weights_": Vector,
        "starts_": list[int],
        "psi_": Matrix,
        "nearest_": list[int],
        "outliers_": list[int],
        "pieces_": list[int],
        "n_pieces_": int,
        "scales_": Vector,
        "neighbours_": list[list[int]],
    }
    version_1_defaults = {"scales_": [], "neighbours_": []}

    def __init__(
        self,
        n_components: int = 2,
        width: float | None = None,
        t: int = 1,
        alpha: float = 0.0,
        solver: str = "auto",
        distance: Distance | None = None,
    ) -> None:
        self.n_components = n_components
        self.width = width
        self.t = t
        self.alpha = alpha
        self.solver = solver
        self.distance = distance

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Build the walk, and find its slowest modes. A weight of 2 counts a row twice."""
        rows = self._prepare_fit(X, MAX_ROWS)
        self._validate_parameters(len(rows))
        points = list(map(tuple, rows))
        weights = validate_sample_weight(sample_weight, len(rows))
        cloud = merge_duplicates(points, weights, validate_distance(self.distance))
        graph, landmarks = build_neighbour_graph(cloud, self.width)
        self.uses_landmarks_ = bool(landmarks)
        self.points_, self.weights_ = graph.cloud.points, graph.cloud.weights
        self.width_, self.scales_ = graph.width, graph.scales
        self.starts_, self.neighbours_ = graph.band_starts, graph.neighbours
        self._graph, self._walk = graph, build_sparse_walk(graph, self.alpha)
        self.eigenvalues_, self.psi_ = self._compute_modes(self.n_components + 1)
        self._embed_training_rows(points, landmarks)
        if self.n_components and self.n_pieces_ > 1:
            warnings.warn(
                f"the graph has {self.n_pieces_} pieces, and the first coordinates only identify "
                f"the piece; to connect them, give a width above {self.width_:.3g}",
                stacklevel=2,
            )
        return self._record_input_schema(X, rows)

    def transform(self, X: Any) -> Matrix:
        """Return the coordinates of new rows."""
        rows = track_progress(self._validate_features(X), "embedding rows")
        return [self._extend_coordinates(self._graph.compute_kernel_row(tuple(x))) for x in rows]

    def transitions(self, X: Any) -> Matrix:
        """Return rows of P^t: the distribution over `points_` of a walker from each row of X."""
        first_steps = []
        for x in self._validate_features(X):
            kernel_row = self._graph.compute_kernel_row(tuple(x))
            step = dict(zip(kernel_row.indices, self._compute_first_step(kernel_row), strict=True))
            first_steps.append([step.get(j, 0.0) for j in range(len(self.points_))])
        return self._walk.advance_distributions(first_steps, self.t - 1)

    @property
    def stationary_(self) -> Vector:
        """Return pi, the fraction of its time that a walker spends at each of the `points_`."""
        self._require_fitted()
        return self._walk.pi[:]

    def diffusion_distances(self, X: Any) -> Matrix:
        """Return D(x, z) for all pairs of rows: D^2 = sum_j (P^t(x, j) - P^t(z, j))^2 / pi_j."""
        root_pi = list(map(sqrt, self.stationary_))
        scaled_rows = [list(map(truediv, p, root_pi, strict=True)) for p in self.transitions(X)]
        return compute_gram_matrix(dist, scaled_rows)

    def count_clusters(self, threshold: float = CLUSTER_THRESHOLD) -> int:
        """Count the eigenvalues above the threshold: the regions that a walker seldom leaves."""
        self._require_fitted()
        require_positive("threshold", threshold)
        if threshold > 1.0 - 1e-10:
            raise InputError(f"threshold must be below 1 - 1e-10, got {threshold}")
        if self.eigenvalues_[-1] < threshold:
            return sum(value > threshold for value in self.eigenvalues_)
        return self._walk.Q.count_eigenvalues_above(threshold)

    def count_by_gap(self) -> int:
        """Count the modes before the last large gap in the spectrum.

        This needs no threshold, and a smooth cloud gives 1. With one width for all points, the
        search ends at `n_components`. With local widths, it ends at MAX_CLUSTERS, and also finds
        clusters that are smaller than a neighbourhood.
        """
        self._require_fitted()
        n = len(self.points_)
        values = self.eigenvalues_[:n]
        # A later gap needs a slow last mode. Small clusters need a slow first one, and few points.
        slow_mode = min(values[:2]) if n <= MAX_CLUSTERS * MAX_NEIGHBOUR_COUNT else values[-1]
        if not self.scales_ or MIN_RATE_RATIO * (1.0 - slow_mode) >= 1.0:
            return max(self.n_pieces_, count_modes_before_gap(values))
        values = estimate_spectrum(self._walk, MAX_CLUSTERS + 1)
        count = max(self.n_pieces_, count_modes_before_gap(values))
        k = count_modes_before_drop(values, n)
        if k > count and are_clusters_separate(self._graph, self._label_points(k)):
            return k
        return count

    def cluster_labels(self, n_clusters: int | None = None) -> list[int]:
        """Return each row's cluster, from 0 for the largest.

        `n_clusters` defaults to `count_by_gap()` with local widths, or else `count_clusters()`.
        """
        self._require_fitted()
        k = n_clusters
        if k is None:
            k = self.count_by_gap() if self.scales_ else self.count_clusters()
        require_count("n_clusters", k)
        if k == self.n_pieces_:
            return self.pieces_[:]
        max_count = min(MAX_CLUSTERS, len(self.points_))
        if k > max_count:
            raise LimitError(
                f"n_clusters must be at most {max_count}, got {k}; give fewer, or a larger width"
            )
        return self._label_rows(self._label_points(k))

    def _validate_parameters(self, row_count: int) -> None:
        self._require_component_count(minimum=0, maximum=row_count - 1)
        require_count("t", self.t)
        require_choice("solver", self.solver, ("auto", "jacobi"))
        require_positive("alpha", self.alpha, allow_zero=True)
        if self.alpha > 1.0:
            raise InputError(f"alpha must be from 0 to 1, got {self.alpha}")
        if self.width is not None:
            require_positive("width", self.width)

    @cached_property
    def _graph(self) -> NeighbourGraph:
        """The graph and the walk are not saved, so a loaded model rebuilds them on first use."""
        return NeighbourGraph(
            cloud=PointCloud(self.points_, self.weights_, validate_distance(self.distance)),
            band_starts=self.starts_,
            width=self.width_,
            scales=self.scales_,
            neighbours=self.neighbours_,
        )

    @cached_property
    def _walk(self) -> SparseWalk:
        return build_sparse_walk(self._graph, self.alpha)

    def _compute_modes(self, mode_count: int) -> tuple[Vector, Matrix]:
        """Return the slowest modes. Any beyond the number of distinct points are zero."""
        n = len(self.points_)
        self._require_solvable(mode_count)
        if self.solver == "jacobi":
            if self.scales_:
                K = compute_banded_kernel(self._graph).convert_to_dense()
            else:
                K = gaussian_kernel(self.points_, self.width_, validate_distance(self.distance))
            P, pi = random_walk(K, self.weights_, self.alpha)
            values, psi = slowest_modes(P, pi, min(mode_count, n))
        else:
            values, psi = find_sparse_modes(self._walk, min(mode_count, n))
        zero_count = mode_count - len(values)
        return values + [0.0] * zero_count, psi + [[0.0] * n for _ in range(zero_count)]

    def _require_solvable(self, mode_count: int) -> None:
        n = len(self.points_)
        if n > MAX_JACOBI_POINTS and self.solver == "jacobi":
            raise LimitError(
                f"solver='jacobi' supports at most {MAX_JACOBI_POINTS} distinct points, got {n}; "
                "use solver='auto'"
            )
        if n > MAX_JACOBI_POINTS and mode_count > MAX_CLUSTERS + 1:
            raise LimitError(
                f"above {MAX_JACOBI_POINTS} distinct points, n_components must be at most "
                f"{MAX_CLUSTERS}, got {mode_count - 1}"
            )

    def _embed_training_rows(self, rows: list[Point], landmarks: dict[Point, Point]) -> None:
        """Give every row its coordinates lambda^t psi, and its nearest point in the walk."""
        modes = list(zip(self.eigenvalues_, self.psi_, strict=True))[1:]
        point_index = {x: i for i, x in enumerate(self.points_)}
        nearest_index, coordinates, outliers = dict(point_index), {}, set()
        for x, i in point_index.items():
            coordinates[x] = [value**self.t * psi[i] for value, psi in modes]
        for x in track_progress(set(rows).difference(self.points_), "embedding rows"):
            nearest = point_index.get(landmarks[x]) if x in landmarks else None
            kernel_row = self._graph.compute_kernel_row(x, nearest)
            nearest_index[x] = kernel_row.nearest
            coordinates[x] = self._extend_coordinates(kernel_row)
            if kernel_row.is_outlier:
                outliers.add(x)
        self.nearest_ = [nearest_index[x] for x in rows]
        self.embedding_ = [coordinates[x][:] for x in rows]
        self.outliers_ = [i for i, x in enumerate(rows) if x in outliers]
        self.pieces_ = self._label_rows(label_connected_components(self.starts_))
        self.n_pieces_ = max(self.pieces_) + 1

    def _label_points(self, cluster_count: int) -> list[int]:
        """Return the cluster of each of the `points_`, from as many of the slowest modes."""
        if cluster_count <= len(self.psi_):
            return assign_simplex_labels(self.psi_[:cluster_count])
        return assign_simplex_labels(self._compute_modes(cluster_count)[1])

    def _label_rows(self, point_labels: list[int]) -> list[int]:
        """Give each row its nearest point's label, renumbered so that 0 is the most frequent."""
        return renumber_by_size(select_items(point_labels, self.nearest_))

    def _compute_first_step(self, kernel_row: KernelRow) -> Vector:
        """Return P(x, j) for each j in `kernel_row.indices`."""
        weights = select_items(self._walk.column_weights, kernel_row.indices)
        terms = list(map(mul, kernel_row.values, weights, strict=True))
        return list(map(truediv, terms, repeat(fsum(terms))))

    def _extend_coordinates(self, kernel_row: KernelRow) -> Vector:
        """Return lambda^t psi(x) by Nystrom's formula: lambda psi(x) = sum_j P(x, j) psi_j."""
        modes = self.psi_[1:]
        if len(kernel_row.indices) < len(self.points_):
            modes = [select_items(psi, kernel_row.indices) for psi in modes]
        means = multiply_vector(modes, self._compute_first_step(kernel_row))
        return [
            value ** (self.t - 1) * mean
            for value, mean in zip(self.eigenvalues_[1:], means, strict=True)
        ]


def centre_rows(rows: Matrix) -> tuple[Vector, Matrix]:
    """Return the mean row, and each row minus that mean."""
    mean = [fmean(column) for column in zip(*rows, strict=True)]
    return mean, [add_scaled(x, -1.0, mean) for x in rows]


class PCA(Embedding):
    """Project on the directions of largest variance: the covariance's leading eigenvectors."""

    saved_fields = {"mean_": Vector, "components_": Matrix}

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the directions, `components_`, and the variance along each, `eigenvalues_`."""
        rows = self._prepare_fit(X, MAX_ROWS)
        column_count = len(rows[0])
        self._require_component_count(minimum=1, maximum=column_count)
        if column_count > MAX_DENSE_SIZE:
            raise LimitError(
                f"{column_count} columns are over the limit of {MAX_DENSE_SIZE}; use MDS"
            )
        self.mean_, centred_rows = centre_rows(rows)
        scatter = compute_inner_products(transpose(centred_rows))
        values, vectors = find_leading_eigenpairs(scatter, self.n_components)
        self.eigenvalues_ = [value / len(rows) for value in values]
        self.components_ = [normalize_sign(v) for v in vectors]
        self.embedding_ = [multiply_vector(self.components_, x) for x in centred_rows]
        return self._record_input_schema(X, rows)

    def transform(self, X: Any) -> Matrix:
        """Return the coordinates of new rows: v . (x - mean) for each direction v."""
        rows = self._validate_features(X)
        return [multiply_vector(self.components_, add_scaled(x, -1.0, self.mean_)) for x in rows]


class MDS(Embedding):
    """Classical multidimensional scaling: the coordinates that best preserve the distances.

    B_ij = -(d_ij^2 - mean_i - mean_j + mean) / 2,   and the coordinates are sqrt(lambda) v.
    """

    def __init__(self, n_components: int = 2, distance: Distance | None = None) -> None:
        self.n_components = n_components
        self.distance = distance

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the coordinates from the distances alone."""
        rows = self._prepare_fit(X, MAX_DENSE_SIZE)
        self._require_component_count(minimum=1, maximum=len(rows))
        if self.distance is None and self.n_components <= len(rows[0]) < len(rows):
            self.eigenvalues_, vectors = self._find_euclidean_eigenpairs(rows)
        else:
            B = self._compute_centred_matrix(rows)
            self.eigenvalues_, vectors = find_leading_eigenpairs(B, self.n_components)
        lengths = [sqrt(max(value, 0.0)) for value in self.eigenvalues_]
        self.embedding_ = [
            list(map(mul, lengths, x, strict=True))
            for x in zip(*map(normalize_sign, vectors), strict=True)
        ]
        return self._record_input_schema(X, rows)

    def _compute_centred_matrix(self, rows: Matrix) -> Matrix:
        """Return B, from any distance."""
        distance = validate_distance(self.distance)
        squares = compute_gram_matrix(lambda x, z: distance(x, z) ** 2, rows)
        means = [fmean(row) for row in squares]
        mean = fmean(means)
        return [
            [-0.5 * (d2 - mean_i - mean_j + mean) for d2, mean_j in zip(row, means, strict=True)]
            for row, mean_i in zip(squares, means, strict=True)
        ]

    def _find_euclidean_eigenpairs(self, rows: Matrix) -> tuple[Vector, Matrix]:
        """Use B = C C^T, where C holds the centred rows. C^T C has the same positive eigenvalues.

        With fewer columns than rows it is smaller, and its eigenvector u gives v = C u / |C u|.
        """
        _, C = centre_rows(rows)
        values, directions = find_leading_eigenpairs(
            compute_inner_products(transpose(C)), self.n_components
        )
        return values, [normalize_vector(multiply_vector(C, u)) for u in directions]
