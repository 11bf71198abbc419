"""Approximate leading eigenpairs of a symmetric matrix, from the Lanczos iteration.

An eigenpair (theta, z) of the tridiagonal T gives the Ritz pair (theta, v = Q^T z), whose residual
|A v - theta v| is beta |z_last|. One run finds one copy of a repeated eigenvalue, so further runs
search the space that is orthogonal to the vectors found so far.
"""

import random
from dataclasses import dataclass
from math import inf

from glassware.core.types import LinearMap, Matrix, Vector
from glassware.eigen.deflation import deflate_linear_map, extend_basis
from glassware.eigen.lanczos import iterate_lanczos
from glassware.eigen.tridiagonal import diagonalize_tridiagonal
from glassware.linalg import EPSILON, multiply_vector, project_out, transpose

MAX_STEPS = 300  # each step is orthogonalised against all earlier ones
CHECK_INTERVAL_RATIO = 1.2  # between the step counts of consecutive convergence checks
# A run that converges below a cutoff can have missed an eigenvalue above it only if its random
# start was orthogonal to that eigenvector, to within this ratio.
MAX_OVERLAP_RATIO = 1e-4


@dataclass(frozen=True, slots=True)
class RitzPairs:
    """Approximate eigenpairs, the largest first. Each value is a lower bound on an eigenvalue."""

    values: Vector
    vectors: Matrix
    is_converged: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class LanczosSolver:
    """Runs of at most `max_steps` on v -> A v, until each residual is below tolerance |theta|."""

    multiply: LinearMap
    size: int
    tolerance: float
    max_steps: int = MAX_STEPS

    def find_leading_pairs(self, k: int, known: Matrix) -> RitzPairs:
        """Return the k largest pairs that are orthogonal to the `known` eigenvectors."""
        k = min(k, self.size - len(known))
        result = self._run_lanczos(k, known, cutoff=-inf)
        pairs = list(zip(result.values, result.vectors, strict=True))
        for _ in range(k - 1):
            if not result.is_converged or len(known) + len(pairs) >= self.size:
                break
            cutoff = pairs[k - 1][0] if len(pairs) >= k else -inf
            result = self._run_lanczos(1, known + [v for _, v in pairs], cutoff)
            if not result.values or result.values[0] <= cutoff:
                break
            pairs.append((result.values[0], result.vectors[0]))
            pairs.sort(key=lambda pair: -pair[0])
        return RitzPairs(
            [value for value, _ in pairs[:k]], [v for _, v in pairs[:k]], result.is_converged
        )

    def _run_lanczos(self, k: int, known: Matrix, cutoff: float) -> RitzPairs:
        """Return up to k pairs from one start. A pair below `cutoff` is only shown to be so."""
        rng = random.Random(len(known))
        start = project_out([rng.uniform(-1.0, 1.0) for _ in range(self.size)], known)
        max_steps, next_check = min(self.max_steps, self.size - len(known)), 2.0 * k + 3.0
        for Q, alphas, betas in iterate_lanczos(deflate_linear_map(self.multiply, known), start):
            if len(Q) < min(next_check, max_steps) and betas[-1] > 0.0:
                continue
            next_check = CHECK_INTERVAL_RATIO * len(Q) + 1.0
            spectrum = diagonalize_tridiagonal(alphas, betas)
            values, last_entries = spectrum.values, spectrum.compute_last_entries()
            leading = sorted(range(len(Q)), key=values.__getitem__, reverse=True)[:k]
            rounding_error = EPSILON * max(map(abs, values))
            is_converged = all(
                betas[-1] * abs(last_entries[i])
                <= max(
                    self.tolerance * abs(values[i]),
                    MAX_OVERLAP_RATIO * (cutoff - values[i]),
                    rounding_error,
                )
                for i in leading
            )
            if is_converged or len(Q) == max_steps:
                break
        result = RitzPairs([], [], is_converged or len(Q) == self.size - len(known))
        columns = transpose(Q)
        for i in leading:  # rounding errors let the known vectors back in, with the eigenvalue 0
            for v in extend_basis(
                known, [multiply_vector(columns, spectrum.compute_eigenvector(i))]
            ):
                result.values.append(values[i])
                result.vectors.append(v)
        return result
