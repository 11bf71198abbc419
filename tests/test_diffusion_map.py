import copy
import random
from math import cos, dist, exp, log, pi, sin, sqrt
from unittest import mock

from support import BaseTestCase, generate_gaussian_rows, generate_swiss_roll, multiply_matrices

from demos.spiral import (
    compute_walk_powers,
    create_spiral,
    embed_by_kullback_leibler,
    score_ordering,
)
from diffusion_map import MDS, PCA, DiffusionMap, gaussian_kernel, random_walk, slowest_modes
from glassware.core.indexing import select_items
from glassware.eigen import normalize_sign
from glassware.manifold import graph, landmarks
from glassware.metrics import compute_correlation, spearman


def get_first_column(embedding):
    return [row[0] for row in embedding]


def generate_blobs(centres, n=20):
    points = generate_gaussian_rows(n * len(centres), 2)
    return [[a + centres[i // n], b] for i, (a, b) in enumerate(points)]


def compute_reference_walk(X, width, alpha):
    K = [[exp(-(dist(x, z) ** 2) / width) for z in X] for x in X]
    q = list(map(sum, K))
    K = [
        [k / (q_i * q_j) ** alpha for k, q_j in zip(row, q, strict=True)]
        for row, q_i in zip(K, q, strict=True)
    ]
    total = sum(map(sum, K))
    return [[k / sum(row) for k in row] for row in K], [sum(row) / total for row in K]


class TestSpectrum(BaseTestCase):
    def test_the_spiral(self):
        model = DiffusionMap(5, 0.01).fit(create_spiral())
        expected = [1, 0.9997523582, 0.9987083269, 0.9968811692, 0.9942775721, 0.9909023258]
        self.assert_close(model.eigenvalues_, expected, 1e-9)
        self.assert_close(score_ordering(create_spiral(), model.embedding_), 0.998915, 1e-6)

    def test_cluster_counts_of_the_spiral(self):
        widths = 1e-7, 1e-5, 1e-4, 1e-3, 0.01, 0.1
        counts = [DiffusionMap(0, width).fit(create_spiral()).count_clusters() for width in widths]
        self.assertEqual(counts, [300, 268, 183, 10, 4, 1])

    def test_coordinates_are_eigenvectors_of_the_textbook_walk(self):
        X = generate_gaussian_rows(45, 2)
        for alpha in (0.0, 0.5, 1.0):
            P, _ = compute_reference_walk(X, 0.7, alpha)
            model = DiffusionMap(3, 0.7, alpha=alpha).fit(X)
            scaled = [
                [v * y for v, y in zip(model.eigenvalues_[1:], row, strict=True)]
                for row in model.embedding_
            ]
            self.assert_close(multiply_matrices(P, model.embedding_), scaled, 1e-8)

    def test_the_fast_solver_agrees_with_whole_matrix_jacobi(self):
        for width in (0.02, 1.0):
            fast, whole = (
                DiffusionMap(3, width, solver=s).fit(create_spiral(50)) for s in ("auto", "jacobi")
            )
            self.assert_close(
                [fast.eigenvalues_, fast.embedding_], [whole.eigenvalues_, whole.embedding_], 1e-7
            )

    def test_the_textbook_functions_by_hand(self):
        K = gaussian_kernel([[0.0], [1.0]], 1.0)
        P, stationary = random_walk(K, [1.0, 1.0])
        k = exp(-1.0)
        self.assert_close(
            [P, stationary], [1 / (1 + k), k / (1 + k), k / (1 + k), 1 / (1 + k), 0.5, 0.5]
        )
        self.assert_close(
            slowest_modes(P, stationary, 2), [1.0, (1 - k) / (1 + k), 1.0, 1.0, 1.0, -1.0]
        )

    def test_both_solvers_agree_with_weights_and_a_disconnected_graph(self):
        X = generate_blobs([0, 500], 8) + generate_blobs([0], 3)
        for alpha in (0.0, 0.7):
            with self.assertWarnsRegex(UserWarning, "2 pieces"):
                fast, dense = (
                    DiffusionMap(3, 2.0, alpha=alpha, solver=s).fit(X) for s in ("auto", "jacobi")
                )
            self.assert_close(
                [fast.eigenvalues_, fast.embedding_], [dense.eigenvalues_, dense.embedding_], 1e-7
            )

    def test_a_circle_has_double_eigenvalues(self):
        small, large = (
            [[cos(2 * pi * k / n), sin(2 * pi * k / n)] for k in range(n)] for n in (8, 90)
        )
        self.assert_close(
            DiffusionMap(2, 1.0).fit(small).eigenvalues_, [1, 0.69785758, 0.69785758], 1e-8
        )
        values = DiffusionMap(4, 0.01).fit(large).eigenvalues_
        self.assert_close(values[1::2], values[2::2], 1e-12)

    def test_all_coordinates_give_the_diffusion_distance(self):
        X = generate_gaussian_rows(12, 2)
        P, pi_ = compute_reference_walk(X, 1.0, 0.5)
        rows = [
            [p / s**0.5 for p, s in zip(row, pi_, strict=True)]
            for row in multiply_matrices(multiply_matrices(P, P), P)
        ]
        model = DiffusionMap(11, 1.0, t=3, alpha=0.5).fit(X)
        expected = [[dist(p, q) for p in rows] for q in rows]
        self.assert_close(
            [[dist(a, b) for a in model.embedding_] for b in model.embedding_], expected
        )
        self.assert_close(model.diffusion_distances(X), expected)

    def test_squaring_the_symmetric_walk_gives_powers_of_the_walk(self):
        model = DiffusionMap(1, 1.0, t=8).fit(generate_gaussian_rows(15, 2))
        P, stationary = compute_reference_walk(model.points_, 1.0, 0.0)
        first, eighth, *_ = compute_walk_powers(P, stationary)
        self.assert_close([first, eighth], [P, model.transitions(model.points_)])

    def test_transform_returns_the_training_coordinates(self):
        X = create_spiral(120)
        model = DiffusionMap(3, t=2, alpha=1.0).fit(X)
        self.assert_close(model.transform(X), model.embedding_, 1e-8)
        self.assert_close(model.transform([[1e6, 0.0, 1e6]]), model.transform([[1e7, 0.0, 1e7]]))


class TestInput(BaseTestCase):
    def test_row_order_changes_nothing_and_input_is_left_alone(self):
        X, order = generate_gaussian_rows(60, 3), random.Random(1).sample(range(60), 60)
        before = copy.deepcopy(X)
        expected = select_items(DiffusionMap().fit_transform(X), order)
        self.assertEqual(
            (DiffusionMap().fit_transform(select_items(X, order)), X), (expected, before)
        )

    def test_duplicates_are_weights(self):
        X = generate_gaussian_rows(20, 2)
        repeated = DiffusionMap(2, 1.0).fit(X + X[:5] + X[:5])
        weighted = DiffusionMap(2, 1.0).fit(
            X + [[9.0, 9.0]], sample_weight=[3] * 5 + [1] * 15 + [0]
        )
        self.assertEqual(repeated.embedding_[:5], repeated.embedding_[25:])
        self.assert_close(repeated.embedding_[:20], weighted.embedding_[:20])
        moved = multiply_matrices(
            compute_reference_walk(X + X[:5] + X[:5], 1.0, 0.0)[0], repeated.embedding_
        )
        self.assert_close(
            get_first_column(moved),
            [repeated.eigenvalues_[1] * y for y in get_first_column(repeated.embedding_)],
        )

    def test_identical_rows(self):
        model = DiffusionMap().fit([[1.0, 2.0]] * 4)
        self.assertEqual(
            (model.eigenvalues_, model.embedding_), ([1.0, 0.0, 0.0], [[0.0, 0.0]] * 4)
        )

    def test_any_distance(self):
        X = generate_gaussian_rows(30, 2)
        doubled = DiffusionMap(2, 4.0, distance=lambda x, z: 2 * dist(x, z)).fit(X)
        self.assert_close(doubled.embedding_, DiffusionMap(2, 1.0).fit_transform(X))
        padded = DiffusionMap().fit([x + [0.0] * 50 for x in X + X[:3]])  # long rows use a table
        self.assert_close(padded.embedding_, DiffusionMap().fit_transform(X + X[:3]))
        self.assert_raises_input_error(
            "a distance must", DiffusionMap(distance=lambda x, z: -1.0).fit, X
        )

    def test_saving(self):
        model, new = (
            DiffusionMap().fit(generate_gaussian_rows(30, 2)),
            generate_gaussian_rows(3, 2, 1),
        )
        model.save(self.get_temporary_path("map.json"))
        self.assertEqual(
            DiffusionMap.load(self.get_temporary_path("map.json")).transform(new),
            model.transform(new),
        )

    def test_bad_settings_and_limits(self):
        for name, value in {
            "width": 0,
            "t": 0.5,
            "alpha": 2,
            "solver": "x",
            "n_components": 9,
        }.items():
            self.assert_raises_input_error(
                name[-5:], DiffusionMap(**{name: value}).fit, generate_gaussian_rows(5, 2)
            )
        self.assert_raises_input_error(
            "sample_weight", DiffusionMap().fit, generate_gaussian_rows(3, 2), None, [1, -1, 1]
        )
        self.assert_raises_input_error("limit of 50000", DiffusionMap().fit, [[0.0]] * 50_001)
        self.assert_raises_input_error("call fit first", DiffusionMap().transform, [[0.0]])


class TestClusters(BaseTestCase):
    def test_far_clusters_are_reported(self):
        with self.assertWarnsRegex(UserWarning, "3 pieces"):
            model = DiffusionMap(3).fit(generate_blobs([0, 500, 1000]))
        self.assertEqual(model.pieces_, [0] * 20 + [1] * 20 + [2] * 20)
        self.assertEqual([value == 1.0 for value in model.eigenvalues_], [True, True, True, False])
        self.assertEqual(len({(round(a, 9), round(b, 9)) for a, b, _ in model.embedding_}), 3)

    def test_a_width_at_which_nothing_connects_is_reported(self):
        with self.assertWarnsRegex(UserWarning, "30 pieces"):
            model = DiffusionMap(2, 1e-9).fit(generate_gaussian_rows(30, 2))
        self.assertEqual(sorted(model.cluster_labels()), list(range(30)))

    def test_weakly_joined_clusters(self):
        model = DiffusionMap(4, 2.0).fit(generate_blobs([0, 9, 18]))
        self.assertEqual((model.n_pieces_, model.count_clusters(), model.count_by_gap()), (1, 3, 3))
        labels = model.cluster_labels()
        self.assertEqual(sorted(labels[::20]), [0, 1, 2])
        self.assertEqual(labels, [label for label in labels[::20] for _ in range(20)])

    def test_a_smooth_curve_has_no_gap(self):
        self.assertEqual(DiffusionMap(6).fit(create_spiral()).count_by_gap(), 1)


class TestAutomaticWidth(BaseTestCase):
    def test_the_spiral_at_any_scale_and_with_duplicates(self):
        for scale in (1e-6, 1.0, 1e6):
            X = [[scale * v for v in x] for x in create_spiral() + create_spiral()[::3]]
            self.assertGreater(score_ordering(X, DiffusionMap().fit_transform(X)), 0.99)

    def test_a_swiss_roll_with_duplicates_and_an_outlier(self):
        X, turns = generate_swiss_roll(1000, 21)
        model = DiffusionMap(1).fit(X + X[:200] + [[300.0, 0.0, 0.0]])
        self.assertGreater(abs(spearman(get_first_column(model.embedding_[:1000]), turns)), 0.99)
        self.assertIn(1200, model.outliers_)

    def test_an_outlier_changes_nothing(self):
        clean = DiffusionMap().fit(create_spiral())
        for outlier in ([-50.0, 0.0, 0.0], [0.0, 0.0, 1.5]):
            model = DiffusionMap().fit(create_spiral() + [outlier])
            self.assertEqual((model.outliers_, model.width_), ([300], clean.width_))
            self.assert_close(model.embedding_[:300], clean.embedding_, 1e-6)

    def test_many_dimensions(self):
        X = [[2.5 * x[0], *x[1:]] for x in generate_gaussian_rows(150, 12)]
        self.assertGreater(
            abs(spearman(get_first_column(DiffusionMap().fit_transform(X)), get_first_column(X))),
            0.97,
        )

    def test_landmarks_stay_close_to_the_dense_answer(self):
        X = [[3.0 * a, b] for a, b in generate_gaussian_rows(300, 2)]
        dense = DiffusionMap(1, 4.0).fit(X)
        for limit in [{"MAX_EXACT_POINTS": 200}, {"MAX_FACTORIZATION_COST": 1e6}]:
            with (
                mock.patch.multiple(graph, **limit),
                mock.patch.object(landmarks, "LANDMARK_COUNT", 100),
            ):
                model = DiffusionMap(1, 4.0).fit(X)
            self.assertEqual((dense.uses_landmarks_, model.uses_landmarks_), (False, True))
            self.assertGreater(
                abs(
                    compute_correlation(
                        get_first_column(model.embedding_), get_first_column(dense.embedding_)
                    )
                ),
                0.98,
            )

    def test_rows_beside_the_landmarks_get_the_coordinates_of_new_rows(self):
        X = generate_gaussian_rows(200, 3) + [[40.0, 0.0, 0.0]]
        with (
            mock.patch.object(graph, "MAX_EXACT_POINTS", 100),
            mock.patch.object(landmarks, "LANDMARK_COUNT", 80),
        ):
            model = DiffusionMap().fit(X)
        self.assertTrue(model.uses_landmarks_)
        self.assertIn(200, model.outliers_)
        self.assert_close(model.embedding_, model.transform(X), 1e-8)


class TestLinearMethods(BaseTestCase):
    def test_pca_by_hand(self):
        model = PCA().fit([[4.0, 5.0], [-2.0, -3.0], [1.8, 0.4], [0.2, 1.6]])
        self.assert_close([model.eigenvalues_, model.components_], [12.5, 0.5, 0.6, 0.8, 0.8, -0.6])

    def test_mds_keeps_the_distances_of_a_flat_cloud(self):
        X = generate_gaussian_rows(40, 2)
        Y = MDS().fit_transform(X)
        self.assert_close([dist(y, z) for y in Y for z in Y], [dist(x, z) for x in X for z in X])

    def test_euclidean_mds_agrees_with_the_matrix_of_distances(self):
        X = generate_gaussian_rows(30, 5)
        fast, textbook = MDS(3).fit(X), MDS(3, dist).fit(X)
        self.assert_close(
            [fast.eigenvalues_, fast.embedding_], [textbook.eigenvalues_, textbook.embedding_], 1e-7
        )

    def test_the_kullback_leibler_embedding_is_mds_of_that_distance(self):
        def measure_divergence(p, q):
            return sqrt(sum((a - b) * log(a / b) for a, b in zip(p, q, strict=True)))

        P, _ = compute_reference_walk(generate_gaussian_rows(25, 2), 4.0, 0.0)
        self.assert_close(
            normalize_sign(get_first_column(embed_by_kullback_leibler(P))),
            MDS(1, measure_divergence).fit_transform(P),
            1e-8,
        )

    def test_both_fail_on_the_spiral(self):
        self.assert_close(
            [
                score_ordering(create_spiral(), m.fit_transform(create_spiral()))
                for m in (PCA(), MDS())
            ],
            [0.218808] * 2,
            1e-6,
        )
