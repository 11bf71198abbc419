"""Mutation testing: insert a sign or index error in each core algorithm, and expect a failure."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from glassware.python_version import require_supported_python

require_supported_python()

ROOT = Path(sys.path[0])
# By file: the correct text, the mutated text, and a pattern for the tests that must detect it.
MUTATIONS = {
    "perceptron.py": [
        ("b += learning_rate * y[i]", "b -= learning_rate * y[i]", "TestHandComputed"),
        ("if error_count < self", "if error_count > self", "pocket"),
        ("add_scaled(f, signs[i],", "add_scaled(f, -signs[i],", "TestKernel"),
        ("(1.0 - a * a)", "(1.0 + a * a)", "test_gradient"),
        ("[z if k else -z for", "[-z if k else z for", "one_output_unit"),
        ("z: Iterable[float] = repeat(b)", "z: Iterable[float] = repeat(-b)", "weighted_sums"),
        ("second if s > 0.0", "second if s < 0.0", "wrappers"),
    ],
    "glassware/learning/error_screen.py": [("sqrt(2.0) + 1e-9", "sqrt(2.0) - 1e-9", "pocket")],
    "glassware/learning/hulls.py": [
        ("[-x_j for x_j in x]", "[x_j for x_j in x]", "certificates"),
        ("c * row[j + 1] - s * row[j]", "c * row[j + 1] + s * row[j]", "twelve_dimensions"),
        ("min(heights) + rounding", "min(heights)", "floats_misorder"),
    ],
    "glassware/baselines.py": [
        ("(sums, -self.penalty", "(sums, self.penalty", "TestBaselines"),
        ("-Hs_i / predicted", "Hs_i / predicted", "TestBaselines"),
    ],
    "glassware/forest.py": [
        ("2.0 * lower[k] + m", "2.0 * lower[k] - m", "TestBaselines"),
        ("-counts[1], counts[0]", "-counts[0], counts[1]", "TestBaselines"),
    ],
    "glassware/diagnostics.py": [("(1.0 + norm(", "(1.0 - norm(", "everage")],
    "glassware/learning/scaling.py": [("intercept - fsum(", "intercept + fsum(", "TestScaling")],
    "glassware/learning/splits.py": [("k - quota", "k + quota", "TestSplit")],
    "glassware/io/layout.py": [("and not any(map(is_number, cells))", "", "taken_for_units")],
    "glassware/evaluation.py": [("max(p_splits, ", "min(p_splits, ", "TestChance")],
    "glassware/learning/balancing.py": [("counts[label])", "1)", "TestClassWeights")],
    "glassware/learning/replicates.py": [("return 1.0 - within", "return within", "TestRepl")],
    "qspr.py": [
        ("(n + 1) * coverage", "(n - 1) * coverage", "conformal"),
        ("0.5 + slope * (score", "0.5 - slope * (score", "metals_get_zero"),
    ],
    "glassware/learning/feature_kernels.py": [("z_size - shared", "z_size + shared", "minmax")],
    "glassware/chemistry/matching.py": [("self._contract_blossom(i, j)", "pass", "exhaustive")],
    "glassware/chemistry/graph.py": [("[i])) <= 1", "[i])) < 1", "test_scaffolds")],
    "glassware/chemistry/ranking.py": [
        ("len(rings[i]) > 2", "len(rings[i]) > 3", "random_cages"),
        ("rank += len(atoms)", "rank += 1", "smiles_are_stable"),
    ],
    "glassware/chemistry/fingerprints.py": [
        ("sorted(identifiers[j] for", "list(identifiers[j] for", "spelling_changes")
    ],
    "glassware/chemistry/valence.py": [
        ("valence_electrons - atom.charge", "valence_electrons + atom.charge", "TestSmilesParser")
    ],
    "glassware/chemistry/formulas.py": [("count * factor", "count + factor", "TestFormulas")],
    "glassware/chemistry/composition.py": [
        ("abs(value - mean)", "abs(value + mean)", "iron_oxide")
    ],
    "glassware/metrics.py": [("p * (p + 1) / 2", "p * (p - 1) / 2", "TestMetrics")],
    "glassware/significance.py": [("J + n_test / n_train", "J + n_train / n_test", "TestSignif")],
    "glassware/linalg/factorization.py": [
        ("(a[j] - sumprod(row", "(a[j] + sumprod(row", "TestCholesky")
    ],
    "glassware/linalg/pivoting.py": [("(entry - ", "(entry + ", "TestCholesky")],
    "glassware/linalg/banded.py": [
        ("-a_j - sumprod", "a_j - sumprod", "TestBanded"),
        ("- sum(map(abs, row))", "- sum(row)", "dominant_diagonal"),
    ],
    "glassware/eigen/rotations.py": [("a_pp - t * a_pq", "a_pp + t * a_pq", "huckel")],
    "glassware/eigen/tridiagonal.py": [("d[i + 1] = g + correction", "d[i + 1] = g", "sine_waves")],
    "glassware/eigen/ritz.py": [("range(k - 1)", "range(0)", "every_copy")],
    "glassware/manifold/ordering.py": [("[position] *", "[position + 1] *", "first_neighbour")],
    "glassware/manifold/clustering.py": [
        ("drops[k] < MIN", "drops[k] > MIN", "smaller_than_a_neigh")
    ],
    "glassware/neighbours.py": [("len(indices) < count", "False", "selected_neighbourhoods")],
    "glassware/eigen/subspace.py": [
        (
            "basis) for coefficients in ritz_vectors[:block_size]",
            "basis) for coefficients in ritz_vectors[-block_size:]",
            "block_iteration_completes",
        )
    ],
    "glassware/eigen/lanczos.py": [("z_k - beta * x_k", "z_k + beta * x_k", "TestLanczos")],
    "glassware/eigen/shifted_systems.py": [("s - midpoint for", "s for", "TestShifted")],
    "glassware/linalg/lazy_pivoting.py": [("(-self.residuals[p], p)", "(0.0, p)", "TestLazy")],
    "demos/covariate_shift.py": [("variance / prior", "gap / prior", "random_walk_is_krr")],
    "fi_descriptors.py": [
        ("series[d - length]", "series[d - 1]", "molien"),
        ("for g in generators", "for g in generators[:1]", "six_atoms"),
        ("molien[degree - d]", "molien[d + 1]", "limits_refuse"),
        ("gradient[j][axis] -=", "gradient[j][axis] +=", "derivatives"),
    ],
    "glassware/symmetry/modular.py": [
        ("factor = -pow", "factor = pow", "same_orbits"),
        ("a + (PRIME - 1) * b", "a + b", "same_orbits"),
    ],
    "glassware/symmetry/quotient.py": [
        ("representatives[1:]", "representatives[2:]", "same_orbits")
    ],
    "glassware/symmetry/monomials.py": [("[*x, 1.0]", "[*x, 0.0]", "sums_of_products")],
    "krr.py": [
        ("self.offset_ + sumprod", "-self.offset_ + sumprod", "TestKRR"),
        ("fit_path(D2.X, D2.y,", "fit_path(D1.X, D1.y,", "TestPseudo"),
        ("[p - n for p in pivots", "[p - n - 1 for p in pivots", "active_learning"),
    ],
    "energy_model.py": [
        ("(total * z_j - sumprod", "(total * z_j + sumprod", "are_the_gradient"),
        ("add_matrices(A1, A2)", "add_matrices(A1, A1)", "shared_factorization"),
    ],
    "force_model.py": [
        ("term - sumprod(u, v)", "term + sumprod(u, v)", "averaged_kernel"),
        ("-sum(delta_weights)", "sum(delta_weights)", "negative_gradient"),
    ],
    "glassware/geometry/variables.py": [("ub * wb - sumprod", "ub * wb + sumprod", "by_hand")],
    "glassware/linalg/conjugate_gradients.py": [
        ("(r, -step, Ap)", "(r, step, Ap)", "TestConj"),
        ("(z, -1.0, multiply", "(z, 1.0, multiply", "TestConj"),
        ("diagonal[i] - sumprod(g, g)", "diagonal[i]", "TestConj"),
    ],
    "glassware/manifold/sparse_walk.py": [("w / q**alpha", "w * q**alpha", "textbook_walk")],
    "glassware/manifold/conformations.py": [
        ("+= sorted(dist(", "+= list(dist(", "renumbering_atoms")
    ],
    "glassware/manifold/shortcuts.py": [
        ("if is_suspect and not", "if False and not", "sparse_swiss")
    ],
    "diffusion_map.py": [
        ("/ (q[i] * q[j]) ** alpha", "* (q[i] * q[j]) ** alpha", "both_solvers"),
        ("value ** (self.t - 1)", "value ** (self.t + 1)", "transform_returns"),
        ("(d2 - mean_i - mean_j + mean)", "(d2 - mean_i - mean_j - mean)", "TestLinear"),
    ],
    "glassware/simulation/dynamics.py": [
        ("0.5 * time_step / m", "0.6 * time_step / m", "quadratic_in_the_time_step"),
        ("sqrt((1.0 - c * c)", "sqrt((1.0 - c)", "equipartition"),
    ],
    "glassware/simulation/optimization.py": [("- s[i] * Hy[j]", "+ s[i] * Hy[j]", "TestOptimiz")],
    "glassware/simulation/vibrations.py": [("(x - c) for", "(x + c) for", "TestFrequencies")],
    "glassware/linalg/vectors.py": [("a[2] * b[0] - a[0]", "a[2] * b[0] + a[0]", "TestFreq")],
    "glassware/symmetry/variables.py": [("weight * slope", "-weight * slope", "negative_grad")],
    "glassware/learning/tuning.py": [
        ("min(folds, key=len)", "max(folds, key=len)", "folds_partition"),
        ("if error < best_error", "if error != best_error", "pure_noise_predicts"),
    ],
    "glassware/learning/ridge.py": [("len(fold.rows) * c", "c", "direct_fit")],
    "glassware/learning/property_model.py": [("x.elements <= ", "x.elements != ", "unknown_elem")],
    "glassware_cli/regression_folds.py": [
        ("fsum(after) < fsum(before)", "fsum(after) > fsum(before)", "report_on_molecules")
    ],
    "glassware_cli/process_pool.py": [("() < self.start", "() > self.start", "after_the_delay")],
    "exercises/grading/merging.py": [("marks)) / MAX_MARK", "marks))", "marks_are_merged")],
    "glassware/clock.py": [("-step * h.real", "step * h.real", "full_space")],
}


def has_failing_test(directory: Path, pattern: str) -> bool:
    command = [sys.executable, "-B", "tests", pattern]
    status = subprocess.run(command, cwd=directory, capture_output=True, timeout=600).returncode
    assert status in (0, 1), f"no test matches {pattern}"
    return status == 1


def main() -> int:
    mutations = [(name, *mutation) for name, entries in MUTATIONS.items() for mutation in entries]
    detected_count = 0
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "copy")
        shutil.copytree(ROOT, directory, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for name, correct, mutated, pattern in mutations:
            text = (ROOT / name).read_text("utf-8")
            assert text.count(correct) == 1, (name, correct)
            assert not has_failing_test(directory, pattern), pattern
            (directory / name).write_text(text.replace(correct, mutated), "utf-8")
            if has_failing_test(directory, pattern):
                detected_count += 1
            else:
                print(f"no test detected {mutated!r} in {name}")
            (directory / name).write_text(text, "utf-8")
    print(f"{detected_count} of {len(mutations)} mutations were detected")
    return int(detected_count < len(mutations))


if __name__ == "__main__":
    sys.exit(main())
