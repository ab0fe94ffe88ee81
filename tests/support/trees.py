"""What every linkage matrix must satisfy."""

import numpy as np
from numpy.testing import assert_array_equal


def assert_well_formed(Z, n, ascending=True):
    assert Z.shape == (n - 1, 4)
    assert Z.dtype == np.float64
    left, right = Z[:, :2].astype(int).T
    sizes = np.concatenate([np.ones(n), Z[:, 3]])
    assert_array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * n - 2))
    assert ((left < right) & (right < n + np.arange(n - 1))).all()
    assert_array_equal(Z[:, 3], sizes[left] + sizes[right])
    assert not ascending or (np.diff(Z[:, 2]) >= 0).all()


def merged_distances(method, a, b, height, n_a, n_b, sizes):
    """Lance and Williams' rules; the last three are for squared distances."""
    p, q = (0.5, 0.5) if method in ("weighted", "median") else np.array([n_a, n_b]) / (n_a + n_b)
    if method in ("single", "complete"):
        return np.minimum(a, b) if method == "single" else np.maximum(a, b)
    if method == "ward":
        return ((n_a + sizes) * a + (n_b + sizes) * b - sizes * height) / (n_a + n_b + sizes)
    return p * a + q * b - (p * q * height if method in ("centroid", "median") else 0)


def assert_merges_closest_pairs(Z, D, method):
    """Replays the merges on the matrix of distances between clusters.

    A merge joins a closest pair if its height is its clusters' distance, and if no merge since
    both of two clusters were made was higher than their distance. Each pair is checked when the
    first of its two clusters merges.
    """
    n, squared = len(D), method in ("ward", "centroid", "median")
    assert_well_formed(Z, n, ascending=method not in ("centroid", "median"))
    slack = 0 if method in ("single", "complete") else 1e-9
    D, heights = (D.astype(float) ** 2, Z[:, 2] ** 2) if squared else (D.astype(float), Z[:, 2])
    slot, alive, sizes, highest = list(range(n)), np.ones(n, bool), np.ones(n), np.zeros(n)
    for (left, right), height in zip(Z[:, :2].astype(int).tolist(), heights.tolist(), strict=True):
        a, b = slot[left], slot[right]
        assert abs(D[a, b] - height) <= slack * height
        np.maximum(highest, height, out=highest)
        for own in (a, b):
            alive[own] = False
            assert not (alive & (D[own] < (1 - slack) * np.minimum(highest, highest[own]))).any()
        D[a] = D[:, a] = merged_distances(method, D[a], D[b], D[a, b], sizes[a], sizes[b], sizes)
        alive[a], sizes[a], highest[a] = True, sizes[a] + sizes[b], 0
        slot.append(a)
