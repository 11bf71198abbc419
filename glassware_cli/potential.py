"""`potential`: fit a user's own geometries, and say how far the fit can be trusted."""

import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NotRequired, TypedDict

from glassware.core.errors import InputError
from glassware.core.experiment import RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.validation import create_random_generator
from glassware.geometry import count_fragments, find_bonds
from glassware.geometry.duplicates import find_duplicates
from glassware.io.files import validate_output_paths
from glassware.io.table import write_table
from glassware.io.text import format_first_rows, format_list, format_section
from glassware.labelled_frames import SYMMETRIES
from glassware.learning.estimator import clone
from glassware.learning.splits import split_by_quantile
from glassware.metrics import compute_deviation
from glassware.symmetry.matching import count_element_permutations
from glassware.symmetry.variables import count_internal_coordinates
from glassware.xyz import Frame, get_energies
from glassware_cli.options import FileCommand, create_integer_parser, reject_fitting_options
from potential import DEFAULT_MAX_EQUATIONS, EQUATION_LIMITS, Potential, TrainingSet

from .potential_scores import (
    FileTest,
    HoldoutTask,
    HoldoutTest,
    format_file_test,
    format_holdout_test,
    run_holdout_test,
    score_frames,
)
from .trajectory import read_frames

MIN_FRAMES = 15
TEST_FRAMES = 1500  # the two tests use a sample of this size
FORCE_TEST_FRAMES = 100  # and score at most this many, if the model is fitted on forces
TRAINING_FRACTION = 0.8
REDUCED_BUDGET_FRACTION, MIN_REDUCED_BUDGET = 0.25, 600  # of the equations, for a quick test

TEST_TITLES = {
    "held_out": "Fitted on {} random frames, and tested on {} others",
    "extrapolation": "Fitted on {} of the lowest frames, and tested on {} of the highest",
}


class EnergyRange(TypedDict):
    lowest: float
    range: float
    deviation: float


class MoleculeDescription(TypedDict):
    formula: str
    frames: int
    frames_with_forces: int
    bonds: dict[str, int]
    fragments: int
    permutations: int
    element_permutations: int
    energies: EnergyRange
    duplicates: list[int]  # frame numbers, counted from 1
    reordered: list[int]
    outliers: list[int]
    notes: list[str]


class FitDescription(TypedDict):
    frames: int
    holdout_frames: int
    energy_mae: float | None
    force_mae: float | None
    notes: list[str]


class Predictions(TypedDict):
    header: list[str]
    rows: list[tuple[int, float, float, str]]
    next: NotRequired[list[int]]


def describe_molecule(training_set: TrainingSet) -> MoleculeDescription:
    labelled, outliers = training_set.labelled, set(training_set.outlier_indices)
    symbols, bonds = labelled.symbols, labelled.trajectory_bonds
    E = get_energies([labelled.frames[i] for i in labelled.distinct_indices if i not in outliers])
    bond_counts = Counter("-".join(sorted(select_items(symbols, ends))) for ends in bonds)
    return {
        "formula": "".join(f"{s}{n}" if n > 1 else s for s, n in sorted(Counter(symbols).items())),
        "frames": len(labelled.frames),
        "frames_with_forces": sum(frame.forces is not None for frame in labelled.frames),
        "bonds": dict(sorted(bond_counts.items())),
        "fragments": count_fragments(len(symbols), bonds),
        "permutations": labelled.permutation_count,
        "element_permutations": count_element_permutations(symbols),
        "energies": {"lowest": min(E), "range": max(E) - min(E), "deviation": compute_deviation(E)},
        "duplicates": [i + 1 for i in labelled.duplicate_indices],
        "reordered": [i + 1 for i in labelled.reordered_indices],
        "outliers": [i + 1 for i in training_set.outlier_indices],
        "notes": training_set.notes,
    }


def format_molecule(data: MoleculeDescription) -> str:
    E, bonds = data["energies"], format_list(f"{n} {kind}" for kind, n in data["bonds"].items())
    may_react = data["fragments"] > 1 and data["permutations"] < data["element_permutations"]
    advice = (
        f"The atoms form {data['fragments']} fragments. If they can exchange atoms, give "
        f"--symmetry elements, which uses all {data['element_permutations']} permutations."
    )
    return format_section(
        f"{data['frames']} frames of {data['formula']}, {data['frames_with_forces']} with forces",
        f"Bonds in a tenth of the frames or more: {bonds}. Permutations of the atoms: "
        f"{data['permutations']}. The energies start at {E['lowest']:.4f} eV and span "
        f"{E['range']:.4g} eV, with a deviation of {E['deviation']:.4g} eV.",
        advice if may_react else "",
        *data["notes"],
    )


