import random
from math import cos, dist, pi, sqrt
from unittest import mock

from support import BaseTestCase, generate_gaussian_rows, multiply_matrices, multiply_vector

from glassware import eigen, linalg
from glassware.eigen import lanczos, rotations, shifted_systems, subspace
from glassware.linalg import transpose
from glassware.linalg.banded import BandedMatrix, compute_band_ends


def generate_gram_matrix(n, rank, seed=0):
    G = generate_gaussian_rows(n, rank, seed)
    return multiply_matrices(G, transpose(G))


def generate_symmetric_matrix(values, seed=0):
    V = subspace.extend_basis([], generate_gaussian_rows(len(values), len(values), seed))
    return multiply_matrices(
        transpose(V), [[value * x for x in v] for value, v in zip(values, V, strict=True)]
    )


class TestCholesky(BaseTestCase):
    def test_by_hand(self):
        L = linalg.cholesky([[4.0, 12.0, -16.0], [12.0, 37.0, -43.0], [-16.0, -43.0, 98.0]])
        self.assertEqual(L, [[2.0], [6.0, 1.0], [-8.0, 5.0, 3.0]])

    def test_solves_random_systems(self):
        for seed in range(10):
            A, (x,) = generate_gram_matrix(8, 12, seed), generate_gaussian_rows(1, 8, seed)
            self.assert_close(linalg.solve(A, multiply_vector(A, x)), x)

    def test_refuses_an_indefinite_matrix(self):
        self.assert_raises_input_error("row 1", linalg.cholesky, [[1.0, 2.0], [2.0, 1.0]])
        self.assert_raises_input_error(
            "negative eigenvalues", linalg.solve, [[1.0, 2.0], [2.0, 1.0]], [1.0, 0.0]
        )

    def test_a_singular_system_gets_the_shortest_least_squares_answer(self):
        self.assert_close(linalg.solve([[1.0, 1.0], [1.0, 1.0]], [1.0, 3.0]), [1.0, 1.0])

    def test_pivoting_finds_the_rank(self):
        A = generate_gram_matrix(20, 5)
        pivots, G = linalg.pivoted_cholesky([a[i] for i, a in enumerate(A)], A.__getitem__, 20)
        self.assertEqual(len(pivots), 5)
        self.assert_close(multiply_matrices(G, transpose(G)), A)

    def test_inverse_diagonal(self):
        L = linalg.cholesky([[2.0, -1.0, 0.0], [-1.0, 2.0, -1.0], [0.0, -1.0, 2.0]])
        self.assert_close(linalg.compute_inverse_diagonal(L), [0.75, 1.0, 0.75])

    def test_products_are_exact_and_check_their_lengths(self):
        self.assertEqual(linalg.multiply_vector([[1.0, 0.0], [0.0, 1.0]], [1.0, 0.0]), [1.0, 0.0])
        self.assertEqual(linalg.dot([1e20, 1.0, -1e20], [1.0, 1.0, 1.0]), 1.0)
        self.assertEqual(linalg.dot([3.0, 2.0], [5.0]), 15.0)
        self.assertRaises(ValueError, linalg.multiply_vector, [[1.0, 2.0]], [1.0])


