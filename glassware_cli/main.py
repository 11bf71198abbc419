"""Run a command line, and print each section of its report as soon as it is computed."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from io import StringIO
from typing import TextIO, TypedDict

from glassware.core.experiment import Experiment, RunSettings
from glassware.core.progress import report_task
from glassware.io.command import defer_broken_pipe, exit_on_sigterm, run_with_exit_status
from glassware_cli.figures import draw_figures
from glassware_cli.parser import parse_arguments
from glassware_cli.printing import print_sections, print_warnings
from glassware_cli.process_pool import open_process_pool
from glassware_cli.status_line import show_status_line


class Document(TypedDict):
    """What --json prints for one experiment or command."""

    demo: str
    full: bool
    seed: int
    results: dict[str, object]


def _run_report(report: Experiment, settings: RunSettings, output: TextIO) -> Document:
    results = print_sections(report, settings, output, f"# {report.name}: {report.title}\n\n")
    return {"demo": report.name, "full": settings.full, "seed": settings.seed, "results": results}


def _capture_report(seed: int, report: Experiment) -> tuple[Document, str]:
    """Run a report at classroom size in one process, and return its data and its text."""
    output = StringIO()
    return _run_report(report, RunSettings(seed=seed), output), output.getvalue()


def _iterate_documents(
    reports: Sequence[Experiment], settings: RunSettings, output: TextIO
) -> Iterator[Document]:
    """Run the reports in order. At classroom size, each one after the first is a single job."""
    if settings.executor is None or settings.full:
        yield from (_run_report(report, settings, output) for report in reports)
        return
    yield _run_report(reports[0], settings, output)
    captured = settings.executor.map(partial(_capture_report, settings.seed), reports[1:])
    for report in reports[1:]:
        with report_task(report.name):
            document, text = next(captured)
        print(text, end="", file=output, flush=True)
        yield document


def _run_reports(options: Namespace) -> None:
    output = StringIO() if options.json else sys.stdout
    with open_process_pool(options.jobs) as executor:
        settings = RunSettings(full=options.full, seed=options.seed, executor=executor)
        documents = list(_iterate_documents(options.create_reports(options), settings, output))
    if options.json:
        document = documents if options.command == "all" else documents[0]
        print(json.dumps(document, allow_nan=False), flush=True)


def run_command_line(arguments: Sequence[str], experiments: Sequence[Experiment]) -> int:
    """Run the command that the arguments select, and return its exit status."""

    def run_command() -> None:
        options = parse_arguments(arguments, experiments)
        # An experiment only prints, so it stops at a closed pipe. Other commands write files.
        is_experiment = options.command in ["all", *[experiment.name for experiment in experiments]]
        pipe_policy = nullcontext() if is_experiment else defer_broken_pipe()
        with exit_on_sigterm(), pipe_policy, print_warnings(sys.stderr), show_status_line():
            if options.command == "figures":
                draw_figures(options, experiments)
            else:
                _run_reports(options)

    return run_with_exit_status(run_command)
