"""Standardising: each feature in units of its own deviation."""

from collections.abc import Callable
from math import fsum
from operator import sub, truediv
from statistics import fmean
from types import MethodType
from typing import Any, Self

from glassware.core.types import Label, Matrix, Row, Vector
from glassware.core.validation import convert_to_list, convert_to_vector
from glassware.learning.estimator import (
    ClassifierWrapper,
    Estimator,
    Regressor,
    Transformer,
    clone,
    compute_class_scores,
    validate_regression_data,
    validate_rows,
)
from glassware.learning.sklearn_interop import wrap_result_method
from glassware.linalg import EPSILON
from glassware.metrics import compute_deviation


def is_constant(values: Row) -> bool:
    """Return whether values differ by rounding at most, whatever their size."""
    low, high = min(values), max(values)
    return high - low <= 4.0 * EPSILON * max(abs(low), abs(high))


class StandardScaler(Transformer):
    """z = (x - mean) / std. A constant column becomes zeros. Fit it on the training rows alone."""

    saved_fields = {"mean_": Vector, "std_": Vector}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn `mean_` and `std_`, the population deviation."""
        rows = validate_rows(X)
        self.mean_: Vector = []
        self.std_: Vector = []
        for column in zip(*rows, strict=True):
            constant = is_constant(column)
            self.mean_.append(column[0] if constant else fmean(column))
            self.std_.append(1.0 if constant else compute_deviation(column))
        return self._record_input_schema(X, rows)

    def transform(self, X: Any) -> Matrix:
        """Return the standardised rows."""
        rows = self._validate_features(X)
        return [
            list(map(truediv, map(sub, x, self.mean_, strict=True), self.std_, strict=True))
            for x in rows
        ]

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """Fit, and return the standardised rows."""
        return self.fit(X).transform(X)

    def inverse_transform(self, Z: Any) -> Matrix:
        """Return x = mean + std z."""
        rows = self._validate_features(Z)
        return [
            [m + s * z for z, m, s in zip(row, self.mean_, self.std_, strict=True)] for row in rows
        ]

    def unscale_boundary(self, coef: Row, intercept: float) -> tuple[Vector, float]:
        """Rewrite w . z + b in the original units: w'_j = w_j / std_j and b' = b - w' . mean."""
        self._require_fitted()
        w = [
            c / s
            for c, s in zip(convert_to_vector(coef, "coef", len(self.std_)), self.std_, strict=True)
        ]
        return w, intercept - fsum(c * m for c, m in zip(w, self.mean_, strict=True))


class Scaled(ClassifierWrapper):
    """A StandardScaler followed by any classifier, so that it takes rows in their own units."""

    saved_fields = {"scaler_": StandardScaler}

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        self.scaler_ = StandardScaler().fit(X)
        self.model_ = clone(self.estimator).fit(self.scaler_.transform(X), y)

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return compute_class_scores(self.model_, self.scaler_.transform(X))

    @property
    def predict_proba(self) -> Callable[[Any], Any]:
        """The method that returns class probabilities. It exists if the inner model has one."""
        if not hasattr(self.estimator, "predict_proba"):
            raise AttributeError(f"{type(self.estimator).__name__} has no predict_proba")

        def predict_proba(model: Scaled, X: Any) -> Matrix:
            rows = model._validate_features(X)
            probabilities = model.model_.predict_proba(model.scaler_.transform(rows))
            return convert_to_list(probabilities, "the probabilities")

        return MethodType(wrap_result_method("predict_proba", predict_proba), self)

    def boundary(self) -> tuple[Vector, float]:
        """Return a linear model's weights and bias in the original units."""
        self._require_fitted()
        return self.scaler_.unscale_boundary(self.model_.coef_, self.model_.intercept_)


class ScaledRegressor(Regressor):
    """A StandardScaler followed by any regressor."""

    saved_fields = {"scaler_": StandardScaler, "model_": Estimator}

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the scaler, and then a copy of the regressor on the standardised rows."""
        rows, values = validate_regression_data(X, y)
        self._clear_fitted_state()
        self.scaler_ = StandardScaler().fit(rows)
        self.model_ = clone(self.estimator).fit(self.scaler_.transform(rows), values)
        return self._record_input_schema(X, rows)

    def predict(self, X: Any) -> Vector:
        """Return the regressor's prediction for each row."""
        rows = self._validate_features(X)
        return convert_to_list(self.model_.predict(self.scaler_.transform(rows)), "the predictions")
