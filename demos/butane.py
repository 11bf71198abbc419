"""Lesson 3 on a molecule: the diffusion map finds butane's dihedral angle without being told."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import cos, dist, exp, radians, sin, sumprod
from typing import TypedDict

from diffusion_map import DiffusionMap
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.types import Matrix, Vector
from glassware.core.validation import create_random_generator
from glassware.geometry import compute_distances
from glassware.io.text import format_section, format_table
from glassware.linalg import add_scaled, cross_product
from glassware.metrics import spearman

TORSION = (9.28, 12.16, -13.12, -3.06, 26.24, -31.5)  # kJ/mol, Ryckaert and Bellemans's
KELVIN, GAS_CONSTANT = 400.0, 8.314462618e-3  # kJ/mol/K
BOND, BOND_NOISE = 1.53, 0.02  # angstrom
ANGLE, ANGLE_NOISE = 109.47, 2.0  # degrees
WIDE_KERNEL_WIDTH = 0.1  # angstrom^2; its root is several times the noise in a distance
BASINS = ("gauche+", "anti", "gauche-")


def compute_torsion_energy(phi: float) -> float:
    """Return V = sum_n C_n cos^n(phi - 180 degrees)."""
    return sum(c * cos(radians(phi - 180.0)) ** n for n, c in enumerate(TORSION))


def draw_dihedral(rng: random.Random) -> float:
    """Draw an angle with the Boltzmann weight exp(-V / RT), by rejection."""
    while True:
        phi = rng.uniform(0.0, 360.0)
        if rng.random() < exp(-compute_torsion_energy(phi) / (GAS_CONSTANT * KELVIN)):
            return phi


def draw_carbon_positions(phi: float, rng: random.Random) -> Matrix:
    """Return the four carbons at a dihedral angle, with thermal noise in the bonds and angles."""
    a, b, c = (rng.gauss(BOND, BOND_NOISE) for _ in range(3))
    first, last = (radians(rng.gauss(ANGLE, ANGLE_NOISE)) for _ in range(2))
    radius, dihedral = c * sin(last), radians(phi)
    return [
        [a * cos(first), a * sin(first), 0.0],
        [0.0, 0.0, 0.0],
        [b, 0.0, 0.0],
        [b - c * cos(last), radius * cos(dihedral), radius * sin(dihedral)],
    ]


def compute_chiral_features(r: Matrix) -> Vector:
    """Return the distances and the bonds' triple product, as a length. A mirror flips its sign."""
    u, v, w = (add_scaled(end, -1.0, start) for start, end in pairwise(r))
    return [*compute_distances(r), sumprod(u, cross_product(v, w)) / BOND**2]


class ConformerMap(TypedDict):
    coordinates: Matrix
    signed: float
    unsigned: float
    mirror: float
    clusters: list[list[int]]  # for each cluster, its number of conformers in each basin


def map_conformers(
    geometries: list[Matrix], angles: Vector, features: Callable[[Matrix], Vector]
) -> ConformerMap:
    """Map the geometries. The angles are used only afterwards, to score the maps.

    A wide kernel with alpha = 1 ignores the density in the basins, and so follows the angle.
    With the automatic, narrow widths a walker rarely leaves a basin and so finds the basins.
    """
    X = [features(r) for r in geometries]
    model, narrow = DiffusionMap(2, WIDE_KERNEL_WIDTH, alpha=1.0).fit(X), DiffusionMap(0).fit(X)
    first, k = [row[0] for row in model.embedding_], narrow.count_by_gap()
    basins = [BASINS[int(phi // 120.0)] for phi in angles]
    counts = Counter(zip(narrow.cluster_labels(k), basins, strict=True))
    mirror_images = [features([[x, y, -z] for x, y, z in r]) for r in geometries]
    displacements = [  # equal features have equal coordinates
        0.0 if image == x else dist(model.transform([image])[0], coordinates)
        for image, x, coordinates in zip(mirror_images, X, model.embedding_, strict=True)
    ]
    return {
        "coordinates": model.embedding_,
        "signed": abs(spearman(first, angles)),
        "unsigned": abs(spearman(first, [abs(phi - 180.0) for phi in angles])),
        "mirror": max(displacements),
        "clusters": [[counts[label, basin] for basin in BASINS] for label in range(k)],
    }


class ConformerMaps(TypedDict):
    angles: Vector
    energies: Vector
    maps: dict[str, ConformerMap]


def format_maps(data: ConformerMaps) -> str:
    maps = data["maps"]
    scores = [
        [name, m["signed"], m["unsigned"], f"{m['mirror']:.2g}", len(m["clusters"])]
        for name, m in maps.items()
    ]
    clusters = [[name, k, *row] for name, m in maps.items() for k, row in enumerate(m["clusters"])]
    plain, chiral = maps["six distances"], maps["and handedness"]
    purity = sum(map(max, chiral["clusters"])) / len(data["angles"])
    header = ["features", "|Spearman| with phi", "with |phi - 180|", "mirror moves it", "clusters"]
    return format_section(
        f"{len(data['angles'])} conformers at {KELVIN:.0f} K (not in the article)",
        format_table(header, scores),
        format_table(["features", "cluster", *BASINS], clusters),
        f"With distances alone, a mirror image lands {plain['mirror']:.2g} from the original, so "
        "no method could tell the two gauche forms apart. With a sign for the handedness, "
        f"{purity:.1%} of the conformers share a cluster with their own basin.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    rng = create_random_generator(settings.seed)
    angles = [draw_dihedral(rng) for _ in range(1000 if settings.full else 400)]
    geometries = [draw_carbon_positions(phi, rng) for phi in angles]
    features = {"six distances": compute_distances, "and handedness": compute_chiral_features}
    results = settings.map(
        partial(map_conformers, geometries, angles), list(features.values()), "feature sets"
    )
    maps = dict(zip(features, results, strict=True))
    yield Section(
        "maps",
        ConformerMaps(angles=angles, energies=list(map(compute_torsion_energy, angles)), maps=maps),
        format_maps,
    )


EXPERIMENT = Experiment(
    name="butane",
    summary="lesson 3: a dihedral angle from geometries alone",
    title="a dihedral angle and three basins, from geometries alone",
    compute_sections=compute_sections,
)
