"""Features that ignore the numbering of equivalent atoms, and names for a map's coordinates.

Atoms are equivalent if they have the same element, and the same elements at each number of bonds
away. Pairs are equivalent if their atoms are, and as many bonds separate them. Renumbering
equivalent atoms only permutes the distances within each class of pairs, which sorting undoes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, sumprod
from statistics import fmean
from typing import TypedDict

from glassware.core.indexing import group_indices_by_label, select_items
from glassware.core.types import Matrix, Row, Vector
from glassware.eigen.deflation import extend_basis
from glassware.geometry import (
    Bond,
    Torsion,
    atom_pairs,
    find_trajectory_bonds,
    list_neighbours,
    list_torsions,
)
from glassware.linalg import (
    add_scaled,
    cross_product,
    norm,
    normalize_vector,
    project_out,
    transpose,
)

MAX_SAMPLE_SIZE = 1_000  # frames that are used to name the coordinates
DEGREE = 3  # of the fit to a distance, and the highest multiple of a torsion angle
TORSION_PREFERENCE = 0.9  # a distance across a torsion repeats it, so it must fit clearly better


@dataclass(frozen=True, slots=True, kw_only=True)
class EquivalenceClasses:
    """A molecule's pairs and torsions, grouped by equivalence."""

    symbols: Sequence[str]
    pairs: list[list[Bond]]
    torsions: list[list[Torsion]]


class InternalCoordinateFit(TypedDict):
    """A torsion or distance, and the adjusted R^2 with which it explains a map's coordinate."""

    name: str
    r2: float


def _count_separating_bonds(atom_count: int, bonds: Sequence[Bond]) -> list[list[int]]:
    """Return the number of bonds between each two atoms, or -1 if no path joins them."""
    neighbours, separations = list_neighbours(bonds), []
    for start in range(atom_count):
        row, queue = [-1] * atom_count, [start]
        row[start] = 0
        for i in queue:
            for j in neighbours[i]:
                if row[j] < 0:
                    row[j] = row[i] + 1
                    queue.append(j)
        separations.append(row)
    return separations


def find_equivalence_classes(
    symbols: Sequence[str], geometries: Sequence[Matrix]
) -> EquivalenceClasses:
    """Group the pairs and the torsions, in an order that does not depend on the atoms' numbers."""
    bonds = find_trajectory_bonds(symbols, geometries)
    separations = _count_separating_bonds(len(symbols), bonds)
    environments = [
        (symbol, sorted(zip(row, symbols, strict=True)))
        for symbol, row in zip(symbols, separations, strict=True)
    ]
    atom_classes = list(map(sorted(environments).index, environments))

    def group_paths[T: tuple[int, ...]](paths: list[T]) -> list[list[T]]:
        keys = []
        for path in paths:
            classes = select_items(atom_classes, path)
            keys.append((separations[path[0]][path[-1]], *min(classes, classes[::-1])))
        groups = group_indices_by_label(keys)
        return [select_items(paths, groups[key]) for key in sorted(groups)]

    return EquivalenceClasses(
        symbols=symbols,
        pairs=group_paths(atom_pairs(len(symbols))),
        torsions=group_paths(list_torsions(bonds)),
    )


def compute_sorted_distances(classes: EquivalenceClasses, positions: Matrix) -> Vector:
    """Return every interatomic distance, sorted within each class of pairs."""
    distances = []
    for pairs in classes.pairs:
        distances += sorted(dist(positions[i], positions[j]) for i, j in pairs)
    return distances


def compute_torsion_cosine(positions: Matrix, torsion: Torsion) -> float:
    """Return cos(phi) between the outer bonds, as seen along the central one."""
    a, b, c, d = select_items(positions, torsion)
    axis = add_scaled(c, -1.0, b)
    first = cross_product(axis, add_scaled(a, -1.0, b))
    last = cross_product(axis, add_scaled(d, -1.0, c))
    return sumprod(first, last) / (norm(first) * norm(last) or 1.0)


def _format_atoms(symbols: Sequence[str], path: Sequence[int]) -> str:
    return "-".join(f"{symbols[i]}{i + 1}" for i in path)


def _list_torsion_terms(
    classes: EquivalenceClasses, geometries: Sequence[Matrix]
) -> list[tuple[str, Matrix]]:
    """Return each class's name, and its mean powers of cos(phi), which span cos(n phi)."""
    candidates = []
    for torsions in classes.torsions:
        name = f"the torsion {_format_atoms(classes.symbols, torsions[0])}"
        if len(torsions) > 1:
            name += f" ({len(torsions)} equivalent)"
        cosines = [[compute_torsion_cosine(r, path) for path in torsions] for r in geometries]
        terms = [[fmean([c**n for c in row]) for row in cosines] for n in range(1, DEGREE + 1)]
        candidates.append((name, terms))
    return candidates


def _list_distance_terms(
    classes: EquivalenceClasses, geometries: Sequence[Matrix]
) -> list[tuple[str, Matrix]]:
    """Return each sorted distance's name, and the powers of its deviation from the mean."""
    names = []
    for pairs in classes.pairs:
        name = f"the distance {_format_atoms(classes.symbols, pairs[0])}"
        for rank in range(1, len(pairs) + 1):
            suffix = f" (rank {rank} of {len(pairs)} equivalent, from the shortest)"
            names.append(name + suffix if len(pairs) > 1 else name)
    columns = transpose(compute_sorted_distances(classes, r) for r in geometries)
    candidates = []
    for name, column in zip(names, columns, strict=True):
        mean = fmean(column)
        terms = [[(d - mean) ** n for d in column] for n in range(1, DEGREE + 1)]
        candidates.append((name, terms))
    return candidates


def _compute_adjusted_r2(basis: Matrix, values: Row) -> float:
    """Return the adjusted R^2 of a least-squares fit. The first basis vector is the constant."""
    centred = normalize_vector(project_out(list(values), basis[:1]))
    r2 = sum(sumprod(v, centred) ** 2 for v in basis[1:])
    return 1.0 - (1.0 - r2) * (len(values) - 1) / max(1, len(values) - len(basis))


def name_coordinates(
    classes: EquivalenceClasses, geometries: Sequence[Matrix], embedding: Matrix
) -> list[InternalCoordinateFit]:
    """Return the torsion or distance that best explains each column of `embedding`."""
    step = -(-len(geometries) // MAX_SAMPLE_SIZE)
    geometries, columns = geometries[::step], transpose(embedding[::step])
    constant = [normalize_vector([1.0] * len(geometries))]
    scored_fits: list[list[tuple[float, InternalCoordinateFit]]] = [[] for _ in columns]
    for factor, candidates in (
        (1.0, _list_torsion_terms(classes, geometries)),
        (TORSION_PREFERENCE, _list_distance_terms(classes, geometries)),
    ):
        for name, terms in candidates:
            basis = constant + extend_basis(constant, terms)
            for fits, column in zip(scored_fits, columns, strict=True):
                r2 = max(0.0, _compute_adjusted_r2(basis, column))
                fits.append((factor * r2, {"name": name, "r2": r2}))
    return [max(fits, key=lambda pair: pair[0])[1] for fits in scored_fits]
