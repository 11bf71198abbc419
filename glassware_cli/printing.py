"""Printing a report's sections as they are computed, and its warnings without a traceback."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from glassware.core.experiment import Experiment, RunSettings
from glassware.core.progress import report_task


def print_sections(
    report: Experiment, settings: RunSettings, output: TextIO, heading: str = ""
) -> dict[str, object]:
    """Print `heading` with the first section, and return each section's data by its key."""
    results: dict[str, object] = {}
    sections = report.compute_sections(settings)
    while True:
        with report_task(report.name):
            section = next(sections, None)
        if section is None:
            return results
        results[section.key] = section.data
        print(heading + section.format_text(), file=output, flush=True)
        heading = ""


@contextmanager
def print_warnings(output: TextIO, end: str = "\n") -> Iterator[None]:
    """Print the message of each warning that the block issues."""

    def print_warning(message: Warning | str, *_: object, **__: object) -> None:
        print(f"warning: {message}", file=output, end=end)

    with warnings.catch_warnings():
        warnings.showwarning = print_warning
        yield
