"""ST-DBSCAN."""

import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import botrys
from support import twins
from support.data import CASES, each, radius, radius_graph


@each("case", CASES[::3])
def test_equals_the_twin(case):
    (X, queries), weights = case.split(), case.weights()
    times, later = np.split(case.rng().integers(0, 30, case.n + len(queries)) * 0.1, [case.n])
    D, to_training = case.metric.distances(X), case.metric.distances(queries, X)
    eps, eps_time = radius(D, case.pick(20, 60)), case.pick(0, 0.2, 0.7)

    def in_time(distances, own):
        return np.where(np.abs(own[:, None] - times) <= eps_time, distances, np.inf)

    labels, core = twins.dbscan(in_time(D, times), eps, 4, weights)
    expected = twins.dbscan_predict(in_time(to_training, later), eps, labels, core)
    inputs = [
        (X, queries, case.metric.keywords),
        (D, to_training, {"metric": "precomputed"}),
        (radius_graph(D, eps), radius_graph(to_training, eps), {"metric": "precomputed"}),
    ]
    for data, new, keywords in inputs:
        model = botrys.STDBSCAN(eps, eps_time, min_samples=4, **keywords).fit(
            data, sample_weight=weights, times=times
        )
        assert_array_equal(model.labels_, labels)
        assert_array_equal(model.core_sample_indices_, core)
        assert_array_equal(model.predict(new, times=later), expected)


# Paris twice, a day apart, and Rome. The gaps within each are exactly an hour.
PLACES = np.array([[48.86, 2.35], [48.80, 2.13]] * 2 + [[41.90, 12.50]])
STAMPS = np.datetime64("2024-03-30T23:30") + np.array([0, 60, 1440, 1500, 30], "m8[m]")
LABELS = [0, 0, 1, 1, -1]


def frame(times, library=pd):
    return library.DataFrame({"lat": PLACES[:, 0], "when": times, "lon": PLACES[:, 1]})


def polars_frame(change=lambda column: column):
    polars = pytest.importorskip("polars")
    return frame(change(polars.Series(STAMPS.astype("M8[us]"))), polars)


FORMS = {
    "pandas": lambda: frame(STAMPS.astype("M8[s]")),
    "nanoseconds": lambda: frame(STAMPS.astype("M8[ns]")),
    "zoned": lambda: frame(pd.DatetimeIndex(STAMPS, tz="UTC").tz_convert("Europe/Paris")),
    "objects": lambda: frame(pd.Series(STAMPS.tolist(), dtype=object)),
    "durations": lambda: frame(STAMPS - STAMPS[0]),
    "polars": polars_frame,
    "polars-zoned": lambda: polars_frame(
        lambda column: column.dt.replace_time_zone("UTC").dt.convert_time_zone("Europe/Paris")
    ),
    "rows": lambda: [[*place, when] for place, when in zip(PLACES, STAMPS.tolist(), strict=True)],
}


@each("hour", (datetime.timedelta(hours=1), np.timedelta64(1, "h"), pd.Timedelta("1h")))
@each("form", FORMS)
def test_dates(form, hour):
    X = FORMS[form]()
    model = botrys.STDBSCAN(30, hour, min_samples=2, metric=botrys.distances.Haversine())
    assert_array_equal(model.fit_predict(X), LABELS)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X[2:]), LABELS[2:])
    assert_array_equal(model.set_params(eps_time=np.timedelta64(3599, "s")).fit_predict(X), -1)


def test_calendar_days():
    days = [datetime.date(2024, 2, 28), datetime.date(2024, 2, 29), datetime.date(2024, 3, 2)]
    model = botrys.STDBSCAN(1, datetime.timedelta(days=1), min_samples=2)
    assert_array_equal(model.fit_predict(pd.DataFrame({"day": days, "x": 0.0})), [0, 0, -1])
    assert_array_equal(model.fit_predict(np.zeros((3, 1)), times=days), [0, 0, -1])


def test_a_nanosecond_counts():
    times = np.datetime64("2024-01-01", "ns") + np.array([0, 5, 11], "m8[ns]")
    model = botrys.STDBSCAN(1, np.timedelta64(5, "ns"), min_samples=2)
    assert_array_equal(model.fit_predict(np.zeros((3, 1)), times=times), [0, 0, -1])


@each("column", ("when", 1, -2))
def test_numbers_in_a_named_column(column):
    X = frame(STAMPS.astype("M8[s]").astype(np.int64)).astype({"lat": "f4", "lon": "f4"})
    assert_array_equal(
        botrys.STDBSCAN(0.5, 3600, min_samples=2, time_column=column).fit_predict(X), LABELS
    )


HOUR = np.timedelta64(1, "h")


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (frame(STAMPS), {"eps_time": 60}, "must be a duration"),
        (PLACES, {"eps_time": HOUR}, "must be a number"),
        (frame(STAMPS), {"eps_time": np.timedelta64(1, "M")}, "fixed length"),
        (frame(STAMPS), {"eps_time": -HOUR}, "eps_time"),
        (frame(STAMPS), {"time_column": "time"}, "time_column"),
        (frame(STAMPS).assign(end=STAMPS), {}, "several"),
        (frame(STAMPS.astype(str)), {"time_column": "when"}, "text"),
        (frame([*STAMPS[:3], pd.NaT, STAMPS[4]]), {"eps_time": HOUR}, "missing.*row 3"),
        (np.c_[PLACES, [0, 1, 2, np.nan, 4]], {}, "NaN at row 3"),
        (np.zeros((5, 5)), {"metric": "precomputed"}, "times="),
    ],
)
def test_bad_times(X, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        botrys.STDBSCAN(**options).fit(X)


def test_predict_needs_times_like_those_of_the_fit():
    model = botrys.STDBSCAN(1, HOUR).fit(PLACES, times=STAMPS)
    with pytest.raises(ValueError, match="times="):
        model.predict(PLACES)
    with pytest.raises(TypeError, match=r"numbers.*dates"):
        model.predict(PLACES, times=np.arange(5))
    with pytest.raises(ValueError, match="4 times for 5 rows"):
        model.predict(PLACES, times=STAMPS[:4])


@pytest.mark.parametrize(
    "table", [np.asarray, pd.DataFrame, lambda X: pd.DataFrame(X).astype("Int64")]
)
def test_large_integers_keep_their_digits(table):
    X = table(np.c_[np.zeros(1000, np.int64), 17 * 10**17 + np.arange(1000) * 10**6])
    model = botrys.STDBSCAN(1, 10**6, min_samples=2).fit(X)
    assert_array_equal(model.labels_, 0)
    assert_array_equal(
        model.predict(table([[0, 17 * 10**17 - 10**6 - i] for i in (0, 1)])), [0, -1]
    )


@each("limit", (np.inf, datetime.timedelta.max, np.timedelta64(10**6, "D")))
def test_no_limit_in_time(limit):
    model = botrys.STDBSCAN(0.5, limit, min_samples=2)
    assert_array_equal(model.fit_predict(frame(STAMPS.astype("M8[ns]"))), [0, 0, 0, 0, -1])
