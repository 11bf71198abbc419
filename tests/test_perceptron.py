"""The tutorial's own table of tests, and then the rest of the family."""

import copy
import random
from math import inf, nan
from statistics import fmean
from unittest import mock

from support import BaseTestCase, generate_gaussian_rows, generate_noisy_classes

from chem_data import band_gaps, gap_table
from demos.common import XOR
from glassware import baselines
from glassware.baselines import LogisticRegression, MajorityClass
from glassware.evaluation import trials
from glassware.forest import (
    RandomForest,
    find_best_binary_split,
    find_best_split,
    find_leaf_fractions,
    grow_tree,
)
from glassware.learning.estimator import select_rows, validate_rows
from glassware.linalg import transpose
from perceptron import (
    MAX_FMA_INPUT_COUNT,
    KernelPerceptron,
    MLPClassifier,
    OneVsOne,
    OneVsRest,
    Perceptron,
    PocketPerceptron,
    Scaled,
    SoftmaxClassifier,
    StandardScaler,
    compute_loss_and_deltas,
    compute_weighted_sums,
    count_errors,
    fit_perceptron,
    score,
    separability,
)

AND = XOR[0], [0, 0, 0, 1]


def create_all_classifiers():
    small = MLPClassifier(n_epochs=30)
    return [
        *[Perceptron(), PocketPerceptron(), KernelPerceptron(), SoftmaxClassifier(30), small],
        *[OneVsRest(small), OneVsOne(Perceptron()), Scaled(Perceptron())],
        *[LogisticRegression(), RandomForest(5), MajorityClass()],
    ]


def generate_blobs(n=20):
    centres = {"a": (0, 6), ("b", 1): (6, 0), None: (-6, -6)}
    y = list(centres) * n
    return [
        [a + c for a, c in zip(x, centres[k], strict=True)]
        for x, k in zip(generate_gaussian_rows(3 * n, 2), y, strict=True)
    ], y


class TestHandComputedUpdate(BaseTestCase):
    def test_a_score_of_zero_is_a_mistake(self):
        self.assertEqual(fit_perceptron([[2.0, 3.0]], [1.0]), ([2.0, 3.0], 1.0, [1, 0]))

    def test_two_updates_at_half_the_rate(self):
        model = Perceptron(0.5, 1, shuffle=False, track_updates=True).fit([[2, 3], [1, 1]], [1, 0])
        self.assertEqual(model.updates_, [([1.0, 1.5], 0.5), ([0.5, 1.0], 0.0)])

    def test_prediction_calls_zero_negative(self):
        model = Perceptron(0.5, 1, shuffle=False).fit([[2, 3], [1, 1]], ["yes", "no"])
        self.assertEqual(model.predict([[2, -1], [2, 0]]), ["no", "yes"])


class TestPerceptron(BaseTestCase):
    def test_the_bare_function_and_the_class_agree(self):
        X, y = generate_noisy_classes(40, 3)
        model = Perceptron(shuffle=False).fit(X, y)
        bare = fit_perceptron(X, [2.0 * label - 1.0 for label in y])
        self.assertEqual(bare, (model.coef_, model.intercept_, model.history_))

    def test_converges_within_novikoffs_bound(self):
        for seed in range(15):
            X, y = generate_noisy_classes(20, 3, seed, noise=0.0)
            model = Perceptron(n_epochs=10_000, seed=seed).fit(X, y)
            self.assertEqual((model.history_[-1], model.score(X, y)), (0, 1.0))
            self.assertLessEqual(sum(model.history_), separability(X, y).mistake_bound)

    def test_xor_fails(self):
        model = Perceptron().fit(*XOR)
        self.assertEqual(model.n_iter_, 100)
        self.assertLessEqual(model.score(*XOR), 0.75)

    def test_margins_are_distances_whatever_the_scale_of_the_weights(self):
        model = Perceptron().fit(*AND)
        for scale in (1.0, 7.0):
            model.coef_, model.intercept_ = [3.0 * scale, 4.0 * scale], -5.0 * scale
            self.assert_close(model.margin(*AND), [1.0, 0.2, 0.4, 0.4])

    def test_the_pocket_keeps_the_first_best_of_all_updates(self):
        for seed in range(8):
            X, y = generate_noisy_classes(50, 3, seed, noise=1.0)
            X = [[round(v) for v in x] for x in X] if seed % 2 else X  # with many exact ties
            model = PocketPerceptron(n_epochs=15, seed=seed, track_updates=True).fit(X, y)
            errors = [count_errors(w, b, X, y) for w, b in model.updates_]
            self.assertEqual(
                (model.coef_, model.intercept_), model.updates_[errors.index(min(errors))]
            )
            self.assertGreaterEqual(
                model.score(X, y), Perceptron(n_epochs=15, seed=seed).fit(X, y).score(X, y)
            )

    def test_means_over_fifty_splits_match_an_independent_implementation(self):
        X, y = gap_table(band_gaps())
        for model, expected in [(Perceptron(), 0.843), (PocketPerceptron(), 0.859)]:
            mean = fmean(t.accuracy for t in trials(model, X, y, range(50)))
            self.assert_close(mean, expected, 0.04)  # about 2.5 standard errors of the difference