class TestShiftedSystems(BaseTestCase):
    def setUp(self):
        *rows, self.b = generate_gaussian_rows(61, 60)
        graded = [[x * 0.8**k for k, x in enumerate(row)] for row in rows]
        self.A = linalg.compute_inner_products(graded)

    def assert_solved(self, shifts, solutions):
        for shift, x in zip(shifts, solutions, strict=True):
            expected = linalg.solve(linalg.add_to_diagonal(self.A, shift), self.b)
            self.assertLess(dist(x, expected), 1e-6 * linalg.norm(expected), shift)

    def test_nearby_shifts_share_one_factorization(self):
        shifts = [1e-3, 1e-6, 1e-2, 1e-4, 1e-6]
        with mock.patch.object(shifted_systems, "cholesky", wraps=linalg.cholesky) as factorize:
            solutions = shifted_systems.solve_nearby_shifts(self.A, self.b, shifts, 1e-10)
        self.assertEqual(factorize.call_count, 1)
        self.assert_solved(shifts, solutions)

    def test_lanczos_leaves_the_small_shifts_to_factorizations(self):
        shifts = [1e3, 1e-7, 1e-1]
        partial = shifted_systems.solve_shifted(
            linalg.create_linear_map(self.A), self.b, shifts, 1e-10, 21
        )
        self.assertEqual([len(x) for x in partial], [60, 0, 60])
        self.assert_solved(shifts, shifted_systems.solve_for_shifts(self.A, self.b, shifts, 1e-10))

    def test_a_run_with_half_of_its_digits_continues_past_the_budget(self):
        multiply = mock.Mock(wraps=linalg.create_linear_map(self.A))
        shifted_systems.solve_shifted(multiply, self.b, [1e-1], 1e-6)
        step_budget = multiply.call_count
        solutions = shifted_systems.solve_shifted(multiply, self.b, [1e-1], 1e-10, step_budget)
        self.assertGreater(multiply.call_count, 2 * step_budget)
        self.assert_solved([1e-1], solutions)

    def test_a_run_abandons_slow_shifts_at_half_of_the_budget(self):
        multiply = mock.Mock(wraps=linalg.create_linear_map(self.A))
        solutions = shifted_systems.solve_shifted(multiply, self.b, [1e-8, 1e3], 1e-10, 40)
        self.assertEqual((multiply.call_count, solutions[0]), (20, []))
        self.assert_solved([1e3], solutions[1:])

    def test_shifts_below_the_rounding_error_give_least_squares(self):
        A = [[1.0, 1.0], [1.0, 1.0]]
        solutions = shifted_systems.solve_nearby_shifts(A, [2.0, 2.0], [1e-30, 1e-28], 1e-10)
        self.assert_close(solutions, [[1.0, 1.0], [1.0, 1.0]])

    def test_a_zero_right_hand_side_gives_zero(self):
        zero = [0.0] * 60
        for solve in (shifted_systems.solve_for_shifts, shifted_systems.solve_nearby_shifts):
            self.assertEqual(solve(self.A, zero, [1e-3, 1.0], 1e-10), [zero, zero])


class TestTriangularSolvers(BaseTestCase):
    def test_they_give_the_digits_of_the_textbook_functions(self):
        X, right_sides = generate_gaussian_rows(7, 9), generate_gaussian_rows(3, 7, seed=1)
        L = linalg.cholesky(linalg.compute_inner_products(X))
        solve_lower, solve_upper = linalg.create_lower_solver(L), linalg.create_upper_solver(L)
        for b in right_sides:
            self.assertEqual(solve_lower(b), linalg.solve_lower(L, b))
            self.assertEqual(solve_upper(b), linalg.solve_upper(L, b))


class TestInnerProducts(BaseTestCase):
    def test_trailing_zeros_change_no_product_and_no_input(self):
        vectors = [[1.0, 2.0, 3.0], [4.0, 0.0, 0.0], [5.0, 6.0, 0.0], [0.0, 0.0, 0.0]]
        expected = [[14, 4, 17, 0], [4, 16, 20, 0], [17, 20, 61, 0], [0, 0, 0, 0]]
        self.assertEqual(linalg.compute_inner_products(vectors), expected)
        self.assertEqual([len(v) for v in vectors], [3] * 4)


class TestLazyPivoting(BaseTestCase):
    def test_matches_the_textbook_factorization(self):
        for dimension, rank, forced_count in [(40, 12, 0), (5, 30, 0), (40, 40, 7), (5, 9, 3)]:
            A = linalg.compute_inner_products(generate_gaussian_rows(30, dimension))
            diagonal = [row[i] for i, row in enumerate(A)]
            expected = linalg.pivoted_cholesky(diagonal, A.__getitem__, rank, forced_count)
            pivots, G = linalg.lazy_pivoted_cholesky(
                diagonal, lambda i, p, A=A: A[i][p], rank, forced_count
            )
            self.assertEqual(pivots, expected[0])
            self.assertEqual(len(pivots), min(dimension, rank, 30))
            self.assert_close(list(map(list, G)), expected[1], 1e-10)

    def test_a_zero_matrix_has_no_pivots_and_an_indefinite_one_is_refused(self):
        pivots, G = linalg.lazy_pivoted_cholesky([0.0, 0.0], lambda i, p: 0.0, 2)
        self.assertEqual((pivots, list(map(list, G))), ([], [[], []]))
        with self.assertRaisesRegex(ValueError, "negative eigenvalues"):
            linalg.lazy_pivoted_cholesky([1.0, 1.0], lambda i, p: 2.0, 2)


