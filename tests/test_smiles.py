"""The SMILES parser, and the features of molecules and formulas."""

import random
from collections import Counter
from itertools import batched, combinations

from support import BaseTestCase, import_or_skip, run_python

from chem_data import (
    ELEMENT_STATISTIC_NAMES,
    canonicalize_smiles,
    compute_element_statistics,
    compute_fingerprint,
    compute_molecular_descriptors,
    compute_scaffold,
    count_atom_types,
    load_bbbp,
    load_esol,
    parse_formula,
    parse_smiles,
)
from glassware.chemistry.canonical import write_smiles
from glassware.chemistry.elements import load_periodic_table
from glassware.chemistry.graph import Atom, MolecularGraph
from glassware.chemistry.matching import place_double_bonds
from glassware.core.errors import InputError, LimitError

FULLERENE = (
    "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1c6c6"
    "c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41"
)
FORMULAS = {
    "CCO": "C2H6O",
    "c1ccccc1": "C6H6",
    "C1:C:C:C:C:C:1": "C6H6",
    "c1cc[nH]c1": "C4H5N",
    "c1ccsc1": "C4H4S",
    "c1cc[nH+]cc1": "C5H6N",
    "c1cc[se]c1": "C4H4Se",
    "c1ccc2cccc2cc1": "C10H8",
    "c1ccccc1c1ccccc1": "C12H10",
    "O=c1cccc[nH]1": "C5H5NO",
    "Cn1cnc2c1c(=O)n(C)c(=O)n2C": "C8H10N4O2",
    "[cH-]1cccc1.[Na+]": "C5H5Na",
    "OS(=O)(=O)O": "H2SO4",
    "OCl(=O)(=O)=O": "HClO4",
    "[H][H]": "H2",
    "[2H]O[2H]": "H2O",
    "[NH4+].[Cl-]": "NH4Cl",
    "[Fe++].[O-2]": "FeO",
    "C1.C1": "C2H6",
    "C%12CC=%12": "C3H4",
    "C0CC0C0CC0": "C6H10",
    "C(.O)C": "C2H8O",
    "[CH3:12][C@TH1H](N)O": "C2H7NO",
    "[Ga-]$[As+]": "GaAs",
    "C[C@H](N)O |&1:1|": "C2H7NO",
    FULLERENE: "C60",
}
EQUIVALENT_SPELLINGS = [
    ["Cc1ccccc1O", "CC1=CC=CC=C1O", "CC1C=CC=CC=1O", "[H]Oc1c(C)cccc1"],
    ["c1ccc2ccccc2c1", "C1=CC2=CC=CC=C2C=C1", "C1=CC2=C(C=C1)C=CC=C2"],
    ["c1ccccc1N(=O)=O", "[O-][N+](=O)c1ccccc1"],
    ["O=n1ccccc1", "[O-][n+]1ccccc1"],
    ["CN=N#N", "CN=[N+]=[N-]"],
    ["F/C=C/F", "F/C=C\\F", "FC=CF"],
    ["N[C@@H](C)C(=O)O", "N[C@H](C)C(=O)O", "OC(=O)C(C)N"],
    ["[Na+].[O-]c1ccccc1", "C1=CC=CC=C1[O-].[Na+]"],
]


def compute_all_features(smiles):
    functions = (canonicalize_smiles, compute_fingerprint, compute_scaffold)
    return [f(smiles) for f in (*functions, compute_molecular_descriptors)]


def generate_cage(rng, atom_count):
    """Return a random hydrocarbon in which every carbon is bonded to three others."""
    while True:
        ends = rng.sample(range(atom_count), 3 * atom_count, counts=[3] * atom_count)
        bonds = [{} for _ in range(atom_count)]
        for i, j in batched(ends, 2, strict=True):
            bonds[i][j] = bonds[j][i] = 1
        if all(len(neighbours.keys() - {i}) == 3 for i, neighbours in enumerate(bonds)):
            return MolecularGraph([Atom("C", 1)] * atom_count, bonds)


