"""Checking and running a student's answers, with the command line's own checks."""

import importlib
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from os import devnull
from pathlib import Path
from typing import TypedDict

from exercises.grading.catalogue import EXERCISES, STARTERS_DIRECTORY
from exercises.grading.reports import format_status, list_details
from exercises.grading.results import Result
from exercises.grading.sources import extract_essay, read_source
from exercises.grading.verdict import DEFAULT_SEED, load_answer
from exercises.grading.worker import iterate_reports

from .student_code import Failure, describe_failure


class CheckReport(TypedDict):
    passed: bool
    summary: str
    functions: list[tuple[str, str]]  # each one's name and status
    details: list[str]
    is_essay_missing: bool


def _is_answer_file(filename: str) -> bool:
    return Path(filename).parent == STARTERS_DIRECTORY


@contextmanager
def _use_answers(answers: Mapping[str, str]) -> Iterator[None]:
    """Write each answer over its starter, and afterwards forget the answers that were imported."""
    for exercise in EXERCISES.values():
        if exercise.file in answers:
            (STARTERS_DIRECTORY / exercise.file).write_text(answers[exercise.file], "utf-8")
    importlib.invalidate_caches()
    linecache.clearcache()
    search_path = list(sys.path)
    try:
        yield
    finally:
        sys.path[:] = search_path
        for name, module in list(sys.modules.items()):
            if name == "exercises.starters" or _is_answer_file(
                getattr(module, "__file__", "") or ""
            ):
                del sys.modules[name]
        vars(sys.modules["exercises"]).pop("starters", None)


def check_answer(number: int, answers: Mapping[str, str]) -> CheckReport:
    """Check one exercise. `answers` has every saved file by name, since one may import another."""
    exercise = EXERCISES[number]
    path = STARTERS_DIRECTORY / exercise.file
    with (
        _use_answers(answers),
        open(devnull, "w", encoding="utf-8") as null_device,
        redirect_stdout(null_device),
        redirect_stderr(null_device),
    ):
        verdicts = filter(None, iterate_reports(exercise, exercise.functions, path, DEFAULT_SEED))
        verdict_by_name = dict(zip(exercise.functions, verdicts, strict=True))
    result = Result(exercise, verdict_by_name, path.name, essays={}, notes=[])
    return {
        "passed": result.status == "passed",
        "summary": format_status(result),
        "functions": [(name, verdict_by_name[name].status) for name in exercise.functions],
        "details": list_details(result),
        "is_essay_missing": exercise.essay and not extract_essay(read_source(path, path.name)),
    }


def run_answer(number: int, answers: Mapping[str, str]) -> Failure | None:
    """Run the experiment at the end of one answer."""
    path = STARTERS_DIRECTORY / EXERCISES[number].file
    with _use_answers(answers):
        try:
            load_answer(path, "__main__")
        except BaseException as error:
            failure = describe_failure(error, str(path), _is_answer_file)
            failure["message"] = failure["message"].replace(f"{STARTERS_DIRECTORY}/", "")
            return failure
    return None
