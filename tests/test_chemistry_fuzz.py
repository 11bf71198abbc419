"""Mutated SMILES and formulas give a result or an InputError, and never another exception."""

import random
from contextlib import suppress
from math import isfinite

from support import BaseTestCase

from chem_data import (
    canonicalize_smiles,
    compute_element_statistics,
    compute_fingerprint,
    compute_molecular_descriptors,
    compute_scaffold,
    descriptors,
    load_bbbp,
    load_matbench_gaps,
    parse_formula,
    parse_smiles,
)
from glassware.core.errors import InputError

SMILES_TOKENS = [
    *"CcnoNOSsPpBb*0123()[]=#$:.-+@/\\%H| ٣²\0\ud800",
    *("[nH]", "[n+]", "[H]", "[H+]", "[2H]", "[*]", "[te]", "[c-9]", "[He]", "%10", "%(100)", ""),
]
FORMULA_TOKENS = [
    *"HOCIVe0123456789()[]{}.*·₂-+, ٣²\0\ud800",
    *("He", "Pu", "(III)", "(0)", "e-99", "e+99", "0.0", ".5H2O", "999999999", ""),
]


def list_accepted_mutations(parse, originals, tokens):
    """Replace or repeat one to three slices of 4,000 texts, and return those that parse."""
    rng, accepted = random.Random(0), []
    for _ in range(4000):
        text = rng.choice(originals)
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(text))
            end = start + rng.randint(0, 2)
            text = text[:start] + rng.choice([*tokens, text[start:end] * 2]) + text[end:]
        with suppress(InputError):
            parse(text)
            accepted.append(text)
    assert len(accepted) > 200
    return accepted


class TestChemistryFuzz(BaseTestCase):
    def test_mutated_smiles(self):
        originals = [smiles for smiles in load_bbbp()[0] if len(smiles) < 30]
        for text in list_accepted_mutations(parse_smiles, originals, SMILES_TOKENS):
            canonical = canonicalize_smiles(text)
            for compute in (
                canonicalize_smiles,
                compute_fingerprint,
                compute_scaffold,
                compute_molecular_descriptors,
            ):
                self.assertEqual(compute(canonical), compute(text), ascii(text))

    def test_mutated_formulas(self):
        originals = [*load_matbench_gaps()[0][::200], "K4[Fe(CN)6]*3H2O", "Fe3(II,III)O4"]
        for text in list_accepted_mutations(parse_formula, originals, FORMULA_TOKENS):
            counts = parse_formula(text)
            self.assertGreater(min(counts.values()), 0, ascii(text))
            values = compute_element_statistics(text)
            if counts.keys().isdisjoint(["He", "Ne", "Ar"]):
                values += descriptors(text)
            self.assertTrue(all(map(isfinite, values)), ascii(text))

    def test_a_count_that_underflows_is_refused(self):
        for formula in ("(((H1e-99)1e-99)1e-99)1e-99", "Fe(((H1e-99)1e-99)1e-99)1e-99"):
            self.assert_raises_input_error(
                "count of H underflows", compute_element_statistics, formula
            )
