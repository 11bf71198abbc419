"""Kernels: functions k(x, z) that measure the similarity of two samples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import dist, exp, sumprod
from operator import sub
from statistics import median

from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import (
    MAX_MAGNITUDE,
    convert_to_vector,
    require_choice,
    require_count,
    require_positive,
)
from glassware.linalg import fill_upper_triangle, transpose

type Kernel = Callable[[Row, Row], float]
type KernelChoice = str | Kernel

KERNEL_NAMES = ("linear", "polynomial", "rbf", "laplacian", "tanimoto")
TILE_ROW_COUNT = 16
MEDIAN_SAMPLE_SIZE = 300  # the median heuristic looks at the pairs of this many rows


def tanimoto(x: Row, z: Row) -> float:
    """Return x . z / (x . x + z . z - x . z): for fingerprints, shared bits over bits in either."""
    intersection = sumprod(x, z)
    union = sumprod(x, x) + sumprod(z, z) - intersection
    return intersection / union if union else 1.0


def manhattan(x: Row, z: Row) -> float:
    """Return sum_j |x_j - z_j|."""
    return sum(map(abs, map(sub, x, z, strict=True)))  # type: ignore[no-any-return]


def compute_median_distance(X: Iterable[Row], distance: Kernel) -> float:
    """Return the median distance between different rows, whatever their order."""
    rows = sorted(set(map(tuple, X)))
    step = max(1.0, len(rows) / MEDIAN_SAMPLE_SIZE)
    sample = [rows[int(i * step)] for i in range(min(len(rows), MEDIAN_SAMPLE_SIZE))]
    return median([distance(x, z) for x, z in combinations(sample, 2)] or [1.0])


def choose_gamma(kernel: KernelChoice, gamma: float | None, X: Matrix) -> float:
    """Return gamma if it is given. Otherwise match it to the data: the median heuristic."""
    if gamma is not None:
        require_positive("gamma", gamma)
        return float(gamma)
    if kernel == "rbf":
        return 0.5 / compute_median_distance(X, dist) ** 2
    if kernel == "laplacian":
        return 1.0 / compute_median_distance(X, manhattan)
    return 1.0 / len(X[0])


def _evaluate_user_kernel(kernel: Kernel, x: Row, z: Row) -> float:
    value = kernel(x, z)
    if type(value) is float and abs(value) <= MAX_MAGNITUDE:
        return value
    return convert_to_vector([value], "the kernel's value")[0]


def create_kernel(kernel: KernelChoice, gamma: float, degree: int = 2) -> Kernel:
    """Return k(x, z) for a name in KERNEL_NAMES, or for the user's own function."""
    if callable(kernel):
        return partial(_evaluate_user_kernel, kernel)
    require_choice("kernel", kernel, KERNEL_NAMES)
    require_count("degree", degree)
    kernels: dict[str, Kernel] = {
        "linear": sumprod,
        "polynomial": lambda x, z: (gamma * sumprod(x, z) + 1.0) ** degree,
        "rbf": lambda x, z: exp(-gamma * dist(x, z) ** 2),
        "laplacian": lambda x, z: exp(-gamma * manhattan(x, z)),
        "tanimoto": tanimoto,
    }
    return kernels[kernel]


def iterate_kernel_rows(k: Kernel, X: Sequence[Row], Z: Sequence[Row]) -> Iterator[Vector]:
    """Yield [k(x, z) for z in Z] for each x. A few rows at a time stay in the processor's cache."""
    others = list(map(tuple, Z))  # math.dist is fastest on tuples
    for start in track_progress(range(0, len(X), TILE_ROW_COUNT), "kernel blocks"):
        tile = list(map(tuple, X[start : start + TILE_ROW_COUNT]))
        yield from transpose([[k(x, z) for x in tile] for z in others])


def compute_gram_matrix(k: Kernel, X: Sequence[Row]) -> Matrix:
    """Return K[i][j] = k(x_i, x_j), taking most of the upper triangle from the lower."""
    rows = list(map(tuple, X))
    K: Matrix = []
    for end in track_progress(
        range(TILE_ROW_COUNT, len(X) + TILE_ROW_COUNT, TILE_ROW_COUNT), "kernel matrix"
    ):
        K += iterate_kernel_rows(k, rows[end - TILE_ROW_COUNT : end], rows[:end])
    return fill_upper_triangle(K)