class TestSmilesParser(BaseTestCase):
    def test_formulas(self):
        for smiles, formula in FORMULAS.items():
            self.assertEqual(parse_smiles(smiles).formula, parse_formula(formula), smiles)

    def test_charges_and_isotopes(self):
        atoms = parse_smiles("[13CH3-].[Fe+3].[S--]").atoms
        self.assertEqual([(a.isotope, a.charge) for a in atoms], [(13, -1), (0, 3), (0, -2)])
        self.assert_close(parse_smiles("[2H]O[2H]").mass, 20.0, 0.01)

    def test_an_error_gives_the_position_and_the_cause(self):
        for smiles, pattern in {
            "": "1: expected an atom",
            "CC(C": "3: this branch is never closed",
            "CC)C": r"3: this \) closes no branch",
            "C()C": "3: expected an atom",
            "CC1CC": "3: ring bond 1 is never closed",
            "C11": "3: a ring bond must join",
            "C=1CC#1": "7: ring bond 1 opens with = and closes with #",
            "C==C": "3: expected an atom",
            "CC=": "4: expected an atom",
            "C..C": "3: expected an atom",
            "C[Xx]": "2: Xx is not an element",
            "C[CH3": r"2: this \[ is never closed",
            "C[C+H]": "2: expected isotope",
            "NaCl": "2: unexpected 'a'",
            "C C O": "2: unexpected whitespace",
            "CC(C)(C)(C)C": "2: C cannot form 5 bonds",
            "Ccc": "2: an aromatic atom is in no ring",
            "c1ccnc1": "alternating double bonds",
        }.items():
            self.assert_raises_input_error(pattern, parse_smiles, smiles)
        self.assert_raises_input_error("must be a string", parse_smiles, None)

    def test_limits(self):
        self.assertEqual(compute_molecular_descriptors("C1" + "C" * 1996 + "C1").ring_count, 1)
        self.assertEqual(parse_smiles("C(" * 100 + "C" + ")" * 100).formula["C"], 101)
        for smiles in ("C" * 2001, "C(" * 101 + "C" + ")" * 101):
            self.assertRaises(LimitError, parse_smiles, smiles)

    def test_mutated_strings_raise_input_error_or_survive_a_round_trip(self):
        rng, accepted_count = random.Random(0), 0
        tokens = [*"CCcnoNOSs*12()[]=#:.-+@/%H ٣\0", "[nH]", "[n+]", "[H]", "[2H]", "Cl", ""]
        originals = [smiles for smiles in load_esol()[0] if len(smiles) < 30]
        for _ in range(2500):
            characters = list(rng.choice(originals))
            for _ in range(rng.randint(1, 2)):
                characters[rng.randrange(len(characters))] = rng.choice(tokens)
            try:
                molecule = parse_smiles("".join(characters))
            except InputError:
                continue
            accepted_count += 1
            written = write_smiles(molecule)
            self.assertEqual(parse_smiles(written).formula, molecule.formula, "".join(characters))
        self.assertGreater(accepted_count, 200)

    def test_the_matching_is_as_large_as_exhaustive_search_finds(self):
        def count_pairs(edges):
            if not edges:
                return 0
            disjoint = [edge for edge in edges[1:] if not set(edge) & set(edges[0])]
            return max(count_pairs(edges[1:]), 1 + count_pairs(disjoint))

        rng = random.Random(0)
        for _ in range(400):
            edges = rng.sample(list(combinations(range(12), 2)), 16)
            bonds = [{} for _ in range(12)]
            for i, j in edges:
                bonds[i][j] = bonds[j][i] = 1
            unpaired = place_double_bonds(bonds, dict(enumerate(map(list, bonds))))
            self.assertEqual(12 - len(unpaired), 2 * count_pairs(edges), edges)
            self.assertEqual(sum(map(len, bonds)), 32)


