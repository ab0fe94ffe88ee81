"""Type names shared by the package."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from botrys._codebook import Codebook

FloatArray: TypeAlias = NDArray[np.floating[Any]]
Float64Array: TypeAlias = NDArray[np.float64]
Int32Array: TypeAlias = NDArray[np.int32]
IntArray: TypeAlias = NDArray[np.intp]

#: An array, nested sequences, a data frame, a sparse matrix, or a list of series or strings.
#: These share no type that could be named without importing every library that defines one.
Table: TypeAlias = Any
#: A table as the core reads it: a C-ordered array of floats or booleans, a CSR matrix or `Items`.
Data: TypeAlias = Any
Weights: TypeAlias = ArrayLike | None
# Quoted, since NumPy loads its random module on first use.
RandomSource: TypeAlias = (
    "int | np.integer[Any] | np.random.RandomState | np.random.Generator | None"
)
Progress: TypeAlias = Callable[[str, float], None]


class Metric(NamedTuple):
    """A metric with all of its settings, and what it has learned from its training data."""

    kind: str
    p: float = 2.0
    radius: float = 1.0
    degrees: bool = False
    window: int = -1
    function: Callable[[Any, Any], float] | None = None
    #: Whether that function gets lists of numbers as they are, and not as arrays.
    keeps_lists: bool = False
    #: What is still to be bound to the training data: a Gower, V or VI.
    settings: Any = None
    codebook: Codebook | None = None
    #: The kind and the weight of each column.
    variables: tuple[Int32Array, Float64Array] | None = None
    learned: Float64Array | None = None

    @property
    def precomputed(self) -> bool:
        """Whether the input holds distances rather than points."""
        return self.kind == "precomputed"

    @property
    def learns(self) -> bool:
        """Whether it takes its scales from the training data."""
        return self.kind in ("gower", "seuclidean", "mahalanobis")
