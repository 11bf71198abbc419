"""A rough estimate of how long a command will take in this browser.

Each formula follows the command's main loops and limits, for n rows or frames and d features.
Its constants are seconds in Chromium on a computer whose probe takes REFERENCE_PROBE_SECONDS.
"""

import time
import warnings
from argparse import Namespace
from math import dist, exp, sumprod

from glassware.core.errors import InputError
from glassware.io.columns import select_feature_columns
from glassware.io.files import read_lines
from glassware.io.table import read_table
from glassware.xyz import iterate_xyz
from glassware_cli.class_labels import MAX_CLASSES
from glassware_cli.property_table_model import WORK_BUDGET
from potential import DEFAULT_MAX_EQUATIONS

from .commands import OptionValues, build_arguments, parse_command_line

REFERENCE_PROBE_SECONDS = 0.002
PROBE_COUNT = 30
MIN_SLOWDOWN = 0.25
DESCRIPTOR_COUNT = 20  # about as many features as a column of SMILES or formulas gives


def _time_probe() -> float:
    rows = [[float(i + j) for j in range(20)] for i in range(60)]
    start = time.perf_counter()
    for x in rows[:10]:
        for z in rows:
            exp(-dist(x, z) - sumprod(x, z))
    return time.perf_counter() - start


def _estimate_kernel_fits(n: int, d: int, min_fit_count: int, max_fit_count: int) -> float:
    """Return the time of the property models, of which a large table gets fewer."""
    entry_count = n * n * (1 + d // 50)
    fit_count = min(max(WORK_BUDGET // entry_count, min_fit_count), max_fit_count)
    return fit_count * (8e-6 * entry_count + 0.0028 * n)


def _estimate_classify(n: int, d: int, class_count: int, has_smiles: bool) -> float:
    """Return the time of 20 splits. The perceptrons' part stops growing at 200 rows."""
    seconds = 0.06 * min(n, 200) + 0.04 * n + 0.002 * n * min(d, 100)
    seconds *= max(1.0, class_count / 2)
    if has_smiles or d > 100:
        seconds += _estimate_kernel_fits(round(0.7 * n), d, 5, 20)
    return seconds


def _estimate_embed(n: int, d: int) -> float:
    """Return the time to read n rows of d numbers, and to compare each with the landmarks."""
    return n * (0.002 + 3e-5 * d) + n * min(n, 1500) * (1.5e-6 + 1e-7 * d)


def _estimate_potential(n: int, atom_count: int, has_forces: bool, max_equations: int) -> float:
    """Return the time of two tests and the final fit."""
    if not has_forces:
        return 0.06 * min(n, 1500) + 0.0006 * n * atom_count
    equation_count = min(min(n, 500) * (3 * atom_count - 5), max_equations)
    return 7e-6 * equation_count**2 * atom_count


def _measure_trajectory(options: Namespace) -> tuple[int, int, bool]:
    """Return the numbers of frames and atoms, and whether the first frame has forces."""
    if options.command == "potential":
        units = {"unit": options.unit, "length_unit": options.length_unit}
        frames = iterate_xyz(options.file, encoding=options.encoding, **units)
    else:
        frames = iterate_xyz(options.file, encoding=options.encoding, energies=False)
    frame = next(frames)
    line_count = sum(1 for _ in read_lines(options.file, options.encoding))
    atom_count = len(frame.symbols)
    return line_count // (atom_count + 2), atom_count, frame.forces is not None


def _estimate_table_command(options: Namespace) -> float:
    table = read_table(options.file, options.encoding)
    n, d = len(table.lines), len(options.features)
    if options.smiles or options.formula:
        d += DESCRIPTOR_COUNT
    elif not options.features:
        d = len(select_feature_columns(table, [], options.ignore, {})[0])
    if options.command == "embed":
        return _estimate_embed(n, d)
    labels = table.columns[table.find_column(options.label or "")]
    if options.command == "regress":
        return _estimate_kernel_fits(n, d, 2, 10 if options.smiles else 5)
    class_count = len(set(labels)) if options.threshold is None else 2
    if class_count > MAX_CLASSES:
        return 0.0
    return _estimate_classify(n, d, class_count, bool(options.smiles))


def estimate_reference_seconds(command: str, path: str, options: OptionValues) -> float:
    """Return the time on the reference computer, or 0 for a mistake that the command reports."""
    try:
        parsed = parse_command_line(build_arguments(command, path, options))
        with warnings.catch_warnings(action="ignore"):
            if command == "potential":
                max_equations = parsed.max_equations or DEFAULT_MAX_EQUATIONS
                return _estimate_potential(*_measure_trajectory(parsed), max_equations)
            if command == "embed" and path.lower().endswith(("xyz", "xyz.gz")):
                frame_count, atom_count, _ = _measure_trajectory(parsed)
                return _estimate_embed(frame_count, atom_count**2)
            return _estimate_table_command(parsed)
    except InputError:
        return 0.0


def estimate_seconds(command: str, path: str, options: OptionValues) -> float:
    """Return the time on this computer, whose speed the fastest of several probes measures."""
    probe_seconds = min(_time_probe() for _ in range(PROBE_COUNT))
    # Some browsers round the clock so coarsely that a probe takes 0 s.
    slowdown = max(probe_seconds / REFERENCE_PROBE_SECONDS, MIN_SLOWDOWN)
    return slowdown * estimate_reference_seconds(command, path, options)
