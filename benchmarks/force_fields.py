"""`Potential` beside sGDML on the same DFT frames: force error, CPU time and peak memory.

Each fit has its own process and one thread. docs/performance.md says how to install sGDML.
"""

import json
import os
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from glassware.chemistry.elements import load_periodic_table
from glassware.core.errors import InputError
from glassware.core.types import Matrix, Vector
from glassware.dft_data import load_acetylacetone, load_ethanol
from glassware.linalg import flatten_rows
from glassware.metrics import mae
from glassware.xyz import Frame
from potential import Potential

from .case import convert_to_megabytes

DATA_SETS = {
    "ethanol": (load_ethanol, "train", ["test"]),
    "acetylacetone": (load_acetylacetone, "train_300k", ["test_300k", "test_600k"]),
}
SIGMAS, LARGE_FIT_SIGMA, MAX_TUNED_FRAMES = (10, 20, 40), 20, 200
ROW_FORMAT = "{:15}{:>7}  {:20}{:>26}{:>13}{:>9}"
SINGLE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class FitResult(TypedDict):
    seconds: float
    peak_memory: int  # ru_maxrss
    forces: Matrix  # every predicted component, for each test set


def fit_potential(train: list[Frame], tests: list[list[Frame]]) -> FitResult:
    resource = import_module("resource")  # Windows lacks it, and can still run other benchmarks
    start = time.process_time()
    model = Potential().fit(train)
    return {
        "seconds": time.process_time() - start,
        "peak_memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        "forces": [flatten_rows(flatten_rows(model.forces(f)) for f in test) for test in tests],
    }


def fit_sgdml(python: str, train: list[Frame], tests: list[list[Frame]], sigma: int) -> FitResult:
    job = {
        "z": [load_periodic_table()[symbol].number for symbol in train[0].symbols],
        "R": [frame.positions for frame in train],
        "E": [frame.energy for frame in train],
        "F": [frame.forces for frame in train],
        "tests": [[frame.positions for frame in test] for test in tests],
        "sigma": sigma,
    }
    with TemporaryDirectory() as directory:
        path = Path(directory) / "result.json"
        try:
            subprocess.run(
                [python, Path(__file__).with_name("sgdml_worker.py"), path],
                input=json.dumps(job).encode(),
                stdout=subprocess.DEVNULL,
                env=os.environ | SINGLE_THREAD,
                check=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise InputError(f"{python} cannot run sGDML 1.0.3: {error}") from None
        result: FitResult = json.loads(path.read_text("utf-8"))
    return result


def compute_errors(tests: list[list[Frame]], result: FitResult) -> Vector:
    """Return the force MAE on each test set, in meV/angstrom."""
    return [
        1000.0 * mae(flatten_rows(flatten_rows(frame.forces or []) for frame in test), predicted)
        for test, predicted in zip(tests, result["forces"], strict=True)
    ]


def print_row(
    name: str, frame_count: int, tests: list[list[Frame]], method: str, result: FitResult
) -> None:
    errors = ", ".join(f"{error:.1f}" for error in compute_errors(tests, result))
    megabytes = convert_to_megabytes(result["peak_memory"])
    cells = name, frame_count, method, errors, f"{result['seconds']:.1f}", megabytes
    print(ROW_FORMAT.format(*cells), flush=True)


def compare_with_sgdml(python: str, frame_count: int) -> int:
    """Print both methods' rows. sGDML gets its best length scale, judged on the test frames."""
    print(ROW_FORMAT.format("", "frames", "", "force MAE/(meV/angstrom)", "CPU seconds", "MB"))
    for name, (load_frames, training_subset, test_subsets) in DATA_SETS.items():
        train = load_frames(training_subset, frame_count)
        tests = [load_frames(subset) for subset in test_subsets]
        print_result = partial(print_row, name, len(train), tests)
        sigmas = SIGMAS if len(train) <= MAX_TUNED_FRAMES else (LARGE_FIT_SIGMA,)
        results = {sigma: fit_sgdml(python, train, tests, sigma) for sigma in sigmas}
        _, sigma = min((compute_errors(tests, result), s) for s, result in results.items())
        print_result(f"sGDML, sigma {sigma}", results[sigma])
        with ProcessPoolExecutor(1) as executor:
            print_result("glassware", executor.submit(fit_potential, train, tests).result())
    return 0
