"""`figures`: draw the experiments' figures, or those of a saved --json result.

glassware_plots is imported only here and on demand, because it needs matplotlib.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from glassware.core.errors import InputError
from glassware.core.experiment import Experiment, RunSettings
from glassware.core.progress import report_task
from glassware.io.files import ENCODING
from glassware_cli.process_pool import open_process_pool

SUMMARY = "draw the figures as PNG and SVG; this needs matplotlib"
EXAMPLE = "spiral fig07_chem_boundary result.json --out figures"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="an experiment, one figure, or a file saved from --json; default: every figure",
    )
    parser.add_argument(
        "--out", type=Path, default="figures", metavar="DIR", help="default figures"
    )
    parser.add_argument("--encoding", default=ENCODING, help="of a saved file; default UTF-8")


def _compute_results(
    experiments: Sequence[Experiment], settings: RunSettings, name: str
) -> dict[str, object]:
    """Return the data of the experiment called `name`. A schematic has no experiment or data."""
    for experiment in experiments:
        if experiment.name == name:
            with report_task(name):
                return {s.key: s.data for s in experiment.compute_sections(settings)}
    return {}


def draw_figures(options: Namespace, experiments: Sequence[Experiment]) -> None:
    """Write the figures that `options.names` select."""
    if not find_spec("matplotlib"):
        raise InputError(f'figures need matplotlib: "{sys.executable}" -m pip install matplotlib')
    from glassware_plots.rendering import render_figures

    with open_process_pool(job_count=None) as executor:
        compute_results = partial(_compute_results, experiments, RunSettings(executor=executor))
        for path in render_figures(options.names, compute_results, options.out, options.encoding):
            print(path, flush=True)
