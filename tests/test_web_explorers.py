"""The numbers of the site's explorers, and the lessons that their pages state."""

import random
from math import sqrt
from statistics import fmean

from krr import KRR
from tests.support import BaseTestCase
from web.python.glassware_web.explorers import (
    kernel_fit,
    perceptron_steps,
    spiral_width,
    teacher_ridge,
)


class PerceptronStepsTest(BaseTestCase):
    def test_the_steps_are_those_of_the_hand_calculation_in_chapter_2(self):
        X, y = [[2.1, 2.5], [0.4, 4.0]], [1, -1]
        states = [perceptron_steps.compute_state(X, y, count) for count in range(5)]
        self.assert_close(
            [[*state["weights"]["w"], state["weights"]["b"]] for state in states],
            [[0, 0, 0], [2.1, 2.5, 1], [1.7, -1.5, 0], [3.8, 1.0, 1], [3.4, -3.0, 0]],
        )
        self.assertEqual([state["epoch"] for state in states], [0, 1, 1, 2, 2])
        self.assertEqual([state["updated_index"] for state in states], [None, 0, 1, 0, 1])
        self.assertEqual([state["mistake_indices"] for state in states[:3]], [[0, 1], [1], [0]])

    def test_each_update_is_of_a_mistake_and_novikoffs_bound_holds(self):
        rng, bounds = random.Random(0), []
        grid = [[i / 4, j / 4] for i in range(-12, 13) for j in range(-12, 13)]
        for _ in range(20):
            X, y = rng.sample(grid, 5), [1, -1, 1, -1, 1]
            states = [perceptron_steps.compute_state(X, y, count) for count in (0, 1, 2, 10**15)]
            for before, after in zip(states[:2], states[1:3], strict=True):
                if after["update_count"] > before["update_count"]:
                    self.assertIn(after["updated_index"], before["mistake_indices"])
            final = states[-1]
            bounds.append(final["mistake_bound"])
            if final["mistake_bound"] is None:
                self.assertTrue(final["mistake_indices"])
            else:
                self.assertLessEqual(final["update_count"], final["mistake_bound"])
        self.assertTrue(any(bounds) and None in bounds)


class KernelFitTest(BaseTestCase):
    def test_the_errors_equal_those_of_explicit_fits(self):
        fit = kernel_fit.compute_fit(gamma=3.0, lam=1e-3, seed=1)
        X, y, n = [[x] for x in fit["lengths"]], fit["energies"], len(fit["lengths"])
        self.assert_close(fit["training_rmse"], KRR("rbf", 3.0, 1e-3).fit(X, y).rmse(X, y))
        centred, squared_errors = [value - fmean(y) for value in y], []
        for i in range(n):
            model = KRR("rbf", 3.0, 1e-3 * n / (n - 1), center=False)
            model.fit(X[:i] + X[i + 1 :], centred[:i] + centred[i + 1 :])
            squared_errors.append((model.predict([X[i]])[0] - centred[i]) ** 2)
        self.assert_close(fit["leave_one_out_rmse"], sqrt(fmean(squared_errors)))

    def test_leave_one_out_chooses_a_better_lambda_than_the_training_error(self):
        chosen, least = [], []
        for seed in range(10):
            fit = kernel_fit.compute_fit(gamma=10.0, lam=1e-8, seed=seed)
            errors = fit["errors"]
            self.assertEqual(errors["training"], sorted(errors["training"]))
            _, lam = min(zip(errors["leave_one_out"], errors["lambdas"], strict=True))
            chosen.append(kernel_fit.compute_fit(10.0, lam, seed)["true_rmse"])
            least.append(fit["true_rmse"])
        self.assertLess(fmean(chosen), fmean(least) / 2)

    def test_the_extreme_settings_have_finite_errors(self):
        for gamma in (0.01, 1000.0):
            for lam in (1e-8, 10.0):
                self.assertLess(kernel_fit.compute_fit(gamma, lam, 0)["true_rmse"], 2.0)


class TeacherRidgeTest(BaseTestCase):
    shifts = [10.0 ** (k / 3) for k in range(-6, 7)]

    def test_noise_harms_the_choice_less_than_bias_on_the_pages_seeds_and_on_others(self):
        other_trials = [teacher_ridge.run_trial(seed, self.shifts) for seed in range(100, 120)]
        shown = teacher_ridge.compute_view(self.shifts, 0, 20, 0)["risks"]
        for risks in (shown, teacher_ridge.average_risks(other_trials)):
            teacher, chosen = risks["teacher"], risks["chosen"]
            biased_index = next(k for k, risk in enumerate(teacher) if risk > teacher[0])
            self.assertLess(chosen[0], teacher[0] / 3)
            self.assertGreater(chosen[biased_index], 3 * chosen[0])
            self.assertLessEqual(risks["oracle"], min(*chosen, risks["source_validation"]))

    def test_the_most_biased_teacher_chooses_a_candidate_that_shares_its_error(self):
        view = teacher_ridge.compute_view(self.shifts, len(self.shifts) - 1, 20, 3)
        self.assert_close(view["chosen_curve"], view["teacher_curve"], 0.2)
        self.assertGreater(view["chosen_curve"][100] - view["true_curve"][100], 0.3)


class SpiralWidthTest(BaseTestCase):
    def test_the_slider_passes_from_pieces_through_the_curve_to_a_projection(self):
        maps = {k: spiral_width.compute_map(10.0 ** (k / 8)) for k in range(-28, 1)}
        self.assertGreater(maps[-28]["piece_count"], 10)
        for k in range(-20, -13):
            self.assertGreater(maps[k]["spearman"], 0.99)
        self.assert_close(maps[0]["spearman"], maps[0]["pca_spearman"], 0.05)
        for result in maps.values():
            self.assert_close(sum(result["step_probabilities"]), 1.0)

    def test_a_walker_at_a_small_width_steps_along_the_curve(self):
        result = spiral_width.compute_map(0.01)
        index = result["walker_index"]
        self.assertGreater(sum(result["step_probabilities"][index - 2 : index + 3]), 0.99)
