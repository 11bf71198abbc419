"""The base classes of all models: scikit-learn's protocol, input checks, and saving."""

import inspect
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar, Self

from glassware.core.errors import InputError
from glassware.core.indexing import find_maximum_index, select_items
from glassware.core.types import FilePath, Label, Matrix, Vector
from glassware.core.validation import (
    ClassList,
    convert_to_labels,
    convert_to_list,
    convert_to_matrix,
    convert_to_vector,
    find_classes,
    flatten_target,
    require_choice,
)
from glassware.learning.serialization import load_model, save_model
from glassware.learning.sklearn_interop import (
    RESULT_METHODS,
    convert_to_array,
    create_not_fitted_error,
    create_tags,
    wrap_result_method,
)
from glassware.metrics import accuracy, r2, rmse


class ValidatedRows(list[Vector]):
    """Rows that `convert_to_matrix` has returned. Nested models share them without a copy."""


def validate_rows(X: Any) -> ValidatedRows:
    """Return X as rows of finite floats. Rows that are already validated are not copied."""
    return X if isinstance(X, ValidatedRows) else ValidatedRows(convert_to_matrix(X))


def select_rows(X: Matrix, indices: Iterable[int]) -> ValidatedRows:
    """Return the validated rows of X at the indices."""
    return ValidatedRows(select_items(validate_rows(X), indices))


