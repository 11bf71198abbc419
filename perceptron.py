"""Lesson 1: the perceptron family, from one neuron to a hidden layer.

Read `score` and `fit_perceptron` first. Every class below changes one thing about them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import batched, combinations, pairwise, repeat
from math import exp, fma, log, sqrt, sumprod, tanh
from operator import sub, truediv
from typing import Any

from glassware.core.errors import InputError
from glassware.core.indexing import select_items
from glassware.core.progress import track_progress
from glassware.core.types import Label, Matrix, Row, Vector
from glassware.core.validation import (
    convert_to_labels,
    convert_to_signs,
    create_random_generator,
    require_count,
    require_positive,
)
from glassware.learning.error_screen import ErrorScreen
from glassware.learning.estimator import (
    BinaryClassifier,
    Classifier,
    Estimator,
    clone,
    expand_binary_scores,
    select_rows,
    validate_rows,
)
from glassware.learning.hulls import separability
from glassware.learning.kernels import (
    KernelChoice,
    choose_gamma,
    create_kernel,
    iterate_kernel_rows,
)
from glassware.learning.scaling import Scaled, StandardScaler
from glassware.learning.splits import train_test_split
from glassware.linalg import add_scaled, norm, transpose

__all__ = [
    "KernelPerceptron",
    "MLPClassifier",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "PocketPerceptron",
    "Scaled",
    "SoftmaxClassifier",
    "StandardScaler",
    "fit_perceptron",
    "score",
    "separability",
    "train_test_split",
]

KERNEL_CACHE_SIZE = 5_000_000  # kernel values that the kernel perceptron keeps for reuse
MAX_FMA_INPUT_COUNT = 5  # a unit with more inputs is faster with one sumprod for each sample


def score(w: Row, b: float, x: Row) -> float:
    """Return w . x + b. Its sign is the side of the boundary that x is on."""
    return sumprod(w, x) + b


def fit_perceptron(
    X: Matrix, y: Row, learning_rate: float = 1.0, n_epochs: int = 100
) -> tuple[Vector, float, list[int]]:
    """Return w, b and the number of mistakes in each epoch, for labels y of -1 and +1.

    A sample is a mistake if y (w . x + b) <= 0. Each mistake moves the boundary towards it:
    w <- w + eta y x  and  b <- b + eta y.
    """
    w = [0.0] * len(X[0])
    b = 0.0

    def train_on_sample(i: int) -> bool:
        nonlocal b
        is_mistake = y[i] * score(w, b, X[i]) <= 0.0
        if is_mistake:
            for j in range(len(w)):
                w[j] += learning_rate * y[i] * X[i][j]
            b += learning_rate * y[i]
        return is_mistake

    history = run_epochs(train_on_sample, [range(len(X))] * n_epochs)
    return w, b, history


def run_epochs(
    train_on_sample: Callable[[int], bool], orders: Iterable[Sequence[int]]
) -> list[int]:
    """Visit the samples in each order, and stop after an epoch with no mistake.

    `train_on_sample(i)` returns whether sample i was a mistake. The result is the number of
    mistakes in each epoch.
    """
    history = []
    for order in orders:
        mistake_count = 0
        for i in order:
            if train_on_sample(i):
                mistake_count += 1
        history.append(mistake_count)
        if mistake_count == 0:
            break
    return history


def generate_orders(n_samples: int, n_epochs: int, shuffle: bool, seed: int) -> Iterator[list[int]]:
    """Yield the order in which each epoch visits the samples."""
    require_count("n_epochs", n_epochs)
    rng, order = create_random_generator(seed), list(range(n_samples))
    for _ in track_progress(range(n_epochs), "epochs"):
        if shuffle:
            rng.shuffle(order)
        yield order


class Perceptron(BinaryClassifier):
    """`fit_perceptron` for any two labels, with the samples shuffled in every epoch.

    `history_` holds the number of mistakes in each epoch, and ends in 0 if training converged.
    With `track_updates`, `updates_` holds (w, b) after each mistake.
    """

    saved_fields = {
        "coef_": Vector,
        "intercept_": float,
        "history_": list[int],
        "n_iter_": int,
        "updates_": list[tuple[Vector, float]],
    }

    def __init__(
        self,
        learning_rate: float = 1.0,
        n_epochs: int = 100,
        shuffle: bool = True,
        seed: int = 0,
        track_updates: bool = False,
    ) -> None:
        self.learning_rate = learning_rate
        self.n_epochs = n_epochs
        self.shuffle = shuffle
        self.seed = seed
        self.track_updates = track_updates

    def _train(self, X: Matrix, y: Vector, on_update: Callable[[Vector, float], None]) -> None:
        """Train from zero weights, and call `on_update(w, b)` after each mistake."""
        require_positive("learning_rate", self.learning_rate)
        self.updates_: list[tuple[Vector, float]] = []
        w, b = [0.0] * len(X[0]), 0.0

        def train_on_sample(i: int) -> bool:
            nonlocal w, b
            is_mistake = y[i] * (sumprod(w, X[i]) + b) <= 0.0
            if is_mistake:
                step = float(self.learning_rate) * y[i]
                w, b = add_scaled(w, step, X[i]), b + step
                if self.track_updates:
                    self.updates_.append((w[:], b))
                on_update(w, b)
            return is_mistake

        orders = generate_orders(len(X), self.n_epochs, self.shuffle, self.seed)
        self.history_ = run_epochs(train_on_sample, orders)
        self.n_iter_ = len(self.history_)

    def _store_weights(self, w: Vector, b: float) -> None:
        self.coef_, self.intercept_ = w, b

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        self._train(X, convert_to_signs(y, self.classes_), on_update=self._store_weights)

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return expand_binary_scores(score(self.coef_, self.intercept_, x) for x in X)

    def margin(self, X: Any, y: Any) -> Vector:
        """Return y (w . x + b) / |w|: each sample's distance from the boundary, < 0 if wrong."""
        scores = self.decision_function(X)
        signs = convert_to_signs(convert_to_labels(y, len(scores)), self.classes_)
        length = norm(self.coef_)
        if length == 0.0:
            raise InputError("all weights are zero, so there is no boundary to measure from")
        return [sign * s / length for sign, s in zip(signs, scores, strict=True)]


