"""Valence rules: how many bonds an atom forms, and so how many hydrogens it has."""

from dataclasses import replace

from glassware.chemistry.elements import load_periodic_table
from glassware.chemistry.graph import WILDCARD, Atom, MolecularGraph

# The elements that SMILES writes without brackets, and their normal valences.
ORGANIC_VALENCES = {
    "B": (3,),
    "C": (4,),
    "N": (3, 5),
    "O": (2,),
    "P": (3, 5),
    "S": (2, 4, 6),
    "F": (1,),
    "Cl": (1,),
    "Br": (1,),
    "I": (1,),
    WILDCARD: (0,),
}
HYPERVALENT_SYMBOLS = ("Cl", "Br", "I", WILDCARD)  # may exceed those valences, as in perchlorate


def count_implicit_hydrogens(symbol: str, bond_order_sum: int) -> int | None:
    """Return the hydrogens that complete the next normal valence, or None if all are exceeded."""
    for valence in ORGANIC_VALENCES[symbol]:
        if valence >= bond_order_sum:
            return valence - bond_order_sum
    return 0 if symbol in HYPERVALENT_SYMBOLS else None


def needs_double_bond(atom: Atom, bond_order_sum: int) -> bool:
    """Return whether an aromatic atom has a valence left for a double bond in its ring.

    By the octet rule, an atom with e valence electrons forms min(e, 8 - e) bonds.
    """
    electron_count = load_periodic_table()[atom.symbol].valence_electrons - atom.charge
    free_valence = min(electron_count, 8 - electron_count) - bond_order_sum - atom.hydrogen_count
    is_pentavalent = electron_count == 5 and free_valence == -1  # the N-oxide n(=O)
    return free_valence > 0 or is_pentavalent


def separate_nitrogen_charges(molecule: MolecularGraph) -> MolecularGraph:
    """Rewrite pentavalent nitrogen, so that N(=O)=O equals [N+](=O)[O-], and likewise an azide."""
    atoms, bonds = list(molecule.atoms), [dict(atom_bonds) for atom_bonds in molecule.bonds]
    for i, atom in enumerate(molecule.atoms):
        if atom.symbol != "N" or atom.charge or sum(bonds[i].values()) + atom.hydrogen_count != 5:
            continue
        for j, order in bonds[i].items():
            is_terminal = len(bonds[j]) == 1 and not atoms[j].charge
            if is_terminal and (atoms[j].symbol, order) in (("O", 2), ("N", 3)):
                atoms[i], atoms[j] = replace(atom, charge=1), replace(atoms[j], charge=-1)
                bonds[i][j] = bonds[j][i] = order - 1
                break
    return MolecularGraph(atoms, bonds)


def merge_hydrogen_atoms(molecule: MolecularGraph) -> MolecularGraph:
    """Count each [H] atom in its neighbour's `hydrogen_count`. Isotopes and ions stay atoms."""
    merged_indices = {
        i
        for i, (atom, bonds) in enumerate(zip(molecule.atoms, molecule.bonds, strict=True))
        if atom.symbol == "H"
        and atom == Atom("H")
        and list(bonds.values()) == [1]
        and molecule.atoms[min(bonds)].symbol != "H"
    }
    if not merged_indices:
        return MolecularGraph(molecule.atoms, [dict(sorted(b.items())) for b in molecule.bonds])
    return molecule.select_atoms([i for i in range(len(molecule.atoms)) if i not in merged_indices])
