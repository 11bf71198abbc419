"""The permutations of equivalent atoms in a molecule, and their action on the distances."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from glassware.core.errors import InputError, LimitError
from glassware.geometry import Bond, atom_pairs

type Permutation = tuple[int, ...]  # g[i] is the image of i

MAX_ATOMS = 40
MAX_PERMUTATIONS = 5040  # 7!


def parse_molecule_type(molecule_type: str) -> list[str]:
    """Return the atoms of a type: "A2B" gives A, A and B."""
    element_pattern = r"([A-Z][a-z]?)([1-9][0-9]?)?"
    if not isinstance(molecule_type, str) or not re.fullmatch(
        f"({element_pattern})+", molecule_type
    ):
        raise InputError(f"{molecule_type!r:.40} is not a molecule type; write it as in A3B2")
    return [
        name for name, n in re.findall(element_pattern, molecule_type) for _ in range(int(n or 1))
    ]


def _refine_atom_classes(symbols: Sequence[str], neighbours: list[set[int]]) -> list[int]:
    """Return a class for each atom. Atoms of one class have the same element and environment."""
    classes = [symbols.index(symbol) for symbol in symbols]
    class_count = 0
    while len(set(classes)) > class_count:
        class_count = len(set(classes))
        environments = [
            (k, sorted(classes[j] for j in adjacent))
            for k, adjacent in zip(classes, neighbours, strict=True)
        ]
        classes = [environments.index(environment) for environment in environments]
    return classes


def iterate_isomorphisms(
    symbols: Sequence[str], bonds: Sequence[Bond], image_bonds: Sequence[Bond]
) -> Iterator[Permutation]:
    """Yield each permutation that preserves the elements, and maps `bonds` onto `image_bonds`."""
    n = len(symbols)
    both_graphs = [*bonds, *((n + i, n + j) for i, j in image_bonds)]  # image j is atom n + j
    neighbours = [{a + b - i for a, b in both_graphs if i in (a, b)} for i in range(2 * n)]
    classes = _refine_atom_classes([*symbols, *symbols], neighbours)

    def extend_mapping(image: dict[int, int]) -> Iterator[Permutation]:
        """Map next the atom with the most mapped neighbours, which prunes the search early."""
        if len(image) == n:
            yield tuple(image[i] - n for i in range(n))
            return
        i = max(set(range(n)) - image.keys(), key=lambda i: len(neighbours[i] & image.keys()))
        used_images = set(image.values())
        expected_neighbours = {image[k] for k in neighbours[i] & image.keys()}
        for j in range(n, 2 * n):
            if (
                j not in used_images
                and classes[j] == classes[i]
                and neighbours[j] & used_images == expected_neighbours
            ):
                yield from extend_mapping({**image, i: j})

    if sorted(classes[:n]) == sorted(classes[n:]):
        yield from extend_mapping({})


def require_atom_count(atom_count: int) -> None:
    if not 2 <= atom_count <= MAX_ATOMS:
        raise InputError(f"a molecule must have 2 to {MAX_ATOMS} atoms, got {atom_count}")


def find_atom_permutations(symbols: Sequence[str], bonds: Sequence[Bond]) -> list[Permutation]:
    """Return every permutation of the atoms that preserves the elements and the bonds."""
    require_atom_count(len(symbols))
    group = sorted(islice(iterate_isomorphisms(symbols, bonds, bonds), MAX_PERMUTATIONS + 1))
    if len(group) > MAX_PERMUTATIONS:
        raise LimitError(
            f"the atoms have more than {MAX_PERMUTATIONS} permutations, which is over the limit "
            "whatever the max_degree; use a molecule with fewer equivalent atoms"
        )
    return group


def induce_path_permutations(
    group: Sequence[Permutation], paths: Sequence[tuple[int, ...]]
) -> list[Permutation]:
    """Return how permutations of the atoms permute paths of atoms, which have no direction."""
    path_index = {directed: k for k, path in enumerate(paths) for directed in (path, path[::-1])}
    return sorted({tuple(path_index[tuple(g[i] for i in path)] for path in paths) for g in group})


def induce_pair_permutations(group: Sequence[Permutation]) -> list[Permutation]:
    """Return how permutations of the atoms permute the distances."""
    return induce_path_permutations(group, atom_pairs(len(group[0])))


def invert_permutation(g: Permutation) -> Permutation:
    """Return h with h[g[i]] = i."""
    return tuple(sorted(range(len(g)), key=g.__getitem__))


def find_generators(group: Sequence[Permutation]) -> list[Permutation]:
    """Return a few permutations whose products are the whole group."""
    generators: list[Permutation] = []
    subgroup = {tuple(range(len(group[0])))}
    for candidate in sorted(group, key=lambda g: len(compute_cycle_lengths(g))):
        if candidate in subgroup:
            continue
        generators.append(candidate)
        frontier = subgroup
        while frontier:
            frontier = {tuple(g[i] for i in h) for g in generators for h in frontier} - subgroup
            subgroup |= frontier
    return generators


def compute_cycle_lengths(g: Permutation) -> list[int]:
    """Return the lengths of a permutation's cycles."""
    lengths, unvisited = [], set(g)
    while unvisited:
        i, length = min(unvisited), 0
        while i in unvisited:
            unvisited.remove(i)
            i, length = g[i], length + 1
        lengths.append(length)
    return lengths
