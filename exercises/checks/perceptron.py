"""Checks for exercises 1 to 4."""

from itertools import islice, product
from math import dist, sqrt
from random import Random

from glassware.core.types import Vector
from glassware.linalg import add_scaled, dot, multiply_vector, norm, normalize_vector
from perceptron import StandardScaler, fit_perceptron, score

from ..answer import Answer, assert_matches, draw_rows, require, require_parts, require_vector
from ..given import Samples, compounds, random_boundaries

BOUNDARY_COUNT = 25


def check_by_hand(answer: Answer, rng: Random) -> None:
    results = require_parts(answer.call("by_hand"), "for y = +1", "for y = -1")
    for actual, label in zip(results, (1, -1), strict=True):
        expected = fit_perceptron([[2.0, 3.0]], [label], n_epochs=1)[:2]
        hint = f"Work out (w, b) for y = {label:+} again. Both of them move."
        assert_matches(actual, expected, hint)


def check_update(answer: Answer, rng: Random) -> None:
    for d, y in product((2, 3, 4), (1, -1)):
        w, x = draw_rows(rng, 2, d)
        b, eta = rng.uniform(-1, 1), rng.randint(1, 9) / 10
        _check_one_update(answer, w, b, x, y, eta)
        _check_one_update(answer, w, b, x, -y, eta)
    for y in (1, -1):  # integers, so that the score is exactly zero in any order of summation
        w, x = [[float(rng.randint(1, 9)) for _ in range(3)] for _ in range(2)]
        _check_one_update(answer, w, -dot(w, x), x, y, 0.5)


def _check_one_update(answer: Answer, w: Vector, b: float, x: Vector, y: int, eta: float) -> None:
    new_w, new_b = require_parts(answer.call("update", w, b, x, y, eta), "w", "b")
    margin = y * score(w, b, x)
    if margin > 0.0:
        assert_matches([new_w, new_b], [w, b], "This sample is no mistake, so nothing may move.")
        return
    step_w, step_b, _ = fit_perceptron([x], [y], eta, n_epochs=1)
    reason = "A score of exactly zero" if margin == 0.0 else "This sample"
    assert_matches(
        new_w,
        add_scaled(w, 1.0, step_w),
        "The new w is wrong. Its step depends on eta, on the label and on x.",
        (w, f"{reason} is a mistake, yet w stays where it was."),
        (add_scaled(w, -1.0, step_w), "The step makes the mistake worse. Check its sign."),
    )
    assert_matches(new_b, b + step_b, "w is right, but b is not. It weighs a constant feature, 1.")


def check_project(answer: Answer, rng: Random) -> None:
    for w, b, x, _ in islice(random_boundaries(rng.getrandbits(32)), BOUNDARY_COUNT):
        p = require_vector(answer.call("project", w, b, x), len(w), "the point")
        hint = "That point is off the boundary. Do you assume that |w| = 1?"
        assert_matches(score(w, b, p), 0.0, hint)
        hint = "The boundary has a point nearer to x."
        assert_matches(dist(p, x), abs(score(w, b, x)) / norm(w), hint)


def check_cosine(answer: Answer, rng: Random) -> None:
    for w, _, x, z in islice(random_boundaries(rng.getrandbits(32)), BOUNDARY_COUNT):
        expected = dot(normalize_vector(w), normalize_vector(add_scaled(x, -1.0, z)))
        assert_matches(
            answer.call("cosine", w, x, z),
            expected,
            "The cosine is wrong. It must not depend on the length of either vector.",
            (-expected, "Use p - q, not q - p."),
        )


def check_train(answer: Answer, rng: Random) -> None:
    for d in (2, 3, 4):
        X = [[float(rng.randint(-3, 3)) for _ in range(d)] for _ in range(6)]
        y = [rng.choice([-1.0, 1.0]) for _ in X]
        hint = "With <=, the result differs from fit_perceptron's. Follow one epoch by hand."
        assert_matches(answer.call("train", X, y, 5, False), fit_perceptron(X, y, n_epochs=5), hint)
        hint = "With <, the result is wrong. Follow the first epoch by hand: when does it stop?"
        assert_matches(answer.call("train", X, y, 5, True), [[0.0] * d, 0.0, [0]], hint)


def check_tie(answer: Answer, rng: Random) -> None:
    for d in (2, 3, 4):
        for k in range(d):
            w = [rng.choice([-4.0, -0.5, 2.0]) if j >= k else 0.0 for j in range(d)]
            b = float(rng.randint(1, 99))
            x = require_vector(answer.call("tie", w, b), d, "the sample")
            require(score(w, b, x) == 0.0, "The score of that sample is not exactly zero.")


def _draw_main_group_samples(rng: Random) -> list[Samples]:
    data = compounds(d=2, main_group_only=True)
    return [data.split(rng.randrange(10**6))[0] for _ in range(3)]


def check_standardise(answer: Answer, rng: Random) -> None:
    for data in _draw_main_group_samples(rng):
        Z = StandardScaler().fit_transform(data.X)
        n = len(Z)
        by_sample_deviation = [[z_j * ((n - 1) / n) ** 0.5 for z_j in z] for z in Z]
        assert_matches(
            answer.call("standardise", data.X),
            Z,
            "Each column must end with mean 0 and deviation 1.",
            (by_sample_deviation, "Nearly: use the population deviation, not the sample's."),
        )


def check_mistake_bound(answer: Answer, rng: Random) -> None:
    for data in _draw_main_group_samples(rng):
        X, y = StandardScaler().fit_transform(data.X), data.signs
        w, b, _ = fit_perceptron(X, y, n_epochs=1000)  # it converges: these are separable
        plane, rows = [*w, b], [[*x, 1.0] for x in X]
        distances = multiply_vector(rows, normalize_vector(plane))
        margin = min(map(abs, distances))
        bound = (max(map(norm, rows)) / margin) ** 2
        assert_matches(
            answer.call("mistake_bound", X, y, w, b),
            bound,
            "The bound is wrong. R belongs to the longest extended sample, and the margin to the "
            "one nearest to the plane.",
            (sqrt(bound), "R and the margin are right. Read the formula for the bound again."),
            ((max(map(norm, X)) / margin) ** 2, "R must count the constant feature too."),
            (bound / norm(plane) ** 2, "The margin must not change when w and b are both doubled."),
            (bound * (norm(w) / norm(plane)) ** 2, "The length of the weights must count b too."),
        )
