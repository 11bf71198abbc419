"""Cartesian coordinates: validating them, and measuring their distances."""

from itertools import combinations
from math import dist
from typing import Any

from glassware.chemistry.elements import load_covalent_radii
from glassware.core.errors import InputError
from glassware.core.types import Matrix, Vector
from glassware.core.validation import convert_to_list, convert_to_matrix

MIN_DISTANCE, MAX_DISTANCE = 1e-6, 1e6  # angstrom


def atom_pairs(n_atoms: int) -> list[tuple[int, int]]:
    """Return the pairs i < j, in the order in which the distances are indexed."""
    return list(combinations(range(n_atoms), 2))


def compute_distances(positions: Matrix) -> Vector:
    """Return the distance within each pair of atoms."""
    points = map(tuple, positions)  # math.dist is fastest on tuples
    return [dist(a, b) for a, b in combinations(points, 2)]


def validate_geometry(geometry: Any, symbols: list[str], name: str) -> Matrix:
    """Return the checked positions of a frame, or of a list of one [x, y, z] per atom."""
    actual_symbols = list(getattr(geometry, "symbols", symbols))
    is_molecule_type = not set(symbols) <= load_covalent_radii().keys()
    if actual_symbols != symbols and not (
        is_molecule_type
        and _encode_symbol_pattern(actual_symbols) == _encode_symbol_pattern(symbols)
    ):
        raise InputError(
            f"{name} has the atoms {' '.join(actual_symbols)}; give {' '.join(symbols)}, in that "
            "order"
        )
    positions = convert_to_matrix(getattr(geometry, "positions", geometry), name, column_count=3)
    if len(positions) != len(symbols):
        raise InputError(f"{name} has {len(positions)} atoms where {len(symbols)} are expected")
    lengths = compute_distances(positions) or [1.0]
    for d in (min(lengths), max(lengths)):
        if not MIN_DISTANCE <= d <= MAX_DISTANCE:
            i, j = atom_pairs(len(symbols))[lengths.index(d)]
            raise InputError(f"{name}: atoms {i + 1} and {j + 1} are {d:g} apart; correct them")
    return positions


def _encode_symbol_pattern(symbols: list[str]) -> list[int]:
    """Return the index of the first atom of each element, so that H, H, O matches the type A2B."""
    return [symbols.index(symbol) for symbol in symbols]


def validate_geometries(
    geometries: Any, symbols: list[str], name: str = "geometries"
) -> list[Matrix]:
    """Return the checked positions of each geometry."""
    return [
        validate_geometry(g, symbols, f"{name}[{i}]")
        for i, g in enumerate(convert_to_list(geometries, name))
    ]
