"""Living in someone else's process: signals, forks, thread limits, memory and output."""

import os
import re
import signal
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import botrys
from support.child import in_child, run_python
from support.data import Case, clustered, each, three_blobs
from support.jobs import ESTIMATORS, JOBS, Settings, assert_identical, jobs_with

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(scope="module")
def hard_points():
    """Without structure, so that every job takes two threads much longer than the tests wait."""
    return np.random.default_rng(0).random((300_000, 96), dtype=np.float32)


def seconds_to_stop(call, delay=0.4):
    """Sends SIGINT from another thread, which can run only if the call has released the GIL."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
        return time.monotonic() - start - delay
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, handler)


@each("job", JOBS)
def test_ctrl_c(job, hard_points):
    X, keywords = hard_points, {}
    if job.has("matrix"):
        X, keywords = X[:8000], {"metric": "minkowski", "p": 1.7}
    longer = {"CLARA": {"n_sampling_iter": 1000}, "SelfOrganizingMap": {"n_epochs": 1000}}
    keywords |= longer.get(job.name, {})
    settings = Settings(k=3000 if job.has("k") and not job.has("all_pairs") else 10, eps=3)
    before = job(three_blobs()[0])
    assert seconds_to_stop(lambda: job(X, settings, n_jobs=2, **keywords)) < 3
    assert_identical(job(three_blobs()[0]), before)


def test_the_bar_follows_a_long_call(hard_points, capfd):
    model = botrys.DBSCAN(3, n_jobs=2, verbose=True)
    seconds_to_stop(lambda: model.fit(hard_points), delay=1.5)
    shown = capfd.readouterr().err
    assert re.search(r"DBSCAN: \w.*\d%", shown)


@each("job", JOBS)
def test_only_verbose_prints(job, capfd):
    X, _ = three_blobs()
    expected = job(X)
    assert capfd.readouterr() == ("", "")
    assert_identical(job(X, verbose=True), expected)
    out, err = capfd.readouterr()
    assert not out
    assert "100%" in err


def fit_around_forks():
    X = Case(clustered, 2000, 8).points()
    exit_codes = {}
    for job in JOBS:
        expected = job(X, n_jobs=2)
        child = os.fork()
        if child == 0:
            signal.alarm(20)  # ends a child that hangs
            try:
                assert_identical(job(X, n_jobs=2), expected)
                os._exit(0)
            finally:
                os._exit(1)
        exit_codes[job.name] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert_identical(job(X, n_jobs=2), expected)
    return exit_codes


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_works():
    assert in_child(fit_around_forks) == {job.name: 0 for job in JOBS}


def count_new_threads():
    """OpenMP keeps the threads that it starts, so each count is the most used so far."""
    X = Case(clustered, 3000, 8).points()
    botrys.KMeans()  # loads scikit-learn, whose threads are not ours
    at_start = len(os.listdir("/proc/self/task"))

    def run_all(**keywords):
        for job in JOBS:
            job(X, **keywords)
        return len(os.listdir("/proc/self/task")) - at_start

    counts = {"n_jobs=1": run_all(n_jobs=1)}
    with threadpool_limits(1):
        counts["threadpoolctl"] = run_all()
    return counts | {"n_jobs=2": run_all(n_jobs=2), "OMP_NUM_THREADS": run_all()}


@linux_only
@pytest.mark.skipif(botrys.show_config("dicts")["threading"] != "openmp", reason="needs OpenMP")
def test_thread_limits_are_obeyed():
    counts = in_child(count_new_threads, OMP_NUM_THREADS="3", OPENBLAS_NUM_THREADS="1")
    assert counts.pop("OMP_NUM_THREADS") in (1, 2)  # a thread that one loop spares may have ended
    assert counts == {"n_jobs=1": 0, "threadpoolctl": 0, "n_jobs=2": 1}


def default_threads():
    return botrys.show_config(mode="dicts")["n_threads"]


@each("user_api", [None, "openmp"])
def test_threadpoolctl_sets_and_restores_the_default(user_api):
    before = default_threads()
    for limit in (1, before + 1):
        with threadpool_limits(limit, user_api):
            assert default_threads() == limit
        assert default_threads() == before


def test_the_environment_sets_the_default():
    assert in_child(default_threads, OMP_NUM_THREADS="5") == 5


@each("job", JOBS)
def test_calls_from_several_threads(job):
    X = Case(clustered, 500, 8).points()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: job(X, n_jobs=2), range(8)))
    expected = job(X)
    for result in results:
        assert_identical(result, expected)


@each("job", ESTIMATORS)
def test_threads_share_a_fitted_estimator(job):
    X, _ = three_blobs()
    model = job.fit(X)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model.predict, [X] * 16))
    assert (np.array(results) == model.predict(X)).all()


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_importing_leaves_the_gil_off():
    assert run_python("import botrys, sys; print(sys._is_gil_enabled())").strip() == "False"


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure_memory():
    """How far each call raises the peak, and the clusters found where all rows are neighbours."""
    X = np.random.default_rng(0).random((40_000, 2))
    growth, labels = {}, {}
    for job in jobs_with(without="matrix"):
        job(X[:100], n_jobs=2)
        before = peak_megabytes()
        result = job(X[:12_000] if job.has("all_pairs") else X, Settings(eps=2), n_jobs=2)
        growth[job.name] = peak_megabytes() - before
        if job.name in ("DBSCAN", "STDBSCAN", "OPTICS-dbscan"):
            labels[job.name] = set(result["labels"].tolist())
    wide = np.random.default_rng(0).random((500_000, 128), dtype=np.float32)
    model = botrys.KMeans(4, n_jobs=2).fit(wide[:100])
    before = peak_megabytes()
    model.predict(wide)
    growth["reading in place"] = peak_megabytes() - before
    return growth, labels


@linux_only
def test_memory_is_linear_even_if_everything_is_a_neighbour():
    growth, labels = in_child(measure_memory)
    assert labels == {"DBSCAN": {0}, "STDBSCAN": {0}, "OPTICS-dbscan": {0}}
    # Half a float32 matrix of 12,000 rows would take 275, and a copy of the wide array 244.
    assert {name: size for name, size in growth.items() if size > 120} == {}


def test_too_big_for_complete_linkage():
    X = np.random.default_rng(0).random((1_500_000, 24), dtype=np.float32)
    with pytest.raises(MemoryError, match=r"(?i)(?=.*\d ?[GT]i?B)(?=.*(clink|single))"):
        botrys.linkage(X, "complete")


def test_too_big_for_a_distance_matrix():
    with pytest.raises(MemoryError, match=r"\d\.? ?[GT]i?B"):
        botrys.pairwise_distances(np.zeros((6_000_000, 1)))
