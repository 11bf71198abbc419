"""`classify`: six models on a user's own table, judged over twenty splits."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Any, TypedDict

from glassware.baselines import LogisticRegression, MajorityClass
from glassware.core.experiment import RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Label, Summary
from glassware.core.validation import sort_distinct_labels
from glassware.evaluation import (
    ClassificationTrial,
    WeightSummary,
    compare,
    compare_with_chance,
    trials,
    weight_spread,
)
from glassware.forest import RandomForest
from glassware.io.text import (
    format_first_rows,
    format_list,
    format_mean_and_deviation,
    format_p_value,
    format_section,
    format_table,
)
from glassware.learning.balancing import Oversampled
from glassware.learning.hulls import find_widest_plane
from glassware.metrics import confusion_matrix, summarise
from glassware.significance import SIGNIFICANCE_LEVEL
from glassware_cli.class_audit import audit_classes, format_class_audit, require_testable_classes
from glassware_cli.class_labels import parse_class_labels
from glassware_cli.class_trials import (
    describe_plan,
    fit_final_model,
    plan_trials,
    run_planned_trials,
)
from glassware_cli.labelled_table import LabelledTable, read_labelled_table
from glassware_cli.options import FileCommand, add_column_arguments
from glassware_cli.samples import OutputTable, build_output_rows
from glassware_cli.structures import add_structure_arguments, get_structure_column
from glassware_cli.table_command import (
    add_model_arguments,
    produce_outputs,
    read_prediction_table,
    run_table_command,
)
from perceptron import (
    MLPClassifier,
    OneVsRest,
    Perceptron,
    PocketPerceptron,
    StandardScaler,
)

MAX_PERCEPTRON_STEPS = 20_000  # rows that a perceptron sees, at most
MLP_UPDATE_COUNT, MLP_BATCH_SIZE, MLP_LEARNING_RATE = 150, 32, 1.0


class Scores(TypedDict):
    balanced_accuracy: Summary
    accuracy: Summary
    mcc: Summary
    auc: Summary | None


class Comparison(TypedDict):
    models: dict[str, Scores]
    control: Scores
    chance: float
    p_majority: dict[str, float]  # against chance, which is what the majority baseline scores
    p_logistic: dict[str, float]
    better: list[str]
    best: str
    note: str  # how the trials differ from those of a plain table


class Mistakes(OutputTable):
    model: str
    classes: list[Label]
    confusion: list[list[int]]
    often: list[list[object]]


ClassAnalysis = TypedDict(
    "ClassAnalysis",
    {
        "class": Label,
        "margin": float | None,
        "overlap": list[str],
        "weights": dict[str, WeightSummary],
        "per_deviation": list[WeightSummary],
    },
)


class LinearModels(TypedDict):
    heads: list[ClassAnalysis]


def create_candidates(y: list[str]) -> dict[str, Any]:
    """Return the models, simplest first. All but the baseline weigh the classes equally."""
    class_sizes = Counter(y).values()
    n = len(class_sizes) * max(class_sizes)  # after oversampling
    epochs = ceil(min(100 * len(y), MAX_PERCEPTRON_STEPS) / n)
    mlp_epochs = ceil(MLP_UPDATE_COUNT / ceil(0.7 * n / MLP_BATCH_SIZE))

    def extend_to_all_classes(model: Any) -> Any:
        return model if len(class_sizes) == 2 else OneVsRest(model)

    return {
        "majority": MajorityClass(),
        "logistic": extend_to_all_classes(LogisticRegression(balanced=True)),
        "perceptron": Oversampled(extend_to_all_classes(Perceptron(n_epochs=epochs))),
        "pocket": Oversampled(extend_to_all_classes(PocketPerceptron(n_epochs=epochs))),
        "MLP": Oversampled(
            MLPClassifier(
                n_epochs=mlp_epochs, learning_rate=MLP_LEARNING_RATE, batch_size=MLP_BATCH_SIZE
            )
        ),
        "forest": RandomForest(balanced=True),
    }


def summarise_scores(results: list[ClassificationTrial]) -> Scores:
    areas = [t.auc for t in results if t.auc is not None]
    return {
        "balanced_accuracy": summarise([t.balanced_accuracy for t in results]),
        "accuracy": summarise([t.accuracy for t in results]),
        "mcc": summarise([t.mcc for t in results]),
        "auc": summarise(areas) if areas else None,
    }


def compare_models(
    data: LabelledTable[str],
    results: dict[str, list[ClassificationTrial]],
    control: list[ClassificationTrial],
    note: str,
) -> Comparison:
    scores = {name: summarise_scores(model_trials) for name, model_trials in results.items()}
    candidates = {name: results[name] for name in results if name != "majority"}
    p = compare_with_chance(candidates, data.y, data.grouping.groups)
    return {
        "models": scores,
        "control": summarise_scores(control),
        "chance": 1.0 / len(set(data.y)),
        "p_majority": p,
        "p_logistic": compare(candidates, "logistic", "balanced_accuracy", data.grouping.groups),
        "better": [name for name in p if p[name] < SIGNIFICANCE_LEVEL],
        "best": max(candidates, key=lambda name: scores[name]["balanced_accuracy"]["mean"]),
        "note": note,
    }


def format_comparison(data: Comparison) -> str:
    header = ["model", "balanced acc.", "AUC", "accuracy", "MCC", "p, chance", "p, logistic"]
    rows = [
        [
            name,
            format_mean_and_deviation(scores["balanced_accuracy"]),
            scores["auc"] and format_mean_and_deviation(scores["auc"]),
            scores["accuracy"]["mean"],
            scores["mcc"]["mean"],
            format_p_value(data["p_majority"].get(name)),
            format_p_value(data["p_logistic"].get(name)),
        ]
        for name, scores in {**data["models"], "shuffled labels": data["control"]}.items()
    ]
    verdict = (
        f"Better than the baseline of chance: {format_list(data['better'])}."
        if data["better"]
        else "By the test below, these models are no better than the baseline of chance. With few "
        "samples or groups, even a real gain can fail that test."
    )
    return format_section(
        f"Held-out scores over {data['control']['accuracy']['n']} splits of 70 to 30, "
        "standardised inside each",
        format_table(header, rows),
        data["note"],
        f"{verdict} The highest mean is that of {data['best']}; as the best of several, it is a "
        "little optimistic.",
        "Balanced accuracy is the mean recall of the classes, and guessing scores "
        f"{data['chance']:.3f}. Each p tests it, by Nadeau and Bengio's t-test with Holm's "
        "correction. The last row is logistic regression on shuffled labels. The MLP gets about "
        f"{MLP_UPDATE_COUNT} updates of {MLP_BATCH_SIZE} rows, and each perceptron 100 passes or "
        f"about {MAX_PERCEPTRON_STEPS:,} rows.",
    )


def count_mistakes(
    data: LabelledTable[str], name: str, results: list[ClassificationTrial]
) -> Mistakes:
    answers = [
        (i, predicted) for t in results for i, predicted in zip(t.test, t.predicted, strict=True)
    ]
    tested = Counter(i for i, _ in answers)
    wrong = Counter(i for i, predicted in answers if predicted != data.y[i])
    rows = [[label, tested[i], wrong[i]] for i, label in enumerate(data.y)]
    often = sorted((-wrong[i] / tested[i], i) for i in wrong if 2 * wrong[i] > tested[i])
    names, classes = (
        select_items(data.names, data.samples.row_indices),
        sort_distinct_labels(data.y),
    )
    true, predicted = [data.y[i] for i, _ in answers], [predicted for _, predicted in answers]
    return {
        "model": name,
        "classes": classes,
        "confusion": confusion_matrix(true, predicted, classes),
        "often": [[names[i], *rows[i]] for _, i in often],
        "header": ["name", "class", "times tested", "times wrong", "note"],
        "rows": build_output_rows(data.samples, data.names, rows),
    }


def format_mistakes(data: Mistakes) -> str:
    header = ["true class", *[f"called {name}" for name in data["classes"]]]
    return format_section(
        f"Mistakes of {data['model']}, summed over the splits",
        format_table(
            header,
            [[name, *row] for name, row in zip(data["classes"], data["confusion"], strict=True)],
        ),
        f"Rows that are wrong in most of their tests: {len(data['often'])}.",
        format_first_rows(data["header"][:4], data["often"]),
    )


def analyse_linear_models(
    data: LabelledTable[str],
    seeds: range,
    settings: RunSettings,
    logistic: list[ClassificationTrial],
) -> list[ClassAnalysis]:
    """Set each class against the rest. With two classes, the logistic trials already have."""
    X, classes = data.samples.X, sort_distinct_labels(data.y)
    if len(classes) == 2:
        return [_analyse_class(data, classes[1], logistic)]
    heads, model = [], LogisticRegression(balanced=True)
    for label in classes:
        y = [true == label for true in data.y]
        results = trials(model, X, y, seeds, data.grouping.groups, settings.executor)
        heads.append(_analyse_class(data, label, results))
    return heads


def _analyse_class(
    data: LabelledTable[str], label: Label, results: list[ClassificationTrial]
) -> ClassAnalysis:
    X, signs = data.samples.X, [1.0 if true == label else -1.0 for true in data.y]
    exact = find_widest_plane(X, signs, units=StandardScaler().fit(X).std_)
    return {
        "class": label,
        "margin": exact.margin if exact.separable else None,
        "overlap": [data.names[data.samples.row_indices[i]] for i in exact.weights],
        "weights": dict(
            zip(data.samples.features, weight_spread(results, original=True), strict=True)
        ),
        "per_deviation": weight_spread(results),
    }


def _format_class_analysis(data: ClassAnalysis) -> list[str]:
    rows = [
        [
            name,
            format_mean_and_deviation(w, "+.3g"),
            format_mean_and_deviation(z, "+.2f"),
            f"{w['positive']} of {w['n']}",
        ]
        for (name, w), z in zip(data["weights"].items(), data["per_deviation"], strict=True)
    ]
    plane = (
        f"No plane separates the class {data['class']} from the rest: the two hulls meet in a "
        f"mixture of {format_list(data['overlap'])}."
        if data["margin"] is None
        else f"A plane separates the class {data['class']} from the rest, with a margin of "
        f"{data['margin']:.3g} standard deviations."
    )
    return [
        plane,
        format_table(["feature", "weight per unit", "per deviation", "positive in"], rows),
    ]


def format_linear_models(data: LinearModels) -> str:
    return format_section(
        "Separability, and the weights of logistic regression over the splits",
        *[part for head in data["heads"] for part in _format_class_analysis(head)],
        "A positive weight favours the class named. Read only a weight that keeps its sign, and is "
        "not of a collinear feature.",
    )


def _fit_and_report(options: Namespace, settings: RunSettings) -> Iterator[Section]:
    parse_labels = partial(parse_class_labels, threshold=options.threshold)
    structure = get_structure_column(options) if options.smiles else None
    data: LabelledTable[str] = read_labelled_table(options, parse_labels, structure)
    require_testable_classes(data)
    prediction_table = read_prediction_table(options, data)
    yield Section("audit", audit_classes(data), format_class_audit)

    plan = plan_trials(data.samples, create_candidates(data.y), settings.seed)
    results, control = run_planned_trials(plan, data, settings)
    comparison = compare_models(data, results, control, describe_plan(plan, data.samples))
    yield Section("models", comparison, format_comparison)
    mistakes = count_mistakes(data, comparison["best"], results[comparison["best"]])
    yield Section("mistakes", mistakes, format_mistakes)
    if not plan.screened_count:  # screening gives each split other features, and so other weights
        heads = analyse_linear_models(data, plan.seeds, settings, results["logistic"])
        yield Section("linear", LinearModels(heads=heads), format_linear_models)
    fit_model = partial(fit_final_model, plan, data, comparison["best"])
    yield from produce_outputs(options, fit_model, prediction_table, data.name_column, mistakes)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--label", metavar="COLUMN", help="the class of each row")
    add("--threshold", type=float, help="make two classes from a numeric label: < and >= this")
    add_column_arguments(parser)
    add_structure_arguments(parser, "chemical formulas to turn into descriptors")
    add_model_arguments(parser)


COMMAND = FileCommand(
    name="classify",
    summary="compare classifiers on your own table",
    title="a baseline report",
    example="gaps.csv --label gap_ev --threshold 3 --formula formula --out rows.csv",
    output="the predictions, or else each row's errors",
    add_arguments=add_arguments,
    compute_sections=partial(run_table_command, _fit_and_report),
)
