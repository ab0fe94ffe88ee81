"""Naive float64 versions of the algorithms, written from their definitions."""

import numpy as np

EARTH_RADIUS_KM = 6371.0088


def distances(X, Y, name="euclidean", p=None):
    X, Y = np.asarray(X, float), np.asarray(Y, float)
    if name == "km":
        return EARTH_RADIUS_KM * _great_circle(np.radians(X), np.radians(Y))
    if name == "haversine":
        return _great_circle(X, Y)
    if name == "cosine":
        return _cosine(X, Y)
    if name == "euclidean":
        return np.sqrt(_fold(X, Y, np.square))
    if name == "minkowski":
        return _fold(X, Y, lambda gap: np.abs(gap) ** p) ** (1 / p)
    if name == "chebyshev":
        return _fold(X, Y, np.abs, np.maximum)
    return _fold(X, Y, {"sqeuclidean": np.square, "manhattan": np.abs}[name])


def _fold(X, Y, term, combine=np.add):
    """Combines the terms of every pair in coordinate order."""
    total = np.zeros((len(X), len(Y)))
    for x, y in zip(X.T, Y.T.copy(), strict=True):
        combine(total, term(x[:, None] - y), out=total)
    return total


def _cosine(X, Y):
    x_norms, y_norms = np.linalg.norm(X, axis=1), np.linalg.norm(Y, axis=1)
    U = X / np.where(x_norms > 0, x_norms, 1)[:, None]
    V = Y / np.where(y_norms > 0, y_norms, 1)[:, None]
    one_is_zero = (x_norms == 0)[:, None] != (y_norms == 0)
    return np.where(one_is_zero, 1, _fold(U, V, np.square) / 2)


def _great_circle(X, Y):
    """Vincenty's form, which is accurate from neighbours to antipodes."""
    a, b, turn = X[:, :1], Y[:, 0], X[:, 1:] - Y[:, 1]
    north = np.sin(b - a) + 2 * np.sin(a) * np.cos(b) * np.sin(turn / 2) ** 2
    along = np.sin(a) * np.sin(b) + np.cos(a) * np.cos(b) * np.cos(turn)
    return np.arctan2(np.hypot(np.cos(b) * np.sin(turn), north), along)


def or_ones(weights, n):
    return np.ones(n) if weights is None else np.asarray(weights, float)


def cluster_means(X, labels, weights, k):
    """The weighted mean of each cluster; NaN for one without weight."""
    X, w = np.asarray(X, float), or_ones(weights, len(X))
    means = np.full((k, X.shape[1]), np.nan)
    for c in np.unique(labels[w > 0]):
        means[c] = np.average(X[labels == c], axis=0, weights=w[labels == c])
    return means


def build(D, k, w):
    """PAM's greedy start; a tie goes to the highest row."""
    medoids, nearest = [], np.full(len(D), np.inf)
    for _ in range(k):
        costs = np.minimum(D, nearest) @ w
        costs[medoids] = np.inf
        costs[w == 0] = np.inf
        medoids.append(np.flatnonzero(costs == costs.min())[-1])
        nearest = np.minimum(nearest, D[medoids[-1]])
    return sorted(medoids)


def swap_costs(D, medoids, w):
    """The total distance after replacing each medoid (first axis) by each row."""
    costs = np.empty((len(medoids), len(D)))
    for i in range(len(medoids)):
        others = D[np.delete(medoids, i)].min(axis=0, initial=np.inf)
        costs[i] = np.minimum(D, others) @ w
    costs[:, w == 0] = np.inf
    return costs


def swap(D, medoids, w):
    """PAM's second phase: the best swap, until none helps."""
    medoids = np.array(medoids)
    while True:
        costs = swap_costs(D, medoids, w)
        if costs.min() >= D[medoids].min(axis=0) @ w * (1 - 1e-12):
            return np.sort(medoids)
        place, row = np.unravel_index(costs.argmin(), costs.shape)
        medoids[place] = row


