"""Data of every kind with its metric, and a naive twin of each distance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

import botrys


def warping_table(a, b, window=None):
    """Cell (i + 1, j + 1) is the least sum of squares of a path that ends by matching i to j."""
    a, b = np.reshape(a, (len(a), -1)).astype(float), np.reshape(b, (len(b), -1)).astype(float)
    costs = sum((a[:, None, c] - b[:, c]) ** 2 for c in range(a.shape[1])).tolist()
    reach, surplus = np.inf if window is None else window, len(b) - len(a)
    table = [[np.inf] * (len(b) + 1) for _ in range(len(a) + 1)]
    table[0][0] = 0
    for i in range(len(a)):
        for j in range(len(b)):
            if min(surplus, 0) - reach <= j - i <= max(surplus, 0) + reach:
                best = min(table[i][j], table[i][j + 1], table[i + 1][j])
                table[i + 1][j + 1] = costs[i][j] + best
    return table


def dtw(a, b, window=None):
    return np.sqrt(warping_table(a, b, window)[-1][-1])


def levenshtein(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        above, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def all_pairs(distance, X, Y, **keywords):
    return np.array([[distance(x, y, **keywords) for y in Y] for x in X], float)


def gower(X, Y, training, weights=None, asymmetric=()):
    """For pandas frames. Ranges are those of `training`."""
    total, weight = np.zeros((2, len(X), len(Y)))
    for name, w in zip(X, np.ones(X.shape[1]) if weights is None else weights, strict=True):
        known = X[name].notna().to_numpy()[:, None] & Y[name].notna().to_numpy()
        x, y, own = (_as_numbers(frame[name]) for frame in (X, Y, training))
        if own is None:
            x, y = (frame[name].astype(object).fillna(False).to_numpy() for frame in (X, Y))
            gap = x[:, None] != y
            if name in asymmetric:
                known &= x.astype(bool)[:, None] | y.astype(bool)
        else:
            gap = np.abs(x[:, None] - y) / (np.nanmax(own) - np.nanmin(own))
        total += w * np.where(known, gap, 0)
        weight += w * known
    return total / weight


def _as_numbers(column):
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.where(column.notna()).to_numpy() if column.cat.ordered else None
    if column.dtype.kind == "M":
        return ((column - pd.Timestamp("2020")) / pd.Timedelta("1s")).to_numpy()
    return column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "if" else None


def survey(n, seed=0):
    """Three segments, with a tenth of every column but the first missing."""
    rng = np.random.default_rng(seed)
    group = np.arange(n) % 3

    def mostly(values):
        return np.array(values)[np.where(rng.random(n) < 0.9, group, rng.integers(0, 3, n))]

    days = pd.to_timedelta(400 * group + 100 * rng.random(n), "D")
    frame = pd.DataFrame(
        {
            "income": 30_000 * group + rng.normal(40_000, 4000, n),
            "children": pd.array(group + rng.integers(0, 2, n), "Int64"),
            "joined": (pd.Timestamp("2020-03-01") + days).floor("s"),
            "city": mostly(["Oslo", "Rome", "Lima"]),
            "plan": pd.Categorical(mostly(["free", "team", "solo"])),
            "size": pd.Categorical(mostly(["S", "M", "XL"]), ["S", "M", "L", "XL"], ordered=True),
            "owner": pd.array(mostly([False, False, True]), "boolean"),
        }
    )
    return frame.mask((rng.random(frame.shape) < 0.1) & (np.arange(frame.shape[1]) > 0)), group


def walks(n, seed=0, channels=1, lengths=(8, 30)):
    rng = np.random.default_rng(seed)
    return [
        rng.normal(size=(rng.integers(*lengths), channels)).cumsum(axis=0) + 12 * (i % 3)
        for i in range(n)
    ]


def words(n, seed=0, lengths=(0, 14), alphabet="acgt"):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list(alphabet), rng.integers(*lengths))) for _ in range(n)]


def documents(n, seed=0, terms=400, dtype=float):
    """Counts of words on three topics, a few common and most rare. Every 50th is empty."""
    rng = np.random.default_rng(seed)
    rates = 3 / (1 + np.argsort(np.argsort(np.random.default_rng(0).random((3, terms)))))
    counts = rng.poisson(rates[np.arange(n) % 3])
    counts[49::50] = 0
    return sparse.csr_array(counts.astype(dtype))


def counts(n):
    return documents(n, terms=13).toarray()


def points(n):
    rng = np.random.default_rng(0)
    return (rng.normal(size=(n, 5)) + 4 * np.eye(5)[np.arange(n) % 3]) @ rng.normal(size=(5, 5))


def take(X, rows):
    if isinstance(X, list):
        return [X[row] for row in rows]
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


@dataclass(frozen=True)
class Kind:
    name: str
    metric: object
    make: Callable

    def __str__(self):
        return self.name

    @cache  # noqa: B019
    def rows(self, n):
        """Of which every tenth repeats the first."""
        return take(self.make(n), np.where(np.arange(n) % 10 == 0, 0, np.arange(n)))


def _set_distance(a, b):
    return len(a ^ b) / max(len(a | b), 1)


#: Those that learn nothing from their training data.
FIXED_KINDS = (
    Kind("correlation", "correlation", points),
    Kind("canberra", "canberra", points),
    Kind("braycurtis", "braycurtis", counts),
    Kind("chisquare", "chisquare", counts),
    Kind("categories", "hamming", lambda n: counts(n).astype(int).astype(str)),
    Kind("bits", "jaccard", lambda n: documents(n).toarray() > 0),
    Kind("sparse", "euclidean", documents),
    Kind("sparse-cosine", "cosine", documents),
    Kind("series", botrys.distances.DTW(window=3), walks),
    Kind("strings", "levenshtein", words),
    Kind("objects", _set_distance, lambda n: list(map(set, words(n, alphabet="abcdefghijkl")))),
)
KINDS = (
    *FIXED_KINDS,
    Kind("seuclidean", "seuclidean", points),
    Kind("mahalanobis", "mahalanobis", points),
    Kind("gower", "gower", lambda n: survey(n)[0]),
)
