import random
from decimal import Decimal
from math import dist

from support import BaseTestCase, import_or_skip

from chem_data import band_gaps, gap_table, lipinski, molecules
from demos.common import XOR
from glassware.learning.hulls import _PointSet, find_widest_plane
from perceptron import StandardScaler, score, separability


def generate_labelled_points(seed):
    """Points of a small grid, which often repeat or lie on the boundary, or a free cloud."""
    rng = random.Random(seed)
    d, n = rng.randint(1, 4), rng.randint(3, 14)
    draw = (lambda: rng.randint(-2, 2) / 10) if seed % 2 else (lambda: rng.gauss(0, 1))
    X, w = [[draw() for _ in range(d)] for _ in range(n)], [rng.randint(-1, 2) for _ in range(d)]
    scores = [round(sum(a * b for a, b in zip(w, x, strict=True)), 9) for x in X]
    y = [s > 0 if s and rng.random() < 0.9 else rng.random() < 0.5 for s in scores]
    return X, y if len(set(y)) == 2 else [not y[0]] + y[1:]


class TestSeparability(BaseTestCase):
    def test_both_certificates(self):
        answers = []
        for X, y in map(generate_labelled_points, range(200)):
            actual = separability(X, y)
            answers.append(actual.separable)
            nearest = []
            for side in (False, True):
                weights = {i: w for i, w in actual.weights.items() if y[i] == side}
                self.assert_close(sum(weights.values()), 1.0)
                self.assertGreater(min(weights.values()), 0.0)
                nearest.append(
                    [sum(w * c[i] for i, w in weights.items()) for c in zip(*X, strict=True)]
                )
            if actual.separable:
                heights = [
                    sum(a * b for a, b in zip(actual.coef, x, strict=True)) + actual.intercept
                    for x in X
                ]
                margin = min(h if label else -h for h, label in zip(heights, y, strict=True))
                self.assert_close([margin, dist(*nearest) / 2], [actual.margin] * 2)
                self.assertGreater(margin, 0.0)
            else:
                self.assert_close(nearest, [actual.point] * 2)
        self.assertGreater(min(answers.count(True), answers.count(False)), 40)

    def test_agrees_with_scipys_linear_program(self):
        linprog = import_or_skip("scipy.optimize").linprog
        for X, y in map(generate_labelled_points, range(200)):
            A = [[(-1 if label else 1) * v for v in [*x, 1]] for x, label in zip(X, y, strict=True)]
            program = linprog([0] * len(A[0]), A, [-1] * len(A), bounds=(None, None))
            self.assertEqual(separability(X, y).separable, program.status == 0)

    def test_units_give_the_verdict_of_the_rows_and_the_margin_of_standardised_ones(self):
        for X, y in map(generate_labelled_points, range(200)):
            scaler, signs = StandardScaler().fit(X), [1.0 if label else -1.0 for label in y]
            actual = find_widest_plane(X, signs, scaler.std_)
            self.assertEqual(actual.separable, separability(X, y).separable)
            if actual.separable:
                self.assert_close(actual.margin, separability(scaler.transform(X), y).margin)

    def test_the_margin_in_twelve_dimensions_is_half_the_distance_of_the_hulls(self):
        rng = random.Random(0)
        X = [[rng.gauss(0, 1) for _ in range(12)] for _ in range(150)]
        y = [sum(x) > 0 for x in X]
        actual = separability(X, y)
        gap = [
            sum(w * c[i] * (1 if y[i] else -1) for i, w in actual.weights.items())
            for c in zip(*X, strict=True)
        ]
        distances = [abs(score(actual.coef, actual.intercept, x)) for x in X]
        self.assert_close([min(distances), dist(gap, [0] * 12) / 2], [actual.margin] * 2)

    def test_the_lowest_point_is_found_where_floats_misorder_the_points(self):
        points = [[Decimal("0.3"), Decimal("1e-20")], [Decimal("0.1"), Decimal("0.2")]]
        self.assertEqual(_PointSet(points).find_lowest_index([Decimal(1), Decimal(1)]), 1)

    def test_xor(self):
        self.assertEqual(separability(*XOR).point, [0.5, 0.5])

    def test_units_do_not_decide(self):
        for scale in (1e-19, 1e19):
            X = [[a * scale, b] for a, b in XOR[0]]
            self.assertTrue(separability(X, [0, 0, 0, 1]).separable)
            self.assertFalse(separability(X, XOR[1]).separable)

    def test_the_bundled_data(self):
        drugs = [[m.mw, m.logp, m.hbd] for m in molecules()]
        cases = [
            (*gap_table([c for c in band_gaps() if c.main_group]), [0.2915, 2.7254, 0.2700], 102),
            (drugs, [lipinski(*x) for x in drugs], [0.2649, 4.9579, 0.2630], 355),
        ]
        for X, y, expected, bound in cases:
            actual = separability(StandardScaler().fit_transform(X), y)
            self.assert_close([actual.margin, actual.radius, actual.gamma], expected, 5e-5)
            self.assertEqual(round(actual.mistake_bound), bound)
        for d in (2, 3, 4):
            self.assertFalse(separability(*gap_table(band_gaps(), d)).separable)
