"""Permutation groups of molecules, and exact linear algebra on their invariants."""

from glassware.symmetry.permutations import (
    Permutation,
    compute_cycle_lengths,
    find_atom_permutations,
    find_generators,
    induce_pair_permutations,
    invert_permutation,
    parse_molecule_type,
)

__all__ = [
    "Permutation",
    "compute_cycle_lengths",
    "find_atom_permutations",
    "find_generators",
    "induce_pair_permutations",
    "invert_permutation",
    "parse_molecule_type",
]