class TestKernelPerceptron(BaseTestCase):
    def test_the_linear_kernel_is_the_plain_perceptron(self):
        X, y = generate_noisy_classes(30, 3)
        plain, dual = Perceptron().fit(X, y), KernelPerceptron("linear").fit(X, y)
        self.assertEqual(plain.history_, dual.history_)
        self.assert_close(plain.decision_function(X), dual.decision_function(X))

    def test_kernels_solve_xor(self):
        for kernel in (
            "rbf",
            "polynomial",
            "laplacian",
            "tanimoto",
            lambda x, z: float(list(x) == list(z)),
        ):
            self.assertEqual(KernelPerceptron(kernel).fit(*XOR).score(*XOR), 1.0)


class TestNetworks(BaseTestCase):
    def check_gradients(self, model, X, y):
        model.fit(X, y)
        _, gradients = model._compute_gradients(transpose(X), y)
        pairs = [
            (w, g)
            for W, G in zip(model.layers_, gradients, strict=True)
            for w, g in zip(W, G, strict=True)
        ]
        for w, g in pairs:
            for j, value in enumerate(w[:]):
                losses = []
                for w[j] in (value + 1e-6, value - 1e-6, value):  # noqa: B020
                    losses.append(model._compute_gradients(transpose(X), y)[0])
                self.assert_close((losses[0] - losses[1]) / 2e-6, g[j], 1e-4 * abs(g[j]) + 1e-9)
        return sum(len(w) for w, _ in pairs)

    def test_gradient_of_17_parameters(self):
        self.assertEqual(
            self.check_gradients(MLPClassifier(4, 3), *generate_noisy_classes(9, 2)), 17
        )

    def test_gradient_with_three_classes(self):
        for model in (MLPClassifier(3, 3), SoftmaxClassifier(3)):
            self.check_gradients(model, generate_gaussian_rows(9, 2), [0, 1, 2] * 3)

    def test_weighted_sums_match_their_definition_for_few_and_many_inputs(self):
        for input_count in (1, MAX_FMA_INPUT_COUNT, MAX_FMA_INPUT_COUNT + 1):
            layer = generate_gaussian_rows(3, input_count + 1)
            X = generate_gaussian_rows(7, input_count)
            expected = [[score(w, b, x) for x in X] for *w, b in layer]
            self.assert_close(list(map(list, compute_weighted_sums(layer, transpose(X)))), expected)

    def test_one_output_unit_is_the_softmax_of_zero_and_its_score(self):
        inputs, y = [[-800.0, -3.0, 0.0, 0.5, 40.0, 800.0]], [1, 0, 1, 1, 0, 1]
        loss, deltas = compute_loss_and_deltas([[1.0, 0.2]], inputs, y)
        expected = compute_loss_and_deltas([[0.0, 0.0], [1.0, 0.2]], inputs, y)
        self.assert_close([loss, deltas[0]], [expected[0], expected[1][1]])

    def test_xor_is_solved_for_twenty_seeds(self):
        self.assertEqual(
            [MLPClassifier(seed=s).fit(*XOR).score(*XOR) for s in range(20)], [1.0] * 20
        )

    def test_units_do_not_matter_and_probabilities_add_up(self):
        X, y = generate_blobs(5)
        other = [[a * 1e-19, 1000.0 + b] for a, b in X]
        p, q = (MLPClassifier(4, 40, batch_size=4).fit(Z, y).predict_proba(Z) for Z in (X, other))
        self.assert_close(p, q)
        self.assert_close(list(map(sum, p)), [1.0] * 15)


