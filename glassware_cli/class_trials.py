"""The splits of `classify`, also for molecules and for tables that are too wide for its models."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from glassware.core.experiment import RunSettings
from glassware.core.indexing import select_items
from glassware.core.types import Matrix
from glassware.core.validation import create_random_generator
from glassware.evaluation import ClassificationTrial, clone_with_seed, run_split, score_classifier
from glassware.learning.estimator import compute_class_scores, validate_rows
from glassware.learning.screening import select_informative_columns
from glassware.learning.splits import split_indices
from glassware_cli.labelled_table import LabelledTable
from glassware_cli.property_table_model import PropertyTableModel, estimate_split_count
from glassware_cli.samples import Samples
from glassware_cli.table_model import TableModel
from qspr import PropertyClassifier

KERNEL_MODEL = "kernel ridge"
MAX_SPLIT_COUNT, MIN_SPLIT_COUNT = 20, 5
MAX_FEATURES, MAX_VALUES = 100, 250_000  # of a table whose every feature the simple models get
SCREENED_FEATURE_COUNT = 50
MAX_KERNEL_ROWS = 3000  # training rows in one split


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialPlan:
    """The simple models, and how they and the kernel model are tried."""

    models: dict[str, Any]
    seeds: range
    screened_count: int | None  # the features that the simple models get; None is all of them
    kernel_model: PropertyClassifier | None


def plan_trials(samples: Samples, models: dict[str, Any], seed: int) -> TrialPlan:
    """Add the kernel model for molecules and wide tables, with fewer splits if it is slow."""
    feature_limit = min(MAX_FEATURES, MAX_VALUES // len(samples.X))
    is_wide = len(samples.features) > feature_limit
    split_count, kernel_model = MAX_SPLIT_COUNT, None
    if is_wide or samples.structures:
        split_count = min(max(estimate_split_count(samples), MIN_SPLIT_COUNT), MAX_SPLIT_COUNT)
        kernel_model = PropertyClassifier(samples.input_type, seed, balanced=True)
    return TrialPlan(
        models=models,
        seeds=range(seed, seed + split_count),
        screened_count=min(SCREENED_FEATURE_COUNT, feature_limit) if is_wide else None,
        kernel_model=kernel_model,
    )


def _run_simple_models(
    models: dict[str, Any],
    X: Matrix,
    y: list[str],
    groups: Any,
    screened_count: int | None,
    seed: int,
) -> list[ClassificationTrial]:
    """Return each model's trial. Only the split's training rows choose the screened features."""
    if screened_count:
        train, _ = split_indices(y, seed=seed, groups=groups)
        columns = select_informative_columns(
            select_items(X, train), select_items(y, train), screened_count
        )
        X = [select_items(x, columns) for x in X]
    results = run_split(list(models.values()), X, y, groups, seed)
    # The report reads only the logistic model. The others would cost memory, and time to pickle.
    return [
        trial if name == "logistic" else replace(trial, model=None)
        for name, trial in zip(models, results, strict=True)
    ]


def _run_shuffled_trial(plan: TrialPlan, X: Matrix, y: list[str], seed: int) -> ClassificationTrial:
    shuffled = create_random_generator(seed).sample(y, len(y))
    return _run_simple_models(
        {"control": plan.models["logistic"]}, X, shuffled, None, plan.screened_count, seed
    )[0]


def _run_kernel_trial(
    model: PropertyClassifier, rows: list[Any], y: list[str], groups: list[int] | None, seed: int
) -> ClassificationTrial:
    train, test = split_indices(y, seed=seed, groups=groups)
    subset = train
    if len(train) > MAX_KERNEL_ROWS:
        _, kept = split_indices(select_items(y, train), MAX_KERNEL_ROWS / len(train), seed)
        subset = select_items(train, kept)
    fitted = clone_with_seed(model, seed)
    fitted.fit(
        select_items(rows, subset), select_items(y, subset), groups and select_items(groups, subset)
    )
    scores = compute_class_scores(fitted, select_items(rows, test))
    return score_classifier(fitted, scores, y, (train, test))


def run_planned_trials(
    plan: TrialPlan, data: LabelledTable[str], settings: RunSettings
) -> tuple[dict[str, list[ClassificationTrial]], list[ClassificationTrial]]:
    """Return each model's trials, and those of logistic regression on shuffled labels."""
    X, y, groups = validate_rows(data.samples.X), data.y, data.grouping.groups
    run_models = partial(_run_simple_models, plan.models, X, y, groups, plan.screened_count)
    by_seed = settings.map(run_models, plan.seeds, "splits")
    results = {name: [trials[k] for trials in by_seed] for k, name in enumerate(plan.models)}
    if plan.kernel_model:
        rows = data.samples.list_model_inputs()
        run_kernel = partial(_run_kernel_trial, plan.kernel_model, rows, y, groups)
        results[KERNEL_MODEL] = settings.map(run_kernel, plan.seeds, f"{KERNEL_MODEL}, splits")
    control = settings.map(partial(_run_shuffled_trial, plan, X, y), plan.seeds, "shuffled labels")
    return results, control


def describe_plan(plan: TrialPlan, samples: Samples) -> str:
    """Return the sentences that say how the plan differs from that of a plain table."""
    if not plan.kernel_model:
        return ""
    sentences = []
    if samples.structures:
        sentences.append(
            "Kernel ridge regression gets the molecular graph, and the others its descriptors."
        )
    if plan.screened_count:
        sentences.append(
            f"Kernel ridge regression gets all {len(samples.features)} features, and the others "
            f"the {plan.screened_count} that best separate the classes in each training set."
        )
    if 0.7 * len(samples.X) > MAX_KERNEL_ROWS:
        sentences.append(f"In each split, it is fitted to {MAX_KERNEL_ROWS} of the training rows.")
    if len(plan.seeds) < MAX_SPLIT_COUNT:
        sentences.append(
            f"A table of this size gets {len(plan.seeds)} splits instead of {MAX_SPLIT_COUNT}."
        )
    return " ".join(sentences)


def fit_final_model(
    plan: TrialPlan, data: LabelledTable[str], name: str
) -> TableModel | PropertyTableModel:
    """Return the model called `name`, fitted to all rows."""
    smiles = data.structure.name if data.structure else None
    if name == KERNEL_MODEL:
        return PropertyTableModel(plan.kernel_model, data.columns, smiles, data.formula).fit(data)
    indices = None
    if plan.screened_count:
        indices = select_informative_columns(data.samples.X, data.y, plan.screened_count)
    model = TableModel(
        plan.models[name], data.columns, data.formula, plan.seeds[0], smiles, indices
    )
    return model.fit(data.samples.X, data.y)