class TestEigen(BaseTestCase):
    def assert_eigenpairs(self, A, values, vectors):
        for value, v in zip(values, vectors, strict=True):
            self.assert_close(multiply_vector(A, v), [value * x for x in v], 1e-8)
        identity = [[float(u is v) for u in vectors] for v in vectors]
        self.assert_close(multiply_matrices(vectors, transpose(vectors)), identity)

    def test_jacobi_on_the_huckel_chain(self):
        A = [[float(abs(i - j) == 1) for j in range(7)] for i in range(7)]
        values, vectors = eigen.jacobi(A)
        self.assert_close(values, [2 * cos(k * pi / 8) for k in range(1, 8)], 1e-13)
        self.assert_eigenpairs(A, values, vectors)

    def test_leading_pairs_agree_with_whole_matrix_jacobi(self):
        A = generate_gram_matrix(40, 60)
        values, vectors = eigen.find_leading_eigenpairs(A, 3)
        all_values, all_vectors = eigen.jacobi(A)
        self.assert_close(values, all_values[:3])
        self.assert_close(
            list(map(eigen.normalize_sign, vectors)),
            list(map(eigen.normalize_sign, all_vectors[:3])),
            1e-7,
        )

    def test_repeated_eigenvalues_are_all_found(self):
        A = generate_symmetric_matrix(
            [5.0, 5.0, 5.0, 2.0] + [1.0 / k for k in range(1, 36)] + [-9.0]
        )
        values, vectors = eigen.find_leading_eigenpairs(A, 4)
        self.assert_close(values, [5.0, 5.0, 5.0, 2.0])
        self.assert_eigenpairs(A, values, vectors)

    def test_low_rank_and_zero_matrices(self):
        for A in (generate_gram_matrix(40, 1), [[0.0] * 40] * 40):
            values, vectors = eigen.find_leading_eigenpairs(A, 3)
            self.assert_close(values[1:], [0.0, 0.0])
            self.assert_eigenpairs(A, values, vectors)

    def test_no_answer_is_returned_without_convergence(self):
        with mock.patch.multiple(subspace, MAX_RESTARTS=1, LANCZOS_TOLERANCE=0.1):
            self.assert_raises_input_error(
                "did not converge", eigen.find_leading_eigenpairs, generate_gram_matrix(60, 90), 2
            )
        with mock.patch.object(rotations, "MAX_SWEEPS", 1):
            self.assert_raises_input_error(
                "did not converge", eigen.jacobi, generate_gram_matrix(10, 10)
            )


class TestLanczos(BaseTestCase):
    def test_one_run_solves_every_shift(self):
        A, (b,), shifts = (
            generate_gram_matrix(30, 10),
            generate_gaussian_rows(1, 30, 5),
            [1e-3, 1.0, 100.0],
        )
        for s, x in zip(
            shifts,
            shifted_systems.solve_shifted(linalg.create_linear_map(A), b, shifts, 1e-12),
            strict=True,
        ):
            self.assert_close(multiply_vector(linalg.add_to_diagonal(A, s), x), b, 1e-8)

    def test_a_zero_right_side(self):
        self.assert_close(
            shifted_systems.solve_shifted(list, [0.0, 0.0], [1.0], 1e-9), [[0.0, 0.0]]
        )

    def test_lowest_eigenpair(self):
        A = generate_symmetric_matrix([sqrt(k) - 3.0 for k in range(30)])
        value, v = lanczos.find_lowest_eigenpair(
            linalg.create_linear_map(A), generate_gaussian_rows(1, 30, 3)[0], 1e-9
        )
        self.assert_close([value, multiply_vector(A, v)], [-3.0, [-3.0 * x for x in v]], 1e-8)


class TestBanded(BaseTestCase):
    def setUp(self):
        rng, n = random.Random(0), 55
        starts = [min(i, s) for i, s in enumerate(sorted(rng.randrange(n - 5) for _ in range(n)))]
        A = generate_gram_matrix(n, 3)
        self.A = BandedMatrix(
            starts, [a[s:e] for a, s, e in zip(A, starts, compute_band_ends(starts), strict=True)]
        )
        self.dense = self.A.convert_to_dense()

    def test_product_and_inverse(self):
        (v,) = generate_gaussian_rows(1, 55, 2)
        self.assertEqual(self.dense, transpose(self.dense))
        self.assert_close(self.A.multiply_vector(v), multiply_vector(self.dense, v))
        x = self.A.create_shifted_inverse(100.0)(v)
        self.assert_close(
            [100.0 * a - b for a, b in zip(x, multiply_vector(self.dense, x), strict=True)], v
        )

    def test_signs_count_the_eigenvalues(self):
        values, _ = eigen.jacobi(self.dense)
        for sigma in (-2.0, 0.1, 3.0, 99.0):
            self.assertEqual(
                self.A.count_eigenvalues_above(sigma), sum(value > sigma for value in values)
            )
