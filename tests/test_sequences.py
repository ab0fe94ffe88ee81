"""Dynamic time warping, k-means under it, and Levenshtein's distance."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import botrys
from botrys import pairwise_distances
from botrys.distances import DTW
from support.checks import assert_same_partition
from support.data import each
from support.kinds import all_pairs, dtw, levenshtein, walks, warping_table, words


def padded(series):
    longest = max(map(len, series))
    return np.array(
        [np.pad(s, [(0, longest - len(s)), (0, 0)], constant_values=np.nan) for s in series]
    )


@each("lengths", [(1, 4), (1, 40), (27, 28)])
@each("channels", (1, 3))
@each("window", (None, 0, 2, 11))
def test_dtw_equals_the_twin(window, channels, lengths):
    X = walks(19, 0, channels, lengths)
    D = pairwise_distances(X, X[:11], DTW(window))
    assert_array_equal(D, all_pairs(dtw, X, X[:11], window=window))


def test_no_warping_is_euclidean():
    X = np.random.default_rng(0).normal(size=(40, 25))
    assert_array_equal(pairwise_distances(X, metric="dtw", window=0), pairwise_distances(X))


def test_series_in_every_form():
    X = walks(12)
    expected = pairwise_distances(X, metric="dtw")
    flat = [series[:, 0] for series in X]
    table = padded(X)[..., 0]
    for form in (
        flat,
        [s.tolist() for s in flat],
        pd.Series(flat),
        padded(X),
        table,
        pd.DataFrame(table),
        list(table),
    ):
        assert_array_equal(pairwise_distances(form, metric="dtw"), expected)
    D = pairwise_distances(table.astype(np.float32), metric="dtw")
    assert D.dtype == np.float32
    assert_allclose(D, expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2], [1, np.nan, 3]], "NaN in series 1, at step 1"),
        ([[1, 2], []], "series 1 .* 0 steps"),
        ([[1, 2], [np.nan, np.nan]], "series 1 .* 0 steps"),
        ([np.ones((3, 2)), np.ones((3, 1))], "same channels; series 1"),
        ([1.0, 2.0], "2-D or 3-D"),
    ],
)
def test_bad_series(X, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(X, metric="dtw")


def test_bad_windows():
    with pytest.raises(ValueError, match="window"):
        DTW(-1)
    with pytest.raises(TypeError, match="whole number of steps"):
        DTW(0.1)


def averaged(center, members, weights, window):
    """One round of barycentre averaging."""
    sums, totals = np.zeros_like(center), np.zeros(len(center))
    for series, weight in zip(members, weights, strict=True):
        table = warping_table(center, series, window)
        i, j = len(center), len(series)
        while i > 0:
            sums[i - 1] += weight * series[j - 1]
            totals[i - 1] += weight
            steps = [(i - 1, j - 1), (i - 1, j), (i, j - 1)]
            i, j = steps[np.argmin([table[a][b] for a, b in steps])]
    return sums / totals[:, None]


@each("channels", (1, 2))
@each("window", (None, 2))
@each("ties", (False, True))
def test_an_iteration_equals_the_twin(ties, window, channels):
    X = [series.round() if ties else series for series in walks(40, 1, channels, (20, 45))]
    weights = np.random.default_rng(0).integers(1, 4, 40)
    start = np.array([series[:19] for series in X[:3]])
    model = botrys.TimeSeriesKMeans(
        3, metric=DTW(window), init=start, max_iter=1, max_iter_barycenter=1
    )
    model.fit(X, sample_weight=weights)
    first = all_pairs(dtw, X, start, window=window).argmin(axis=1)
    for c in range(3):
        rows = np.flatnonzero(first == c)
        expected = averaged(start[c], [X[row] for row in rows], weights[rows], window)
        assert_allclose(model.cluster_centers_[c], expected, atol=1e-12)
    D = all_pairs(dtw, X, model.cluster_centers_, window=window)
    assert_array_equal(model.labels_, D.argmin(axis=1))
    assert_array_equal(model.transform(X), D)
    assert model.inertia_ == pytest.approx(weights @ D.min(axis=1) ** 2, rel=1e-12)
    assert model.score(X, sample_weight=weights) == -model.inertia_


def test_finds_shapes_at_any_time_and_length():
    rng, groups = np.random.default_rng(0), np.arange(90) % 3
    shapes = [[3, 3], [-3, -3], [3, -3]]
    X = [
        np.r_[np.zeros(rng.integers(2, 20)), shapes[g], np.zeros(rng.integers(2, 20))]
        for g in groups
    ]
    X = [series + rng.normal(0, 0.1, len(series)) for series in X]
    model = botrys.TimeSeriesKMeans(3, random_state=0).fit(X[:60])
    assert_same_partition(model.predict(X), groups)
    assert model.cluster_centers_.shape == (3, max(map(len, X[:60])), 1)


def test_other_lengths_come_as_a_list_after_a_fit_on_a_table():
    X = padded(walks(20, lengths=(12, 13)))[..., 0]
    model = botrys.TimeSeriesKMeans(3, random_state=0).fit(X)
    assert_array_equal(model.predict(list(X[:, :11])), model.labels_)
    with pytest.raises(ValueError, match="other lengths as a list"):
        model.predict(X[:, :11])
    with pytest.raises(ValueError, match="2 channels"):
        model.predict(np.ones((1, 12, 2)))


@each("lengths", [(0, 6), (30, 35), (0, 140)])
@pytest.mark.parametrize(
    "letters",
    ["ab", "aé中😀\0\ud800", list(map(chr, range(1000, 1200)))],
    ids=["two", "odd", "many"],
)
def test_levenshtein_equals_the_twin(letters, lengths):
    rng = np.random.default_rng(0)
    X = [
        "".join(letters[i] for i in rng.integers(0, len(letters), rng.integers(*lengths)))
        for _ in range(70)
    ]
    assert_array_equal(
        pairwise_distances(X[:3], X, "levenshtein"), all_pairs(levenshtein, X[:3], X)
    )


def test_long_strings():
    base = words(1, lengths=(3000, 3001))[0]
    X = [base, base[:1000] + base[1007:], base[:2000] + "xyz" + base[2001:]]
    assert_array_equal(pairwise_distances(X, metric="levenshtein")[0], [0, 7, 3])


def test_strings_in_every_form():
    X = words(20, lengths=(1, 9))
    expected = pairwise_distances(X, metric="levenshtein")
    for form in (tuple(X), np.array(X), np.array(X)[:, None], pd.Series(X), pd.DataFrame({"a": X})):
        assert_array_equal(pairwise_distances(form, metric="levenshtein"), expected)
    with pytest.raises(ValueError, match="missing value at row 1"):
        pairwise_distances(pd.Series(["a", None]), metric="levenshtein")
    with pytest.raises(TypeError, match="row 1 is 7"):
        pairwise_distances(["a", 7], metric="levenshtein")
    with pytest.raises(ValueError, match="list of strings"):
        pairwise_distances("word", metric="levenshtein")


def test_the_names_of_a_padded_frame_are_checked():
    frame = pd.DataFrame(padded(walks(9))[..., 0]).add_prefix("t")
    model = botrys.TimeSeriesKMeans(2, random_state=0).fit(frame)
    assert_array_equal(model.predict(frame), model.labels_)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame.add_prefix("x"))
