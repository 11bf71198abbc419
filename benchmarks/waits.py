"""How long whole commands take, and their peak memory. It needs Linux or macOS.

With --baseline, the same command lines run in another checkout too, one after the other.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from demos.catalogue import EXPERIMENTS
from glassware.io.files import DATA_DIRECTORY

from .case import convert_to_megabytes
from .commands import write_benzene_frames, write_labelled_table

type CommandBuilder = Callable[[Path], list[str]]  # it writes any input into the directory

ROOT = Path(__file__).resolve().parents[1]
ROW_FORMAT = "{:28}{:>9}{:>9}{:>7}{:>22}{:>7}{:>11}"
DATA_COMMANDS = {
    "regress-esol": "regress esol.csv --label log_solubility --smiles smiles",
    "regress-gaps": "regress matbench_gaps.csv --label gap_ev --formula formula",
    "potential-ethanol": "potential ethanol_train.xyz.gz",
}
TABLE_OPTIONS = {"classify": "--label", "regress": "--label", "embed": "--ignore"}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int  # of the largest process


def split_command(command: str, directory: Path) -> list[str]:
    return command.split()


def build_table_command(command: str, n: int, d: int, directory: Path) -> list[str]:
    return [command, str(write_labelled_table(directory, n, d)), TABLE_OPTIONS[command], "y"]


def build_potential_command(n: int, directory: Path) -> list[str]:
    return ["potential", str(write_benzene_frames(directory, n))]


def create_command_builders() -> dict[str, CommandBuilder]:
    commands = {"all": "all", **DATA_COMMANDS}
    for name in (experiment.name for experiment in EXPERIMENTS):
        commands |= {name: name, f"{name}-full": f"{name} --full"}
    builders: dict[str, CommandBuilder] = {
        name: partial(split_command, command) for name, command in commands.items()
    }
    for command in TABLE_OPTIONS:
        for n, d in [(100, 10), (1000, 10), (10_000, 10), (2500, 100)]:
            builders[f"{command}-{n}x{d}"] = partial(build_table_command, command, n, d)
    for n in (200, 2000, 10_000):
        builders[f"potential-{n}"] = partial(build_potential_command, n)
    return builders


def measure_command(checkout: Path, arguments: list[str]) -> Cost:
    """Run a checkout's command in the data directory. The CPU time includes its workers'."""
    command_line = [sys.executable, str(checkout.resolve() / "demos"), *arguments]
    start = time.perf_counter()
    process = subprocess.Popen(command_line, cwd=DATA_DIRECTORY, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command_line)
    return Cost(
        seconds=time.perf_counter() - start,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        megabytes=convert_to_megabytes(usage.ru_maxrss),
    )


def print_row(name: str, arguments: list[str], baseline: Path | None) -> None:
    cost, comparison = measure_command(ROOT, arguments), ["-"] * 3
    if baseline:
        other = measure_command(baseline, arguments)
        ratio = other.cpu_seconds / cost.cpu_seconds
        comparison = [f"{other.cpu_seconds:.1f}", str(other.megabytes), f"{ratio:.2f}"]
    cells = name, f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}", cost.megabytes, *comparison
    print(ROW_FORMAT.format(*cells), flush=True)


def main(arguments: list[str]) -> None:
    builders = create_command_builders()
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.waits", description=__doc__)
    parser.add_argument("names", nargs="+", choices=builders, metavar="NAME", help="%(choices)s")
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT")
    parser.add_argument("--jobs", metavar="N", help="passed to each command")
    options = parser.parse_args(arguments)
    job_options = ["--jobs", options.jobs] if options.jobs else []
    print(ROW_FORMAT.format("", "seconds", "CPU", "MB", "baseline's CPU", "MB", "CPU ratio"))
    for name in options.names:
        with TemporaryDirectory() as directory:
            print_row(name, builders[name](Path(directory)) + job_options, options.baseline)


if __name__ == "__main__":
    main(sys.argv[1:])
