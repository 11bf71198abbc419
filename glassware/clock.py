"""The chiral Z3 clock model: its ground state, and simulated measurements of it.

    H = -f sum_j tau_j e^(i theta) - (1 - f) sum_j sigma_j sigma_{j+1}^+ e^(i theta) + h.c.

Each site is a clock that shows s = 0, 1 or 2. sigma reads it, as omega^s with omega^3 = 1, and tau
advances it. H commutes with advancing all clocks and, on a ring, with moving them all along by one
site. So it splits into sectors of charge and momentum, each about 3 N times smaller than the whole.

H also commutes with complex conjugation combined with the reflection R s = (-s_N, ..., -s_1). So
there is a ground state with psi(R s) = psi(s)*, which the real v = Re psi + Im psi determines.
"""

from cmath import rect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from math import cos, pi, sin, sqrt, sumprod
from operator import itemgetter
from typing import NamedTuple

from glassware.core.errors import InputError
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Row, Vector
from glassware.core.validation import convert_to_vector, create_random_generator, require_count
from glassware.eigen.lanczos import find_lowest_eigenpair

type Configuration = tuple[int, ...]  # the state of each site
type State = dict[Configuration, complex]  # the coefficients on one orbit
type Sector = tuple[int, int]  # charge from 0 to 2, and momentum from 0 to N - 1

PHASE_NAMES = {"F": "ferromagnetic", "I": "incommensurate", "P": "paramagnetic"}
MAX_SITES = 10
TOLERANCES = (0.05, 1e-6)  # on the residual; the energy's error is about its square


@lru_cache(maxsize=4)
def _enumerate_orbits(
    n_sites: int, ring: bool
) -> dict[Configuration, list[tuple[Configuration, int, int]]]:
    """Return one configuration of each orbit, with every (image, rotation, translation) of it."""
    orbits = {}
    seen: set[Configuration] = set()
    for s in product(range(3), repeat=n_sites):
        if s not in seen:
            orbits[s] = [
                (
                    tuple((s_j + rotation) % 3 for s_j in s[translation:] + s[:translation]),
                    rotation,
                    translation,
                )
                for rotation, translation in product(range(3), range(n_sites if ring else 1))
            ]
            seen.update(image for image, _, _ in orbits[s])
    return orbits


@dataclass(frozen=True, slots=True)
class HamiltonianRow:
    """One row of the real matrix H, apart from the factors that depend on f and theta."""

    twist_counts: list[int]  # the number of bonds with s_j - s_{j+1} = 0, 1 and 2
    select_columns: Callable[[Vector], Row]  # of the bonds' diagonal entry, and then of the field's
    cosine_terms: Vector  # the field's entries are -f (cos(theta) C + sin(theta) S)
    sine_terms: Vector


@dataclass(frozen=True, slots=True)
class SectorBasis:
    """A sector's states, each a sum over one orbit, and the rows of H between them."""

    orbits: list[list[Configuration]]
    partners: list[int]  # the index of each orbit's reflection
    rows: list[HamiltonianRow]


def _reflect_configuration(s: Configuration) -> Configuration:
    return tuple(-s_j % 3 for s_j in reversed(s))


def _list_sector_states(n_sites: int, ring: bool, sector: Sector) -> list[State]:
    """Within a sector, psi(image) = phase psi(s). Orbits on which that forces psi = 0 drop out.

    Each state's overall phase is chosen so that R s has the conjugate coefficient of s.
    """
    charge, momentum = sector
    turns: dict[Configuration, float] = {}  # each coefficient's phase, in units of 2 pi
    states = []
    for s, images in _enumerate_orbits(n_sites, ring).items():
        relative_turns = [
            (image, charge * a / 3 + momentum * m / n_sites) for image, a, m in images
        ]
        if any(image == s and abs(turn - round(turn)) > 1e-9 for image, turn in relative_turns):
            continue
        orbit, reflection = dict(relative_turns), _reflect_configuration(s)
        offset = -orbit[reflection] / 2 if reflection in orbit else -turns.get(reflection, 0.0)
        turns |= {image: turn + offset for image, turn in orbit.items()}
        modulus = 1.0 / sqrt(len(orbit))
        states.append({image: rect(modulus, 2.0 * pi * turns[image]) for image in orbit})
    return states


