"""Part of `chemistry`: do other models help? Experiment 5, their weights, and a larger set."""

from statistics import fmean
from typing import TypedDict

from chem_data import Compound, band_gaps, gap_table
from glassware.baselines import LogisticRegression, MajorityClass
from glassware.core.experiment import RunSettings
from glassware.core.types import Matrix, Summary
from glassware.evaluation import (
    ClassificationTrial,
    WeightSummary,
    compare,
    run_trials,
    trials,
)
from glassware.forest import RandomForest
from glassware.io.text import (
    format_mean_and_deviation,
    format_p_value,
    format_range,
    format_section,
    format_table,
)
from perceptron import PocketPerceptron

from .chemistry_features import format_verdict
from .common import (
    STAND_IN,
    ScoreGrid,
    compute_score_grid,
    summarise_accuracy,
)

TUTORIAL_ACCURACY = {"plain": 0.850, "pocket": 0.905, "MLP": 0.915}


class ThreeModels(TypedDict):
    test: dict[str, Summary]
    p: dict[str, float]
    points: Matrix
    labels: list[bool]
    regions: dict[str, ScoreGrid]


def compare_three_models(
    compounds: list[Compound], results: dict[str, list[ClassificationTrial]]
) -> ThreeModels:
    X, y = gap_table(compounds)
    return {
        "test": {name: summarise_accuracy(model_trials) for name, model_trials in results.items()},
        "p": compare(results, "plain"),
        "points": X,
        "labels": y,
        "regions": {
            k: compute_score_grid(model_trials[0].model.decision_function, X)
            for k, model_trials in results.items()
        },
    }


def format_three_models(data: ThreeModels) -> str:
    rows = [
        [
            name,
            TUTORIAL_ACCURACY[name],
            format_range(ours),
            ours["max"] - ours["min"],
            data["p"].get(name),
        ]
        for name, ours in data["test"].items()
    ]
    return format_section(
        f"Experiment 5: test accuracy over {data['test']['plain']['n']} splits" + STAND_IN,
        format_table(["model", "tutorial", "ours", "range", "p"], rows),
        format_verdict(list(data["p"].values()), "the plain perceptron")
        + " The tutorial's plain perceptron has a range of 0.350.",
    )


class Weights(TypedDict):
    weights: list[WeightSummary]  # fitted to all 65 compounds
    main_group: list[WeightSummary]  # fitted to the 42 compounds of the tutorial's section 5.5


def format_weights(data: Weights) -> str:
    cases = [
        ("42 main-group", ["+4.157", "-0.456"], data["main_group"]),
        ("all 65", ["-", "-"], data["weights"]),
    ]
    rows = [
        [subset, name, text, format_mean_and_deviation(w, "+.2f"), f"{w['positive']} of {w['n']}"]
        for subset, published, weights in cases
        for name, text, w in zip(["delta_chi", "mean_period"], published, weights, strict=True)
    ]
    _, main_group = data["main_group"]
    _, all_compounds = data["weights"]
    return format_section(
        "Section 5.5: can the weights be read as chemistry?" + STAND_IN,
        format_table(
            ["compounds", "pocket, per deviation", "tutorial", "ours", "positive in"], rows
        ),
        "The tutorial reads both signs as physical laws. The mean weight of mean_period is "
        f"{abs(main_group['mean']) / main_group['sd']:.1f} deviations from zero on the main group, "
        f"and {abs(all_compounds['mean']) / all_compounds['sd']:.1f} on all 65. Below 2, a sign "
        "is a tendency at most.",
    )


class LargeSet(TypedDict):
    test: dict[str, Summary]
    mcc: dict[str, float]
    auc: dict[str, float]
    p: dict[str, float]
    by_family: Summary


def evaluate_large_set(settings: RunSettings) -> LargeSet:
    compounds = band_gaps(large=True)
    X, y = gap_table(compounds)
    models = {
        "majority": MajorityClass(),
        "pocket": PocketPerceptron(),
        "logistic": LogisticRegression(),
        "forest": RandomForest(),
    }
    seeds, families = settings.list_seeds(5, 50), [c.family for c in compounds]
    results = run_trials(models, X, y, seeds, None, settings.executor)
    by_family = trials(models["logistic"], X, y, seeds, families, settings.executor)
    return {
        "test": {name: summarise_accuracy(model_trials) for name, model_trials in results.items()},
        "mcc": {name: fmean(t.mcc for t in model_trials) for name, model_trials in results.items()},
        "auc": {name: fmean(t.auc for t in model_trials) for name, model_trials in results.items()},
        "p": compare(results, "majority"),
        "by_family": summarise_accuracy(by_family),
    }


def format_large_set(data: LargeSet) -> str:
    rows = [
        [k, format_range(v), data["mcc"][k], data["auc"][k], format_p_value(data["p"].get(k))]
        for k, v in data["test"].items()
    ]
    gain = data["test"]["pocket"]["mean"] - data["test"]["majority"]["mean"]
    return format_section(
        f"A check on 504 compounds, over {data['by_family']['n']} splits (not in the tutorial)",
        format_table(["model", "test accuracy", "MCC", "AUC", "p against majority"], rows),
        f"The pocket is {gain:+.3f} from always giving the commoner class. With whole families "
        f"held out, logistic regression scores {format_range(data['by_family'])}.",
    )
