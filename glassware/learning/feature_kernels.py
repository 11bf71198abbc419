"""Kernels that take their scales from the training samples, and weighted sums of them."""

from array import array
from collections.abc import Hashable, Sequence
from math import dist, exp, sumprod
from statistics import fmean
from typing import Any, NamedTuple

from glassware.core.progress import track_progress
from glassware.core.types import Row, Vector
from glassware.learning.features import Counts, Features
from glassware.learning.kernels import compute_median_distance
from glassware.learning.scaling import StandardScaler
from glassware.linalg import add_scaled, fill_upper_triangle

LEVELS_PER_DEVIATION = 32  # the resolution of LaplacianKernel
MAX_LIST_ROW_COUNT = 5000  # larger kernel matrices take 4 bytes an entry, but multiply slower


class BitSet(NamedTuple):
    bits: int
    size: int  # the sum of the counts, including those that have no bit


class UnaryEncoder:
    """Writes a count c as c ones, so that sum_j min(x_j, z_j) is the number of shared bits."""

    def __init__(self, training: Sequence[Counts]) -> None:
        self.widths: dict[Hashable, int] = {}
        for counts in training:
            for key, count in counts.items():
                self.widths[key] = max(count, self.widths.get(key, 0))
        self.offsets, offset = {}, 0
        for key in sorted(self.widths, key=repr):
            self.offsets[key] = offset
            offset += self.widths[key]

    def encode(self, counts: Counts) -> BitSet:
        """Return the bits of the counts, as far as a training sample can share them."""
        bits = 0
        for key, count in counts.items():
            if count > 0 and key in self.widths:
                bits |= (1 << min(count, self.widths[key])) - 1 << self.offsets[key]
        return BitSet(bits, sum(map(abs, counts.values())))


def measure_manhattan_distance(x: Any, z: Any) -> int:
    """Return sum_j |x_j - z_j| = sum_j (x_j + z_j - 2 min(x_j, z_j)) for two bit sets."""
    (x_bits, x_size), (z_bits, z_size) = x, z
    return int(x_size + z_size - 2 * (x_bits & z_bits).bit_count())


class BlockKernel[Block, Point]:
    """A kernel on one block of features. `encode` does the work that needs only one sample."""

    def __init__(self, training: Sequence[Block]) -> None:
        raise NotImplementedError

    def encode(self, block: Block) -> Point:
        raise NotImplementedError

    def compare(self, x: Point, others: Sequence[Point]) -> Vector:
        """Return k(x, z) for each of the others, which are the first training samples."""
        raise NotImplementedError

    def compare_with_itself(self, x: Point) -> float:
        """Return k(x, x)."""
        return 1.0


class MinMaxKernel(BlockKernel[Counts, BitSet]):
    """k = sum_j min(x_j, z_j) / sum_j max(x_j, z_j): Tanimoto's similarity, for counts."""

    def __init__(self, training: Sequence[Counts]) -> None:
        self.encoder = UnaryEncoder(training)

    def encode(self, block: Counts) -> BitSet:
        return self.encoder.encode(block)

    def compare(self, x: BitSet, others: Sequence[BitSet]) -> Vector:
        x_bits, x_size = x
        if not x_size:
            return [float(not z.size) for z in others]
        return [
            (shared := (x_bits & z_bits).bit_count()) / (x_size + z_size - shared)
            for z_bits, z_size in others
        ]


class IntersectionKernel(MinMaxKernel):
    """k = sum_j min(x_j, z_j), over its mean for x = z. On bits, it is the linear kernel."""

    def __init__(self, training: Sequence[Counts]) -> None:
        super().__init__(training)
        self.scale = fmean(sum(counts.values()) for counts in training) or 1.0

    def compare(self, x: BitSet, others: Sequence[BitSet]) -> Vector:
        return [(x.bits & z_bits).bit_count() / self.scale for z_bits, _ in others]

    def compare_with_itself(self, x: BitSet) -> float:
        return x.size / self.scale


class CountKernel(BlockKernel[Counts, Counts]):
    """k = x . z, over its mean for x = z: a sum of one contribution for each thing counted."""

    def __init__(self, training: Sequence[Counts]) -> None:
        self.scale = fmean(sumprod(x.values(), x.values()) for x in training)
        keys = {key for counts in training for key in counts}
        self.columns = {key: [float(counts.get(key, 0)) for counts in training] for key in keys}

    def encode(self, block: Counts) -> Counts:
        return block

    def compare(self, x: Counts, others: Sequence[Counts]) -> Vector:
        keys = sorted(key for key in x if key in self.columns)
        if not keys:
            return [0.0] * len(others)
        weights = [x[key] / self.scale for key in keys]
        rows = zip(*[self.columns[key][: len(others)] for key in keys], strict=True)
        return [sumprod(weights, z) for z in rows]

    def compare_with_itself(self, x: Counts) -> float:
        return sumprod(x.values(), x.values()) / self.scale


