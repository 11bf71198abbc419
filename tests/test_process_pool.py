"""When worker processes start, and that they change no result, warning or error."""

import contextlib
import dataclasses
import io
import operator
import os
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from support import BaseTestCase

from demos import invariants, xor_and_kernels
from glassware.chemistry.formulas import parse_formula
from glassware_cli import process_pool
from glassware_cli.main import run_command_line
from glassware_cli.process_pool import open_process_pool


class TestProcessPool(BaseTestCase):
    def test_workers_start_only_after_the_delay(self):
        with (
            mock.patch("os.process_cpu_count", return_value=2),
            mock.patch.object(process_pool, "time") as clock,
        ):
            clock.monotonic.return_value = 0.0
            with open_process_pool(None) as executor:
                process_ids = executor.map(operator.call, [os.getpid] * 4)
                self.assertEqual(next(process_ids), os.getpid())
                self.assertIsNone(executor.pool)
                clock.monotonic.return_value = process_pool.START_DELAY_SECONDS
                self.assertEqual([i != os.getpid() for i in process_ids], [True] * 3)

    def test_workers_start_during_a_call_that_outlasts_the_delay(self):
        """The first call can end only after the second has run."""
        with TemporaryDirectory() as directory, mock.patch("os.process_cpu_count", return_value=2):
            path = Path(directory, "done")

            def wait_for_file():
                deadline = time.monotonic() + 60
                while not path.exists() and time.monotonic() < deadline:
                    time.sleep(0.01)
                return path.exists()

            with open_process_pool(None) as executor:
                results = list(executor.map(operator.call, [wait_for_file, path.touch]))
            self.assertEqual(results, [True, None])

    def test_the_default_job_count(self):
        for core_count, expected in [(None, None), (1, None), (3, 3), (64, 8)]:
            patch = mock.patch("os.process_cpu_count", return_value=core_count)
            with patch, open_process_pool(None) as executor:
                self.assertEqual(executor and executor.job_count, expected)

    def test_warnings_and_errors_reach_the_parent(self):
        with open_process_pool(2) as executor:
            with warnings.catch_warnings(record=True, action="always") as records:
                list(executor.map(warnings.warn, ["first", "second"]))
            self.assertEqual([str(record.message) for record in records], ["first", "second"])
            self.assert_raises_input_error("Xx", list, executor.map(parse_formula, ["H2O", "Xx"]))

    def test_experiments_in_parallel_print_the_same_text(self):
        experiments = [xor_and_kernels.EXPERIMENT, invariants.EXPERIMENT]
        experiments.append(dataclasses.replace(invariants.EXPERIMENT, name="again"))
        outputs = []
        for job_count in ("1", "2"):
            with contextlib.redirect_stdout(io.StringIO()) as output:
                self.assertEqual(run_command_line(["--jobs", job_count], experiments), 0)
            outputs.append(output.getvalue())
        self.assertIn("# again:", outputs[0])
        self.assertEqual(*outputs)
