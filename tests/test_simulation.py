"""Optimisation, frequencies and dynamics, on surfaces with known answers and against ASE."""

from importlib import import_module
from math import dist, pi, sqrt
from statistics import fmean

from support import (
    FIXTURES,
    BaseTestCase,
    generate_gaussian_rows,
    import_or_skip,
    run_command,
    run_json_command,
)

from glassware.geometry import compute_distances
from glassware.linalg import combine
from glassware.simulation import compute_frequencies, optimize_geometry, run_dynamics
from glassware.xyz import Frame, get_energies, read_xyz
from potential import Potential

WATER_MODEL = FIXTURES / "potential_v1.json"


class SpringModel:
    """E = sum k (d - d0)^2 / 2 over the pairs in `rest_lengths`."""

    def __init__(self, rest_lengths, stiffness=30.0):
        self.rest_lengths, self.stiffness = rest_lengths, stiffness

    def energy(self, r):
        return sum(
            self.stiffness * (dist(r[i], r[j]) - d0) ** 2 / 2
            for (i, j), d0 in self.rest_lengths.items()
        )

    def forces(self, r):
        forces = [[0.0] * 3 for _ in r]
        for (i, j), d0 in self.rest_lengths.items():
            for axis in range(3):
                force = self.stiffness * (d0 / dist(r[i], r[j]) - 1) * (r[i][axis] - r[j][axis])
                forces[i][axis] += force
                forces[j][axis] -= force
        return forces


def compute_wavenumber(stiffness, mass):
    """Return sqrt(k / m) / (2 pi c) through SI units, for k in eV/angstrom^2 and m in dalton."""
    return sqrt(stiffness * 1.602176634e-19 / 1e-20 / (mass * 1.66053907e-27)) / (
        2 * pi * 2.99792458e10
    )


TRIANGLE = SpringModel({(0, 1): 1.0, (0, 2): 1.0, (1, 2): 1.6})
TRIANGLE_MINIMUM = Frame(["O", "H", "H"], [[0, 0, 0], [0.8, 0.6, 0], [-0.8, 0.6, 0]])


class TestOptimization(BaseTestCase):
    def test_random_starts_reach_the_rest_lengths(self):
        for seed in range(10):
            result = optimize_geometry(TRIANGLE, generate_gaussian_rows(3, 3, seed))
            self.assertTrue(result.converged)
            self.assert_close(
                [compute_distances(result.positions), result.energy], [1, 1, 1.6, 0], 1e-3
            )

    def test_too_few_steps_are_not_called_converged(self):
        result = optimize_geometry(TRIANGLE, generate_gaussian_rows(3, 3), max_steps=2)
        self.assertEqual((result.converged, result.step_count), (False, 2))


class TestFrequencies(BaseTestCase):
    def test_a_diatomic_molecule(self):
        actual = compute_frequencies(
            SpringModel({(0, 1): 1.3}), [[0, 0, 0], [0.3, 0.4, 1.2]], ["H", "Cl"]
        )
        self.assert_close(actual, [compute_wavenumber(30.0, 1.008 * 35.45 / (1.008 + 35.45))], 0.01)

    def test_a_linear_molecule_has_four_modes_and_a_compressed_one_imaginary_bends(self):
        frame = Frame(["O", "C", "O"], [[0, 0, -1.2], [1e-4, 0, 0], [0, 0, 1.2]])
        stretches = [compute_wavenumber(30.0 * c, 15.999) for c in (1, 1 + 2 * 15.999 / 12.011)]
        actual = compute_frequencies(SpringModel({(0, 1): 1.2, (1, 2): 1.2}), frame)
        self.assert_close(actual[2:], stretches, 0.01)
        actual = compute_frequencies(SpringModel({(0, 1): 1.3, (1, 2): 1.3}), frame)
        self.assertEqual([wavenumber < -100 for wavenumber in actual], [True, True, False, False])

    def test_a_translation_changes_no_mode_of_a_linear_molecule(self):
        model, symbols = SpringModel({(0, 1): 1.1, (1, 2): 1.1}), ["O", "C", "S"]
        centred, translated = (
            compute_frequencies(model, [[x, -x, x + z] for z in (-1.2, 0, 1.2)], symbols)
            for x in (0, 5)
        )
        self.assertEqual(len(centred), 4)
        self.assert_close(translated, centred, 0.01)

    def test_unknown_masses_are_refused(self):
        self.assert_raises_input_error(
            "give symbols", compute_frequencies, TRIANGLE, TRIANGLE_MINIMUM.positions
        )


