import random
from collections import Counter
from dataclasses import replace
from math import inf, sqrt

from support import BaseTestCase, generate_gaussian_rows, generate_noisy_classes, import_or_skip

from chem_data import band_gaps, gap_table
from glassware import metrics
from glassware.baselines import LogisticRegression, MajorityClass
from glassware.core.indexing import select_items
from glassware.diagnostics import ApplicabilityDomain, variance_inflation
from glassware.evaluation import (
    compare,
    compare_with_chance,
    count_independent_samples,
    fit_scaled,
    run_trials,
    trials,
)
from glassware.forest import RandomForest
from glassware.learning.balancing import Oversampled
from glassware.learning.ridge import RidgeCV
from glassware.learning.splits import split_indices
from glassware.significance import compute_guessing_p_value, corrected_t_test, holm, t_tail
from glassware_cli.class_audit import detect_label_leakage
from krr import KRR
from perceptron import Perceptron, train_test_split


class TestSplits(BaseTestCase):
    def test_unequal_classes_are_tested_in_proportion(self):
        y = [0] * 70 + [1] * 20 + [2] * 10
        for seed in range(10):
            *_, y_test = train_test_split([[0.0]] * 100, y, seed=seed)
            self.assertEqual([y_test.count(k) for k in range(3)], [21, 6, 3])

    def test_sizes_and_proportions(self):
        X, y = gap_table(band_gaps())
        for seed in range(20):
            X_train, X_test, y_train, y_test = train_test_split(X, y, seed=seed)
            self.assertEqual((len(y_train), y_test.count(True), len(y_test)), (45, 10, 20))
            self.assertEqual(sorted(X_train + X_test), sorted(X))

    def test_a_rare_class_is_on_both_sides(self):
        y = ["a"] * 18 + ["b"] * 2
        for seed in range(30):
            for side in split_indices(y, seed=seed):
                self.assertEqual(Counter(select_items(y, side))["b"], 1)

    def test_the_seed_decides(self):
        self.assertEqual(split_indices([0, 1] * 20, seed=3), split_indices([0, 1] * 20, seed=3))
        self.assertNotEqual(split_indices([0, 1] * 20, seed=3), split_indices([0, 1] * 20, seed=4))

    def test_groups_stay_whole(self):
        rng = random.Random(0)
        for seed in range(30):
            y, groups = [0, 1] * 25, [rng.randrange(12) for _ in range(50)]
            train, test = split_indices(y, seed=seed, groups=groups)
            self.assertEqual(sorted(train + test), list(range(50)))
            self.assertFalse(set(select_items(groups, train)) & set(select_items(groups, test)))
            self.assert_close(len(test), 15, 6)

    def test_impossible_splits(self):
        self.assert_raises_input_error("one side empty", split_indices, [0, 1], 1.0)
        self.assert_raises_input_error(
            "one group", split_indices, [0, 1, 0, 1], groups=["a", "a", "a", "a"]
        )

    def test_scaling_sees_only_training_rows(self):
        X, y = generate_noisy_classes(30, 2)
        (trial,) = trials(Perceptron(), X, y, [0])
        self.assert_close(
            trial.model.scaler_.mean_,
            [sum(c) / 21 for c in zip(*select_items(X, trial.train), strict=True)],
        )


