"""The columns of a table of any types, each as an array of one form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import count
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from botrys._input import (
    as_array,
    as_frame,
    complex_error,
    is_frame,
    is_missing,
    require_table,
)
from botrys._types import Table

#: Beyond this, whole numbers that differ may be one float.
LARGEST_EXACT = 2**53
#: What the arrays of each NumPy kind hold. Any other holds labels.
_FORMS = {"b": "booleans", "i": "numbers", "u": "numbers", "f": "numbers"} | {
    "M": "dates",
    "m": "durations",
}


@dataclass
class Column:
    """One column as it was given."""

    values: NDArray[Any]
    #: Such as "column 'age' of X".
    title: str
    #: Its type says that it holds categories, whatever they look like.
    is_categorical: bool = False
    #: The categories from the lowest, if they are ordered.
    order: Sequence[Hashable] | None = None

    @cached_property
    def factors(self) -> tuple[list[Any], NDArray[np.intp]]:
        """Its distinct values, and the place among them of each row's."""
        values = self.values
        if values.dtype.kind in "mM":  # Nanoseconds would be listed as numbers.
            values = values.astype(f"{values.dtype.kind}8[us]")
        places: defaultdict[Any, int] = defaultdict(count().__next__)
        try:
            rows = np.fromiter(map(places.__getitem__, values.tolist()), np.intp, len(self.values))
        except TypeError as error:
            # scikit-learn's estimator checks ask for the last words.
            raise TypeError(
                f"{self.title} holds something that cannot be a category ({error}). Each value in "
                "the argument must be a string, a number or the like"
            ) from None
        return list(places), rows

    @cached_property
    def typed(self) -> tuple[str, NDArray[Any]]:
        """Its form, and its values in that form's type, where NaN or NaT is missing.

        The form is "booleans", "numbers", "dates", "durations" or "labels".
        """
        if self.values.dtype != object:
            return _FORMS.get(self.values.dtype.kind, "labels"), self.values
        distinct, rows = self.factors
        present = [place for place, item in enumerate(distinct) if not is_missing(item)]
        types = {type(distinct[place]) for place in present}
        if all(hasattr(each, "to_timestamp") for each in types):  # The periods of pandas.
            distinct, types = list(map(_start_of, distinct)), {date}
        for form, classes, dtype, convert in _OBJECT_FORMS:
            if all(issubclass(each, classes) for each in types):
                typed = np.full(len(distinct), None, dtype)
                typed[present] = [convert(distinct[place]) for place in present]
                return form, typed[rows]
        return "labels", self.values

    def is_empty(self) -> bool:
        """Whether every value is missing."""
        return all(map(is_missing, self.values))


def _start_of(period: Any) -> object:
    return None if is_missing(period) else period.to_timestamp()


def _as_utc(moment: date) -> date:
    is_aware = isinstance(moment, datetime) and moment.tzinfo is not None
    return moment.astimezone(UTC).replace(tzinfo=None) if is_aware else moment  # type: ignore[attr-defined]


def _as_duration(value: time | timedelta) -> timedelta:
    if isinstance(value, time):
        return datetime.combine(date.min, value, tzinfo=None) - datetime.min
    return value


_OBJECT_FORMS: tuple[tuple[str, tuple[type, ...], str, Any], ...] = (
    ("booleans", (bool, np.bool_), "f8", float),
    ("dates", (date, np.datetime64), "M8[us]", _as_utc),
    ("durations", (time, timedelta, np.timedelta64), "m8[us]", _as_duration),
    ("numbers", (Real, Decimal, np.bool_), "f8", float),
)


def _column_of(series: Any, name: str) -> Column:
    import narwhals as nw

    title = f"column {series.name!r} of {name}"
    if series.dtype.is_nested():
        raise ValueError(f"{title} holds lists or records")
    if series.dtype in (nw.Categorical, nw.Enum):
        native = series.to_native()
        arrow_type = getattr(
            getattr(native, "dtype", None), "pyarrow_dtype", getattr(native, "type", None)
        )
        order = list(series.dtype.categories) if series.dtype == nw.Enum else None
        if getattr(arrow_type, "ordered", False):
            whole = series.to_arrow()
            order = getattr(whole, "combine_chunks", lambda: whole)().dictionary.to_pylist()
        return Column(_objects_of(series), title, True, order)
    values = series.to_numpy()
    if values.dtype.kind == "c":
        raise complex_error(title)
    # Whole numbers with gaps come as floats.
    is_rounded = series.dtype.is_integer() and values.dtype.kind == "f"
    if is_rounded and (np.abs(values) >= LARGEST_EXACT).any():
        values = _objects_of(series)
    return Column(values, title)


def _objects_of(series: Any) -> NDArray[Any]:
    """Exact values, where `to_numpy` may round them or fill their gaps."""
    return np.fromiter(series.to_list(), object, len(series))


class Columns(NamedTuple):
    """A data frame, an array or nested lists, column by column."""

    columns: list[Column]
    #: A data frame's labels.
    names: list[Hashable] | None
    #: What they are columns of, if not of a data frame.
    array: NDArray[Any] | None

    @classmethod
    def of(cls, value: Table, name: str) -> Columns:
        """Reads no values."""
        frame = as_frame(value, name) if is_frame(value) else None
        if frame is None:
            if isinstance(value, np.ndarray) and np.ma.is_masked(value):
                value = np.where(np.ma.getmaskarray(value), np.array(None), value)
            array = as_array(value, name)
            if array.dtype.kind in "US" and isinstance(value, list | tuple):
                array = np.array(value, dtype=object)  # NumPy would turn its numbers into text.
            if array.dtype.names and array.ndim == 1:
                fields = array.dtype.names
                columns = [Column(array[field], f"column {field!r} of {name}") for field in fields]
                return cls(columns, list(fields), None)
            if array.dtype.kind == "c":
                raise complex_error(name)
            require_table(array.shape, name)
            return cls(
                [Column(values, f"column {j} of {name}") for j, values in enumerate(array.T)],
                None,
                array,
            )

        require_table(frame.shape, name)
        columns = [_column_of(series, name) for series in frame.iter_columns()]
        return cls(columns, list(frame.columns), None)

    def positions(self, keys: Iterable[Hashable] | Hashable | None, what: str) -> list[int]:
        """The columns that labels or positions name, or that a mask of booleans marks."""
        if keys is None:
            return []
        width = len(self.columns)
        listed = list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
        if len(listed) == width and all(isinstance(key, bool | np.bool_) for key in listed):
            return [position for position, key in enumerate(listed) if key]
        positions = []
        for key in listed:
            if self.names is not None and key in self.names:
                positions.append(self.names.index(key))
            elif isinstance(key, Integral) and -width <= int(key) < width:
                positions.append(int(key) % width)
            else:
                raise ValueError(f"{what} names {key!r}, which is not one of the {width} columns")
        return positions
