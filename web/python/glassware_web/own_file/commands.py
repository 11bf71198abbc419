"""Run a file command as the command line does, and return both its text and its data."""

import io
import shlex
import sys
from argparse import Namespace
from collections.abc import Mapping
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from glassware.core.errors import InputError
from glassware.core.experiment import RunSettings
from glassware_cli.parser import parse_arguments
from glassware_cli.printing import print_sections, print_warnings

type OptionValues = Mapping[str, str | list[str] | bool]  # by name, such as "length-unit"


class CommandResult(TypedDict):
    results: dict[str, object]  # what --json prints under this key
    output: str  # the text of the file that --out writes
    command_line: str


def build_arguments(command: str, path: str, options: OptionValues) -> list[str]:
    """Return a command line in which no file name or column name can be parsed as an option."""
    arguments = [command, f"./{path}" if path.startswith("-") else path]
    for name, value in options.items():
        if not value:
            continue
        if isinstance(value, str):
            arguments.append(f"--{name}={value}")
        elif isinstance(value, list):
            # A list has no form with "=". Table.find_column ignores the leading space.
            arguments += [f"--{name}", *[f" {c}" if c.startswith("-") else c for c in value]]
        else:
            arguments.append(f"--{name}")
    return arguments


def parse_command_line(arguments: list[str]) -> Namespace:
    """Return the options, or raise InputError with the parser's message."""
    with redirect_stderr(io.StringIO()) as usage:
        try:
            return parse_arguments(arguments, [])
        except SystemExit:
            raise InputError(usage.getvalue().partition(": error: ")[2].strip()) from None


def run_command(command: str, path: str, options: OptionValues, output_name: str) -> CommandResult:
    """Print the warnings and each section of the report as they are computed."""
    arguments = build_arguments(command, path, options)
    with TemporaryDirectory() as output_directory, print_warnings(sys.stdout, end="\n\n"):
        output_path = Path(output_directory, "output.csv")
        parsed = parse_command_line([*arguments, f"--out={output_path}"])
        (report,) = parsed.create_reports(parsed)
        results = print_sections(report, RunSettings(seed=parsed.seed), sys.stdout)
        output = output_path.read_bytes().decode()
    command_line = shlex.join(["python3", "demos", *arguments, f"--out={output_name}"])
    return {"results": results, "output": output, "command_line": command_line}
