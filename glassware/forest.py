"""A small random forest: the baseline that needs no straight boundary and no scaling."""

import random
from itertools import pairwise
from math import ceil, fsum, isqrt, sumprod
from operator import sub
from statistics import harmonic_mean
from typing import Any

from glassware.core.indexing import group_indices_by_label
from glassware.core.progress import track_progress
from glassware.core.types import Label, Matrix, Row, Vector
from glassware.core.validation import create_random_generator, require_count
from glassware.learning.estimator import Classifier
from glassware.linalg import transpose

# [class fractions] at a leaf, or [feature, threshold, lower tree, upper tree]
type Tree = list[Any]

MAX_DEPTH = 16
MAX_SAMPLE_SIZE = 2000  # rows drawn for each tree


def find_best_split(
    x: Row, y: list[int], weights: Vector, rows: list[int], counts: Vector
) -> tuple[float, int]:
    """Return the gain of the best split of rows that are sorted by x, and its last lower row.

    Row i counts `weights[i]` times, and `counts` holds each class's total c_k. If l of the n rows
    are on the lower side, l_k of them in class k, then Gini's impurity falls by gain / n^2, where

        gain = sum_k (n l_k - l c_k)^2 / (l (n - l)).

    The gain is -1 if x is constant. Counts are floats, with which Python calculates faster.
    """
    n, count_squares = sum(counts), sumprod(counts, counts)
    lower = [0.0] * len(counts)
    n_lower = squares = products = 0.0  # sum_k l_k,  sum_k l_k^2  and  sum_k l_k c_k
    best_gain, best_row = -1.0, 0
    for i, next_row in pairwise(rows):
        k, m = y[i], weights[i]
        squares += m * (2.0 * lower[k] + m)
        products += m * counts[k]
        lower[k] += m
        n_lower += m
        numerator = n * (n * squares - 2.0 * n_lower * products) + n_lower * n_lower * count_squares
        if numerator > best_gain * n_lower * (n - n_lower) and x[i] < x[next_row]:
            best_gain, best_row = numerator / (n_lower * (n - n_lower)), i
    return best_gain, best_row


def find_best_binary_split(
    x: Row, y: list[int], weights: Vector, rows: list[int], counts: Vector
) -> tuple[float, int]:
    """Return what `find_best_split` does for two classes, whose terms of the gain are equal."""
    n = sum(counts)
    step_0, step_1 = -counts[1], counts[0]  # the change of n l_1 - l c_1 for a row of each class
    n_lower = excess = 0.0
    best_gain, best_row = -0.5, 0
    for i, next_row in pairwise(rows):
        m = weights[i]
        n_lower += m
        excess += m * (step_1 if y[i] else step_0)
        if excess * excess > best_gain * n_lower * (n - n_lower) and x[i] < x[next_row]:
            best_gain, best_row = excess * excess / (n_lower * (n - n_lower)), i
    return 2.0 * best_gain, best_row


def grow_tree(
    columns: Matrix, y: list[int], class_count: int, weights: Vector, rng: random.Random
) -> Tree:
    """Split the rows on the best of sqrt(d) random features, until each part has one class."""
    d = len(columns)
    features, candidate_count = list(range(d)), isqrt(d)
    find_split = find_best_binary_split if class_count == 2 else find_best_split

    def count_classes(rows: list[int]) -> Vector:
        counts = [0.0] * class_count
        for i in rows:
            counts[y[i]] += weights[i]
        return counts

    def choose_split(rows: list[int], counts: Vector) -> tuple[int, list[int], int] | None:
        """Return a feature, the rows sorted by it, and the last lower row."""
        max_gain = sum(counts) ** 2 - sumprod(counts, counts)  # both sides are then pure
        best_gain, best_split, split_count = -1.0, None, 0
        for position in range(d):  # Fisher and Yates's shuffle, only as far as it is needed
            drawn = position + int(rng.random() * (d - position))
            j = features[drawn]
            features[drawn], features[position] = features[position], j
            sorted_rows = sorted(rows, key=columns[j].__getitem__)
            gain, last_row = find_split(columns[j], y, weights, sorted_rows, counts)
            if gain > best_gain:
                best_gain, best_split = gain, (j, sorted_rows, last_row)
            if gain >= 0.0:
                split_count += 1
            if split_count == candidate_count or gain == max_gain:
                break
        return best_split

    def grow_branch(rows: list[int], counts: Vector, depth: int) -> Tree:
        n = sum(counts)
        split = choose_split(rows, counts) if max(counts) < n and depth < MAX_DEPTH else None
        if split is None:
            return [[count / n for count in counts]]
        j, rows, last_row = split
        cut = rows.index(last_row) + 1
        below, above = columns[j][last_row], columns[j][rows[cut]]
        middle = (below + above) / 2.0
        threshold = middle if middle < above else below  # adjacent floats have no middle
        lower_counts = count_classes(rows[:cut])
        lower = grow_branch(rows[:cut], lower_counts, depth + 1)
        upper = grow_branch(
            rows[cut:], list(map(sub, counts, lower_counts, strict=True)), depth + 1
        )
        return [j, threshold, lower, upper]

    drawn_rows = [i for i, weight in enumerate(weights) if weight]
    return grow_branch(drawn_rows, count_classes(drawn_rows), 0)


def find_leaf_fractions(tree: Tree, x: Row) -> Vector:
    """Return the class fractions in the leaf that contains x."""
    while len(tree) > 1:
        j, threshold, lower, upper = tree
        tree = lower if x[j] <= threshold else upper
    fractions: Vector = tree[0]
    return fractions


class RandomForest(Classifier):
    """Decision trees, each grown on rows drawn with replacement. Their leaves are averaged.

    With balanced=True, each tree draws equally many rows from each class. Weighting
    the rows instead would change little, because a leaf holds one class whatever the weights.
    """

    saved_fields = {"trees_": list[list[object]]}
    version_1_defaults = {"balanced": False}

    def __init__(self, n_trees: int = 30, seed: int = 0, balanced: bool = False) -> None:
        self.n_trees = n_trees
        self.seed = seed
        self.balanced = balanced

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        require_count("n_trees", self.n_trees)
        rng, columns = create_random_generator(self.seed), transpose(X)
        class_indices = [self.classes_.index(label) for label in y]
        strata = [list(range(len(X)))]
        if self.balanced:
            strata = list(group_indices_by_label(y).values())
        # The harmonic mean is near the rarest class's size, but does not fall to one row with it.
        draw_count = ceil(min(harmonic_mean(map(len, strata)), MAX_SAMPLE_SIZE / len(strata)))
        self.trees_ = []
        for _ in track_progress(range(self.n_trees), "trees"):
            weights = [0.0] * len(X)  # how often each row is drawn
            for stratum in strata:
                for i in rng.choices(stratum, k=draw_count):
                    weights[i] += 1.0
            self.trees_.append(grow_tree(columns, class_indices, len(self.classes_), weights, rng))

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        scores = []
        for x in X:
            leaves = [find_leaf_fractions(tree, x) for tree in self.trees_]
            scores.append([fsum(shares) / len(leaves) for shares in zip(*leaves, strict=True)])
        return scores

    def predict_proba(self, X: Any) -> Matrix:
        """Return each row's class fractions, averaged over the trees."""
        return self._compute_class_scores(self._validate_features(X))
