"""Part of `chemistry`: do more descriptors help? Experiment 4, and the count of d electrons."""

from collections.abc import Iterable
from statistics import fmean
from typing import TypedDict

from chem_data import Compound, gap_table
from glassware.core.experiment import RunSettings
from glassware.core.types import Summary, Vector
from glassware.diagnostics import variance_inflation
from glassware.evaluation import compare, trials
from glassware.io.text import (
    format_list,
    format_range,
    format_section,
    format_table,
)
from glassware.significance import SIGNIFICANCE_LEVEL
from perceptron import Perceptron, PocketPerceptron, separability

from .common import (
    STAND_IN,
    summarise_accuracy,
    summarise_training_accuracy,
)


class FeatureSets(TypedDict):
    first: Vector
    train: list[Summary]
    test: list[Summary]
    p: list[float | None]
    separable: list[bool]
    vif: Vector


def compare_feature_sets(
    compounds: list[Compound], settings: RunSettings, seeds: range
) -> FeatureSets:
    tables = {str(count): gap_table(compounds, count) for count in (2, 3, 4)}
    model = Perceptron(n_epochs=200)
    results = {
        key: trials(model, X, y, seeds, None, settings.executor) for key, (X, y) in tables.items()
    }
    return {
        "first": [model_trials[0].accuracy for model_trials in results.values()],
        "train": [summarise_training_accuracy(results[key], *tables[key]) for key in tables],
        "test": [summarise_accuracy(model_trials) for model_trials in results.values()],
        "p": [compare(results, "2").get(key) for key in results],
        "separable": [separability(*data).separable for data in tables.values()],
        "vif": variance_inflation(tables["4"][0]),
    }


def format_verdict(p_values: Iterable[float | None], reference_name: str) -> str:
    significant_count = sum(p is not None and p < SIGNIFICANCE_LEVEL for p in p_values)
    return (
        f"By the corrected t-test, {significant_count or 'none'} of these differ from "
        f"{reference_name}."
    )


def format_more_features(data: FeatureSets) -> str:
    names = ["delta_chi, mean_period", "+ mean_chi", "+ mean_valence"]
    columns: list[Iterable[object]] = [
        [0.9, 0.85, 0.85],
        data["first"],
        map(format_range, data["test"]),
        data["p"],
        data["separable"],
    ]
    header = [
        "features",
        "tutorial",
        "ours",
        f"over {data['test'][0]['n']} seeds",
        "p",
        "separable",
    ]
    training_rows = zip(names, [0.933, 0.911, 0.956], map(format_range, data["train"]), strict=True)
    strength = "mild" if max(data["vif"]) < 5 else "strong"
    return format_section(
        "Experiment 4: test accuracy with more descriptors" + STAND_IN,
        format_table(header, zip(names, *columns, strict=True)),
        format_table(["training accuracy", "tutorial", header[3]], training_rows),
        format_verdict(data["p"], "two features") + " The tutorial blames collinearity, which is "
        f"{strength} here: the variance inflation factors are "
        f"{format_list(f'{v:.2f}' for v in data['vif'])}.",
    )


class DescriptorVariant(TypedDict):
    test: Summary
    d_block: float
    separable: bool


DElectrons = TypedDict(
    "DElectrons", {"p": float, "without": DescriptorVariant, "with": DescriptorVariant}
)


def evaluate_d_electrons(
    compounds: list[Compound], settings: RunSettings, seeds: range
) -> DElectrons:
    rows, y = gap_table(compounds, 5)
    tables = {"without": [x[:2] for x in rows], "with": [x[:2] + x[4:] for x in rows]}
    results = {
        k: trials(PocketPerceptron(), X, y, seeds, None, settings.executor)
        for k, X in tables.items()
    }

    def summarise_variant(key: str) -> DescriptorVariant:
        is_correct = [
            predicted == y[i]
            for t in results[key]
            for i, predicted in zip(t.test, t.predicted, strict=True)
            if rows[i][4]
        ]
        return {
            "test": summarise_accuracy(results[key]),
            "d_block": fmean(is_correct),
            "separable": separability(tables[key], y).separable,
        }

    return {
        "p": compare(results, "without")["with"],
        "without": summarise_variant("without"),
        "with": summarise_variant("with"),
    }


def format_d_electrons(data: DElectrons) -> str:
    rows = [
        [
            f"{key} d_electrons",
            format_range(variant["test"]),
            variant["d_block"],
            variant["separable"],
        ]
        for key, variant in [("without", data["without"]), ("with", data["with"])]
    ]
    gain = data["with"]["test"]["mean"] - data["without"]["test"]["mean"]
    evidence = "beyond" if data["p"] < SIGNIFICANCE_LEVEL else "within"
    return format_section(
        "The tutorial blames d electrons. Does counting them help?" + STAND_IN,
        format_table(["pocket", "test accuracy", "on d-block compounds", "separable"], rows),
        f"The count changes the accuracy by {gain:+.3f} (p = {data['p']:.2f}), which is {evidence} "
        f"the noise. With it, {1 - data['with']['d_block']:.0%} of the d-block compounds are still "
        "wrong.",
    )
