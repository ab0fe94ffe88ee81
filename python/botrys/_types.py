"""Type names shared by the package."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatArray: TypeAlias = NDArray[np.floating[Any]]
Float64Array: TypeAlias = NDArray[np.float64]
Int32Array: TypeAlias = NDArray[np.int32]
IntArray: TypeAlias = NDArray[np.intp]

#: An array, nested sequences, a data frame or, where distances may be sparse, a sparse matrix.
#: These share no type that could be named without importing every library that defines one.
Table: TypeAlias = Any
Weights: TypeAlias = ArrayLike | None
# Quoted, since NumPy loads its random module on first use.
RandomSource: TypeAlias = (
    "int | np.integer[Any] | np.random.RandomState | np.random.Generator | None"
)
Progress: TypeAlias = Callable[[str, float], None]


class Metric(NamedTuple):
    """A metric with all of its settings, in the order that the bindings read them."""

    kind: str
    p: float = 2.0
    radius: float = 1.0
    degrees: bool = False

    @property
    def precomputed(self) -> bool:
        """Whether the input holds distances rather than points."""
        return self.kind == "precomputed"


class SparseRows(NamedTuple):
    """A matrix in compressed sparse rows, in the order that the bindings read it."""

    values: FloatArray
    column_indices: Int32Array
    row_starts: NDArray[np.int64]
    shape: tuple[int, int]
