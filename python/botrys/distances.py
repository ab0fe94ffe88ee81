"""Metrics that have settings. Pass an instance wherever a ``metric`` is taken."""

from botrys._metric import DTW, Gower, Haversine, Mahalanobis, SEuclidean

__all__ = ["DTW", "Gower", "Haversine", "Mahalanobis", "SEuclidean"]
