"""Fits on forces: the variables, the kernel, the solvers, and the physics of the result."""

import random
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import combinations
from math import cos, dist, exp, sin, sqrt
from statistics import fmean
from unittest import mock

from support import BaseTestCase, flatten, generate_gaussian_rows

import force_model
from demos.invariants import rotate_positions
from glassware.core.errors import ConvergenceError
from glassware.core.indexing import select_items
from glassware.dft_data import load_acetylacetone, load_ethanol
from glassware.geometry import find_trajectory_bonds, list_angles, list_torsions
from glassware.geometry.variables import compute_variable
from glassware.linalg import cholesky, multiply_vector, solve_factored
from glassware.linalg.conjugate_gradients import solve_by_partial_cholesky
from glassware.metrics import mae
from glassware.symmetry import find_atom_permutations
from glassware.symmetry.variables import InternalVariables
from glassware.xyz import Frame
from potential import FitWarning, Potential

WATER = ["O", "H", "H"], [[0.0, 0.0, 0.0], [0.96, 0.0, 0.0], [-0.24, 0.93, 0.0]]
METHANOL = (
    ["C", "O", "H", "H", "H", "H"],
    [
        [-0.05, 0.66, 0.0],
        [-0.05, -0.76, 0.0],
        [-1.09, 0.98, 0.0],
        [0.44, 1.08, 0.89],
        [0.44, 1.08, -0.89],
        [0.86, -1.06, 0.0],
    ],
)


def label_with_morse_pairs(symbols, minimum, positions):
    """Return a frame whose labels come from a Morse well at each distance of `minimum`."""
    energy, forces = -100.0, [[0.0] * 3 for _ in symbols]
    for i, j in combinations(range(len(symbols)), 2):
        d, d0 = dist(positions[i], positions[j]), round(dist(minimum[i], minimum[j]), 1)
        depth, decay = (4.0 if d0 < 1.5 else 0.5 if d0 < 2.15 else 0.0), exp(1.5 * (d0 - d))
        energy += depth * (1.0 - decay) ** 2
        for axis in range(3):
            force = 3.0 * depth * (1.0 - decay) * decay * (positions[j][axis] - positions[i][axis])
            forces[i][axis] += force / d
            forces[j][axis] -= force / d
    return Frame(symbols, positions, energy, forces)


def generate_frames(molecule, count, seed=0, deviation=0.04):
    (symbols, minimum), rng = molecule, random.Random(seed)
    geometries = [[[rng.gauss(x, deviation) for x in r] for r in minimum] for _ in range(count)]
    return [label_with_morse_pairs(symbols, minimum, positions) for positions in geometries]


def fit_without_warnings(frames, **parameters):
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        return Potential(**parameters).fit(frames)


def compute_force_error(model, frames):
    return mae(flatten([f.forces for f in frames]), flatten([model.forces(f) for f in frames]))


def compute_numerical_gradient(function, positions, step=1e-4):
    gradient = []
    for atom in range(len(positions)):
        for axis in range(3):
            before, after = ([list(r) for r in positions] for _ in range(2))
            before[atom][axis] -= step
            after[atom][axis] += step
            gradient.append((function(after) - function(before)) / (2 * step))
    return gradient


@cache
def fit_ethanol():
    return fit_without_warnings(load_ethanol(n=60), max_equations=22 * 20)


class TestVariables(BaseTestCase):
    def test_a_torsion_by_hand(self):
        a, b, phi = 1.9, 2.1, 0.8
        last = [1.5 - cos(b), sin(b) * cos(phi), sin(b) * sin(phi)]
        points = [[cos(a), sin(a), 0.0], [0.0, 0.0, 0.0], [1.5, 0.0, 0.0], last]
        self.assert_close(
            [compute_variable(points[:n])[0] for n in (2, 3, 4)],
            [1.0, cos(a), sin(a) * sin(b) * cos(phi)],
        )

    def test_gradients_equal_finite_differences(self):
        for n in (2, 3, 4):
            points = generate_gaussian_rows(n, 3, seed=n)
            expected = compute_numerical_gradient(lambda r: compute_variable(r)[0], points)
            self.assert_close(compute_variable(points)[1], expected, 1e-6)

    def test_the_moving_proton_is_bonded_to_both_oxygens(self):
        frames = load_acetylacetone()
        symbols, geometries = frames[0].symbols, [frame.positions for frame in frames]
        for count, order in [(1, 36), (500, 72)]:
            bonds = find_trajectory_bonds(symbols, geometries[:count])
            self.assertEqual(len(find_atom_permutations(symbols, bonds)), order)

    def test_ethanol_has_13_angles_and_12_torsions(self):
        bonds = fit_ethanol().bonds_
        self.assertEqual((len(list_angles(bonds)), len(list_torsions(bonds))), (13, 12))


