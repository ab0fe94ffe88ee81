"""Assertions and label arithmetic that several families need."""

import numpy as np
from numpy.testing import assert_array_equal


def tolerance(dtype):
    """The promised relative accuracy for input of this type."""
    return 1e-5 if dtype == np.float32 else 1e-9


def renumbered(labels):
    """Clusters numbered in order of first appearance; noise stays noise."""
    numbers = {-1: -1}
    return np.array([numbers.setdefault(label, len(numbers) - 1) for label in np.ravel(labels)])


def assert_same_partition(labels, expected):
    assert_array_equal(renumbered(labels), renumbered(expected))


def assert_equal_rows_share_labels(X, labels):
    _, first, copy_of = np.unique(X, axis=0, return_index=True, return_inverse=True)
    assert_array_equal(labels, labels[first][copy_of.ravel()])


def cut(Z, k):
    """The clusters that are left when the last k - 1 merges of a linkage matrix are undone."""
    n = len(Z) + 1
    top = list(range(2 * n - 1))
    for i, (left, right) in reversed(list(enumerate(Z[: max(n - k, 0), :2].astype(int).tolist()))):
        top[left] = top[right] = top[n + i]
    return renumbered(top[:n])
