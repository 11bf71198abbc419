import random
from dataclasses import replace
from itertools import product
from math import cos, exp, sin, sumprod

from support import BaseTestCase, generate_gaussian_rows

from chem_data import benzene
from demos.benzene import (
    EXTENDED_SHIFTS,
    TEACHER_SHIFTS,
    predict_source,
    restrict_to_grid,
    score_teachers,
)
from demos.benzene_domains import compute_invariants, split_by_energy, tabulate_distances
from demos.covariate_shift import fit_min_kernel
from energy_model import fit_regressor
from glassware.core.indexing import select_items
from glassware.learning.estimator import clone
from glassware.learning.kernels import compute_gram_matrix, create_kernel
from glassware.learning.ridge import (
    BATCH_ROW_COUNT,
    RidgeCV,
    build_normal_equations,
    solve_ridge_weights,
)
from glassware.learning.scaling import StandardScaler
from glassware.learning.splits import create_folds
from glassware.linalg import add_to_diagonal, dot, solve
from krr import (
    KRR,
    SHIFTS,
    NystromKRR,
    PseudoLabelKRR,
    compute_leave_one_out_errors,
    ridge_path,
    select_most_uncertain,
)

RBF = create_kernel("rbf", 0.2)


def generate_smooth_data(n, seed=0, noise=0.05):
    X, rng = generate_gaussian_rows(n, 3, seed), random.Random(seed + 99)
    return X, [sin(a) + b * cos(c) + rng.gauss(0, noise) for a, b, c in X]


class TestKRR(BaseTestCase):
    def test_two_points_by_hand(self):
        model = KRR(gamma=1.0, lam=0.25, center=False).fit([[0.0], [1.0]], [1.0, -1.0])
        alpha = 1.0 / (1.5 - exp(-1.0))
        self.assert_close(model.alpha_, [alpha, -alpha])
        self.assert_close(model.predict([[2.0]]), [alpha * (exp(-4.0) - exp(-1.0))])

    def test_the_median_heuristic(self):
        self.assert_close(KRR().fit([[0.0], [1.0], [3.0]], [0.0, 1.0, 2.0]).gamma_, 1 / (2 * 2**2))

    def test_duplicates_with_no_ridge_get_their_mean(self):
        model = KRR(lam=0.0).fit([[0.0], [0.0], [1.0]], [1.0, 3.0, 5.0])
        self.assert_close(model.predict([[0.0], [1.0]]), [2.0, 5.0])

    def test_the_zero_of_y_and_the_units_of_x_do_not_matter(self):
        (X, y), new = generate_smooth_data(40), generate_gaussian_rows(5, 3, 7)
        for model in (KRR(), NystromKRR(n_centres=15), PseudoLabelKRR(), RidgeCV()):
            expected = [value + 1000.0 for value in model.fit(X, y).predict(new)]
            model.fit([[1e-9 * v for v in x] for x in X], [value + 1000.0 for value in y])
            self.assert_close(model.predict([[1e-9 * v for v in x] for x in new]), expected, 1e-5)

    def test_row_order_does_not_matter(self):
        (X, y), new = generate_smooth_data(40), generate_gaussian_rows(5, 3, 7)
        self.assert_close(
            KRR().fit(X, y).predict(new), KRR().fit(X[::-1], y[::-1]).predict(new), 1e-7
        )

    def test_an_ill_conditioned_kernel_still_fits(self):
        X = [[i / 30] for i in range(31)]
        y = [sin(3 * x) for (x,) in X]
        for model in (KRR(gamma=0.5, lam=0.0), NystromKRR(gamma=0.5, lam=0.0)):
            self.assertLess(model.fit(X, y).rmse(X, y), 1e-4)

    def test_an_invalid_kernel_is_refused(self):
        for model in (KRR, NystromKRR, PseudoLabelKRR):
            self.assert_raises_input_error(
                "kernel", model(lambda x, z: -dot(x, z)).fit, *generate_smooth_data(20)
            )

    def test_the_limit(self):
        self.assert_raises_input_error(
            "NystromKRR", KRR().fit, [[float(i)] for i in range(5001)], [0.0] * 5001
        )

    def test_leave_one_out_equals_refitting(self):
        X, y = generate_smooth_data(12)
        models = [KRR(RBF, lam=0.1 / 11, center=False) for _ in X]
        errors = [
            y[i] - m.fit(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]).predict([X[i]])[0]
            for i, m in enumerate(models)
        ]
        self.assert_close(compute_leave_one_out_errors(compute_gram_matrix(RBF, X), y, 0.1), errors)

    def test_ridge_finds_a_plane(self):
        X = generate_gaussian_rows(40, 2)
        model = RidgeCV().fit(X, [3.0 * a - b + 7.0 for a, b in X])
        self.assert_close([model.coef_, model.intercept_], [3.0, -1.0, 7.0], 1e-6)

    def test_ridge_equals_a_direct_fit_on_standardised_features_of_any_scale(self):
        *X, y = generate_gaussian_rows(13, 12)
        model = RidgeCV().fit([[1e-170 * (x + 9) for x in row] for row in X], y)
        Z, mean = StandardScaler().fit_transform(X), sum(y) / len(y)
        (w,) = solve_ridge_weights(Z, y, [model.shift_])
        actual = model.predict([[1e-170 * (x + 9) for x in row] for row in X])
        self.assert_close(actual, [mean + sumprod(w, z) for z in Z])