class TestTrials(BaseTestCase):
    def test_regressors_are_scored_and_compared(self):
        X = generate_gaussian_rows(60, 2)
        y = [a * a + 100.0 for a, _ in X]
        results = {
            "linear": trials(RidgeCV(), X, y, range(8)),
            "kernel": trials(KRR(), X, y, range(8)),
        }
        for trial in results["kernel"]:
            predicted = trial.model.predict(select_items(X, trial.test))
            self.assert_close(trial.rmse, metrics.rmse(select_items(y, trial.test), predicted))
            self.assertGreater(trial.score, 0.9)
        self.assertLess(compare(results, "linear")["kernel"], 0.05)

    def test_a_shared_split_gives_the_model_that_a_separate_fit_gives(self):
        X, y = generate_noisy_classes(40, 3)
        results = run_trials({"a": MajorityClass(), "b": Perceptron(n_epochs=5)}, X, y, [7])
        (trial,) = results["b"]
        X_train, y_train = select_items(X, trial.train), select_items(y, trial.train)
        expected = fit_scaled(Perceptron(n_epochs=5), X_train, y_train, 7)
        self.assertEqual(trial.model.decision_function(X), expected.decision_function(X))
        self.assertEqual(trial.predicted, expected.predict(select_items(X, trial.test)))

    def test_models_of_scikit_learn(self):
        linear, tree = import_or_skip("sklearn.linear_model"), import_or_skip("sklearn.tree")
        X, y = generate_noisy_classes(60, 3)
        ours = trials(LogisticRegression(), X, y, range(3))
        theirs = trials(linear.LogisticRegression(tol=1e-9), X, y, range(3))
        self.assertEqual(
            [(t.predicted, t.auc) for t in theirs], [(t.predicted, t.auc) for t in ours]
        )
        first, second = (trials(tree.ExtraTreeClassifier(), X, y, range(3)) for _ in range(2))
        self.assertEqual([t.predicted for t in first], [t.predicted for t in second])
        (trial,) = trials(linear.LinearRegression(), X, [a - 2 * b for a, b, _ in X], [0])
        self.assert_close([trial.rmse, trial.score], [0.0, 1.0])


class TestClassWeights(BaseTestCase):
    def create_rare_class(self, seed):
        y = [int(i < 12) for i in range(200)]
        rows = generate_gaussian_rows(200, 2, seed)
        return [[a + 1.5 * label, b] for (a, b), label in zip(rows, y, strict=True)], y

    def test_logistic_regression_agrees_with_scikit_learn(self):
        linear, data = import_or_skip("sklearn.linear_model"), self.create_rare_class(0)
        ours = LogisticRegression(balanced=True).fit(*data)
        theirs = linear.LogisticRegression(class_weight="balanced", tol=1e-10).fit(*data)
        self.assert_close([ours.coef_, ours.intercept_], [theirs.coef_, theirs.intercept_], 1e-5)

    def test_weights_raise_the_recall_of_a_rare_class(self):
        train, (X, y) = self.create_rare_class(0), self.create_rare_class(1)
        for plain, weighted in [
            (LogisticRegression(), LogisticRegression(balanced=True)),
            (LogisticRegression(), Oversampled(LogisticRegression())),
            (RandomForest(), RandomForest(balanced=True)),
        ]:
            before, after = (
                metrics.recall(y, model.fit(*train).predict(X), 1) for model in (plain, weighted)
            )
            self.assertGreater(after, before + 0.2, weighted)

    def test_oversampling_equalises_the_classes_and_is_saved(self):
        X, y = generate_gaussian_rows(12, 1), list("aaaaaaabbbcc")
        Oversampled(MajorityClass()).fit(X, y).save(self.get_temporary_path("m.json"))
        model = Oversampled.load(self.get_temporary_path("m.json"))
        self.assert_close(model.model_.shares_, [1 / 3] * 3)


class TestChance(BaseTestCase):
    def test_guessing_by_hand(self):
        deviation = sqrt(0.25 / 4 + 0.25 / 96) / 2
        self.assert_close(compute_guessing_p_value(1.644854 * deviation, [4, 96]), 0.05, 1e-6)

    def test_a_group_of_one_class_counts_once(self):
        self.assertEqual(count_independent_samples(list("aaabbab"), [0, 0, 1, 2, 2, 3, 3]), [3, 2])
        self.assertEqual(count_independent_samples(list("aaabbab"), None), [4, 3])

    def test_equal_scores_on_every_split_need_enough_samples(self):
        for active_count, is_significant in [(2, False), (30, True)]:
            y = [i < active_count for i in range(60)]
            results = trials(MajorityClass(), generate_gaussian_rows(60, 1), y, range(3))
            results = [replace(trial, balanced_accuracy=0.75) for trial in results]
            self.assertEqual(compare_with_chance({"m": results}, y)["m"] < 0.05, is_significant)

    def test_few_groups_limit_the_degrees_of_freedom(self):
        a, b = [0.6, 0.8] * 10, [0.5] * 20
        t = 0.2 / sqrt(0.2 / 19 * (1 / 20 + 3 / 7))
        self.assert_close(corrected_t_test(a, b, 70, 30, group_count=3), t_tail(t, 2))


