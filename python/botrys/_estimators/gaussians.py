"""The matrices of a mixture, between the core's layout and the shapes that users see."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from botrys._input import as_floats
from botrys._types import Float64Array


def flat(value: ArrayLike, name: str, shape: tuple[int, ...]) -> Float64Array:
    """The values of an array that must have this shape."""
    array = as_floats(value, name)
    if np.shape(value) != shape:
        raise ValueError(f"{name} must have shape {shape}, but has {np.shape(value)}")
    return array.astype(np.float64, copy=False).ravel()


class Layout(NamedTuple):
    """The core holds d values for each component of a diagonal model, and otherwise d x d."""

    covariance_type: str
    k: int
    d: int

    @property
    def is_diagonal(self) -> bool:
        """In mclust's names, the last letter is I where the axes are the columns."""
        return self.covariance_type in ("diag", "spherical") or self.covariance_type[-1:] == "I"

    @property
    def shape(self) -> tuple[int, ...]:
        """As users see them."""
        k, d = self.k, self.d
        return {"tied": (d, d), "diag": (k, d), "spherical": (k,)}.get(
            self.covariance_type, (k, d, d)
        )

    def shown(self, values: Float64Array) -> Float64Array:
        """From the core's layout."""
        each = values.reshape(self.k, self.d, -1)
        match self.covariance_type:
            case "tied":
                return np.array(each[0])
            case "diag":
                return each[:, :, 0]
            case "spherical":
                return each[:, 0, 0].copy()
        return each * np.eye(self.d) if self.is_diagonal else each

    def for_core(self, value: ArrayLike, name: str) -> Float64Array:
        """To the core's layout."""
        values = flat(value, name, self.shape)
        match self.covariance_type:
            case "tied":
                return np.tile(values, self.k)
            case "diag":
                return values
            case "spherical":
                return values.repeat(self.d)
        if self.is_diagonal:
            return values.reshape(self.shape).diagonal(axis1=1, axis2=2).ravel()
        return values

    def shown_gaussians(self, arrays: tuple[Float64Array, ...]) -> tuple[Float64Array, ...]:
        """Weights, means, covariances, precision factors and precisions, from the first four."""
        weights, means, covariances, factors = arrays
        factors = self.shown(factors)
        precisions = factors**2 if self.is_diagonal else factors @ factors.swapaxes(-1, -2)
        return weights, means.reshape(self.k, self.d), self.shown(covariances), factors, precisions

    def for_prediction(
        self, weights: ArrayLike, means: ArrayLike, factors: ArrayLike
    ) -> tuple[Float64Array, Float64Array, Float64Array]:
        """What the core reads of a fitted mixture."""
        return (
            flat(weights, "weights_", (self.k,)),
            flat(means, "means_", (self.k, self.d)),
            self.for_core(factors, "precisions_cholesky_"),
        )
