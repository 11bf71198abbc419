"""The three commands, from a file on disk to a report."""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from glassware.io.files import DATA_DIRECTORY, read_lines, write_text
from glassware.io.table import write_table
from glassware_cli.main import run_command_line

from .case import Case, Cases, generate_labelled_rows


def run_json_command(*arguments: Any) -> Any:
    with redirect_stdout(io.StringIO()) as out:
        run_command_line([*map(str, arguments), "--json", "--jobs", "1"], [])
    return json.loads(out.getvalue())["results"]


def write_labelled_table(directory: Path, n: int, d: int) -> Path:
    X, y = generate_labelled_rows(n, d)
    path = directory / "table.csv"
    write_table(
        path, [f"x{j}" for j in range(d)] + ["y"], [[*x, t] for x, t in zip(X, y, strict=True)]
    )
    return path


def create_table_cases(directory: Path, n: int, d: int) -> Cases:
    path = write_labelled_table(directory, n, d)
    yield Case(
        f"classify, {n} x {d}",
        lambda: (
            "logistic" in run_json_command("classify", path, "--label", "y")["models"]["better"]
        ),
        expected=True,
    )
    yield Case(
        f"embed, {n} x {d}",
        lambda: len(run_json_command("embed", path, "--ignore", "y")["map"]["sizes"]),
        expected=1,
    )


def write_benzene_frames(directory: Path, n: int) -> Path:
    path = directory / "frames.xyz"
    write_text(path, "".join(islice(read_lines(DATA_DIRECTORY / "benzene.xyz.gz"), 14 * n)))
    return path


def create_potential_case(directory: Path, n: int) -> Case:
    path = write_benzene_frames(directory, n)
    return Case(
        f"potential, {n} frames",
        lambda: run_json_command("potential", path)["held_out"]["errors"]["potential"][0],
        tolerance=0.1,
        expected=0.0,
    )


def create_command_cases() -> Cases:
    with TemporaryDirectory() as directory:
        for n, d in [(100, 5), (1000, 10)]:
            yield from create_table_cases(Path(directory), n, d)
        for n in (200, 2000):
            yield create_potential_case(Path(directory), n)


BENCHMARKS: dict[str, Callable[[], Cases]] = {"commands": create_command_cases}
