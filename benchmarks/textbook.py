"""Each algorithm as a first course writes it: indices, and a generator inside `sum`."""

from math import atan2, cos, exp, sin, sqrt, tanh

from glassware.core.types import Matrix, Vector


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def rbf(x: Vector, z: Vector, gamma: float) -> float:
    return exp(-gamma * sum((a - b) ** 2 for a, b in zip(x, z, strict=True)))


def solve(A: Matrix, b: Vector, shift: float = 0.0) -> Vector:
    n = len(A)
    L, x = [[0.0] * n for _ in range(n)], b[:]
    for i in range(n):
        for j in range(i + 1):
            rest = A[i][j] - sum(L[i][k] * L[j][k] for k in range(j))
            L[i][j] = sqrt(rest + shift) if i == j else rest / L[j][j]
    for i in range(n):
        x[i] = (x[i] - sum(L[i][k] * x[k] for k in range(i))) / L[i][i]
    for i in reversed(range(n)):
        x[i] = (x[i] - sum(L[k][i] * x[k] for k in range(i + 1, n))) / L[i][i]
    return x


def ridge_path(X: Matrix, y: Vector, gamma: float, shifts: Vector, new: Matrix) -> Matrix:
    K, rows = ([[rbf(x, z, gamma) for z in X] for x in some] for some in (X, new))
    return [[dot(alpha, row) for row in rows] for alpha in (solve(K, y, s) for s in shifts)]


def find_eigenvalues(A: Matrix) -> Vector:
    """Cyclic Jacobi, with the eigenvectors accumulated in V."""
    n, A = len(A), [row[:] for row in A]
    V = [[float(i == j) for j in range(n)] for i in range(n)]
    while sum(A[p][q] ** 2 for p in range(n) for q in range(p)) > 1e-20:
        for p in range(n):
            for q in range(p + 1, n):
                if abs(A[p][q]) > 1e-14:
                    gap = A[q][q] - A[p][p]
                    angle = 0.5 * atan2(2.0 * A[p][q] * (1.0 if gap >= 0.0 else -1.0), abs(gap))
                    c, s = cos(angle), sin(angle)
                    for row in A + V:
                        row[p], row[q] = c * row[p] - s * row[q], s * row[p] + c * row[q]
                    for k in range(n):
                        A[p][k], A[q][k] = c * A[p][k] - s * A[q][k], s * A[p][k] + c * A[q][k]
    return sorted((A[i][i] for i in range(n)), reverse=True)


def find_diffusion_eigenvalues(X: Matrix, width: float) -> Vector:
    K = [[rbf(x, z, 1.0 / width) for z in X] for x in X]
    d = [sum(row) for row in K]
    return find_eigenvalues(
        [
            [k / sqrt(d_i * d_j) for k, d_j in zip(row, d, strict=True)]
            for row, d_i in zip(K, d, strict=True)
        ]
    )


def find_principal_variances(X: Matrix) -> Vector:
    columns = [
        [x - total / len(X) for x in c]
        for c, total in zip(zip(*X, strict=True), map(sum, zip(*X, strict=False)), strict=False)
    ]
    return find_eigenvalues([[dot(a, b) / len(X) for a in columns] for b in columns])


def fit_perceptron(X: Matrix, y: Vector, n_epochs: int, pocket: bool) -> Vector:
    w, b, best, fewest = [0.0] * len(X[0]), 0.0, [0.0], len(X) + 1
    for _ in range(n_epochs):
        for x, label in zip(X, y, strict=True):
            if label * (dot(w, x) + b) <= 0.0:
                w, b = [w_j + label * x_j for w_j, x_j in zip(w, x, strict=True)], b + label
                if pocket:
                    errors = sum(
                        (dot(w, z) + b > 0.0) != (t > 0.0) for z, t in zip(X, y, strict=True)
                    )
                    best, fewest = (w, errors) if errors < fewest else (best, fewest)
    return best if pocket else w


def fit_kernel_perceptron(X: Matrix, y: Vector, gamma: float, n_epochs: int) -> list[int]:
    K, alpha, n = [[rbf(x, z, gamma) for z in X] for x in X], [0] * len(X), len(X)
    for _ in range(n_epochs):
        for i in range(n):
            if y[i] * sum(alpha[j] * y[j] * (K[i][j] + 1.0) for j in range(n) if alpha[j]) <= 0.0:
                alpha[i] += 1
    return alpha


def fit_softmax(X: Matrix, y: list[int], W: Matrix, n_epochs: int) -> list[Matrix]:
    """One row of weights for each class, with the gradient added up one sample at a time."""
    rows = [x + [1.0] for x in X]
    for _ in range(n_epochs):
        G = [[0.0] * len(w) for w in W]
        for x, label in zip(rows, y, strict=True):
            weights = [exp(dot(w, x)) for w in W]
            total = sum(weights)
            for k in range(len(W)):
                delta = (weights[k] / total - (k == label)) / len(X)
                for j in range(len(x)):
                    G[k][j] += delta * x[j]
        W = subtract_gradient(W, G)
    return [W]


def subtract_gradient(W: Matrix, G: Matrix) -> Matrix:
    return [[a - 0.5 * b for a, b in zip(w, g, strict=True)] for w, g in zip(W, G, strict=True)]


def fit_network(X: Matrix, y: Vector, layers: list[Matrix], n_epochs: int) -> list[Matrix]:
    """One hidden layer, with the gradient added up one sample at a time."""
    W, (v,) = layers
    for _ in range(n_epochs):
        G, g = [[0.0] * len(w) for w in W], [0.0] * len(v)
        for x, label in zip(X, y, strict=True):
            x = x + [1.0]
            h = [tanh(dot(w, x)) for w in W] + [1.0]
            delta = (1.0 / (1.0 + exp(-dot(v, h))) - (label > 0.0)) / len(X)
            for k in range(len(h)):
                g[k] += delta * h[k]
            for k in range(len(W)):
                back = delta * v[k] * (1.0 - h[k] ** 2)
                for j in range(len(x)):
                    G[k][j] += back * x[j]
        W, (v,) = subtract_gradient(W, G), subtract_gradient([v], [g])
    return [W, [v]]
