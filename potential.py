"""Lesson 2 put together: geometries in, energies and forces out.

    frames -> one atom order, no duplicates -> bonds and symmetry -> no wrong labels -> a model

The model is a `ForceModel` if the frames have forces, and an `EnergyModel` if they have not.
"""

import warnings
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from math import dist, sqrt
from typing import Any, NamedTuple, Self

from energy_model import EnergyModel, build_descriptors_by_degree, fit_energy_model, sample_indices
from fi_descriptors import FIDescriptors
from force_model import POWERS, ForceModel
from glassware.core.errors import InputError, LimitError
from glassware.core.indexing import select_items
from glassware.core.types import Matrix, Vector
from glassware.core.validation import require_count
from glassware.geometry import Bond, find_bonds, validate_geometries, validate_geometry
from glassware.geometry.bonds import find_max_bond_lengths
from glassware.io.text import format_list
from glassware.labelled_frames import LabelledFrames, prepare_frames
from glassware.learning.estimator import Estimator
from glassware.learning.scaling import StandardScaler
from glassware.linalg import flatten_rows
from glassware.metrics import mae
from glassware.symmetry import Permutation, invert_permutation
from glassware.symmetry.matching import find_atom_order
from glassware.symmetry.variables import LENGTH_SCALE, count_internal_coordinates
from glassware.xyz import get_energies
from krr import NystromKRR
from pilot_models import ForceScreening, screen_energies, screen_forces

DEFAULT_MAX_EQUATIONS = 5000
EQUATION_LIMITS = (100, 20_000)  # of max_equations; the kernel matrix takes 8 n^2 bytes
FULL_BUDGET_PERMUTATIONS = 100  # a larger group gets fewer equations, for about the same time
MIN_FORCE_FRAMES, MAX_FORCE_FRAMES, MAX_ENERGY_FRAMES = 5, 500, 200  # in one ForceModel
SCREENED_IMAGES, MAX_SCREENED_REST = 15_000, 2000  # bounds on the unselected frames to check
SCORED_FRAMES = 100  # of those that a ForceModel was not fitted on
BOND_MARGIN = 0.15  # angstrom; a bond this much longer than in training has a novelty of 1
CANDIDATE_FRAMES = 500  # next_to_compute chooses among this many of the most novel


class FitWarning(UserWarning):
    """`Potential.fit` did not use every frame as it was given."""


class Assessment(NamedTuple):
    energies: Vector
    novelties: Vector


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingSet:
    """Frames that are ready for a fit. An index refers to the list that was given."""

    labelled: LabelledFrames
    usable_indices: list[int]  # distinct and checked; in random order if forces are used
    outlier_indices: list[int]
    force_screening: ForceScreening | None  # None if forces are not used
    notes: list[str]


def _exclude_indices(indices: list[int], excluded: list[int]) -> list[int]:
    excluded_set = set(excluded)
    return [i for i in indices if i not in excluded_set]


def _format_frames(indices: list[int]) -> str:
    numbers = format_list(i + 1 for i in indices)
    return f"frame {numbers}" if len(indices) == 1 else f"frames {numbers}"


def _list_notes(labelled: LabelledFrames, outliers: list[int], uses_forces: bool) -> list[str]:
    """Return a sentence for each way in which frames are not used as they were given."""
    without_forces = [i for i in labelled.distinct_indices if labelled.frames[i].forces is None]
    findings = [
        ("Left out, as copies of other frames", labelled.duplicate_indices),
        ("Like atoms are reordered to match the other frames in", labelled.reordered_indices),
        ("Left out, for labels that the other frames contradict", outliers),
        ("Only the energy is used, for lack of forces, in", without_forces if uses_forces else []),
    ]
    notes = [f"{text}: {_format_frames(i)} (counted from 1)." for text, i in findings if i]
    if not uses_forces and (force_count := len(labelled.distinct_indices) - len(without_forces)):
        notes.append(
            f"Only energies are used, because the forces of {force_count} frames hold fewer "
            f"values than the energies of the {len(without_forces)} frames without forces."
        )
    return notes


def _count_allowed_equations(max_equations: int, permutation_count: int) -> int:
    """Return the budget n for a group G. The kernel matrix takes a time proportional to n^2 |G|."""
    return round(max_equations / sqrt(max(1.0, permutation_count / FULL_BUDGET_PERMUTATIONS)))


