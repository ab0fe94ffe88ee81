"""Scores that judge a clustering."""

from botrys._distance import pairwise_distances
from botrys._validity import silhouette_samples, silhouette_score

__all__ = ["pairwise_distances", "silhouette_samples", "silhouette_score"]
