"""Scores for classes and for numbers. The true values always come first."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import dist, fsum, sqrt
from statistics import fmean
from typing import Any

from glassware.core.errors import InputError
from glassware.core.types import Label, Row, Summary, Vector
from glassware.core.validation import (
    convert_to_labels,
    convert_to_list,
    convert_to_vector,
    sort_distinct_labels,
)


def _pair_labels(y_true: Any, y_pred: Any) -> list[tuple[Label, Label]]:
    predicted = convert_to_list(y_pred, "y_pred")
    if not predicted:
        raise InputError("there are no predictions to score")
    return list(zip(convert_to_labels(y_true, len(predicted)), predicted, strict=True))


def accuracy(y_true: Any, y_pred: Any) -> float:
    """Return the fraction of correct labels."""
    return fmean(true == predicted for true, predicted in _pair_labels(y_true, y_pred))


def confusion_matrix(
    y_true: Any, y_pred: Any, classes: Sequence[Label] | None = None
) -> list[list[int]]:
    """Return counts with a row per true class: [[TN, FP], [FN, TP]] for two classes."""
    pairs = _pair_labels(y_true, y_pred)
    if classes is None:
        classes = sort_distinct_labels(label for pair in pairs for label in pair)
    counts = Counter(pairs)
    return [[counts[true, predicted] for predicted in classes] for true in classes]


def precision(y_true: Any, y_pred: Any, positive: Label) -> float:
    """Return TP / (TP + FP), or 0 if nothing is predicted positive."""
    is_correct = [
        true == positive
        for true, predicted in _pair_labels(y_true, y_pred)
        if predicted == positive
    ]
    return fmean(is_correct) if is_correct else 0.0


def recall(y_true: Any, y_pred: Any, positive: Label) -> float:
    """Return TP / (TP + FN), which is precision with the two roles exchanged."""
    return precision(y_pred, y_true, positive)


def balanced_accuracy(y_true: Any, y_pred: Any) -> float:
    """Return the mean recall of the classes in y_true. Any guess among K classes averages 1 / K."""
    counts = confusion_matrix(y_true, y_pred)
    return fmean(row[k] / sum(row) for k, row in enumerate(counts) if any(row))


def compute_chance_level(y_true: Any, y_pred: Any) -> float:
    """Return the balanced accuracy that these predictions would have if they ignored the class.

    It is 1 / K for K classes in y_true, and less if some predictions are of none of them.
    """
    counts = confusion_matrix(y_true, y_pred)
    present = [k for k, row in enumerate(counts) if any(row)]
    shares = [sum(counts[j][k] for k in present) / sum(counts[j]) for j in present]
    return fmean(shares) / len(present)


def mcc(y_true: Any, y_pred: Any) -> float:
    """Return the Matthews correlation: 1 is perfect, and any constant guess scores 0.

    (c n - t . p) / sqrt((n^2 - t . t) (n^2 - p . p)), for c correct labels out of n,
    with t and p the true and predicted class counts.
    """
    counts = confusion_matrix(y_true, y_pred)
    t, p = [sum(row) for row in counts], [sum(column) for column in zip(*counts, strict=True)]
    n, c = sum(t), sum(row[k] for k, row in enumerate(counts))
    scale = (n * n - sum(a * a for a in t)) * (n * n - sum(b * b for b in p))
    return (c * n - sum(a * b for a, b in zip(t, p, strict=True))) / sqrt(scale) if scale else 0.0


def compute_ranks(values: Row) -> Vector:
    """Return each value's rank from 1 upwards. Equal values share their mean rank."""
    ranks, lower_count = [0.0] * len(values), 0
    order = sorted(range(len(values)), key=values.__getitem__)
    for _, run in groupby(order, key=values.__getitem__):
        tied = list(run)
        for i in tied:
            ranks[i] = lower_count + (len(tied) + 1) / 2
        lower_count += len(tied)
    return ranks


def auc(y_true: Any, scores: Any, positive: Label) -> float:
    """Return the area under the ROC curve: the chance that a positive outscores a negative."""
    ranks = compute_ranks(convert_to_vector(scores, "scores"))
    labels = convert_to_labels(y_true, len(ranks))
    p = labels.count(positive)
    if p in (0, len(ranks)):
        raise InputError(f"the AUC needs samples both inside and outside the class {positive!r}")
    ordered_pair_count = (
        fsum(rank for label, rank in zip(labels, ranks, strict=True) if label == positive)
        - p * (p + 1) / 2
    )
    return ordered_pair_count / (p * (len(ranks) - p))


def _compute_errors(y_true: Any, y_pred: Any) -> Vector:
    predicted = convert_to_vector(y_pred, "y_pred")
    return [
        p - t
        for p, t in zip(predicted, convert_to_vector(y_true, "y", len(predicted)), strict=True)
    ]


def rmse(y_true: Any, y_pred: Any) -> float:
    """Return the root-mean-square error."""
    return sqrt(fmean(error * error for error in _compute_errors(y_true, y_pred)))


def mae(y_true: Any, y_pred: Any) -> float:
    """Return the mean absolute error."""
    return fmean(map(abs, _compute_errors(y_true, y_pred)))


def compute_deviation(values: Row) -> float:
    """Return the population standard deviation."""
    return dist(values, [fmean(values)] * len(values)) / sqrt(len(values))


def r2(y_true: Any, y_pred: Any) -> float:
    """Return 1 - (RMSE / deviation)^2. It is negative if the mean of y would predict better."""
    error, scale = rmse(y_true, y_pred), compute_deviation(convert_to_vector(y_true, "y"))
    return 1.0 - (error / scale) ** 2 if scale else float(error == 0.0)


def compute_correlation(a: Row, b: Row) -> float:
    """Return Pearson's correlation, or 0 if either side is constant."""
    if min(a) == max(a) or min(b) == max(b):
        return 0.0
    mean_a, mean_b, sd_a, sd_b = fmean(a), fmean(b), compute_deviation(a), compute_deviation(b)
    return fmean((x - mean_a) / sd_a * (y - mean_b) / sd_b for x, y in zip(a, b, strict=True))


def spearman(a: Row, b: Row) -> float:
    """Return the correlation of the ranks: +1 or -1 if one side orders the other exactly."""
    return compute_correlation(compute_ranks(a), compute_ranks(b))


def summarise(values: Row) -> Summary:
    """Return the mean, sample standard deviation, minimum and maximum of repeated results."""
    n = len(values)
    sd = compute_deviation(values) * sqrt(n / (n - 1)) if n > 1 else 0.0
    return {"mean": fmean(values), "sd": sd, "min": min(values), "max": max(values), "n": n}
