"""Giving each class the same total weight in a fit, so that a rare class is not ignored."""

from collections import Counter
from itertools import cycle, islice
from typing import Any

from glassware.core.indexing import group_indices_by_label, select_items
from glassware.core.types import Label, Matrix, Vector
from glassware.core.validation import create_random_generator
from glassware.learning.estimator import ClassifierWrapper, clone, compute_class_scores, select_rows


def compute_sample_weights(y: list[Label], balanced: bool) -> Vector:
    """Return 1 for each sample, or if `balanced`, n / (K n_k) for one in class k of K."""
    if not balanced:
        return [1.0] * len(y)
    counts = Counter(y)
    return [len(y) / (len(counts) * counts[label]) for label in y]


class Oversampled(ClassifierWrapper):
    """Any classifier, fitted after each class's rows are repeated up to the largest class's size.

    Repeating a row is the same as weighting it, for a model that takes no weights.
    """

    def __init__(self, estimator: Any, seed: int = 0) -> None:
        self.estimator = estimator
        self.seed = seed

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        rng, classes = create_random_generator(self.seed), group_indices_by_label(y).values()
        largest_size, indices = max(map(len, classes)), list(range(len(y)))
        for members in classes:
            rng.shuffle(members)
            indices += islice(cycle(members), largest_size - len(members))
        self.model_ = clone(self.estimator).fit(select_rows(X, indices), select_items(y, indices))

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return compute_class_scores(self.model_, X)
