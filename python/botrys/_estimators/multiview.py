"""Mixtures over several views of the same rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._estimators.em import Mixture
from botrys._estimators.gaussians import Layout
from botrys._input import as_matrix, is_frame, require_finite
from botrys._types import Float64Array, FloatArray, IntArray, RandomSource, Table, Weights


class MultiViewMixture(Mixture):
    """A Gaussian mixture for each view of the rows, in which the views teach each other.

    This is co-EM (Bickel and Scheffer, 2004 and 2005). It suits views that each tell the clusters
    apart and whose noise is independent. A row's probabilities are the mean of the views'.

    `X` is a list of tables, one for each view, or one table that `views` divides.

    Parameters
    ----------
    n_components : int, default=2
        The number of clusters.
    views : list of lists of columns, optional
        The columns of each view, by position or name. By default one table is cut in two halves.
    coupling : float, default=1.0
        The share of a view's probabilities that comes from the other views, at first.
    decay : float, default=0.8
        The factor by which that falls in each iteration, so that the run converges.
    covariance_type, tol, reg_covar, max_iter, n_init, init_params, random_state, n_jobs, verbose
        As in `GaussianMixture`.

    Attributes
    ----------
    weights_, means_, covariances_, precisions_, precisions_cholesky_ : list of ndarray
        For each view, as in `GaussianMixture`.
    labels_, converged_, n_iter_, lower_bounds_, lower_bound_, n_features_in_, feature_names_in_
        As in `GaussianMixture`. Log-likelihoods are summed over the views.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> rng, groups = np.random.default_rng(0), np.arange(200)[:, None] % 2
    >>> views = [rng.normal(size=(200, 2)) + 5 * groups, rng.normal(size=(200, 3)) - 5 * groups]
    >>> labels = botrys.MultiViewMixture(2, random_state=0).fit_predict(views)
    >>> len(set(zip(labels, groups.ravel())))
    2
    """

    weights_: list[Float64Array]
    means_: list[Float64Array]
    covariances_: list[Float64Array]
    precisions_: list[Float64Array]
    precisions_cholesky_: list[Float64Array]
    _layouts: list[Layout]
    #: The table's columns, view after view.
    _order: IntArray

    def __init__(
        self,
        n_components: int = 2,
        *,
        views: Sequence[Any] | None = None,
        coupling: float = 1.0,
        decay: float = 0.8,
        covariance_type: str = "full",
        tol: float = 1e-3,
        reg_covar: float | None = None,
        max_iter: int = 100,
        n_init: int = 1,
        init_params: str | ArrayLike = "kmeans",
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.views = views
        self.coupling = coupling
        self.decay = decay
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Fit the mixtures. `sample_weight` is how many times each row counts."""
        table, sizes = _side_by_side(X)
        if sizes is None:
            groups = self._columns_of(X, table.shape[1])
            order, sizes = np.concatenate(groups), [len(group) for group in groups]
        elif self.views is None:
            order = np.arange(table.shape[1])
        else:
            raise ValueError("X is already a list of views, so views must be None")
        (views,) = self._solve(
            _core.multi_view_mixture,
            _in_order(table, order),
            sample_weight,
            view_sizes=np.array(sizes, np.int32),
            coupling=self.coupling,
            decay=self.decay,
        )
        self._record_columns(X, table.shape[1])
        self._order = order
        self._layouts = [Layout(self.covariance_type, int(self.n_components), d) for d in sizes]
        (
            self.weights_,
            self.means_,
            self.covariances_,
            self.precisions_cholesky_,
            self.precisions_,
        ) = map(list, zip(*map(Layout.shown_gaussians, self._layouts, views), strict=True))
        return self._finish_fit(table)

    def _columns_of(self, X: Table, d: int) -> list[IntArray]:
        if self.views is None:
            return np.array_split(np.arange(d), min(d, 2))
        if len(self.views) == 0:
            raise ValueError("views must list at least one view")
        positions: dict[Any, int] = {j: j for j in range(d)}
        if is_frame(X):
            positions |= {name: j for j, name in enumerate(X.columns) if isinstance(name, str)}
        try:
            named = [range(d)[view] if isinstance(view, slice) else view for view in self.views]
            return [np.array([positions[column] for column in view], np.intp) for view in named]
        except KeyError as error:
            raise ValueError(f"views names the column {error}, which X does not have") from None
        except TypeError:
            raise TypeError(f"views must be lists of columns, not {self.views!r}") from None

    def _new_points(self, X: Table) -> FloatArray:
        self._check_fitted()
        table, sizes = _side_by_side(X)
        if sizes is None:
            self._check_columns(X, table.shape[1])
            return _in_order(table, self._order)
        if sizes != (fitted := [layout.d for layout in self._layouts]):
            raise ValueError(f"the views of X have {sizes} columns, and had {fitted}")
        return table

    def _views(self) -> list[tuple[Float64Array, Float64Array, Float64Array]]:
        parts = self.weights_, self.means_, self.precisions_cholesky_
        return list(map(Layout.for_prediction, self._layouts, *parts))


def _side_by_side(X: Table) -> tuple[FloatArray, list[int] | None]:
    """One table, and the widths of the views if `X` is a list of them."""
    if not (isinstance(X, list | tuple) and X and (is_frame(X[0]) or np.ndim(X[0]) == 2)):
        return as_matrix(X), None
    views = [as_matrix(view, f"view {number}") for number, view in enumerate(X)]
    if len({len(view) for view in views}) > 1:
        raise ValueError(f"the views must have the same rows, but have {[*map(len, views)]}")
    for number, view in enumerate(views):
        require_finite(view, f"view {number}")
    return np.hstack(views), [view.shape[1] for view in views]


def _in_order(table: FloatArray, order: IntArray) -> FloatArray:
    if np.array_equal(order, np.arange(table.shape[1])):
        return table
    require_finite(table)
    return table.take(order, axis=1)
