"""Lesson 2, second half: kernel ridge regression, and choosing its lambda without labels.

    f(x) = sum_i alpha_i k(x_i, x)      with      (K + lambda n I) alpha = y

The product lambda n, which is added to the diagonal, is called the shift. Read `KRR` first, then
`select_by_pseudo_labels`. The functions between them solve the same equation faster.
"""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, sumprod
from statistics import fmean
from typing import Any, NamedTuple, Protocol, Self

from glassware.core.errors import InputError, LimitError
from glassware.core.indexing import find_minimum_index, select_items
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import (
    convert_to_matrix,
    convert_to_vector,
    require_choice,
    require_count,
    require_positive,
    require_sample_count,
)
from glassware.eigen.shifted_systems import solve_for_shifts
from glassware.learning.estimator import Regressor, validate_regression_data
from glassware.learning.kernels import (
    Kernel,
    KernelChoice,
    choose_gamma,
    compute_gram_matrix,
    create_kernel,
    iterate_kernel_rows,
)
from glassware.learning.ridge import solve_ridge_weights
from glassware.learning.splits import create_folds
from glassware.linalg import (
    EPSILON,
    add_to_diagonal,
    cholesky,
    compute_inverse_diagonal,
    extract_pivot_triangle,
    lazy_pivoted_cholesky,
    multiply_vector,
    solve,
    solve_factored,
    solve_upper,
    transpose,
)

SHIFTS = [10.0 ** (-5 + 7 * k / 29) for k in range(30)]  # the article's grid, 1e-5 to 1e2
LANCZOS_TOLERANCE = 1e-8  # on the residual, relative to |y|
MAX_ROWS = 5000  # in one dense kernel matrix, which then takes about 1 GB


