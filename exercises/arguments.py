"""The options of each command, and their help."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from exercises.grading.catalogue import (
    EXERCISES,
    STARTERS_DIRECTORY,
    WEEK_COUNT,
    Exercise,
    list_released_exercises,
)
from exercises.grading.verdict import DEFAULT_SEED
from glassware.core.errors import InputError

NO_SANDBOX = (
    "Checking and grading run students' code with your own rights. This is no sandbox: "
    "grade in a container, or in an account that holds nothing of value."
)
COMMANDS = {
    "check": "show which answers pass, with a hint for each that does not (the default)",
    "run": "run the experiment at the end of one answer, and show what it prints",
    "handout": "copy the course into a new directory, without the solutions",
    "grade": "grade a directory of submissions into a CSV file, feedback and a file of essays",
    "merge": "add the marks in the file of essays to the grades and the feedback",
    "autograder": "write the zip file that Gradescope needs",
    "gradescope": "grade one submission into Gradescope's results.json",
}
MAX_TIMEOUT_SECONDS = 3600


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _parse_exercise(text: str) -> Exercise:
    if not text.isdecimal() or int(text) not in EXERCISES:
        raise argparse.ArgumentTypeError(f"the exercises are 1 to {len(EXERCISES)}, not {text!r}")
    return EXERCISES[int(text)]


def _parse_timeout(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_TIMEOUT_SECONDS:
        raise argparse.ArgumentTypeError(
            f"give 1 to {MAX_TIMEOUT_SECONDS} seconds, as an integer, not {text!r}"
        )
    return int(text)


def _parse_week(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= WEEK_COUNT:
        raise argparse.ArgumentTypeError(f"the weeks are 1 to {WEEK_COUNT}, not {text!r}")
    return int(text)


def _parse_directory(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no directory {text}")
    return Path(text)


def _create_parser(command: str) -> argparse.ArgumentParser:
    others = [f"`{name}`: {summary}." for name, summary in COMMANDS.items() if name != "check"]
    is_default = command == "check"
    return _Parser(
        prog="python3 exercises" + ("" if is_default else f" {command}"),
        description=f"{COMMANDS[command]}. {NO_SANDBOX}",
        epilog=" ".join(["Other commands, each with --help.", *others]) if is_default else None,
    )


def _add_checking_options(add: Any) -> None:
    add("exercises", nargs="*", type=_parse_exercise, metavar="NUMBER", help="default: all")
    add("--week", type=_parse_week, metavar="N", help="the exercises of this week")
    add(
        "--seconds",
        dest="timeout_seconds",
        type=_parse_timeout,
        default=10,
        metavar="N",
        help="for each answer; default 10",
    )


def _add_arguments(command: str, add: Any) -> None:
    if command == "handout":
        add("directory", type=Path, metavar="NEW_DIRECTORY")
        add(
            "--week",
            type=_parse_week,
            default=WEEK_COUNT,
            metavar="N",
            help="leave out the chapters and starters of later weeks",
        )
    elif command == "grade":
        add("directory", type=_parse_directory, metavar="SUBMISSIONS")
    elif command == "merge":
        add("grades", type=Path, metavar="GRADES.csv")
        add("essays", type=Path, metavar="ESSAYS.md")
    elif command == "run":
        add("exercise", type=_parse_exercise, metavar="NUMBER")
    if command in ("check", "run", "gradescope"):
        add(
            "--dir",
            type=_parse_directory,
            default=STARTERS_DIRECTORY,
            help="the answers; default exercises/starters",
        )
    if command in ("check", "grade", "gradescope", "autograder"):
        _add_checking_options(add)
    if command in ("check", "grade", "gradescope"):
        add(
            "--seed",
            default=DEFAULT_SEED,
            metavar="TEXT",
            help="chooses the random inputs; default %(default)s",
        )
    if command in ("grade", "merge", "gradescope", "autograder"):
        add("--out", type=Path, required=True, metavar="FILE", help="the file to write")


def parse_arguments(arguments: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """Return the command and its options."""
    command, *rest = arguments if arguments and arguments[0] in COMMANDS else ["check", *arguments]
    parser = _create_parser(command)
    _add_arguments(command, parser.add_argument)
    options = parser.parse_intermixed_args(rest)
    if "exercises" in options:
        of_week = [exercise for exercise in EXERCISES.values() if exercise.week == options.week]
        requested = [*options.exercises, *of_week] or list_released_exercises()
        options.exercises = list(dict.fromkeys(requested))
    return command, options
