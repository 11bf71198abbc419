"""The article's setting for benzene: a labelled source, and a target whose labels only score."""

from array import array
from concurrent.futures import Executor
from dataclasses import dataclass
from math import dist, exp

from fi_descriptors import FIDescriptors
from glassware.core.indexing import select_items
from glassware.core.parallel import map_items
from glassware.core.types import Matrix, Row, Vector
from glassware.learning.kernels import Kernel, choose_gamma, compute_gram_matrix, create_kernel
from glassware.learning.scaling import StandardScaler
from glassware.learning.splits import split_by_quantile
from glassware.xyz import Frame, get_energies
from krr import (
    SHIFTS,
    LabelledRows,
    PseudoLabelSelection,
    RegularizationPath,
    ridge_path,
    select_by_pseudo_labels,
    split_in_half,
)

SOURCE_FRACTION = 0.6
NEIGHBOUR_RANK = 10  # the distance to this neighbour measures the local density


def split_frames(frames: list[Frame]) -> tuple[list[Frame], list[Frame]]:
    """Return the source, which has the lowest energies, and the target."""
    source, target = split_by_quantile(get_energies(frames), SOURCE_FRACTION)
    return select_items(frames, source), select_items(frames, target)


@dataclass(frozen=True, kw_only=True)
class Domains:
    """Invariants, standardised on the source, and energies."""

    X: Matrix
    E: Vector
    X_target: Matrix
    E_target: Vector
    gamma: float  # by the median heuristic, on the source

    def create_rbf_kernel(self, gamma: float | None = None) -> Kernel:
        """Return exp(-gamma |x - z|^2), by default with the median heuristic's gamma."""
        return create_kernel("rbf", gamma or self.gamma)

    def _solve_half(self, task: tuple[LabelledRows, Row]) -> Matrix:
        half, shifts = task
        return ridge_path(self.create_rbf_kernel(), half.X, half.y, shifts).alphas

    def select_candidates(
        self, teacher_shifts: Row, seed: int, shifts: Row = SHIFTS, executor: Executor | None = None
    ) -> PseudoLabelSelection[RegularizationPath]:
        """Run the article's method, which does not centre the energies or read `E_target`.

        The two halves are solved beforehand, so that an executor can solve both at once.
        """
        D1, D2 = split_in_half(self.X, self.E, seed)
        tasks = [(D1, shifts), (D2, teacher_shifts)]
        solutions = map_items(self._solve_half, tasks, executor, "halves")

        def fit_path(X: Matrix, y: Vector, path_shifts: Row) -> RegularizationPath:
            alphas = solutions[tasks.index((LabelledRows(X, y), path_shifts))]
            return RegularizationPath(self.create_rbf_kernel(), X, alphas)

        return select_by_pseudo_labels(fit_path, D1, D2, self.X_target, shifts, teacher_shifts)


@dataclass(frozen=True, kw_only=True)
class TabulatedDomains(Domains):
    """Domains for many RBF fits. A row is [i], an index into a table of the frames' distances."""

    distances: list[array[float]]

    def create_rbf_kernel(self, gamma: float | None = None) -> Kernel:
        distances, factor = self.distances, -(gamma or self.gamma)
        return lambda x, z: exp(factor * distances[int(x[0])][int(z[0])] ** 2)


def tabulate_distances(domains: Domains) -> TabulatedDomains:
    """Return the same domains, with every distance computed once."""
    distances = compute_gram_matrix(dist, domains.X + domains.X_target)
    rows = [[float(i)] for i in range(len(distances))]
    return TabulatedDomains(
        X=rows[: len(domains.X)],
        E=domains.E,
        X_target=rows[len(domains.X) :],
        E_target=domains.E_target,
        gamma=domains.gamma,
        distances=[array("d", row) for row in distances],
    )


def compute_invariants(frames: list[Frame]) -> LabelledRows:
    """Return the invariants and the energy of each frame."""
    descriptors = FIDescriptors.for_molecule(frames[0].symbols, frames[0].positions)
    return LabelledRows(descriptors.transform(frames), get_energies(frames))


def _split_domains(data: LabelledRows, sort_keys: Row) -> Domains:
    source, target = split_by_quantile(sort_keys, SOURCE_FRACTION)
    Z = StandardScaler().fit(select_items(data.X, source)).transform(data.X)
    return Domains(
        X=select_items(Z, source),
        E=select_items(data.y, source),
        X_target=select_items(Z, target),
        E_target=select_items(data.y, target),
        gamma=choose_gamma("rbf", None, select_items(Z, source)),
    )


def split_by_energy(data: LabelledRows) -> Domains:
    """The source is the frames with the lowest energies."""
    return _split_domains(data, data.y)


def split_by_density(data: LabelledRows) -> Domains:
    """The source is the frames in the densest region."""
    distances = compute_gram_matrix(dist, StandardScaler().fit_transform(data.X))
    return _split_domains(data, [sorted(row)[NEIGHBOUR_RANK] for row in distances])
