"""What is to be computed, as small values that can be sent to a process or used as a cache key."""

from dataclasses import dataclass

MIN_SAMPLES = 10


@dataclass(frozen=True)
class Points:
    """`n` rows of `d` columns from a source in `bench.datasets`."""

    source: str
    n: int
    d: int
    dtype: str = "float64"
    #: The number of Gaussians in generated data.
    groups: int = 30
    seed: int = 0


@dataclass(frozen=True)
class Case:
    """One call of one job in `bench.jobs`."""

    job: str
    points: Points
    k: int | None = None
    #: A name that scikit-learn knows, or "km" for great circles between places in degrees.
    metric: str = "euclidean"
    #: Minkowski's exponent.
    p: float | None = None
    #: A radius or bandwidth, or else the number of neighbours that a typical row should have.
    eps: float | None = None
    neighbors: int | None = None
    #: The number of rows to predict.
    queries: int | None = None

    @property
    def metric_options(self) -> dict:
        """The metric as keywords, for botrys and scikit-learn."""
        return {"metric": self.metric} | ({} if self.p is None else {"p": self.p})

    @property
    def input_bytes(self) -> int:
        points = self.points
        columns = points.n if self.metric == "precomputed" else points.d
        return points.n * columns * (4 if points.dtype == "float32" else 8)

    def __str__(self) -> str:
        points = self.points
        sizes = {"n": self.queries or points.n, "d": points.d, "k": self.k, "p": self.p}
        sizes |= {"eps": self.eps, "neighbours": self.neighbors}
        words = [f"{name}={value:,}" for name, value in sizes.items() if value is not None]
        return " ".join([points.source, points.dtype, self.metric, *words])
