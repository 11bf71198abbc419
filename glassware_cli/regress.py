"""`regress`: four models of a numeric label in a user's own table, judged by cross-validation."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypedDict

from chem_data import compute_scaffold
from glassware.core.errors import InputError
from glassware.core.experiment import RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Row, Summary
from glassware.io.table import Table
from glassware.io.text import (
    PREVIEW_ROW_COUNT,
    format_list,
    format_p_value,
    format_section,
    format_table,
)
from glassware.learning.bounds import find_bounds
from glassware.learning.replicates import find_repeated_values, merge_index_sets
from glassware.learning.splits import Split
from glassware.metrics import spearman, summarise
from glassware.significance import SIGNIFICANCE_LEVEL
from glassware_cli.audit import Audit, audit_table, format_audit
from glassware_cli.labelled_table import LabelledTable, read_labelled_table
from glassware_cli.options import FileCommand, add_column_arguments
from glassware_cli.property_table_model import (
    PREDICTION_HEADER,
    PropertyTableModel,
    estimate_split_count,
    list_prediction_cells,
)
from glassware_cli.regression_folds import (
    FOLD_COUNT,
    MAIN_MODEL,
    MIN_TRAINING_COUNT,
    MODEL_NAMES,
    NEIGHBOUR_COUNT,
    FoldResult,
    LearningCurve,
    RegressionTask,
    SplitEvaluation,
    compute_learning_curve,
    evaluate_folds,
    summarise_folds,
)
from glassware_cli.samples import OutputTable, build_output_rows
from glassware_cli.structures import add_structure_arguments, get_structure_column
from glassware_cli.table_command import (
    add_model_arguments,
    produce_outputs,
    read_prediction_table,
    round_cells,
    run_table_command,
)
from qspr import PropertyRegressor

MIN_LEAKING_CORRELATION = 0.995
MAX_ROWS_FOR_TWO_FITS = 5000
STRUCTURE_FEATURES = {
    "smiles": "atom types, fingerprint and descriptors (SMILES)",
    "formula": "element statistics (formula)",
}


class RegressionAudit(Audit):
    label: str
    values: Summary
    bounds: list[float]  # the extreme values that many rows share


def detect_label_leakage(x: Row, y: Sequence[float]) -> bool:
    """Return whether one feature alone orders the labels."""
    return abs(spearman(x, y)) >= MIN_LEAKING_CORRELATION


def audit_labels(data: LabelledTable[float]) -> RegressionAudit:
    structure_features = [STRUCTURE_FEATURES[data.samples.input_type]] if data.structure else []
    return {
        **audit_table(data, detect_label_leakage),
        "features": data.columns + structure_features,
        "label": data.label_column,
        "values": summarise(data.y),
        "bounds": [bound for bound in find_bounds(data.y) if bound is not None],
    }


def format_regression_audit(data: RegressionAudit) -> str:
    values, bounds = data["values"], " or ".join(f"{bound:g}" for bound in data["bounds"])
    text = (
        f"Label: {data['label']}, from {values['min']:.4g} to {values['max']:.4g}, with a mean of "
        f"{values['mean']:.4g} and a deviation of {values['sd']:.3g}."
    )
    if bounds:
        text += f" Many rows are exactly {bounds}, so nothing is predicted beyond that."
    return format_audit(data, text)


class Comparison(TypedDict):
    splits: dict[str, SplitEvaluation]  # "random", and with SMILES "scaffold"
    lacks_scaffolds: bool
    better: list[str]  # than the mean, on the random split
    best: str


def compare_models(task: RegressionTask, folds: dict[str, list[FoldResult]]) -> Comparison:
    splits = {name: summarise_folds(task, results) for name, results in folds.items()}
    models = splits["random"]["models"]
    p_values = {name: models[name]["p_mean"] for name in MODEL_NAMES}
    return {
        "splits": splits,
        "lacks_scaffolds": task.input_type == "smiles" and "scaffold" not in splits,
        "better": [n for n, p in p_values.items() if p is not None and p < SIGNIFICANCE_LEVEL],
        "best": min(MODEL_NAMES, key=lambda name: models[name]["rmse"]),
    }


def _format_error_table(splits: dict[str, SplitEvaluation]) -> str:
    header = ["model"]
    rows = [[name] for name in MODEL_NAMES]
    for split_name, split in splits.items():
        header += [f"{split_name}: RMSE", "MAE", "R^2", "p, mean"]
        for row in rows:
            e = split["models"][row[0]]
            row += [
                f"{e['rmse']:.4g}",
                f"{e['mae']:.4g}",
                f"{e['r2']:.3f}",
                format_p_value(e["p_mean"]),
            ]
    return format_table(header, rows)


def format_comparison(data: Comparison) -> str:
    splits = data["splits"]
    verdict = (
        f"Better than the mean on the random split: {format_list(data['better'])}. The lowest RMSE "
        f"is that of {data['best']}."
        if data["better"]
        else "These models are no better than predicting the mean. With few samples or groups, "
        "even a real gain can fail the test."
    )
    notes = [
        f"Only {split['fold_count']} of the {FOLD_COUNT} {name} folds are evaluated, which hold "
        f"{len(split['measured'])} rows, because of the size of the table or of its groups."
        for name, split in splits.items()
        if split["fold_count"] < FOLD_COUNT
    ]
    if "scaffold" in splits:
        notes.append(
            "The scaffold split holds out whole ring systems: expect its errors on new series."
        )
    if data["lacks_scaffolds"]:
        notes.append("There are too few scaffolds for a scaffold split.")
    interval_rows = [
        [name, f"{s['coverage']:.1%}", f"{s['median_width']:.3g}", f"{s['in_domain']:.1%}"]
        for name, s in splits.items()
    ]
    return format_section(
        f"Held-out errors in {FOLD_COUNT}-fold cross-validation, tuned inside each fold",
        _format_error_table(splits),
        " ".join([verdict, *notes]),
        "Each p is from a paired t-test on squared errors, with Holm's correction. Nearest "
        f"neighbours averages {NEIGHBOUR_COUNT} labels. The 90% intervals of {MAIN_MODEL}:",
        format_table(["split", "labels covered", "median width", "in domain"], interval_rows),
    )


def format_learning_curve(data: LearningCurve) -> str:
    rows = [
        [n, f"{error:.4g}"] for n, error in zip(data["training_counts"], data["rmse"], strict=True)
    ]
    return format_section(
        f"Learning curve of {MAIN_MODEL}, on one random fold of {data['test_count']} rows",
        format_table(["training rows", "RMSE"], rows),
        f"The mean has an RMSE of {data['baseline_rmse']:.4g} there. While the error is still "
        "falling, more data will help.",
    )


class Residuals(OutputTable):
    largest: list[list[object]]


def list_residuals(data: LabelledTable[float], folds: list[FoldResult]) -> Residuals:
    """Return each row's prediction by the random fold that held it out."""
    names = select_items(data.names, data.samples.row_indices)
    rows: list[list[object]] = [[value, *[None] * len(PREDICTION_HEADER)] for value in data.y]
    errors = {}
    for fold in folds:
        training_names, labels = (
            select_items(names, fold.training),
            select_items(data.y, fold.training),
        )
        for i, prediction in zip(fold.test, fold.details, strict=True):
            rows[i][1:] = list_prediction_cells(prediction, training_names, labels)
            errors[i] = abs(prediction.value - data.y[i])
    largest = sorted(errors, key=errors.__getitem__, reverse=True)[:PREVIEW_ROW_COUNT]
    return {
        "header": ["name", "measured", *PREDICTION_HEADER, "note"],
        "rows": build_output_rows(data.samples, data.names, rows),
        "largest": [[names[i], *rows[i][:-1]] for i in largest],
    }