class TestKernel(BaseTestCase):
    def test_a_block_is_the_derivative_of_the_averaged_kernel(self):
        frames = generate_frames(WATER, 2, deviation=0.1)
        variables = InternalVariables(WATER[0], [(0, 1), (0, 2)]).fit([WATER[1]])
        a, b = (frame.positions for frame in frames)

        def evaluate_kernel(first, second):
            images = [second, select_items(second, [0, 2, 1])]
            x = variables.evaluate(first)[0]
            distances = [dist(x, variables.evaluate(image)[0]) for image in images]
            return fmean((3 + 3 * r + r * r) * exp(-r) for r in distances)

        def differentiate(function, positions):
            """Return the value and the slopes that a frame's equations measure."""
            columns = variables.evaluate(positions)[1].find_independent_columns()
            slopes = select_items(compute_numerical_gradient(function, positions, 1e-3), columns)
            return [force_model.ENERGY_WEIGHT * function(positions), *slopes]

        expected_columns = [
            differentiate(lambda r, j=j: differentiate(lambda s: evaluate_kernel(r, s), b)[j], a)
            for j in range(4)
        ]
        samples = force_model.create_samples(variables, frames)
        block = force_model.compute_kernel_block(*samples, variables.group, variables.group)
        self.assert_close(list(zip(*block, strict=True)), expected_columns, 1e-7)


class TestConjugateGradients(BaseTestCase):
    def setUp(self):
        X = generate_gaussian_rows(60, 3)
        self.A = [[exp(-dist(x, z)) for z in X] for x in X]
        self.b = [x[0] for x in X]

    def test_it_agrees_with_cholesky_at_every_rank(self):
        expected = solve_factored(cholesky(self.A), self.b)
        for rank in (0, 1, 25, 59, 60):
            with self.subTest(rank=rank):
                actual = solve_by_partial_cholesky(self.A, self.b, rank, 1e-10, 120)
                self.assert_close(actual, expected, 1e-8)

    def test_the_residual_of_all_equations_is_within_the_tolerance(self):
        x = solve_by_partial_cholesky(self.A, self.b, 25, 1e-2, 60)
        self.assertTrue(1e-4 < dist(multiply_vector(self.A, x), self.b) <= 1e-2)

    def test_a_diagonal_schur_complement_needs_one_iteration(self):
        """Eliminating the first unknown leaves diag(1, 100), and x is (1, 2, 3)."""
        A, b = [[400.0, 20.0, 40.0], [20.0, 2.0, 2.0], [40.0, 2.0, 104.0]], [560.0, 30.0, 356.0]
        self.assert_close(solve_by_partial_cholesky(A, b, 1, 1e-9, 1), [1.0, 2.0, 3.0])
        with self.assertRaises(ConvergenceError):
            solve_by_partial_cholesky(A, b, 0, 1e-9, 1)

    def test_cholesky_takes_over_from_iterations_that_do_not_converge(self):
        with mock.patch.multiple(force_model, MAX_CHOLESKY_EQUATIONS=10, RANK_FACTOR=1.0):
            x = force_model.solve_equations(self.A, self.b, 1e-12)
        self.assert_close(multiply_vector(self.A, x), self.b)


