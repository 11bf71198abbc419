import random
from collections import Counter
from itertools import permutations
from math import prod
from unittest import mock

from support import ROOT, BaseTestCase, generate_gaussian_rows

from chem_data import benzene
from demos.invariants import build_pair_group, rotate_positions
from fi_descriptors import (
    VARIABLES,
    FIDescriptors,
    compute_molien_series,
    derive_by_screening,
    derive_with_proof,
    screen_in_quotient,
)
from glassware.core.errors import LimitError
from glassware.core.indexing import select_items
from glassware.geometry import atom_pairs, compute_distances
from glassware.symmetry import find_atom_permutations, induce_pair_permutations, parse_molecule_type
from glassware.symmetry.quotient import Quotient
from glassware.xyz import read_xyz

BY_DEGREE = {
    "A2B": [2, 1],
    "A3": [1, 1, 1],
    "A2BC": [4, 3],
    "A2B2": [3, 3, 1],
    "A3B": [2, 3, 4],
    "A4": [1, 2, 3, 2, 1],
    "A2BCD": [7, 6],
    "A2B2C": [5, 7, 4],
    "A3BC": [4, 6, 10],
    "A3B2": [3, 5, 8, 7, 2, 1],
    "A4B": [2, 4, 8, 10, 7],
}
# From Singular 4.4.1: invariant_algebra_reynolds, over the rationals. Without symmetry, the 15
# distances of ABCDEF are the invariants.
SIX_ATOMS_BY_DEGREE = {
    "ABCDEF": [15],
    "A2BCDE": [11, 10],
    "A2B2CD": [8, 13, 9],
    "A2B2C2": [6, 12, 13, 12],
    "A3BCD": [7, 10, 20],
    "A3B2C": [5, 10, 19, 20, 3, 1],
}


def count_by_degree(descriptors):
    return [n for _, n in sorted(Counter(descriptors.degrees).items())]


class TestCounts(BaseTestCase):
    def test_published_types_are_proved_complete(self):
        for name, expected in BY_DEGREE.items():
            actual = FIDescriptors.for_type(name)
            self.assertEqual((count_by_degree(actual), actual.complete), (expected, True), name)

    def test_six_atoms_are_proved_complete_in_any_order(self):
        rng = random.Random(0)
        for name, expected in SIX_ATOMS_BY_DEGREE.items():
            for spelling in (name, "".join(rng.sample(parse_molecule_type(name), 6))):
                actual = FIDescriptors.for_type(spelling)
                self.assertEqual(
                    (count_by_degree(actual), actual.complete), (expected, True), spelling
                )

    def test_the_quotient_selects_the_same_orbits_as_screening(self):
        rng = random.Random(0)
        groups = [build_pair_group(name) for name in ("A4", "A3B2", "BA4", "A2B2C")]
        for _ in range(12):
            bonds = rng.sample(atom_pairs(5), rng.randint(2, 8))
            groups.append(induce_pair_permutations(find_atom_permutations("CCCCC", bonds)))
        for group in groups:
            quotient, actual = Quotient(None, range(len(group[0]))), []
            for degree in range(1, 6):
                new_invariants = screen_in_quotient(group, degree, quotient)
                quotient = quotient.create_next_degree(new_invariants)
                actual += new_invariants
            self.assertEqual(actual, derive_by_screening(group, 5)[0])

    def test_quotient_of_the_symmetric_group(self):
        """The basis sizes are the numbers of permutations of 4 items with 1, 2, ... inversions."""
        group = list(permutations(range(4)))
        invariants, _ = derive_with_proof(group, None)
        quotient, sizes = Quotient(None, range(4)), []
        for degree in range(1, 8):
            next_quotient = quotient.create_next_degree(
                f for f in invariants if len(f[0]) == degree
            )
            sizes.append(len(quotient.basis))
            quotient = next_quotient
        self.assertEqual(sizes, [3, 5, 6, 5, 3, 1, 0])

    def test_a5_to_degree_nine(self):
        actual = FIDescriptors.for_type("A5", 9)
        self.assertEqual(count_by_degree(actual), [1, 2, 4, 7, 10, 13, 13, 4, 2])

    def test_a_cut_set_is_not_called_complete(self):
        flags = [FIDescriptors.for_type("A4", degree).complete for degree in (3, 4, 5)]
        self.assertEqual(flags, [False, False, True])
        flags = [FIDescriptors.for_type("A3B2C", degree).complete for degree in (5, 6, 20)]
        self.assertEqual(flags, [False, True, True])

    def test_molien_series(self):
        self.assertEqual(
            compute_molien_series(build_pair_group("A5"), 9),
            [1, 1, 3, 7, 17, 35, 76, 149, 291, 539],
        )

    def test_water_prints_as_polynomials(self):
        actual = list(map(str, FIDescriptors.for_type("A2B").invariants))
        self.assertEqual(actual, ["x12", "x13 + x23", "x13^2 + x23^2"])

    def test_limits_refuse_at_once(self):
        with mock.patch("fi_descriptors.iterate_orbits", side_effect=AssertionError("not refused")):
            for name in ("A6", "A5B", "A4B2", "A3B2C2", "A4BCD"):
                self.assertRaisesRegex(LimitError, "max_degree=[57] ", FIDescriptors.for_type, name)
            self.assertRaisesRegex(LimitError, "degree 8 is over", FIDescriptors.for_type, "A6", 9)
        self.assert_raises_input_error("permutations", FIDescriptors.for_type, "A9", 2)
        self.assert_raises_input_error("molecule type", FIDescriptors.for_type, "a2")


