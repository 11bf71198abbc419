"""The solvers, and the models of lessons 2 and 3."""

from collections.abc import Callable
from importlib import import_module
from math import cos, pi, sin
from typing import Any

from chem_data import benzene
from demos.benzene_domains import SOURCE_FRACTION, compute_invariants, split_by_energy, split_frames
from demos.invariants import PUBLISHED_COUNTS
from demos.spiral import create_spiral
from diffusion_map import MDS, PCA, DiffusionMap
from fi_descriptors import FIDescriptors
from glassware.clock import ground_state
from glassware.core.types import Matrix
from glassware.core.validation import create_random_generator
from glassware.eigen import jacobi
from glassware.learning.kernels import compute_gram_matrix, create_kernel
from glassware.learning.scaling import StandardScaler
from glassware.linalg import add_to_diagonal, multiply_vector, solve
from glassware.metrics import rmse
from krr import KRR, SHIFTS, NystromKRR, PseudoLabelKRR, ridge_path
from potential import Potential

from . import textbook
from .case import Case, Cases, generate_gaussian_rows

MAX_SLOW_REFERENCE_ROWS = 300  # for the textbook Cholesky and mpmath
GAMMA = 0.0027  # near the median heuristic's for benzene


def create_kernel_matrix(n: int) -> Matrix:
    return add_to_diagonal(
        compute_gram_matrix(create_kernel("rbf", 0.2), generate_gaussian_rows(n, 5)), 0.1
    )


def create_cholesky_case(n: int) -> Case:
    A, (x,) = create_kernel_matrix(n), generate_gaussian_rows(1, n)
    b, is_small = multiply_vector(A, x), n <= MAX_SLOW_REFERENCE_ROWS

    def solve_with_mpmath() -> Any:
        fp = import_module("mpmath").fp  # its fastest mode, with plain floats
        return list(fp.cholesky_solve(fp.matrix(A), fp.matrix(b)))

    return Case(
        f"n = {n}",
        lambda: solve(A, b),
        (lambda: textbook.solve(A, b)) if is_small else None,
        solve_with_mpmath if is_small else None,
        lambda: import_module("numpy.linalg").solve(A, b),
        expected=x,
        multiply_adds=n**3 / 6 + n**2,
    )


def create_jacobi_case(n: int) -> Case:
    A = create_kernel_matrix(n)

    def solve_with_mpmath() -> Any:
        mp = import_module("mpmath").mp  # eigsy does not run on plain floats
        return sorted(mp.eigsy(mp.matrix(A))[0], reverse=True)

    return Case(
        f"n = {n}",
        lambda: jacobi(A)[0],
        lambda: textbook.find_eigenvalues(A),
        solve_with_mpmath,
        lambda: import_module("numpy.linalg").eigh(A)[0][::-1],
    )


def create_regression_cases(n: int) -> Cases:
    domains = split_by_energy(compute_invariants(benzene(round(n / SOURCE_FRACTION))))
    X, E, new = domains.X, domains.E, domains.X_target[:20]
    k = create_kernel("rbf", GAMMA)

    def run_reference(shifts: list[float]) -> Any:
        model = import_module("sklearn.kernel_ridge").KernelRidge(shifts, kernel="rbf", gamma=GAMMA)
        return model.fit(X, [[e] * len(shifts) for e in E]).predict(new).T

    def fit_pseudo_labels(solver: str) -> Any:
        return PseudoLabelKRR(gamma=GAMMA, solver=solver).fit(X, E, new).predict(new)

    for name, model in [("KRR", KRR), ("NystromKRR", NystromKRR)]:
        yield Case(
            f"{name}, n = {n}",
            lambda: model("rbf", GAMMA, 0.1 / n, False).fit(X, E).predict(new),  # noqa: B023
            lambda: textbook.ridge_path(X, E, GAMMA, [0.1], new),
            compiled=lambda: run_reference([0.1]),
            tolerance=0.05 if model is NystromKRR else 1e-8,
        )
    yield Case(
        f"30 lambdas, n = {n}",
        lambda: ridge_path(k, X, E, SHIFTS).predict(new),
        lambda: textbook.ridge_path(X, E, GAMMA, SHIFTS, new),
        compiled=lambda: run_reference(SHIFTS),
        tolerance=1e-5,
    )
    yield Case(
        f"PseudoLabelKRR, n = {n}",
        lambda: fit_pseudo_labels("auto"),
        lambda: fit_pseudo_labels("cholesky"),
        tolerance=1e-5,
    )


