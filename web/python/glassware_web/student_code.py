"""Describing an exception by the lines that the student wrote."""

import traceback
from collections.abc import Callable
from typing import TypedDict


class Failure(TypedDict):
    message: str
    line: int | None  # in the code that was run


def describe_failure(
    error: BaseException, filename: str, is_student_file: Callable[[str], bool]
) -> Failure:
    """Return a traceback without the library's frames, and the last line reached in `filename`."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_student_file(f.filename)]
    line = next((f.lineno for f in reversed(frames) if f.filename == filename), None)
    if isinstance(error, SyntaxError) and error.filename == filename:
        line = error.lineno
    summary = traceback.TracebackException.from_exception(error)  # it suggests a misspelt name
    parts = [*traceback.StackSummary.from_list(frames).format(), *summary.format_exception_only()]
    return {"message": "".join(parts).rstrip(), "line": line}
