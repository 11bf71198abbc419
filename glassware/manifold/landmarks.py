"""Landmarks: a random sample that represents a cloud too large for an exact diffusion map."""

from glassware.core.progress import track_progress
from glassware.core.validation import create_random_generator
from glassware.learning.point_cloud import Point, PointCloud
from glassware.neighbours import find_nearest_index

LANDMARK_COUNT = 1_500


def assign_landmarks(cloud: PointCloud) -> list[Point]:
    """Return each point's nearest landmark, which will carry its weight."""
    sample = sorted(create_random_generator(0).sample(cloud.points, LANDMARK_COUNT))
    return [
        sample[find_nearest_index(x, sample, cloud.distance)]
        for x in track_progress(cloud.points, "landmarks")
    ]
