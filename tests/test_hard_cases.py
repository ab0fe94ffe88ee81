"""Inputs that break clustering libraries, put to every job that they can touch.

A case that concerns one family is in that family's file. Threads are in test_reproducible.py, and
signals, forks and memory in test_process.py.
"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

import botrys
from support import twins
from support.checks import assert_equal_rows_share_labels, assert_same_partition, tolerance
from support.data import EUCLIDEAN, FLOATS, each, radius_graph, three_blobs
from support.jobs import ESTIMATORS, JOBS, Settings, assert_close, assert_identical, jobs_with

B, y = three_blobs()
KM = botrys.distances.Haversine(unit="km")


def assert_finds(job, X, groups, settings=None, **keywords):
    """The job finds these groups if it finds any, and `predict` repeats its labels."""
    result = job(X, settings, **keywords)
    if job.has("labels"):
        assert_same_partition(result["labels"], groups)
    if job.make:
        assert_array_equal(job.fit(X, settings, **keywords).predict(X), result["labels"])
    return result


@pytest.mark.parametrize(
    ("d", "offset", "dtype"),
    [(2, 1.7e9, "f8"), (16, 1.7e9, "f8"), (100, 1.7e9, "f8"), (2, [5e5, 4e6], "f4")],
    ids=str,
)
@each("job", JOBS)
def test_far_from_the_origin(job, d, offset, dtype):
    X = (three_blobs(d)[0] + offset).astype(dtype)
    settings = Settings(eps=4 * np.sqrt(d))
    result = assert_finds(job, X, y, settings)
    expected = job(X.astype(float) - offset, settings)
    if "centers" in expected:
        centers = expected.pop("centers") + offset
        assert_allclose(result["centers"], centers, rtol=4 * np.finfo(dtype).eps)
    assert_close(result, expected, tolerance(X.dtype))


@each("d", (2, 40))
@each("unit", (1e-9, 1e9, 1e-60, 1e60))
@each("job", JOBS)
def test_other_units(job, unit, d):
    X, eps = three_blobs(d)[0], 4 * np.sqrt(d)
    result = assert_finds(job, X * unit, y, Settings(eps=eps * unit))
    assert_close(result, job(X, Settings(eps=eps)), 1e-9, unit)


@each("d", (2, 40))
@each(
    "job",
    [job for job in jobs_with(without="global") if job.has("labels") or job.name == "silhouette"],
)
def test_a_sentinel_row(job, d):
    X = np.vstack([three_blobs(d)[0] * 0.001, np.full(d, -1e9)])
    groups = np.append(y, -1 if job.has("noise") else 3)
    result = assert_finds(job, X, groups, Settings(4, 0.005 * np.sqrt(d / 2), labels=groups))
    if job.name == "silhouette":
        assert_close(result, {"widths": twins.silhouette(twins.distances(X, X), groups)}, 1e-9)


@each("job", JOBS)
def test_some_repeated_rows(job):
    X = B.copy()
    X[:12] = X[0]
    result = assert_finds(job, X, y)
    assert not any(np.isnan(values).any() for values in result.values())


@each("job", jobs_with("labels"))
def test_very_many_rows_of_two_values(job):
    groups = np.random.default_rng(0).integers(0, 2, 3000 if job.has("all_pairs") else 60_000)
    assert_finds(job, np.c_[groups, groups] * 7.0, groups, Settings(k=2))


@each("job", jobs_with("k", "labels"))
def test_fewer_distinct_rows_than_clusters(job):
    X = B[::100][y]
    with pytest.warns(ConvergenceWarning, match="3 distinct"):
        result = (
            job(X, Settings(k=5)) if job.has("tree") else assert_finds(job, X, y, Settings(k=5))
        )
    if job.has("tree"):
        assert len(set(result["labels"])) == len(set(zip(result["labels"], y, strict=True))) == 5
    assert result.get("total", 0) == pytest.approx(0, abs=1e-12)
    assert np.isfinite(result.get("centers", 0)).all()


def test_fewer_distinct_rows_than_seeds():
    rows = botrys.kmeans_plusplus(B[::100][y], 5, random_state=0)[1]
    assert len(rows) == 5
    assert set(y[rows]) == {0, 1, 2}


@each("n", (0, 1, 3))
@each("job", jobs_with("k"))
def test_fewer_rows_than_clusters(job, n):
    with pytest.raises(ValueError, match=rf"\b{n}\b.*\b5\b|\b5\b.*\b{n}\b"):
        job(B[:n], Settings(k=5))


@each("n", (1, 3))
@each("job", jobs_with("noise"))
def test_fewer_rows_than_min_samples(job, n):
    assert_finds(job, B[:n], [-1] * n)


@each("job", jobs_with("precomputed", without="k"))
def test_no_rows(job):
    # scikit-learn's estimator checks ask this of the density methods too.
    with pytest.raises(ValueError, match=r"(?i)\b0\b|\bno\b|empty"):
        job(B[:0])


@each("dtype", FLOATS)
@pytest.mark.parametrize(
    ("job", "value"),
    [(job, np.nan) for job in jobs_with(without="tables")]
    + [(job, value) for job in JOBS for value in (np.inf, -np.inf)],
    ids=str,
)
def test_a_cell_that_is_not_finite(job, value, dtype):
    X = three_blobs(9)[0].astype(dtype)
    model = job.make and job.fit(X)
    X[217, 6] = value
    with pytest.raises(ValueError, match=r"row 217.*column 6"):
        job(X)
    if model:
        with pytest.raises(ValueError, match=r"row 217.*column 6"):
            model.predict(X)


@each("job", jobs_with(without="tables"))
def test_a_missing_cell_in_a_data_frame(job):
    frame = pd.DataFrame(B.round()).astype("Int64")
    column = 0 if job.has("series") else 1  # At the end of a series, it is padding.
    frame.iloc[217, column] = pd.NA
    with pytest.raises(ValueError, match=rf"row 217.*column {column}"):
        job(frame)


def read_only(X, _folder):
    X = X.copy()
    X.flags.writeable = False
    return X


def memory_mapped(X, folder):
    np.save(folder / "X.npy", X)
    return np.load(folder / "X.npy", mmap_mode="r")


def polars_frame(columns):
    """Polars has no wheel for free-threaded Python."""
    return pytest.importorskip("polars").DataFrame(columns)


FORMS = {
    "fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: X.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "reversed": lambda X, _: X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": lambda X, _: np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape),
    "read-only": read_only,
    "memory-mapped": memory_mapped,
    "big-endian": lambda X, _: X.astype(">f8"),
    "float32": lambda X, _: X.astype(np.float32),
    "int64": lambda X, _: X.astype(np.int64),
    "uint8": lambda X, _: X.astype(np.uint8),
    "bool": lambda X, _: X.astype(bool),
    "lists": lambda X, _: X.tolist(),
    "pandas": lambda X, _: pd.DataFrame(X, columns=["a", "b"]),
    "pandas-nullable": lambda X, _: pd.DataFrame(X).astype({0: "Int64", 1: "Float64"}),
    "polars": lambda X, _: polars_frame({"a": X[:, 0], "b": X[:, 1].astype(np.uint8)}),
}


@each("form", FORMS)
@each("job", JOBS)
def test_layout_and_type(job, form, tmp_path):
    X, settings = (B + 10).round(), Settings()
    if form == "bool":
        X, settings = (B > [10, 30]).astype(float), Settings(eps=0.5)
    given = FORMS[form](X, tmp_path)
    categories = {"categorical": [0, 1]} if (job.name, form) == ("KPrototypes", "bool") else {}
    expected = job(X, settings, **categories)
    if form == "float32":
        assert_close(job(given, settings), expected, 1e-5)
    else:
        assert_identical(job(given, settings), expected)
    if job.make:
        assert_array_equal(job.fit(given, settings).predict(given), expected["labels"])


@pytest.mark.parametrize(("fitted", "asked"), [FLOATS, FLOATS[::-1]])
@each("job", ESTIMATORS)
def test_predict_in_the_other_float_type(job, fitted, asked):
    X = B.astype(np.float32)
    model = job.fit(X.astype(fitted))
    assert_array_equal(model.predict(X.astype(asked)), job.fit(X.astype(float)).labels_)


@pytest.mark.parametrize("frame", [pd.DataFrame, polars_frame], ids=["pandas", "polars"])
@each("job", jobs_with(without="tables"))
def test_a_text_column(job, frame):
    with pytest.raises(ValueError, match=r'colour.*metric="gower"'):
        job(frame({"size": B[:, 0], "colour": ["red", "green", "blue"] * 100}))


def with_pair(D, value):
    D = D.copy()
    D[17, 205] = D[205, 17] = value
    return D


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        pytest.param(np.tril, "symmetr", id="triangle"),
        pytest.param(lambda D: np.exp(-D), "diagonal", id="similarities"),
        pytest.param(lambda D: with_pair(D, -1), r"(?=.*negative).*\b17\b", id="negative"),
        pytest.param(lambda D: with_pair(D, np.nan), r"(?=.*nan).*\b17\b", id="nan"),
        pytest.param(lambda D: D[:, :200], "square", id="oblong"),
    ],
)
@each("job", jobs_with("precomputed"))
def test_not_a_distance_matrix(job, spoil, message):
    with pytest.raises(ValueError, match=f"(?i){message}"):
        job(spoil(EUCLIDEAN.distances(B)), metric="precomputed")


@each("dtype", FLOATS)
@each("job", jobs_with("precomputed"))
def test_asymmetry_from_rounding_is_accepted(job, dtype):
    rng = np.random.default_rng(0)
    profiles = rng.normal(size=(3, 50))[y] + 0.1 * rng.normal(size=(300, 50))
    D = 1 - np.corrcoef(profiles, dtype=dtype)
    assert (D != D.T).any()
    assert D.diagonal().any()
    result = job(D, Settings(eps=0.2), metric="precomputed")
    if job.has("labels"):
        assert_same_partition(result["labels"], y)
    if job.name == "silhouette":
        assert result["widths"].min() > 0.9


@each("job", jobs_with("precomputed"))
def test_sparse_distances(job):
    graph = radius_graph(EUCLIDEAN.distances(B[:200]), 5)
    if job.has("sparse"):
        assert_finds(job, graph, y[:200], Settings(eps=1000), metric="precomputed")
    else:
        with pytest.raises((TypeError, ValueError), match="sparse"):
            job(graph, metric="precomputed")


@each("dtype", FLOATS)
@each("job", JOBS)
def test_input_is_left_alone(job, dtype):
    keywords = {"sample_weight": 1.0 + y} if job.has("weights") else {}
    inputs = [(B.astype(dtype), {})]
    if job.has("metric"):
        inputs.append((B.astype(dtype), {"metric": "cosine"}))
    if job.has("precomputed"):
        inputs.append((EUCLIDEAN.distances(B).astype(dtype), {"metric": "precomputed"}))
    for X, metric in inputs:
        before = X.tobytes()
        job(X, **metric, **keywords)
        assert X.tobytes() == before
    assert_array_equal(keywords.get("sample_weight", 1 + y), 1 + y)


@each("job", jobs_with("weights", "labels", without="significance"))
def test_a_row_of_weight_zero_is_no_bridge(job):
    X, weights = np.c_[[0, 0.1, 0.2, 1, 1.8, 1.9, 2]], [1, 1, 1, 0, 1, 1, 1]
    labels = job(X, Settings(k=2, eps=0.85, min_samples=2), sample_weight=weights)["labels"]
    assert_same_partition(np.delete(labels, 3), [0, 0, 0, 1, 1, 1])


@each("job", ESTIMATORS)
def test_a_weight_is_a_number_of_copies(job):
    counts = np.random.default_rng(0).integers(0, 4, 300)
    X = np.where(counts[:, None] > 0, B, B * 1e3)
    copies = np.repeat(np.arange(300), counts)
    result, expected = job(X, sample_weight=counts), job(X[copies])
    assert_same_partition(result["labels"][copies], expected["labels"])
    if "total" in result and not job.has("samples"):
        assert result["total"] == pytest.approx(expected["total"], rel=1e-9)
    if "lengths" in result:  # the core distances; a later copy has a reachability of its own
        assert_array_equal(result["lengths"][1, copies], expected["lengths"][1])


@pytest.mark.parametrize(
    "weights",
    [np.r_[-1, np.ones(299)], np.r_[np.ones(299), np.nan], np.r_[np.inf, y[1:]], y[1:], 0 * y],
    ids=["negative", "nan", "infinite", "short", "zeros"],
)
@each("job", jobs_with("weights"))
def test_bad_weights(job, weights):
    with pytest.raises(ValueError, match=r"(?i)weight"):
        job(B, sample_weight=weights)


@each("job", jobs_with("metric"))
def test_cosine_of_a_zero_row(job):
    """Zero rows are at 0 from each other and at 1 from all else, so they are one more group."""
    groups = np.repeat([0, 1, 2, 3], 6)
    X = np.eye(4, 3)[groups] * 50 + np.random.default_rng(0).normal(size=(24, 3))
    X[groups == 3] = 0
    result = assert_finds(job, X, groups, Settings(k=4, eps=0.1), metric="cosine")
    if job.name == "silhouette":
        assert_allclose(result["widths"][18:], 1, rtol=1e-9)
    if job.name == "pairwise_distances":
        assert_allclose(result["lengths"][18:], np.tile(groups != 3, (6, 1)), rtol=1e-9)


@each("job", jobs_with("metric"))
def test_degrees_for_radians(job):
    with pytest.raises(ValueError, match=r"(?=.*degrees)(?=.*Haversine)"):
        job(B, metric="haversine")
    with pytest.raises(ValueError, match=r"(?=.*latitude)(?=.*\b90\b)(?=.*longitude)"):
        job(np.vstack([B, [[139.7, 35.7]]]), metric=KM)


@each("job", jobs_with("metric"))
def test_the_antimeridian(job):
    latitudes = np.tile(np.linspace(0, 0.1, 20), 2)
    X = np.c_[latitudes, [179.99, -179.99] * 10 + [0.01, -0.01] * 10]
    result = assert_finds(job, X, np.arange(40) // 20, Settings(k=2, eps=5), metric=KM)
    if job.has("k") and "rows" in result:
        assert_array_equal(result["rows"] // 20, [0, 1])
    if job.name == "silhouette":
        assert result["widths"].min() > 0.999
    if job.name == "pairwise_distances":
        assert result["lengths"][:20, :20].max() < 12


@each("job", ESTIMATORS)
def test_equal_rows_get_equal_labels_on_a_grid(job):
    X = np.random.default_rng(0).integers(0, 25, (300, 2))
    assert_equal_rows_share_labels(X, job(X, Settings(k=9, eps=1.5))["labels"])
