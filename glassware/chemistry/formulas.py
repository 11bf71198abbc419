"""The parser of chemical formulas."""

import re
from fractions import Fraction
from typing import NoReturn

from glassware.chemistry.elements import load_periodic_table
from glassware.core.errors import InputError

MAX_FORMULA_LENGTH = 1000  # characters

type Counts = dict[str, int | Fraction]

_ASCII_TRANSLATION = str.maketrans("₀₁₂₃₄₅₆₇₈₉·•∙⋅・（）", "0123456789*****()")
_COUNT = (
    r"(?P<count>(?:(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,18})?|\.[0-9]{1,18})(?:[eE][-+][0-9]{1,2})?)?"
)
_NUMERAL = r"(?:I{1,3}|IV|VI{0,3})"
_OXIDATION_STATE = rf"(?i:\s*\((?:0|II|III|IV|VI{{1,3}}|{_NUMERAL}(?:[,/] ?{_NUMERAL})+)\))"
_TOKEN = re.compile(
    rf"\s*(?:(?P<open>[(\[{{])|(?P<item>[A-Z][a-z]*|[)\]}}]){_OXIDATION_STATE}?{_COUNT}"
    rf"{_OXIDATION_STATE}?)\s*"
)
# Cu(I)Cl and FeIIICl3 are also valid formulas with iodine.
_AMBIGUOUS_NUMERAL = re.compile(r"(?<=[A-Za-z]) ?\([IV]\)(?![0-9.])|(?<=[A-Za-z])I[IV](?![a-z])")
_LEADING_COUNT = re.compile(r"\s*" + _COUNT + r"\s*")
_HYDRATE_DOT = re.compile(r"\.(?=\s*[A-Z(\[])")
# A decimal count that could also be a count, a dot and the multiplier of an adduct.
_DECIMAL = re.compile(r"(?P<item>[A-Z][a-z]?|[)\]}])(?:[1-9][0-9]*)?(?P<dot>\.)[1-9][0-9]*")
_SYMBOL = re.compile("[A-Z][a-z]*")
_SOLVENT_ELEMENTS = frozenset(["H", "C", "N", "O", "F", "S", "Cl", "Br", "I"])
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def _raise_formula_error(formula: str, index: int, problem: str) -> NoReturn:
    raise InputError(f"formula {formula!r}, at character {index + 1}: {problem}")


def _add_counts(total: Counts, counts: Counts, multiplier: str | None) -> None:
    factor = Fraction(multiplier) if multiplier else 1
    for symbol, count in counts.items():
        total[symbol] = total.get(symbol, 0) + count * factor


def _get_leading_molecule(text: str) -> str:
    """Return the text up to the next dot or unmatched bracket, or "" if it ends as in Sr0.15."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if character == "." and (depth > 0 or re.search(r"(?<![0-9])0$", text[:index])):
            return ""
        if character == "." or depth < 0:
            return text[:index]
    return text


def _could_be_adduct(before: str, item: str, molecule: str) -> bool:
    """Return whether `molecule` could be joined to `before`, which ends in `item` and its count."""
    host, guest = set(_SYMBOL.findall(before)), set(_SYMBOL.findall(molecule))
    if len(guest) < 2:
        return guest == {item}  # as in KI.2I2
    is_solvent = "H" in guest and guest <= _SOLVENT_ELEMENTS and not molecule.startswith("(OH)")
    ends_in_anion = len(host) > 1 and (item in _SOLVENT_ELEMENTS or not item.isalpha())
    return is_solvent or ends_in_anion or bool(host & guest)


def _reject_ambiguous_dots(formula: str, part: str, start: int) -> None:
    """Reject CuSO4.5H2O, whose dot may join a hydrate, but accept La1.85Sr0.15CuO4."""
    for number in _DECIMAL.finditer(part):
        molecule = _get_leading_molecule(part[number.end() :])
        if _could_be_adduct(part[: number.start("dot")], number["item"], molecule):
            problem = (
                "the dot is ambiguous. Join a hydrate or solvate with *, as in CuSO4*5H2O, "
                "or put a decimal count in brackets, as in Si(O1.5)CH3"
            )
            _raise_formula_error(formula, start + number.start("dot"), problem)


def _reject_ambiguous_numerals(formula: str, text: str) -> None:
    masked_text = re.sub(_OXIDATION_STATE, lambda state: "_" * len(state[0]), text)
    if numeral := _AMBIGUOUS_NUMERAL.search(masked_text):
        problem = (
            "this may be an oxidation state, or iodine or vanadium. Leave out an oxidation "
            "state, and give an element its count, as in I1"
        )
        _raise_formula_error(formula, numeral.start(), problem)


def _parse_part(formula: str, text: str, index: int, end: int) -> Counts:
    """Count the atoms in text[index:end]. Each open bracket starts a new count on the stack."""
    stack: list[tuple[Counts, int]] = [({}, index)]
    while index < end:
        token = _TOKEN.match(text, index, end)
        if not token:
            _raise_formula_error(
                formula, index, "expected an element, with a capital first, as in NaCl"
            )
        item = token["item"]
        if token["open"]:
            stack.append(({}, token.start("open")))
        elif item.isalpha():
            if item not in load_periodic_table():
                _raise_formula_error(
                    formula, index, f"{item} is not an element from H to Pu; check the case"
                )
            _add_counts(stack[-1][0], {item: 1}, token["count"])
        else:
            inner_counts, opening_index = stack.pop()
            if not stack or _CLOSING_BRACKETS[text[opening_index]] != item:
                _raise_formula_error(formula, index, f"this {item} closes no matching bracket")
            _add_counts(stack[-1][0], inner_counts, token["count"])
        index = token.end()
    if len(stack) > 1:
        _raise_formula_error(formula, stack[-1][1], "this bracket is never closed")
    if not any(stack[0][0].values()):
        _raise_formula_error(formula, index, "expected some atoms, as in NaCl")
    return stack[0][0]


def parse_formula(formula: str) -> dict[str, float]:
    """Return the number of atoms of each element: "Al2O3" gives {"Al": 2, "O": 3}.

    Brackets, fractions, subscript digits, oxidation states such as Fe(III) and hydrates such as
    CuSO4*5H2O are understood.
    """
    if not isinstance(formula, str) or len(formula) > MAX_FORMULA_LENGTH:
        raise InputError(
            f"a formula is text of up to {MAX_FORMULA_LENGTH} characters: {formula!r:.40}"
        )
    text = _HYDRATE_DOT.sub("*", formula.translate(_ASCII_TRANSLATION))
    _reject_ambiguous_numerals(formula, text)
    total: Counts = {}
    start = 0
    for part in text.split("*"):
        _reject_ambiguous_dots(formula, part, start)
        leading_count = _LEADING_COUNT.match(part)
        assert leading_count  # the pattern also matches the empty string
        counts = _parse_part(formula, text, start + leading_count.end(), start + len(part))
        _add_counts(total, counts, leading_count["count"])
        start += len(part) + 1
    if not 0 < sum(total.values()) < 1e18:
        _raise_formula_error(
            formula, 0, "the number of atoms must be above 0 and below 1e18; check the counts"
        )
    for symbol, count in total.items():
        if count and not float(count):
            problem = f"the count of {symbol} underflows to 0; check the exponents"
            _raise_formula_error(formula, 0, problem)
    return {s: int(n) if n.denominator == 1 else float(n) for s, n in total.items() if n}