class KRR(Regressor):
    """Kernel ridge regression, solved by Cholesky.

    `gamma=None` is the median heuristic. With `center`, the model learns y minus its mean, so
    the zero of y does not matter. `X_` holds the x_i, and `alpha_` their coefficients.
    """

    saved_fields = {"gamma_": float, "offset_": float, "X_": Matrix, "alpha_": Vector}

    def __init__(
        self,
        kernel: KernelChoice = "rbf",
        gamma: float | None = None,
        lam: float = 1e-6,
        center: bool = True,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.lam = lam
        self.center = center

    def fit(self, X: Any, y: Any) -> Self:
        """Solve (K + lam n I) alpha = y."""
        require_positive("lam", self.lam, allow_zero=True)
        k, self.X_, values = self._prepare_fit(X, y)
        K = compute_kernel_matrix(k, self.X_)
        self.alpha_ = solve(add_to_diagonal(K, self.lam * len(K)), values)
        return self._record_input_schema(X, self.X_)

    def predict(self, X: Any) -> Vector:
        """Return sum_i alpha_i k(x_i, x) for each row."""
        rows = self._validate_features(X)
        k = create_kernel(self.kernel, self.gamma_)
        return [
            self.offset_ + sumprod(self.alpha_, k_x)
            for k_x in iterate_kernel_rows(k, rows, self.X_)
        ]

    def _prepare_fit(self, X: Any, y: Any) -> tuple[Kernel, Matrix, Vector]:
        """Set `gamma_` and `offset_`, and return the kernel, the rows, and y minus the offset."""
        rows, values = validate_regression_data(X, y)
        self._clear_fitted_state()
        self.gamma_ = choose_gamma(self.kernel, self.gamma, rows)
        self.offset_ = fmean(values) if self.center else 0.0
        return create_kernel(self.kernel, self.gamma_), rows, [v - self.offset_ for v in values]


def compute_kernel_matrix(k: Kernel, X: Matrix) -> Matrix:
    """Return K_ij = k(x_i, x_j), for at most MAX_ROWS rows."""
    if len(X) > MAX_ROWS:
        raise LimitError(
            f"a kernel matrix of {len(X)} rows is over the limit of {MAX_ROWS}; "
            "use NystromKRR, or give PseudoLabelKRR n_centres"
        )
    return compute_gram_matrix(k, X)


def compute_leave_one_out_errors(K: Matrix, y: Row, shift: float) -> Vector:
    """Return the error on each row of a fit to all others: alpha_i / (K + shift I)^-1_ii."""
    L = cholesky(add_to_diagonal(K, shift))
    alpha = solve_factored(L, y)
    return [
        alpha_i / entry for alpha_i, entry in zip(alpha, compute_inverse_diagonal(L), strict=True)
    ]


@dataclass(frozen=True, slots=True)
class RegularizationPath:
    """The same regression for several shifts: one alpha for each, all on the same centres."""

    k: Kernel
    centres: Matrix
    alphas: Matrix

    def predict(self, X: Matrix) -> Matrix:
        """Return a list of predictions for each shift."""
        kernel_rows = iterate_kernel_rows(self.k, X, self.centres)
        return transpose(multiply_vector(self.alphas, row) for row in kernel_rows)


def ridge_path(
    k: Kernel, X: Matrix, y: Vector, shifts: Row, solver: str = "auto"
) -> RegularizationPath:
    """Solve (K + s I) alpha = y for every shift s.

    "cholesky" factorises once for each. "auto" gets them from one Lanczos run, since the space
    spanned by y, K y, K^2 y, ... is the same for every shift. Shifts that converge slowly share a
    factorisation instead.
    """
    require_choice("solver", solver, ("auto", "cholesky"))
    if solver == "cholesky":
        K = compute_kernel_matrix(k, X)
        alphas = [solve(add_to_diagonal(K, s), y) for s in track_progress(shifts, "shifts")]
    else:
        rows = [array("d", row) for row in compute_kernel_matrix(k, X)]  # to save memory
        # Lower bound on the shift: the rounding error of K, 10 * EPSILON * trace(K).
        min_shift = 10.0 * EPSILON * sum(row[i] for i, row in enumerate(rows))
        alphas = solve_for_shifts(rows, y, [max(s, min_shift) for s in shifts], LANCZOS_TOLERANCE)
    return RegularizationPath(k, X, alphas)


def factorize_kernel(
    k: Kernel, X: Matrix, rank: int, shift: float = 0.0, forced_count: int = 0
) -> tuple[list[int], Sequence[Row]]:
    """Return the pivoted Cholesky factor of K + shift I, computing only the entries it needs."""
    rows = list(map(tuple, X))
    diagonal = [k(x, x) + shift for x in rows]
    return lazy_pivoted_cholesky(diagonal, lambda i, p: k(rows[i], rows[p]), rank, forced_count)


def fit_nystrom_path(
    k: Kernel, X: Matrix, y: Vector, shifts: Row, n_centres: int
) -> RegularizationPath:
    """Fit all n rows with only m centres, in n m^2 steps and with no n x n matrix.

    K ~ G G^T, so the rows of G are features for a linear ridge regression with weights w.
    The centres' own rows of G form a triangle L, and L^T alpha = w.
    """
    require_count("n_centres", n_centres)
    centres, G = factorize_kernel(k, X, n_centres)
    if not centres:
        raise InputError("the kernel is zero on every row; use another kernel")
    L = extract_pivot_triangle(centres, G)
    alphas = [solve_upper(L, w) for w in solve_ridge_weights(G, y, shifts)]
    return RegularizationPath(k, select_items(X, centres), alphas)


class NystromKRR(KRR):
    """KRR on `n_centres` of the rows. Each new centre is the row that the others explain worst."""

    def __init__(
        self,
        kernel: KernelChoice = "rbf",
        gamma: float | None = None,
        lam: float = 1e-6,
        center: bool = True,
        n_centres: int = 400,
    ) -> None:
        super().__init__(kernel, gamma, lam, center)
        self.n_centres = n_centres

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the centres, and fit every row with them."""
        require_positive("lam", self.lam, allow_zero=True)
        k, rows, values = self._prepare_fit(X, y)
        path = fit_nystrom_path(k, rows, values, [self.lam * len(rows)], self.n_centres)
        self.X_, self.alpha_ = path.centres, path.alphas[0]
        return self._record_input_schema(X, rows)

    def set_coefficients(self, centres: Matrix, alpha: Vector, offset: float) -> Self:
        """Take a solution that was computed for this model's kernel and gamma, instead of `fit`."""
        self.gamma_ = choose_gamma(self.kernel, self.gamma, centres)
        self.X_, self.alpha_, self.offset_ = centres, alpha, offset
        return self._record_input_schema(None, centres)


class LabelledRows(NamedTuple):
    X: Matrix
    y: Vector


class Predictor(Protocol):
    def predict(self, X: Matrix) -> Matrix:
        """Return a list of predictions for each shift."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PseudoLabelSelection[P: Predictor]:
    """The candidates, their predictions on the target, and each teacher's pseudo-labels."""

    candidates: P
    predictions: Matrix
    pseudo_labels: Matrix
    candidate_by_teacher: list[int]
    teacher_index: int  # of the teacher with the lowest risk on the first half

    @property
    def candidate_index(self) -> int:
        return self.candidate_by_teacher[self.teacher_index]


def compute_risks(predictions: Matrix, labels: Row) -> Vector:
    """Return each candidate's mean squared difference from the labels, real or pseudo."""
    return [dist(candidate, labels) ** 2 / len(labels) for candidate in predictions]


def select_lowest_risk_index(predictions: Matrix, labels: Row) -> int:
    """Return the index of the candidate that is closest to the labels."""
    return find_minimum_index(compute_risks(predictions, labels))


def split_in_half(X: Matrix, y: Vector, seed: int) -> tuple[LabelledRows, LabelledRows]:
    """Split the labelled rows at random into the halves D1 and D2."""
    D1, D2 = (
        LabelledRows(select_items(X, fold), select_items(y, fold))
        for fold in create_folds(len(X), 2, seed)
    )
    return D1, D2


def select_by_pseudo_labels[P: Predictor](
    fit_path: Callable[[Matrix, Vector, Row], P],
    D1: LabelledRows,
    D2: LabelledRows,
    X_target: Matrix,
    shifts: Row,
    teacher_shifts: Row,
) -> PseudoLabelSelection[P]:
    """Choose a shift for a target region that has inputs, but no labels (K. Wang, 2023).

    1. On D1, fit one candidate for each shift.
    2. On D2, fit a teacher with a small shift. Its predictions are the pseudo-labels.
    3. Keep the candidate that is closest to the pseudo-labels on the target.

    Of several teachers, the one that predicts D1 best is used.
    """
    candidates = fit_path(D1.X, D1.y, shifts)
    teachers = fit_path(D2.X, D2.y, teacher_shifts)
    predictions = candidates.predict(X_target)
    pseudo_labels = teachers.predict(X_target)
    candidate_by_teacher = [select_lowest_risk_index(predictions, p) for p in pseudo_labels]
    teacher_index = 0
    if len(teacher_shifts) > 1:
        teacher_index = select_lowest_risk_index(teachers.predict(D1.X), D1.y)
    return PseudoLabelSelection(
        candidates=candidates,
        predictions=predictions,
        pseudo_labels=pseudo_labels,
        candidate_by_teacher=candidate_by_teacher,
        teacher_index=teacher_index,
    )


class PseudoLabelKRR(KRR):
    """KRR whose lambda, `lam_`, is chosen from `lams` by `select_by_pseudo_labels`.

    `ps` is the teacher's shift. With `ps=None`, each candidate's shift is tried for the teacher.
    With `n_centres`, all fits use Nystrom's method. `risks_` holds each candidate's risk.
    """

    saved_fields = {"lams_": Vector, "risks_": Vector, "lam_": float, "shift_": float}

    def __init__(
        self,
        kernel: KernelChoice = "rbf",
        gamma: float | None = None,
        ps: float | None = 1e-6,
        lams: Any = None,
        center: bool = True,
        solver: str = "auto",
        seed: int = 0,
        n_centres: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.ps = ps
        self.lams = lams
        self.center = center
        self.solver = solver
        self.seed = seed
        self.n_centres = n_centres

    def fit(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Fit and choose. With no target, the candidates are scored on D2's real labels instead."""
        k, rows, values = self._prepare_fit(X, y)
        require_sample_count(len(rows), minimum=2)
        D1, D2 = split_in_half(rows, values, self.seed)
        shifts, teacher_shifts = self._list_shifts(len(D1.X))
        fit_path = partial(self._fit_path, k)
        if X_target is None:
            candidates = fit_path(D1.X, D1.y, shifts)
            self.risks_ = compute_risks(candidates.predict(D2.X), D2.y)
        else:
            target = convert_to_matrix(X_target, "X_target", len(rows[0]))
            selection = select_by_pseudo_labels(fit_path, D1, D2, target, shifts, teacher_shifts)
            candidates = selection.candidates
            pseudo_labels = selection.pseudo_labels[selection.teacher_index]
            self.risks_ = compute_risks(selection.predictions, pseudo_labels)
        index = find_minimum_index(self.risks_)
        self.lams_ = [s / len(D1.X) for s in shifts]
        self.lam_, self.shift_ = self.lams_[index], shifts[index]
        self.X_, self.alpha_ = candidates.centres, candidates.alphas[index]
        return self._record_input_schema(X, rows)

    def _list_shifts(self, row_count: int) -> tuple[Vector, Vector]:
        """Return the shifts of the candidates, and those of the teachers."""
        shifts = SHIFTS
        if self.lams is not None:
            lams = convert_to_vector(self.lams, "lams")
            require_positive("the smallest of the lams", min(lams, default=None))
            shifts = [lam * row_count for lam in lams]
        if self.ps is None:
            return shifts, shifts
        require_positive("ps", self.ps)
        return shifts, [self.ps]

    def _fit_path(self, k: Kernel, X: Matrix, y: Vector, shifts: Row) -> RegularizationPath:
        if self.n_centres is None:
            return ridge_path(k, X, y, shifts, self.solver)
        return fit_nystrom_path(k, X, y, shifts, self.n_centres)


def select_most_uncertain(
    k: Kernel, labelled: Matrix, pool: Matrix, count: int, shift: float
) -> list[int]:
    """Return which rows of the pool to label next, one at a time, by their posterior variance.

    var(x) = k(x, x) - k_x^T (K + shift I)^-1 k_x

    It needs no labels. It is also what a Cholesky factorisation leaves on the diagonal, so
    pivoting on the largest entry makes the choice and updates every other variance.
    """
    n = len(labelled)
    pivots, _ = factorize_kernel(k, labelled + pool, n + count, shift, forced_count=n)
    return [p - n for p in pivots if p >= n][:count]