def _select_frames(labelled: LabelledFrames, indices: list[int], max_equations: int) -> list[int]:
    """Return the first indices that fit the budget. Frames without forces get a tenth of it."""
    budget = _count_allowed_equations(max_equations, labelled.permutation_count)
    without_forces = [i for i in indices if labelled.frames[i].forces is None]
    with_forces = [i for i in indices if labelled.frames[i].forces is not None]
    without_forces = without_forces[: min(MAX_ENERGY_FRAMES, budget // 10)]
    equations_per_frame = 1 + count_internal_coordinates(len(labelled.symbols))
    frame_count = (budget - len(without_forces)) // equations_per_frame
    return with_forces[: min(max(frame_count, MIN_FORCE_FRAMES), MAX_FORCE_FRAMES)] + without_forces


def _sample_frames_to_screen(labelled: LabelledFrames, max_equations: int, seed: int) -> list[int]:
    """Return a random selection within the budget, then as many others as a pilot can check."""
    indices = labelled.distinct_indices
    indices = select_items(indices, sample_indices(len(indices), len(indices), seed))
    selected = _select_frames(labelled, indices, max_equations)
    rest_count = min(SCREENED_IMAGES // labelled.permutation_count, MAX_SCREENED_REST)
    return selected + _exclude_indices(indices, selected)[: max(rest_count, 2 * len(selected))]


class Potential(Estimator):
    """A potential-energy surface of one molecule, in eV and angstrom.

    `max_equations` bounds a fit on forces, in which a frame is 3N - 5 equations. `n_centres`
    bounds a fit on energies alone. With `symmetry="elements"`, any two atoms of one element may be
    exchanged, and with "bonds" only those that the bonds make equivalent.
    """

    saved_fields = {
        "variable_": str,
        "degree_": int,
        "width_": float,
        "shift_": float,
        "lam_": float,
        "descriptors_": FIDescriptors | None,
        "scaler_": StandardScaler | None,
        "model_": NystromKRR | ForceModel,
        "max_variance_": float | None,
        "bonds_": list[Bond],
        "reference_bonds_": list[Bond],
        "max_bond_lengths_": Vector,
        "training_indices_": list[int],
        "holdout_indices_": list[int],
        "holdout_energy_mae_": float | None,
        "holdout_force_mae_": float | None,
        "notes_": list[str],
    }
    version_1_defaults = {
        "max_equations": DEFAULT_MAX_EQUATIONS,
        "symmetry": "bonds",
        "max_variance_": None,
        "bonds_": [],
        "reference_bonds_": [],
        "max_bond_lengths_": [],
        "training_indices_": [],
        "holdout_indices_": [],
        "holdout_energy_mae_": None,
        "holdout_force_mae_": None,
        "notes_": [],
    }

    def __init__(
        self,
        n_centres: int = 400,
        seed: int = 0,
        max_equations: int = DEFAULT_MAX_EQUATIONS,
        symmetry: str = "bonds",
    ) -> None:
        self.n_centres = n_centres
        self.seed = seed
        self.max_equations = max_equations
        self.symmetry = symmetry

    def fit(self, frames: Any, unlabelled: Any = None, executor: Executor | None = None) -> Self:
        """Learn from frames with energies, and from their forces if they have them.

        Without forces, lambda is chosen for the `unlabelled` geometries, if given. With forces,
        the `executor` computes the kernel matrix. Each of `notes_` is also issued as a FitWarning.
        """
        self.fit_training_set(self.prepare_training_set(frames), unlabelled, executor)
        for note in self.notes_:
            warnings.warn(note, FitWarning, stacklevel=2)
        return self

    def prepare_training_set(self, frames: Any, check_energies: bool = True) -> TrainingSet:
        """Check the parameters, the frames and their labels. The model is not changed.

        Forces are used if their components outnumber the energies of the frames that lack them.
        Without forces, `check_energies=False` skips the search for wrong labels.
        """
        require_count("n_centres", self.n_centres)
        require_count("max_equations", self.max_equations, EQUATION_LIMITS[0])
        if self.max_equations > EQUATION_LIMITS[1]:
            raise LimitError(
                f"max_equations is {self.max_equations}; give {EQUATION_LIMITS[1]} or fewer"
            )
        labelled = prepare_frames(frames, self.symmetry)
        indices, bonds, screening = labelled.distinct_indices, labelled.symmetry_bonds, None
        force_count = sum(labelled.frames[i].forces is not None for i in indices)
        component_count = force_count * count_internal_coordinates(len(labelled.symbols))
        if component_count >= len(indices) - force_count:
            indices = _sample_frames_to_screen(labelled, self.max_equations, self.seed)
            screening = screen_forces(select_items(labelled.frames, indices), bonds)
            outliers = screening.outlier_indices
        elif check_energies:
            outliers = screen_energies(select_items(labelled.frames, indices), bonds, self.seed)
        else:
            outliers = []
        outliers = sorted(select_items(indices, outliers))
        return TrainingSet(
            labelled=labelled,
            usable_indices=_exclude_indices(indices, outliers),
            outlier_indices=outliers,
            force_screening=screening,
            notes=_list_notes(labelled, outliers, screening is not None),
        )

    def fit_training_set(
        self, training_set: TrainingSet, unlabelled: Any = None, executor: Executor | None = None
    ) -> Self:
        """Fit frames that `prepare_training_set` has checked."""
        labelled = training_set.labelled
        unlabelled = [] if unlabelled is None else unlabelled
        targets = validate_geometries(unlabelled, labelled.symbols, "unlabelled")
        self._clear_fitted_state()
        vars(self).pop("_surface", None)
        self.bonds_, self.reference_bonds_ = labelled.symmetry_bonds, labelled.reference_bonds
        self.notes_ = list(training_set.notes)
        self.holdout_indices_: list[int] = []
        self.holdout_energy_mae_: float | None = None
        self.holdout_force_mae_: float | None = None
        if training_set.force_screening is None:
            self._fit_energies(training_set, targets)
        else:
            self._fit_forces(training_set, training_set.force_screening, executor)
        geometries = [labelled.frames[i].positions for i in self.training_indices_]
        self.max_bond_lengths_ = find_max_bond_lengths(labelled.symbols, self.bonds_, geometries)
        if training_set.force_screening is not None:
            self._score_unselected_frames(training_set, executor)
        return self._record_input_schema(None, self.model_.X_)

    def _fit_energies(self, training_set: TrainingSet, targets: list[Matrix]) -> None:
        symbols, self.training_indices_ = training_set.labelled.symbols, training_set.usable_indices
        frames = select_items(training_set.labelled.frames, self.training_indices_)
        model, chosen = fit_energy_model(
            build_descriptors_by_degree(symbols, self.bonds_),
            [frame.positions for frame in frames],
            get_energies(frames),
            targets=[select_items(r, self._find_order(symbols, r)) for r in targets],
            n_centres=self.n_centres,
            seed=self.seed,
        )
        self.variable_, self.degree_, self.width_ = chosen.variable, chosen.degree, chosen.width
        self.shift_, self.lam_ = model.shift, model.regressor.lam
        self.descriptors_: FIDescriptors | None = model.descriptors
        self.scaler_: StandardScaler | None = model.scaler
        self.model_: NystromKRR | ForceModel = model.regressor
        self.max_variance_: float | None = model.max_variance
        self._surface = model  # it has its centres' factorisation in a cache

    def _fit_forces(
        self, training_set: TrainingSet, screening: ForceScreening, executor: Executor | None
    ) -> None:
        labelled = training_set.labelled
        selected = _select_frames(labelled, training_set.usable_indices, self.max_equations)
        self.training_indices_ = sorted(selected)
        self.model_ = ForceModel(screening.variables, screening.shift, screening.tolerance)
        self.model_.fit(select_items(labelled.frames, selected), executor)
        self.variable_, self.degree_, self.width_ = "internal", max(POWERS), LENGTH_SCALE
        self.shift_, self.lam_ = screening.shift, screening.shift / len(selected)
        self.descriptors_ = self.scaler_ = self.max_variance_ = None

    def _score_unselected_frames(
        self, training_set: TrainingSet, executor: Executor | None
    ) -> None:
        """Measure the errors on a random sample of the frames that the budget left out."""
        labelled, selected = training_set.labelled, self.training_indices_
        offered_count = len(labelled.distinct_indices) - len(training_set.outlier_indices)
        if len(selected) == offered_count:
            return
        note = (
            f"max_equations={self.max_equations} allows {len(selected)} of {offered_count} frames"
        )
        rest = _exclude_indices(training_set.usable_indices, selected)
        self.holdout_indices_ = sorted(rest[: min(SCORED_FRAMES, 2 * len(selected))])
        if frames := select_items(labelled.frames, self.holdout_indices_):
            energies = self._assess_prepared([f.positions for f in frames], executor).energies
            self.holdout_energy_mae_ = mae(get_energies(frames), energies)
            note += f", chosen at random. On {len(frames)} others, the mean absolute error is "
            note += f"{self.holdout_energy_mae_:.3g} eV"
        if frames := [frame for frame in frames if frame.forces is not None]:
            self.holdout_force_mae_ = mae(
                flatten_rows(force for frame in frames for force in frame.forces or []),
                flatten_rows(f for r in frames for f in self._surface.compute_forces(r.positions)),
            )
            note += f" and {self.holdout_force_mae_:.3g} eV/angstrom"
        self.notes_.append(note + ".")

    @cached_property
    def _surface(self) -> EnergyModel | ForceModel:
        if isinstance(self.model_, ForceModel):
            return self.model_
        if self.descriptors_ is None or self.scaler_ is None:
            raise InputError("this saved Potential lacks descriptors_ or scaler_; fit it again")
        return EnergyModel(
            descriptors=self.descriptors_,
            scaler=self.scaler_,
            regressor=self.model_,
            shift=self.shift_,
            max_variance=self.max_variance_,
        )

    @property
    def symbols(self) -> list[str]:
        """The element of each atom, in the order that a geometry must have."""
        self._require_fitted()
        return self._surface.symbols

    def choices(self) -> dict[str, Any]:
        """Return what `fit` chose."""
        self._require_fitted()
        return {name: vars(self)[name + "_"] for name in ("variable", "degree", "width", "lam")}

    def _find_order(self, symbols: list[str], positions: Matrix) -> Permutation:
        """Return the order of the atoms in which a geometry has the training frames' bonds."""
        bonds = find_bonds(symbols, positions)
        return find_atom_order(symbols, bonds, self.reference_bonds_, self.bonds_)

    def _prepare_geometries(self, geometries: Any) -> list[Matrix]:
        symbols = self.symbols
        checked = validate_geometries(geometries, symbols)
        return [select_items(r, self._find_order(symbols, r)) for r in checked]

    def energies(self, geometries: Any) -> Vector:
        """Return the energy of each geometry, on the training frames' own zero."""
        prepared = self._prepare_geometries(geometries)
        return self._surface.compute_energies(prepared)

    def energy(self, positions: Any) -> float:
        """Return the energy of one geometry."""
        return self.energies([validate_geometry(positions, self.symbols, "positions")])[0]

    def forces(self, positions: Any) -> Matrix:
        """Return -dE/dr for each atom, in eV per angstrom."""
        r = validate_geometry(positions, self.symbols, "positions")
        order = self._find_order(self.symbols, r)
        forces = self._surface.compute_forces(select_items(r, order))
        return [list(forces[k]) for k in invert_permutation(order)]

    def assess_geometries(self, geometries: Any, executor: Executor | None = None) -> Assessment:
        """Return the energies and the novelties, which share most of their work."""
        return self._assess_prepared(self._prepare_geometries(geometries), executor)

    def novelties(self, geometries: Any) -> Vector:
        """Return how far each geometry is from the training frames.

        Above 1, a geometry is outside the training range, and its energy is unreliable.
        """
        return self.assess_geometries(geometries).novelties

    def _assess_prepared(self, geometries: list[Matrix], executor: Executor | None) -> Assessment:
        """Raise the model's novelties for a bond that is longer than any like it in training.

        An inverse distance hardly changes as a bond breaks, so the model's own measure levels off.
        """
        pairs = self._surface.assess_geometries(geometries, executor)
        energies, novelties = [energy for energy, _ in pairs], [novelty for _, novelty in pairs]
        for (i, j), max_length in zip(self.bonds_, self.max_bond_lengths_, strict=True):
            for k, r in enumerate(geometries):
                novelties[k] = max(novelties[k], (dist(r[i], r[j]) - max_length) / BOND_MARGIN)
        return Assessment(energies, novelties)

    def in_range(self, positions: Any) -> bool:
        """Return whether a geometry is inside the range that the training frames cover."""
        return self.novelties([validate_geometry(positions, self.symbols, "positions")])[0] <= 1.0

    def next_to_compute(self, geometries: Any, count: int = 10) -> list[int]:
        """Return the indices of the geometries whose labels would add the most information."""
        require_count("count", count)
        prepared = self._prepare_geometries(geometries)
        novelties = self._assess_prepared(prepared, None).novelties
        ranking = sorted(range(len(prepared)), key=lambda i: -novelties[i])
        candidates = ranking[: CANDIDATE_FRAMES + count]
        chosen = self._surface.select_informative(select_items(prepared, candidates), count)
        return select_items(candidates, chosen)