class TestMolecules(BaseTestCase):
    def test_groups_with_atoms_in_any_order(self):
        orders = {"water": 2, "formaldehyde": 2, "furan": 2, "ethylene": 8, "ethanol": 12}
        for name, order in {**orders, "methane": 24, "benzene": 12}.items():
            (frame,) = read_xyz(ROOT / "tools" / "molecules" / f"{name}.xyz", energies=False)
            symbols, r = frame.symbols, frame.positions
            mixed = random.Random(0).sample(range(len(r)), len(r))
            actual = FIDescriptors.for_molecule(
                select_items(symbols, mixed), select_items(r, mixed), 1
            )
            self.assertEqual(actual.order, order, name)

    def test_benzene(self):
        (frame,) = benzene(1)
        symbols, r = frame.symbols, frame.positions
        actual = FIDescriptors.for_molecule(symbols, r)
        self.assertEqual((count_by_degree(actual), actual.complete), ([10, 167], False))
        ring, mirror = [1, 2, 3, 4, 5, 0], [0, 5, 4, 3, 2, 1]
        same = [rotate_positions(r, 1.0)] + [
            select_items(r, g + [6 + i for i in g]) for g in (ring, mirror)
        ]
        first, *others, swapped = actual.transform([r, *same, [r[1], r[0], *r[2:]]])
        self.assert_close(others, [first] * 3)
        self.assertGreater(max(abs(a - b) for a, b in zip(first, swapped, strict=True)), 0.1)

    def test_every_permutation_of_like_atoms(self):
        r, actual = (
            generate_gaussian_rows(5, 3),
            FIDescriptors.for_type("A3B2", variable="exponential"),
        )
        orders = [a + b for a in permutations(range(3)) for b in permutations((3, 4))]
        self.assert_close(
            actual.transform([select_items(r, g) for g in orders]), actual.transform([r]) * 12
        )

    def test_transform_equals_the_sums_of_products(self):
        for name in ("AB", "A2", "A2B", "A3B2"):
            descriptors = FIDescriptors.for_type(name)
            r = generate_gaussian_rows(len(descriptors.symbols), 3)
            x = compute_distances(r)
            expected = [sum(prod(select_items(x, m)) for m in f) for f in descriptors.orbits]
            self.assertEqual(descriptors.transform([r]), [expected])
            self.assertEqual(descriptors.transform([]), [])

    def test_derivatives_match_finite_differences(self):
        r = generate_gaussian_rows(4, 3)
        for variable in VARIABLES:
            actual = FIDescriptors.for_type("A3B", variable=variable, length=2.0)
            derivatives = actual.derivatives(r)
            for atom, axis in [(0, 0), (1, 2), (3, 1)]:
                moved = [[row[:] for row in r] for _ in range(2)]
                moved[0][atom][axis] += 1e-6
                moved[1][atom][axis] -= 1e-6
                slopes = [(a - b) / 2e-6 for a, b in zip(*actual.transform(moved), strict=True)]
                self.assert_close([d[atom][axis] for d in derivatives], slopes, 1e-6)

    def test_bad_geometries(self):
        transform = FIDescriptors.for_type("A2B").transform
        self.assert_raises_input_error("4 atoms where 3", transform, [generate_gaussian_rows(4, 3)])
        self.assert_raises_input_error(
            "atoms 1 and 2 are 0 apart", transform, [[[0, 0, 0], [0, 0, 0], [1, 0, 0]]]
        )
