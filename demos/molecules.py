"""Lesson 1 on drugs: a model can fit every molecule, and still not have learned the rule."""

from collections.abc import Iterator
from functools import partial
from typing import TypedDict

from chem_data import lipinski, molecules
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.types import Matrix, Summary, Vector
from glassware.diagnostics import ApplicabilityDomain
from glassware.evaluation import fit_scaled, trials
from glassware.io.text import format_list, format_range, format_section, format_table
from glassware.metrics import summarise
from perceptron import MLPClassifier, Perceptron, Scaled, separability

from .common import STAND_IN, Boundary, summarise_accuracy

COUNTERFACTUALS = {"A": [120.0, 6.5, 0.0], "B": [480.0, 1.0, 1.0], "C": [300.0, 4.5, 5.0]}
NETWORK = MLPClassifier(n_epochs=1000, learning_rate=1.0)


class Training(TypedDict):
    points: Matrix
    labels: list[bool]
    history: list[int]
    epochs: Summary
    weights: Vector
    weight_spread: list[Summary]
    boundary: Boundary
    margin: float
    bound: float


def summarise_training(X: Matrix, y: list[bool], models: list[Scaled]) -> Training:
    exact = separability(models[0].scaler_.transform(X), y)
    return {
        "points": X,
        "labels": y,
        "history": models[0].model_.history_,
        "epochs": summarise([m.model_.n_iter_ for m in models]),
        "weights": models[0].model_.coef_,
        "weight_spread": [
            summarise(w) for w in zip(*[m.model_.coef_ for m in models], strict=True)
        ],
        "boundary": models[0].boundary(),
        "margin": exact.margin,
        "bound": exact.mistake_bound,
    }


def format_training(data: Training) -> str:
    names, published = ["MW", "logP", "HBD"], [-1.629, -4.875, -3.852]
    rows = [["epochs", 9, len(data["history"]), format_range(data["epochs"], ".1f")]] + [
        [f"weight of {name}", t, w, format_range(summary)]
        for name, t, w, summary in zip(
            names, published, data["weights"], data["weight_spread"], strict=True
        )
    ]
    always_negative = [
        name
        for name, summary in zip(names, data["weight_spread"], strict=True)
        if summary["max"] < 0
    ]
    return format_section(
        "A perceptron on 30 molecules" + STAND_IN,
        format_table(["", "tutorial", "ours", f"over {data['epochs']['n']} seeds"], rows),
        f"A plane separates them with a margin of {data['margin']:.4f}, so training must end "
        f"within {data['bound']:.0f} mistakes. Negative for every seed, as the rules suggest: "
        f"{format_list(always_negative)}.",
    )


class Counterfactual(TypedDict):
    name: str
    x: Vector
    passes: bool
    score: float
    plane_wrong: int
    mlp_wrong: int
    in_domain: bool


class Counterfactuals(TypedDict):
    rows: list[Counterfactual]
    planes: int
    loss: Summary


def evaluate_counterfactuals(
    X: Matrix, perceptrons: list[Scaled], networks: list[Scaled]
) -> Counterfactuals:
    rows: list[Counterfactual] = []
    domain = ApplicabilityDomain().fit(X)
    for name, x in COUNTERFACTUALS.items():
        passes = lipinski(*x)
        rows.append(
            {
                "name": name,
                "x": x,
                "passes": passes,
                "score": perceptrons[0].decision_function([x])[0],
                "plane_wrong": sum(m.predict([x]) != [passes] for m in perceptrons),
                "mlp_wrong": sum(m.predict([x]) != [passes] for m in networks),
                "in_domain": domain.contains([x])[0],
            }
        )
    losses = summarise([m.model_.history_[-1] for m in networks])
    return {"rows": rows, "planes": len(perceptrons), "loss": losses}


def format_counterfactuals(data: Counterfactuals) -> str:
    n = data["loss"]["n"]
    header = ["", "MW, logP, HBD", "passes", "tutorial's score", "ours"]
    rows = [
        [
            r["name"],
            format_list(f"{v:g}" for v in r["x"]),
            r["passes"],
            published,
            f"{r['score']:+.2f}",
        ]
        + [f"{r['plane_wrong']} of {data['planes']}", f"{r['mlp_wrong']} of {n}", r["in_domain"]]
        for r, published in zip(data["rows"], ["+1.57", "+2.77", "-6.09"], strict=True)
    ]
    failed = [r["name"] for r in data["rows"] if 2 * r["mlp_wrong"] > n]
    return format_section(
        "Three invented molecules near the corners of the rules" + STAND_IN,
        format_table(header + ["plane wrong", "MLP wrong", "in domain"], rows),
        f"The MLP's training loss falls to {format_range(data['loss'], '.4f')} (tutorial: 0.0029). "
        f"The molecules that it usually gets wrong: {format_list(failed)}. A model that could bend "
        "around a corner learns it only where there are data.",
    )


def format_scaffolds(data: dict[str, Summary]) -> str:
    change = data["by scaffold"]["mean"] - data["at random"]["mean"]
    return format_section(
        "Held-out molecules (not in the tutorial)",
        format_table(
            ["split", "test accuracy"], [[key, format_range(value)] for key, value in data.items()]
        ),
        f"Keeping each scaffold on one side changes the accuracy by {change:+.3f}, where one split "
        f"alone varies by {data['at random']['sd']:.3f}. The label is a rule on the three "
        "features, and no property of the scaffold, so a random split has little to leak here. "
        "Chapter 7 of the course shows a measured property for which the split matters.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    drugs, seeds = molecules(), settings.list_seeds(20, 50)
    X = [[m.mw, m.logp, m.hbd] for m in drugs]
    y = [lipinski(*x) for x in X]
    perceptrons = settings.map(partial(fit_scaled, Perceptron(), X, y), seeds, "perceptrons")
    yield Section("training", summarise_training(X, y, perceptrons), format_training)
    networks = settings.map(partial(fit_scaled, NETWORK, X, y), settings.list_seeds(3, 50), "MLPs")
    yield Section(
        "counterfactuals",
        evaluate_counterfactuals(X, perceptrons, networks),
        format_counterfactuals,
    )
    splits = {"at random": None, "by scaffold": [m.scaffold for m in drugs]}
    results = {
        k: trials(Perceptron(), X, y, seeds, g, settings.executor) for k, g in splits.items()
    }
    yield Section(
        "scaffolds",
        {k: summarise_accuracy(model_trials) for k, model_trials in results.items()},
        format_scaffolds,
    )


EXPERIMENT = Experiment(
    name="molecules",
    summary="lesson 1: drug-likeness, and why a plane cannot learn three rules",
    title="does a molecule meet MW <= 500, logP <= 5 and HBD <= 5?",
    compute_sections=compute_sections,
)
