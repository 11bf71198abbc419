"""Convert array-like arguments to lists, and check parameters.

Invalid input raises InputError with the parameter name and index.
"""

import random
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping
from math import isfinite
from numbers import Integral, Real
from typing import Any

from glassware.core.errors import InputError, InputTypeError
from glassware.core.types import Label, Matrix, Vector

MAX_MAGNITUDE = 1e100  # squares and their sums must still be finite
MAX_FRACTIONAL_CLASSES = 10


class ClassList(list[Label]):
    """A list of class labels with the array operations that scikit-learn uses."""

    def tolist(self) -> list[Label]:
        return list(self)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __getitem__(self, key: Any) -> Any:
        if getattr(key, "ndim", 0) == 1:
            return [self[i] for i in key.tolist()]
        return super().__getitem__(key)

    def __eq__(self, other: object) -> Any:
        """Compare with a list as lists do, and with one of the labels elementwise."""
        if not isinstance(other, list) and isinstance(other, Hashable) and other in self:
            return [label == other for label in self]
        return super().__eq__(other)


class DataConversionWarning(UserWarning):
    """Input was converted to the expected shape."""


def convert_to_list(values: Any, name: str) -> list[Any]:
    """Return a new list from any sequence, NumPy or sparse array, Series or DataFrame."""
    if type(values) is list:
        return values[:]
    if hasattr(values, "to_numpy"):  # iterating over a DataFrame would give its column names
        values = values.to_numpy()
    elif hasattr(values, "toarray"):
        values = values.toarray()
    elif hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, got {values!r:.40}")
    return list(values)


def _is_finite_number(value: Any) -> bool:
    try:
        return bool(abs(value) <= MAX_MAGNITUDE) and isfinite(value)
    except TypeError, ValueError, ArithmeticError:
        return False


def _create_number_error(location: str, value: Any) -> InputError:
    """Return the error for an invalid number, in the words that scikit-learn's users know."""
    prefix, remedy = f"{location} is {value!r:.40}", "Correct it, or remove that sample"
    if isinstance(value, complex):
        return InputError(f"{prefix}. Complex data not supported; give a real number")
    if not isinstance(value, Real):
        return InputTypeError(
            f"{prefix}; the argument must be neither a string nor any other object, but a number. "
            f"{remedy}"
        )
    return InputError(
        f"{prefix}; it must not be NaN, inf or above {MAX_MAGNITUDE:g} in magnitude. {remedy}"
    )


def convert_to_vector(values: Any, name: str, length: int | None = None) -> Vector:
    """Return a new list of finite floats."""
    entries = convert_to_list(values, name)
    for j, value in enumerate(entries):
        if type(value) is float and -MAX_MAGNITUDE <= value <= MAX_MAGNITUDE:
            continue
        if not _is_finite_number(value):
            raise _create_number_error(f"{name}[{j}]", value)
    if length is not None and len(entries) != length:
        raise InputError(f"{name} has {len(entries)} values where {length} are expected")
    # Multiplying allocates new floats contiguously, which makes later passes over them faster.
    return [1.0 * float(value) for value in entries]


def convert_to_matrix(X: Any, name: str = "X", column_count: int | None = None) -> Matrix:
    """Return new rows of finite floats, all of one length."""
    rows: Matrix = []
    for i, row in enumerate(convert_to_list(X, name)):
        if type(row) is not list and isinstance(row, Real):
            raise InputError(
                f"{name}[{i}] is a number, not a row. Reshape your data: for one feature, use "
                "[[x], ...]"
            )
        rows.append(convert_to_vector(row, f"{name}[{i}]", column_count))
        column_count = len(rows[0])
    if not rows:
        raise InputError(f"{name} has no rows; it needs at least one")
    if not column_count:
        raise InputError(
            f"{name} has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required; "
            "add a column"
        )
    return rows


def flatten_target(y: Any) -> list[Any]:
    """Return the values of y. A single column, as in `frame[["y"]]`, gets a warning."""
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    values = convert_to_list(y, "y")
    if values and all(isinstance(value, list) and len(value) == 1 for value in values):
        message = "A column-vector y was passed when a 1d array was expected; it is flattened"
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        return [value for (value,) in values]
    return values


def convert_to_labels(y: Any, length: int, name: str = "y") -> list[Label]:
    """Return one hashable label for each of `length` samples."""
    labels = convert_to_list(y, name)
    if len(labels) != length:
        raise InputError(f"{name} has {len(labels)} labels for {length} samples")
    for i, label in enumerate(labels):
        if type(label).__hash__ is None:
            raise InputError(f"{name}[{i}] is {label!r:.40}; give one hashable label per sample")
        if (label == label) is not True and str(label) in ("nan", "<NA>", "NaT"):
            raise InputError(f"{name}[{i}] is {label}; give it a label, or remove that sample")
    return labels


def sort_distinct_labels(labels: Iterable[Any]) -> ClassList:
    """Return the distinct labels, sorted. Labels that do not compare are sorted by their repr."""
    sorted_by_repr = sorted(set(labels), key=repr)
    try:
        return ClassList(sorted(sorted_by_repr))
    except TypeError:
        return ClassList(sorted_by_repr)


def find_classes(labels: list[Label]) -> ClassList:
    """Return the sorted classes, of which there must be at least two."""
    classes = sort_distinct_labels(labels)
    if len(classes) < 2:
        raise InputError(f"y has only one class, {classes[0]!r}; a classifier needs two or more")
    has_fractions = any(isinstance(label, float) and not label.is_integer() for label in classes)
    if has_fractions and len(classes) > max(MAX_FRACTIONAL_CLASSES, len(labels) / 2):
        raise InputError(
            f"y looks continuous, with {len(classes)} values in {len(labels)} samples; use a "
            "regressor, or make classes with a threshold"
        )
    return classes


def convert_to_signs(labels: list[Label], classes: ClassList) -> Vector:
    """Return -1 for the first of two classes, and +1 for the second."""
    if len(classes) != 2:
        raise InputError(
            f"y has {len(classes)} classes, not two. Only binary classification is supported. Use "
            "OneVsRest or OneVsOne"
        )
    for i, label in enumerate(labels):
        if label not in classes:
            raise InputError(f"y[{i}] is {label!r}, which is neither of {classes}")
    return [1.0 if label == classes[1] else -1.0 for label in labels]


def require_positive(name: str, value: Any, allow_zero: bool = False) -> None:
    """Raise InputError unless the parameter is a positive number."""
    if not (_is_finite_number(value) and (value > 0 or (allow_zero and value == 0))):
        expected = "zero or a positive number" if allow_zero else "a positive number"
        raise InputError(f"{name} must be {expected}, got {value!r}")


def require_count(name: str, value: Any, minimum: int = 1) -> None:
    """Raise InputError unless the parameter is an integer of at least `minimum`."""
    if not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be an integer of at least {minimum}, got {value!r}")


def require_sample_count(sample_count: int, minimum: int) -> None:
    """Raise InputError if a model needs more samples than X has."""
    if sample_count < minimum:
        raise InputError(f"X has {sample_count} sample(s), and this model needs at least {minimum}")


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    """Raise InputError unless the parameter is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, got {value!r}")


def create_random_generator(seed: Any) -> random.Random:
    """Return a local generator, so that no fit reads or changes the global random state."""
    require_count("seed", seed, minimum=0)
    return random.Random(int(seed))