def describe_fit(model: Potential, training_set: TrainingSet) -> FitDescription:
    return {
        "frames": len(model.training_indices_),
        "holdout_frames": len(model.holdout_indices_),
        "energy_mae": model.holdout_energy_mae_,
        "force_mae": model.holdout_force_mae_,
        "notes": [note for note in model.notes_ if note not in training_set.notes],
    }


def format_fit(data: FitDescription) -> str:
    sentence = f"The model that predicts and is saved is fitted on {data['frames']} frames."
    return format_section("The final fit", " ".join([sentence, *data["notes"]]))


def predict_frames(model: Potential, frames: list[Frame], executor: Executor | None) -> Predictions:
    values = zip(*model.assess_geometries(frames, executor), strict=True)
    rows = [(i, E, u, "yes" if u <= 1.0 else "no") for i, (E, u) in enumerate(values, 1)]
    return {"header": ["frame", "energy_ev", "novelty", "in range"], "rows": rows}


def format_predictions(data: Predictions) -> str:
    rows = [[i, f"{E:.4f}", u, inside] for i, E, u, inside in data["rows"]]
    return format_section(
        "Predictions",
        format_first_rows(data["header"], rows),
        f"Outside the training range, where an energy is a guess: "
        f"{sum(row[-1] == 'no' for row in rows)} of {len(rows)} frames. The frames to compute "
        f"next, counted from 1: {format_list(data['next'])}.",
    )


def _predict_and_select(
    model: Potential, frames: list[Frame], out: str | None, executor: Executor | None
) -> Predictions:
    result = predict_frames(model, frames, executor)
    if out:
        write_table(out, result["header"], result["rows"])
    return {**result, "next": [i + 1 for i in model.next_to_compute(frames)]}


def _prepare_training_set(model: Potential, frames: list[Frame], path: str) -> TrainingSet:
    message = f"give {MIN_FRAMES} frames or more, with different geometries and energies"
    try:
        if len(frames) < MIN_FRAMES or len(set(get_energies(frames))) == 1:
            raise InputError(message)
        training_set = model.prepare_training_set(frames)
        if len(training_set.usable_indices) < MIN_FRAMES:
            raise InputError(" ".join([f"{message}.", *training_set.notes]))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return training_set


def _create_holdout_tasks(
    model: Potential, training_set: TrainingSet, has_final_fit: bool
) -> list[HoldoutTask]:
    """Return the random test and the extrapolation test. The report has one fit of full size."""
    frames = select_items(training_set.labelled.frames, training_set.usable_indices)
    sample = create_random_generator(model.seed).sample(frames, min(len(frames), TEST_FRAMES))
    test_count = FORCE_TEST_FRAMES if training_set.force_screening else TEST_FRAMES
    equation_count = len(frames) * (1 + count_internal_coordinates(len(frames[0].symbols)))
    reduced_budget = round(REDUCED_BUDGET_FRACTION * min(model.max_equations, equation_count))
    reduced_budget = min(model.max_equations, max(reduced_budget, MIN_REDUCED_BUDGET))
    tasks = []
    for key, budget in [
        (range(len(sample)), reduced_budget if has_final_fit else model.max_equations),
        (get_energies(sample), reduced_budget),
    ]:
        train, test = (select_items(sample, i) for i in split_by_quantile(key, TRAINING_FRACTION))
        test_model = clone(model).set_params(max_equations=budget)
        tasks.append(HoldoutTask(test_model, train, test[:test_count]))
    return tasks


def _score_test_file(
    model: Potential, training_set: TrainingSet, test: list[Frame], executor: Executor | None
) -> FileTest:
    """Score the test frames that are not copies of the frames that the model was fitted on."""
    train = select_items(training_set.labelled.frames, model.training_indices_)
    frames = train + test
    originals = find_duplicates(model.symbols, [f.positions for f in frames], get_energies(frames))
    copies = {i - len(train) for i, original in originals.items() if original < len(train) <= i}
    new_frames = [frame for i, frame in enumerate(test) if i not in copies]
    return score_frames(model, new_frames, executor, len(copies))


def _create_model(options: Namespace, settings: RunSettings, frame: Frame) -> Potential:
    """Return the unfitted model. Unbonded atoms in a stated length unit are a real cluster."""
    is_cluster = options.length_unit and not find_bonds(frame.symbols, frame.positions)
    return Potential(
        seed=settings.seed,
        max_equations=options.max_equations or DEFAULT_MAX_EQUATIONS,
        symmetry=options.symmetry or ("elements" if is_cluster else "bonds"),
    )