def format_residuals(data: Residuals) -> str:
    return format_section(
        f"The largest held-out errors of {MAIN_MODEL}",
        format_table(data["header"][:-2], round_cells(data["largest"])),
        "Check these labels first. --out writes every row, with its nearest training samples.",
    )


def _create_task(data: LabelledTable[float], seed: int) -> RegressionTask:
    if min(data.y) == max(data.y):
        raise InputError(
            f"{data.table.path}: every complete row has the value {data.y[0]:g} in column "
            f"{data.label_column!r}; check --label"
        )
    return RegressionTask(
        input_type=data.samples.input_type,
        samples=data.samples.list_model_inputs(),
        y=data.y,
        groups=data.grouping.groups or list(range(len(data.y))),
        seed=seed,
    )


def _plan_splits(data: LabelledTable[float], task: RegressionTask) -> dict[str, list[Split]]:
    """Return the folds to evaluate, by the name of their split."""
    splits = {"random": task.create_splits(task.groups)}
    if not splits["random"]:
        raise InputError(
            f"{data.table.path} has {len(task.y)} complete rows in {len(set(task.groups))} groups, "
            f"but each fold must leave {MIN_TRAINING_COUNT} rows of 2 groups to train on; add "
            "other samples, or use finer groups"
        )
    if task.input_type == "smiles":
        scaffolds = [compute_scaffold(sample[0]) for sample in task.samples]
        index_sets = find_repeated_values(scaffolds) + find_repeated_values(task.groups)
        splits["scaffold"] = task.create_splits(merge_index_sets(len(scaffolds), index_sets))
    min_fit_count = 2 if len(task.y) <= MAX_ROWS_FOR_TWO_FITS else 1
    fold_count = max(1, max(min_fit_count, estimate_split_count(data.samples)) // len(splits))
    # The largest scaffolds fill the first folds, which are therefore the least typical.
    return {name: folds[-fold_count:] for name, folds in splits.items() if folds}


def _fit_and_report(options: Namespace, settings: RunSettings) -> Iterator[Section]:
    structure = get_structure_column(options)
    data: LabelledTable[float] = read_labelled_table(options, Table.parse_numbers, structure)
    task = _create_task(data, settings.seed)
    splits = _plan_splits(data, task)
    prediction_table = read_prediction_table(options, data)
    yield Section("audit", audit_labels(data), format_regression_audit)

    folds = evaluate_folds(task, splits, settings)
    yield Section("models", compare_models(task, folds), format_comparison)
    curve = compute_learning_curve(task, folds["random"][0])
    yield Section("learning_curve", curve, format_learning_curve)
    residuals = list_residuals(data, folds["random"])
    yield Section("residuals", residuals, format_residuals)
    estimator = PropertyRegressor(task.input_type, settings.seed)
    model = PropertyTableModel(estimator, data.columns, structure.name if structure else None)
    fit_model = partial(model.fit, data)
    yield from produce_outputs(options, fit_model, prediction_table, data.name_column, residuals)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--label", metavar="COLUMN", help="the number to predict")
    add_structure_arguments(parser, "compositions; other features must be named in --features")
    add_column_arguments(parser)
    add_model_arguments(parser)


COMMAND = FileCommand(
    name="regress",
    summary="predict a number in your own table, from SMILES, formulas or other columns",
    title="a regression report",
    example="esol.csv --label log_solubility --smiles smiles --predict new.csv --out rows.csv",
    output="the predictions, or else each row's held-out prediction",
    add_arguments=add_arguments,
    compute_sections=partial(run_table_command, _fit_and_report),
)
