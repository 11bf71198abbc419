"""The perceptron after a given number of updates, on points that the student places."""

from bisect import bisect_left
from itertools import accumulate
from math import dist
from typing import TypedDict

from glassware.core.types import Matrix, Vector
from perceptron import Perceptron, score, separability

MAX_EPOCHS = 100


class Weights(TypedDict):
    w: Vector
    b: float


class PerceptronState(TypedDict):
    update_count: int
    total_update_count: int
    epoch: int  # in which the last update was made, or 0
    max_epochs: int
    weights: Weights
    previous_weights: Weights | None
    updated_index: int | None  # the point that caused the last update
    mistake_indices: list[int]
    mistake_bound: float | None  # Novikoff's, or None if no line separates the classes


def _find_updated_index(X: Matrix, y: list[int], before: Weights, after: Weights) -> int:
    """Return the sample for which an update adds y x to w, and y to b."""
    label = after["b"] - before["b"]
    x = [label * (new - old) for new, old in zip(after["w"], before["w"], strict=True)]
    return min((i for i in range(len(X)) if y[i] == label), key=lambda i: dist(X[i], x))


def compute_state(X: Matrix, y: list[int], update_count: int) -> PerceptronState:
    """Return the state after at most `update_count` updates, for labels y of -1 and +1."""
    model = Perceptron(n_epochs=MAX_EPOCHS, shuffle=False, track_updates=True).fit(X, y)
    path = [Weights(w=w, b=b) for w, b in [([0.0, 0.0], 0.0), *model.updates_]]
    update_count = min(update_count, len(model.updates_))
    weights = path[update_count]
    previous = path[update_count - 1] if update_count else None
    exact = separability(X, y)
    return {
        "update_count": update_count,
        "total_update_count": len(model.updates_),
        "epoch": bisect_left([0, *accumulate(model.history_)], update_count),
        "max_epochs": MAX_EPOCHS,
        "weights": weights,
        "previous_weights": previous,
        "updated_index": _find_updated_index(X, y, previous, weights) if previous else None,
        "mistake_indices": [
            i for i, x in enumerate(X) if y[i] * score(weights["w"], weights["b"], x) <= 0.0
        ],
        "mistake_bound": exact.mistake_bound if exact.separable else None,
    }
