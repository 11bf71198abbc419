"""The subprocess that checks one file. It reports in lines of JSON, each written at once.

The first line is null, and says that the file has loaded. Then each function gets a verdict.
"""

import faulthandler
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from .catalogue import EXERCISES, Exercise
from .verdict import Verdict, check_function, explain_exception, load_answer

ORPHAN_DELAY_SECONDS = 5  # after the timeout, a worker whose parent was killed exits by itself


def iterate_reports(
    exercise: Exercise, names: Sequence[str], path: Path, seed: str
) -> Iterator[Verdict | None]:
    """Yield None once the file has loaded, and then the verdict on each of the `names`."""
    exercise.load_check(names[0])  # before load_answer, which stops the caching of bytecode
    try:
        namespace = load_answer(path)
    except BaseException as error:  # sys.exit is a crash too
        yield from [None, *[explain_exception(error, path)] * len(names)]
        return
    yield None
    for name in names:
        try:
            verdict = check_function(exercise, name, namespace, seed)
        except BaseException as error:
            verdict = explain_exception(error, path)
        yield verdict


def run_worker() -> None:
    """Run the job that sys.argv[1] holds as JSON."""
    number, names, path, seed, timeout_seconds, report_path = json.loads(sys.argv[1])
    faulthandler.dump_traceback_later(timeout_seconds + ORPHAN_DELAY_SECONDS, exit=True)
    with open(report_path, "a", encoding="ascii") as file:
        for report in iterate_reports(EXERCISES[number], names, Path(path), seed):
            print(json.dumps(report), file=file, flush=True)
    os._exit(0)  # without waiting for threads that the answer left running