class TestEthanol(BaseTestCase):
    def test_twenty_frames_beat_the_error_of_a_thousand_energies(self):
        """A fit on the energies of 1,000 frames has a force error of 0.117 eV/angstrom."""
        model, test = fit_ethanol(), load_ethanol("test", 30)
        self.assertLess(compute_force_error(model, test), 0.1)
        self.assertLess(mae([f.energy for f in test], model.energies(test)), 0.03)

    def test_worker_processes_give_the_same_digits(self):
        frames, test = load_ethanol(n=12), load_ethanol("test", 45)
        expected = Potential().fit(frames)
        with ProcessPoolExecutor(2) as executor:
            actual = Potential().fit(frames, executor=executor)
            self.assertEqual(
                actual.assess_geometries(test, executor),
                (expected.energies(test), expected.novelties(test)),
            )
        self.assertEqual(actual.forces(test[-1]), expected.forces(test[-1]))

    def test_predictions_do_not_depend_on_the_cache(self):
        model, test = fit_ethanol(), load_ethanol("test", 7)
        expected = [model.model_.evaluate(frame.positions).energy for frame in test]
        with mock.patch.object(force_model, "MAX_CACHED_PREDICTIONS", 3):
            for indices in ([0, 1], [1, 2, 1, 3, 4, 5], [6, 0]):
                actual = model.energies(select_items(test, indices))
                self.assertEqual(actual, select_items(expected, indices))

    def test_the_budget_selects_frames_and_scores_on_others(self):
        model, frames = fit_ethanol(), load_ethanol(n=60)
        self.assertEqual(sorted(model.training_indices_ + model.holdout_indices_), list(range(60)))
        self.assertIn("allows 20 of 60 frames", model.notes_[0])
        expected = compute_force_error(model, select_items(frames, model.holdout_indices_))
        self.assert_close(model.holdout_force_mae_, expected)

    def test_forces_are_the_negative_gradient(self):
        model, r = fit_ethanol(), load_ethanol("test", 1)[0].positions
        expected = [-slope for slope in compute_numerical_gradient(model.energy, r)]
        self.assert_close(model.forces(r), expected, 1e-4)

    def test_forces_follow_rotations_and_permutations(self):
        model, r = fit_ethanol(), load_ethanol("test", 1)[0].positions
        methyl_swap, hydroxyl_swap = [0, 1, 2, 3, 4, 6, 5, 7, 8], [1, 0, 2, 8, 4, 5, 6, 7, 3]
        for order in (methyl_swap, hydroxyl_swap):
            permuted = select_items(r, order)
            self.assert_close(model.energy(permuted), model.energy(r), 1e-6)
            self.assert_close(model.forces(permuted), select_items(model.forces(r), order), 1e-6)
        rotated_origin = rotate_positions([[0.0, 0.0, 0.0]], 2.0)[0]
        expected = [
            [c - o for c, o in zip(force, rotated_origin, strict=True)]
            for force in rotate_positions(model.forces(r), 2.0)
        ]
        self.assert_close(model.forces(rotate_positions(r, 2.0)), expected, 1e-6)

    def test_a_breaking_bond_goes_far_out_of_range(self):
        model, scan = fit_ethanol(), load_ethanol("oh_scan")
        errors = [abs(E - f.energy) for E, f in zip(model.energies(scan), scan, strict=True)]
        novelties = model.novelties(scan)
        self.assertLess(max(e for e, u in zip(errors, novelties, strict=True) if u <= 1.0), 0.15)
        self.assertGreater(min(u for e, u in zip(errors, novelties, strict=True) if e > 3.0), 4.0)

    def test_the_next_frames_are_novel_and_distinct(self):
        model, far = fit_ethanol(), load_ethanol("oh_scan")[-1]
        chosen = model.next_to_compute([*load_ethanol("test", 5), far, far], 3)
        self.assertEqual([i >= 5 for i in chosen], [True, False, False])

    def test_saving_keeps_every_digit(self):
        fit_ethanol().save(self.get_temporary_path("m.json"))
        loaded, frames = Potential.load(self.get_temporary_path("m.json")), load_ethanol("test", 2)
        self.assertEqual(loaded.forces(frames[0]), fit_ethanol().forces(frames[0]))
        self.assertEqual(loaded.novelties(frames), fit_ethanol().novelties(frames))


class TestOtherMolecules(BaseTestCase):
    def test_diatomic_linear_symmetric_and_unbonded_molecules(self):
        tetrahedron = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
        for molecule in [
            (["H", "F"], [[0, 0, 0], [0, 0, 0.9]]),
            (["O", "C", "O"], [[0, 0, -1.2], [0, 0, 0], [0, 0, 1.2]]),
            (["C"] + ["H"] * 4, [[0, 0, 0], *[[0.63 * x for x in r] for r in tetrahedron]]),
            (["He"] * 3, [[0, 0, 0], [2.0, 0, 0], [1.0, sqrt(3.0), 0]]),
        ]:
            with self.subTest(molecule[0]):
                model = fit_without_warnings(generate_frames(molecule, 16))
                test = generate_frames(molecule, 10, seed=1)
                scale = fmean(map(abs, flatten([frame.forces for frame in test])))
                self.assertLess(compute_force_error(model, test), 0.05 * scale)

    def test_exactly_linear_frames(self):
        symbols, minimum = ["O", "C", "O"], [[0, 0, -1.2], [0, 0, 0], [0, 0, 1.2]]
        frames = [
            label_with_morse_pairs(symbols, minimum, [[0, 0, z] for *_, z in frame.positions])
            for frame in generate_frames((symbols, minimum), 25)
        ]
        self.assertLess(compute_force_error(fit_without_warnings(frames[:20]), frames[20:]), 0.01)

    def test_noise_in_the_forces_is_smoothed(self):
        rng = random.Random(0)
        frames = [
            frame._replace(forces=[[rng.gauss(c, 0.05) for c in force] for force in frame.forces])
            for frame in generate_frames(WATER, 60)
        ]
        error = compute_force_error(fit_without_warnings(frames), generate_frames(WATER, 20, 1))
        self.assertLess(error, 0.02)

    def test_pure_noise_is_not_extrapolated_wildly(self):
        frames = [
            frame._replace(energy=noise[0][0], forces=noise[1:])
            for k, frame in enumerate(generate_frames(WATER, 60))
            for noise in [generate_gaussian_rows(4, 3, seed=k)]
        ]
        self.assertLess(compute_force_error(fit_without_warnings(frames[:40]), frames[40:]), 1.3)
