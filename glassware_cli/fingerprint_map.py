"""The distance by which `embed` maps molecules, and tables of fingerprint bits."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist, hypot

from chem_data import compute_fingerprint
from glassware.core.types import Matrix, Row, Vector
from glassware.learning.feature_kernels import MinMaxKernel
from glassware.learning.features import (
    MAX_SAMPLE_COUNT,
    Counts,
    compute_features,
    find_fingerprint_columns,
)
from glassware_cli.samples import Samples
from glassware_cli.structures import StructureColumn

MAX_FINGERPRINT_DENSITY = 0.25  # denser integer columns are more likely a spectrum or an image
NUMBER_WEIGHT = 0.5  # a difference of two deviations in a feature weighs as much as no shared bit


_compute_cached_fingerprint = lru_cache(maxsize=MAX_SAMPLE_COUNT)(compute_fingerprint)


class FingerprintColumn(StructureColumn):
    """SMILES that are mapped by fingerprint. Its size stands in for the unused descriptors."""

    def list_descriptor_names(self) -> list[str]:
        return ["fingerprint (SMILES)"]

    def compute_descriptors(self, text: str) -> Vector:
        return [float(len(_compute_cached_fingerprint(text)))]


class FingerprintDistance:
    """1 - Tanimoto's similarity, between rows that start with the index of a distinct fingerprint.

    The rest of each row holds other features, whose Euclidean distance is added in quadrature.
    """

    def __init__(self, fingerprints: Sequence[Counts]) -> None:
        self.kernel = MinMaxKernel(fingerprints)
        encoded = [self.kernel.encode(fingerprint) for fingerprint in fingerprints]
        self.points = sorted(set(encoded))
        index_by_point = {point: index for index, point in enumerate(self.points)}
        self.indices = [index_by_point[point] for point in encoded]

    def __call__(self, x: Row, z: Row) -> float:
        (similarity,) = self.kernel.compare(self.points[int(x[0])], [self.points[int(z[0])]])
        if len(x) == 1:
            return 1.0 - similarity
        return hypot(1.0 - similarity, NUMBER_WEIGHT * dist(x[1:], z[1:]))


def separate_fingerprints(samples: Samples) -> tuple[list[Counts], Matrix]:
    """Return each row's fingerprint and its other features. Most tables have no fingerprints."""
    if samples.input_type == "smiles":
        numbers = [x[: samples.column_count] for x in samples.X]
        return list(map(_compute_cached_fingerprint, samples.structures)), numbers
    columns = find_fingerprint_columns(samples.X)
    if columns:
        features = compute_features(samples.X, "numeric", columns)
        nonzero_count = sum(len(x.fingerprint) for x in features)
        if nonzero_count <= MAX_FINGERPRINT_DENSITY * len(columns) * len(features):
            return [x.fingerprint for x in features], [list(x.numbers) for x in features]
    return [], samples.X
