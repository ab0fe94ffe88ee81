"""Gower's distance, and how the types of a table are read."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

import botrys
from botrys import pairwise_distances
from botrys.distances import Gower
from support.data import each
from support.kinds import gower, survey

FRAME, GROUPS = survey(150)


def as_polars(frame):
    pl = pytest.importorskip("polars")
    types = {"plan": pl.Categorical, "size": pl.Enum(["S", "M", "L", "XL"])}
    cells = frame.astype(object).where(frame.notna(), None)
    return pl.DataFrame([pl.Series(name, cells[name].tolist(), types.get(name)) for name in frame])


def test_equals_the_twin():
    weights = [1, 0.5, 2, 3, 0, 1, 4]
    D = pairwise_distances(FRAME, metric=Gower(weights, asymmetric=["owner"]))
    assert_allclose(D, gower(FRAME, FRAME, FRAME, weights, ["owner"]), rtol=1e-9)
    by_name = Gower(dict(zip(FRAME, weights, strict=True)), asymmetric=[-1])
    assert_array_equal(pairwise_distances(FRAME, metric=by_name), D)
    by_series = Gower(pd.Series(weights, FRAME.columns)[::-1], asymmetric="owner")
    assert_array_equal(pairwise_distances(FRAME, metric=by_series), D)


def test_two_tables_share_their_ranges():
    D = pairwise_distances(FRAME[:5], FRAME[5:], "gower")
    assert_array_equal(D, pairwise_distances(FRAME, metric="gower")[:5, 5:])


def test_polars_is_read_as_pandas_is():
    expected = pairwise_distances(FRAME, metric="gower")
    assert_array_equal(pairwise_distances(as_polars(FRAME), metric="gower"), expected)
    model = botrys.KMedoids(3, metric="gower", random_state=0).fit(as_polars(FRAME))
    assert_array_equal(model.predict(FRAME), model.labels_)
    alone = [model.predict(as_polars(FRAME[row : row + 1]))[0] for row in range(40)]
    assert_array_equal(alone, model.labels_[:40])


@pytest.mark.parametrize(
    "column",
    [
        [0, 1, None, 4],
        np.array([0, 1, np.nan, 4], np.float32),
        pd.array([0, 1, pd.NA, 4], "UInt8"),
        [Decimal(0), Decimal(1), None, Decimal(4)],
        pd.Series([0, 1.0, pd.NA, 4], dtype=object),
        [dt.date(1, 1, 1), dt.date(1, 1, 2), None, dt.date(1, 1, 5)],
        [dt.time(0), dt.time(1), None, dt.time(4)],
        pd.to_timedelta([0, 1, None, 4], "ns"),
        pd.Timestamp("2024-03-31", tz="CET") + pd.to_timedelta([0, 1, None, 4], "h"),
        pd.Timestamp("2024-03-31") + pd.to_timedelta([0, 1, None, 4], "ns"),
        pd.PeriodIndex(["2024-01-01", "2024-01-02", None, "2024-01-05"], freq="D"),
        pd.Categorical(["b", "a", None, "z"], list("qbaxyzw"), ordered=True),
        pd.Categorical([9, 8, None, 5], [9, 8, 7, 6, 5], ordered=True),
        pd.cut([0.5, 1.5, np.nan, 4.5], range(6)),
    ],
    ids=lambda column: str(pd.Series(column).dtype),
)
def test_types_that_have_a_scale(column):
    D = pairwise_distances(pd.DataFrame({"x": column, "same": "a"}), metric="gower")
    assert_allclose(D[0], [0, 1 / 8, 0, 1 / 2], rtol=1e-12)


@pytest.mark.parametrize(
    "column",
    [
        ["a", "b", None, "a"],
        pd.Series(["a", "b", np.nan, "a"], dtype=object),
        [b"a", b"b", None, b"a"],
        [1, "1", None, 1],
        [True, False, None, True],
        pd.Categorical([5, 6, None, 5], [9, 5, 6]),
        pd.Categorical(pd.to_datetime(["2020", "2021", None, "2020"])),
        [(1, 2), (1, 3), None, (1, 2)],
    ],
    ids=str,
)
def test_types_that_are_categories(column):
    frame = pd.DataFrame({"x": column, "same": 7})
    assert_array_equal(pairwise_distances(frame, metric="gower")[0], [0, 0.5, 0, 0])
    assert_array_equal(pairwise_distances(frame[:2], frame, "gower")[0], [0, 0.5, 0, 0])


def test_arrays_lists_and_records():
    rows = [[1, "a", True], [2, "a", False], [5, "b", False]]
    expected = pairwise_distances(pd.DataFrame(rows), metric="gower")
    assert_allclose(expected[0], [0, 1.25 / 3, 1])
    for X in (rows, np.array(rows, object), np.rec.fromrecords(rows)):
        assert_array_equal(pairwise_distances(X, metric="gower"), expected)
    codes = np.array([[1, 7, 1], [2, 7, 0], [5, 9, 0]])
    assert_array_equal(pairwise_distances(codes, metric=Gower(categorical=[1])), expected)


def test_predict_uses_the_ranges_and_categories_of_the_fit():
    model = botrys.KMedoids(3, metric="gower", random_state=0).fit(FRAME)
    assert adjusted_rand_score(GROUPS, model.labels_) > 0.85
    new = survey(30, seed=1)[0].assign(income=lambda frame: 3 * frame.income, city="Kyiv")
    medoids = FRAME.iloc[model.medoid_indices_]
    assert_allclose(model.transform(new), gower(new, medoids, FRAME), rtol=1e-9)
    assert (
        model.cluster_centers_.tolist()
        == medoids.astype(object).where(medoids.notna(), None).to_numpy().tolist()
    )


def test_new_values_match_nothing():
    frame = pd.DataFrame({"size": pd.Categorical(["S", "L"], ["S", "L"], True), "year": 2020})
    model = botrys.KMedoids(2, metric="gower").fit(frame)
    new = pd.DataFrame({"size": ["XXL", "L"], "year": [2020, 2077]})
    assert_array_equal(model.transform(new), [[0.5, 0.5], [1, 0.5]])


def test_a_row_of_weight_zero_sets_no_range():
    model = botrys.KMedoids(1, metric="gower").fit(
        [[0], [1], [2], [900]], sample_weight=[1, 1, 1, 0]
    )
    assert model.inertia_ == 1


def test_rows_that_share_only_absences_are_equal():
    D = pairwise_distances([[0, 0], [0, 0], [1, 0]], metric=Gower(asymmetric=[0, 1]))
    assert_array_equal(D[0], [0, 0, 1])


@each("make", (botrys.KMedoids, botrys.DBSCAN, botrys.HDBSCAN))
def test_rows_with_no_column_in_common(make):
    frame = pd.DataFrame({"a": np.arange(12.0), "b": "x"})
    frame.loc[3, "a"] = frame.loc[8, "b"] = None
    with pytest.raises(ValueError, match=r"rows 3 and 8 .* no column in common"):
        make(metric="gower").fit(frame)
    frame.loc[3, "b"] = None
    with pytest.raises(ValueError, match=r"row 3 .* no column in common"):
        make(metric="gower").fit(frame)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.rename(columns={"city": "town"}), r"(?s)town.*city"),
        (lambda frame: frame.drop(columns="plan"), r"(?s)missing.*plan"),
        (lambda frame: frame[frame.columns[::-1]], r"Column 0 is 'owner', and was 'income'"),
        (lambda frame: frame.assign(income="much"), r"'income'.*labels.*numbers"),
        (lambda frame: frame.assign(joined=3), r"'joined'.*numbers.*dates"),
        (lambda frame: frame.assign(income=np.inf), r"infinity at row 0, column 0"),
    ],
)
def test_predict_says_what_differs(change, message):
    model = botrys.KMedoids(3, metric="gower", random_state=0).fit(FRAME)
    with pytest.raises(ValueError, match=message):
        model.predict(change(FRAME))


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (Gower([1, 2]), "weights has shape"),
        (Gower({"town": 2}), "'town'"),
        (Gower({"city": -1}), "column 3 .* not negative"),
        (Gower(np.zeros(7)), "weight 0"),
        (Gower(asymmetric=["city"]), "'city' of X is asymmetric"),
        (Gower(asymmetric=["children"]), "only 0 and 1"),
    ],
)
def test_bad_settings(metric, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(FRAME, metric=metric)


def test_a_declared_level_beyond_the_range_is_on_its_side():
    sizes = pd.DataFrame(
        {"a": pd.Categorical(["S", "L", "XXL"], ["S", "M", "L", "XL", "XXL"], True)}
    )
    assert_array_equal(
        botrys.KMedoids(2, metric="gower").fit(sizes[:2]).transform(sizes[2:]), [[2, 1]]
    )


@each("dtype", ("Int64", "category"))
def test_identifiers_with_gaps_keep_their_digits(dtype):
    frame = pd.DataFrame(
        {"id": pd.Series([2**60, 2**60 + 1, None], dtype=object).astype(dtype), "b": 1}
    )
    assert_array_equal(pairwise_distances(frame, metric=Gower(categorical=["id"]))[0], [0, 0.5, 0])


def test_categories_in_another_type():
    text = botrys.KModes(2).fit(pd.DataFrame({"zip": ["100", "A20"]}))
    with pytest.raises(ValueError, match=r"'zip'.*numbers.*labels"):
        text.predict(pd.DataFrame({"zip": [100]}))
    numbers = botrys.KModes(2).fit(pd.DataFrame({"zip": [100, 200]}))
    assert_array_equal(numbers.transform(pd.DataFrame({"zip": [200, "other"]})), [[1, 0], [1, 1]])
    with pytest.raises(ValueError, match=r"'zip'.*labels.*numbers"):
        numbers.predict(pd.DataFrame({"zip": ["100", "A20"]}))
    days = pd.DataFrame({"day": pd.to_datetime(["2020", "2021"]).as_unit("ns")})
    assert_array_equal(botrys.KModes(2).fit(days.astype("category")).transform(days), 1 - np.eye(2))


def test_masks_and_numbers_as_text():
    X = np.ma.masked_equal([[0, 1], [4, -1], [8, 2]], -1)
    assert_array_equal(pairwise_distances(X, metric="gower")[0], [0, 0.5, 1])
    with pytest.raises(ValueError, match=r"column 0 .* numbers written as text"):
        pairwise_distances(np.array([[1.5, "a"], [2, "b"]]), metric="gower")


def test_pyarrow_is_read_as_pandas_is():
    pa = pytest.importorskip("pyarrow")
    table = pa.Table.from_pandas(FRAME)
    expected = pairwise_distances(FRAME, metric="gower")
    for X in (table, table.to_batches()[0], table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert_array_equal(pairwise_distances(X, metric="gower"), expected)
    with pytest.raises(ValueError, match="missing value"):
        pairwise_distances(table.select(["plan"]), metric="levenshtein")
    assert pairwise_distances(pa.array([[1, 2], [1, 2, 5]]), metric="dtw")[0, 1] == 3


def test_a_list_of_mixed_rows_with_times():
    X = [[1, "a", 1], [1, "a", 2], [4, "b", 3]]
    model = botrys.STDBSCAN(0.2, 2, min_samples=2, metric="gower")
    assert_array_equal(model.fit(X).predict(X), [0, 0, -1])
