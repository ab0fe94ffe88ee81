"""Seeded data sets, chosen to reach every route that the core picks by size and dimension."""

import zlib
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import sparse

import botrys

DIMENSIONS = (1, 2, 3, 5, 8, 16, 17, 40, 150)
FLOATS = (np.float64, np.float32)


def clustered(rng, n, d):
    centers = rng.uniform(-10, 10, (12, d))
    groups = rng.integers(0, 12, n)
    X = centers[groups] + rng.uniform(0.3, 2, 12)[groups, None] * rng.normal(size=(n, d))
    stray = rng.random(n) < 0.05
    X[stray] = rng.uniform(-12, 12, (stray.sum(), d))
    return X


def uniform(rng, n, d):
    return rng.random((n, d))


def heavy_tailed(rng, n, d):
    return rng.normal(size=(n, d)) * (0.1 + rng.pareto(0.7, (n, 1)))


def multi_scale(rng, n, d):
    """Tight clusters far apart, whose insides a cheap screen cannot resolve, and a few outliers."""
    groups = rng.integers(0, 6, n)
    spreads = np.geomspace(1e-3, 1, 6)[groups, None]
    X = rng.uniform(-1e4, 1e4, (6, d))[groups] + spreads * rng.normal(size=(n, d))
    X[n // 3 :: 401] *= 1e3
    return X


def lattice(rng, n, d):
    side = max(2, round((2 * n) ** (1 / d)))
    return rng.integers(0, side, (n, d)).astype(float)


def one_hot(rng, n, d):
    X = np.zeros((n, d))
    for columns in np.array_split(np.arange(d), max(1, min(d // 3, 4))):
        X[np.arange(n), rng.choice(columns, n)] = 1
    X[rng.random(n) < 0.03] = 0
    return X


def duplicated(rng, n, d):
    """A few rows come hundreds of times, and many once or twice."""
    distinct = clustered(rng, n // 4 + 1, d)
    return distinct[(len(distinct) * rng.random(n) ** 5).astype(int)]


SHAPES = (clustered, uniform, heavy_tailed, multi_scale, lattice, one_hot, duplicated)


def on_the_globe(X):
    """Stretches two columns over latitude and longitude, in degrees, poles included."""
    extent = np.ptp(X, axis=0)
    return ((X - X.min(axis=0)) / np.where(extent > 0, extent, 1) - 0.5) * [180, 360]


@dataclass(frozen=True)
class Metric:
    """A metric by name; "km" is the great circle between points in degrees."""

    name: str
    p: float | None = None

    def __str__(self):
        return f"{self.name}{self.p or ''}"

    @property
    def keywords(self):
        """The metric as every job takes it."""
        if self.name == "km":
            return {"metric": botrys.distances.Haversine(unit="km")}
        return {"metric": self.name} | ({"p": self.p} if self.p else {})

    @property
    def params(self):
        """The other way to give it to an estimator."""
        return {"metric": self.name, "metric_params": {"p": self.p}} if self.p else self.keywords

    def distances(self, X, Y=None):
        """The one value that a pair has in every algorithm.

        test_distance.py holds these to the twins on every case, so that the other tests can start
        from them and demand equality.
        """
        Y = None if Y is None else np.asarray(Y, float)
        return botrys.pairwise_distances(np.asarray(X, float), Y, **self.keywords)


EUCLIDEAN = Metric("euclidean")
SQEUCLIDEAN = Metric("sqeuclidean")
FLAT_METRICS = (
    EUCLIDEAN,
    SQEUCLIDEAN,
    Metric("manhattan"),
    Metric("chebyshev"),
    Metric("cosine"),
    Metric("minkowski", 3),
    Metric("minkowski", 0.7),
)
GLOBE_METRICS = (Metric("haversine"), Metric("km"))


@dataclass(frozen=True)
class Case:
    """A data set and a metric."""

    shape: object
    n: int
    d: int
    dtype: type = np.float64
    metric: Metric = EUCLIDEAN

    def __str__(self):
        size = f"{self.n}x{self.d}"
        return f"{self.shape.__name__}-{size}-{self.dtype.__name__}-{self.metric}"

    def rng(self):
        return np.random.default_rng([self.n, self.d])

    def points(self, extra=0):
        X = self.shape(self.rng(), self.n + extra, self.d)
        if self.metric in GLOBE_METRICS:
            X = on_the_globe(X)
        if self.metric.name == "haversine":
            X = np.radians(X) * (1 - 1e-6)  # float32 rounds pi / 2 up, past the pole
        return X.astype(self.dtype)

    def split(self):
        """Training rows, and queries: new rows of the same kind and then some training rows."""
        X = self.points(extra=70)
        return X[70:], X[:100]

    def pick(self, *options):
        """One of the options, always the same for this case."""
        return options[zlib.crc32(f"{self}{options}".encode()) % len(options)]

    def weights(self):
        """None, whole numbers or fractions; both with zeros, and both exact to add."""
        rng = self.rng()
        kind = self.pick("none", "whole", "fractions")
        if kind == "none":
            return None
        w = rng.integers(0, 4, self.n) if kind == "whole" else rng.integers(0, 24, self.n) / 8
        w[self.n // 2] = 2
        return w.astype(float)


def _grid():
    sizes = (65, 130, 257, 420, 600, 190)
    for i, (d, shape) in enumerate(product(DIMENSIONS, SHAPES)):
        yield Case(shape, sizes[i % 6], d, FLOATS[(i + i // 6) % 2])
    for i, (metric, d) in enumerate(product(FLAT_METRICS[1:], (1, 2, 5, 17, 33, 150))):
        n = 130 if metric.p else sizes[i % 5]
        yield Case(SHAPES[i % 7], n, d, FLOATS[(i + i // 6) % 2], metric)
    for i, (metric, shape) in enumerate(product(GLOBE_METRICS, (clustered, lattice, duplicated))):
        yield Case(shape, sizes[i], 2, FLOATS[i % 2], metric)


SMALL = tuple(_grid())
# Large enough for deep trees, several blocks a thread, and the routes kept for thousands of rows.
MEDIUM = (
    Case(multi_scale, 2500, 1, np.float32),
    Case(clustered, 3000, 2),
    Case(lattice, 2600, 3, np.float32),
    Case(heavy_tailed, 2500, 8),
    Case(multi_scale, 2300, 17),
    Case(one_hot, 2200, 33, np.float32),
    Case(duplicated, 2400, 5),
    Case(clustered, 2100, 150, np.float32),
    Case(multi_scale, 2100, 40, np.float32),
    Case(uniform, 2100, 16, metric=Metric("manhattan")),
    Case(clustered, 2200, 33, metric=Metric("cosine")),
    Case(clustered, 2200, 2, metric=Metric("km")),
)
CASES = SMALL + MEDIUM
EUCLIDEAN_CASES = tuple(case for case in CASES if case.metric == EUCLIDEAN)


def each(name, values):
    """Parametrises a test over values that name themselves."""
    return pytest.mark.parametrize(name, values, ids=str)


def radius(D, rank):
    """A distance near the rank-th neighbour's that occurs, so that a pair lies exactly on it."""
    ranked = np.sort(D[:: len(D) // 50 + 1], axis=1)[:, min(rank, D.shape[1] - 1)]
    positive = ranked[ranked > 0]
    if len(positive) == 0:
        return float(D[D > 0].min(initial=1.0))
    return float(np.quantile(positive, 0.6, method="lower"))


def radius_graph(D, limit, upper=False):
    """The distances up to a limit as a sparse matrix, with zeros stored."""
    rows, columns = np.nonzero(np.triu(limit >= D, 1) if upper else limit >= D)
    return sparse.csr_array((D[rows, columns], (rows, columns)), shape=D.shape)


def three_blobs(d=2):
    """300 rows in three far-apart groups, and the groups."""
    y = np.repeat([0, 1, 2], 100)
    return np.random.default_rng(0).normal(size=(300, d)) + 20 * y[:, None], y


@st.composite
def tiny_points(draw, min_rows=1, tied=None):
    """A few rows, either in general position or on a coarse grid."""
    n, d = draw(st.integers(min_rows, 24)), draw(st.sampled_from((1, 2, 3, 6, 18)))
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    if draw(st.booleans()) if tied is None else tied:
        X = rng.integers(-1, draw(st.integers(1, 4)), (n, d)) * draw(st.sampled_from((1, 0.1)))
    else:
        X = rng.normal(size=(n, d))
    return X.astype(draw(st.sampled_from(FLOATS)))


flat_metrics = st.sampled_from(FLAT_METRICS)