class Estimator:
    """A constructor only stores its parameters. `fit` adds attributes whose names end in `_`.

    `saved_fields` gives the name and type of each fitted attribute that a class adds to its base.
    Those attributes and the constructor's parameters are the format of its saved file.
    `version_1_defaults` gives a value to each of them that format version 1 lacks.
    """

    saved_fields: ClassVar[dict[str, Any]] = {"n_features_in_": int, "columns_": list[str]}
    version_1_defaults: ClassVar[dict[str, Any]] = {}
    _estimator_type: ClassVar[str | None] = None
    _is_sklearn_copy = False
    _transform_format = "default"

    def __init_subclass__(cls) -> None:
        for name in RESULT_METHODS:
            if inspect.isfunction(vars(cls).get(name)):
                setattr(cls, name, wrap_result_method(name, vars(cls)[name]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters, and with `deep` those of a nested model as `name__parameter`."""
        model_class: type = type(self)
        params = {name: getattr(self, name) for name in _list_parameter_names(model_class)}
        for name, value in list(params.items()):
            if deep and hasattr(value, "get_params"):
                params.update({f"{name}__{k}": v for k, v in value.get_params().items()})
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, and return the model."""
        for key, value in sorted(params.items()):
            if key not in self.get_params():
                names = ", ".join(self.get_params())
                raise InputError(f"{type(self).__name__} has no parameter {key!r}; it has {names}")
            name, _, nested_key = key.partition("__")
            if nested_key:
                getattr(self, name).set_params(**{nested_key: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        arguments = ", ".join(f"{k}={v!r}" for k, v in self.get_params(deep=False).items())
        return f"{type(self).__name__}({arguments})"

    def __sklearn_tags__(self) -> Any:
        return create_tags(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_clone__(self) -> Self:
        model: Self = clone(self)
        model._is_sklearn_copy, model._transform_format = True, self._transform_format
        return model

    def save(self, path: FilePath) -> None:
        """Write the fitted model as JSON."""
        self._require_fitted()
        save_model(self, path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Return the model that `save` wrote."""
        return load_model(path, cls, Estimator)

    def _clear_fitted_state(self) -> None:
        """Mark the model as not fitted, which it stays if `fit` raises an exception."""
        vars(self).pop("n_features_in_", None)

    def _record_input_schema(self, X: Any, rows: Matrix) -> Self:
        """Mark the model as fitted, and record the columns that later input must have."""
        self.n_features_in_ = len(rows[0])
        self.columns_ = _get_column_names(X)
        return self

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            message = f"this {type(self).__name__} is not fitted; call fit first"
            raise create_not_fitted_error(message) if self._is_sklearn_copy else InputError(message)

    def _validate_features(self, X: Any) -> Matrix:
        """Return X as rows with the columns that `fit` recorded."""
        self._require_fitted()
        names = _get_column_names(X)
        if names and self.columns_ and names != self.columns_:
            raise InputError(f"X has the columns {names}; give {self.columns_}, in that order")
        rows = validate_rows(X)
        if len(rows[0]) != self.n_features_in_:
            raise InputError(
                f"X has {len(rows[0])} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input; give the columns that it was fitted on"
            )
        return rows


@cache
def _list_parameter_names(model_class: type) -> tuple[str, ...]:
    return tuple(inspect.signature(model_class).parameters)


def _get_column_names(X: Any) -> list[str]:
    return [str(name) for name in getattr(X, "columns", [])]


def clone(model: Any) -> Any:
    """Return an unfitted model with the same parameters."""
    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise InputError(f"expected a model such as Perceptron(), got {model!r}")
    if not isinstance(model, Estimator) and hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    params = model.get_params(deep=False)
    nested = {name: clone(value) for name, value in params.items() if hasattr(value, "get_params")}
    return type(model)(**(params | nested))


def is_regressor(model: Any) -> bool:
    """Return whether a model of glassware or of scikit-learn predicts a number."""
    if isinstance(model, Estimator) or not hasattr(model, "__sklearn_tags__"):
        return isinstance(model, Regressor)
    return bool(model.__sklearn_tags__().estimator_type == "regressor")


class Transformer(Estimator):
    """A model that maps rows to new rows."""

    def _list_output_names(self, input_names: list[str]) -> list[str]:
        return input_names

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Return the names of the output columns, as the NumPy array that scikit-learn expects."""
        self._require_fitted()
        names = self.columns_ or [f"x{j}" for j in range(self.n_features_in_)]
        if input_features is not None:
            names = list(input_features)
        return convert_to_array(self._list_output_names(names)).astype(object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas", `transform` and `fit_transform` return a DataFrame."""
        if transform is not None:
            require_choice("transform", transform, ("default", "pandas"))
            self._transform_format = transform
        return self


def expand_binary_scores(scores: Iterable[float]) -> Matrix:
    """Return the class scores (0, s): a positive s selects the second class, and zero the first."""
    return [[0.0, s] for s in scores]


class Classifier(Estimator):
    """A model that scores every class, and predicts the first class with the highest score."""

    saved_fields = {"classes_": ClassList}
    _estimator_type = "classifier"
    _ignores_features = False

    @property
    def _supports_multiclass(self) -> bool:
        return True

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        raise NotImplementedError

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the labels y of the rows X, and return the model."""
        rows = validate_rows(X)
        labels = convert_to_labels(flatten_target(y), len(rows))
        self._clear_fitted_state()
        self.classes_ = find_classes(labels)
        self._fit_rows(rows, labels)
        return self._record_input_schema(X, rows)

    def decision_function(self, X: Any) -> Any:
        """Return each row's class scores; with two classes, the second score minus the first."""
        scores = self._compute_class_scores(self._validate_features(X))
        return [second - first for first, second in scores] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> list[Label]:
        """Return each row's class."""
        scores = self._compute_class_scores(self._validate_features(X))
        return [self.classes_[find_maximum_index(row)] for row in scores]

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy."""
        return accuracy(y, self.predict(X))


class BinaryClassifier(Classifier):
    """A classifier for exactly two classes."""

    @property
    def _supports_multiclass(self) -> bool:
        return False


class ClassifierWrapper(Classifier):
    """A classifier that changes the rows, and gives them to `model_`, a copy of `estimator`."""

    saved_fields = {"model_": Estimator}
    estimator: Any

    @property
    def _supports_multiclass(self) -> bool:
        return bool(getattr(self.estimator, "_supports_multiclass", True))


def compute_class_scores(classifier: Any, X: Matrix) -> Matrix:
    """Return a score for each row and class, from a classifier of glassware or of scikit-learn."""
    if not hasattr(classifier, "decision_function"):
        return convert_to_list(classifier.predict_proba(X), "the probabilities")
    scores = convert_to_list(classifier.decision_function(X), "the scores")
    return expand_binary_scores(scores) if len(classifier.classes_) == 2 else scores


class Regressor(Estimator):
    """A model that predicts a number."""

    _estimator_type = "regressor"

    def predict(self, X: Any) -> Vector:
        raise NotImplementedError

    def rmse(self, X: Any, y: Any) -> float:
        """Return the root-mean-square error."""
        return rmse(y, self.predict(X))

    def score(self, X: Any, y: Any) -> float:
        """Return the coefficient of determination, R^2."""
        return r2(y, self.predict(X))


def validate_regression_data(X: Any, y: Any) -> tuple[Matrix, Vector]:
    """Return the rows of X, and one finite number for each."""
    rows = convert_to_matrix(X)
    return rows, convert_to_vector(flatten_target(y), "y", len(rows))
