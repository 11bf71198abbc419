"""Lesson 3 on the article's spiral: a curve that no projection can straighten."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from math import cos, dist, inf, log, pi, sin, sqrt
from typing import TypedDict

from diffusion_map import MDS, PCA, DiffusionMap, centre_rows
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import find_minimum_index
from glassware.core.types import Matrix, Row, Vector
from glassware.eigen import find_leading_eigenpairs, find_operator_eigenpairs
from glassware.io.text import format_list, format_section, format_table
from glassware.linalg import compute_inner_products, multiply_vector, norm, transpose
from glassware.metrics import compute_correlation, spearman

WIDTH = 0.01
WIDTHS = (1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
TIMES = (1, 8, 64, 256, 1024)
MIN_PROBABILITY = 1e-12  # a smaller probability counts as this under a logarithm


def create_spiral(n: int = 300) -> Matrix:
    """Return r (cos theta cos phi, sin theta cos phi, sin phi), with theta = 24 phi = 6 pi r."""
    points = []
    for r in (i / (n - 1) for i in range(n)):
        theta, phi = 6.0 * pi * r, pi * r / 4.0
        points.append([r * cos(theta) * cos(phi), r * sin(theta) * cos(phi), r * sin(phi)])
    return points


def score_ordering(X: Matrix, embedding: Matrix) -> float:
    """Return how well the first coordinate orders the points by r, from 0 to 1."""
    return abs(spearman([norm(x) for x in X], [row[0] for row in embedding]))


class Embeddings(TypedDict):
    points: Matrix
    eigenvalues: Vector
    automatic_width: float
    coordinates: dict[str, Matrix]
    spearman: dict[str, float]
    strays: dict[str, list[int]]  # false neighbours in two coordinates, and in one


def compare_embeddings(X: Matrix, model: DiffusionMap) -> Embeddings:
    automatic = DiffusionMap().fit(X)
    coordinates = {
        "diffusion map": [row[:2] for row in model.embedding_],
        "automatic width": automatic.embedding_,
        "PCA": PCA().fit_transform(X),
        "MDS": MDS().fit_transform(X),
    }
    return {
        "points": X,
        "eigenvalues": model.eigenvalues_,
        "automatic_width": automatic.width_,
        "coordinates": coordinates,
        "spearman": {name: score_ordering(X, rows) for name, rows in coordinates.items()},
        "strays": {
            name: [count_false_neighbours(rows, k) for k in (2, 1)]
            for name, rows in coordinates.items()
        },
    }


def count_false_neighbours(embedding: Matrix, k: int) -> int:
    """Count the points whose nearest neighbour in k coordinates is far away along the curve."""
    rows, count = [tuple(row[:k]) for row in embedding], 0
    for i, x in enumerate(rows):
        distances = list(map(dist, repeat(x), rows))
        distances[i] = inf
        count += abs(i - find_minimum_index(distances)) > len(rows) / 10
    return count


def format_embeddings(data: Embeddings) -> str:
    article = {"diffusion map": "keeps the order", "PCA": "fails", "MDS": "fails"}
    rows = [
        [k, article.get(k), f"{v:.6f}", *data["strays"][k]] for k, v in data["spearman"].items()
    ]
    successful = [name for name, value in data["spearman"].items() if value >= 0.99]
    return format_section(
        "The article's own 300 points, in two dimensions and in one",
        format_table(
            ["method", "article", "|Spearman| with r", "false neighbours, 2-D", "1-D"], rows
        ),
        f"Eigenvalues at width {WIDTH}: {format_list(f'{v:.10f}' for v in data['eigenvalues'])}.",
        f"The first coordinate follows the curve with: {format_list(successful)} "
        f"(whose median is {data['automatic_width']:.2g}).",
    )


class ClusterCounts(TypedDict):
    widths: Row
    counts: list[int]


def format_counts(data: ClusterCounts) -> str:
    header = ["width", *[f"{width:g}" for width in data["widths"]]]
    return format_section(
        "The number of eigenvalues above 1 - 10^-2.5, against the width",
        format_table(header, [["clusters", *data["counts"]]]),
        f"The count falls from {data['counts'][0]} to {data['counts'][-1]}, as in the article's "
        "sketch. It belongs to a width, not to the data alone.",
    )


class DistanceIdentity(TypedDict):
    n: int
    error: float
    plain_ratio: float
    pca: dict[str, float]


def check_distance_identity(X: Matrix) -> DistanceIdentity:
    """Keep every coordinate of a few points, and compare with distances between rows of P^t."""
    model = DiffusionMap(len(X) - 1, 10.0 * WIDTH, t=4).fit(X)
    Y, P, D = model.embedding_, model.transitions(X), model.diffusion_distances(X)
    pairs = [(i, j) for i in range(len(X)) for j in range(i)]
    ratios = [dist(P[i], P[j]) / dist(Y[i], Y[j]) for i, j in pairs]
    pi_by_point = dict(zip(model.points_, model.stationary_, strict=True))
    weighted = [
        [
            sqrt(pi_by_point[tuple(x)] / pi_j) * (p - pi_j)
            for p, pi_j in zip(row, model.stationary_, strict=True)
        ]
        for x, row in zip(X, P, strict=True)
    ]
    _, (v,) = find_leading_eigenpairs(compute_inner_products(weighted), 1)
    components = {
        "plain": [row[0] for row in PCA(1).fit_transform(P)],
        "weighted": [v_i / sqrt(pi_by_point[tuple(x)]) for v_i, x in zip(v, X, strict=True)],
    }
    return {
        "n": len(X),
        "error": max(abs(D[i][j] - dist(Y[i], Y[j])) for i, j in pairs),
        "plain_ratio": max(ratios) / min(ratios),
        "pca": {k: abs(compute_correlation(c, [y[0] for y in Y])) for k, c in components.items()},
    }


def format_identity(data: DistanceIdentity) -> str:
    rows = [
        ["largest difference from the diffusion distance", f"{data['error']:.0e}"],
        ["first coordinate's correlation with PCA on P^t", f"{data['pca']['plain']:.6f}"],
        ["the same, with PCA weighted by pi", f"{data['pca']['weighted']:.6f}"],
    ]
    return format_section(
        f"What the coordinates preserve, with all of them kept ({data['n']} points, t = 4)",
        format_table(["", "ours"], rows),
        "The article writes the distance without the weights 1 / pi. Its ratio to the embedded "
        f"distance is no constant: it varies by a factor of {data['plain_ratio']:.2f}.",
    )


def embed_by_kullback_leibler(P: Matrix) -> Matrix:
    """Return the first coordinate of MDS on d(p, q)^2 = sum (p - q) (log p - log q).

    If C holds the rows p and L the rows log p, each with centred columns, then the matrix of MDS is
    B = (C L^T + L C^T) / 2. Its leading eigenvector needs only a few products B v, and no distance.
    """
    logs = [[log(max(p, MIN_PROBABILITY)) for p in row] for row in P]
    C, L = (centre_rows(M)[1] for M in (P, logs))
    left, right = [c + x for c, x in zip(C, L, strict=True)], transpose(L) + transpose(C)
    (twice_value,), (v,) = find_operator_eigenpairs(
        lambda v: multiply_vector(left, multiply_vector(right, v)), len(P), 1
    )
    return [[sqrt(twice_value / 2.0) * v_i] for v_i in v]


def score_distribution_distances(X: Matrix, P: Matrix) -> Vector:
    """Embed the rows of P^t by MDS, with each of two distances between distributions."""
    roots = [[sqrt(max(p, 0.0)) for p in row] for row in P]  # Hellinger's is Euclidean on these
    coordinates = MDS(1).fit_transform(roots), embed_by_kullback_leibler(P)
    return [score_ordering(X, rows) for rows in coordinates]


def compute_walk_powers(P: Matrix, stationary: Row) -> Iterator[Matrix]:
    """Yield P^t for each of the TIMES, by squaring the symmetric Q_ij = sqrt(pi_i / pi_j) P_ij."""

    def rescale_matrix(M: Matrix, s: Row) -> Matrix:
        return [
            [s_i / s_j * m for s_j, m in zip(s, row, strict=True)]
            for s_i, row in zip(s, M, strict=True)
        ]

    Q, t = rescale_matrix(P, [sqrt(pi_i) for pi_i in stationary]), 1
    for step_count in TIMES:
        while t < step_count:
            Q, t = compute_inner_products(Q), 2 * t
        yield rescale_matrix(Q, [1.0 / sqrt(pi_i) for pi_i in stationary])


class DistributionDistances(TypedDict):
    n: int
    times: Sequence[int]
    scores: Matrix
    usual: float


def compare_distribution_distances(X: Matrix, settings: RunSettings) -> DistributionDistances:
    model = DiffusionMap(1, WIDTH).fit(X)
    points = [list(x) for x in model.points_]
    powers = list(compute_walk_powers(model.transitions(points), model.stationary_))
    scores = settings.map(partial(score_distribution_distances, points), powers, "times")
    return {
        "n": len(X),
        "times": TIMES,
        "scores": scores,
        "usual": score_ordering(X, model.embedding_),
    }


def format_cross_entropy(data: DistributionDistances) -> str:
    rows = [
        [t, *[f"{s:.4f}" for s in [*pair, data["usual"]]]]
        for t, pair in zip(TIMES, data["scores"], strict=True)
    ]
    successful = [t for t, pair in zip(TIMES, data["scores"], strict=True) if max(pair) >= 0.99]
    return format_section(
        f"The article's question: could cross-entropy replace L2? (|Spearman|, {data['n']} points)",
        format_table(["t", "Hellinger", "symmetric Kullback-Leibler", "the usual map"], rows),
        "Cross-entropy is no distance, but these two relatives of it can go through MDS. They "
        f"reach 0.99 at these t: {format_list(successful)}. The usual map has {data['usual']:.4f} "
        "at every t, and needs no power of P.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    X = create_spiral()
    yield Section(
        "embeddings", compare_embeddings(X, DiffusionMap(5, WIDTH).fit(X)), format_embeddings
    )
    counts = [DiffusionMap(0, width).fit(X).count_clusters() for width in WIDTHS]
    yield Section("counts", ClusterCounts(widths=WIDTHS, counts=counts), format_counts)
    yield Section("identity", check_distance_identity(X[::8]), format_identity)
    yield Section(
        "cross_entropy",
        compare_distribution_distances(X if settings.full else X[::2], settings),
        format_cross_entropy,
    )


EXPERIMENT = Experiment(
    name="spiral",
    summary="lesson 3: a diffusion map against PCA and MDS",
    title="a diffusion map unrolls a spiral",
    compute_sections=compute_sections,
)
