"""Scoring models over many splits, because the score of one split has a large variance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from glassware.core.indexing import find_maximum_index, group_indices_by_label, select_items
from glassware.core.parallel import map_items
from glassware.core.types import Label, Matrix, Summary, Vector
from glassware.core.validation import (
    convert_to_labels,
    convert_to_list,
    convert_to_vector,
    sort_distinct_labels,
)
from glassware.learning.estimator import (
    clone,
    compute_class_scores,
    is_regressor,
    select_rows,
    validate_rows,
)
from glassware.learning.scaling import Scaled, ScaledRegressor, StandardScaler
from glassware.learning.splits import Split, split_indices
from glassware.metrics import (
    accuracy,
    auc,
    balanced_accuracy,
    compute_chance_level,
    mae,
    mcc,
    r2,
    rmse,
    summarise,
)
from glassware.significance import compute_guessing_p_value, corrected_t_test, holm

SEED_PARAMETERS = ("seed", "random_state")  # the second is scikit-learn's


@dataclass(frozen=True, slots=True, kw_only=True)
class ScaledSplit:
    """One split, standardised by its training rows alone. Every model tried on it shares it."""

    seed: int
    train: list[int]
    test: list[int]
    scaler: StandardScaler
    Z_train: Matrix
    Z_test: Matrix


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    """One split: a model fitted on the `train` indices, and its predictions on the `test` indices.

    `score` is what `compare` tests by default: a classifier's accuracy, or a regressor's R^2.
    """

    model: Any
    train: list[int]
    test: list[int]
    predicted: list[Any]
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassificationTrial(Trial):
    accuracy: float
    balanced_accuracy: float
    chance_level: float  # of the balanced accuracy
    mcc: float
    auc: float | None  # the mean over the classes; None if the test set has only one


@dataclass(frozen=True, slots=True, kw_only=True)
class RegressionTrial(Trial):
    rmse: float
    mae: float


class WeightSummary(Summary):
    positive: int  # the number of trials in which the weight is positive


def clone_with_seed(model: Any, seed: int) -> Any:
    """Return an unfitted copy, with this seed in it and in any model that it wraps."""
    copy = clone(model)
    names = [name for name in copy.get_params() if name.split("__")[-1] in SEED_PARAMETERS]
    return copy.set_params(**dict.fromkeys(names, seed))


def fit_scaled(model: Any, X: Matrix, y: Sequence[Label], seed: int) -> Scaled:
    """Return a copy of a classifier, fitted with this seed on standardised features."""
    return Scaled(clone_with_seed(model, seed)).fit(X, y)


def _compute_mean_auc(y: list[Label], scores: Matrix, classes: list[Label]) -> float | None:
    """Return the mean AUC of each class's score minus the highest score of another class."""
    areas = []
    for k, label in enumerate(classes):
        if 0 < y.count(label) < len(y):
            margins = [row[k] - max(row[:k] + row[k + 1 :]) for row in scores]
            areas.append(auc(y, margins, label))
            if len(classes) == 2 and set(y) == set(classes):
                break  # the other class has the same area
    return fmean(areas) if areas else None


def create_scaled_split(X: Matrix, strata: Sequence[Label], groups: Any, seed: int) -> ScaledSplit:
    """Split 70 to 30, by whole groups if there are any, and else within each stratum."""
    X = validate_rows(X)
    train, test = split_indices(strata, seed=seed, groups=groups)
    scaler = StandardScaler().fit(select_rows(X, train))
    Z = validate_rows(scaler.transform(X))
    return ScaledSplit(
        seed=seed,
        train=train,
        test=test,
        scaler=scaler,
        Z_train=select_rows(Z, train),
        Z_test=select_rows(Z, test),
    )


def _fit_on_split[T: (Scaled, ScaledRegressor)](
    wrapper_class: type[T], model: Any, split: ScaledSplit, y: Sequence[Any]
) -> T:
    """Return what the wrapper's own `fit` would, without standardising the rows again."""
    fitted = wrapper_class(clone_with_seed(model, split.seed))
    fitted.scaler_ = split.scaler
    fitted.model_ = clone(fitted.estimator).fit(split.Z_train, select_items(y, split.train))
    return fitted._record_input_schema(split.Z_train, split.Z_train)


def run_classification_trial(model: Any, split: ScaledSplit, y: list[Label]) -> ClassificationTrial:
    """Fit a copy of a classifier on the training set, and score it on the test set."""
    fitted = _fit_on_split(Scaled, model, split, y)
    fitted.classes_ = sort_distinct_labels(select_items(y, split.train))
    scores = compute_class_scores(fitted.model_, split.Z_test)
    return score_classifier(fitted, scores, y, (split.train, split.test))


def score_classifier(
    fitted: Any, scores: Matrix, y: Sequence[Label], split: Split
) -> ClassificationTrial:
    """Return the trial of a fitted classifier, from its class scores on the split's test rows."""
    train, test = split
    y_test = select_items(y, test)
    predicted = [fitted.classes_[find_maximum_index(row)] for row in scores]
    test_accuracy = accuracy(y_test, predicted)
    return ClassificationTrial(
        model=fitted,
        train=train,
        test=test,
        predicted=predicted,
        score=test_accuracy,
        accuracy=test_accuracy,
        balanced_accuracy=balanced_accuracy(y_test, predicted),
        chance_level=compute_chance_level(y_test, predicted),
        mcc=mcc(y_test, predicted),
        auc=_compute_mean_auc(y_test, scores, fitted.classes_),
    )


