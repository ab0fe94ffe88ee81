"""CLARA and CLARANS."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score

import botrys
from support import twins
from support.data import each
from support.kinds import points, survey

BOTH = (botrys.CLARA, botrys.CLARANS)


@each("weighted", (False, True))
@each("cls", BOTH)
def test_comes_close_to_fasterpam(cls, weighted):
    X = points(4000)
    weights = np.where(X[:, 0] > 3, 200, np.arange(4000) % 2) if weighted else None
    full = botrys.KMedoids(6, random_state=0).fit(X, sample_weight=weights)
    model = cls(6, random_state=0).fit(X, sample_weight=weights)
    assert model.inertia_ < 1.04 * full.inertia_
    assert twins.or_ones(weights, 4000)[model.medoid_indices_].all()


@pytest.mark.parametrize(
    "model", [botrys.CLARA(5, n_sampling=300), botrys.CLARANS(5, max_neighbors=300)], ids=str
)
def test_no_swap_helps_once_every_row_is_tried(model):
    X = points(300)
    model.set_params(random_state=0).fit(X)
    swapped = twins.swap_costs(twins.distances(X, X), model.medoid_indices_, np.ones(300))
    assert swapped.min() >= model.inertia_ * (1 - 1e-12)


def test_more_samples_are_no_worse():
    X = points(3000)
    inertias = [
        botrys.CLARA(6, n_sampling=30, n_sampling_iter=count, random_state=0).fit(X).inertia_
        for count in (1, 4, 40)
    ]
    assert inertias[0] >= inertias[1] > inertias[2]


@each("cls", BOTH)
def test_many_mixed_rows(cls):
    frame, groups = survey(30_000)
    model = cls(3, metric="gower", random_state=0).fit(frame)
    assert adjusted_rand_score(groups, model.labels_) > 0.85
    assert_array_equal(model.predict(frame), model.labels_)


@each("cls", BOTH)
def test_rare_rows_that_no_sample_holds(cls):
    X = np.zeros((50_000, 1))
    X[[123, 45_678], 0] = 5, 9
    assert cls(3, random_state=0).fit(X).inertia_ == 0


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (botrys.CLARA(5, n_sampling=4), "n_sampling=4.*n_clusters=5"),
        (botrys.CLARA(n_sampling_iter=0), "n_sampling_iter"),
        (botrys.CLARANS(max_neighbors=0), "max_neighbors"),
        (botrys.CLARANS(n_init=0), "n_init"),
    ],
)
def test_bad_arguments(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(points(50))