def count_errors(w: Row, b: float, X: Matrix, y: Row) -> int:
    """Return how many of the labels, -1 or +1, the boundary predicts wrongly."""
    return sum((score(w, b, x) > 0.0) != (label > 0.0) for x, label in zip(X, y, strict=True))


class PocketPerceptron(Perceptron):
    """Train as usual, but keep the weights with the fewest errors so far (Gallant's "pocket").

    On inseparable data, the last weights depend mostly on the last mistake. `n_errors_` is the
    number of training errors of the weights that were kept.
    """

    saved_fields = {"n_errors_": int}

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        signs = convert_to_signs(y, self.classes_)
        screen = ErrorScreen(X, signs)
        self.n_errors_ = len(X) + 1

        def store_if_better(w: Vector, b: float) -> None:
            if screen.has_at_least_errors(self.n_errors_, w, b):
                return  # an optimisation only: the exact count below would reject them too
            error_count = count_errors(w, b, X, signs)
            if error_count < self.n_errors_:
                self._store_weights(w, b)
                self.n_errors_ = error_count
                screen.sort_by_boundary(w, b)

        self._train(X, signs, on_update=store_if_better)


class KernelPerceptron(BinaryClassifier):
    """The perceptron with x_i . x replaced by a kernel: f(x) = sum_i alpha_i y_i k(x_i, x) + b.

    `alpha_` counts the mistakes on each sample, and b = sum_i alpha_i y_i. The kernel is a
    function of two rows, or "linear", "polynomial", "rbf", "laplacian" or "tanimoto".
    """

    saved_fields = {
        "gamma_": float,
        "alpha_": list[int],
        "intercept_": float,
        "support_vectors_": Matrix,
        "dual_coef_": Vector,
        "history_": list[int],
        "n_iter_": int,
    }

    def __init__(
        self,
        kernel: KernelChoice = "rbf",
        gamma: float | None = None,
        degree: int = 2,
        n_epochs: int = 100,
        shuffle: bool = True,
        seed: int = 0,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.n_epochs = n_epochs
        self.shuffle = shuffle
        self.seed = seed

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        signs, n = convert_to_signs(y, self.classes_), len(X)
        self.gamma_ = choose_gamma(self.kernel, self.gamma, X)
        k = create_kernel(self.kernel, self.gamma_, self.degree)
        self.alpha_, self.intercept_ = [0] * n, 0.0
        f = [0.0] * n  # f(x) - b for every sample; it changes only on a mistake

        @lru_cache(KERNEL_CACHE_SIZE // n)
        def compute_kernel_row(i: int) -> Vector:
            return [k(X[i], x) for x in X]

        def train_on_sample(i: int) -> bool:
            is_mistake = signs[i] * (f[i] + self.intercept_) <= 0.0
            if is_mistake:
                self.alpha_[i] += 1
                self.intercept_ += signs[i]
                f[:] = add_scaled(f, signs[i], compute_kernel_row(i))
            return is_mistake

        orders = generate_orders(n, self.n_epochs, self.shuffle, self.seed)
        self.history_ = run_epochs(train_on_sample, orders)
        self.n_iter_ = len(self.history_)
        support = [i for i in range(n) if self.alpha_[i] > 0]
        self.support_vectors_ = select_items(X, support)
        self.dual_coef_ = [self.alpha_[i] * signs[i] for i in support]

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        k = create_kernel(self.kernel, self.gamma_, self.degree)
        rows = iterate_kernel_rows(k, X, self.support_vectors_)
        return expand_binary_scores(score(self.dual_coef_, self.intercept_, row) for row in rows)


class OneVsRest(Classifier):
    """One copy of a two-class model for each class against all others. The highest score wins."""

    saved_fields = {"estimators_": list[Estimator]}

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        self.estimators_ = []
        for positive_class in self.classes_:
            labels = [int(label == positive_class) for label in y]
            self.estimators_.append(clone(self.estimator).fit(X, labels))

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        return transpose(model.decision_function(X) for model in self.estimators_)


class OneVsOne(Classifier):
    """One copy of a two-class model for each pair of classes. The class with most votes wins."""

    saved_fields = {"estimators_": list[Estimator]}

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        self.estimators_ = []
        for first, second in combinations(self.classes_, 2):
            indices = [i for i, label in enumerate(y) if label in (first, second)]
            labels = [int(y[i] == second) for i in indices]
            self.estimators_.append(clone(self.estimator).fit(select_rows(X, indices), labels))

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        pairwise_scores = transpose(model.decision_function(X) for model in self.estimators_)
        return [self._count_votes(scores) for scores in pairwise_scores]

    def _count_votes(self, pairwise_scores: Row) -> Vector:
        """Return each class's votes. Its summed scores break ties, and add under half a vote."""
        class_count = len(self.classes_)
        votes, totals = [0] * class_count, [0.0] * class_count
        for (first, second), s in zip(
            combinations(range(class_count), 2), pairwise_scores, strict=True
        ):
            votes[second if s > 0.0 else first] += 1
            totals[first] -= s
            totals[second] += s
        return [v + t / (3.0 * (abs(t) + 1.0)) for v, t in zip(votes, totals, strict=True)]


# The networks below process a whole batch at once. In a matrix of activations, scores or deltas,
# each row belongs to one unit, and holds its value for every sample. In a layer, each row holds
# one unit's weights, with its bias last.


def softmax(scores: Matrix) -> Matrix:
    """Return the probabilities p_k = exp(z_k) / sum_j exp(z_j)."""
    maxima = list(map(max, *scores, strict=True))  # subtracted, so that exp cannot overflow
    weights = [list(map(exp, map(sub, z_k, maxima, strict=True))) for z_k in scores]
    totals = list(map(sum, zip(*weights, strict=True)))
    return [list(map(truediv, weight, totals, strict=True)) for weight in weights]


def compute_weighted_sums(layer: Matrix, activations: Matrix) -> list[Iterable[float]]:
    """Return z_k = sum_j W_kj a_j + b_k for each unit k, to be iterated over once."""
    if len(activations) > MAX_FMA_INPUT_COUNT:
        samples = list(zip(*activations, strict=True))
        return [[sumprod(w, a) + b for a in samples] for *w, b in layer]
    sums = []
    for *w, b in layer:
        z: Iterable[float] = repeat(b)
        for w_j, a_j in zip(w, activations, strict=True):
            z = map(fma, repeat(w_j), a_j, z, strict=False)  # fma(w, a, z) is w a + z
        sums.append(z)
    return sums


def compute_output_scores(layer: Matrix, activations: Matrix) -> Matrix:
    """Return each class's scores z_k. Two classes need one unit, and have the scores (0, z)."""
    z = list(map(list, compute_weighted_sums(layer, activations)))
    return z if len(z) > 1 else [[0.0] * len(z[0]), z[0]]


def compute_loss_and_deltas(
    layer: Matrix, activations: Matrix, y: list[int]
) -> tuple[float, Matrix]:
    """Return the loss -mean(log p_y), and each output unit's delta_k = p_k - [y = k].

    A unit's delta is the derivative of one sample's loss by that unit's weighted sum.
    """
    scores = compute_output_scores(layer, activations)
    if len(layer) == 1:  # the softmax of (0, z) is the sigmoid, which needs one exponential
        margins = [z if k else -z for z, k in zip(scores[1], y, strict=True)]
        p_true = [1.0 / (1.0 + exp(-m)) if m > -700.0 else 1e-300 for m in margins]
        deltas = [[p - 1.0 if k else 1.0 - p for p, k in zip(p_true, y, strict=True)]]
    else:
        deltas = softmax(scores)
        p_true = [deltas[k][i] or 1e-300 for i, k in enumerate(y)]
        for i, k in enumerate(y):
            deltas[k][i] -= 1.0
    return -sum(map(log, p_true)) / len(y), deltas


def compute_layer_gradient(deltas: Matrix, activations: Matrix) -> Matrix:
    """Return dL/dW_kj = mean(delta_k a_j), and last in each row dL/db_k = mean(delta_k)."""
    n = len(deltas[0])
    return [[sumprod(delta, a) / n for a in activations] + [sum(delta) / n] for delta in deltas]


class SoftmaxClassifier(Classifier):
    """One score per class, p = softmax(W x + b), and gradient descent on the loss -mean(log p_y).

    The inputs are standardised first, so that one learning rate suits any units. `history_` holds
    the loss in each epoch. Each step uses `batch_size` samples, or all of them.
    """

    saved_fields = {"scaler_": StandardScaler, "layers_": list[Matrix], "history_": Vector}

    def __init__(
        self,
        n_epochs: int = 2000,
        seed: int = 0,
        learning_rate: float = 0.5,
        batch_size: int | None = None,
    ) -> None:
        self.n_epochs = n_epochs
        self.seed = seed
        self.learning_rate = learning_rate
        self.batch_size = batch_size

    def _get_hidden_sizes(self) -> list[int]:
        return []

    def _compute_activations(self, inputs: Matrix) -> Matrix:
        """Return what the output layer receives: here, the inputs themselves."""
        return inputs

    def _compute_gradients(self, inputs: Matrix, y: list[int]) -> tuple[float, list[Matrix]]:
        """Return the loss, and its gradient for each layer, for the class indices y."""
        loss, deltas = compute_loss_and_deltas(self.layers_[-1], inputs, y)
        return loss, [compute_layer_gradient(deltas, inputs)]

    def _initialize_layers(self, n_features: int) -> list[Matrix]:
        """Draw small random weights. Units that start out equal would stay equal."""
        rng, class_count = create_random_generator(self.seed), len(self.classes_)
        sizes = [n_features, *self._get_hidden_sizes(), 1 if class_count == 2 else class_count]
        return [
            [[rng.gauss(0.0, 1.0 / sqrt(n_in)) for _ in range(n_in + 1)] for _ in range(n_out)]
            for n_in, n_out in pairwise(sizes)
        ]

    def _fit_rows(self, X: Matrix, y: list[Label]) -> None:
        n = len(X)
        batch_size = n if self.batch_size is None else self.batch_size
        require_count("batch_size", batch_size)
        require_positive("learning_rate", self.learning_rate)
        self.scaler_ = StandardScaler().fit(X)
        Z, class_indices = self.scaler_.transform(X), [self.classes_.index(label) for label in y]
        self.layers_, self.history_ = self._initialize_layers(len(X[0])), []

        @lru_cache(1)  # a batch of all samples is the same in every epoch
        def select_batch(batch: tuple[int, ...]) -> tuple[Matrix, list[int]]:
            return transpose(select_items(Z, batch)), select_items(class_indices, batch)

        for order in generate_orders(n, self.n_epochs, batch_size < n, self.seed):
            epoch_loss = 0.0
            for batch in batched(order, batch_size, strict=False):
                loss, gradients = self._compute_gradients(*select_batch(batch))
                step = -float(self.learning_rate) * len(batch) / min(batch_size, n)
                for layer, gradient in zip(self.layers_, gradients, strict=True):
                    layer[:] = [
                        add_scaled(w, step, g) for w, g in zip(layer, gradient, strict=True)
                    ]
                epoch_loss += loss * len(batch) / n
            self.history_.append(epoch_loss)

    def _compute_class_scores(self, X: Matrix) -> Matrix:
        inputs = transpose(validate_rows(self.scaler_.transform(X)))
        activations = self._compute_activations(inputs)
        return transpose(compute_output_scores(self.layers_[-1], activations))

    def predict_proba(self, X: Any) -> Matrix:
        """Return each row's probability for each class."""
        scores = self._compute_class_scores(self._validate_features(X))
        return transpose(softmax(transpose(scores)))


class MLPClassifier(SoftmaxClassifier):
    """The softmax classifier after a hidden layer, which makes its boundary non-linear."""

    def __init__(
        self,
        n_hidden: int = 8,
        n_epochs: int = 2000,
        seed: int = 0,
        learning_rate: float = 0.5,
        batch_size: int | None = None,
    ) -> None:
        super().__init__(n_epochs, seed, learning_rate, batch_size)
        self.n_hidden = n_hidden

    def _get_hidden_sizes(self) -> list[int]:
        require_count("n_hidden", self.n_hidden)
        return [self.n_hidden]

    def _compute_activations(self, inputs: Matrix) -> Matrix:
        """Return h_j = tanh(sum_i W_ji x_i + b_j)."""
        return [list(map(tanh, z)) for z in compute_weighted_sums(self.layers_[0], inputs)]

    def _compute_gradients(self, inputs: Matrix, y: list[int]) -> tuple[float, list[Matrix]]:
        """Backpropagate the output deltas to the hidden units, using tanh' = 1 - tanh^2.

        delta_j = (1 - h_j^2) sum_k W_kj delta_k
        """
        output_layer = self.layers_[-1]
        h = self._compute_activations(inputs)
        loss, output_deltas = compute_loss_and_deltas(output_layer, h, y)
        backward_layer = [[w_k[j] for w_k in output_layer] + [0.0] for j in range(len(h))]
        sums = compute_weighted_sums(backward_layer, output_deltas)
        hidden_deltas = []
        for h_j, sums_j in zip(h, sums, strict=True):
            hidden_deltas.append([(1.0 - a * a) * s for a, s in zip(h_j, sums_j, strict=True)])
        return loss, [
            compute_layer_gradient(hidden_deltas, inputs),
            compute_layer_gradient(output_deltas, h),
        ]
