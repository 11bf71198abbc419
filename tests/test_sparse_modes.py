"""The eigensolvers and graph searches behind the diffusion map's default solver."""

import random
from itertools import product
from math import comb, cos, dist, pi, sin, sqrt, tanh

from support import BaseTestCase, generate_gaussian_rows

from diffusion_map import DiffusionMap
from glassware.eigen import jacobi, normalize_sign
from glassware.eigen.ritz import LanczosSolver
from glassware.eigen.subspace import iterate_subspace
from glassware.eigen.tridiagonal import diagonalize_tridiagonal
from glassware.learning.point_cloud import merge_duplicates
from glassware.linalg.banded import complete_band
from glassware.manifold.clustering import are_clusters_separate
from glassware.manifold.graph import build_neighbour_graph
from glassware.manifold.ordering import label_connected_components, order_into_band
from glassware.manifold.sparse_walk import build_sparse_walk, estimate_spectrum
from glassware.neighbours import find_neighbourhoods, select_neighbourhoods


def create_cloud(rows):
    return merge_duplicates(list(map(tuple, rows)), [1.0] * len(rows), dist)


def create_diagonal_map(diagonal):
    return lambda v: [d * x for d, x in zip(diagonal, v, strict=True)]


class TestTridiagonal(BaseTestCase):
    def test_the_chain_has_sine_waves(self):
        spectrum = diagonalize_tridiagonal([0.0] * 9, [1.0] * 8)
        order = sorted(range(9), key=spectrum.values.__getitem__, reverse=True)
        for k, index in enumerate(order, 1):
            vector = spectrum.compute_eigenvector(index)
            wave = [sqrt(0.2) * sin(k * j * pi / 10) for j in range(1, 10)]
            self.assert_close(spectrum.values[index], 2 * cos(k * pi / 10), 1e-13)
            self.assert_close(normalize_sign(vector), normalize_sign(wave), 1e-12)
            self.assert_close(spectrum.compute_last_entries()[index], vector[-1], 1e-13)

    def test_split_and_graded_matrices_agree_with_jacobi(self):
        rng = random.Random(0)
        for n in range(1, 20):
            diagonal = [rng.choice([0.0, 1.0, 1e-9, rng.random()]) for _ in range(n)]
            beside = [rng.choice([0.0, 1e-12, 1.0, -rng.random()]) for _ in range(n - 1)]
            lower = [diagonal[:1], *map(list, zip(beside, diagonal[1:], strict=True))]
            T = complete_band([max(0, i - 1) for i in range(n)], lower).convert_to_dense()
            values = diagonalize_tridiagonal(diagonal, beside).values
            self.assert_close(sorted(values, reverse=True), jacobi(T)[0], 1e-13)


class TestRitzPairs(BaseTestCase):
    def test_later_runs_find_every_copy_of_an_eigenvalue(self):
        multiply = create_diagonal_map([1.0] * 3 + [0.9 - k / 90 for k in range(82)])
        solver = LanczosSolver(multiply=multiply, size=85, tolerance=1e-3)
        self.assert_close(solver.find_leading_pairs(3, []).values, [1.0] * 3, 1e-4)

    def test_block_iteration_completes_an_unconverged_run(self):
        diagonal = [3.0] * 3 + [2.9] * 2 + [2.0 * cos(k) for k in range(80)]
        multiply = create_diagonal_map(diagonal)
        solver = LanczosSolver(multiply=multiply, size=85, tolerance=1e-12, max_steps=6)
        estimates = solver.find_leading_pairs(4, [])
        self.assertFalse(estimates.is_converged)
        self.assert_close(iterate_subspace(multiply, 85, 4, [], estimates)[0], diagonal[:4])

    def test_a_hypercube_has_binomial_multiplicities(self):
        model = DiffusionMap(9, width=1.0).fit(list(product([0.0, 1.0], repeat=7)))
        expected = [tanh(0.5) ** k for k in range(3) for _ in range(comb(7, k))]
        self.assert_close(model.eigenvalues_, expected[:10], 1e-10)

    def test_the_estimated_spectrum_is_just_below_the_exact_one(self):
        graph, _ = build_neighbour_graph(create_cloud(generate_gaussian_rows(60, 20)), None)
        walk = build_sparse_walk(graph, 0.0)
        exact = jacobi(walk.Q.convert_to_dense())[0][:31]
        for value, estimate in zip(exact, estimate_spectrum(walk, 31), strict=True):
            self.assertTrue(-1e-9 <= value - estimate <= 0.05, (value, estimate))


class TestGraphSearch(BaseTestCase):
    def test_the_band_starts_at_each_points_first_neighbour(self):
        X = generate_gaussian_rows(60, 2)

        def list_neighbours(i, candidates):
            return [j for j in sorted(candidates) if dist(X[i], X[j]) < 0.5]

        order, starts = order_into_band(60, list_neighbours)
        self.assertEqual(sorted(order), list(range(60)))
        self.assertEqual(starts, [min(map(order.index, list_neighbours(i, order))) for i in order])
        self.assertEqual(starts, sorted(starts))
        labels = dict(zip(order, label_connected_components(starts), strict=True))
        for i in order:
            self.assertEqual({labels[j] for j in list_neighbours(i, order)}, {labels[i]})

    def test_selected_neighbourhoods_equal_a_new_search(self):
        cloud, retained = create_cloud(generate_gaussian_rows(50, 3)), list(range(3, 48))
        self.assertEqual(
            select_neighbourhoods(find_neighbourhoods(cloud), retained),
            find_neighbourhoods(cloud.select_points(retained)),
        )

    def test_the_sectors_of_one_cloud_are_not_separate(self):
        graph, _ = build_neighbour_graph(create_cloud(generate_gaussian_rows(100, 5)), None)
        labels = [x.index(max(x)) for x in graph.cloud.points]
        self.assertFalse(are_clusters_separate(graph, labels))

    def test_a_dominant_diagonal_counts_every_eigenvalue_only_above_its_bound(self):
        A = complete_band([0, 0], [[3.0], [-1.0, 3.0]])  # the eigenvalues are 2 and 4
        self.assertEqual([A.count_eigenvalues_above(s) for s in (1.9, 2.1, 4.1)], [2, 1, 0])
