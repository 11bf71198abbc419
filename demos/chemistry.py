"""Lesson 1 on band gaps: the tutorial's experiments 1 to 5, each with its spread over seeds."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from statistics import fmean
from typing import TypedDict

from chem_data import Compound, band_gaps, descriptors, gap_table
from glassware.baselines import MajorityClass
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Summary, Vector
from glassware.evaluation import (
    ClassificationTrial,
    WeightSummary,
    run_trials,
    trials,
    weight_spread,
)
from glassware.io.text import (
    format_list,
    format_range,
    format_section,
    format_table,
)
from glassware.metrics import confusion_matrix, precision, recall, summarise
from perceptron import MLPClassifier, Perceptron, PocketPerceptron, Scaled, score, separability

from .chemistry_features import (
    compare_feature_sets,
    evaluate_d_electrons,
    format_d_electrons,
    format_more_features,
)
from .chemistry_models import (
    Weights,
    compare_three_models,
    evaluate_large_set,
    format_large_set,
    format_three_models,
    format_weights,
)
from .common import (
    STAND_IN,
    Boundary,
    summarise_accuracy,
    summarise_training_accuracy,
)

TUTORIAL_BOUNDARY = [4.648, -0.534], -3.568
WORKED_FORMULAS = ("MgO", "GaAs", "ZnS")
# It reaches the default's loss, because the product of the epochs and the rate is the same.
NETWORK = MLPClassifier(n_epochs=500, learning_rate=2.0)


def find_misclassified(model: Scaled, compounds: list[Compound]) -> list[Compound]:
    """Return the compounds that a model misclassifies."""
    X, y = gap_table(compounds)
    return [
        c
        for c, true, predicted in zip(compounds, y, model.predict(X), strict=True)
        if true != predicted
    ]


class FirstModel(TypedDict):
    majority: float
    train: float
    test: float
    train_spread: Summary
    test_spread: Summary
    confusion: list[int]
    precision: float
    recall: float
    mcc: Summary
    boundary: Boundary
    weights: list[WeightSummary]
    separable: bool


def evaluate_first_model(
    compounds: list[Compound], results: list[ClassificationTrial]
) -> FirstModel:
    X, y = gap_table(compounds)
    first, true = results[0], select_items(y, results[0].test)
    return {
        "majority": MajorityClass().fit(X, y).score(X, y),
        "train": first.model.score(select_items(X, first.train), select_items(y, first.train)),
        "test": first.accuracy,
        "train_spread": summarise_training_accuracy(results, X, y),
        "test_spread": summarise_accuracy(results),
        "confusion": list(chain(*confusion_matrix(true, first.predicted))),
        "precision": precision(true, first.predicted, True),
        "recall": recall(true, first.predicted, True),
        "mcc": summarise([t.mcc for t in results]),
        "boundary": first.model.boundary(),
        "weights": weight_spread(results, original=True),
        "separable": separability(X, y).separable,
    }


def format_first_model(data: FirstModel) -> str:
    (w, b), weights, test = data["boundary"], data["weights"], data["test_spread"]
    rows: list[list[object]] = [
        ["majority baseline", 0.508, data["majority"], None],
        ["train accuracy", 0.933, data["train"], format_range(data["train_spread"])],
        ["test accuracy", 0.900, data["test"], format_range(test)],
        ["TN, FP, FN, TP", "8, 2, 0, 10", format_list(data["confusion"]), None],
        [
            "precision, recall",
            "0.833, 1.000",
            f"{data['precision']:.3f}, {data['recall']:.3f}",
            None,
        ],
        ["weight of delta_chi", 2.416, w[0], format_range(weights[0], "+.3f")],
        ["weight of mean_period", -0.177, w[1], format_range(weights[1], "+.3f")],
        ["bias", -1.463, b, None],
    ]
    return format_section(
        "Experiment 1: a perceptron on 65 compounds, split 45 to 20" + STAND_IN,
        format_table(["", "tutorial", "ours", f"over {test['n']} seeds"], rows),
        f"The seed alone moves the test accuracy by {test['max'] - test['min']:.2f}. The exact "
        f"test finds that {'a' if data['separable'] else 'no'} line separates all 65; a hundred "
        "epochs without convergence could not have shown that.",
    )


class WorkedExample(TypedDict):
    formula: str
    gap: float
    x: Vector
    tutorial: float
    ours: float
    wrong: int


class MainGroup(TypedDict):
    history: list[int]
    epochs: Summary
    mistakes: Summary
    margin: float
    bound: float
    worked: list[WorkedExample]


def evaluate_main_group(compounds: list[Compound], seeds: range) -> MainGroup:
    X, y = gap_table([c for c in compounds if c.main_group])
    models = [Scaled(Perceptron(seed=seed)).fit(X, y) for seed in seeds]
    exact = separability(models[0].scaler_.transform(X), y)
    probes = [descriptors(formula)[:2] for formula in WORKED_FORMULAS]
    predictions = [model.predict(probes) for model in models]
    by_formula = {c.formula: c for c in compounds}
    return {
        "history": models[0].model_.history_,
        "epochs": summarise([model.model_.n_iter_ for model in models]),
        "mistakes": summarise([sum(model.model_.history_) for model in models]),
        "margin": exact.margin,
        "bound": exact.mistake_bound,
        "worked": [
            {
                "formula": formula,
                "gap": by_formula[formula].gap,
                "x": list(x),
                "tutorial": score(*TUTORIAL_BOUNDARY, x),
                "ours": score(*models[0].boundary(), x),
                "wrong": sum(
                    predicted[k] != by_formula[formula].insulator for predicted in predictions
                ),
            }
            for k, (formula, x) in enumerate(zip(WORKED_FORMULAS, probes, strict=True))
        ],
    }


def format_main_group(data: MainGroup) -> str:
    n, worst = data["epochs"]["n"], max(data["worked"], key=lambda row: row["wrong"])
    rows: list[list[object]] = [
        ["mistakes in each epoch", "7, 1, 1, 0", format_list(data["history"]), None],
        ["epochs", 4, len(data["history"]), format_range(data["epochs"], ".1f")],
        ["mistakes in all", 9, sum(data["history"]), format_range(data["mistakes"], ".1f")],
    ]
    header = ["", "gap/eV", "delta_chi", "mean_period", "tutorial's score", "ours", "wrong in"]
    worked = [
        [r["formula"], r["gap"], *r["x"], f"{r['tutorial']:+.4f}", f"{r['ours']:+.4f}"]
        + [f"{r['wrong']} of {n}"]
        for r in data["worked"]
    ]
    return format_section(
        "Experiment 2: the 42 main-group compounds, and three worked by hand" + STAND_IN,
        format_table(["", "tutorial", "ours", f"over {n} seeds"], rows),
        format_table(header, worked),
        f"The widest margin is {data['margin']:.4f}, and Novikoff's bound allows "
        f"{data['bound']:.0f} mistakes; the most that we saw was {data['mistakes']['max']}. A "
        f"positive score means an insulator, and {worst['formula']} is misjudged most often.",
    )


class Misclassified(TypedDict):
    compounds: list[list[object]]  # a Compound's fields, delta_chi and mean_period
    boundary: Boundary
    wrong: list[str]
    count: Summary
    usual: list[str]
    other_share: float
    other_error_share: float


def count_misclassified(
    compounds: list[Compound], results: list[ClassificationTrial]
) -> Misclassified:
    misclassified = [find_misclassified(t.model, compounds) for t in results]
    counts = Counter(c.formula for errors in misclassified for c in errors)
    return {
        "compounds": [[*c, *descriptors(c.formula)[:2]] for c in compounds],
        "boundary": results[0].model.boundary(),
        "wrong": [c.formula for c in misclassified[0]],
        "count": summarise([len(errors) for errors in misclassified]),
        "usual": [formula for formula, _ in counts.most_common(7)],
        "other_share": fmean(not c.main_group for c in compounds),
        "other_error_share": fmean(not c.main_group for errors in misclassified for c in errors),
    }


def format_errors(data: Misclassified) -> str:
    rows: list[list[object]] = [
        ["tutorial", 5, "CuO, FeO, CoO, ZnSe, WO3"],
        ["ours", len(data["wrong"]), format_list(data["wrong"], 9)],
        [
            f"over {data['count']['n']} seeds",
            format_range(data["count"], ".1f"),
            "mostly " + format_list(data["usual"]),
        ],
    ]
    return format_section(
        "Experiment 3: which of the 65 does that model get wrong?" + STAND_IN,
        format_table(["", "errors", "compounds"], rows),
        f"Compounds outside the main group are {data['other_share']:.0%} of the data, and make "
        f"{data['other_error_share']:.0%} of the errors.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    compounds, seeds = band_gaps(), settings.list_seeds(20, 50)
    X, y = gap_table(compounds)
    plain = trials(Perceptron(), X, y, seeds, None, settings.executor)
    yield Section("first_model", evaluate_first_model(compounds, plain), format_first_model)
    yield Section("main_group", evaluate_main_group(compounds, seeds), format_main_group)
    yield Section("errors", count_misclassified(compounds, plain), format_errors)
    yield Section(
        "more_features", compare_feature_sets(compounds, settings, seeds), format_more_features
    )
    yield Section(
        "d_electrons", evaluate_d_electrons(compounds, settings, seeds), format_d_electrons
    )
    models = {"pocket": PocketPerceptron(), "MLP": NETWORK}
    results = {"plain": plain, **run_trials(models, X, y, seeds, None, settings.executor)}
    yield Section("three_models", compare_three_models(compounds, results), format_three_models)
    main_group = gap_table([c for c in compounds if c.main_group])
    main_group_trials = trials(PocketPerceptron(), *main_group, seeds, None, settings.executor)
    weights = Weights(
        weights=weight_spread(results["pocket"]), main_group=weight_spread(main_group_trials)
    )
    yield Section("weights", weights, format_weights)
    yield Section("large_set", evaluate_large_set(settings), format_large_set)


EXPERIMENT = Experiment(
    name="chemistry",
    summary="lesson 1: insulator or semiconductor, from a formula",
    title="is a compound an insulator (gap >= 3 eV) or a semiconductor?",
    compute_sections=compute_sections,
)
