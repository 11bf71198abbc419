"""The cross-validation behind `regress`: four models on each fold, and their pooled errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import fsum
from statistics import fmean, median
from typing import TypedDict

from glassware.core.experiment import RunSettings
from glassware.core.indexing import group_indices_by_label, select_items
from glassware.core.types import Vector
from glassware.core.validation import create_random_generator
from glassware.learning.bounds import clip_value
from glassware.learning.features import Sample, compute_features
from glassware.learning.linear_baseline import predict_with_linear_model
from glassware.learning.splits import Split
from glassware.learning.tuning import create_group_folds, create_validation_splits
from glassware.metrics import mae, r2, rmse
from glassware.significance import corrected_t_test, holm
from qspr import Prediction, PropertyRegressor

FOLD_COUNT = 5
NEIGHBOUR_COUNT = 5
MIN_TRAINING_COUNT = 9  # a 90% interval needs this many validation errors
LEARNING_CURVE_DIVISORS = (8, 4, 2)
BASELINE, MAIN_MODEL = "mean", "kernel ridge"
MODEL_NAMES = (BASELINE, "linear", "nearest neighbours", MAIN_MODEL)


@dataclass(frozen=True, slots=True, kw_only=True)
class RegressionTask:
    input_type: str
    samples: list[Sample]
    y: Vector
    groups: list[int]  # the rows of a group stay on one side of every split
    seed: int

    def create_splits(self, groups: Sequence[int]) -> list[Split]:
        """Return the folds of these groups that leave enough rows to train on."""
        return [
            (training, test)
            for training, test in create_group_folds(groups, FOLD_COUNT, self.seed)
            if self.is_trainable(training)
        ]

    def is_trainable(self, rows: list[int]) -> bool:
        return len(rows) >= MIN_TRAINING_COUNT and len({self.groups[i] for i in rows}) > 1

    def fit_model(self, rows: list[int]) -> PropertyRegressor:
        X, y = select_items(self.samples, rows), select_items(self.y, rows)
        return PropertyRegressor(self.input_type, self.seed).fit(
            X, y, select_items(self.groups, rows)
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class FoldResult:
    training: list[int]
    test: list[int]
    predicted: dict[str, Vector]  # by model
    details: list[Prediction]  # of the main model; its neighbours are indices into `training`


def evaluate_fold(task: RegressionTask, split: Split) -> FoldResult:
    """Fit every model on the training rows alone, and predict the test rows."""
    training, test = split
    model, y = task.fit_model(training), select_items(task.y, training)
    test_samples = select_items(task.samples, test)
    details = model.predict_details(test_samples, neighbour_count=NEIGHBOUR_COUNT)
    features, test_features = (
        compute_features(samples, task.input_type, model.fingerprint_columns_)
        for samples in (model.samples_, test_samples)
    )
    splits = create_validation_splits(features, task.seed, select_items(task.groups, training))
    linear = predict_with_linear_model(features, y, splits, test_features)
    predicted = [
        [fmean(y)] * len(test),
        [clip_value(value, *model.bounds_) for value in linear],
        [fmean(y[neighbour.row_index] for neighbour in p.neighbours) for p in details],
        [p.value for p in details],
    ]
    by_model = dict(zip(MODEL_NAMES, predicted, strict=True))
    return FoldResult(training=training, test=test, predicted=by_model, details=details)


def evaluate_folds(
    task: RegressionTask, splits: dict[str, list[Split]], settings: RunSettings
) -> dict[str, list[FoldResult]]:
    """Return the results by the name of their split. All folds share one parallel map."""
    all_folds = [fold for folds in splits.values() for fold in folds]
    results = iter(settings.map(partial(evaluate_fold, task), all_folds, "folds"))
    return {name: list(islice(results, len(folds))) for name, folds in splits.items()}


class ModelErrors(TypedDict):
    rmse: float
    mae: float
    r2: float
    p_mean: float | None  # of "no better than the mean"; None if it is not tested


class SplitEvaluation(TypedDict):
    fold_count: int  # of those that were evaluated
    models: dict[str, ModelErrors]
    coverage: float
    median_width: float
    in_domain: float
    measured: Vector
    predicted: Vector


def compute_gain_p_value(
    y: Vector, baseline: Vector, predicted: Vector, group_rows: list[list[int]]
) -> float:
    """Return the one-sided p-value of a paired t-test on each group's mean squared error.

    Folds share training rows, so their errors are correlated. Nadeau and Bengio's correction for
    leaving out one of J groups doubles the variance, which allows for that.
    """
    before, after = (
        [fmean((values[i] - y[i]) ** 2 for i in rows) for rows in group_rows]
        for values in (baseline, predicted)
    )
    scale = max(before + after) or 1.0
    before, after = [v / scale for v in before], [v / scale for v in after]
    tail = corrected_t_test(before, after, n_train=len(group_rows), n_test=1) / 2.0
    return tail if fsum(after) < fsum(before) else 1.0 - tail


def summarise_folds(task: RegressionTask, folds: list[FoldResult]) -> SplitEvaluation:
    """Return the scores of all held-out predictions together."""
    rows = [i for fold in folds for i in fold.test]
    y, details = select_items(task.y, rows), [p for fold in folds for p in fold.details]
    predicted = {name: [v for fold in folds for v in fold.predicted[name]] for name in MODEL_NAMES}
    group_rows = list(group_indices_by_label(select_items(task.groups, rows)).values())
    tested = [name for name in MODEL_NAMES if name != BASELINE and len(group_rows) > 1]
    p_values = [
        compute_gain_p_value(y, predicted[BASELINE], predicted[n], group_rows) for n in tested
    ]
    p_by_name = dict(zip(tested, holm(p_values), strict=True))
    return {
        "fold_count": len(folds),
        "models": {
            name: {
                "rmse": rmse(y, values),
                "mae": mae(y, values),
                "r2": r2(y, values),
                "p_mean": p_by_name.get(name),
            }
            for name, values in predicted.items()
        },
        "coverage": fmean(p.lower <= value <= p.upper for p, value in zip(details, y, strict=True)),
        "median_width": median(p.upper - p.lower for p in details),
        "in_domain": fmean(p.in_domain for p in details),
        "measured": y,
        "predicted": predicted[MAIN_MODEL],
    }


class LearningCurve(TypedDict):
    training_counts: list[int]
    rmse: Vector
    baseline_rmse: float
    test_count: int


def compute_learning_curve(task: RegressionTask, fold: FoldResult) -> LearningCurve:
    """Return the main model's error on one fold, from nested subsets of its training rows."""
    order = create_random_generator(task.seed).sample(fold.training, len(fold.training))
    subsets = [order[: len(order) // divisor] for divisor in LEARNING_CURVE_DIVISORS]
    subsets = list(filter(task.is_trainable, subsets))
    X, y = select_items(task.samples, fold.test), select_items(task.y, fold.test)
    errors = [task.fit_model(rows).rmse(X, y) for rows in subsets]
    return {
        "training_counts": [*map(len, subsets), len(order)],
        "rmse": [*errors, rmse(y, fold.predicted[MAIN_MODEL])],
        "baseline_rmse": rmse(y, fold.predicted[BASELINE]),
        "test_count": len(y),
    }