def run_regression_trial(model: Any, split: ScaledSplit, y: Vector) -> RegressionTrial:
    """Fit a copy of a regressor on the training set, and score it on the test set."""
    fitted = _fit_on_split(ScaledRegressor, model, split, y)
    y_test = select_items(y, split.test)
    predicted = convert_to_list(fitted.model_.predict(split.Z_test), "the predictions")
    return RegressionTrial(
        model=fitted,
        train=split.train,
        test=split.test,
        predicted=predicted,
        score=r2(y_test, predicted),
        rmse=rmse(y_test, predicted),
        mae=mae(y_test, predicted),
    )


def run_split(models: Sequence[Any], X: Matrix, y: list[Any], groups: Any, seed: int) -> list[Any]:
    """Return each model's trial on the split of this seed. Only classes are stratified."""
    if is_regressor(models[0]):
        split = create_scaled_split(X, [None] * len(y), groups, seed)
        return [run_regression_trial(model, split, y) for model in models]
    split = create_scaled_split(X, y, groups, seed)
    return [run_classification_trial(model, split, y) for model in models]


def run_trials(
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    seeds: Sequence[int] = range(20),
    groups: Any = None,
    executor: Executor | None = None,
) -> dict[str, list[Any]]:
    """Return `trials` of several classifiers, or of several regressors, by name."""
    rows, candidates = validate_rows(X), list(models.values())
    if is_regressor(candidates[0]):
        targets: list[Any] = convert_to_vector(y, "y", len(rows))
    else:
        targets = convert_to_labels(y, len(rows))
    label = f"{next(iter(models))}, splits" if len(models) == 1 else "splits"
    by_seed = map_items(
        partial(run_split, candidates, rows, targets, groups), seeds, executor, label
    )
    return {name: [results[k] for results in by_seed] for k, name in enumerate(models)}


def trials(
    model: Any,
    X: Any,
    y: Any,
    seeds: Sequence[int] = range(20),
    groups: Any = None,
    executor: Executor | None = None,
) -> list[Any]:
    """Return a ClassificationTrial for each seed, or for a regressor a RegressionTrial.

    The same seeds give every model the same splits.
    """
    name = type(model).__name__
    return run_trials({name: model}, X, y, seeds, groups, executor)[name]


def weight_spread(results: Sequence[Trial], original: bool = False) -> list[WeightSummary]:
    """Summarise each weight of a linear classifier over the trials.

    The weights are per standard deviation, or with `original` per unit of the feature.
    """
    weights = [t.model.boundary()[0] if original else t.model.model_.coef_ for t in results]
    return [
        {**summarise(w), "positive": sum(w_j > 0.0 for w_j in w)}
        for w in zip(*weights, strict=True)
    ]


def _test_scores(a: Vector, b: Vector, results: Sequence[Trial], groups: Any) -> float:
    """Return the corrected t-test's p-value for two lists of scores on these trials' splits."""
    train_size, test_size = (
        fmean(len(t.train) for t in results),
        fmean(len(t.test) for t in results),
    )
    group_count = None if groups is None else len(set(groups))
    return corrected_t_test(a, b, train_size, test_size, group_count)


def compare(
    results: Mapping[str, Sequence[Trial]],
    reference: str,
    metric: str = "score",
    groups: Any = None,
) -> dict[str, float]:
    """Return each model's p-value for "same score as the reference", after Holm's correction.

    `metric` names a field of the trials, and `groups` are those that `trials` was given.
    """
    scores = {name: [getattr(t, metric) for t in results[name]] for name in results}
    others = [name for name in results if name != reference]
    p_values = [
        _test_scores(scores[name], scores[reference], results[reference], groups) for name in others
    ]
    return dict(zip(others, holm(p_values), strict=True))


def count_independent_samples(y: Sequence[Label], groups: Any) -> list[int]:
    """Return each class's size. A group with only one class may be one sample, and counts once."""
    counts: Counter[Label] = Counter()
    for indices in group_indices_by_label(range(len(y)) if groups is None else groups).values():
        labels = select_items(y, indices)
        counts.update(labels[:1] if len(set(labels)) == 1 else labels)
    return list(counts.values())


def compare_with_chance(
    results: Mapping[str, Sequence[ClassificationTrial]], y: Sequence[Label], groups: Any = None
) -> dict[str, float]:
    """Return each model's p-value for "balanced accuracy at most chance", after Holm's correction.

    It is the larger of two one-sided p-values. The t-test allows for the variance between splits.
    But when a class has few samples, all splits test the same ones and agree, so the gain must
    also exceed what guessing achieves on that many samples.
    """
    class_sizes, p_values = count_independent_samples(y, groups), []
    for model_trials in results.values():
        scores = [t.balanced_accuracy for t in model_trials]
        chance_levels = [t.chance_level for t in model_trials]
        gain = fmean(scores) - fmean(chance_levels)
        tail = _test_scores(scores, chance_levels, model_trials, groups) / 2.0
        p_splits = tail if gain > 0.0 else 1.0 - tail
        p_values.append(max(p_splits, compute_guessing_p_value(gain, class_sizes)))
    return dict(zip(results, holm(p_values), strict=True))
