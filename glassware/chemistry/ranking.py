"""A canonical order of a molecule's atoms, by Morgan's algorithm with partition refinement."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from glassware.chemistry.graph import MolecularGraph


@dataclass(eq=False, slots=True)
class _Cell:
    """Atoms that are tied. `rank` is the number of atoms that precede them."""

    atoms: set[int]
    rank: int = 0


class _Partition:
    """The atoms in cells, ordered by their keys and then refined. Atom i is in `cells[i]`."""

    def __init__(self, bonds: Sequence[Collection[int]], keys: Sequence[Any]) -> None:
        self.bonds = bonds
        indices = range(len(bonds))
        cell = _Cell(set(indices))
        self.cells = [cell] * len(bonds)
        self._split_cell(cell, _group_atoms(cell, set(indices), keys.__getitem__))
        self._refine(indices)

    @property
    def ranks(self) -> list[int]:
        return [cell.rank for cell in self.cells]

    def break_ties(self) -> None:
        """Move one atom of the first tied cell ahead of the others, and refine, until none ties."""
        while tied_cells := {cell for cell in self.cells if len(cell.atoms) > 1}:
            cell = min(tied_cells, key=lambda cell: cell.rank)
            first = min(cell.atoms)
            cell.atoms.remove(first)
            self._refine(self._split_cell(cell, {0: {first}, 1: cell.atoms}))

    def _split_cell(self, cell: _Cell, groups: dict[Any, set[int]]) -> list[int]:
        """Replace the cell by the groups, in key order. Return the atoms that changed cell.

        The group that is `cell.atoms` itself keeps the cell, so its atoms are never visited.
        """
        moved_atoms: list[int] = []
        rank = cell.rank
        for key in sorted(groups):
            atoms = groups[key]
            if atoms is cell.atoms:
                cell.rank = rank
            else:
                new_cell = _Cell(atoms, rank)
                for i in atoms:
                    self.cells[i] = new_cell
                moved_atoms += atoms
            rank += len(atoms)
        return moved_atoms

    def _refine(self, moved_atoms: Iterable[int]) -> None:
        """Split tied atoms by their neighbours' ranks, until no cell splits.

        Only the neighbours of an atom that changed cell can differ from the rest of their own.
        """
        while affected_by_cell := self._find_tied_neighbours(moved_atoms):
            groups_by_cell = {
                cell: _group_atoms(cell, affected, self.list_neighbour_ranks)
                for cell, affected in affected_by_cell.items()
            }
            moved_atoms = [
                i for cell, groups in groups_by_cell.items() for i in self._split_cell(cell, groups)
            ]

    def _find_tied_neighbours(self, atoms: Iterable[int]) -> dict[_Cell, set[int]]:
        neighbours_by_cell = defaultdict(set)
        for j in {j for i in atoms for j in self.bonds[i]}:
            if len(self.cells[j].atoms) > 1:
                neighbours_by_cell[self.cells[j]].add(j)
        return neighbours_by_cell

    def list_neighbour_ranks(self, i: int) -> tuple[int, ...]:
        return tuple(sorted([self.cells[j].rank for j in self.bonds[i]]))


def _group_atoms(
    cell: _Cell, affected: set[int], compute_key: Callable[[int], Any]
) -> dict[Any, set[int]]:
    """Group a cell's atoms by key, and leave one group in `cell.atoms`.

    The atoms that are not `affected` must share a key, which no affected atom has.
    """
    groups = defaultdict(set)
    for i in affected:
        groups[compute_key(i)].add(i)
    cell.atoms -= affected
    if cell.atoms:
        groups[compute_key(next(iter(cell.atoms)))] = cell.atoms
    else:
        cell.atoms = max(groups.values(), key=len)
    return groups


def _iterate_shells(neighbours: Sequence[set[int]], start: int) -> Iterator[list[int]]:
    """Yield the atoms at 0, 1, 2, ... bonds from `start`."""
    visited, shell = {start}, [start]
    while shell:
        yield shell
        inner_shell, shell = shell, []
        for i in inner_shell:
            for j in neighbours[i]:
                if j not in visited:
                    visited.add(j)
                    shell.append(j)


def _describe_atom(molecule: MolecularGraph, i: int) -> tuple[Any, ...]:
    atom, bonds = molecule.atoms[i], molecule.bonds[i]
    return (
        len(bonds),
        atom.symbol,
        atom.hydrogen_count,
        atom.charge,
        atom.isotope,
        tuple(sorted(bonds.values())),
        tuple(map(len, _iterate_shells(molecule.ring_neighbours, i))),
    )


def _describe_ring_system(
    rings: Sequence[set[int]], ranks: list[int], start: int
) -> tuple[Any, ...]:
    """Return how the ring system of `start` refines when that atom is ranked first."""
    atoms = [i for shell in _iterate_shells(rings, start) for i in shell]
    new_indices = {old: new for new, old in enumerate(atoms)}
    bonds = [[new_indices[j] for j in rings[i]] for i in atoms]
    partition = _Partition(bonds, [(i != start, ranks[i]) for i in atoms])
    return tuple(
        sorted(
            (partition.cells[k].rank, ranks[i], partition.list_neighbour_ranks(k))
            for k, i in enumerate(atoms)
        )
    )


def sort_atoms(molecule: MolecularGraph) -> MolecularGraph:
    """Return the molecule with its atoms in an order that depends only on its structure.

    Refinement can leave inequivalent atoms of a cage tied, as in cuneane, so tied atoms with three
    or more ring bonds are also compared by their ring systems. Atoms that stay tied after that are
    taken to be equivalent by symmetry, so any of them may come first.
    """
    if not molecule.atoms:
        return molecule
    indices, rings = range(len(molecule.atoms)), molecule.ring_neighbours
    partition = _Partition(molecule.bonds, [_describe_atom(molecule, i) for i in indices])
    while True:
        ranks = partition.ranks
        keys = [
            (cell.rank, _describe_ring_system(rings, ranks, i))
            if len(cell.atoms) > 1 and len(rings[i]) > 2
            else (cell.rank, ())
            for i, cell in enumerate(partition.cells)
        ]
        if len(set(keys)) == len(set(ranks)):
            break
        partition = _Partition(molecule.bonds, keys)
    partition.break_ties()
    return molecule.select_atoms(sorted(indices, key=partition.ranks.__getitem__))
