"""Running the benchmarks. Every figure is a ratio of times from this one run."""

import argparse
import time
from collections.abc import Iterable
from contextlib import suppress
from math import sumprod
from typing import Any

from glassware.core.errors import InputError
from glassware.io.command import run_with_exit_status

from . import classifiers, commands, matrices
from .case import Case, Implementation, generate_gaussian_rows
from .force_fields import compare_with_sgdml

BENCHMARKS = {**classifiers.BENCHMARKS, **matrices.BENCHMARKS, **commands.BENCHMARKS}
REFERENCE_NAMES = ("textbook", "peer", "compiled")
ROUND_COUNT, TIME_BUDGET_SECONDS = 7, 6.0  # an implementation is not repeated beyond this
ROW_FORMAT = "{:18}{:30}{:>9}{:>9}{:>8}{:>10}{:>9}{:>10}{:>12}"
LEGEND = """\
dots: our time, in millions of multiply-adds of a bare math.sumprod.
factor: our time over that of the method's own multiply-adds in a bare math.sumprod.
textbook, peer, compiled: their time over ours, so above 1 we are faster.
difference: the largest between our answer and theirs, or the known one.
"""


def measure_times(
    implementations: dict[str, Implementation],
) -> tuple[dict[str, float], dict[str, Any]]:
    """Return each one's shortest time, and its answer. Runs are interleaved, to share any noise."""
    times: dict[str, list[float]] = {name: [] for name in implementations}
    answers = {}
    for _ in range(ROUND_COUNT):
        for name, implementation in implementations.items():
            if sum(times[name]) < TIME_BUDGET_SECONDS:
                start = time.perf_counter()
                with suppress(ModuleNotFoundError):
                    answers[name] = implementation()
                times[name].append(time.perf_counter() - start)
    return {name: min(times[name]) for name in answers}, answers


def flatten_numbers(answer: Any) -> list[float]:
    if isinstance(answer, Iterable):
        return [x for part in answer for x in flatten_numbers(part)]
    return [float(answer)]


def run_case(name: str, case: Case) -> bool:
    """Print one row, and return whether the answers agree."""
    a, b = generate_gaussian_rows(2, 1000)
    implementations = {
        key: getattr(case, key) for key in ("ours", *REFERENCE_NAMES) if getattr(case, key)
    }
    seconds, answers = measure_times(
        {"dots": lambda: [sumprod(a, b) for _ in range(1000)], **implementations}
    )
    others = [answers[key] for key in REFERENCE_NAMES if key in answers]
    others += [] if case.expected is None else [case.expected]
    differences = [
        abs(x - y)
        for other in others
        for x, y in zip(flatten_numbers(answers["ours"]), flatten_numbers(other), strict=True)
    ]
    agree = all(gap <= case.tolerance for gap in differences)
    difference = f"{max(differences):.2g}" if differences else "-"
    if not agree:
        difference += " WRONG"
    dots = seconds["ours"] / seconds["dots"]
    factor = f"{1e6 * dots / case.multiply_adds:.2f}" if case.multiply_adds else "-"
    cost = f"{seconds['ours']:.3g}", f"{dots:.4g}", factor
    ratios = [
        f"{seconds[key] / seconds['ours']:.3g}" if key in seconds else "-"
        for key in REFERENCE_NAMES
    ]
    print(ROW_FORMAT.format(name, case.size, *cost, *ratios, difference))
    return agree


def run_benchmarks(names: list[str]) -> int:
    for name in set(names) - set(BENCHMARKS):
        raise InputError(f"there is no benchmark {name!r}; choose from {', '.join(BENCHMARKS)}")
    print(LEGEND)
    print(ROW_FORMAT.format("", "", "seconds", "dots", "factor", *REFERENCE_NAMES, "difference"))
    agreed = [run_case(name, case) for name in names or BENCHMARKS for case in BENCHMARKS[name]()]
    return int(not all(agreed))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python3 benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--sgdml", metavar="PYTHON", help="compare with sGDML on this interpreter")
    parser.add_argument("--frames", type=int, default=100, help="for --sgdml; default 100")
    options = parser.parse_args(arguments)
    if options.sgdml:
        return run_with_exit_status(lambda: compare_with_sgdml(options.sgdml, options.frames))
    return run_with_exit_status(lambda: run_benchmarks(options.names))