class TestDynamics(BaseTestCase):
    def test_energy_error_is_quadratic_in_the_time_step_and_there_is_no_drift(self):
        errors = []
        for time_step in (0.5, 0.25):
            trajectory = run_dynamics(
                TRIANGLE, TRIANGLE_MINIMUM, int(200 / time_step), 600.0, time_step
            )
            errors.append(max(trajectory.total_energies) - min(trajectory.total_energies))
            self.assert_close(trajectory.kinetic_energies[0], 1.5 * 8.617333e-5 * 600, 1e-7)
        self.assert_close(errors[0] / errors[1], 4.0, 0.3)
        first, last = (
            combine([15.999, 1.008, 1.008], trajectory.frames[i].positions) for i in (0, -1)
        )
        self.assert_close(first, last)

    def test_the_thermostat_gives_equipartition(self):
        trajectory = run_dynamics(TRIANGLE, TRIANGLE_MINIMUM, 20_000, 400.0, 1.0, thermostat=True)
        self.assert_close(fmean(trajectory.temperatures), 400.0, 50.0)
        self.assert_close(fmean(get_energies(trajectory.frames)) / (8.617333e-5 * 400), 1.5, 0.35)

    def test_a_run_far_outside_the_range_stops_and_keeps_its_frames(self):
        model = SpringModel({(0, 1): 1.0}, stiffness=1e-6)
        model.novelties = lambda geometries: [10 * abs(dist(*r) - 1.0) for r in geometries]
        with self.assertWarnsRegex(UserWarning, "stopped at step"):
            trajectory = run_dynamics(model, [[0, 0, 0], [0, 0, 1]], symbols=["H", "H"])
        self.assertTrue(trajectory.stopped_early)
        self.assertLess(trajectory.novelties[-2], 4.0)
        self.assert_close(trajectory.out_of_range_fraction, 0.75, 0.05)
        self.assertEqual(len(trajectory.frames), len(trajectory.total_energies))

    def test_invalid_settings(self):
        for pattern, settings in [
            ("temperature", {"temperature": -1}),
            ("limit", {"n_steps": 10**6}),
        ]:
            self.assert_raises_input_error(
                pattern, run_dynamics, TRIANGLE, TRIANGLE_MINIMUM, **settings
            )


class TestAse(BaseTestCase):
    def test_its_optimiser_and_vibrations_agree_with_ours(self):
        ase_io, optimize, vibrations = (
            import_or_skip(f"ase.{name}") for name in ("io", "optimize", "vibrations")
        )
        calculator_class = import_module("glassware.simulation.ase_calculator").PotentialCalculator
        model, atoms = Potential.load(WATER_MODEL), ase_io.read(FIXTURES / "water.xyz.gz", 0)
        ours = optimize_geometry(model, atoms)
        atoms.calc = calculator_class(model)
        optimize.BFGS(atoms, logfile=None).run(fmax=1e-3)
        self.assert_close(ours.energy, atoms.get_potential_energy(), 1e-5)
        analysis = vibrations.Vibrations(atoms, name=str(self.get_temporary_path("vibrations")))
        analysis.run()
        self.assert_close(
            compute_frequencies(model, ours.positions), analysis.get_frequencies().real[6:], 2.0
        )
        atoms.symbols[0] = "S"
        self.assert_raises_input_error("has the atoms", atoms.get_potential_energy)


class TestCommand(BaseTestCase):
    ARGUMENTS = "simulate", FIXTURES / "water.xyz.gz", "--model", WATER_MODEL

    def test_optimisation_frequencies_and_dynamics(self):
        path = self.get_temporary_path("run.xyz")
        arguments = *self.ARGUMENTS, "--optimize", "--frequencies", "--steps", 50, "--out", path
        results = run_json_command(*arguments)
        self.assert_close(results["optimization"]["energy"], 0.0, 1e-3)
        self.assertEqual(len(results["frequencies"]["wavenumbers"]), 3)
        self.assert_close(get_energies(read_xyz(path)), results["dynamics"]["potential"], 1e-6)
        self.assertIn("so this is a minimum", run_command(*arguments)[1])

    def test_frequencies_away_from_a_stationary_point_are_not_called_the_molecules(self):
        self.assertIn(
            "no stationary", " ".join(run_command(*self.ARGUMENTS, "--frequencies")[1].split())
        )

    def test_a_stopped_run_says_so_and_writes_its_frames(self):
        path = self.get_temporary_path("run.xyz")
        _, output, errors = run_command(
            *self.ARGUMENTS, "--steps", 500, "--temperature", 1e5, "--out", path
        )
        self.assertIn("far outside", errors)
        self.assertIn(f"stopped after {len(read_xyz(path)) - 1} of 500", " ".join(output.split()))

    def test_a_dynamics_option_without_steps_is_refused(self):
        status, output, errors = run_command(*self.ARGUMENTS, "--temperature", 300)
        self.assertEqual((status, output), (2, ""))
        self.assertIn("give --steps", errors)
