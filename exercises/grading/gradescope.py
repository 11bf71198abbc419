"""Gradescope's two formats: the autograder's zip file, and the results.json that it writes."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from glassware.io.archive import create_zip
from glassware.io.files import write_text

from .catalogue import Exercise
from .handout import collect_handout_files
from .reports import format_note, format_status, list_details
from .results import StudentResults

SETUP_SCRIPT = """\
#!/bin/sh
# The image's own Python is too old, so this installs Python 3.14 from conda-forge.
set -e
apt-get update && apt-get install -y bzip2 curl
curl -fsSL https://micro.mamba.pm/api/micromamba/linux-64/latest |
    tar -xj -C /usr/local bin/micromamba
micromamba create -y -p /opt/python -c conda-forge python=3.14
"""
RUN_SCRIPT = """\
#!/bin/sh
/opt/python/bin/python3 /autograder/source/course/exercises gradescope {numbers} \\
    --seed "$(date +%s)" --seconds {timeout_seconds} \\
    --dir /autograder/submission --out /autograder/results/results.json
"""


def create_autograder(path: Path, exercises: Sequence[Exercise], timeout_seconds: int) -> None:
    """Write the zip file atomically: the two scripts, and a handout called `course`."""
    numbers = " ".join(str(exercise.number) for exercise in exercises)
    scripts = {
        "setup.sh": SETUP_SCRIPT.encode(),
        "run_autograder": RUN_SCRIPT.format(
            numbers=numbers, timeout_seconds=timeout_seconds
        ).encode(),
    }
    course = {f"course/{name}": content for name, content in collect_handout_files().items()}
    with TemporaryDirectory(prefix=".autograder", dir=path.parent) as temporary_directory:
        draft = Path(temporary_directory, "draft.zip")
        draft.write_bytes(create_zip(scripts | course, executable_names=scripts))
        draft.replace(path)


def write_results(path: Path, student: StudentResults) -> None:
    """Write one test of one point for each exercise, with partial credit."""
    tests = [
        {
            "name": f"{result.exercise.number}. {result.exercise.title}",
            "score": round(result.points, 2),
            "max_score": 1,
            "status": "passed" if result.status == "passed" else "failed",
            "output": "\n".join([format_status(result), *list_details(result)]),
            "visibility": "visible",
        }
        for result in student.results
    ]
    output = "\n".join([f"Seed {student.seed}", *map(format_note, student.unread)])
    write_text(path, json.dumps({"output": output, "tests": tests}, indent=2) + "\n")
