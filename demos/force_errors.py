"""A potential's errors on DFT frames, for the experiments on ethanol and acetylacetone."""

from concurrent.futures import Executor
from statistics import fmean
from typing import TypedDict

from glassware.linalg import flatten_rows
from glassware.metrics import mae
from glassware.xyz import Frame, get_energies
from potential import Potential

MEV_PER_EV = 1000.0


class Errors(TypedDict):
    frames: int
    energy: float  # the MAE in meV
    force: float  # the MAE in meV/angstrom
    in_range: float  # the fraction of the frames


def flatten_forces(frames: list[Frame]) -> list[float]:
    """Return every force component of the frames."""
    return flatten_rows(flatten_rows(frame.forces or []) for frame in frames)


def measure_errors(
    model: Potential, frames: list[Frame], executor: Executor | None = None
) -> Errors:
    energies, novelties = model.assess_geometries(frames, executor)
    predicted_forces = flatten_rows(flatten_rows(model.forces(frame)) for frame in frames)
    return {
        "frames": len(frames),
        "energy": MEV_PER_EV * mae(get_energies(frames), energies),
        "force": MEV_PER_EV * mae(flatten_forces(frames), predicted_forces),
        "in_range": fmean(novelty <= 1.0 for novelty in novelties),
    }
