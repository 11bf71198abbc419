"""Data and small tools that the starters use. Nothing here is for you to write."""

from collections.abc import Callable, Iterable, Iterator
from math import cos, sin
from random import Random
from typing import Any, NamedTuple

from chem_data import Descriptors, band_gaps, gap_table
from glassware.core.errors import InputError
from glassware.core.indexing import select_items
from glassware.core.types import Matrix, Vector
from glassware.core.validation import convert_to_signs, find_classes
from glassware.io.table import read_table
from glassware.learning.kernels import compute_gram_matrix, create_kernel
from glassware.learning.splits import split_indices
from perceptron import Perceptron, PocketPerceptron

from .answer import draw_vector

type Half = tuple[Matrix, Vector]  # X and y


class Samples(NamedTuple):
    """Each sample has a name, a row of X and a label in y. `features` names the columns of X."""

    names: list[str]
    features: list[str]
    X: Matrix
    y: list[Any]

    @property
    def signs(self) -> Vector:
        """The two classes as -1 and +1."""
        return convert_to_signs(self.y, find_classes(self.y))

    def subset(self, rows: Iterable[int]) -> Samples:
        """Return the samples at these indices."""
        kept = list(rows)
        return Samples(
            select_items(self.names, kept),
            self.features,
            select_items(self.X, kept),
            select_items(self.y, kept),
        )

    def split(self, seed: int) -> tuple[Samples, Samples]:
        """Return a training and a test part, 70 to 30, with the classes in proportion."""
        train, test = split_indices(self.y, seed=seed)
        return self.subset(train), self.subset(test)

    def __repr__(self) -> str:
        return f"<{len(self.y)} samples>"


class Report(NamedTuple):
    """What exercise 7 asks for."""

    accuracy: float
    confusion: list[list[int]]  # [[TN, FP], [FN, TP]]
    ranking: list[tuple[str, float]]  # (feature, standardised weight), most influential first
    misses: list[str]  # the names of the misclassified samples, in their order


def compounds(d: int = 4, main_group_only: bool = False) -> Samples:
    """Return 65 compounds, or the 42 of the main groups, with d of five descriptors.

    The label is True for an insulator. This is the fallback data set of exercises 7 to 10.
    """
    chosen = [c for c in band_gaps() if c.main_group or not main_group_only]
    return Samples(
        [c.formula for c in chosen], list(Descriptors._fields[:d]), *gap_table(chosen, d)
    )


def read_samples(path: str, name: str, label: str, features: list[str]) -> Samples:
    """Read your own CSV file. Give the columns of the names, the two classes and the features."""
    table = read_table(path)
    name, label, *features = map(table.find_column, [name, label, *features])
    columns: list[list[Any]] = [table.get_texts(label), *map(table.parse_numbers, features)]
    for heading, cells in zip([label, *features], columns, strict=True):
        if None in cells:
            raise table.create_cell_error(
                cells.index(None), heading, "no value; fill it in or drop the row"
            )
    if len(find_classes(columns[0])) > 2:
        raise InputError(f"{path}: the column {label!r} must hold two classes, and holds more")
    return Samples(
        table.columns[name], features, list(map(list, zip(*columns[1:], strict=True))), columns[0]
    )


def random_boundaries(seed: int = 0) -> Iterator[tuple[Vector, float, Vector, Vector]]:
    """Yield w, b and two different points, 100 times, in 2 to 8 dimensions."""
    rng = Random(seed)
    for _ in range(100):
        d = rng.randint(2, 8)
        x = draw_vector(rng, d)
        yield draw_vector(rng, d), rng.uniform(-2, 2), x, [x_j + rng.gauss(0, 1) for x_j in x]


def two_clouds(angle: float, rng: Random) -> tuple[Matrix, Vector]:
    """Return 40 points in two well separated clouds, on opposite sides of the origin."""
    y = [1.0, -1.0] * 20
    centre = [3.0 * cos(angle), 3.0 * sin(angle)]
    return [[round(label * c + rng.uniform(-1, 1), 2) for c in centre] for label in y], y


def outlier_scores(X: Matrix, y: Vector, x: Vector, label: float) -> Vector:
    """Train with one more sample. Return the plain and the pocket accuracy on X and y alone."""
    models = [kind(n_epochs=10, shuffle=False) for kind in (Perceptron, PocketPerceptron)]
    return [model.fit([*X, x], [*y, float(label)]).score(X, y) for model in models]


def noisy_xor(n: int, rng: Random) -> Samples:
    """Return n points around the corners (+-1, +-1). The label is whether the two signs differ."""
    corners = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
    X = [[round(rng.gauss(c, 0.6), 2) for c in corners[i % 4]] for i in range(n)]
    return Samples([str(i) for i in range(n)], ["x1", "x2"], X, [i % 2 == 1 for i in range(n)])


def shifted_sine(rng: Random) -> tuple[Half, Half, Matrix]:
    """Return two halves of 15 labelled points, mostly below 1, and 15 targets from 1 to 2."""
    X = [[round(rng.uniform(0, 2 if i % 3 == 0 else 1), 2)] for i in range(30)]
    y = [round(sin(3.0 * x) + rng.gauss(0, 0.2), 2) for (x,) in X]
    return (X[:15], y[:15]), (X[15:], y[15:]), [[round(rng.uniform(1, 2), 2)] for _ in range(15)]


def create_anharmonic_forces(stiffness: float) -> Callable[[Vector], Vector]:
    """Return the forces of a ring of coordinates, each pulled to zero and to its neighbours."""
    return lambda r: [
        -stiffness * sin(r[j]) + r[j - 1] + r[(j + 1) % len(r)] - 2.0 * r[j] for j in range(len(r))
    ]


def nested_pairs(width: float) -> Matrix:
    """Return the kernel matrix of 8 points on a line, with the spacings 0.1, 3 and 100."""
    X = [[a + b + c] for a in (0.0, 100.0) for b in (0.0, 3.0) for c in (0.0, 0.1)]
    return compute_gram_matrix(create_kernel("rbf", 1.0 / width), X)
