"""What many tests need: comparisons, seeded data, temporary files and the command line."""

import contextlib
import importlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
import warnings
from math import cos, pi, sin
from pathlib import Path
from unittest import mock

from demos.catalogue import EXPERIMENTS
from glassware.core.errors import InputError
from glassware_cli.main import run_command_line

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"


def import_or_skip(name):
    """Return an optional library, or skip the test."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


def flatten(value):
    if hasattr(value, "tolist"):
        value = value.tolist()
    return (
        [x for item in value for x in flatten(item)]
        if isinstance(value, (list, tuple))
        else [value]
    )


def generate_gaussian_rows(n, d, seed=0):
    rng = random.Random(seed)
    return [[rng.gauss(0, 1) for _ in range(d)] for _ in range(n)]


def generate_noisy_classes(n, d, seed=0, noise=0.5):
    rng, X = random.Random(seed + 1), generate_gaussian_rows(n, d, seed)
    return X, [int(x[0] - x[-1] / 2 + rng.gauss(0, noise) > 0.2) for x in X]


def generate_swiss_roll(n, seed):
    rng = random.Random(seed)
    turns = [1.5 * pi * (1 + 2 * rng.random()) for _ in range(n)]
    return [[t * cos(t), 21 * rng.random(), t * sin(t)] for t in turns], turns


def multiply_matrices(A, B):
    return [
        [sum(a * b for a, b in zip(row, column, strict=True)) for column in zip(*B, strict=False)]
        for row in A
    ]


def multiply_vector(A, v):
    return flatten(multiply_matrices(A, [[x] for x in v]))


def run_command(*arguments):
    """Run a demos command in this process alone, and return its status, output and errors."""
    out, err = io.StringIO(), io.StringIO()
    one_core = mock.patch("os.process_cpu_count", return_value=1)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), one_core:
        try:
            status = run_command_line([str(argument) for argument in arguments], EXPERIMENTS)
        except SystemExit as stop:
            status = stop.code
    return status, out.getvalue(), err.getvalue()


def run_json_command(*arguments):
    status, out, err = run_command(*arguments, "--json")
    assert status == 0, err
    return json.loads(out)["results"]


def run_python(*arguments, cwd=ROOT, **environment):
    """Run Python in another process."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, cwd=cwd, env={**os.environ, **environment})


class BaseTestCase(unittest.TestCase):
    def assert_close(self, a, b, tolerance=1e-9):
        a, b = flatten(a), flatten(b)
        self.assertEqual(len(a), len(b))
        self.assertTrue(a, "nothing to compare")
        for i, (x, y) in enumerate(zip(a, b, strict=True)):
            self.assertLessEqual(abs(x - y), tolerance, f"entry {i}: {x} and {y}")

    def assert_raises_input_error(self, pattern, function, *arguments, **options):
        with self.assertRaisesRegex(InputError, pattern):
            function(*arguments, **options)

    def get_temporary_path(self, name):
        """Return a path in a directory that lasts as long as the test."""
        if not hasattr(self, "directory"):
            temporary_directory = tempfile.TemporaryDirectory()
            self.addCleanup(temporary_directory.cleanup)
            self.directory = Path(temporary_directory.name)
        return self.directory / name

    def write_file(self, name, text, encoding="utf-8"):
        self.get_temporary_path(name).write_bytes(
            text if isinstance(text, bytes) else text.encode(encoding)
        )
        return self.get_temporary_path(name)
