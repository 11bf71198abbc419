"""Checking each answer in a subprocess, so that one crash or timeout cannot stop the rest.

This is no sandbox. The answer runs with the rights of whoever checks it.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from exercises.library_calls import ROOT

from .catalogue import Exercise
from .verdict import Verdict, Verdicts, explain_timeout

_WORKER_CODE = "from exercises.grading.worker import run_worker; run_worker()"


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    """End a process and, where the system has process groups, those that it started."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _run_with_timeout(job: str, directory: Path, timeout_seconds: int) -> bool:
    """Run a worker, and return whether it exited before the timeout."""
    search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    # With UTF-8, no print in an answer can fail to encode.
    environment = {**os.environ, "PYTHONPATH": search_path, "PYTHONIOENCODING": "utf-8"}
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _WORKER_CODE, job],
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        process.wait(timeout_seconds)
    except subprocess.TimeoutExpired:
        return False
    finally:
        _kill_process_group(process)
    return True


def _read_reports(path: Path) -> list[list[str] | None]:
    """Return the reports that a worker completed before it ended."""
    reports = []
    with suppress(ValueError, OSError):
        for line in path.read_text("ascii").splitlines():
            reports.append(json.loads(line))
    return reports


def check_in_subprocess(
    exercise: Exercise, path: Path, seed: str, timeout_seconds: int
) -> Verdicts:
    """Check each function of a file. It passes only if a worker reports that it did.

    If a function ends its worker or times out, a new worker checks the functions after it.
    """
    path = path.absolute()
    verdicts: Verdicts = {}
    while names := [name for name in exercise.functions if name not in verdicts]:
        with TemporaryDirectory() as temporary_directory:
            report_path = Path(temporary_directory, "reports.jsonl")
            job = [exercise.number, names, str(path), seed, timeout_seconds, str(report_path)]
            if _run_with_timeout(json.dumps(job), path.parent, timeout_seconds):
                failure = Verdict("crashed", f"{path.name} ended Python before the check was done.")
            else:
                failure = explain_timeout(timeout_seconds)
            reports = _read_reports(report_path)
        if not reports:  # the file did not load, so no other function can be checked either
            return verdicts | dict.fromkeys(names, failure)
        completed = [Verdict(*report) for report in reports if report]
        verdicts.update(zip(names, [*completed, failure], strict=False))
    return verdicts