def _fit_and_report(options: Namespace, settings: RunSettings) -> Iterator[Section]:
    read_file = partial(read_frames, options=options, length_unit=options.length_unit)
    frames = read_file(options.file, labelled=True)
    symbols = frames[0].symbols
    unlabelled = options.unlabelled and read_file(options.unlabelled, symbols=symbols)
    test = options.test and read_file(options.test, labelled=True, symbols=symbols)
    model = _create_model(options, settings, frames[0])
    training_set = _prepare_training_set(model, frames, options.file)
    yield Section("molecule", describe_molecule(training_set), format_molecule)

    has_final_fit = bool(unlabelled or test or options.save or options.out)
    tasks = _create_holdout_tasks(model, training_set, has_final_fit)
    tests: Iterable[HoldoutTest]
    if training_set.force_screening and not has_final_fit:  # one test has most of the work
        tests = (run_holdout_test(task, settings.executor) for task in tasks)
    else:
        tests = settings.map(run_holdout_test, tasks, "tests")
    for (key, title), result in zip(TEST_TITLES.items(), tests, strict=True):
        yield Section(key, result, partial(format_holdout_test, title))
    if not has_final_fit:
        return

    model.fit_training_set(training_set, unlabelled, settings.executor)
    if options.save:
        model.save(options.save)
    yield Section("fit", describe_fit(model, training_set), format_fit)
    if test:
        scores = _score_test_file(model, training_set, test, settings.executor)
        yield Section("test", scores, format_file_test)
    if unlabelled:
        predictions = _predict_and_select(model, unlabelled, options.out, settings.executor)
        yield Section("predictions", predictions, format_predictions)
    elif options.out:
        predictions = predict_frames(model, frames, settings.executor)
        write_table(options.out, predictions["header"], predictions["rows"])


def _read_frames_and_labels(options: Namespace, symbols: list[str]) -> list[Frame]:
    """Return the frames of FILE. Labels that cannot be read do not prevent a prediction."""
    read_file = partial(read_frames, options.file, options, symbols=symbols)
    try:
        return read_file(length_unit=options.length_unit, optional_labels=True)
    except InputError as error:
        frames = read_file(length_unit=options.length_unit)
        warnings.warn(f"the labels are not scored: {error}", stacklevel=1)
        return frames


def _predict_and_report(options: Namespace, executor: Executor | None) -> Iterator[Section]:
    reject_fitting_options(options, ["unlabelled", "save", "test", "max_equations", "symmetry"])
    model = Potential.load(options.model)
    frames = _read_frames_and_labels(options, model.symbols)
    predictions = _predict_and_select(model, frames, options.out, executor)
    yield Section("predictions", predictions, format_predictions)
    if labelled_frames := [frame for frame in frames if frame.energy is not None]:
        yield Section("test", score_frames(model, labelled_frames, executor), format_file_test)


def compute_sections(options: Namespace, settings: RunSettings) -> Iterator[Section]:
    input_paths = [options.file, options.unlabelled, options.test, options.model]
    validate_output_paths([options.out, options.save], input_paths)
    if options.model:
        yield from _predict_and_report(options, settings.executor)
    else:
        yield from _fit_and_report(options, settings)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--unit", help="of energies that the file leaves open: eV, hartree, kcal/mol or kJ/mol")
    add("--length-unit", help="of positions that the file leaves open: angstrom or bohr")
    add("--test", metavar="FILE", help="labelled frames to score the final model on")
    add("--unlabelled", metavar="FILE", help="geometries to predict, and to choose the next from")
    add("--save", metavar="JSON", help="save the potential")
    add("--model", metavar="JSON", help="predict FILE with a saved potential, instead of fitting")
    add(
        "--max-equations",
        type=create_integer_parser(*EQUATION_LIMITS),
        metavar="N",
        help=f"the size of a fit on forces, at 3N - 5 a frame; default {DEFAULT_MAX_EQUATIONS}",
    )
    add(
        "--symmetry",
        choices=SYMMETRIES,
        help="exchange atoms that the bonds make equivalent (default), or any of one element",
    )


COMMAND = FileCommand(
    name="potential",
    summary="fit a potential-energy surface to your own XYZ file",
    title="a potential-energy surface",
    example="run.xyz --unit hartree --test other.xyz --save model.json",
    output="each frame's predicted energy",
    add_arguments=add_arguments,
    compute_sections=compute_sections,
)
