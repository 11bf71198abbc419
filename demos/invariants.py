"""Lesson 2's descriptors: water by hand, the published counts, and benzene."""

from collections import Counter
from collections.abc import Iterator
from math import cos, sin
from typing import TypedDict

from chem_data import benzene
from fi_descriptors import (
    FIDescriptors,
    Invariant,
    Orbit,
    compute_molien_series,
    enumerate_orbits,
    screen,
)
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.progress import track_progress
from glassware.core.types import Matrix
from glassware.core.validation import create_random_generator
from glassware.geometry import find_bonds
from glassware.io.text import format_list, format_section, format_table
from glassware.linalg import add_scaled
from glassware.symmetry import (
    Permutation,
    find_atom_permutations,
    induce_pair_permutations,
    parse_molecule_type,
)
from glassware.xyz import Frame

PUBLISHED_COUNTS = {  # K. Shao, J. Chen, Z. Zhao and D. H. Zhang, J. Chem. Phys. 145, 071101 (2016)
    **{"A2B": 3, "A3": 3, "A2BC": 7, "A2B2": 7, "A3B": 9, "A4": 9},
    **{"A2BCD": 13, "A2B2C": 16, "A3BC": 20, "A3B2": 26, "A4B": 31, "A5": 56},
}


def build_pair_group(molecule_type: str) -> list[Permutation]:
    return induce_pair_permutations(find_atom_permutations(parse_molecule_type(molecule_type), []))


class WaterOrbits(TypedDict):
    rows: list[tuple[int, str, bool]]  # degree, polynomial, and whether it is fundamental


def screen_water_orbits() -> WaterOrbits:
    orbits = [enumerate_orbits(build_pair_group("A2B"), degree) for degree in range(4)]
    invariants: list[Orbit] = []
    rows = []
    for degree in (1, 2, 3):
        new = screen(orbits[: degree + 1], invariants)
        rows += [(degree, str(Invariant(o, 3)), o in new) for o in orbits[degree]]
        invariants += new
    return {"rows": rows}


def format_water(data: WaterOrbits) -> str:
    new = [polynomial for _, polynomial, is_new in data["rows"] if is_new]
    return format_section(
        "Water, with atoms 1 and 2 the hydrogens, and x13 the distance from 1 to 3",
        format_table(["degree", "orbit sum", "new"], data["rows"]),
        f"{len(new)} of these {len(data['rows'])} sums are fundamental: {format_list(new)}. "
        "Products make the others, as in x13*x23 = ((x13 + x23)^2 - (x13^2 + x23^2)) / 2.",
    )


class InvariantCount(TypedDict):
    name: str
    order: int
    by_degree: list[int]
    complete: bool


def count_by_degree(name: str, descriptors: FIDescriptors) -> InvariantCount:
    by_degree = Counter(descriptors.degrees)
    return {
        "name": name,
        "order": descriptors.order,
        "by_degree": [by_degree[degree] for degree in range(1, max(by_degree) + 1)],
        "complete": descriptors.complete,
    }


class InvariantCounts(TypedDict):
    rows: list[InvariantCount]


def format_counts(data: InvariantCounts) -> str:
    published = {**PUBLISHED_COUNTS, "benzene": 172}
    rows = [
        [
            row["name"],
            row["order"],
            published[row["name"]],
            sum(row["by_degree"]),
            format_list(row["by_degree"]),
            row["complete"],
        ]
        for row in data["rows"]
    ]
    differing = [row[0] for row in rows if row[2] != row[3]]
    return format_section(
        "How many fundamental invariants?",
        format_table(
            ["type", "permutations", "published", "ours", "by degree", "proved complete"], rows
        ),
        f"Our count differs from the published one for: {format_list(differing)}. For benzene we "
        "stop at degree 2; the article names neither its degree nor its group exactly.",
    )


def count_all_invariants(
    groups: dict[str, tuple[list[Permutation], int]],
) -> dict[str, list[list[int]]]:
    return {
        name: [
            compute_molien_series(group, max_degree),
            [len(enumerate_orbits(group, degree)) for degree in range(max_degree + 1)],
        ]
        for name, (group, max_degree) in groups.items()
    }


def format_molien(data: dict[str, list[list[int]]]) -> str:
    rows = [
        [name, format_list(series), format_list(orbits)] for name, (series, orbits) in data.items()
    ]
    return format_section(
        "All invariants by degree, from 0, counted in two independent ways",
        format_table(["", "Molien's series", "orbits"], rows),
        f"The two agree for {sum(a == b for a, b in data.values())} of the {len(data)} groups.",
    )


def rotate_positions(r: Matrix, angle: float) -> Matrix:
    c, s = cos(angle), sin(angle)
    return [[z, c * x - s * y, s * x + c * y] for x, y, z in r]


def measure_invariance(
    descriptors: FIDescriptors, frame: Frame, ring: Permutation, seed: int
) -> dict[str, float]:
    r, rng = frame.positions, create_random_generator(seed)
    shift = [rng.uniform(-10.0, 10.0) for _ in range(3)]
    changes = {
        "rotate": rotate_positions(r, rng.uniform(0.0, 6.0)),
        "translate": [add_scaled(r_i, 1.0, shift) for r_i in r],
        "renumber around the ring": select_items(r, ring),
        "move one atom by 0.01 angstrom": [add_scaled(r[0], 0.01, [1.0, 0.0, 0.0]), *r[1:]],
    }
    before, *after = descriptors.transform([r, *changes.values()])
    return {
        k: max(abs(b / a - 1.0) for a, b in zip(before, f, strict=True))
        for k, f in zip(changes, after, strict=True)
    }


def format_invariance(data: dict[str, float]) -> str:
    symmetries = [name for name, change in data.items() if change < 1e-12]
    return format_section(
        "Changing a distorted benzene molecule",
        format_table(
            ["change", "largest relative effect"], [[k, f"{v:.0e}"] for k, v in data.items()]
        ),
        f"These change the invariants by rounding at most: {format_list(symmetries)}.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    yield Section("water", screen_water_orbits(), format_water)
    (frame,) = benzene(1)
    descriptors = FIDescriptors.for_molecule(frame.symbols, frame.positions)
    names = [name for name in PUBLISHED_COUNTS if settings.full or name != "A5"]
    rows = [
        count_by_degree(name, FIDescriptors.for_type(name))
        for name in track_progress(names, "types")
    ]
    yield Section(
        "counts",
        InvariantCounts(rows=[*rows, count_by_degree("benzene", descriptors)]),
        format_counts,
    )
    ring = find_atom_permutations(frame.symbols, find_bonds(frame.symbols, frame.positions))
    groups = {
        "A4": (build_pair_group("A4"), 6),
        "A5": (build_pair_group("A5"), 5),
        "benzene": (induce_pair_permutations(ring), 2),
    }
    yield Section("molien", count_all_invariants(groups), format_molien)
    yield Section(
        "invariance",
        measure_invariance(descriptors, frame, ring[2], settings.seed),
        format_invariance,
    )


EXPERIMENT = Experiment(
    name="invariants",
    summary="lesson 2: fundamental invariants, from water to benzene",
    title="numbers that no symmetry can change",
    compute_sections=compute_sections,
)
