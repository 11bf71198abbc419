"""Two simple classifiers with which any other should be compared."""

from math import exp, log1p, sumprod
from operator import mul
from statistics import fmean
from typing import Any

from glassware.core.errors import ConvergenceError
from glassware.core.types import Label, Matrix, Vector
from glassware.core.validation import convert_to_signs, require_positive
from glassware.learning.balancing import compute_sample_weights
from glassware.learning.estimator import BinaryClassifier, Classifier, expand_binary_scores
from glassware.linalg import add_scaled, fill_upper_triangle, multiply_vector, solve, transpose

MAX_HESSIAN_COUNT = 200
TOLERANCE = 1e-11  # on the predicted fall of the loss, relative to it


def sigmoid(s: float) -> float:
    """Return 1 / (1 + exp(-s)), in a form that cannot overflow."""
    if s >= 0.0:
        return 1.0 / (1.0 + exp(-s))
    return exp(s) / (1.0 + exp(s))


def count_steps_per_hessian(n: int, d: int) -> int:
    """Return how many steps take about as long as the Hessian of d weights on n rows.

    The Hessian is n d^2 / 2 multiply-adds. A step is two passes over the rows, and one solve.
    """
    return max(1, round((n * d**2 / 2) / (2 * n * d + d**3 / 4)))


def update_hessian(H: Matrix, s: Vector, y: Vector) -> Matrix:
    """Return the BFGS estimate after a step s that changed the gradient by y, so that H s = y.

    H <- H + y y^T / (s . y) - (H s) (H s)^T / (s . H s)
    """
    Hs = multiply_vector(H, s)
    actual, predicted = sumprod(s, y), sumprod(s, Hs)
    if min(actual, predicted) <= 0.0:  # the loss is convex, so the step was a rounding error
        return H
    return [
        add_scaled(add_scaled(row, y_i / actual, y), -Hs_i / predicted, Hs)
        for row, y_i, Hs_i in zip(H, y, Hs, strict=True)
    ]


class MajorityClass(Classifier):
    """Always predict the most frequent training label."""

    saved_fields = {"shares_": Vector}
    _ignores_features = True

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        self.shares_ = [y.count(c) / len(y) for c in self.classes_]

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return [self.shares_[:] for _ in X]


class LogisticRegression(BinaryClassifier):
    """p = sigmoid(w . x + b), fitted by Newton's method, for two classes.

    It minimises sum_i c_i log(1 + exp(-y_i (w . x_i + b))) + penalty |w|^2 / 2. Each c_i is 1, or
    with balanced=True such that both classes have the same total. With many features, the
    Hessian costs far more than a step, so `update_hessian` corrects it for several steps.
    """

    saved_fields = {"coef_": Vector, "intercept_": float}
    version_1_defaults = {"balanced": False}

    def __init__(self, penalty: float = 1.0, balanced: bool = False) -> None:
        self.penalty = penalty
        self.balanced = balanced

    def _compute_loss(self, w: Vector, margins: Vector, c: Vector) -> float:
        """Return the loss of the weights (w, b), whose margins are m_i = y_i (w . x_i + b)."""
        errors = [log1p(exp(-m)) if m > 0.0 else log1p(exp(m)) - m for m in margins]
        return sumprod(c, errors) + 0.5 * self.penalty * sumprod(w[:-1], w[:-1])

    def _compute_negative_gradient(
        self, w: Vector, q: Vector, columns: Matrix, c: Vector
    ) -> Vector:
        """Return sum_i c_i q_i z_i - penalty w, from the columns of z_i = y_i (x_i, 1).

        q_i is the probability given to the wrong class. The intercept has no penalty.
        """
        sums = multiply_vector(columns, list(map(mul, c, q, strict=True)))
        return add_scaled(sums, -self.penalty, [*w[:-1], 0.0])

    def _compute_hessian(self, q: Vector, columns: Matrix, c: Vector) -> Matrix:
        """Return H = sum_i c_i q_i (1 - q_i) z_i z_i^T + penalty I."""
        curvature = [c_i * q_i * (1.0 - q_i) for c_i, q_i in zip(c, q, strict=True)]
        lower_triangle = [
            multiply_vector(columns[: j + 1], list(map(mul, curvature, column, strict=True)))
            for j, column in enumerate(columns)
        ]
        H = fill_upper_triangle(lower_triangle)
        for j in range(len(H) - 1):
            H[j][j] += self.penalty
        return H

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        require_positive("penalty", self.penalty)
        # Centring changes only the intercept. Without it, a large offset makes H singular.
        means = [fmean(column) for column in zip(*X, strict=True)]
        Z = [
            [sign * (x_j - mean) for x_j, mean in zip(x, means, strict=True)] + [sign]
            for x, sign in zip(X, convert_to_signs(y, self.classes_), strict=True)
        ]
        c, w = compute_sample_weights(y, self.balanced), [0.0] * len(Z[0])
        columns, q = transpose(Z), [0.5] * len(Z)
        loss = self._compute_loss(w, [0.0] * len(Z), c)
        descent = self._compute_negative_gradient(w, q, columns, c)
        for _ in range(MAX_HESSIAN_COUNT):
            H = self._compute_hessian(q, columns, c)
            for _ in range(count_steps_per_hessian(len(Z), len(w))):
                step = solve(H, descent)
                if sumprod(step, descent) <= TOLERANCE * loss:
                    *self.coef_, b = add_scaled(w, 1.0, step)
                    self.intercept_ = b - sumprod(self.coef_, means)
                    return
                while True:  # halve the step until the loss does not rise
                    new_w = add_scaled(w, 1.0, step)
                    margins = multiply_vector(Z, new_w)
                    new_loss = self._compute_loss(new_w, margins, c)
                    if not new_loss > loss:
                        break
                    step = [0.5 * entry for entry in step]
                w, loss, q = new_w, new_loss, [sigmoid(-m) for m in margins]
                previous_descent = descent
                descent = self._compute_negative_gradient(w, q, columns, c)
                H = update_hessian(H, step, add_scaled(previous_descent, -1.0, descent))
        raise ConvergenceError("logistic regression did not converge; standardise the features")

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return expand_binary_scores(sumprod(self.coef_, x) + self.intercept_ for x in X)

    def predict_proba(self, X: Any) -> Matrix:
        """Return each row's probability for each class."""
        return [[sigmoid(-s), sigmoid(s)] for s in self.decision_function(X)]
