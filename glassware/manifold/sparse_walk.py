"""The random walk of diffusion_map.py on a banded kernel, and its slowest modes by iteration."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, exp, sin, sqrt, sumprod, tau
from operator import mul, truediv
from statistics import fmean

from glassware.core.indexing import group_indices_by_label
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Vector
from glassware.eigen import jacobi, normalize_sign
from glassware.eigen.deflation import deflate_matrix, extend_basis
from glassware.eigen.ritz import MAX_STEPS, LanczosSolver
from glassware.eigen.subspace import (
    LANCZOS_TOLERANCE,
    is_jacobi_faster,
    iterate_subspace,
)
from glassware.linalg.banded import BandedMatrix, complete_band, compute_band_ends
from glassware.manifold.graph import NeighbourGraph
from glassware.manifold.ordering import label_connected_components

SHIFT = 1.0 + 1e-9  # just above the largest eigenvalue
SPECTRUM_TOLERANCE = 0.03  # on each 1 - lambda, relative to it; the error is about its square
# Factorising Q costs about this many Lanczos steps for each entry in a row of its band.
STEPS_PER_BAND_ENTRY = {"dense": 0.125, "sparse": 0.25}
MIN_STEPS_PER_MODE = 8  # that Lanczos needs on Q


@dataclass(frozen=True)
class SparseWalk:
    """The walk P_ij = K_ij c_j / sum_k K_ik c_k, with the `column_weights` c.

    Q_ij = sqrt(pi_i) P_ij / sqrt(pi_j) is symmetric, and has the same eigenvalues as P.
    """

    column_weights: Vector
    pi: Vector
    Q: BandedMatrix
    has_local_widths: bool

    @cached_property
    def shifted_inverse(self) -> LinearMap:
        """The function b -> (SHIFT I - Q)^-1 b, whose eigenvalues are 1 / (SHIFT - lambda)."""
        return self.Q.create_shifted_inverse(SHIFT)

    def advance_distributions(self, distributions: Matrix, step_count: int) -> Matrix:
        """Return p P^step_count for each row p, by p P = sqrt(pi) Q (p / sqrt(pi))."""
        root_pi, multiply = list(map(sqrt, self.pi)), self.Q.multiply_vector
        for _ in track_progress(range(step_count), "steps"):
            images = [multiply(list(map(truediv, p, root_pi, strict=True))) for p in distributions]
            distributions = [list(map(mul, root_pi, image, strict=True)) for image in images]
        return distributions


def compute_banded_kernel(graph: NeighbourGraph) -> BandedMatrix:
    """Return the graph's kernel inside the band."""
    cloud, starts, width = graph.cloud, graph.band_starts, graph.width
    if not graph.scales:
        lower_rows = [
            [exp(-d * d / width) for d in cloud.measure_distances(i, range(start, i + 1))]
            for i, start in enumerate(track_progress(starts, "kernel rows"))
        ]
        return complete_band(starts, lower_rows)
    rows = [
        [0.0] * (end - start) for start, end in zip(starts, compute_band_ends(starts), strict=True)
    ]
    for i, neighbours in enumerate(track_progress(graph.neighbours, "kernel rows")):
        earlier = [j for j in neighbours if j <= i]
        for j, d in zip(earlier, cloud.measure_distances(i, earlier), strict=True):
            rows[i][j - starts[i]] = rows[j][i - starts[j]] = graph.compute_local_kernel(i, j, d)
    return BandedMatrix(starts, rows)


def build_sparse_walk(graph: NeighbourGraph, alpha: float) -> SparseWalk:
    """Normalise the kernel as the lesson's `random_walk` does, but only inside the band.

    q = K w,   c_j = w_j / q_j^alpha,   D = K c,   pi_i ~ c_i D_i,   Q_ij = s_i K_ij s_j

    Here w holds the points' weights, and s_i = sqrt(c_i / D_i).
    """
    K, weights = compute_banded_kernel(graph), graph.cloud.weights
    c = weights
    if alpha > 0.0:
        c = [w / q**alpha for w, q in zip(weights, K.multiply_vector(weights), strict=True)]
    D = K.multiply_vector(c)
    total = sumprod(c, D)
    pi = [c_i * D_i / total for c_i, D_i in zip(c, D, strict=True)]
    Q = K.scale_symmetrically([sqrt(c_i / D_i) for c_i, D_i in zip(c, D, strict=True)])
    return SparseWalk(c, pi, Q, has_local_widths=bool(graph.scales))


