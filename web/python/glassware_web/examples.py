"""Running the examples of one page, which share a namespace."""

import linecache
from typing import Any

from .student_code import Failure, describe_failure

_FILENAME_PREFIX = "Example "
_namespace: dict[str, Any] = {}
_namespace_before: dict[int, dict[str, Any]] = {0: {"__name__": "__main__"}}  # by example index


def run_example(index: int, code: str) -> Failure | None:
    """Run `code` with the names that example `index - 1` left, even if later ones rebound them."""
    _namespace.clear()  # in place, because it is the globals of the examples' functions
    _namespace.update(_namespace_before[index])
    filename = f"{_FILENAME_PREFIX}{index + 1}"
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    try:
        exec(compile(code, filename, "exec"), _namespace)
    except BaseException as error:
        return describe_failure(error, filename, lambda name: name.startswith(_FILENAME_PREFIX))
    _namespace_before[index + 1] = dict(_namespace)
    return None
