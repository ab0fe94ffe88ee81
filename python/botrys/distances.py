"""Metrics that have settings. Pass an instance wherever a ``metric`` is taken."""

from botrys._distance import Haversine

__all__ = ["Haversine"]