class TestMetrics(BaseTestCase):
    def test_balanced_accuracy_and_its_chance_level(self):
        self.assert_close(metrics.balanced_accuracy(list("aaaab"), list("aaabb")), (3 / 4 + 1) / 2)
        self.assert_close(metrics.compute_chance_level(list("aaaab"), list("aaabb")), 1 / 2)
        # Class c is predicted but absent: the shares in a and b are 1 / 2 and 1.
        self.assert_close(metrics.compute_chance_level(list("aab"), list("acb")), 0.75 / 2)

    def test_the_tutorials_confusion_matrix(self):
        true, predicted = [0] * 10 + [1] * 10, [0] * 8 + [1] * 12
        self.assertEqual(metrics.confusion_matrix(true, predicted), [[8, 2], [0, 10]])
        actual = [metrics.precision(true, predicted, 1), metrics.recall(true, predicted, 1)]
        self.assert_close(
            [actual, metrics.mcc(true, predicted)], [10 / 12, 1.0, 80 / sqrt(12 * 10 * 10 * 8)]
        )

    def test_auc_counts_a_tie_as_half(self):
        self.assertEqual(metrics.auc([0, 0, 1, 1], [1.0, 2.0, 2.0, 3.0], 1), 3.5 / 4)

    def test_regression_scores(self):
        true, actual = [1.0, 2.0, 3.0], [1.0, 2.0, 6.0]
        scores = [
            f(true, actual) for f in (metrics.rmse, metrics.mae, metrics.r2, metrics.spearman)
        ]
        self.assert_close(scores, [sqrt(3.0), 1.0, -3.5, 1.0])


class TestSignificance(BaseTestCase):
    def test_printed_critical_values(self):
        for t, dof in [(12.706, 1), (4.303, 2), (2.571, 5), (2.228, 10), (2.093, 19)]:
            self.assert_close(t_tail(t, dof), 0.05, 1e-4)

    def test_the_correction_by_hand(self):
        p = corrected_t_test([0.9, 0.8, 1.0], [0.8, 0.6, 0.7], 45, 20)
        self.assert_close(p, t_tail(0.2 / (0.1 * sqrt(1 / 3 + 20 / 45)), 2))

    def test_holm_by_hand(self):
        self.assert_close(holm([0.04, 0.01, 0.03, 0.9]), [0.09, 0.04, 0.09, 0.9])


class TestDiagnostics(BaseTestCase):
    def test_variance_inflation(self):
        self.assert_close(
            variance_inflation(gap_table(band_gaps(), 4)[0]), [1.81, 2.36, 1.73, 1.22], 5e-3
        )
        factors = variance_inflation(
            [[a, b, a + b, c] for a, b, c in generate_gaussian_rows(30, 3)]
        )
        self.assertEqual([factor == inf for factor in factors], [True, True, True, False])

    def test_leverages_add_up_and_see_correlation(self):
        X = [[a, a + 0.1 * b] for a, b in generate_gaussian_rows(50, 2)]
        domain = ApplicabilityDomain().fit(X)
        self.assert_close(sum(domain.leverage(X)), 3.0, 1e-6)
        self.assertEqual(domain.contains([[1.0, 1.0], [1.0, -1.0]]), [True, False])

    def test_leaks(self):
        X, y = generate_noisy_classes(60, 2)
        self.assertFalse(detect_label_leakage([x[0] for x in X], y))
        self.assertTrue(
            detect_label_leakage([x[0] / 100 - label for x, label in zip(X, y, strict=True)], y)
        )
        self.assertTrue(detect_label_leakage([label + 2 * (i % 2) for i, label in enumerate(y)], y))