class TestEveryClassifier(BaseTestCase):
    def test_wrappers_take_any_model_and_any_labels(self):
        X, y = generate_blobs()
        for inner in (Perceptron(), KernelPerceptron(), MLPClassifier(4, 60), LogisticRegression()):
            for wrapper in (OneVsRest, OneVsOne):
                self.assertEqual(wrapper(inner).fit(X, y).predict(X), y)

    def test_fits_repeat_and_leave_input_and_the_global_generator_alone(self):
        X, y = generate_noisy_classes(25, 2)
        before = copy.deepcopy((X, y))
        for model in create_all_classifiers():
            state = random.getstate()
            first = model.fit(X, y).decision_function(X)
            self.assertEqual(random.getstate(), state)
            random.random()
            self.assertEqual(model.fit(X, y).decision_function(X), first)
        self.assertEqual((X, y), before)

    def test_nested_models_share_rows_that_are_copied_and_checked_once(self):
        X = [[1.0], [2.0]]
        rows = validate_rows(X)
        self.assertIsNot(rows[0], X[0])
        self.assertIs(validate_rows(rows), rows)
        self.assertIs(select_rows(rows, [1])[0], rows[1])
        self.assert_raises_input_error(r"X\[0\]\[0\] is nan", select_rows, [[nan], [1.0]], [0])

    def test_saving_keeps_every_digit(self):
        X, y = generate_noisy_classes(25, 2)
        for model in create_all_classifiers():
            model.fit(X, [("a", label) for label in y]).save(self.get_temporary_path("m.json"))
            loaded = type(model).load(self.get_temporary_path("m.json"))
            self.assertEqual(loaded.decision_function(X), model.decision_function(X))
            self.assertEqual(loaded.predict(X), model.predict(X))

    def test_bad_input_is_named(self):
        cases = [
            (r"X\[1\]\[0\] is nan", [[1.0], [nan]], [0, 1]),
            (r"X\[0\]\[0\] is inf", [[inf], [1.0]], [0, 1]),
            (r"X\[1\] has 2 values", [[1.0], [1.0, 2.0]], [0, 1]),
            (r"X\[0\]\[0\] is '1'", [["1"], [2.0]], [0, 1]),
            ("not a row", [1.0, 2.0], [0, 1]),
            ("only one class", [[1.0], [2.0]], [1, 1]),
            (r"y\[1\] is nan", [[1.0], [2.0]], [1, nan]),
            ("1 labels for 2", [[1.0], [2.0]], [1]),
            ("no rows", [], []),
        ]
        for model in create_all_classifiers():
            self.assert_raises_input_error("call fit first", model.predict, [[1.0]])
            for pattern, X, y in cases:
                self.assert_raises_input_error(pattern, model.fit, X, y)
            self.assert_raises_input_error(
                "X has 3 features, but .* is expecting 2", model.fit(*AND).predict, [[1, 2, 3]]
            )

    def test_bad_settings_are_named(self):
        self.assert_raises_input_error("OneVsRest", Perceptron().fit, *generate_blobs())
        self.assert_raises_input_error("learning_rate", Perceptron(-1).fit, *AND)
        self.assert_raises_input_error("n_epochs", Perceptron(n_epochs=0).fit, *AND)
        self.assert_raises_input_error("kernel must be one of", KernelPerceptron("gauss").fit, *AND)
        self.assert_raises_input_error("no parameter", Perceptron().set_params, rate=1)


