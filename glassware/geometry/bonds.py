"""Finding the bonds of a molecule, from one geometry or from a trajectory."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import dist
from operator import truediv

from glassware.chemistry.elements import load_covalent_radii
from glassware.core.errors import InputError
from glassware.core.types import Matrix, Vector
from glassware.core.units import BOHR
from glassware.geometry.coordinates import atom_pairs, compute_distances

type Bond = tuple[int, int]

MAX_BOND_RATIO = 1.25  # of a bond's length to the sum of its covalent radii
MIN_BOND_RATIO = 0.7  # a triple bond has about 0.77
MIN_BONDED_FRACTION = 0.1  # of a trajectory's frames
NOBLE_GASES = frozenset(["He", "Ne", "Ar", "Kr", "Xe", "Rn"])


@lru_cache(maxsize=4)
def _sum_covalent_radii(symbols: tuple[str, ...]) -> dict[Bond, float]:
    radii = load_covalent_radii()
    for symbol in symbols:
        if symbol not in radii:
            raise InputError(f"{symbol!r:.40} is not an element; write it as in C or Cl")
    return {(i, j): radii[symbols[i]] + radii[symbols[j]] for i, j in atom_pairs(len(symbols))}


def compute_bond_ratios(symbols: Sequence[str], positions: Matrix) -> dict[Bond, float]:
    """Return the distance of each pair of atoms, over the sum of their covalent radii."""
    sums = _sum_covalent_radii(tuple(symbols))
    ratios = map(truediv, compute_distances(positions), sums.values(), strict=True)
    return dict(zip(sums, ratios, strict=True))


def find_bonds(symbols: Sequence[str], positions: Matrix) -> list[Bond]:
    """Return the pairs of atoms that are close enough to be bonded."""
    ratios = compute_bond_ratios(symbols, positions)
    return sorted(pair for pair, ratio in ratios.items() if ratio <= MAX_BOND_RATIO)


def find_trajectory_bonds(symbols: Sequence[str], geometries: Sequence[Matrix]) -> list[Bond]:
    """Return the pairs of atoms that are bonded in at least a tenth of the geometries.

    A proton that moves between two atoms is then bonded to both.
    """
    counts = Counter(bond for positions in geometries for bond in find_bonds(symbols, positions))
    min_count = MIN_BONDED_FRACTION * len(geometries)
    return sorted(bond for bond, count in counts.items() if count >= min_count)


def find_max_bond_lengths(
    symbols: Sequence[str], bonds: Sequence[Bond], geometries: Sequence[Matrix]
) -> Vector:
    """Return for each bond the greatest length of any bond between the same two elements."""
    bond_types = [frozenset([symbols[i], symbols[j]]) for i, j in bonds]
    max_lengths = dict.fromkeys(bond_types, 0.0)
    for (i, j), bond_type in zip(bonds, bond_types, strict=True):
        length = max(dist(positions[i], positions[j]) for positions in geometries)
        max_lengths[bond_type] = max(max_lengths[bond_type], length)
    return [max_lengths[bond_type] for bond_type in bond_types]


def is_probably_in_bohr(symbols: Sequence[str], positions: Matrix) -> bool:
    """Return whether a geometry has no bonds, but would have normal ones if its unit were bohr."""
    smallest_ratio = min(compute_bond_ratios(symbols, positions).values())
    return (
        smallest_ratio > MAX_BOND_RATIO
        and MIN_BOND_RATIO <= BOHR * smallest_ratio <= MAX_BOND_RATIO
        and not NOBLE_GASES.issuperset(symbols)
    )
