"""Monomials as sorted tuples of variable indices: (0, 0, 2) is x_0^2 x_2."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, zip_longest
from operator import itemgetter, mul

from glassware.core.types import Row, Vector

type Monomial = tuple[int, ...]


def multiply_monomials(a: Monomial, b: Monomial) -> Monomial:
    """Return the product of two monomials."""
    return tuple(sorted(a + b))


def divide_by_variable(monomial: Monomial, j: int) -> Monomial:
    """Return the monomial divided by x_j."""
    k = monomial.index(j)
    return monomial[:k] + monomial[k + 1 :]


def permute_monomial(monomial: Monomial, g: Sequence[int]) -> Monomial:
    """Return the monomial with each x_k replaced by x_g[k]."""
    return tuple(sorted([g[k] for k in monomial]))


def iterate_monomials(variable_count: int, degree: int, distinct_count: int) -> Iterator[Monomial]:
    """Yield the monomials of a degree that have exactly `distinct_count` different variables."""
    for support in combinations(range(variable_count), distinct_count):
        for repeats in combinations_with_replacement(support, degree - distinct_count):
            yield multiply_monomials(support, repeats)


class MonomialSums:
    """Polynomials whose coefficients are all 1, arranged to be evaluated together."""

    def __init__(self, polynomials: Sequence[Sequence[Monomial]]) -> None:
        ends = accumulate(map(len, polynomials), initial=0)
        self._slices = [slice(start, end) for start, end in pairwise(ends)]
        # Selector i picks factor i of every monomial. The index -1 pads a monomial with the factor
        # 1, and two more monomials make `itemgetter` return a tuple even for a single term.
        monomials = [m for terms in polynomials for m in terms] + [(-1,), (-1,)]
        self._selectors = [itemgetter(*k) for k in zip_longest(*monomials, fillvalue=-1)]

    def evaluate(self, x: Row) -> Vector:
        """Return sum_{m in polynomial} prod_{k in m} x_k for each polynomial."""
        padded_x = [*x, 1.0]
        products, *factors = (select(padded_x) for select in self._selectors)
        for factor in factors:
            products = list(map(mul, products, factor, strict=True))
        return [sum(products[terms]) for terms in self._slices]