class TestBaselines(BaseTestCase):
    def test_majority(self):
        X, y = gap_table(band_gaps())
        self.assertEqual(MajorityClass().fit(X, y).score(X, y), 33 / 65)

    def test_logistic_regression_is_at_a_stationary_point(self):
        X, y = generate_noisy_classes(60, 3)
        X = [x + [2 * x[0]] for x in X]  # exactly collinear
        model = LogisticRegression().fit(X, y)
        residuals = [label - p for label, (_, p) in zip(y, model.predict_proba(X), strict=True)]
        gradient = [
            sum(r * v for r, v in zip(residuals, column, strict=True))
            for column in zip(*X, strict=True)
        ]
        self.assert_close([gradient, sum(residuals)], [model.coef_, 0.0], 1e-7)

    def test_updated_hessians_reach_the_minimum_of_newtons_method(self):
        X, y = generate_noisy_classes(90, 20)
        for penalty in (1.0, 1e-6):  # with the second, the weights grow until the classes separate
            with mock.patch.object(baselines, "count_steps_per_hessian", return_value=1):
                expected = LogisticRegression(penalty).fit(X, y).predict_proba(X)
            self.assert_close(
                LogisticRegression(penalty).fit(X, y).predict_proba(X), expected, 1e-6
            )

    def test_an_offset_in_the_features_changes_no_probability(self):
        X, y = generate_noisy_classes(60, 10)
        shifted = [[x_j + 10.0**j / 10 for j, x_j in enumerate(x)] for x in X]
        expected = LogisticRegression().fit(X, y).predict_proba(X)
        actual = LogisticRegression().fit(shifted, y).predict_proba(shifted)
        self.assert_close(actual, expected, 1e-6)

    def test_the_hessian_update_by_hand(self):
        H = baselines.update_hessian([[2.0, 0.0], [0.0, 3.0]], s=[1.0, 0.0], y=[4.0, 2.0])
        self.assertEqual(H, [[4.0, 2.0], [2.0, 4.0]])

    def test_best_split_by_hand(self):
        x, y, rows = [1.0, 2.0, 3.0, 4.0, 5.0], [0, 0, 1, 0, 1], [0, 1, 2, 3, 4]
        for find_split in (find_best_split, find_best_binary_split):
            # n (sum_k n_k^2 / n over both sides, minus the same for the whole)
            expected = [5 * (4 / 2 + 5 / 3) - 13, 1]
            self.assert_close(find_split(x, y, [1] * 5, rows, [3, 2]), expected)
            expected = [8 * (26 / 6 + 4 / 2) - 34, 3]
            self.assert_close(find_split(x, y, [1, 1, 1, 3, 2], rows, [5, 3]), expected)
            self.assertEqual(find_split([1.0] * 5, y, [1] * 5, rows, [3, 2])[0], -1.0)

    def test_the_best_split_matches_a_search_by_ginis_definition(self):
        def compute_impurity(rows):
            totals = [sum(weights[i] for i in rows if y[i] == k) for k in range(class_count)]
            return sum(totals) * (1.0 - sum((t / sum(totals)) ** 2 for t in totals))

        rng, rows = random.Random(0), list(range(25))
        for class_count in [2, 3, 5] * 10:
            x = sorted(float(rng.randrange(12)) for _ in rows)
            y, weights = rng.choices(range(class_count), k=25), rng.choices([1.0, 2.0, 5.0], k=25)
            counts = [sum(weights[i] for i in rows if y[i] == k) for k in range(class_count)]
            impurities = {
                i: compute_impurity(rows[: i + 1]) + compute_impurity(rows[i + 1 :])
                for i in rows[:-1]
                if x[i] < x[i + 1]
            }
            for find_split in (
                find_best_split,
                find_best_binary_split if class_count == 2 else find_best_split,
            ):
                gain, last_row = find_split(x, y, weights, rows, counts)
                self.assert_close(impurities[last_row], min(impurities.values()))
                self.assert_close(gain / sum(counts), compute_impurity(rows) - impurities[last_row])

    def test_a_tree_fits_every_row_past_constant_features_and_adjacent_floats(self):
        X = [[7.0, 7.0, 7.0, 1.0 + k * 2.0**-52] for k in range(9)]
        for class_count in (2, 3):
            y = [k % class_count for k in range(9)]
            tree = grow_tree(transpose(X), y, class_count, [1.0] * 9, random.Random(0))
            self.assertEqual([find_leaf_fractions(tree, x).index(1.0) for x in X], y)

    def test_the_forest_learns_a_disc(self):
        X = generate_gaussian_rows(400, 2)
        y = [a * a + b * b < 1.4 for a, b in X]
        self.assertGreater(RandomForest().fit(X[:300], y[:300]).score(X[300:], y[300:]), 0.88)


class TestScaling(BaseTestCase):
    def test_round_trip_and_odd_columns(self):
        X = [[0.1, a * 1e-19, 5.0 + b] for a, b in generate_gaussian_rows(30, 2)]
        scaler = StandardScaler().fit(X)
        constant, tiny, _ = zip(*scaler.transform(X), strict=True)
        self.assertEqual(set(constant), {0.0})
        self.assert_close([fmean(tiny), fmean(z * z for z in tiny)], [0.0, 1.0])
        self.assert_close(scaler.inverse_transform(scaler.transform(X)), X, 1e-14)

    def test_the_boundary_in_original_units_gives_the_same_scores(self):
        X, y = gap_table(band_gaps())
        model = Scaled(Perceptron()).fit(X, y)
        w, b = model.boundary()
        self.assert_close([w[0] * x[0] + w[1] * x[1] + b for x in X], model.decision_function(X))