def create_nystrom_case(n: int) -> Case:
    """Compare with our exact KRR, by the RMSE in eV on other frames. Both have their defaults."""
    X, E = compute_invariants(benzene(n + 300))
    Z = StandardScaler().fit(X[:n]).transform(X)
    return Case(
        f"n = {n}",
        lambda: NystromKRR().fit(Z[:n], E[:n]).rmse(Z[n:], E[n:]),
        lambda: KRR().fit(Z[:n], E[:n]).rmse(Z[n:], E[n:]),
        tolerance=0.01,
    )


def create_invariants_case(name: str, degree: int | None) -> Case:
    return Case(
        name + (f" to degree {degree}" if degree else ", proved"),
        lambda: len(FIDescriptors.for_type(name, degree).orbits),
        expected=PUBLISHED_COUNTS[name],
    )


def create_potential_case(n: int) -> Case:
    frames = benzene(n)
    source, target = split_frames(frames)
    true = [frame.energy for frame in target]
    return Case(
        f"fit, {n} frames",
        lambda: rmse(true, Potential().fit(source, target).energies(target)),
        tolerance=0.025 if n <= 1200 else 0.015,
        expected=0.0,
    )


def generate_swiss_roll(n: int) -> Matrix:
    rng = create_random_generator(n)
    turns = [1.5 * pi * (1.0 + 2.0 * rng.random()) for _ in range(n)]
    return [[t * cos(t), 21.0 * rng.random(), t * sin(t)] for t in turns]


def create_diffusion_case(name: str, X: Matrix, width: float, tolerance: float = 1e-8) -> Case:
    def solve_dense() -> Any:
        np = import_module("numpy")
        Q = np.exp(-import_module("scipy.spatial.distance").cdist(X, X, "sqeuclidean") / width)
        root = np.sqrt(Q.sum(axis=1))
        top = [len(X) - 3, len(X) - 1]
        return import_module("scipy.linalg").eigh(Q / root / root[:, None], subset_by_index=top)[0][
            ::-1
        ]

    return Case(
        f"{name}, n = {len(X)}",
        lambda: DiffusionMap(2, width).fit(X).eigenvalues_,
        (lambda: textbook.find_diffusion_eigenvalues(X, width)[:3]) if len(X) <= 300 else None,
        compiled=solve_dense,
        tolerance=tolerance,
    )


def create_diffusion_cases() -> Cases:
    yield create_diffusion_case("spiral", create_spiral(), 0.01)
    yield create_diffusion_case("Swiss roll", generate_swiss_roll(1000), 1.5)
    yield create_diffusion_case("Swiss roll", generate_swiss_roll(5000), 0.3)
    yield create_diffusion_case("dense cloud", generate_gaussian_rows(1000, 10), 10.0)
    yield create_diffusion_case(
        "landmarks", [[3.0 * x[0], *x[1:]] for x in generate_gaussian_rows(5000, 10)], 12.0, 0.05
    )


def create_pca_cases(n: int, d: int) -> Cases:
    X = generate_gaussian_rows(n, d)

    def run_reference() -> Any:
        return import_module("sklearn.decomposition").PCA(2).fit(X).singular_values_ ** 2 / n

    for name, ours in {
        "PCA": lambda: PCA().fit(X).eigenvalues_,
        "MDS": lambda: [value / n for value in MDS().fit(X).eigenvalues_],
    }.items():
        plain = (lambda: textbook.find_principal_variances(X)[:2]) if name == "PCA" else None
        yield Case(f"{name}, {n} x {d}", ours, plain, compiled=run_reference, tolerance=1e-3)


def create_clock_case(n: int, theta: float, energy: float) -> Case:
    return Case(f"ring of {n}", lambda: ground_state(n, 0.5, theta).energy, expected=energy)


BENCHMARKS: dict[str, Callable[[], Cases]] = {
    "cholesky": lambda: map(create_cholesky_case, (40, 300, 600)),
    "large_cholesky": lambda: map(create_cholesky_case, (3000,)),
    "jacobi": lambda: map(create_jacobi_case, (12, 70)),
    "krr": lambda: (case for n in (120, 600) for case in create_regression_cases(n)),
    "nystrom": lambda: map(create_nystrom_case, (1500,)),
    "invariants": lambda: map(
        create_invariants_case, ("A3B2", "A4B", "A5"), (None, None, 9), strict=True
    ),
    "potential": lambda: map(create_potential_case, (1200, 11465)),
    "diffusion": create_diffusion_cases,
    "pca_mds": lambda: (case for size in [(80, 5), (1000, 60)] for case in create_pca_cases(*size)),
    "clock": lambda: map(
        create_clock_case, (6, 10), (0.0, pi / 4), (-7.3995479156, -9.6465865992), strict=True
    ),
}
