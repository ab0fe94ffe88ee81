"""Reading times: numbers, dates or durations, given apart or as a column."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botrys._input import as_array, as_floats, as_matrix, is_frame, is_sparse
from botrys._types import Float64Array, Table

_KINDS = {"M": "dates", "m": "durations"}
_NANOSECOND = np.timedelta64(1, "ns")


def count_columns(X: Table) -> int:
    """The number of columns of a table that may hold times."""
    if is_frame(X) or is_sparse(X):
        return len(X.columns) if is_frame(X) else int(X.shape[1])
    return int(_as_table(X).shape[1])


def split_times(
    X: Table, times: ArrayLike | None, column: str | int | None
) -> tuple[Table, NDArray[Any], int | None]:
    """The places, their times, and the position of the times if they are in `X`."""
    if times is not None:
        return X, _as_times(times), None
    if is_frame(X):
        import narwhals as nw

        frame = nw.from_native(X, pass_through=True)
        if isinstance(frame, nw.DataFrame):
            names: list[Any] = frame.columns
            kinds = [
                dtype.is_temporal()
                or (dtype == nw.Object and _holds_times(frame[:1, i].to_numpy()))
                for i, dtype in enumerate(frame.schema.values())
            ]
            position = _find(column, names, kinds)
            return frame.drop(names[position]).to_native(), _as_times(frame[:, position]), position
    table = _as_table(X)
    position = _find(column, [], [_holds_times(values) for values in table[:1].T])
    return np.delete(table, position, axis=1), _as_times(table[:, position]), position


class Clock(NamedTuple):
    """Turns times into floats. All but floats count from an origin, which keeps their digits."""

    origin: Any = 0
    #: None for numbers.
    tick: np.timedelta64 | None = None

    @classmethod
    def starting_with(cls, times: NDArray[Any]) -> Clock:
        """The clock for these times and others like them."""
        if times.dtype.kind == "f" or len(times) == 0:
            return cls()
        if times.dtype.kind == "i":
            return cls(times.min())
        is_fine = np.datetime_data(times.dtype)[0] == "ns" and np.ptp(times.astype(float)) < 2**53
        return cls(times.min(), _NANOSECOND if is_fine else np.timedelta64(1, "us"))

    def read(self, times: NDArray[Any]) -> Float64Array:
        """The times as floats."""
        if len(times) == 0:
            return np.empty(0)
        given, fitted = (
            _KINDS.get(np.asarray(each).dtype.kind, "numbers") for each in (times, self.origin)
        )
        if given != fitted:
            raise TypeError(f"the times are {given}, but those of the fit were {fitted}")
        if self.tick is None:
            return np.asarray(times - self.origin, np.float64)
        whole, rest = np.divmod(times - self.origin, self.tick)
        return np.asarray(whole + rest / self.tick)

    def duration(self, value: Any, name: str) -> Any:
        """A span of time in the clock's ticks."""
        if not isinstance(value, timedelta | np.timedelta64):
            if self.tick is None or value == np.inf:
                return value
            raise TypeError(
                f"the times are dates or durations, so {name} must be a duration, such as "
                f"np.timedelta64(30, 'm'), not {value!r}"
            )
        if self.tick is None:
            raise TypeError(f"the times are numbers, so {name} must be a number, not {value!r}")
        # In Python's integers, which cannot overflow.
        if isinstance(value, timedelta):
            seconds = value.days * 86_400 + value.seconds
            count = (seconds * 10**6 + value.microseconds) * 1000 + getattr(value, "nanoseconds", 0)
        elif np.datetime_data(value.dtype)[0] in ("Y", "M", "generic"):
            raise ValueError(f"{name} needs a unit of fixed length, such as days, not {value!r}")
        else:
            count = int(value.astype(np.int64)) * int(np.ones((), value.dtype) // _NANOSECOND)
        return count / int(self.tick // _NANOSECOND)


def _holds_times(values: NDArray[Any]) -> bool:
    kinds = date | timedelta | np.datetime64 | np.timedelta64
    return values.dtype.kind == "O" and any(isinstance(value, kinds) for value in values)


def _as_table(X: Table) -> NDArray[Any]:
    array = as_array(X, "X")
    if array.dtype.kind in "US" and isinstance(X, list | tuple):
        array = np.array(X, dtype=object)  # NumPy would turn its numbers into text.
    return array if array.ndim == 2 and array.dtype.kind in "iuO" else as_matrix(array)


def _find(column: str | int | None, names: list[Any], is_time: list[bool]) -> int:
    count = len(is_time)
    if count < 2:
        raise ValueError(
            f"X has {count} feature(s), and needs one for the times and more for the place"
        )
    if column is None:
        if sum(is_time) > 1:
            raise ValueError("X has several columns of dates or durations; name one as time_column")
        return is_time.index(True) if any(is_time) else count - 1
    if isinstance(column, str) and column in names:
        return names.index(column)
    if isinstance(column, int | np.integer) and -count <= column < count:
        return int(column) % count
    raise ValueError(f"time_column={column!r} is not one of the {count} columns of X")


def _as_times(values: Table) -> NDArray[Any]:
    """A 1-D array of numbers, of datetime64 in UTC, or of timedelta64."""
    if hasattr(values, "to_numpy"):
        import narwhals as nw

        series = nw.from_native(values, series_only=True, pass_through=True)
        has_gaps = (
            isinstance(series, nw.Series) and series.dtype.is_numeric() and series.null_count()
        )
        values = (series.cast(nw.Float64) if has_gaps else series).to_numpy()
    array = as_array(values, "times")
    if array.ndim != 1:
        raise ValueError(f"times must be 1-D, but has shape {array.shape}")
    if _holds_times(array):
        spans = any(isinstance(value, timedelta | np.timedelta64) for value in array)
        array = np.array([_as_scalar(value) for value in array], "m8" if spans else "M8")
    if array.dtype.kind in "US" or (
        array.dtype.kind == "O" and any(isinstance(value, str) for value in array)
    ):
        raise ValueError(
            "the times are text; convert them to dates or numbers, or name another time_column"
        )
    if array.dtype.kind in "iu" and np.abs(array.astype(float)).max(initial=0) < 2**62:
        return array.astype(np.int64)
    if array.dtype.kind not in "mM":
        return as_floats(array, "times").astype(np.float64, copy=False)
    if np.isnat(array).any():
        raise ValueError(f"the times have a missing value at row {np.isnat(array).argmax()}")
    if array.dtype.kind == "M" and np.datetime_data(array.dtype)[0] in ("Y", "M"):
        return array.astype("M8[D]")
    return array


def _as_scalar(value: Any) -> Any:
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    if isinstance(value, datetime) and value.tzinfo is not None:
        return value.astimezone(UTC).replace(tzinfo=None)
    return None if value != value else value