class TestFastMethods(BaseTestCase):
    def test_the_lambda_path_agrees_with_cholesky(self):
        (X, y), new = generate_smooth_data(70), generate_gaussian_rows(10, 3, 7)
        fast, slow = (ridge_path(RBF, X, y, SHIFTS, solver) for solver in ("auto", "cholesky"))
        self.assert_close(fast.predict(new), slow.predict(new), 1e-6)

    def test_nystrom_with_every_centre_is_exact(self):
        (X, y), new = generate_smooth_data(40), generate_gaussian_rows(10, 3, 7)
        exact = KRR(lam=1e-3).fit(X, y).predict(new)
        self.assert_close(NystromKRR(lam=1e-3, n_centres=40).fit(X, y).predict(new), exact, 1e-7)

    def test_normal_equations_add_up_over_batches(self):
        F, y = generate_smooth_data(2 * BATCH_ROW_COUNT + 1)
        columns = list(zip(*F, strict=True))
        A, b = build_normal_equations(F, y)
        self.assert_close(A, [[dot(u, v) for v in columns] for u in columns])
        self.assert_close(b, [dot(u, y) for u in columns])

    def test_active_learning_follows_the_posterior_variance(self):
        known, pool = generate_gaussian_rows(10, 3), generate_gaussian_rows(20, 3, 1)
        for choice in select_most_uncertain(RBF, known[:], pool, 5, 1e-3):
            K = add_to_diagonal(compute_gram_matrix(RBF, known), 1e-3)
            rows = [[RBF(x, z) for z in known] for x in pool]
            variances = [1.0 - dot(k, solve(K, k)) for k in rows]
            self.assertEqual(choice, variances.index(max(variances)))
            known.append(pool[choice])

    def test_the_smoothed_random_walk_is_krr_with_the_min_kernel(self):
        rng, new = random.Random(0), [0.0, 0.001, 0.4, 1.0]
        x, y = sorted(rng.random() for _ in range(30)), [rng.gauss(0, 1) for _ in range(30)]
        model = KRR(lambda a, b: min(a[0], b[0]), lam=0.3 / 30, center=False).fit(
            [[v] for v in x], y
        )
        self.assert_close(
            fit_min_kernel([[v] for v in x], y, [0.3]).predict([[v] for v in new]),
            model.predict([[v] for v in new]),
        )


class TestPseudoLabels(BaseTestCase):
    def test_the_four_steps_written_out(self):
        (X, y), target, lams = (
            generate_smooth_data(60, noise=0.4),
            generate_gaussian_rows(20, 3, 5),
            [1e-6, 1e-4, 1e-2, 1.0],
        )
        (X1, y1), (X2, y2) = [
            (select_items(X, D), select_items(y, D)) for D in create_folds(60, 2, 0)
        ]
        labels = KRR(RBF, lam=0.1 / 30, center=False).fit(X2, y2).predict(target)
        risks = [KRR(RBF, lam=v, center=False).fit(X1, y1).rmse(target, labels) ** 2 for v in lams]
        model = PseudoLabelKRR(RBF, ps=0.1, lams=lams, center=False).fit(X, y, target)
        self.assert_close(model.risks_, risks, 1e-6)
        self.assertEqual(model.lam_, lams[risks.index(min(risks))])
        self.assert_close(model.rmse(target, labels) ** 2, min(risks), 1e-6)

    def test_a_shared_factorization_selects_and_fits_as_separate_ones_do(self):
        shifts, new, selected = (
            [1e-3, 1e-2, 1e-1, 1.0, 10.0],
            generate_gaussian_rows(20, 3, 5),
            set(),
        )
        for noise, target in product([0.0, 0.4, 2.0], [[], new]):
            X, y = generate_smooth_data(60, noise=noise)
            model, shift = fit_regressor(
                X, y, target, gamma=0.3, shifts=shifts, n_centres=60, seed=1
            )
            selector = PseudoLabelKRR("rbf", 0.3, None, [s / 30 for s in shifts], seed=1)
            self.assert_close(shift, selector.fit(X, y, target or None).shift_)
            self.assert_close(model.predict(new), clone(model).fit(X, y).predict(new), 1e-8)
            selected.add(shift)
        self.assertGreater(len(selected), 2)

    def test_the_benzene_shortcuts_agree_with_direct_predictions(self):
        domains = split_by_energy(compute_invariants(benzene(60)))
        expected = domains.select_candidates(TEACHER_SHIFTS, 0)
        extended = domains.select_candidates(TEACHER_SHIFTS, 0, EXTENDED_SHIFTS)
        tabulated = tabulate_distances(domains).select_candidates(TEACHER_SHIFTS, 0)
        for actual in (restrict_to_grid(extended), tabulated):
            self.assertEqual(actual.candidate_by_teacher, expected.candidate_by_teacher)
            self.assert_close(actual.predictions, expected.predictions, 1e-6)
        energies, predictions = predict_source(domains, extended, 0)
        rows = [domains.X[domains.E.index(energy)] for energy in energies]
        self.assert_close(predictions, extended.candidates.predict(rows), 1e-6)

    def test_target_labels_only_score(self):
        domains = split_by_energy(compute_invariants(benzene(150)))
        relabelled = replace(domains, E_target=[-5.0] * 59 + [0.0])
        selection, other = (d.select_candidates(TEACHER_SHIFTS, 0) for d in (domains, relabelled))
        self.assertEqual(replace(selection, candidates=None), replace(other, candidates=None))
        table = score_teachers(domains, selection)
        self.assertNotEqual(
            table["oracle"]["lam"], score_teachers(relabelled, other)["oracle"]["lam"]
        )
        for ps, row in zip(TEACHER_SHIFTS, table["rows"], strict=True):
            model = PseudoLabelKRR(ps=ps, center=False).fit(domains.X, domains.E, domains.X_target)
            self.assert_close(model.rmse(domains.X_target, domains.E_target), row["rmse"], 1e-6)