def _list_stationary_vectors(walk: SparseWalk, max_count: int) -> Matrix:
    """Return orthonormal eigenvectors of Q with the eigenvalue 1, beginning with sqrt(pi).

    No walker leaves its connected component, so sqrt(pi) times any constant per component is such
    a vector. With one width, each vector selects one component. With local widths, the constants
    are waves around a circle of the components, so that two coordinates separate them all.
    """
    root_pi = list(map(sqrt, walk.pi))
    labels = label_connected_components(walk.Q.starts)
    components = sorted(group_indices_by_label(labels).values(), key=len, reverse=True)
    vectors = [root_pi]
    for k in range(min(max_count, len(components)) - 1):
        vector = [0.0] * len(labels)
        for position, indices in enumerate(components):
            angle = tau * (k // 2 + 1) * position / len(components)
            wave = sin(angle) if k % 2 else cos(angle)
            for i in indices:
                vector[i] = root_pi[i] * (wave if walk.has_local_widths else float(position == k))
        vectors.append(vector)
    return extend_basis([], vectors)


def _find_other_eigenpairs(walk: SparseWalk, known: Matrix, count: int) -> tuple[Vector, Matrix]:
    """Return Q's `count` largest eigenpairs that are orthogonal to the `known` eigenvectors.

    A narrow band means a long graph, whose eigenvalues crowd below 1. Inverting separates them,
    and is cheap. A wide band is costly to invert, but Lanczos then usually converges on Q itself.
    """
    if count == 0:
        return [], []
    size = len(walk.pi)
    if is_jacobi_faster(size, len(known) + count):
        values, vectors = jacobi(deflate_matrix(walk.Q.convert_to_dense(), known))
        return values[:count], vectors[:count]
    multiply = walk.Q.create_linear_map()
    step_ratio = STEPS_PER_BAND_ENTRY["sparse" if walk.has_local_widths else "dense"]
    max_steps = min(MAX_STEPS, round(step_ratio * fmean(map(len, walk.Q.rows))))
    if max_steps >= MIN_STEPS_PER_MODE * (count + 1):
        solver = LanczosSolver(
            multiply=multiply, size=size, tolerance=LANCZOS_TOLERANCE, max_steps=max_steps
        )
        estimates = solver.find_leading_pairs(count, known)
        if estimates.is_converged:
            return iterate_subspace(multiply, size, count, known, estimates)
    solver = LanczosSolver(multiply=walk.shifted_inverse, size=size, tolerance=LANCZOS_TOLERANCE)
    estimates = solver.find_leading_pairs(count, known)
    return iterate_subspace(multiply, size, count, known, estimates, walk.shifted_inverse)


def find_sparse_modes(walk: SparseWalk, mode_count: int) -> tuple[Vector, Matrix]:
    """Return P's largest eigenvalues, and their eigenvectors psi = v / sqrt(pi)."""
    known = _list_stationary_vectors(walk, mode_count)
    values, vectors = _find_other_eigenpairs(walk, known, mode_count - len(known))
    root_pi = list(map(sqrt, walk.pi))
    psi = [normalize_sign(list(map(truediv, v, root_pi, strict=True))) for v in known + vectors]
    return [1.0] * len(known) + values, psi


def estimate_spectrum(walk: SparseWalk, mode_count: int) -> Vector:
    """Return P's largest eigenvalues, accurately enough to locate a gap between them."""
    known = _list_stationary_vectors(walk, mode_count)
    size = len(walk.pi)
    count = min(mode_count, size) - len(known)
    if count == 0:
        return [1.0] * len(known)
    solver = LanczosSolver(multiply=walk.shifted_inverse, size=size, tolerance=SPECTRUM_TOLERANCE)
    inverse_values = solver.find_leading_pairs(count, known).values
    # No eigenvalue is below -1, so an inverse value below 1 / 2 is a rounding error.
    return [1.0] * len(known) + [SHIFT - 1.0 / max(value, 0.5) for value in inverse_values]
