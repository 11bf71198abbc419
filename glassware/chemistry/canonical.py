"""Canonical SMILES: one string for a molecule, whatever its atom order and Kekule structure."""

from itertools import count

from glassware.chemistry.graph import Atom, MolecularGraph, build_spanning_forest
from glassware.chemistry.matching import place_double_bonds
from glassware.chemistry.ranking import sort_atoms
from glassware.chemistry.valence import ORGANIC_VALENCES, count_implicit_hydrogens

BOND_SYMBOLS = {1: "", 2: "=", 3: "#", 4: "$"}


def _standardize_double_bonds(molecule: MolecularGraph) -> MolecularGraph:
    """Return the Kekule structure that the atom order selects."""
    rings, bonds = molecule.ring_neighbours, [dict(atom_bonds) for atom_bonds in molecule.bonds]
    partners = [[j for j in rings[i] if bonds[i][j] == 2] for i in range(len(bonds))]
    movable = {i for i, js in enumerate(partners) if len(js) == 1 and partners[js[0]] == [i]}
    for i in movable:
        bonds[i][partners[i][0]] = 1
    place_double_bonds(bonds, {i: sorted(rings[i] & movable) for i in movable})
    return MolecularGraph(molecule.atoms, bonds)


def _format_atom(atom: Atom, bond_order_sum: int) -> str:
    is_organic = atom.symbol in ORGANIC_VALENCES and not atom.charge and not atom.isotope
    if is_organic and atom.hydrogen_count == count_implicit_hydrogens(atom.symbol, bond_order_sum):
        return atom.symbol
    return f"[{atom.isotope or ''}{format_atom_group(atom)}]"


def format_atom_group(atom: Atom) -> str:
    """Return an atom with its hydrogens and charge, as in NH3+."""
    hydrogens = {0: "", 1: "H"}.get(atom.hydrogen_count, f"H{atom.hydrogen_count}")
    charge = {0: "", 1: "+", -1: "-"}.get(atom.charge, f"{atom.charge:+}")
    return atom.symbol + hydrogens + charge


def _format_ring_number(number: int) -> str:
    if number < 10:
        return str(number)
    return f"%{number}" if number < 100 else f"%({number})"


def write_smiles(molecule: MolecularGraph) -> str:
    """Return the canonical SMILES, without stereo marks. It differs from other programs' own."""
    molecule = _standardize_double_bonds(sort_atoms(molecule))
    parents, order = build_spanning_forest(molecule.bonds)
    last_children = {parents[i]: i for i in order}
    open_rings: dict[tuple[int, int], int] = {}
    branch_parents: list[int] = []
    text = ""
    for i in order:
        parent, bonds = parents[i], molecule.bonds[i]
        if parent is None:
            text += "."
        else:
            if branch_parents and branch_parents[-1] == parent:
                branch_parents.pop()
                text += ")"
            if last_children[parent] != i:
                branch_parents.append(parent)
                text += "("
            text += BOND_SYMBOLS[bonds[parent]]
        text += _format_atom(molecule.atoms[i], sum(bonds.values()))
        used_numbers = set(open_rings.values())
        for j in sorted(bonds):
            if (j, i) in open_rings:
                text += _format_ring_number(open_rings.pop((j, i)))
            elif j != parent and parents[j] != i:
                open_rings[i, j] = next(n for n in count(1) if n not in used_numbers)
                used_numbers.add(open_rings[i, j])
                text += BOND_SYMBOLS[bonds[j]] + _format_ring_number(open_rings[i, j])
    return text.removeprefix(".")
