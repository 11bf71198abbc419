"""What a benchmark is, and the data that several of them use."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from glassware.core.types import Matrix, Vector
from glassware.core.validation import create_random_generator

type Implementation = Callable[[], Any]  # returns a number, or nested lists of numbers


@dataclass(frozen=True, slots=True)
class Case:
    """One job, done in up to four ways. Their answers must agree within the tolerance."""

    size: str
    ours: Implementation
    textbook: Implementation | None = None
    peer: Implementation | None = None  # another pure-Python library
    compiled: Implementation | None = None  # NumPy, SciPy or scikit-learn
    tolerance: float = 1e-8
    expected: Any = None  # for a job that has no other implementation here
    multiply_adds: float | None = None  # of the method, where they are known


type Cases = Iterator[Case]


def convert_to_megabytes(max_rss: int) -> int:
    """Convert `ru_maxrss`, which is in bytes on macOS and in kilobytes on Linux."""
    return max_rss // (2**20 if sys.platform == "darwin" else 2**10)


def generate_gaussian_rows(n: int, d: int) -> Matrix:
    rng = create_random_generator(n + d)
    return [[rng.gauss(0.0, 1.0) for _ in range(d)] for _ in range(n)]


def generate_labelled_rows(n: int, d: int, noise: float = 0.5) -> tuple[Matrix, Vector]:
    """Return rows, and labels of -1 and +1 from a noisy plane."""
    rows = generate_gaussian_rows(n, d + 1)
    return [x[1:] for x in rows], [1.0 if sum(x[1:]) > noise * x[0] else -1.0 for x in rows]
