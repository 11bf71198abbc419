"""The argument parser: one subcommand for each experiment and each file command."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any

from glassware.core.experiment import Experiment
from glassware.io.files import ENCODING
from glassware_cli import classify, embed, figures, potential, regress, simulate
from glassware_cli.options import FileCommand, create_integer_parser
from glassware_cli.process_pool import MAX_DEFAULT_JOBS

FILE_COMMANDS = [
    classify.COMMAND,
    regress.COMMAND,
    potential.COMMAND,
    simulate.COMMAND,
    embed.COMMAND,
]
MAX_JOBS = 61  # the limit of ProcessPoolExecutor on Windows


def _add_subcommand(subparsers: Any, name: str, summary: str, example: str) -> ArgumentParser:
    parser: ArgumentParser = subparsers.add_parser(
        name,
        help=summary,
        description=summary,
        epilog=f"example:\n  python3 demos {name} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    return parser


def _add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print the data as JSON instead of tables"
    )
    parser.add_argument(
        "--seed", type=create_integer_parser(0, 10**9), default=0, metavar="N", help="default 0"
    )
    parser.add_argument(
        "--jobs",
        type=create_integer_parser(1, MAX_JOBS),
        metavar="N",
        help=f"processes; a long run defaults to one for each core, up to {MAX_DEFAULT_JOBS}",
    )


def _add_experiments(
    subparsers: Any, name: str, summary: str, experiments: Sequence[Experiment]
) -> None:
    parser = _add_subcommand(subparsers, name, summary, "--full --json > result.json")
    _add_report_arguments(parser)
    parser.add_argument("--full", action="store_true", help="the article's size, and more seeds")
    parser.set_defaults(create_reports=lambda _: experiments)


def _add_file_command(subparsers: Any, command: FileCommand) -> None:
    def create_reports(options: Namespace) -> list[Experiment]:
        report = Experiment(
            name=command.name,
            summary=command.summary,
            title=command.title,
            compute_sections=partial(command.compute_sections, options),
        )
        return [report]

    parser = _add_subcommand(subparsers, command.name, command.summary, command.example)
    _add_report_arguments(parser)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--encoding", default=ENCODING, help="of the input, such as gbk or cp1252; default UTF-8"
    )
    parser.add_argument("--out", metavar="FILE", help=f"write {command.output}")
    command.add_arguments(parser)
    parser.set_defaults(create_reports=create_reports, full=False)


def parse_arguments(arguments: Sequence[str], experiments: Sequence[Experiment]) -> Namespace:
    """Return the options. With no subcommand, every experiment runs."""
    parser = ArgumentParser(
        prog="glassware",
        description="Machine learning for chemistry, with every step in view. "
        "`glassware` and `python3 demos` are the same command.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="NAME", required=True)
    _add_experiments(subparsers, "all", "every experiment (the default)", experiments)
    for experiment in experiments:
        _add_experiments(subparsers, experiment.name, experiment.summary, [experiment])
    for command in FILE_COMMANDS:
        _add_file_command(subparsers, command)
    figures.add_arguments(_add_subcommand(subparsers, "figures", figures.SUMMARY, figures.EXAMPLE))
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["all", *arguments]
    return parser.parse_args(arguments)
