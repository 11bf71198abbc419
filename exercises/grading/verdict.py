"""Checking one function in this process, and describing the outcome."""

import runpy
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from exercises.answer import Answer, WrongAnswerError

from .catalogue import Exercise

MAX_MESSAGE_LENGTH = 300  # characters of an exception's own text
DEFAULT_SEED = "0"


class Verdict(NamedTuple):
    """The status is passed, wrong, unfinished, missing, crashed or timed out."""

    status: str
    hint: str = ""
    call: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"


type Verdicts = dict[str, Verdict]  # by function name


def load_answer(path: Path, name: str = "answer") -> Mapping[str, Any]:
    """Run a student's file, and return what it defines. It may import the files beside it."""
    sys.path.append(str(path.parent))
    sys.dont_write_bytecode = True
    # The real course_path may be absent, or would put the student's copy of the library first.
    sys.modules["course_path"] = ModuleType("course_path")
    return runpy.run_path(str(path), run_name=name)


def explain_stub(location: str) -> Verdict:
    """Return the verdict on a function that still raises NotImplementedError."""
    return Verdict("unfinished", f"{location}: replace `raise NotImplementedError` by your code.")


def explain_timeout(timeout_seconds: int) -> Verdict:
    return Verdict("timed out", f"Stopped after {timeout_seconds} s. Does every loop end?")


def explain_exception(error: BaseException, path: Path) -> Verdict:
    """Return what an exception means, with the last line of the student's file that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    location = f"{path.name}, line {frames[-1].lineno}" if frames else path.name
    if isinstance(error, NotImplementedError):
        return explain_stub(location)
    return Verdict(
        "crashed", f"{location}: {type(error).__name__}: {str(error)[:MAX_MESSAGE_LENGTH]}"
    )


def check_function(
    exercise: Exercise, name: str, namespace: Mapping[str, Any], seed: str
) -> Verdict:
    """Check the function `name` on the inputs that belong to a seed."""
    answer = Answer(namespace, exercise.allowed_patterns)
    try:
        exercise.load_check(name)(answer, Random(ascii((seed, exercise.number, name))))
    except WrongAnswerError as hint:
        return Verdict("wrong", str(hint), answer.last_call)
    return Verdict("passed")
