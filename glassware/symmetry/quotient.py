"""The polynomials modulo an ideal of invariants, one degree at a time.

In each degree, the "standard" monomials form a basis of this quotient. Any other monomial equals a
linear combination of smaller, standard ones: its normal form. The method is Buchberger's, written
as linear algebra, in the order of the monomials' tuples (graded reverse lexicographic).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from glassware.core.errors import LimitError
from glassware.core.progress import track_progress
from glassware.symmetry.modular import (
    Echelon,
    PackedRow,
    combine_rows,
    create_unit_row,
    subtract_rows,
)
from glassware.symmetry.monomials import Monomial, divide_by_variable, multiply_monomials

MAX_COLUMNS = 2500


class Quotient:
    """The polynomials of one degree, modulo the multiples of the invariants of lower degrees.

    The columns are the monomials whose divisors are all standard. Every polynomial reduces to a
    row of them, and `relations` holds the rows that are zero. Above degree 1, `variables` omits
    those that the linear invariants eliminate, since they give no column and no new relation.
    """

    def __init__(self, previous: Quotient | None, variables: Sequence[int]) -> None:
        self.previous, self.variables = previous, variables
        self._previous_basis: set[Monomial] = set(previous.basis) if previous else {()}
        border = sorted(
            {multiply_monomials(m, (j,)) for m in self._previous_basis for j in variables}
        )
        self.columns = [m for m in border if not self._find_reducing_variables(m)]
        if len(self.columns) > MAX_COLUMNS:
            raise LimitError(
                f"the proof of completeness needs over {MAX_COLUMNS:,} basis monomials; give "
                "max_degree"
            )
        self.relations = Echelon()
        self._rows = {m: create_unit_row(k) for k, m in enumerate(self.columns)}
        self._product_rows: dict[int, dict[int, PackedRow]] = {}  # x_j times a previous column
        self._normal_forms: dict[Monomial, dict[int, int]] = {}
        if self.columns:
            for m in track_progress(border, "normal forms"):  # each needs only smaller ones
                self.compute_row(m)
            self.relations.add_rows(self._iterate_ambiguities(), len(self.columns))

    @property
    def basis(self) -> list[Monomial]:
        """The standard monomials."""
        return [m for k, m in enumerate(self.columns) if k not in self.relations.row_by_pivot]

    def create_next_degree(self, invariants: Iterable[Sequence[Monomial]]) -> Quotient:
        """Set these orbit sums to zero in this degree, and return the quotient of the next."""
        rows = (sum(map(self.compute_row, terms)) for terms in invariants)
        self.relations.add_rows(rows, len(self.columns))
        return Quotient(self, self.variables if self.previous else [j for (j,) in self.basis])

    def compute_row(self, m: Monomial) -> PackedRow:
        """Return the monomial as a linear combination of the columns."""
        if m not in self._rows:
            self._rows[m] = self._rewrite_monomial(m, self._find_reducing_variables(m)[0])
        return self._rows[m]

    def _compute_normal_form(self, m: Monomial) -> dict[int, int]:
        """Return the coefficients of m's standard monomials, by column."""
        if m not in self._normal_forms:
            self._normal_forms[m] = self.relations.reduce_row(self.compute_row(m))
        return self._normal_forms[m]

    def _find_reducing_variables(self, m: Monomial) -> list[int]:
        """Return each j for which m / x_j is not standard, so that m can be rewritten."""
        return [j for j in sorted(set(m)) if divide_by_variable(m, j) not in self._previous_basis]

    def _rewrite_monomial(self, m: Monomial, j: int) -> PackedRow:
        """Return m = x_j (m / x_j) as a row, with m / x_j replaced by its normal form."""
        assert self.previous
        terms = self.previous._compute_normal_form(divide_by_variable(m, j))
        products = self._product_rows.setdefault(j, {})
        for k in terms.keys() - products.keys():
            products[k] = self.compute_row(multiply_monomials(self.previous.columns[k], (j,)))
        return combine_rows(terms.values(), map(products.__getitem__, terms))

    def _iterate_ambiguities(self) -> Iterator[PackedRow]:
        """Yield the difference of each two rewritings of a monomial m that may disagree.

        Those by x_j and by x_k agree if m / (x_j x_k) is not standard, for then both continue
        through it.
        """
        if not self.previous:
            return
        lower_basis = self.previous._previous_basis
        pairs = list(combinations(self.variables, 2))
        for m in sorted({multiply_monomials(s, pair) for s in lower_basis for pair in pairs}):
            variables = self._find_reducing_variables(m)
            if len(variables) < 2:
                continue
            components = {j: {j} for j in variables}
            for j, k in combinations(variables, 2):
                if divide_by_variable(divide_by_variable(m, j), k) not in lower_basis:
                    merged = components[j] | components[k]
                    components.update(dict.fromkeys(merged, merged))
            representatives = sorted({min(component) for component in components.values()})
            for k in representatives[1:]:
                yield subtract_rows(self.compute_row(m), self._rewrite_monomial(m, k))
