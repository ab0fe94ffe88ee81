from typing import Any, TypeAlias

from numpy.typing import NDArray

from botrys._types import Float64Array, FloatArray, Int32Array, Metric, Progress, SparseRows

_Predictor: TypeAlias = dict[str, NDArray[Any]]
# ordering, reachability, core distances, predecessor
_Order: TypeAlias = tuple[Int32Array, Float64Array, Float64Array, Int32Array]

__version__: str
EARTH_RADIUS_KM: float
OPENMP: bool

def config() -> dict[str, Any]: ...
def kmeans_plusplus(
    *,
    X: FloatArray,
    n_clusters: int,
    n_local_trials: int | None,
    seed: int,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> Int32Array: ...

# centres (flat), labels, inertia, iterations, clusters found
def kmeans(
    *,
    X: FloatArray,
    n_clusters: int,
    init: str | FloatArray,
    n_init: int,
    max_iter: int,
    tol: float,
    seed: int,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Float64Array, Int32Array, float, int, int]: ...

# labels, inertia
def kmeans_predict(
    *,
    X: FloatArray,
    cluster_centers_: FloatArray,
    with_inertia: bool,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Int32Array, float]: ...

# medoids, labels, inertia, iterations, clusters found
def kmedoids(
    *,
    X: FloatArray,
    n_clusters: int,
    metric: Metric,
    method: str,
    init: str | Int32Array,
    max_iter: int | None,
    seed: int,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Int32Array, Int32Array, float, int, int]: ...

# labels, inertia
def kmedoids_predict(
    *,
    X: FloatArray,
    centers: FloatArray | None,
    medoids: Int32Array | None,
    metric: Metric,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Int32Array, float]: ...

# labels, core rows, predictor
def dbscan(
    *,
    X: FloatArray | SparseRows,
    eps: float,
    min_samples: int,
    metric: Metric,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Int32Array, Int32Array, _Predictor]: ...
def dbscan_predict(
    *,
    X: FloatArray | SparseRows,
    training: FloatArray | None,
    predictor: _Predictor,
    metric: Metric,
    n_jobs: int | None,
    progress: Progress | None,
) -> Int32Array: ...

# order, labels, hierarchy (flat), predictor
def optics(
    *,
    X: FloatArray | SparseRows,
    min_samples: float,
    max_eps: float,
    metric: Metric,
    cluster_method: str,
    eps: float | None,
    xi: float,
    min_cluster_size: float | None,
    predecessor_correction: bool,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[_Order, Int32Array, Int32Array, _Predictor]: ...
def optics_predict(
    *,
    X: FloatArray | SparseRows,
    training: FloatArray | None,
    predictor: _Predictor,
    metric: Metric,
    n_jobs: int | None,
    progress: Progress | None,
) -> Int32Array: ...

# labels, hierarchy (flat)
def cluster_optics_xi(
    *,
    ordering: Int32Array,
    reachability: FloatArray,
    predecessor: Int32Array,
    min_samples: float,
    min_cluster_size: float | None,
    xi: float,
    predecessor_correction: bool,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Int32Array, Int32Array]: ...
def cluster_optics_dbscan(
    *,
    ordering: Int32Array,
    reachability: FloatArray,
    core_distances: FloatArray,
    eps: float,
    n_jobs: int | None,
    progress: Progress | None,
) -> Int32Array: ...

# the linkage matrix (flat)
def linkage(
    *,
    y: FloatArray,
    method: str,
    metric: Metric,
    algorithm: str,
    n_jobs: int | None,
    progress: Progress | None,
) -> Float64Array: ...

# widths, their mean
def silhouette(
    *,
    X: FloatArray,
    labels: Int32Array,
    metric: Metric,
    noise: str,
    sample_weight: Float64Array | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Float64Array, float]: ...
def pairwise_distances(
    *,
    X: FloatArray,
    Y: FloatArray,
    metric: Metric,
    float32: bool,
    n_jobs: int | None,
    progress: Progress | None,
) -> FloatArray: ...
