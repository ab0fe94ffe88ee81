"""Rows that are not points: time series, strings, and any objects."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botrys._columns import Columns
from botrys._input import as_array, as_floats, is_frame, is_missing, is_sparse
from botrys._types import Table

_UTF32 = "utf-32-le" if np.little_endian else "utf-32-be"


@dataclass(frozen=True)
class Items:
    """Item i is ``values[starts[i]:starts[i + 1]]``: steps, characters or one object."""

    values: NDArray[Any]
    starts: NDArray[np.int64]
    #: The columns of the 2-D table whose whole rows they were, if they were.
    columns: int | None = None

    @property
    def shape(self) -> tuple[int, int]:
        """The number of items, and the columns or else the greatest length."""
        return len(self.starts) - 1, self.columns or int(np.diff(self.starts).max(initial=1))

    def __getitem__(self, rows: NDArray[np.integer[Any]]) -> Items:
        lengths = np.diff(self.starts)[rows]
        starts = _starts_of(lengths)
        places = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], lengths)
        return Items(self.values[places], starts, self.columns)

    def copy(self) -> Items:
        """The same items in memory of their own. Objects are not copied."""
        return replace(self, values=self.values.copy())

    def shown(self) -> Table:
        """As users give them: an array if they are rows of one, and otherwise a list."""
        values = self.values
        spans = list(pairwise(self.starts.tolist()))
        if values.dtype == np.uint32:
            text = values.tobytes().decode(_UTF32, "surrogatepass")
            return [text[start:end] for start, end in spans]
        if values.dtype == object:
            return np.array(values.tolist()) if self.columns else values.tolist()
        steps = values[:, 0] if values.shape[1] == 1 else values
        series = [steps[start:end].copy() for start, end in spans]
        return np.array(series) if len({len(each) for each in series}) == 1 else series


def as_series(value: Table, name: str) -> Items:
    """Series from a 2-D or 3-D array, or a list of 1-D or 2-D ones. NaN at the end is padding."""
    listed = _listed(value)
    if listed is None or not listed or isinstance(listed[0], Number):
        array = as_floats(value, name)
        if array.ndim not in (2, 3):
            raise ValueError(
                f"{name} must be a 2-D or 3-D array or a list of series, but has shape "
                f"{array.shape}. Reshape your data: reshape(1, -1) makes it one series"
            )
        if 0 in array.shape[1:]:
            # scikit-learn's estimator checks ask for these very words.
            raise ValueError(
                f"{name} has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
            )
        n, length, *channels = array.shape
        steps = array.reshape(n * length, *(channels or [1]))
        return _unpadded(Items(steps, np.arange(n + 1) * length, None if channels else length))

    series = []
    for number, item in enumerate(listed):
        one = as_floats(item, f"series {number} of {name}")
        series.append(one[:, None] if one.ndim == 1 else one)
        if series[-1].ndim != 2 or series[-1].shape[1] != series[0].shape[1]:
            raise ValueError(
                f"each series must be 1-D, or 2-D with one column a channel, and all must have the "
                f"same channels; series {number} of {name} has shape {one.shape}"
            )
    return _unpadded(Items(np.concatenate(series), _starts_of([len(one) for one in series])))


def _unpadded(series: Items) -> Items:
    values, starts = series.values, series.starts
    if len(values) == 0 or not np.isnan(values[starts[1:] - 1]).any():
        return series
    real = np.r_[-1, np.flatnonzero(~np.isnan(values).all(axis=1))]
    ends = np.maximum(real[np.searchsorted(real, starts[1:]) - 1] + 1, starts[:-1])
    kept = np.arange(len(values)) < np.repeat(ends, np.diff(starts))
    return Items(values[kept], _starts_of(ends - starts[:-1]))


def as_strings(value: Table, name: str) -> Items:
    """Strings from a sequence of them, or from a table with one column."""
    listed = _listed(value)
    if listed is None or (listed and isinstance(listed[0], list | tuple)):
        array = _as_any_array(value, name)
        if array.shape[1:] not in ((), (1,)) or array.ndim == 0:
            raise ValueError(f"{name} must be a list of strings, but has shape {array.shape}")
        listed = array.ravel().tolist()
    try:
        text = "".join(listed)
    except TypeError:
        row, item = next((i, item) for i, item in enumerate(listed) if not isinstance(item, str))
        if is_missing(item):
            raise ValueError(f"{name} has a missing value at row {row}") from None
        raise TypeError(f"{name} must hold strings, but row {row} is {item!r}") from None
    characters = np.frombuffer(text.encode(_UTF32, "surrogatepass"), np.uint32)
    return Items(characters, _starts_of(np.fromiter(map(len, listed), np.int64, len(listed))))


def as_objects(value: Table, name: str, *, keep_lists: bool = False) -> Items:
    """What a function is called with: a table's rows as arrays, or else the items of a list.

    Lists of numbers that have one length are a table, unless `keep_lists`.
    """
    listed = _listed(value)
    columns = None
    if is_sparse(value):
        rows = value.tocsr()
        listed = [rows[[row]] for row in range(rows.shape[0])]
    elif listed is None or (not keep_lists and _is_table_of_numbers(listed)):
        array = _as_any_array(value, name)
        if array.ndim == 0:
            raise TypeError(f"{name} must be an array or a list, not {value!r}")
        if array.dtype == object and all(issubclass(t, Real) for t in set(map(type, array.flat))):
            array = np.array(array.tolist())
        # In narrower types, a difference could wrap round or lose digits.
        widest = {"i": np.int64, "u": np.int64, "f": np.float64}.get(array.dtype.kind)
        array = np.array(array, widest if widest and np.can_cast(array.dtype, widest) else None)
        array.flags.writeable = False
        listed, columns = list(array), array.shape[1] if array.ndim == 2 else None
    return Items(np.fromiter(listed, object, len(listed)), np.arange(len(listed) + 1), columns)


def _as_any_array(value: Table, name: str) -> NDArray[Any]:
    """As `as_array`, but a data frame may hold anything."""
    if not is_frame(value):
        return as_array(value, name)
    columns = Columns.of(value, name).columns
    if all(column.values.dtype.kind in "biuf" for column in columns):
        return np.column_stack([column.values for column in columns])
    factors = (column.factors for column in columns)
    return np.column_stack([np.fromiter(labels, object)[rows] for labels, rows in factors])


def _is_table_of_numbers(items: list[Any]) -> bool:
    is_row = (isinstance(item, list | np.ndarray) and np.ndim(item[:1]) == 1 for item in items)
    return (
        all(is_row) and len(set(map(len, items))) == 1 and np.asarray(items[0]).dtype.kind in "iuf"
    )


def _listed(value: Table) -> list[Any] | None:
    """The items of a sequence, or None for a table or anything else."""
    if isinstance(value, list | tuple):
        return list(value)
    if hasattr(value, "to_pylist") and not is_frame(value):
        return list(value.to_pylist())
    if is_sparse(value) or len(getattr(value, "shape", ())) != 1:
        return None
    return list(value.to_list() if hasattr(value, "to_list") else value.tolist())


def _starts_of(lengths: Table) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