class Standardizer:
    """z = (x - mean) / deviation, for one row at a time."""

    def __init__(self, training: Sequence[Row]) -> None:
        scaler = StandardScaler().fit(training)
        self.scales = list(zip(scaler.mean_, scaler.std_, strict=True))

    def transform(self, row: Row) -> tuple[float, ...]:
        """Return the standardised row."""
        return tuple((x - mean) / std for x, (mean, std) in zip(row, self.scales, strict=True))


class RBFKernel(BlockKernel[Row, Row]):
    """k = exp(-0.1 |x - z|^2 / d), on d standardised features: a slowly varying function."""

    def __init__(self, training: Sequence[Row]) -> None:
        self.standardizer = Standardizer(training)

    def encode(self, block: Row) -> Row:
        return self.standardizer.transform(block)

    def compare(self, x: Row, others: Sequence[Row]) -> Vector:
        gamma = 0.1 / len(x)
        return [exp(-gamma * (distance := dist(x, z)) * distance) for z in others]


class LinearKernel(RBFKernel):
    """k = x . z / d, on d standardised features."""

    def compare(self, x: Row, others: Sequence[Row]) -> Vector:
        return [sumprod(x, z) / len(x) for z in others]

    def compare_with_itself(self, x: Row) -> float:
        return sumprod(x, x) / len(x)


class _DecayTable(dict[int, float]):
    """exp(-gamma d) by d. A matrix of these few shared floats is small, and fast to multiply."""

    gamma = 0.0

    def __missing__(self, distance: int) -> float:
        return self.setdefault(distance, exp(-self.gamma * distance))


class LaplacianKernel(BlockKernel[Row, BitSet]):
    """k = exp(-2 |x - z|_1 / median), on standardised features that are rounded to levels."""

    decay_rate = 2.0

    def __init__(self, training: Sequence[Row]) -> None:
        self.standardizer = Standardizer(training)
        self.origin = self.standardizer.transform(list(map(min, zip(*training, strict=True))))
        levels = [self._count_levels(row) for row in training]
        self.encoder = UnaryEncoder(levels)
        points = map(self.encoder.encode, levels)
        self.decay = _DecayTable()
        self.decay.gamma = self.decay_rate / compute_median_distance(
            points, measure_manhattan_distance
        )

    def _count_levels(self, row: Row) -> Counts:
        heights = add_scaled(self.standardizer.transform(row), -1.0, self.origin)
        return {
            j: round(LEVELS_PER_DEVIATION * min(max(z, -1e9), 1e9)) for j, z in enumerate(heights)
        }

    def encode(self, block: Row) -> BitSet:
        return self.encoder.encode(self._count_levels(block))

    def compare(self, x: BitSet, others: Sequence[BitSet]) -> Vector:
        return [self.decay[measure_manhattan_distance(x, z)] for z in others]


class WideLaplacianKernel(LaplacianKernel):
    """k = exp(-|x - z|_1 / (2 median)). It is nearly additive, so irrelevant features cost less."""

    decay_rate = 0.5


class Term(NamedTuple):
    """One term of a sum: `weight` times a kernel on the field of Features called `block`."""

    weight: float
    kernel_class: type[BlockKernel[Any, Any]]
    block: str


class SumKernel:
    """k(x, z) = sum_t weight_t k_t(x, z), for the training samples z. Empty blocks are skipped."""

    def __init__(self, terms: Sequence[Term], training: Sequence[Features]) -> None:
        self.parts = []
        for term in terms:
            blocks = [getattr(features, term.block) for features in training]
            if any(blocks):
                kernel = term.kernel_class(blocks)
                self.parts.append((term, kernel, [kernel.encode(block) for block in blocks]))
        self.training = training
        self.elements = {symbol for features in training for symbol in features.elements}
        self.diagonal = [self._compute_diagonal_entry(features) for features in training]

    def _compute_diagonal_entry(self, x: Features) -> float:
        return sum(
            term.weight * kernel.compare_with_itself(kernel.encode(getattr(x, term.block)))
            for term, kernel, _ in self.parts
        )

    def compute_row(self, x: Features, count: int | None = None) -> Vector:
        """Return k(x, z) for the first `count` training samples, or for all of them."""
        total: Vector = []
        for term, kernel, points in self.parts:
            row = kernel.compare(kernel.encode(getattr(x, term.block)), points[:count])
            if total:
                total = add_scaled(total, term.weight, row)
            else:
                total = row if term.weight == 1.0 else [term.weight * k for k in row]
        return total

    def compute_matrix(self) -> list[Any]:
        """Return the rows of K[i][j] = k(x_i, x_j), computing only the lower triangle."""
        K: list[Any] = []
        for i, x in enumerate(track_progress(self.training, "kernel matrix")):
            row = self.compute_row(x, i + 1)
            K.append(row if len(self.training) <= MAX_LIST_ROW_COUNT else array("f", row))
        return fill_upper_triangle(K)

    def measure_squared_distances(self, x: Features, row: Row) -> Vector:
        """Return k(x, x) + k(z, z) - 2 k(x, z) for each training sample, from x's kernel row."""
        k_xx = self._compute_diagonal_entry(x)
        return [k_xx + k_zz - 2.0 * k_xz for k_zz, k_xz in zip(self.diagonal, row, strict=True)]
