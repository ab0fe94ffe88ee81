"""The columns of a table of any types, each as an array of one form."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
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

#: What the arrays of each NumPy kind hold. Any other holds labels.
_FORMS = {"b": "booleans", "i": "numbers", "u": "numbers", "f": "numbers"} | {
    "M": "dates",
    "m": "durations",
}


class Column(NamedTuple):
    """One column as it was given."""

    values: NDArray[Any]
    #: Its type says that it holds categories, whatever they look like.
    is_categorical: bool = False
    #: The categories from the lowest, if they are ordered.
    order: Sequence[Hashable] | None = None

    def typed(self) -> tuple[str, NDArray[Any]]:
        """Its form, and its values in that form's type, where NaN or NaT is missing.

        The form is "booleans", "numbers", "dates", "durations" or "labels".
        """
        values = self.values
        if values.dtype != object:
            return _FORMS.get(values.dtype.kind, "labels"), values
        if isinstance(next((item for item in values if not is_missing(item)), ""), str):
            return "labels", values
        items = values.tolist()
        present = np.array([not is_missing(item) for item in items])
        items = values[present].tolist()
        types = set(map(type, items))
        for form, classes, dtype, convert in _OBJECT_FORMS:
            if all(issubclass(each, classes) for each in types):
                typed = np.full(len(values), None, dtype)
                typed[present] = list(map(convert, items))
                return form, typed
        if all(hasattr(each, "to_timestamp") for each in types):  # The periods of pandas.
            return Column(np.array([_start_of(item) for item in values])).typed()
        return "labels", values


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
            array = as_array(value, name)
            if array.dtype.kind in "US" and isinstance(value, list | tuple):
                array = np.array(value, dtype=object)  # NumPy would turn its numbers into text.
            if array.dtype.names and array.ndim == 1:
                fields = array.dtype.names
                return cls([Column(array[field]) for field in fields], list(fields), None)
            if array.dtype.kind == "c":
                raise complex_error(name)
            require_table(array.shape, name)
            return cls([Column(values) for values in array.T], None, array)

        import narwhals as nw

        require_table(frame.shape, name)
        columns = []
        for series in frame.iter_columns():
            if series.dtype.is_nested():
                raise ValueError(f"column {series.name!r} of {name} holds lists or records")
            is_categorical = series.dtype in (nw.Categorical, nw.Enum)
            order = None
            if isinstance(series.dtype, nw.Enum):
                order = list(series.dtype.categories)
            elif is_categorical and nw.is_ordered_categorical(series):  # Only in PyArrow.
                order = series.to_arrow().dictionary.to_pylist()
            values = series.to_numpy()
            if is_categorical and values.dtype.kind in "mM":
                values = np.array(series.to_list(), object)  # As `order` has them.
            if values.dtype.kind == "c":
                raise complex_error(f"column {series.name!r} of {name}")
            columns.append(Column(values, is_categorical, order))
        return cls(columns, list(frame.columns), None)

    def title(self, position: int) -> str:
        """Such as "column 'age'"."""
        return f"column {position if self.names is None else self.names[position]!r}"

    def positions(self, keys: Iterable[Hashable] | Hashable | None, what: str) -> list[int]:
        """The columns that labels or positions name, or that a mask of booleans marks."""
        if keys is None:
            return []
        count = len(self.columns)
        listed = list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
        if len(listed) == count and all(isinstance(key, bool | np.bool_) for key in listed):
            return [position for position, key in enumerate(listed) if key]
        positions = []
        for key in listed:
            if self.names is not None and key in self.names:
                positions.append(self.names.index(key))
            elif isinstance(key, Integral) and -count <= int(key) < count:
                positions.append(int(key) % count)
            else:
                raise ValueError(f"{what} names {key!r}, which is not one of the {count} columns")
        return positions
