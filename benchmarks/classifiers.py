"""Lesson 1's models."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from glassware.baselines import LogisticRegression
from glassware.core.indexing import find_maximum_index
from glassware.forest import RandomForest
from perceptron import (
    KernelPerceptron,
    MLPClassifier,
    OneVsOne,
    OneVsRest,
    Perceptron,
    PocketPerceptron,
    SoftmaxClassifier,
    StandardScaler,
    separability,
)

from . import textbook
from .case import Case, Cases, generate_gaussian_rows, generate_labelled_rows


def create_perceptron_case(n: int, d: int) -> Case:
    X, y = generate_labelled_rows(n, d)

    def create_reference() -> Any:
        return import_module("sklearn.linear_model").Perceptron(
            tol=None, shuffle=False, max_iter=100
        )

    return Case(
        f"{n} x {d}",
        lambda: Perceptron(shuffle=False).fit(X, y).coef_,
        lambda: textbook.fit_perceptron(X, y, 100, pocket=False),
        compiled=lambda: create_reference().fit(X, y).coef_,
    )


def create_pocket_case(n: int, d: int) -> Case:
    X, y = generate_labelled_rows(n, d)
    return Case(
        f"{n} x {d}",
        lambda: PocketPerceptron(n_epochs=10, shuffle=False).fit(X, y).coef_,
        lambda: textbook.fit_perceptron(X, y, 10, pocket=True),
    )


def create_kernel_perceptron_case(n: int, d: int) -> Case:
    X, y = generate_labelled_rows(n, d, 1.5)
    return Case(
        f"{n} x {d}",
        lambda: KernelPerceptron("rbf", 0.1, n_epochs=30, shuffle=False).fit(X, y).alpha_,
        lambda: textbook.fit_kernel_perceptron(X, y, 0.1, 30),
    )


def create_mlp_case(n: int, d: int) -> Case:
    X, y = generate_labelled_rows(n, d)
    Z, start = StandardScaler().fit_transform(X), MLPClassifier(n_epochs=1).fit(X, y)
    return Case(
        f"{n} x {d}",
        lambda: MLPClassifier(n_epochs=100).fit(X, y).layers_,
        lambda: textbook.fit_network(Z, y, start._initialize_layers(d), 100),
    )


def create_softmax_case(n: int, d: int, class_count: int) -> Case:
    """Label each row with the index of the largest of its first `class_count` features."""
    X = generate_gaussian_rows(n, d)
    y = [find_maximum_index(x[:class_count]) for x in X]
    Z, start = StandardScaler().fit_transform(X), SoftmaxClassifier(n_epochs=1).fit(X, y)
    return Case(
        f"{n} x {d}, {class_count} classes",
        lambda: SoftmaxClassifier(n_epochs=100).fit(X, y).layers_,
        lambda: textbook.fit_softmax(Z, y, start._initialize_layers(d)[0], 100),
    )


def create_accuracy_case(
    name: str, ours: Any, create_reference: Callable[[], Any], n: int, d: int
) -> Case:
    """Compare by accuracy on 500 new rows, for models whose random choices or losses differ."""
    X, y = generate_labelled_rows(n + 500, d)

    def measure_accuracy(model: Any) -> Any:
        return model.fit(X[:n], y[:n]).score(X[n:], y[n:])

    return Case(
        f"{name}, {n} x {d}",
        lambda: measure_accuracy(ours),
        compiled=lambda: measure_accuracy(create_reference()),
        tolerance=0.08,
    )


def create_classifier_cases() -> Cases:
    def create_linear_model(name: str, **settings: Any) -> Any:
        return getattr(import_module("sklearn.linear_model"), name)(**settings)

    def create_wrapper(name: str) -> Any:
        return getattr(import_module("sklearn.multiclass"), name)(
            create_linear_model("LogisticRegression")
        )

    models: dict[str, tuple[Any, Callable[[], Any]]] = {
        "logistic": (LogisticRegression(), lambda: create_linear_model("LogisticRegression")),
        "softmax": (
            SoftmaxClassifier(200),
            lambda: create_linear_model("LogisticRegression", alpha=0.01),
        ),
        "one-vs-rest": (
            OneVsRest(LogisticRegression()),
            lambda: create_wrapper("OneVsRestClassifier"),
        ),
        "one-vs-one": (
            OneVsOne(LogisticRegression()),
            lambda: create_wrapper("OneVsOneClassifier"),
        ),
        "forest": (
            RandomForest(),
            lambda: import_module("sklearn.ensemble").RandomForestClassifier(30, random_state=0),
        ),
    }
    for name, pair in models.items():
        yield from (create_accuracy_case(name, *pair, n, d) for n, d in [(200, 4), (2000, 12)])


def create_separability_case(n: int, d: int, noise: float) -> Case:
    X, y = generate_labelled_rows(n, d, noise)
    A = [[-label * v for v in [*x, 1.0]] for x, label in zip(X, y, strict=True)]

    def solve_with_sympy() -> bool:
        simplex, exact = import_module("sympy.solvers.simplex"), import_module("sympy").Rational
        rows = [[sign * exact(v) for sign in (1, -1) for v in row] for row in A]  # w = u - v
        try:
            return bool(simplex.linprog([0] * len(rows[0]), rows, [-1] * n))
        except simplex.InfeasibleLPError:
            return False

    def solve_with_scipy() -> Any:
        program = import_module("scipy.optimize").linprog(
            [0] * (d + 1), A, [-1] * n, bounds=(None, None)
        )
        return program.status == 0

    return Case(
        f"{n} x {d}, {'noisy' if noise else 'clean'}",
        lambda: separability(X, y).separable,
        peer=solve_with_sympy if n <= 100 else None,
        compiled=solve_with_scipy,
    )


BENCHMARKS: dict[str, Callable[[], Cases]] = {
    "perceptron": lambda: map(create_perceptron_case, (70, 3000), (3, 12), strict=True),
    "pocket": lambda: map(create_pocket_case, (70, 3000), (3, 6), strict=True),
    "kernel_perceptron": lambda: map(
        create_kernel_perceptron_case, (70, 1000), (3, 12), strict=True
    ),
    "mlp": lambda: map(create_mlp_case, (70, 1000), (3, 12), strict=True),
    "softmax": lambda: map(create_softmax_case, (70, 1000), (3, 12), (3, 5), strict=True),
    "classifiers": create_classifier_cases,
    "separability": lambda: map(
        create_separability_case, (60, 60, 3000, 3000), (3, 3, 12, 12), (0, 1, 0, 1), strict=True
    ),
}
