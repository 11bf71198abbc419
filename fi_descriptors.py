"""Lesson 2, first half: describing a geometry by numbers that no symmetry can change.

Distances do not change when a molecule is translated or rotated, but they are permuted when
equivalent atoms are exchanged. Summing a monomial of the distances over those permutations gives an
invariant. The fundamental invariants are a smallest set of such sums that generates all others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import comb, exp
from typing import Any, NamedTuple

from glassware.core.errors import LimitError
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.core.validation import (
    convert_to_list,
    convert_to_vector,
    require_choice,
    require_count,
    require_positive,
)
from glassware.geometry import (
    atom_pairs,
    compute_distances,
    find_bonds,
    validate_geometries,
    validate_geometry,
)
from glassware.learning.estimator import Estimator
from glassware.symmetry import (
    Permutation,
    compute_cycle_lengths,
    find_atom_permutations,
    find_generators,
    induce_pair_permutations,
    parse_molecule_type,
)
from glassware.symmetry.modular import find_pivot_columns, subtract_rows
from glassware.symmetry.monomials import (
    Monomial,
    MonomialSums,
    divide_by_variable,
    iterate_monomials,
    multiply_monomials,
    permute_monomial,
)
from glassware.symmetry.quotient import Quotient

type Orbit = list[Monomial]  # (0, 0, 2) is the monomial x_0^2 x_2; an orbit represents its sum

MAX_MONOMIALS = 200_000  # that `screen` takes in one degree
MAX_ORBITS = 5_000  # that `screen` takes in one degree
MAX_PROOF_ROWS = 10_000  # by `estimate_proof_rows`
MAX_OPTIONAL_PROOF_ROWS = 1_500  # with a max_degree, completeness is examined only up to this size
VARIABLES = ("distance", "inverse", "exponential")


def orbit(monomial: Monomial, group: Sequence[Permutation]) -> Orbit:
    """Return a monomial's distinct images. Their sum is its Reynolds average, up to a factor.

    R(m) = sum_g g(m) / |G|
    """
    return sorted({tuple(sorted([g[k] for k in monomial])) for g in group})


def iterate_orbits(group: Sequence[Permutation], degree: int) -> Iterator[Orbit]:
    """Yield the orbits of one degree: fewest different variables first, then fewest terms."""
    for distinct_count in range(degree + 1):
        orbits: list[Orbit] = []
        seen: set[Monomial] = set()
        for monomial in iterate_monomials(len(group[0]), degree, distinct_count):
            if monomial not in seen:
                orbits.append(orbit(monomial, group))
                seen.update(orbits[-1])
        yield from sorted(orbits, key=lambda o: (len(o), o[0]))


def enumerate_orbits(group: Sequence[Permutation], degree: int) -> list[Orbit]:
    """Return the orbits of one degree, simplest first. Their sums span its invariants."""
    return list(iterate_orbits(group, degree))


def compute_molien_series(group: Sequence[Permutation], max_degree: int) -> list[int]:
    """Count the independent invariants of each degree from 0, without constructing any.

    They are the coefficients of (1 / |G|) sum_g prod_{cycles of g} 1 / (1 - t^length).
    """
    total = [0] * (max_degree + 1)
    for lengths, n in Counter(tuple(sorted(compute_cycle_lengths(g))) for g in group).items():
        series = [1] + [0] * max_degree
        for length in lengths:
            for d in range(length, max_degree + 1):
                series[d] += series[d - length]
        total = [t + n * s for t, s in zip(total, series, strict=True)]
    return [t // len(group) for t in total]


def screen(orbits: list[list[Orbit]], invariants: list[Orbit]) -> list[Orbit]:
    """Return the orbits of the highest degree that products of lower invariants cannot make.

    An invariant f times an average is again a sum of averages: f R(m) = sum_{u in f} R(u m).
    So each product is a row of counts, with one column per orbit. The columns that
    elimination cannot express by others are the new fundamental invariants.
    """
    degree, candidates = len(orbits) - 1, orbits[-1]
    column = {monomial: k for k, o in enumerate(candidates) for monomial in o}
    products = (
        Counter(column[multiply_monomials(u, m)] for u in f)
        for f in track_progress(invariants, f"screening degree {degree}")
        for m, *_ in orbits[degree - len(f[0])]
    )
    dependent_columns = find_pivot_columns(products)
    return [o for k, o in enumerate(candidates) if k not in dependent_columns]


def screen_in_quotient(
    group: Sequence[Permutation], degree: int, quotient: Quotient
) -> list[Orbit]:
    """Return what `screen` returns, from the quotient Q by the invariants of lower degrees.

    An invariant is zero in Q, so that it equals sum_k p_k f_k, exactly if products make it,
    because averaging that equation gives sum_k R(p_k) f_k. So the new fundamental invariants are
    a basis of the invariants in Q. The average R maps Q onto those, and its kernel is spanned by
    g(b) - b, for the generators g of the group and the basis monomials b of Q. An orbit is
    therefore new if its first monomial is independent of that kernel and of the earlier orbits.
    """
    row, column_count = quotient.compute_row, len(quotient.columns)
    generators = find_generators(group)
    kernel = (
        subtract_rows(row(permute_monomial(b, g)), row(b))
        for b in quotient.basis
        for g in generators
    )
    span = quotient.relations.copy()
    span.add_rows(kernel, column_count)
    candidates, new_invariants = iterate_orbits(group, degree), []
    while span.rank < column_count:
        candidate = next(candidates)
        if span.add_row(row(candidate[0])):
            new_invariants.append(candidate)
    return new_invariants


def derive_with_proof(
    group: Sequence[Permutation], max_degree: int | None
) -> tuple[list[Orbit], bool]:
    """Return the fundamental invariants up to `max_degree`, and whether they are all.

    Theorem (King's criterion). Let f_1, f_2, ... generate every invariant of a degree below d. If
    every monomial of degree d equals some sum_k p_k f_k, they generate all invariants.

    Proof. Every polynomial of degree d or more is then such a sum too. Averaging it for an
    invariant gives sum_k R(p_k) f_k, where each R(p_k) is an invariant of lower degree, and
    induction on the degree ends the argument. A rank modulo a prime is at most the true rank, so
    the modular arithmetic cannot make an incomplete set pass.
    """
    invariants: list[Orbit] = []
    degree, quotient = 1, Quotient(None, range(len(group[0])))
    while quotient.basis:
        # Both methods give the same orbits, so use the one with the smaller matrix.
        if compute_molien_series(group, degree)[degree] < len(quotient.basis):
            orbits = [enumerate_orbits(group, d) for d in range(degree + 1)]
            new_invariants = screen(orbits, invariants)
        else:
            new_invariants = screen_in_quotient(group, degree, quotient)
        if new_invariants and max_degree is not None and degree > max_degree:
            return invariants, False
        invariants += new_invariants
        degree, quotient = degree + 1, quotient.create_next_degree(new_invariants)
    return invariants, True


def derive_by_screening(group: Sequence[Permutation], max_degree: int) -> tuple[list[Orbit], bool]:
    """Return the fundamental invariants up to `max_degree`, and whether that reaches |G|.

    No fundamental invariant has a degree above |G|, which is Noether's bound.
    """
    last_degree = min(max_degree, len(group))
    if last_degree > (limit := _find_max_screening_degree(group)):
        raise LimitError(
            f"degree {limit + 1} is over the limit of {MAX_MONOMIALS:,} monomials in "
            f"{MAX_ORBITS:,} orbits; use max_degree={limit} or less"
        )
    orbits = [enumerate_orbits(group, 0)]
    invariants: list[Orbit] = []
    for degree in range(1, last_degree + 1):
        orbits.append(enumerate_orbits(group, degree))
        invariants += screen(orbits, invariants)
    return invariants, last_degree == len(group)


def _count_monomials(group: Sequence[Permutation], degree: int) -> int:
    return comb(len(group[0]) + degree - 1, degree)


def _find_max_screening_degree(group: Sequence[Permutation]) -> int:
    """Return the highest degree within MAX_MONOMIALS and MAX_ORBITS, and at most |G|."""
    degree = 1
    while degree < len(group) and _count_monomials(group, degree + 1) <= MAX_MONOMIALS:
        degree += 1
    return sum(n <= MAX_ORBITS for n in compute_molien_series(group, degree)[1:])


def estimate_proof_rows(group: Sequence[Permutation]) -> int:
    """Estimate the most rows that the proof needs in one degree: variables times basis monomials.

    In low degrees, the sizes of the bases are the coefficients of 1 / ((1 - t)^n M(t)), where M is
    Molien's series. Their maximum lies below degree 12 for every group near the limit.
    """
    molien, sizes = compute_molien_series(group, 12), [1]
    for degree in range(1, len(molien)):
        product_count = sum(sizes[d] * molien[degree - d] for d in range(degree))
        sizes.append(_count_monomials(group, degree) - product_count)
        if sizes[-1] <= 0:
            break
    return sizes[1] * max(sizes)


def find_fundamental_invariants(
    group: Sequence[Permutation], max_degree: int | None = None
) -> tuple[list[Orbit], bool]:
    """Return the fundamental invariants up to a degree, and whether they are proved complete."""
    row_count = estimate_proof_rows(group)
    if max_degree is not None and row_count > MAX_OPTIONAL_PROOF_ROWS:
        return derive_by_screening(group, max_degree)
    if row_count > MAX_PROOF_ROWS:
        raise LimitError(
            f"proving the invariants complete needs about {row_count:,} rows in one degree, which "
            f"is over the limit of {MAX_PROOF_ROWS:,}; use "
            f"max_degree={_find_max_screening_degree(group)} or less"
        )
    return derive_with_proof(group, max_degree)


def compute_variable_and_slope(variable: str, d: float, length: float) -> tuple[float, float]:
    """Return x(d) and dx/dd, for x = d, 1 / d or exp(-d / length)."""
    if variable == "distance":
        return d, 1.0
    if variable == "inverse":
        return 1.0 / d, -1.0 / (d * d)
    x = exp(-d / length)
    return x, -x / length


class Invariant(NamedTuple):
    """An orbit sum that prints as a polynomial. x13 belongs to atoms 1 and 3, counted from 1."""

    terms: Orbit
    n_atoms: int

    def __repr__(self) -> str:
        separator = "_" if self.n_atoms > 9 else ""
        names = [f"x{i + 1}{separator}{j + 1}" for i, j in atom_pairs(self.n_atoms)]
        powers = [[(names[k], len(list(run))) for k, run in groupby(m)] for m in self.terms]
        return " + ".join("*".join(x if n == 1 else f"{x}^{n}" for x, n in m) for m in powers)


class FIDescriptors(Estimator):
    """The fundamental invariants of one molecule. Build them with `for_type` or `for_molecule`.

    `order` is the number of permutations. The variables are the "distance" d, its "inverse", or
    the "exponential" exp(-d / length).
    """

    def __init__(
        self,
        symbols: list[str],
        orbits: list[Orbit],
        order: int,
        complete: bool,
        variable: str = "distance",
        length: float = 1.0,
    ) -> None:
        self.symbols = symbols
        self.orbits = orbits
        self.order = order
        self.complete = complete
        self.variable = variable
        self.length = length

    @classmethod
    def for_type(
        cls,
        molecule_type: str,
        max_degree: int | None = None,
        variable: str = "distance",
        length: float = 1.0,
    ) -> FIDescriptors:
        """Permute all atoms of one element. For "A3B2", a geometry lists three A, then two B."""
        return cls.for_bonds(parse_molecule_type(molecule_type), [], max_degree, variable, length)

    @classmethod
    def for_molecule(
        cls,
        symbols: Sequence[str],
        positions: Any,
        max_degree: int | None = 2,
        variable: str = "distance",
        length: float = 1.0,
    ) -> FIDescriptors:
        """Use the permutations that preserve this geometry's bonds, such as a methyl rotation."""
        atoms = convert_to_list(symbols, "symbols")
        bonds = find_bonds(atoms, validate_geometry(positions, atoms, "positions"))
        return cls.for_bonds(atoms, bonds, max_degree, variable, length)

    @classmethod
    def for_bonds(
        cls,
        symbols: list[str],
        bonds: list[tuple[int, int]],
        max_degree: int | None,
        variable: str = "distance",
        length: float = 1.0,
    ) -> FIDescriptors:
        """Use the permutations that preserve these bonds, which are pairs of atom indices."""
        if max_degree is not None:
            require_count("max_degree", max_degree)
        require_choice("variable", variable, VARIABLES)
        require_positive("length", length)
        group = find_atom_permutations(symbols, bonds)
        orbits, complete = find_fundamental_invariants(induce_pair_permutations(group), max_degree)
        return cls(symbols, orbits, len(group), complete, variable, length)

    def _require_fitted(self) -> None:
        """There is nothing to fit: the invariants follow from the symmetry alone."""

    @property
    def invariants(self) -> list[Invariant]:
        return [Invariant(terms, len(self.symbols)) for terms in self.orbits]

    @property
    def degrees(self) -> list[int]:
        return [len(terms[0]) for terms in self.orbits]

    def compute_variables(self, positions: Matrix) -> Vector:
        """Return x for each pair of atoms."""
        return [
            compute_variable_and_slope(self.variable, d, self.length)[0]
            for d in compute_distances(positions)
        ]

    @cached_property
    def _invariant_sums(self) -> MonomialSums:
        return MonomialSums(self.orbits)

    @cached_property
    def _derivative_sums(self) -> MonomialSums:
        """Return each dF/dx_k as a polynomial in x and the weights, which are numbered after x.

        By the product rule, each factor x_k of a monomial m in f_n adds weights[n] m / x_k.
        """
        variable_count = comb(len(self.symbols), 2)
        derivatives: list[Orbit] = [[] for _ in range(variable_count)]
        for n, terms in enumerate(self.orbits):
            for monomial in terms:
                for k in monomial:
                    derivatives[k].append((*divide_by_variable(monomial, k), variable_count + n))
        return MonomialSums(derivatives)

    def transform(self, geometries: Any) -> Matrix:
        """Return a row of invariants for each geometry, which is a frame or a list of positions."""
        return [
            self._invariant_sums.evaluate(self.compute_variables(r))
            for r in track_progress(validate_geometries(geometries, self.symbols), "invariants")
        ]

    def gradient(self, positions: Any, weights: Row) -> Matrix:
        """Return the derivative of F = sum_n weights[n] f_n by each atom's x, y and z.

        dF/dr_i = sum_j (dF/dx_ij) (dx/dd) (r_i - r_j) / d_ij
        """
        r = validate_geometry(positions, self.symbols, "positions")
        w = convert_to_vector(weights, "weights", len(self.orbits))
        dF_dx = self._derivative_sums.evaluate(self.compute_variables(r) + w)
        gradient = [[0.0, 0.0, 0.0] for _ in r]
        for (i, j), d, derivative in zip(
            atom_pairs(len(r)), compute_distances(r), dF_dx, strict=True
        ):
            factor = derivative * compute_variable_and_slope(self.variable, d, self.length)[1] / d
            for axis in range(3):
                gradient[i][axis] += factor * (r[i][axis] - r[j][axis])
                gradient[j][axis] -= factor * (r[i][axis] - r[j][axis])
        return gradient

    def derivatives(self, positions: Any) -> list[Matrix]:
        """Return the gradient of each invariant."""
        indices = range(len(self.orbits))
        return [self.gradient(positions, [float(m == n) for m in indices]) for n in indices]
