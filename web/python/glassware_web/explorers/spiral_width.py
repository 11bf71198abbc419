"""The first diffusion coordinate of the spiral of chapter 12, at a given width."""

import warnings
from typing import TypedDict

from demos.spiral import create_spiral, score_ordering
from diffusion_map import PCA, DiffusionMap
from glassware.core.types import Matrix, Vector
from glassware.metrics import spearman

POINT_COUNT = 64
WALKER_INDEX = 34  # a point of the middle turn


class SpiralMap(TypedDict):
    points: Matrix
    coordinate: Vector  # the first, with the sign that makes it rise along the curve
    walker_index: int
    step_probabilities: Vector  # from the point at walker_index to each point
    eigenvalue: float
    piece_count: int
    spearman: float
    pca_spearman: float


def compute_map(width: float) -> SpiralMap:
    X = create_spiral(POINT_COUNT)
    with warnings.catch_warnings(action="ignore"):  # piece_count reports a disconnected graph
        model = DiffusionMap(1, width).fit(X)
    coordinate = [row[0] for row in model.embedding_]
    correlation = spearman(coordinate, range(len(X)))
    transitions = model.transitions([X[WALKER_INDEX]])[0]
    probability_by_point = dict(zip(model.points_, transitions, strict=True))
    return {
        "points": X,
        "coordinate": coordinate if correlation >= 0.0 else [-value for value in coordinate],
        "walker_index": WALKER_INDEX,
        "step_probabilities": [probability_by_point[tuple(x)] for x in X],
        "eigenvalue": model.eigenvalues_[1],
        "piece_count": model.n_pieces_,
        "spearman": abs(correlation),
        "pca_spearman": score_ordering(X, PCA(1).fit_transform(X)),
    }