def dbscan(D, eps, min_samples, weights=None):
    """The labels and the core rows."""
    w = or_ones(weights, len(D))
    near = eps >= D
    core = (near @ w >= min_samples) & (w > 0)
    labels = np.full(len(D), -1)
    for first in np.flatnonzero(core):
        if labels[first] >= 0:
            continue
        label = labels.max() + 1
        frontier = [first]
        while len(frontier):
            reached = near[frontier].any(axis=0) & (labels < 0)
            labels[reached] = label
            frontier = np.flatnonzero(reached & core)
    return labels, np.flatnonzero(core)


def dbscan_predict(to_training, eps, labels, core):
    none = len(labels)
    lowest = np.where(to_training[:, core] <= eps, labels[core], none).min(axis=1, initial=none)
    return np.where(lowest == none, -1, lowest)


def core_distances(D, min_samples, max_eps, w):
    """The smallest radius at which each row's neighbours weigh enough."""
    order = np.argsort(D, axis=1)
    enough = np.cumsum(w[order], axis=1) >= min_samples
    rows = np.arange(len(D))
    radii = D[rows, order[rows, enough.argmax(axis=1)]]
    return np.where(enough[:, -1] & (radii <= max_eps) & (w > 0), radii, np.inf)


def optics(D, min_samples, max_eps=np.inf, weights=None):
    """The cluster order, under the names of the estimator's attributes."""
    w = or_ones(weights, len(D))
    core = core_distances(D, min_samples, max_eps, w)
    reachability, predecessor = np.full(len(D), np.inf), np.full(len(D), -1)
    ordering, waiting = [], np.flatnonzero(w > 0)
    while len(waiting):
        row = waiting[reachability[waiting].argmin()]
        ordering.append(row)
        waiting = waiting[waiting != row]
        offers = np.maximum(D[row, waiting], core[row])
        better = (offers <= max_eps) & (offers < reachability[waiting])
        reachability[waiting[better]] = offers[better]
        predecessor[waiting[better]] = row
    return {
        "core_distances_": core,
        "ordering_": np.concatenate([ordering, np.flatnonzero(w == 0)]),
        "reachability_": reachability,
        "predecessor_": predecessor,
    }


def optics_predict(to_training, radii, labels):
    nearest = to_training.argmin(axis=1)
    return np.where(to_training.min(axis=1) <= radii[nearest], labels[nearest], -1)


def clink(D):
    """Defays' pointer representation: each row's parent, and the height at which they join."""
    parent, height = list(range(len(D))), [np.inf] * len(D)
    for new in range(1, len(D)):
        gap = [*D[new, :new].tolist(), np.inf]
        for i in range(new):
            if height[i] < gap[i]:
                gap[parent[i]] = max(gap[parent[i]], gap[i])
                gap[i] = np.inf
        best = new - 1
        for i in reversed(range(new)):
            if height[i] < gap[parent[i]]:
                gap[i] = np.inf
            elif gap[i] < gap[best]:
                best = i
        row, level = best, gap[best]
        while True:
            following = parent[row], height[row]
            parent[row], height[row] = new, level
            if row == new - 1:
                break
            row, level = following
        for i in range(new):
            if parent[parent[i]] == new and height[i] >= height[parent[i]]:
                parent[i] = new
    return np.array(parent), np.array(height)


def pointer_cophenetic(parent, height):
    """The height at which each pair of rows first shares a cluster, as a square matrix."""
    n = len(parent)
    C, group = np.zeros((n, n)), np.arange(n)
    for row in np.argsort(height[:-1], kind="stable"):
        a, b = group == group[row], group == group[parent[row]]
        C[np.ix_(a, b)] = C[np.ix_(b, a)] = height[row]
        group[a] = group[parent[row]]
    return C


def silhouette(D, labels):
    members = labels[:, None] == np.unique(labels)
    sums, sizes = D @ members, members.sum(axis=0)
    own_size = members @ sizes
    inside = sums[members] / np.maximum(own_size - 1, 1)
    outside = np.where(members, np.inf, sums / sizes).min(axis=1)
    scale = np.maximum(inside, outside)
    return np.where(own_size > 1, (outside - inside) / np.where(scale > 0, scale, 1), 0)


def canopy_centers(D, radius):
    centers = []
    for row in range(len(D)):
        if not (D[row, centers] <= radius).any():
            centers.append(row)
    return centers