class TestMolecularFeatures(BaseTestCase):
    def test_spelling_changes_nothing(self):
        for first, *others in EQUIVALENT_SPELLINGS:
            for smiles in others:
                self.assertEqual(compute_all_features(smiles), compute_all_features(first), smiles)

    def test_atom_order_does_not_change_the_canonical_smiles(self):
        rng = random.Random(0)
        cages = [FULLERENE, "C12C3C4C1C5C2C3C45", "C1CC1.C1CC1.C1CCCCC1", "C12C3C1C1C4C2C3C14"]
        for smiles in cages + load_bbbp()[0][::40]:
            molecule = parse_smiles(smiles)
            for _ in range(4):
                order = rng.sample(range(len(molecule.atoms)), len(molecule.atoms))
                self.assertEqual(write_smiles(molecule.select_atoms(order)), write_smiles(molecule))

    def test_random_cages_have_one_canonical_smiles(self):
        rng = random.Random(0)
        cuneane = parse_smiles("C12C3C4C1C1C3C1C24")
        for molecule in [
            cuneane,
            *(generate_cage(rng, rng.choice([8, 10, 12])) for _ in range(60)),
        ]:
            indices = range(len(molecule.atoms))
            orders = [rng.sample(indices, len(indices)) for _ in range(6)]
            spellings = {write_smiles(molecule.select_atoms(order)) for order in orders}
            self.assertEqual(len(spellings), 1, spellings)

    def test_canonical_smiles_are_stable(self):
        for smiles, expected in {
            "CC(=O)Oc1ccccc1C(=O)O": "CC(=O)OC1=CC=CC=C1C(=O)O",
            "Cn1cnc2c1c(=O)n(C)c(=O)n2C": "CN1C(=O)N(C)C=2N=CN(C)C2C1=O",
            "CCCCC(CCC)CCCCC": "CCCCCC(CCC)CCCC",
            "C1C2CC3CC1CC(C2)C3": "C1C2CC3CC1CC(C2)C3",
        }.items():
            self.assertEqual(canonicalize_smiles(smiles), expected)

    def test_fingerprints_by_hand(self):
        self.assertEqual(count_atom_types("CCC"), {"CH2 degree 2": 1, "CH3 degree 1": 2})
        self.assertEqual(list(compute_fingerprint("c1ccccc1").values()), [6, 6, 6])
        self.assertEqual(sorted(compute_fingerprint("CCCCC", 1).values()), [1, 2, 2, 2, 3])

    def test_identifiers_are_the_same_in_another_process(self):
        script = "import chem_data; print(chem_data.compute_fingerprint('CCO'))"
        output = run_python("-c", script, PYTHONHASHSEED="7").stdout
        self.assertEqual(output.decode().strip(), str(compute_fingerprint("CCO")))

    def test_descriptors_of_aspirin(self):
        values = compute_molecular_descriptors("CC(=O)Oc1ccccc1C(=O)O")
        self.assert_close(values, [180.159, 13, 1, 0, 4, 9, 0, 1, 6, 3, 1 / 9], 1e-3)

    def test_scaffolds(self):
        for smiles, scaffold in {
            "Cc1ccccc1C(C)=O": "c1ccccc1",
            "Cc1ccccc1C(=O)NC1CC1": "c1ccccc1C(=O)NC1CC1",
            "Cn1cccc1.Cl": "c1cc[nH]c1",
            "CC=C1CCC1": "C=C1CCC1",
        }.items():
            self.assertEqual(compute_scaffold(smiles), canonicalize_smiles(scaffold))
        self.assertEqual(compute_scaffold("CC(=O)O"), "")
        self.assertNotEqual(compute_scaffold("C1CCC2CCCCC2C1"), compute_scaffold("C1CCCC1C1CCCC1"))

    def test_agreement_with_rdkit_on_esol_and_bbbp(self):
        chem = import_or_skip("rdkit.Chem")
        murcko = import_or_skip("rdkit.Chem.Scaffolds.MurckoScaffold")
        import_or_skip("rdkit.RDLogger").DisableLog("rdApp.*")
        scaffold_pairs = set()
        for smiles in load_esol()[0] + load_bbbp()[0]:
            ours, theirs = parse_smiles(smiles), chem.MolFromSmiles(smiles)
            if theirs is None:
                continue
            symbols = [atom.GetSymbol() for atom in chem.AddHs(theirs).GetAtoms()]
            self.assertEqual(ours.formula, Counter(symbols), smiles)
            hydrogen_counts = [atom.GetTotalNumHs() for atom in theirs.GetAtoms()]
            self.assertEqual([atom.hydrogen_count for atom in ours.atoms], hydrogen_counts, smiles)
            scaffold_pairs.add((compute_scaffold(smiles), murcko.MurckoScaffoldSmiles(mol=theirs)))
        for scaffolds in zip(*scaffold_pairs, strict=True):
            self.assertEqual(len(set(scaffolds)), len(scaffold_pairs))


class TestElementStatistics(BaseTestCase):
    def test_iron_oxide_by_hand(self):
        values = dict(
            zip(ELEMENT_STATISTIC_NAMES, compute_element_statistics("Fe2O3"), strict=True)
        )
        expected = {
            "mean_period": 2.8,
            "deviation_period": 0.96,
            "min_electronegativity": 1.83,
            "max_d_electrons": 6,
            "mean_d_vacancies": 1.6,
            "mean_p_electrons": 2.4,
        }
        self.assert_close([values[name] for name in expected], list(expected.values()))

    def test_only_the_composition_matters(self):
        self.assertEqual(compute_element_statistics("O6Fe4"), compute_element_statistics("Fe2O3"))

    def test_every_element_has_its_own_statistics(self):
        rows = {tuple(compute_element_statistics(symbol)) for symbol in load_periodic_table()}
        self.assertEqual(len(rows), 94)