@lru_cache(maxsize=32)
def _build_basis(n_sites: int, ring: bool, sector: Sector) -> SectorBasis:
    """A complex entry h in column b acts on v as Re h in column b, and Im h in b's partner."""
    states = _list_sector_states(n_sites, ring, sector)
    orbits = [list(state) for state in states]
    state_indices = {s: a for a, orbit in enumerate(orbits) for s in orbit}
    partners = [state_indices[_reflect_configuration(orbit[0])] for orbit in orbits]
    rows = []
    for a, (s, *_) in enumerate(orbits):
        terms = defaultdict(complex, {a: 0j})  # C + i S, by column
        for step, j in product((-1, 1), range(n_sites)):  # tau_j, and then tau_j^+
            target = s[:j] + ((s[j] + step) % 3,) + s[j + 1 :]
            if target in state_indices:
                b = state_indices[target]
                h = states[b][target] / states[a][s]  # times e^(-i step theta)
                terms[b] += complex(h.real, step * h.imag)
                terms[partners[b]] += complex(h.imag, -step * h.real)
        columns = sorted(terms)
        twists = [(x - y) % 3 for x, y in pairwise((*s, s[0]) if ring else s)]
        rows.append(
            HamiltonianRow(
                twist_counts=[twists.count(twist) for twist in range(3)],
                select_columns=itemgetter(a, *columns),
                cosine_terms=[terms[b].real for b in columns],
                sine_terms=[terms[b].imag for b in columns],
            )
        )
    return SectorBasis(orbits, partners, rows)


def _compute_bond_energies(basis: SectorBasis, f: float, theta: float) -> Vector:
    """Return the second term of H, which is diagonal, for each state."""
    bond = [-2.0 * (1.0 - f) * cos(theta + 2.0 * pi * twist / 3.0) for twist in range(3)]
    return [sumprod(bond, row.twist_counts) for row in basis.rows]


def create_hamiltonian(basis: SectorBasis, f: float, theta: float) -> LinearMap:
    """Return v -> H v, where v = Re psi + Im psi."""
    c, s = -f * cos(theta), -f * sin(theta)
    rows = []
    for row, energy in zip(basis.rows, _compute_bond_energies(basis, f, theta), strict=True):
        field = [c * x + s * y for x, y in zip(row.cosine_terms, row.sine_terms, strict=True)]
        rows.append(([energy, *field], row.select_columns))
    return lambda v: [sumprod(entries, select_columns(v)) for entries, select_columns in rows]


class GroundState(NamedTuple):
    """The lowest state: its energy, its sector, and the probability of each orbit."""

    energy: float
    sector: Sector
    orbits: list[list[Configuration]]
    probabilities: Vector

    def measure(self, n_shots: int = 300, seed: int = 0) -> list[Configuration]:
        """Read all clocks, n_shots times. A configuration is drawn with probability |psi|^2."""
        require_count("n_shots", n_shots)
        rng = create_random_generator(seed)
        return [rng.choice(o) for o in rng.choices(self.orbits, self.probabilities, k=n_shots)]


def _validate_sectors(n_sites: int, ring: bool, requested: Sequence[Sector] | None) -> list[Sector]:
    require_count("n_sites", n_sites, minimum=2)
    if n_sites > MAX_SITES:
        raise InputError(f"{n_sites} sites are over the limit of {MAX_SITES}; use fewer")
    all_sectors = [(q, k) for q in range(3) for k in range(n_sites if ring else 1)]
    if requested is not None and not (
        requested and all(sector in all_sectors for sector in requested)
    ):
        raise InputError(f"sectors must list (charge, momentum) pairs up to {all_sectors[-1]}")
    return [
        sector for sector in requested or all_sectors if _build_basis(n_sites, ring, sector).orbits
    ]


def ground_state(
    n_sites: int, f: float, theta: float, ring: bool = True, sectors: Sequence[Sector] | None = None
) -> GroundState:
    """Search the sectors, or all of them: to a loose tolerance, then the lowest to a tight one."""
    f, theta = convert_to_vector([f, theta], "(f, theta)")
    rng, searches = create_random_generator(0), []
    for sector in _validate_sectors(n_sites, ring, sectors):
        basis = _build_basis(n_sites, ring, sector)
        energies = _compute_bond_energies(basis, f, theta)
        offset = 1.0 - min(energies)  # states of low bond energy get most of the starting weight
        start = [rng.uniform(-1.0, 1.0) / (e + offset) ** 2 for e in energies]
        searches.append((sector, create_hamiltonian(basis, f, theta), start))
    for tolerance in TOLERANCES:
        eigenpairs = [
            find_lowest_eigenpair(H, start, tolerance)
            for _, H, start in track_progress(searches, "sectors")
        ]
        energy = min(value for value, _ in eigenpairs)
        searches = [
            (s, H, v)
            for (s, H, _), (e, v) in zip(searches, eigenpairs, strict=True)
            if e <= energy + tolerance
        ]
    sector, _, v = searches[0]  # of sectors that tie, the first
    basis = _build_basis(n_sites, ring, sector)
    probabilities = [(v[a] ** 2 + v[b] ** 2) / 2.0 for a, b in enumerate(basis.partners)]
    return GroundState(energy, sector, basis.orbits, probabilities)
