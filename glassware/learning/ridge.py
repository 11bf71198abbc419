"""Linear ridge regression: the baseline for lesson 2, and the last step of Nystrom's method."""

from collections.abc import Sequence
from functools import reduce
from itertools import batched
from math import sumprod
from operator import truediv
from statistics import fmean
from typing import Any, NamedTuple, Self

from glassware.core.indexing import find_minimum_index
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import require_count, require_sample_count
from glassware.linalg import (
    add_matrices,
    add_scaled,
    add_to_diagonal,
    compute_inner_products,
    multiply_vector,
    solve,
    transpose,
)

from .estimator import Regressor, validate_regression_data
from .scaling import StandardScaler
from .splits import create_folds

CANDIDATE_SHIFTS = [10.0**power for power in range(-6, 4)]
BATCH_ROW_COUNT = 1000  # F^T F is summed over batches, which bounds the memory of their columns


def build_normal_equations(F: Sequence[Row], y: Row) -> tuple[Matrix, Vector]:
    """Return F^T F and F^T y. A factor's triangular rows go last, where their zeros are skipped."""
    batches = batched(sorted(F, key=lambda row: row.count(0.0)), BATCH_ROW_COUNT, strict=False)
    A = reduce(add_matrices, (compute_inner_products(transpose(batch)) for batch in batches))
    return A, multiply_vector(zip(*F, strict=True), y)


def solve_ridge_weights(F: Sequence[Row], y: Row, shifts: Row) -> Matrix:
    """Solve (F^T F + s I) w = F^T y for each shift s."""
    A, b = build_normal_equations(F, y)
    return [solve(add_to_diagonal(A, s), b) for s in track_progress(shifts, "ridge")]


class _Fold(NamedTuple):
    """Rows (x, y), their mean m, and their scatter matrix sum_i (r_i - m) (r_i - m)^T."""

    rows: Matrix
    mean: Vector
    scatter: Matrix


def _summarise_fold(rows: Matrix) -> _Fold:
    mean = StandardScaler().fit(rows).mean_
    centred_columns = transpose(add_scaled(row, -1.0, mean) for row in rows)
    return _Fold(rows, mean, compute_inner_products(centred_columns))


def _fit_linear_models(folds: list[_Fold], shifts: Row) -> list[tuple[Vector, float]]:
    """Return (w, b) for each shift, fitted on standardised features, in the original units.

    The folds' scatter about their common mean m is S = sum_k (S_k + n_k (m_k - m) (m_k - m)^T), so
    cross-validation multiplies each row only once.
    """
    rows = [row for fold in folds for row in fold.rows]
    scaler, y_mean = StandardScaler().fit([r[:-1] for r in rows]), fmean(r[-1] for r in rows)
    offsets = [add_scaled(fold.mean, -1.0, [*scaler.mean_, y_mean]) for fold in folds]
    S = reduce(add_matrices, (fold.scatter for fold in folds))
    for fold, offset in zip(folds, offsets, strict=True):
        S = [add_scaled(S[i], len(fold.rows) * c, offset) for i, c in enumerate(offset)]
    std, indices = scaler.std_, range(len(scaler.std_))
    A = [[S[i][j] / std[i] / std[j] for j in indices] for i in indices]
    b = [S[i][-1] / std[i] for i in indices]
    return [scaler.unscale_boundary(solve(add_to_diagonal(A, s), b), y_mean) for s in shifts]


def _compute_validation_errors(training: list[_Fold], validation: _Fold) -> Vector:
    """Return the mean squared error of each of the CANDIDATE_SHIFTS."""
    return [
        fmean((sumprod(w, x) + b - y) ** 2 for *x, y in validation.rows)
        for w, b in _fit_linear_models(training, CANDIDATE_SHIFTS)
    ]


class RidgeCV(Regressor):
    """y = w . x + b, with the penalty `shift_` |w|^2 chosen by cross-validation."""

    saved_fields = {"shift_": float, "coef_": Vector, "intercept_": float}

    def __init__(self, n_folds: int = 5, seed: int = 0) -> None:
        self.n_folds = n_folds
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the penalty, and fit all rows with it."""
        rows, values = validate_regression_data(X, y)
        require_count("n_folds", self.n_folds, minimum=2)
        require_sample_count(len(rows), minimum=self.n_folds)
        units = StandardScaler().fit(rows).std_  # in them, no square underflows
        scaled_rows = [list(map(truediv, row, units, strict=True)) for row in rows]
        folds = [
            _summarise_fold([[*scaled_rows[i], values[i]] for i in indices])
            for indices in create_folds(len(rows), self.n_folds, self.seed)
        ]
        errors = [
            _compute_validation_errors(folds[:k] + folds[k + 1 :], fold)
            for k, fold in enumerate(track_progress(folds, "ridge folds"))
        ]
        self.shift_ = CANDIDATE_SHIFTS[find_minimum_index(list(map(fmean, transpose(errors))))]
        ((w, self.intercept_),) = _fit_linear_models(folds, [self.shift_])
        self.coef_ = list(map(truediv, w, units, strict=True))
        return self._record_input_schema(X, rows)

    def predict(self, X: Any) -> Vector:
        """Return w . x + b for each row."""
        return [sumprod(self.coef_, x) + self.intercept_ for x in self._validate_features(X)]
