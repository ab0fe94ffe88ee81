"""k-means."""

from __future__ import annotations

from typing import Self

from botrys import _core
from botrys._estimators.means import Init, MeansClusterer
from botrys._input import as_points
from botrys._options import check_choice
from botrys._types import RandomSource, Table, Weights


class KMeans(MeansClusterer):
    """k-means: centres that make the sum of squared distances to their rows small.

    This is Lloyd's algorithm. Bounds spare most distances without changing the result, and a row
    equally near two centres goes to the lower-numbered one.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of centres.
    init : {"k-means++", "random"}, array-like or callable, default="k-means++"
        The start: `kmeans_plusplus`, random rows, centres of shape (n_clusters, n_features), or a
        function ``init(X, n_clusters, random_state)`` that returns such centres.
    n_init : int or "auto", default="auto"
        The number of runs, of which the one with the lowest inertia is kept. "auto" is 10 for
        "random" and for a callable, and otherwise 1.
    max_iter : int, default=300
        The most iterations in a run.
    tol : float, default=1e-4
        A run stops when no row changes cluster, or when the summed squared movement of the centres
        is at most `tol` times the mean variance of the columns.
    verbose : int or bool, default=0
        Show a progress bar.
    random_state : int, RandomState or Generator, optional
        An integer gives the same result at any number of threads.
    copy_x : bool, default=True
        Unused, since `X` is never changed.
    algorithm : {"lloyd", "elkan", "hartigan-wong"}, default="lloyd"
        The first two give the same result. "hartigan-wong" is the exchange method, for dense rows
        and the Euclidean metric: it ends only when no single row can move for a gain.
    metric : {"euclidean", "cosine"}, default="euclidean"
        "cosine" is spherical k-means, for text and embeddings. Only the rows' directions count, the
        centres have unit length, and the inertia is the sum of cosine distances.
    n_jobs : int, optional
        The number of threads; every core by default.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres, as float32 if `X` was. Predictions use their unrounded values, unless this
        attribute has been replaced or edited.
    labels_ : ndarray of shape (n_samples,)
        The nearest centre of each row.
    inertia_ : float
        The weighted sum of squared distances from rows to their centres.
    n_iter_ : int
        The iterations of the run that was kept.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> km = botrys.KMeans(2, init=[[0, 0], [5, 5]]).fit([[0, 0], [0, 2], [9, 9], [9, 7]])
    >>> km.cluster_centers_
    array([[0., 1.],
           [9., 8.]])
    >>> km.predict([[8, 8], [1, 1]])
    array([1, 0], dtype=int32)
    """

    _takes_sparse = True

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: RandomSource = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        metric: str = "euclidean",
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres.

        Parameters
        ----------
        X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
            Points.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts.

        Returns
        -------
        KMeans
            This estimator.
        """
        check_choice("metric", self.metric, ("euclidean", "cosine"))
        points = as_points(X)
        run = self._solve(
            _core.kmeans,
            points,
            sample_weight,
            n_clusters=self.n_clusters,
            tol=self.tol,
            spherical=self.metric == "cosine",
            algorithm=self.algorithm,
        )
        return self._keep_run(X, points, run, self.metric)
